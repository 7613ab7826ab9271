"""How the scripted bot sees a battle: where damage and blocking are needed, and who gives most.

It knows what a player does: the board, the wave that is entering and the next one.
"""

from typing import Annotated

from ...core.compiler import rule
from ...core.grids import NOWHERE, neighbour
from ...core.records import Array, Record, i32, i64
from ..defense.units import CELL, TICKS_PER_SECOND
from .board import enemies_of, gates_of, plane, spot, standing_of
from .damage import damage
from .squad import footing
from .state import (
    CELLS,
    HEIGHT,
    MAX_CHARACTERS,
    MAX_KINDS,
    NOBODY,
    WIDTH,
    Battle,
    Enemy,
    Plane,
    Role,
)
from .tables import Rules

PERCENT = 100
MOST_POWER = 100_000  # keeps sums in range, whatever the config
MOST_NEED = 1_000_000


class Layer(Record):
    """The ground, or the air."""

    power: Annotated[Array[i32], MAX_CHARACTERS]  # damage a second, against the enemies in view
    fire: Annotated[Array[i32], CELLS]  # the power of all who have the cell in range
    need: Annotated[Array[i32], CELLS]  # what more fire on the cell would be worth


class Outlook(Record):
    absent: i32  # a character to leave out, so that its own post can be judged
    leaking: i64  # a bit for each enemy that looks like getting through
    layers: Annotated[Array[Layer], 2]
    block: Annotated[Array[i32], CELLS]
    need_block: Annotated[Array[i32], CELLS]
    need_care: Annotated[Array[i32], CELLS]
    mix: Annotated[Array[i32], MAX_KINDS]


@rule
def look(outlook: Outlook, battle: Battle, rules: Rules, absent: int) -> None:
    """Fills in a zeroed outlook."""
    outlook.absent = absent
    _match_up(outlook, battle, rules)
    _add_squad(outlook, battle, rules)
    tastes = rules.tastes
    for gate, cell in enumerate(gates_of(battle)):
        for flying in range(2):
            quiet = tastes.quiet_sky if flying else tastes.quiet_lane
            threat = PERCENT * (quiet + battle.routes[flying].incoming[gate])
            _add_stream(outlook, battle, rules, cell, flying, threat, False)
    for index, enemy in enumerate(enemies_of(battle)):
        kind = rules.kinds[enemy.kind]
        threat = kind.threat * enemy.health * tastes.on_board // enemy.full_health
        leaks = _will_leak(outlook, battle, rules, enemy)
        outlook.leaking |= leaks << index
        threat = threat * tastes.leak // PERCENT if leaks else threat
        _add_stream(outlook, battle, rules, enemy.cell, kind.flying * 1, threat, leaks)


@rule
def _match_up(outlook: Outlook, battle: Battle, rules: Rules) -> None:
    for index in range(rules.kind_count):
        outlook.mix[index] = battle.coming[index] + 1
    for enemy in enemies_of(battle):
        outlook.mix[enemy.kind] += 1
    for who in range(rules.character_count):
        character = rules.characters[who]
        body = character.body
        for flying in range(0 if character.role == Role.MEDIC else 1 + footing(rules, who)):
            dealt, total = 0, 1
            for index in range(rules.kind_count):
                kind = rules.kinds[index]
                if kind.flying == flying and (kind.frequency or outlook.mix[index] > 1):
                    share = outlook.mix[index] * kind.threat
                    blow = damage(rules, body.attack, body.magic, kind.body.defence, kind.body)
                    dealt, total = dealt + share * blow, total + share
            power = dealt * TICKS_PER_SECOND // (total * body.interval)
            outlook.layers[flying].power[who] = min(MOST_POWER, power)


@rule
def _add_squad(outlook: Outlook, battle: Battle, rules: Rules) -> None:
    for who in standing_of(battle):
        if who == outlook.absent:
            continue
        unit, character = battle.units[who], rules.characters[who]
        pattern = rules.patterns[character.range]
        for index in range(pattern.size):
            cell = spot(pattern, index, unit.cell, unit.facing)
            if cell != NOWHERE:
                for layer in outlook.layers:
                    layer.fire[cell] += layer.power[who]
        outlook.block[unit.cell] = unit.block
        need = rules.tastes.care if unit.block else rules.tastes.care_high
        need += need * (character.body.health - unit.health) // character.body.health
        medics = battle.watchers[unit.cell] & rules.medics
        if outlook.absent != NOBODY:
            medics &= ~(1 << outlook.absent)
        outlook.need_care[unit.cell] = need // 8 if medics else need


@rule
def strength(outlook: Outlook, rules: Rules, onward: Array[int], cell: int, flying: int) -> int:
    """The fire on the way from `cell` to a base, counting for more where enemies are held."""
    total, held = 0, rules.tastes.held * (1 - flying)
    while cell != NOWHERE:
        total += outlook.layers[flying].fire[cell] * (PERCENT + held * (outlook.block[cell] > 0))
        cell = onward[cell]
    return total // PERCENT


@rule
def _add_stream(
    outlook: Outlook,
    battle: Battle,
    rules: Rules,
    start: int,
    flying: int,
    threat: int,
    urgent: bool,
) -> None:
    """Spreads the need to stop `threat` along the route from `start`."""
    onward, tastes, layer = battle.routes[flying].onward, rules.tastes, outlook.layers[flying]
    met = 0 if urgent else strength(outlook, rules, onward, start, flying)
    need = threat * tastes.enough // (tastes.enough + met) // 10
    blocks, cell = 0, start
    while cell != NOWHERE and not urgent:
        blocks += outlook.block[cell]
        cell = onward[cell]
    crowd = PERCENT + tastes.blocked_already * blocks
    need_block = 0 if flying else threat * PERCENT * PERCENT // (crowd * crowd) // 10
    held, cell = tastes.held * PERCENT // (PERCENT + tastes.crowding * blocks // 2), start
    while cell != NOWHERE:
        holds = outlook.block[cell] > 0 and not flying and not urgent
        here = need + need * held // PERCENT * holds
        layer.need[cell] = min(MOST_NEED, layer.need[cell] + here)
        outlook.need_block[cell] = min(MOST_NEED, outlook.need_block[cell] + need_block)
        cell = onward[cell]


@rule
def _will_leak(outlook: Outlook, battle: Battle, rules: Rules, enemy: Enemy) -> bool:
    """Whether it is near a base, with nobody to hold it and too little fire to bring it down."""
    kind = rules.kinds[enemy.kind]
    flying = kind.flying * 1
    routes, fire, cell = battle.routes[flying], 0, enemy.cell
    if enemy.held_by not in (NOBODY, outlook.absent):
        return False
    ticks_a_cell = CELL // kind.stride
    if routes.distances[cell] * ticks_a_cell > rules.tastes.alarm:
        return False
    while cell != NOWHERE:
        if outlook.block[cell] and not flying:
            unit = battle.units[battle.occupant[cell]]
            if unit.holding < unit.block:
                return False
        fire += outlook.layers[flying].fire[cell]
        cell = routes.onward[cell]
    return fire * ticks_a_cell * rules.tastes.trust < enemy.health * TICKS_PER_SECOND * PERCENT


@rule
def worth(outlook: Outlook, battle: Battle, rules: Rules, who: int, cell: int, facing: int) -> int:
    """What `who` would add to the defence at this post."""
    character, tastes = rules.characters[who], rules.tastes
    pattern, ground, air = rules.patterns[character.range], outlook.layers[0], outlook.layers[1]
    on_foot = by_air = care = most = most_air = 0
    for index in range(pattern.size):
        near = spot(pattern, index, cell, facing)
        if near != NOWHERE:
            on_foot, most = on_foot + ground.need[near], max(most, ground.need[near])
            by_air, most_air = by_air + air.need[near], max(most_air, air.need[near])
            care += outlook.need_care[near]
    if character.role == Role.MEDIC:
        value = care * (battle.schedule.begun + 1) * 200
    else:
        if character.block:
            own = ground.need[cell] * tastes.held // PERCENT
            on_foot, most = on_foot + own, most + own
        value = ground.power[who] * _saturated(on_foot, most, tastes.saturation)
        value += (
            air.power[who] * _saturated(by_air, most_air, tastes.saturation) * tastes.air // PERCENT
        )
        if character.block:
            value += _as_blocker(outlook, battle, rules, who, cell)
            value = value * _stance(outlook, battle, rules, cell, facing) // PERCENT
    value += value * tastes.depth * (WIDTH - min(WIDTH, battle.routes[1].distances[cell])) // 1000
    if character.role == Role.VANGUARD:
        value += (
            value
            * tastes.income
            * (battle.limit - battle.standing_count)
            // (PERCENT * battle.limit)
        )
    return value * tastes.worth[who] // PERCENT


@rule
def _saturated(total: int, most: int, saturation: int) -> int:
    """`total`, but never more than `saturation` percent of the best cell alone."""
    cap = most * saturation // PERCENT
    return total * cap // max(1, total + cap)


@rule
def _stance(outlook: Outlook, battle: Battle, rules: Rules, cell: int, facing: int) -> int:
    """A percentage for how a blocker stands to the route."""
    routes, ahead = battle.routes[0], neighbour(cell, facing, WIDTH, HEIGHT)
    meets_them = (
        ahead != NOWHERE and routes.onward[ahead] == cell and outlook.layers[0].need[ahead] > 0
    )
    cornered = routes.distances[cell] == 1 and not outlook.leaking
    liking = rules.tastes.upstream if meets_them else PERCENT
    return liking * rules.tastes.last_ditch // PERCENT if cornered else liking


@rule
def _as_blocker(outlook: Outlook, battle: Battle, rules: Rules, who: int, cell: int) -> int:
    block, tastes = rules.characters[who].block, rules.tastes
    perches = 0
    for direction in range(4):
        near = neighbour(cell, direction, WIDTH, HEIGHT)
        perches += near != NOWHERE and plane(battle, Plane.HIGH_GROUND)[near] > 0
    backing = outlook.layers[0].fire[cell] * tastes.backed // PERCENT + perches * tastes.perches
    return outlook.need_block[cell] * (block * tastes.block + backing)
