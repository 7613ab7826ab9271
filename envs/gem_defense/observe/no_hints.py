"""The observation for `hints=False`: what a person sees, with no route or estimate."""

from enum import IntEnum, auto
from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array, Record, i8
from ....core.game import Observer
from ....core.grids import NOWHERE
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, as_row, names_of, take, take_row, take_rows
from ....core.streams import CERTAIN
from ...defense.features import Progress, gate_names, observe_progress, squash, squash_wait
from ...defense.routes import cell_at
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import next_groups
from ..config import MANA, MAX_KINDS, MonsterKind, Rules
from ..rules.geometry import x_of, y_of
from ..rules.monsters import health_of, monsters_of
from ..rules.stats import hit_damage, is_aimed, sale_value, stats_of, towers_of
from ..state import (
    BAG_SLOTS,
    CELLS,
    COLOURS,
    COMMANDS,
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
    GemRow,
    Monster,
    Power,
    Shot,
    Spell,
    Targeting,
    Terrain,
    Tower,
    TowerKind,
)
from .with_hints import observe_crowds


class Plane(IntEnum):
    """The first four are in the order of `Terrain`, and the towers in that of `TowerKind`."""

    PLOT = 0
    OPEN = auto()
    RUBBLE = auto()
    ROAD = auto()
    GATE = auto()
    BASE = auto()
    GEM_TOWER = auto()
    BARRACKS = auto()
    LINE = auto()
    MORTAR = auto()
    GEM = auto()
    AIM = auto()
    SOLDIERS = auto()
    WALKERS = auto()
    FLYERS = auto()
    CHOSEN = auto()


class _Traits(Row):
    speed: float
    armour: float
    attack: float
    bounty: float
    lives: float
    flying: float
    heals: float
    hastens: float


class _TowerRow(Row):
    present: float
    x: float
    y: float
    level: float
    range: float
    damage: float
    interval: float
    blast: float
    upgrade_price: float
    sale: float
    aim_x: float
    aim_y: float
    soldiers: float
    soldier_health: float
    soldier_returns_in: float
    kind: Annotated[Array[float], names_of(TowerKind, "is_")]
    targeting: Annotated[Array[float], names_of(Targeting, "target_")]
    gem_damage: float
    powers: Annotated[Array[float], Power]


class _MonsterRow(Row):
    present: float
    x: float
    y: float
    dx: float
    dy: float
    kind: float
    health: float
    health_share: float
    slowed: float
    poisoned: float
    shattered: float
    frozen: float
    hastened: float
    held: float
    traits: _Traits


class _ShotRow(Row):
    present: float
    x: float
    y: float
    dx: float
    dy: float
    blast: float


class _ComingRow(Row):
    gates: Annotated[Array[float], gate_names(MAX_GATES)]
    health: float
    traits: _Traits


class _Prices(Row):
    towers: Annotated[Array[float], names_of(TowerKind, "build_")]
    gems: Annotated[Array[float], names_of(Colour, "buy_")]


class _SpellRow(Row):
    mana: float
    ready_in: float


class _Status(Row):
    gold: float
    mana: float
    boost: float
    progress: Progress


LAYOUT = Layout(
    board=(Plane, HEIGHT, WIDTH),
    towers=(MAX_TOWERS, _TowerRow),
    monsters=(MAX_MONSTERS, _MonsterRow),
    shots=(MAX_SHOTS, _ShotRow),
    next_wave=(MAX_KINDS, _ComingRow),
    bag=(BAG_SLOTS, GemRow),
    prices=_Prices,
    spells=(Spell, _SpellRow),
    order=Command,
    status=_Status,
)

_PLANES = len(Plane)
# The amounts that are observed as 0.5.
_GOLD, _DAMAGE, _HEALTH, _MANA, _COUNT = 150, 40, 400, 50 * MANA, 10
_FULL_X, _FULL_Y = WIDTH * CELL, HEIGHT * CELL


class _Counts(Record):
    aims: Annotated[Array[i8], CELLS]
    soldiers: Annotated[Array[i8], CELLS]


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    board, out = take(out, _PLANES * CELLS)
    _observe_map(battle, board)
    observe_crowds(battle, rules, part(board, Plane.WALKERS * CELLS, 2 * CELLS))
    (towers, out), counts = take_rows(_TowerRow, out, MAX_TOWERS), local(_Counts)
    for index, tower in enumerate(towers_of(battle)):
        _mark_tower(tower, counts, board)
        _observe_tower(battle, rules, tower, towers[index])
    monsters, out = take_rows(_MonsterRow, out, MAX_MONSTERS)
    for index, monster in enumerate(monsters_of(battle)):
        _observe_monster(monster, rules, battle.tally.tick, monsters[index])
    shots, out = take_rows(_ShotRow, out, MAX_SHOTS)
    for index in range(battle.shot_count):
        _observe_shot(battle.shots[index], shots[index])
    next_wave, out = take_rows(_ComingRow, out, MAX_KINDS)
    _observe_next_wave(battle, rules, next_wave)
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
def _observe_tower(battle: Battle, rules: Rules, tower: Tower, row: _TowerRow) -> None:
    stats = stats_of(tower, rules)
    row.present, row.x, row.y = 1.0, x_of(tower.cell) / _FULL_X, y_of(tower.cell) / _FULL_Y
    row.level, row.range = tower.level / UPGRADES, squash(stats.range, 3 * CELL)
    row.damage = squash(hit_damage(tower, rules), _DAMAGE)
    row.interval, row.blast = squash(stats.interval, TICKS_PER_SECOND), squash(stats.blast, CELL)
    if tower.level < UPGRADES:
        row.upgrade_price = squash(rules.tower_stats[tower.kind][tower.level + 1].price, _GOLD)
    row.sale = squash(sale_value(tower, rules), _GOLD)
    if is_aimed(tower.kind):
        row.aim_x, row.aim_y = x_of(tower.aim) / _FULL_X, y_of(tower.aim) / _FULL_Y
    else:
        row.targeting[tower.targeting] = 1.0
    alive = health = last_return = 0
    for soldier in part(tower.soldiers, 0, stats.soldiers):
        alive, health = alive + (soldier.health > 0), health + soldier.health
        if soldier.health == 0:
            last_return = max(last_return, soldier.ready_at)
    row.soldiers, row.soldier_health = alive / MAX_SOLDIERS, squash(health, _HEALTH)
    row.soldier_returns_in = squash_wait(last_return, battle.tally.tick)
    row.kind[tower.kind], row.gem_damage = 1.0, squash(tower.gem.damage, _DAMAGE)
    _observe_powers(tower.gem, row.powers)


@rule
def _observe_powers(gem: Gem, out: Array[float]) -> None:
    for power in range(POWERS):
        out[power] = gem.powers[power] / CERTAIN


@rule
def _signed(amount: int, typical: int) -> float:
    return amount / (abs(amount) + typical)


@rule
def _observe_monster(monster: Monster, rules: Rules, now: int, row: _MonsterRow) -> None:
    x, y = monster.walker.x, monster.walker.y
    row.present, row.x, row.y = 1.0, x / _FULL_X, y / _FULL_Y
    row.dx, row.dy = _signed(x - monster.from_x, CELL // 4), _signed(y - monster.from_y, CELL // 4)
    row.kind, row.health = (monster.kind + 1) / MAX_KINDS, squash(monster.health, _HEALTH)
    row.health_share = monster.health / monster.full_health
    row.slowed, row.poisoned = monster.slowed > now, monster.poisoned > now
    row.shattered, row.frozen = monster.shattered > now, monster.frozen > now
    row.hastened, row.held = monster.hastened > now, monster.held
    _observe_traits(rules.monsters[monster.kind], row.traits)


@rule
def _observe_traits(kind: MonsterKind, row: _Traits) -> None:
    row.speed, row.armour = squash(kind.speed, CELL // 4), squash(kind.armour, 5)
    row.attack, row.bounty = squash(kind.attack, _DAMAGE), squash(kind.bounty, 10)
    row.lives, row.flying = squash(kind.lives, 3), kind.flying
    row.heals, row.hastens = kind.heal > 0, kind.hasten > 0


@rule
def _observe_shot(shot: Shot, row: _ShotRow) -> None:
    # A bolt can fly past the edge of the board.
    row.x, row.y = max(0.0, min(1.0, shot.x / _FULL_X)), max(0.0, min(1.0, shot.y / _FULL_Y))
    row.dx, row.dy = _signed(shot.dx, 2 * CELL), _signed(shot.dy, 2 * CELL)
    row.present, row.blast = 1.0, squash(shot.blast, CELL)


@rule
def _observe_next_wave(battle: Battle, rules: Rules, rows: Array[_ComingRow]) -> None:
    groups = next_groups(battle.schedule)
    for group in groups:
        row, count = rows[group.kind], 0
        for other in groups:
            count += other.count * (other.kind == group.kind and other.gate == group.gate)
        row.gates[group.gate] = squash(count, _COUNT)
        row.health = squash(health_of(group, rules), _HEALTH)
        _observe_traits(rules.monsters[group.kind], row.traits)


@rule
def _observe_panel(battle: Battle, rules: Rules, out: Array[float]) -> None:
    """The parts from `bag` on."""
    now = battle.tally.tick
    for gem in battle.bag:
        slot, out = take_row(GemRow, out)
        if gem.damage > 0:
            slot.damage = squash(gem.damage, _DAMAGE)
            _observe_powers(gem, slot.powers)
    prices, out = take_row(_Prices, out)
    for kind in range(TOWER_KINDS):
        prices.towers[kind] = squash(rules.tower_stats[kind][0].price, _GOLD)
    for colour in range(COLOURS):
        prices.gems[colour] = squash(rules.gem_prices[colour], _GOLD)
    for spell in range(SPELLS):
        row, out = take_row(_SpellRow, out)
        row.mana = squash(rules.spell_stats[spell].mana, _MANA)
        row.ready_in = squash_wait(battle.spell_ready_at[spell], now)
    order, out = take(out, COMMANDS)
    order[battle.order.command] = 1.0
    status = as_row(_Status, out)
    status.gold, status.mana = squash(battle.gold, _GOLD), squash(battle.mana, _MANA)
    status.boost = squash_wait(battle.boosted, now)
    observe_progress(battle.tally, battle.schedule, status.progress)


NO_HINTS = Observer(lambda setup: LAYOUT, observe)
