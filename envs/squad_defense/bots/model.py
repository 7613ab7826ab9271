"""The bot's model of a battle: where damage and blocking are needed, and who gives most.

It knows only what a player knows: the board, the wave that is entering and the next one.
"""

from typing import Annotated

from ....core.compile.compiler import rule
from ....core.compile.memory import local, local_ints
from ....core.compile.records import Array, Record, i32, i64
from ....core.grids import NOWHERE
from ...defense.units import CELL, TICKS_PER_SECOND
from ..config import Rules
from ..rules.board import pattern_cell
from ..rules.squad import ground_kind
from ..state import (
    CELLS,
    MAX_CHARACTERS,
    MAX_KINDS,
    NOBODY,
    Battle,
    Enemy,
    Role,
    enemies_of,
    gates_of,
    standing_of,
)

PERCENT = 100
MOST_POWER = 100_000  # keeps sums in range, whatever the config
MOST_NEED = 1_000_000


class Layer(Record):
    """The ground, or the air."""

    power: Annotated[Array[i32], MAX_CHARACTERS]  # damage a second, against the enemies in view
    fire: Annotated[Array[i32], CELLS]  # the power of all who have the cell in range
    need: Annotated[Array[i32], CELLS]  # what more fire on the cell would be worth


class Model(Record):
    absent: i32  # a character to leave out, so that its own cell can be judged
    leaking: i64  # a bit for each enemy that will probably get through
    layers: Annotated[Array[Layer], 2]
    block: Annotated[Array[i32], CELLS]
    need_block: Annotated[Array[i32], CELLS]
    need_care: Annotated[Array[i32], CELLS]


class _Mix(Record):
    shares: Annotated[Array[i32], MAX_KINDS]


@rule
def quotient(amount: int, divisor: int) -> int:
    """For numbers that are not negative. The compiler then leaves out the steps for signs."""
    return max(0, amount) // max(1, divisor)


@rule
def build_model(model: Model, battle: Battle, rules: Rules, absent: int) -> None:
    """Fills in a zeroed model."""
    model.absent = absent
    _estimate_damage(model, battle, rules)
    _add_squad(model, battle, rules)
    weights = rules.weights
    for gate, cell in enumerate(gates_of(battle)):
        for flying in range(2):
            quiet = weights.quiet_sky if flying else weights.quiet_lane
            threat = PERCENT * (quiet + battle.routes[flying].incoming[gate])
            _add_threat(model, battle, rules, cell, flying, threat, False)
    for index, enemy in enumerate(enemies_of(battle)):
        kind = rules.kinds[enemy.kind]
        threat = kind.threat * enemy.health * weights.on_board // enemy.full_health
        leaks = _will_leak(model, battle, rules, enemy)
        model.leaking |= leaks << index
        threat = threat * weights.leak // PERCENT if leaks else threat
        _add_threat(model, battle, rules, enemy.cell, kind.flying * 1, threat, leaks)


@rule
def _estimate_damage(model: Model, battle: Battle, rules: Rules) -> None:
    counts, mix = local_ints(MAX_KINDS), local(_Mix)
    for enemy in enemies_of(battle):
        counts[enemy.kind] += 1
    for flying in range(2):
        total = 1
        for index in range(rules.kind_count):
            kind, count = rules.kinds[index], counts[index] + battle.coming[index]
            is_expected = (kind.flying == flying) & ((kind.frequency != 0) | (count > 0))
            mix.shares[index] = (count + 1) * kind.threat * is_expected
            total += mix.shares[index]
        for who in range(rules.character_count):
            character, dealt = rules.characters[who], 0
            if character.role != Role.MEDIC and flying <= ground_kind(rules, who):
                for index in range(MAX_KINDS):
                    dealt += mix.shares[index] * rules.blows[who][index]
                power = quotient(dealt * TICKS_PER_SECOND, total * character.interval)
                model.layers[flying].power[who] = min(MOST_POWER, power)


@rule
def _add_squad(model: Model, battle: Battle, rules: Rules) -> None:
    for who in standing_of(battle):
        if who == model.absent:
            continue
        unit, character = battle.units[who], rules.characters[who]
        pattern = rules.patterns[character.range]
        for index in range(pattern.size):
            cell = pattern_cell(pattern, index, unit.cell, unit.facing)
            if cell != NOWHERE:
                for layer in model.layers:
                    layer.fire[cell] += layer.power[who]
        model.block[unit.cell] = unit.block
        need = rules.weights.care if unit.block else rules.weights.care_high
        need += need * (character.health - unit.health) // character.health
        medics = battle.watchers[unit.cell] & rules.medics
        if model.absent != NOBODY:
            medics &= ~(1 << model.absent)
        model.need_care[unit.cell] = need // 8 if medics else need


@rule
def strength(model: Model, rules: Rules, onward: Array[int], cell: int, flying: int) -> int:
    """The fire on the way from `cell` to a base, counting for more where enemies are held."""
    total, held = 0, rules.weights.held * (1 - flying)
    while cell != NOWHERE:
        total += model.layers[flying].fire[cell] * (PERCENT + held * (model.block[cell] > 0))
        cell = onward[cell]
    return total // PERCENT


@rule
def _add_threat(
    model: Model,
    battle: Battle,
    rules: Rules,
    start: int,
    flying: int,
    threat: int,
    urgent: bool,
) -> None:
    """Spreads the need to stop `threat` along the route from `start`."""
    onward, weights, layer = battle.routes[flying].onward, rules.weights, model.layers[flying]
    fire = blocks = 0
    cell, held = NOWHERE if urgent else start, weights.held * (1 - flying)
    while cell != NOWHERE:  # as `strength`
        fire += layer.fire[cell] * (PERCENT + held * (model.block[cell] > 0))
        blocks += model.block[cell]
        cell = onward[cell]
    need = quotient(threat * weights.enough, 10 * (weights.enough + quotient(fire, PERCENT)))
    crowd = PERCENT + weights.blocked_already * blocks
    need_block = 0 if flying else quotient(threat * PERCENT * PERCENT, 10 * crowd * crowd)
    held = quotient(held * PERCENT, PERCENT + weights.crowding * blocks // 2)
    cell, extra = start, 0 if urgent else quotient(need * held, PERCENT)
    while cell != NOWHERE:
        here = need + extra * (model.block[cell] > 0)
        layer.need[cell] = min(MOST_NEED, layer.need[cell] + here)
        model.need_block[cell] = min(MOST_NEED, model.need_block[cell] + need_block)
        cell = onward[cell]


@rule
def _will_leak(model: Model, battle: Battle, rules: Rules, enemy: Enemy) -> bool:
    """Whether it is near a base, with nobody to hold it and too little fire to kill it."""
    kind = rules.kinds[enemy.kind]
    flying = kind.flying * 1
    routes, fire, cell = battle.routes[flying], 0, enemy.cell
    if enemy.held_by not in (NOBODY, model.absent):
        return False
    ticks_a_cell = CELL // kind.speed
    if routes.distances[cell] * ticks_a_cell > rules.weights.alarm:
        return False
    while cell != NOWHERE:
        if model.block[cell] and not flying:
            unit = battle.units[battle.occupant[cell]]
            if unit.holding < unit.block:
                return False
        fire += model.layers[flying].fire[cell]
        cell = routes.onward[cell]
    return fire * ticks_a_cell * rules.weights.trust < enemy.health * TICKS_PER_SECOND * PERCENT
