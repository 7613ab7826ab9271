"""The observation for `hints=False`: what a person sees, with no route or estimate."""

from enum import IntEnum
from typing import Annotated

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, copy, local
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.grids import NOWHERE, step_x, step_y
from ....core.observe.layout import Layout
from ....core.observe.rows import Row, columns_of, names_of, take, take_row, take_rows, values_of
from ....core.setup import Setup
from ....core.streams import CERTAIN
from ...defense.features import Progress, gate_names, observe_progress, squash, squash_wait
from ...defense.routes import centre_x, centre_y
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import next_groups
from ..config import Character, Config, Kind, Pattern, Rules
from ..rules.board import pattern_cell
from ..rules.effects import is_charged
from ..rules.orders import can_place, chosen, stage
from ..state import (
    BEATS,
    CELLS,
    HEIGHT,
    MAX_ENEMIES,
    MAX_GATES,
    MAX_KINDS,
    MAX_OFFSPRING,
    NOBODY,
    STAGES,
    WIDTH,
    Battle,
    Enemy,
    Role,
    Stage,
    Terrain,
    Unit,
    enemies_of,
    gates_of,
    standing_of,
)
from .with_hints import Crowds


class Plane(IntEnum):
    GROUND = 0
    HIGH_GROUND = 1
    BARRIER = 2
    GATE = 3
    BASE = 4
    CHARACTER = 5
    FACING_X = 6
    FACING_Y = 7
    BLOCK = 8
    ENEMIES = 9
    FLYERS = 10
    CHOSEN = 11
    RANGE_UP = 12  # the ranges are in the order of `Direction`
    RANGE_LEFT = 13
    RANGE_RIGHT = 14
    RANGE_DOWN = 15


class _Traits(Row):
    speed: float
    attack: float
    interval: float
    magic: float
    reach: float
    defence: float
    physical_resistance: float
    magic_resistance: float
    flying: float
    steadfast: float
    rage: float
    offspring: float
    blast: float


class _EnemyRow(Row):
    present: float
    x: float
    y: float
    dx: float
    dy: float
    kind: float
    health: float
    health_share: float
    held: float
    stunned: float
    slowed: float
    traits: _Traits


class _CharacterRow(Row):
    in_level: float
    placeable: float
    chosen: float
    price: float
    returns_in: float
    full_health: float
    attack: float
    defence: float
    interval: float
    block: float
    physical_resistance: float
    magic_resistance: float
    on_board: float
    x: float
    y: float
    dx: float
    dy: float
    health_share: float
    shield: float
    holding: float
    targets: float
    ready: float
    ready_in: float
    active_for: float
    role: Annotated[Array[float], names_of(Role, "is_")]


class _ComingRow(Row):
    gates: Annotated[Array[float], gate_names(MAX_GATES)]
    health: float
    traits: _Traits


class _Status(Row):
    currency: float
    standing: float
    room: float
    progress: Progress


_PLANES = len(Plane)
# The amounts that are observed as 0.5.
_CURRENCY, _HEALTH, _ATTACK, _DEFENCE, _BLOCK, _COUNT = 20, 1500, 250, 80, 2, 5
_FULL_X, _FULL_Y = WIDTH * CELL, HEIGHT * CELL


def layout(setup: Setup) -> Layout:
    return Layout(
        board=(Plane, HEIGHT, WIDTH),
        status=_Status,
        stage=Stage,
        enemies=(MAX_ENEMIES, _EnemyRow),
        squad=(list(setup.config.characters), _CharacterRow),
        next_wave=(list(setup.config.enemies), _ComingRow),
    )


def fixed_size(config: Config) -> int:
    """Of `Rules.fixed_rows`."""
    characters = len(config.characters) * len(columns_of(_CharacterRow))
    return characters + len(config.enemies) * len(columns_of(_Traits))


@rule
def _fixed_rows(rules: Rules) -> tuple[Array[_CharacterRow], Array[_Traits]]:
    """What the config alone decides. To copy it costs less than to work it out at each step."""
    characters, rest = take_rows(_CharacterRow, rules.fixed_rows, rules.character_count)
    return characters, take_rows(_Traits, rest, rules.kind_count)[0]


def write_fixed_rows(rules: Rules) -> None:
    characters, kinds = _fixed_rows(rules)
    for character, row in zip(rules.characters, characters, strict=False):
        _observe_in_pool(character, row)
    for kind, traits in zip(rules.kinds, kinds, strict=False):
        _observe_traits(kind, traits)


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    board, out = take(out, _PLANES * CELLS)
    _observe_map(battle, rules, board)
    _observe_order(battle, rules, board)
    status, out = take_row(_Status, out)
    status.currency = squash(battle.currency, _CURRENCY)
    status.standing = squash(battle.standing_count, _COUNT)
    status.room = squash(battle.limit - battle.standing_count, _COUNT)
    observe_progress(battle.tally, battle.schedule, status.progress)
    stages, out = take(out, STAGES)
    stages[stage(battle)] = 1.0
    (enemies, out), sizes = take_rows(_EnemyRow, out, MAX_ENEMIES), local(Crowds).sizes
    for index, enemy in enumerate(enemies_of(battle)):
        at = enemy.flying * CELLS + enemy.cell
        sizes[at] = min(1.0, sizes[at] + 0.125 + 0.5 * squash(enemy.health, _HEALTH))
        board[Plane.ENEMIES * CELLS + at] = sizes[at]
        _observe_enemy(enemy, rules, battle.tally.tick, enemies[index])
    squad, out = take_rows(_CharacterRow, out, rules.character_count)
    for who in members(battle.squad):
        _observe_character(battle, rules, who, squad[who])
    for who in standing_of(battle):
        _observe_on_board(battle, rules, who, squad[who])
    next_wave, out = take_rows(_ComingRow, out, rules.kind_count)
    _observe_next_wave(battle, rules, next_wave)


@rule
def _observe_map(battle: Battle, rules: Rules, out: Array[float]) -> None:
    for cell in range(CELLS):
        terrain = battle.terrain[cell]
        out[Plane.GROUND * CELLS + cell] = terrain == Terrain.GROUND
        out[Plane.HIGH_GROUND * CELLS + cell] = terrain == Terrain.HIGH
        out[Plane.BASE * CELLS + cell] = terrain == Terrain.BASE
    for cell in range(CELLS if battle.barriers else 0):
        left = squash_wait(battle.barrier_until[cell], battle.tally.tick)
        out[Plane.BARRIER * CELLS + cell] = left
    for gate, cell in enumerate(gates_of(battle)):
        out[Plane.GATE * CELLS + cell] = (gate + 1) / MAX_GATES
    for who in standing_of(battle):
        unit = battle.units[who]
        out[Plane.CHARACTER * CELLS + unit.cell] = unit.health / rules.characters[who].health
        out[Plane.FACING_X * CELLS + unit.cell] = step_x(unit.facing)
        out[Plane.FACING_Y * CELLS + unit.cell] = step_y(unit.facing)
        out[Plane.BLOCK * CELLS + unit.cell] = squash(unit.block - unit.holding, _BLOCK)


@rule
def _observe_order(battle: Battle, rules: Rules, out: Array[float]) -> None:
    """The screen shows the chosen character's range, and each facing's while one is chosen."""
    now, who = stage(battle), chosen(battle)
    if who == NOBODY:
        return
    unit = battle.units[who]
    stands = unit.cell != NOWHERE
    pattern = rules.patterns[unit.range if stands else rules.characters[who].range]
    if stands:
        out[Plane.CHOSEN * CELLS + unit.cell] = -1.0
    if now == Stage.FACING:
        out[Plane.CHOSEN * CELLS + battle.order.cell] = 1.0
        for facing in range(4):
            _observe_range(pattern, battle.order.cell, facing, out)
    elif stands:
        _observe_range(pattern, unit.cell, unit.facing, out)


@rule
def _observe_range(pattern: Pattern, origin: int, facing: int, out: Array[float]) -> None:
    for index in range(pattern.size):
        cell = pattern_cell(pattern, index, origin, facing)
        if cell != NOWHERE:
            out[(Plane.RANGE_UP + facing) * CELLS + cell] = 1.0


def _observe_in_pool(character: Character, row: _CharacterRow) -> None:
    row.in_level, row.role[character.role] = 1.0, 1.0
    row.price, row.full_health = (
        squash(character.price, _CURRENCY),
        squash(character.health, _HEALTH),
    )
    _observe_stats(character, character.interval * BEATS, row)
    row.physical_resistance = character.resistance[0] / CERTAIN
    row.magic_resistance = character.resistance[1] / CERTAIN


@rule
def _observe_stats(one: Character | Unit, beats: int, row: _CharacterRow) -> None:
    row.attack, row.defence = squash(one.attack, _ATTACK), squash(one.defence, _DEFENCE)
    row.interval, row.block = squash(beats, TICKS_PER_SECOND * BEATS), squash(one.block, _BLOCK)


@rule
def _observe_character(battle: Battle, rules: Rules, who: int, row: _CharacterRow) -> None:
    copy(values_of(row), values_of(_fixed_rows(rules)[0][who]))
    row.placeable, row.chosen = can_place(battle, rules, who), who == chosen(battle)
    row.returns_in = squash_wait(battle.units[who].returns_at, battle.tally.tick)


@rule
def _observe_on_board(battle: Battle, rules: Rules, who: int, row: _CharacterRow) -> None:
    """Its numbers are as they are now, with every effect counted."""
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    _observe_stats(unit, unit.interval, row)
    row.x, row.y = centre_x(unit.cell, WIDTH) / _FULL_X, centre_y(unit.cell, WIDTH) / _FULL_Y
    row.on_board, row.dx, row.dy = 1.0, step_x(unit.facing), step_y(unit.facing)
    row.health_share, row.shield = unit.health / character.health, squash(unit.shield, _HEALTH)
    row.holding, row.targets = squash(unit.holding, _BLOCK), squash(unit.targets, 1)
    row.ready, row.ready_in = is_charged(battle, who), squash_wait(unit.charged_at, now)
    row.active_for = squash_wait(unit.active_until, now) if unit.active else 0.0


@rule
def _sign(number: int) -> int:
    return max(-1, min(1, number))


@rule
def _observe_enemy(enemy: Enemy, rules: Rules, now: int, row: _EnemyRow) -> None:
    walker = enemy.walker
    row.present, row.x, row.y = 1.0, walker.x / _FULL_X, walker.y / _FULL_Y
    row.dx = _sign(centre_x(walker.target, WIDTH) - walker.x)
    row.dy = _sign(centre_y(walker.target, WIDTH) - walker.y)
    row.kind, row.held = (enemy.kind + 1) / MAX_KINDS, enemy.held_by != NOBODY
    row.health, row.health_share = squash(enemy.health, _HEALTH), enemy.health / enemy.full_health
    row.stunned, row.slowed = enemy.stunned_until > now, enemy.slowed_until > now
    copy(values_of(row.traits), values_of(_fixed_rows(rules)[1][enemy.kind]))


def _observe_traits(kind: Kind, row: _Traits) -> None:
    row.speed = squash(kind.speed, CELL // TICKS_PER_SECOND)
    row.attack, row.defence = squash(kind.attack, _ATTACK), squash(kind.defence, _DEFENCE)
    row.interval, row.reach = squash(kind.interval, TICKS_PER_SECOND), squash(kind.reach, 2 * CELL)
    row.physical_resistance = kind.resistance[0] / CERTAIN
    row.magic_resistance = kind.resistance[1] / CERTAIN
    row.magic, row.flying, row.steadfast = kind.magic, kind.flying, kind.steadfast
    row.rage = kind.rage / (abs(kind.rage) + CERTAIN)
    row.offspring, row.blast = (
        kind.splits.count / MAX_OFFSPRING,
        squash(kind.explodes.damage, _ATTACK),
    )


@rule
def _observe_next_wave(battle: Battle, rules: Rules, rows: Array[_ComingRow]) -> None:
    groups = next_groups(battle.schedule)
    for group in groups:
        row, kind, count = rows[group.kind], rules.kinds[group.kind], 0
        for other in groups:
            count += other.count * (other.kind == group.kind and other.gate == group.gate)
        row.gates[group.gate] = squash(count, _COUNT)
        row.health = squash(kind.health * group.health // 100, _HEALTH)
        copy(values_of(row.traits), values_of(_fixed_rows(rules)[1][group.kind]))


NO_HINTS = Observer(layout, observe)
