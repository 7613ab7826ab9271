"""The observation for `hints=False`: what a person sees, with no route or estimate."""

from enum import IntEnum
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array, Record, i8
from ....core.game import Observer
from ....core.grids import NOWHERE
from ....core.observe.layout import Layout
from ....core.streams import CERTAIN
from ...defense.features import PROGRESS, observe_progress, squash, squash_wait
from ...defense.routes import cell_at
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import next_groups
from ..config import MANA, MAX_KINDS, MonsterKind, Rules
from ..rules.geometry import x_of, y_of
from ..rules.monsters import health_of, monsters_of
from ..rules.towers import hit_damage, is_aimed, sale_value, stats_of, towers_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    COLOURS,
    HEIGHT,
    MAX_GATES,
    MAX_MONSTERS,
    MAX_SHOTS,
    MAX_SOLDIERS,
    MAX_TOWERS,
    POWERS,
    SPELLS,
    TOWER_KINDS,
    UPGRADES,
    WIDTH,
    Battle,
    Colour,
    Command,
    Gem,
    Monster,
    Power,
    Shot,
    Spell,
    Targeting,
    Terrain,
    Tower,
    TowerKind,
)
from .with_hints import GEM_COLUMNS, observe_crowds


class Plane(IntEnum):
    """The first four are in the order of `Terrain`, and the towers in that of `TowerKind`."""

    PLOT = 0
    OPEN = 1
    RUBBLE = 2
    ROAD = 3
    GATE = 4
    BASE = 5
    GEM_TOWER = 6
    BARRACKS = 7
    LINE = 8
    MORTAR = 9
    GEM = 10
    AIM = 11
    SOLDIERS = 12
    WALKERS = 13
    FLYERS = 14
    CHOSEN = 15


def _names(members: type[IntEnum], prefix: str = "") -> list[str]:
    return [prefix + member.name.lower() for member in members]


_TRAITS = ("speed", "armour", "attack", "bounty", "lives", "flying", "heals", "hastens")
_TOWER = (
    *("present", "x", "y", "level", "range", "damage", "interval", "blast", "upgrade_price"),
    *("sale", "aim_x", "aim_y", "soldiers", "soldier_health", "soldier_returns_in"),
    *_names(TowerKind, "is_"),
    *_names(Targeting, "target_"),
    *("gem_damage", *_names(Power)),
)
_MONSTER = (
    *("present", "x", "y", "dx", "dy", "kind", "health", "health_share"),
    *("slowed", "poisoned", "shattered", "frozen", "hastened", "held"),
    *_TRAITS,
)
_SHOT = ("present", "x", "y", "dx", "dy", "blast")
_COMING = (*(f"gate_{gate + 1}" for gate in range(MAX_GATES)), "health", *_TRAITS)
_SPELL = ("mana", "ready_in")

LAYOUT = Layout(
    board=(_names(Plane), HEIGHT, WIDTH),
    towers=(MAX_TOWERS, _TOWER),
    monsters=(MAX_MONSTERS, _MONSTER),
    shots=(MAX_SHOTS, _SHOT),
    next_wave=(MAX_KINDS, _COMING),
    bag=(BAG_SLOTS, GEM_COLUMNS),
    prices=([*_names(TowerKind, "build_"), *_names(Colour, "buy_")],),
    spells=(_names(Spell), _SPELL),
    order=(_names(Command),),
    status=(["gold", "mana", "boost", *PROGRESS],),
)

# Where each part starts, and the length of a row in each table.
_, _TOWERS, _MONSTERS, _SHOTS, _WAVE, _BAG, _PRICES, _SPELLS, _ORDER, _STATUS = (
    entry.slice.start for entry in LAYOUT.values()
)
_TOWER_ROW, _MONSTER_ROW, _SHOT_ROW = len(_TOWER), len(_MONSTER), len(_SHOT)
_WAVE_ROW, _GEM_ROW, _SPELL_ROW = len(_COMING), len(GEM_COLUMNS), len(_SPELL)
_IS_KIND, _TARGET, _GEM = map(_TOWER.index, ("is_gem", "target_first", "gem_damage"))
_TRAIT_COUNT, _PROGRESS_COUNT = len(_TRAITS), len(PROGRESS)

# The amounts that are observed as 0.5.
_GOLD, _DAMAGE, _HEALTH, _MANA, _COUNT = 150, 40, 400, 50 * MANA, 10
_FULL_X, _FULL_Y = WIDTH * CELL, HEIGHT * CELL


class _Counts(Record):
    aims: Annotated[Array[i8], CELLS]
    soldiers: Annotated[Array[i8], CELLS]


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    _observe_map(battle, out)
    observe_crowds(battle, rules, part(out, Plane.WALKERS * CELLS, 2 * CELLS))
    counts = local(_Counts)
    for index, tower in enumerate(towers_of(battle)):
        _mark_tower(tower, counts, out)
        _observe_tower(battle, rules, tower, part(out, _TOWERS + index * _TOWER_ROW, _TOWER_ROW))
    for index, monster in enumerate(monsters_of(battle)):
        row = part(out, _MONSTERS + index * _MONSTER_ROW, _MONSTER_ROW)
        _observe_monster(monster, rules, battle.tally.tick, row)
    for index in range(battle.shot_count):
        _observe_shot(battle.shots[index], part(out, _SHOTS + index * _SHOT_ROW, _SHOT_ROW))
    _observe_next_wave(battle, rules, out)
    _observe_panel(battle, rules, out)


@rule
def _observe_map(battle: Battle, out: Array[float]) -> None:
    board = battle.board
    for terrain in range(Terrain.PLOT, Terrain.ROAD + 1):
        plane = part(out, (terrain - Terrain.PLOT) * CELLS, CELLS)
        for cell in range(CELLS):
            plane[cell] = board.terrain[cell] == terrain
    for gate in range(board.gate_count):
        out[Plane.GATE * CELLS + board.gates[gate]] = (gate + 1) / MAX_GATES
    out[Plane.BASE * CELLS + board.base] = 1.0
    if battle.order.cell != NOWHERE:
        out[Plane.CHOSEN * CELLS + battle.order.cell] = 1.0


@rule
def _mark_tower(tower: Tower, counts: _Counts, out: Array[float]) -> None:
    out[(Plane.GEM_TOWER + tower.kind) * CELLS + tower.cell] = (tower.level + 1) / (UPGRADES + 1)
    if tower.kind == TowerKind.GEM:
        gem = squash(tower.gem.damage, _DAMAGE) if tower.gem.damage else -1.0
        out[Plane.GEM * CELLS + tower.cell] = gem
    if is_aimed(tower.kind):
        counts.aims[tower.aim] += 1
        out[Plane.AIM * CELLS + tower.aim] = min(1.0, counts.aims[tower.aim] * 0.25)
    for soldier in tower.soldiers:
        if soldier.health > 0:
            cell = cell_at(soldier.x, soldier.y, WIDTH)
            counts.soldiers[cell] += 1
            out[Plane.SOLDIERS * CELLS + cell] = min(1.0, counts.soldiers[cell] * 0.25)


@rule
def _observe_tower(battle: Battle, rules: Rules, tower: Tower, row: Array[float]) -> None:
    stats = stats_of(tower, rules)
    row[0], row[1], row[2] = 1.0, x_of(tower.cell) / _FULL_X, y_of(tower.cell) / _FULL_Y
    row[3], row[4] = tower.level / UPGRADES, squash(stats.range, 3 * CELL)
    row[5] = squash(hit_damage(tower, rules), _DAMAGE)
    row[6], row[7] = squash(stats.interval, TICKS_PER_SECOND), squash(stats.blast, CELL)
    if tower.level < UPGRADES:
        row[8] = squash(rules.towers[tower.kind][tower.level + 1].price, _GOLD)
    row[9] = squash(sale_value(tower, rules), _GOLD)
    if is_aimed(tower.kind):
        row[10], row[11] = x_of(tower.aim) / _FULL_X, y_of(tower.aim) / _FULL_Y
    else:
        row[_TARGET + tower.targeting] = 1.0
    alive = health = last_return = 0
    for soldier in part(tower.soldiers, 0, stats.soldiers):
        alive, health = alive + (soldier.health > 0), health + soldier.health
        if soldier.health == 0:
            last_return = max(last_return, soldier.ready_at)
    row[12], row[13] = alive / MAX_SOLDIERS, squash(health, _HEALTH)
    row[14] = squash_wait(last_return, battle.tally.tick)
    row[_IS_KIND + tower.kind] = 1.0
    _observe_gem(tower.gem, part(row, _GEM, _GEM_ROW))


@rule
def _observe_gem(gem: Gem, row: Array[float]) -> None:
    row[0] = squash(gem.damage, _DAMAGE)
    for power in range(POWERS):
        row[1 + power] = gem.powers[power] / CERTAIN


@rule
def _signed(amount: int, typical: int) -> float:
    return amount / (abs(amount) + typical)


@rule
def _observe_monster(monster: Monster, rules: Rules, now: int, row: Array[float]) -> None:
    x, y = monster.walker.x, monster.walker.y
    row[0], row[1], row[2] = 1.0, x / _FULL_X, y / _FULL_Y
    row[3], row[4] = _signed(x - monster.from_x, CELL // 4), _signed(y - monster.from_y, CELL // 4)
    row[5] = (monster.kind + 1) / MAX_KINDS
    row[6], row[7] = squash(monster.health, _HEALTH), monster.health / monster.full_health
    row[8], row[9], row[10] = monster.slowed > now, monster.poisoned > now, monster.shattered > now
    row[11], row[12], row[13] = monster.frozen > now, monster.hastened > now, monster.held
    _observe_traits(rules.monsters[monster.kind], row)


@rule
def _observe_traits(kind: MonsterKind, row: Array[float]) -> None:
    """Writes the last columns of `row`."""
    out = part(row, len(row) - _TRAIT_COUNT, _TRAIT_COUNT)
    out[0], out[1] = squash(kind.speed, CELL // 4), squash(kind.armour, 5)
    out[2], out[3] = squash(kind.attack, _DAMAGE), squash(kind.bounty, 10)
    out[4], out[5] = squash(kind.lives, 3), kind.flying
    out[6], out[7] = kind.heal > 0, kind.hasten > 0


@rule
def _observe_shot(shot: Shot, row: Array[float]) -> None:
    # A bolt can fly past the edge of the board.
    row[1], row[2] = max(0.0, min(1.0, shot.x / _FULL_X)), max(0.0, min(1.0, shot.y / _FULL_Y))
    row[3], row[4] = _signed(shot.dx, 2 * CELL), _signed(shot.dy, 2 * CELL)
    row[0], row[5] = 1.0, squash(shot.blast, CELL)


@rule
def _observe_next_wave(battle: Battle, rules: Rules, out: Array[float]) -> None:
    groups = next_groups(battle.schedule)
    for group in groups:
        row, count = part(out, _WAVE + group.kind * _WAVE_ROW, _WAVE_ROW), 0
        for other in groups:
            count += other.count * (other.kind == group.kind and other.gate == group.gate)
        row[group.gate] = squash(count, _COUNT)
        row[MAX_GATES] = squash(health_of(group, rules), _HEALTH)
        _observe_traits(rules.monsters[group.kind], row)


@rule
def _observe_panel(battle: Battle, rules: Rules, out: Array[float]) -> None:
    now = battle.tally.tick
    for slot in range(BAG_SLOTS):
        _observe_gem(battle.bag[slot], part(out, _BAG + slot * _GEM_ROW, _GEM_ROW))
    for kind in range(TOWER_KINDS):
        out[_PRICES + kind] = squash(rules.towers[kind][0].price, _GOLD)
    for colour in range(COLOURS):
        out[_PRICES + TOWER_KINDS + colour] = squash(rules.gem_prices[colour], _GOLD)
    for spell in range(SPELLS):
        out[_SPELLS + spell * _SPELL_ROW] = squash(rules.spells[spell].mana, _MANA)
        out[_SPELLS + spell * _SPELL_ROW + 1] = squash_wait(battle.spell_ready_at[spell], now)
    out[_ORDER + battle.order.command] = 1.0
    out[_STATUS], out[_STATUS + 1] = squash(battle.gold, _GOLD), squash(battle.mana, _MANA)
    out[_STATUS + 2] = squash_wait(battle.boosted, now)
    observe_progress(battle.tally, battle.schedule, part(out, _STATUS + 3, _PROGRESS_COUNT))


NO_HINTS = Observer(lambda setup: LAYOUT, observe, writes_int8=True)
