"""The picture for `observation="pixels"`. This package's docstring has its legend."""

from ....core.compile.compiler import rule
from ....core.compile.memory import local_ints
from ....core.compile.records import Array
from ....core.game import Painter
from ....core.grids import NOWHERE, Direction, step_x, step_y
from ....core.observe.painting import (
    Canvas,
    draw_bar,
    draw_pixel,
    draw_sprite,
    draw_tile,
    fill_rect,
    outline_rect,
    tint_rect,
)
from ....core.setup import Setup
from ...defense.hud import (
    GROUPS_X,
    STATUS_Y,
    TOP,
    corners_of,
    draw_centred,
    draw_counter,
    draw_fraction,
    draw_group,
    draw_progress,
    health_colour,
)
from ...defense.orders import MAX_ACTIONS
from ...defense.sprites import BLUE, COIN, CYAN, GOLD, GREEN, INK, MUTED, PANEL, RAISED, RED, WHITE
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import next_groups
from ..config import Rules
from ..rules.board import pattern_cell
from ..rules.effects import is_charged
from ..rules.orders import can_place, chosen, mask, stage
from ..state import (
    CELLS,
    HEIGHT,
    NOBODY,
    WIDTH,
    Battle,
    Enemy,
    Stage,
    Terrain,
    enemies_of,
    gates_of,
    standing_of,
)
from . import sprites as art

TILE = 12
_left, _top = corners_of(WIDTH, TILE)
PICTURE_WIDTH = WIDTH * TILE
_CARDS_Y = TOP + HEIGHT * TILE
_CARD_HEIGHT = 18  # a row holds a card for each column of the board
_FIGURE = 10  # the side of a character's or an enemy's sprite

_TYPICAL_HEALTH = 2000
_LONG_BARRIER = 25 * TICKS_PER_SECOND  # fills its bar
_ROUTE = 0xE8DCB8


def size(setup: Setup) -> tuple[int, int]:
    """More than 12 characters take a second row of cards."""
    rows = -(-len(setup.config.characters) // WIDTH)
    return _CARDS_Y + rows * _CARD_HEIGHT, PICTURE_WIDTH


@rule
def paint(
    battle: Battle, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    canvas = Canvas(out, tiles, PICTURE_WIDTH, len(out) // (3 * PICTURE_WIDTH))
    _draw_ground(canvas, battle)
    if hints:
        _draw_routes(canvas, battle)
    _draw_fighters(canvas, battle, rules)
    who = chosen(battle)
    if who != NOBODY:
        _draw_choices(canvas, battle, rules, who)
        _draw_chosen(canvas, battle, rules, who)
    # The panels come last, to cover whatever reaches past the board.
    _draw_top(canvas, battle, rules)
    fill_rect(canvas, 0, _CARDS_Y, canvas.width, canvas.height - _CARDS_Y, PANEL)
    for one in range(rules.character_count):
        if battle.squad >> one & 1:
            _draw_card(canvas, battle, rules, one, one == who)


@rule
def _is_on_map(battle: Battle, cell: int) -> bool:
    return cell % WIDTH < battle.width and cell // WIDTH < battle.height


@rule
def _draw_ground(canvas: Canvas, battle: Battle) -> None:
    for cell in range(CELLS):
        terrain, x, y = battle.terrain[cell], cell % WIDTH, cell // WIDTH
        left, top = _left(cell), _top(cell)
        if not _is_on_map(battle, cell):
            fill_rect(canvas, left, top, TILE, TILE, INK)
            continue
        # Bushes are scattered. The ground is a checkerboard, so that its cells can be counted.
        second = (x * x + 3 * y + x * y) % 3 == 0 if terrain == Terrain.WALL else (x + y) % 2
        under = terrain if terrain <= Terrain.HIGH else Terrain.GROUND + 0
        draw_tile(canvas, art.GROUND + 2 * under + second, left, top)
        if terrain == Terrain.BASE:
            draw_sprite(canvas, art.BASE, left, top)
        elif terrain == Terrain.BARRIER:
            draw_sprite(canvas, art.BARRIER, left, top)
            wait = battle.barrier_until[cell] - battle.tally.tick
            draw_bar(canvas, left, top + TILE - 1, TILE, 1, wait, _LONG_BARRIER, GREEN, INK)
    for gate, cell in enumerate(gates_of(battle)):
        draw_sprite(canvas, art.GATES + gate, _left(cell), _top(cell))


@rule
def _draw_routes(canvas: Canvas, battle: Battle) -> None:
    """A dot between each two cells of a route. A route by air shows only if flyers are in view."""
    for flying in range(2):
        routes = battle.routes[flying]
        for gate, cell in enumerate(gates_of(battle)):
            used = routes.incoming[gate] > 0
            while routes.onward[cell] != NOWHERE and (used or not flying):
                ahead = routes.onward[cell]
                x = (_left(cell) + _left(ahead) + TILE) // 2 - 1 - 2 * flying
                y = (_top(cell) + _top(ahead) + TILE) // 2 - 1 - 2 * flying
                fill_rect(canvas, x, y, 2, 2, CYAN if flying else RED if used else _ROUTE)
                cell = ahead


@rule
def _draw_choices(canvas: Canvas, battle: Battle, rules: Rules, who: int) -> None:
    """The cells that the next click may take, and the chosen character's range."""
    unit, legal = battle.units[who], local_ints(MAX_ACTIONS)
    stands, is_facing = unit.cell != NOWHERE, stage(battle) == Stage.FACING
    pattern = rules.patterns[unit.range if stands else rules.characters[who].range]
    for facing in range(4):
        if is_facing or (stands and facing == unit.facing):
            origin = battle.order.cell if is_facing else unit.cell
            for index in range(pattern.size):
                cell = pattern_cell(pattern, index, origin, facing)
                if cell != NOWHERE and cell != origin and _is_on_map(battle, cell):
                    tint_rect(canvas, _left(cell), _top(cell), TILE, TILE, WHITE, 15)
                    draw_sprite(canvas, art.RANGE_MARKS + facing, _left(cell) + 3, _top(cell) + 3)
    mask(battle, rules, 0, legal)
    for cell in range(CELLS):
        if legal[rules.first_cell + cell]:
            draw_sprite(canvas, art.LEGAL, _left(cell), _top(cell))


@rule
def _draw_chosen(canvas: Canvas, battle: Battle, rules: Rules, who: int) -> None:
    """Frames the cell clicked in this order, or else the cell of the chosen character."""
    is_facing = stage(battle) == Stage.FACING
    cell = battle.order.cell if is_facing else battle.units[who].cell
    if is_facing:
        draw_sprite(canvas, art.FIGURES + who, _left(cell) + 1, _top(cell) + 1)
    if cell != NOWHERE:
        outline_rect(canvas, _left(cell) - 1, _top(cell) - 1, TILE + 2, TILE + 2, GOLD)


@rule
def _corner(enemy: Enemy) -> tuple[int, int]:
    """Of its sprite. Enemies take three heights in turn, so that those at one spot all show."""
    x, y = enemy.walker.x * TILE // CELL, TOP + enemy.walker.y * TILE // CELL
    return x - _FIGURE // 2, y - _FIGURE // 2 + enemy.serial % 3 - 1


@rule
def _draw_fighters(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    """Walkers, then characters, then flyers. Bars come last, so that a crowd hides none."""
    now = battle.tally.tick
    for flying in range(2):
        for enemy in enemies_of(battle):
            if enemy.flying == flying:
                x, y = _corner(enemy)
                draw_sprite(canvas, art.FIGURES + rules.character_count + enemy.kind, x, y)
        for who in standing_of(battle):
            if not flying:
                cell = battle.units[who].cell
                draw_sprite(canvas, art.FIGURES + who, _left(cell) + 1, _top(cell))
    for enemy in enemies_of(battle):
        x, y = _corner(enemy)
        y, colour = max(TOP, y - 1), health_colour(enemy.full_health, _TYPICAL_HEALTH)
        draw_bar(canvas, x + 1, y, 8, 1, enemy.health, enemy.full_health, colour, INK)
        if enemy.stunned_until > now:
            draw_sprite(canvas, art.STARS, x + 1, y + 1)
        if enemy.slowed_until > now:
            fill_rect(canvas, x + 1, y + _FIGURE, 8, 1, CYAN)
    for who in standing_of(battle):
        _draw_marks(canvas, battle, rules, who)


@rule
def _draw_marks(canvas: Canvas, battle: Battle, rules: Rules, who: int) -> None:
    """A character's health, charge, places of block and facing, on the board."""
    unit = battle.units[who]
    x, y = _left(unit.cell), _top(unit.cell)
    side = x + TILE - 1 if unit.facing == Direction.LEFT else x
    for place in range(min(unit.block, 5)):
        draw_pixel(canvas, side, y + 8 - 2 * place, RED if place < unit.holding else WHITE)
    sideways = unit.facing == Direction.LEFT or unit.facing == Direction.RIGHT
    # The arrow's middle is on the edge of the cell, or below the bars.
    left = x + (1 + step_x(unit.facing)) * TILE // 2 - (2 if sideways else 3)
    top = y + (1 + step_y(unit.facing)) * TILE // 2 - (3 if sideways else 2)
    draw_sprite(canvas, art.ARROWS + unit.facing, left, top + (unit.facing == Direction.DOWN))
    _draw_bars(canvas, battle, rules, who, x + 1, y + _FIGURE, 1)


@rule
def _draw_bars(
    canvas: Canvas, battle: Battle, rules: Rules, who: int, x: int, y: int, height: int
) -> None:
    """Health, and below it the ability's charge or the time that the ability has left."""
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    colour = WHITE if unit.shield > 0 else BLUE
    draw_bar(canvas, x, y, _FIGURE, height, unit.health, character.health, colour, INK)
    if unit.active:
        value, most, colour = unit.active_until - now, character.ability.duration, GOLD
    else:
        value, most = character.ability.charge - (unit.charged_at - now), character.ability.charge
        colour = GREEN if value >= most else MUTED
    draw_bar(canvas, x, y + height, _FIGURE, height, value, most, colour, INK)


@rule
def _draw_top(canvas: Canvas, battle: Battle, rules: Rules) -> None:
    draw_progress(canvas, battle.tally, battle.schedule)
    draw_counter(canvas, COIN, battle.currency, 4, 51, GOLD)
    draw_fraction(canvas, art.PERSON, battle.standing_count, battle.limit, 77)
    draw_sprite(canvas, art.LABELS + stage(battle), 114, STATUS_Y)
    x = GROUPS_X
    for group in next_groups(battle.schedule):
        health = rules.kinds[group.kind].health * group.health // 100
        sprite = art.FIGURES + rules.character_count + group.kind
        x = draw_group(canvas, group, sprite, _FIGURE, health_colour(health, _TYPICAL_HEALTH), x)


@rule
def _draw_card(canvas: Canvas, battle: Battle, rules: Rules, who: int, is_chosen: bool) -> None:
    unit, character = battle.units[who], rules.characters[who]
    x, y = who % WIDTH * TILE, _CARDS_Y + who // WIDTH * _CARD_HEIGHT
    stands = unit.cell != NOWHERE
    usable = stands or can_place(battle, rules, who)
    cards = art.FIGURES + rules.character_count + rules.kind_count + art.CARDS_EACH * who
    draw_tile(canvas, cards + (2 if is_chosen else usable * 1), x, y + 1)
    wait = unit.returns_at - battle.tally.tick
    if stands:
        _draw_bars(canvas, battle, rules, who, x + 1, y + 12, 2)
        if unit.shield > 0:
            draw_bar(canvas, x + 1, y + 16, _FIGURE, 1, unit.shield, character.health, WHITE, INK)
        draw_sprite(canvas, art.CARD_ARROWS + unit.facing, x, y + 1)
        if is_charged(battle, who):
            draw_sprite(canvas, art.READY, x + TILE - 4, y + 1)
    else:
        draw_centred(canvas, character.price, x + TILE // 2, y + 12, GOLD if usable else RAISED)
        if wait > 0:
            draw_bar(canvas, x + 1, y + 9, _FIGURE, 2, wait, character.cooldown, RED, INK)


PAINTER = Painter(size, art.tiles, paint)
