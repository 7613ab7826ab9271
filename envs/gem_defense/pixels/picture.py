"""The picture for `observation="pixels"`. This package's docstring has its legend."""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local, part
from ....core.compile.records import Array, Record, i8
from ....core.game import Painter
from ....core.grids import NOWHERE
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_pixel,
    draw_shape,
    draw_sprite,
    draw_tile,
    fill_rect,
    mix_colours,
    outline_rect,
    tint_rect,
)
from ....core.streams import CERTAIN
from ...defense.hud import (
    GROUPS_X,
    TOP,
    corners_of,
    draw_centred,
    draw_counter,
    draw_group,
    draw_progress,
    health_colour,
)
from ...defense.sprites import (
    BLUE,
    COIN,
    CYAN,
    GOLD,
    GREEN,
    INK,
    MUTED,
    ORANGE,
    PANEL,
    PURPLE,
    RAISED,
    RED,
    WHITE,
)
from ...defense.units import CELL
from ...defense.waves import next_groups
from ..config import MANA, Rules
from ..rules.board import is_on_map
from ..rules.geometry import flight_x, flight_y, isqrt, scaled, x_of, y_of
from ..rules.monsters import health_of, monsters_of
from ..rules.orders import can_cast, is_build, mask
from ..rules.stats import is_aimed, stats_of, towers_of
from ..state import (
    ACTIONS,
    BAG_SLOTS,
    CELLS,
    COLOURS,
    COMMANDS,
    HEIGHT,
    POWERS,
    SPELLS,
    TOWER_KINDS,
    WIDTH,
    Battle,
    Command,
    Gem,
    Monster,
    Spell,
    Terrain,
    Tower,
    TowerKind,
)
from . import sprites as art

SIDE = 128  # the picture is square
TILE = 8
_left, _top = corners_of(WIDTH, TILE)
_SHOP_Y = TOP + HEIGHT * TILE
_BAG_Y = _SHOP_Y + 15
_SLOT = 12  # the width of a slot of the bag

_TYPICAL_HEALTH, _TYPICAL_DAMAGE = 300, 40
_POWER_COLOURS = (RED, BLUE, GREEN, GOLD, WHITE)  # by `Power`: those of the gems that have each
_TARGET_COLOURS = (INK, BLUE, GREEN, RED, WHITE)  # by `Targeting`; `first` has no mark
_ROUTE, _FLIGHT = 0xE8DCB8, PURPLE


class _Mask(Record):
    legal: Annotated[Array[i8], ACTIONS]


@rule
def paint(
    battle: Battle, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    canvas = Canvas(out, tiles, SIDE, SIDE)
    _draw_ground(canvas, battle)
    if hints:
        _draw_routes(canvas, battle, rules)
    for tower in towers_of(battle):
        if is_aimed(tower.kind):
            _draw_aim(canvas, tower, rules)
    for tower in towers_of(battle):
        _draw_tower(canvas, tower, rules, battle.tally.tick)
    _draw_fighters(canvas, battle, rules)
    _draw_shots(canvas, battle, rules)
    _draw_order(canvas, battle, rules)
    # The panels come last, to cover whatever reaches past the board.
    _draw_top(canvas, battle, rules)
    fill_rect(canvas, 0, _SHOP_Y, SIDE, SIDE - _SHOP_Y, PANEL)
    _draw_shop(canvas, battle, rules)
    _draw_bag(canvas, battle)


@rule
def _pixel(x: int, y: int) -> tuple[int, int]:
    """Where a position of the rules is in the picture."""
    return x * TILE // CELL, TOP + y * TILE // CELL


@rule
def _draw_ground(canvas: Canvas, battle: Battle) -> None:
    board = battle.board
    for cell in range(CELLS):
        if is_on_map(board, cell):
            terrain, x, y = board.terrain[cell], cell % WIDTH, cell // WIDTH
            # Trees are scattered. Open ground is a checkerboard, so that its cells can be counted.
            second = (x * x + 3 * y + x * y) % 3 == 0 if terrain == Terrain.ROCK else (x + y) % 2
            draw_tile(canvas, art.GROUND + 2 * terrain + second, _left(cell), _top(cell))
        else:
            fill_rect(canvas, _left(cell), _top(cell), TILE, TILE, INK)
    for gate in range(board.gate_count):
        draw_sprite(canvas, art.GATES + gate, _left(board.gates[gate]), _top(board.gates[gate]))
    draw_sprite(canvas, art.BASE, _left(board.base), _top(board.base))


@rule
def _draw_routes(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    """A dot between each two cells of a route, and the line of the next wave's flyers."""
    board = battle.board
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while board.onward[cell] != NOWHERE:
            ahead = board.onward[cell]
            x, y = (_left(cell) + _left(ahead)) // 2, (_top(cell) + _top(ahead)) // 2
            draw_pixel(canvas, x + TILE // 2, y + TILE // 2, _ROUTE)
            cell = ahead
    for group in next_groups(battle.schedule):
        if rules.monsters[group.kind].flying:
            for left in range(CELL, board.flight_lengths[group.gate] - CELL // 2, CELL // 2):
                x, y = _pixel(flight_x(board, group.gate, left), flight_y(board, group.gate, left))
                draw_pixel(canvas, x, y, _FLIGHT)


@rule
def _draw_aim(canvas: Canvas, tower: Tower, rules: Rules) -> None:
    """Dots along a line's whole range, or from a mortar to its spot."""
    x, y = x_of(tower.cell), y_of(tower.cell)
    dx, dy = x_of(tower.aim) - x, y_of(tower.aim) - y
    span, is_line = isqrt(dx * dx + dy * dy), tower.kind == TowerKind.LINE
    end, gap = (stats_of(tower, rules).range, CELL // 4) if is_line else (span, CELL // 2)
    for along in range(CELL // 2, end, gap):
        left, top = _pixel(x + scaled(dx, along, span), y + scaled(dy, along, span))
        draw_pixel(canvas, left, top, CYAN if is_line else ORANGE)
    if not is_line:
        draw_sprite(canvas, art.CROSSHAIR, _left(tower.aim) + 2, _top(tower.aim) + 2)


@rule
def _draw_gem(canvas: Canvas, gem: Gem, x: int, y: int) -> None:
    colour = gem.colour[0] << 16 | gem.colour[1] << 8 | gem.colour[2]
    draw_shape(canvas, art.GEM_SHAPE, x, y, colour)
    draw_sprite(canvas, art.GEM_SHINE, x, y)


@rule
def _power_colour(gem: Gem, power: int) -> int:
    """Brighter with the chance, and fastest for the small chances that most gems have."""
    chance = gem.powers[power]
    return mix_colours(PANEL, _POWER_COLOURS[power], 6 * chance, 5 * chance + CERTAIN)


@rule
def _draw_gauge(canvas: Canvas, x: int, y: int, value: int, most: int, colour: int) -> None:
    """A bar that fills a tile's left column from the bottom."""
    for row in range(TILE):
        lit = mix_colours(INK, colour, value * TILE - row * most, most)
        draw_pixel(canvas, x, y + TILE - 1 - row, lit)


@rule
def _draw_tower(canvas: Canvas, tower: Tower, rules: Rules, now: int) -> None:
    x, y, gem = _left(tower.cell), _top(tower.cell), tower.gem
    draw_sprite(canvas, art.TOWERS + tower.kind, x, y)
    for upgrade in range(tower.level):
        draw_pixel(canvas, x + 2 + 2 * upgrade, y + TILE - 1, GOLD)
    if gem.damage > 0:
        _draw_gem(canvas, gem, x + 1, y)
        _draw_gauge(canvas, x, y, gem.damage, gem.damage + _TYPICAL_DAMAGE, ORANGE)
        for power in range(POWERS):
            draw_pixel(canvas, x + 2 + power, y + 5, _power_colour(gem, power))
    wait = 0
    for soldier in part(tower.soldiers, 0, stats_of(tower, rules).soldiers):
        wait = max(wait, soldier.ready_at - now if soldier.health == 0 else 0)
    if wait > 0:
        _draw_gauge(canvas, x, y, wait, rules.towers.barracks.respawn, RED)
    if tower.targeting > 0:
        fill_rect(canvas, x + TILE - 2, y, 2, 1, _TARGET_COLOURS[tower.targeting])
        draw_pixel(canvas, x + TILE - 1, y + 1, _TARGET_COLOURS[tower.targeting])


@rule
def _draw_fighters(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    """Soldiers, then walkers, then flyers. Health bars come last, so that a crowd hides none."""
    for tower in towers_of(battle):
        stats = stats_of(tower, rules)
        for soldier in part(tower.soldiers, 0, stats.soldiers):
            if soldier.health > 0:
                x, y = _pixel(soldier.x, soldier.y)
                draw_sprite(canvas, art.SOLDIER, x - 2, y - 3)
                if soldier.health < stats.health:
                    draw_bar(canvas, x - 2, y - 3, 4, 1, soldier.health, stats.health, BLUE, INK)
    for flying in range(2):
        for monster in monsters_of(battle):
            if rules.monsters[monster.kind].flying == flying:
                _draw_monster(canvas, monster, battle.tally.tick)
    for monster in monsters_of(battle):
        x, y = _corner(monster)
        colour = health_colour(monster.full_health, _TYPICAL_HEALTH)
        draw_bar(
            canvas, x + 1, max(TOP, y - 1), 6, 1, monster.health, monster.full_health, colour, INK
        )


@rule
def _corner(monster: Monster) -> tuple[int, int]:
    """Of its sprite. Monsters take three heights in turn, so that those at one spot all show."""
    x, y = _pixel(monster.walker.x, monster.walker.y)
    return x - TILE // 2, y - TILE // 2 + monster.serial % 3 - 1


@rule
def _draw_monster(canvas: Canvas, monster: Monster, now: int) -> None:
    x, y = _corner(monster)
    draw_sprite(canvas, art.MONSTERS + monster.kind, x, y)
    if monster.frozen > now:
        draw_sprite(canvas, art.ICE, x, y)
    if monster.slowed > now:
        fill_rect(canvas, x, y + 1, 1, 2, BLUE)
    if monster.poisoned > now:
        fill_rect(canvas, x, y + 4, 1, 2, GREEN)
    if monster.shattered > now:
        fill_rect(canvas, x + TILE - 1, y + 1, 1, 2, GOLD)
    if monster.hastened > now:
        fill_rect(canvas, x + TILE - 1, y + 4, 1, 2, WHITE)


@rule
def _draw_shots(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    for shot in part(battle.shots, 0, battle.shot_count):
        is_shell, flight = shot.blast > 0, rules.towers.mortar.flight
        flown = flight - shot.left if is_shell else 0
        x, y = _pixel(shot.x + shot.dx * flown // flight, shot.y + shot.dy * flown // flight)
        draw_sprite(canvas, art.SHELL if is_shell else art.BOLT, x - 1, y - 1)


@rule
def _draw_order(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    """Marks the cells that the next click may take, and frames the one already clicked."""
    command, chosen = battle.order.command, battle.order.cell
    if command == Command.WAIT or command >= Command.FIREBALL:  # a spell takes any cell
        return
    legal = local(_Mask).legal
    mask(battle, rules, 0, legal)
    for cell in range(CELLS):
        if legal[COMMANDS + cell]:
            draw_sprite(canvas, art.LEGAL, _left(cell), _top(cell))
    if chosen != NOWHERE:
        if is_build(command):
            draw_sprite(
                canvas, art.TOWERS + command - Command.BUILD_GEM, _left(chosen), _top(chosen)
            )
        outline_rect(canvas, _left(chosen) - 1, _top(chosen) - 1, TILE + 2, TILE + 2, GOLD)


@rule
def _draw_top(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    draw_progress(canvas, battle.tally, battle.schedule)
    draw_counter(canvas, COIN, battle.gold, 5, 51, GOLD)
    draw_counter(canvas, art.MANA_DROP, battle.mana // MANA, 3, 80, CYAN)
    boost_left = battle.boosted - battle.tally.tick
    if boost_left > 0:
        draw_sprite(canvas, art.SPELL_ICONS + Spell.BOOST, 102, 0)
        draw_bar(canvas, 111, 2, 16, 3, boost_left, rules.spell_stats[Spell.BOOST].time, GOLD, INK)
    x = GROUPS_X
    for group in next_groups(battle.schedule):
        colour = health_colour(health_of(group, rules), _TYPICAL_HEALTH)
        x = draw_group(canvas, group, art.MONSTERS + group.kind, TILE, colour, x)


@rule
def _item_x(index: int) -> int:
    """The left edge of one of the shop's twelve icons."""
    return 2 + index * 21 // 2


@rule
def _draw_price(
    canvas: Canvas, index: int, price: int, colour: int, on: bool, chosen: bool
) -> None:
    """Finishes an item whose icon is drawn. It is dimmed unless it is `on`."""
    x = _item_x(index)
    draw_centred(canvas, price, x + 5, _SHOP_Y + 10, colour if on else RAISED)
    if not on:
        tint_rect(canvas, x, _SHOP_Y + 1, TILE, TILE, PANEL, 65)
    if chosen:
        outline_rect(canvas, x - 1, _SHOP_Y, TILE + 2, TILE + 2, GOLD)


@rule
def _draw_shop(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    command, y = battle.order.command, _SHOP_Y + 1
    for kind in range(TOWER_KINDS):
        price, chosen = rules.tower_stats[kind][0].price, command == Command.BUILD_GEM + kind
        draw_sprite(canvas, art.TOWERS + kind, _item_x(kind), y)
        _draw_price(canvas, kind, price, GOLD, price <= battle.gold, chosen)
    for colour in range(COLOURS):
        index, price = TOWER_KINDS + colour, rules.gem_prices[colour]
        _draw_gem(canvas, rules.shop_gems[colour], _item_x(index) + 1, y + 2)
        _draw_price(canvas, index, price, GOLD, price <= battle.gold, False)
    for spell in range(SPELLS):
        index, stats = TOWER_KINDS + COLOURS + spell, rules.spell_stats[spell]
        draw_sprite(canvas, art.SPELL_ICONS + spell, _item_x(index), y)
        ready, chosen = can_cast(battle, rules, spell), command == Command.FIREBALL + spell
        _draw_price(canvas, index, stats.mana // MANA, CYAN, ready, chosen)
        wait = battle.spell_ready_at[spell] - battle.tally.tick
        if wait > 0:
            draw_bar(canvas, _item_x(index), y + 7, TILE, 1, wait, stats.cooldown, RED, INK)


@rule
def _draw_bag(canvas: Canvas, battle: Battle) -> None:
    command, y = battle.order.command, _BAG_Y + 1
    for slot in range(BAG_SLOTS):
        gem, x = battle.bag[slot], 1 + slot * _SLOT
        fill_rect(
            canvas, x, y, _SLOT - 1, SIDE - y, GOLD if command == Command.BAG_0 + slot else RAISED
        )
        fill_rect(canvas, x + 1, y + 1, _SLOT - 3, SIDE - y - 2, INK)
        if gem.damage > 0:
            _draw_gem(canvas, gem, x + 2, y + 1)
            for power in range(POWERS):
                draw_pixel(canvas, x + 1 + 2 * power, y + 6, _power_colour(gem, power))
            draw_centred(canvas, gem.damage, x + _SLOT // 2, y + 8, MUTED)
    if command != Command.WAIT:
        draw_sprite(canvas, art.LABELS + command, BAG_SLOTS * _SLOT + 5, y + 1)


PAINTER = Painter(lambda setup: (SIDE, SIDE), art.tiles, paint)
