"""The observation for `hints=False`: what a person sees, with no route or estimate."""

from enum import IntEnum

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array
from ....core.game import Observer
from ....core.grids import NOWHERE, step_x, step_y
from ....core.observe.layout import Layout
from ....core.setup import Setup
from ....core.streams import CERTAIN
from ...defense.features import PROGRESS, observe_progress, squash, squash_wait
from ...defense.routes import centre_x, centre_y
from ...defense.units import CELL, TICKS_PER_SECOND
from ...defense.waves import next_groups
from ..config import Kind, Pattern, Rules
from ..rules.board import enemies_of, gates_of, pattern_cell, standing_of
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
    WIDTH,
    Battle,
    Enemy,
    Role,
    Stage,
    Terrain,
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


_TRAITS = (
    *("speed", "attack", "interval", "magic", "reach", "defence", "physical_resistance"),
    *("magic_resistance", "flying", "steadfast", "rage", "offspring", "blast"),
)
_ENEMY = (
    *("present", "x", "y", "dx", "dy", "kind", "health", "health_share"),
    *("held", "stunned", "slowed", *_TRAITS),
)
_CHARACTER = (
    *("in_level", "placeable", "chosen", "price", "returns_in", "full_health", "attack"),
    *("defence", "interval", "block", "physical_resistance", "magic_resistance"),
    *("on_board", "x", "y", "dx", "dy", "health_share", "shield", "holding", "targets"),
    *("ready", "ready_in", "active_for"),
    *(f"is_{role.name.lower()}" for role in Role),
)
_COMING = (*(f"gate_{gate + 1}" for gate in range(MAX_GATES)), "health", *_TRAITS)
_STATUS = ("currency", "standing", "room", *PROGRESS)

# The length of a row in each table, and where each part starts. The last two parts have a row
# for each character and each kind of enemy in the config.
_ENEMY_ROW, _CHARACTER_ROW, _WAVE_ROW = len(_ENEMY), len(_CHARACTER), len(_COMING)
_STATUS_AT = len(Plane) * CELLS
_STAGE_AT = _STATUS_AT + len(_STATUS)
_ENEMIES_AT = _STAGE_AT + len(Stage)
_SQUAD_AT = _ENEMIES_AT + MAX_ENEMIES * _ENEMY_ROW
_IS_ROLE, _TRAIT_COUNT, _PROGRESS_COUNT = (
    _CHARACTER.index("is_vanguard"),
    len(_TRAITS),
    len(PROGRESS),
)

# The amounts that are observed as 0.5.
_CURRENCY, _HEALTH, _ATTACK, _DEFENCE, _BLOCK, _COUNT = 20, 1500, 250, 80, 2, 5
_FULL_X, _FULL_Y = WIDTH * CELL, HEIGHT * CELL


def layout(setup: Setup) -> Layout:
    return Layout(
        board=([plane.name.lower() for plane in Plane], HEIGHT, WIDTH),
        status=(_STATUS,),
        stage=([one.name.lower() for one in Stage],),
        enemies=(MAX_ENEMIES, _ENEMY),
        squad=(list(setup.config.characters), _CHARACTER),
        next_wave=(list(setup.config.enemies), _COMING),
    )


@rule
def observe(battle: Battle, rules: Rules, seat: int, out: Array[float]) -> None:
    clear(out)
    _observe_map(battle, rules, out)
    _observe_order(battle, rules, out)
    out[_STATUS_AT] = squash(battle.currency, _CURRENCY)
    out[_STATUS_AT + 1] = squash(battle.standing_count, _COUNT)
    out[_STATUS_AT + 2] = squash(battle.limit - battle.standing_count, _COUNT)
    observe_progress(battle.tally, battle.schedule, part(out, _STATUS_AT + 3, _PROGRESS_COUNT))
    sizes = local(Crowds).sizes
    for index, enemy in enumerate(enemies_of(battle)):
        at = enemy.flying * CELLS + enemy.cell
        sizes[at] = min(1.0, sizes[at] + 0.125 + 0.5 * squash(enemy.health, _HEALTH))
        out[Plane.ENEMIES * CELLS + at] = sizes[at]
        row = part(out, _ENEMIES_AT + index * _ENEMY_ROW, _ENEMY_ROW)
        _observe_enemy(enemy, rules, battle.tally.tick, row)
    for who in range(rules.character_count):
        if battle.squad >> who & 1:
            row = part(out, _SQUAD_AT + who * _CHARACTER_ROW, _CHARACTER_ROW)
            _observe_character(battle, rules, who, row)
    wave_at = _SQUAD_AT + rules.character_count * _CHARACTER_ROW
    _observe_next_wave(battle, rules, part(out, wave_at, rules.kind_count * _WAVE_ROW))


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
        out[Plane.CHARACTER * CELLS + unit.cell] = unit.health / rules.characters[who].body.health
        out[Plane.FACING_X * CELLS + unit.cell] = step_x(unit.facing)
        out[Plane.FACING_Y * CELLS + unit.cell] = step_y(unit.facing)
        out[Plane.BLOCK * CELLS + unit.cell] = squash(unit.block - unit.holding, _BLOCK)


@rule
def _observe_order(battle: Battle, rules: Rules, out: Array[float]) -> None:
    """The screen shows the chosen character's range, and each facing's while one is chosen."""
    now, who = stage(battle), chosen(battle)
    out[_STAGE_AT + now] = 1.0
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


@rule
def _observe_character(battle: Battle, rules: Rules, who: int, row: Array[float]) -> None:
    """A character on the board shows its numbers as they are now, with every effect counted."""
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    body, stands = character.body, unit.cell != NOWHERE
    row[0], row[1], row[2] = 1.0, can_place(battle, rules, who), who == chosen(battle)
    row[3], row[4] = squash(character.price, _CURRENCY), squash_wait(unit.returns_at, now)
    row[5] = squash(body.health, _HEALTH)
    row[6] = squash(unit.attack if stands else body.attack, _ATTACK)
    row[7] = squash(unit.defence if stands else body.defence, _DEFENCE)
    row[8] = squash(unit.interval if stands else body.interval * BEATS, TICKS_PER_SECOND * BEATS)
    row[9] = squash(unit.block if stands else character.block, _BLOCK)
    row[10], row[11] = body.resistance[0] / CERTAIN, body.resistance[1] / CERTAIN
    row[_IS_ROLE + character.role] = 1.0
    if not stands:
        return
    row[12], row[13] = 1.0, centre_x(unit.cell, WIDTH) / _FULL_X
    row[14] = centre_y(unit.cell, WIDTH) / _FULL_Y
    row[15], row[16] = step_x(unit.facing), step_y(unit.facing)
    row[17], row[18] = unit.health / body.health, squash(unit.shield, _HEALTH)
    row[19], row[20] = squash(unit.holding, _BLOCK), squash(unit.targets, 1)
    row[21], row[22] = is_charged(battle, who), squash_wait(unit.charged_at, now)
    row[23] = squash_wait(unit.active_until, now) if unit.active else 0.0


@rule
def _sign(number: int) -> int:
    return max(-1, min(1, number))


@rule
def _observe_enemy(enemy: Enemy, rules: Rules, now: int, row: Array[float]) -> None:
    walker = enemy.walker
    row[0], row[1], row[2] = 1.0, walker.x / _FULL_X, walker.y / _FULL_Y
    row[3] = _sign(centre_x(walker.target, WIDTH) - walker.x)
    row[4] = _sign(centre_y(walker.target, WIDTH) - walker.y)
    row[5] = (enemy.kind + 1) / MAX_KINDS
    row[6], row[7] = squash(enemy.health, _HEALTH), enemy.health / enemy.full_health
    row[8] = enemy.held_by != NOBODY
    row[9], row[10] = enemy.stunned_until > now, enemy.slowed_until > now
    _observe_traits(rules.kinds[enemy.kind], row)


@rule
def _observe_traits(kind: Kind, row: Array[float]) -> None:
    """Writes the last columns of `row`."""
    out, body = part(row, len(row) - _TRAIT_COUNT, _TRAIT_COUNT), kind.body
    out[0], out[1] = squash(kind.stride, CELL // TICKS_PER_SECOND), squash(body.attack, _ATTACK)
    out[2], out[3] = squash(body.interval, TICKS_PER_SECOND), body.magic
    out[4], out[5] = squash(kind.reach, 2 * CELL), squash(body.defence, _DEFENCE)
    out[6], out[7] = body.resistance[0] / CERTAIN, body.resistance[1] / CERTAIN
    out[8], out[9], out[10] = kind.flying, kind.steadfast, kind.rage / (abs(kind.rage) + CERTAIN)
    out[11], out[12] = kind.offspring_count / MAX_OFFSPRING, squash(kind.blast, _ATTACK)


@rule
def _observe_next_wave(battle: Battle, rules: Rules, out: Array[float]) -> None:
    groups = next_groups(battle.schedule)
    for group in groups:
        row, kind, count = part(out, group.kind * _WAVE_ROW, _WAVE_ROW), rules.kinds[group.kind], 0
        for other in groups:
            count += other.count * (other.kind == group.kind and other.gate == group.gate)
        row[group.gate] = squash(count, _COUNT)
        row[MAX_GATES] = squash(kind.body.health * group.health // 100, _HEALTH)
        _observe_traits(kind, row)


NO_HINTS = Observer(layout, observe, writes_int8=True)
