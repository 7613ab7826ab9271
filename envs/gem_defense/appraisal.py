"""The bot's model of a defence: how much of each coming group its towers could kill."""

from typing import Annotated

from ...core.compiler import rule
from ...core.grids import NOWHERE, downhill
from ...core.memory import local, local_ints, part
from ...core.records import Array, Record, f32, i16, i32
from ...core.streams import CERTAIN
from ..defense.units import CELL
from .board import flight_cell, measure
from .monsters import health_of, through_armour
from .state import CELLS, FORECAST_WAVES, MAX_GATES, WIDTH, Battle, Power, Tower, TowerKind
from .tables import Rules
from .towers import hit_damage, reaches, standing, stats_of

LANES = 2 * MAX_GATES  # each gate's route on foot, then each gate's flight

_MAX_THREATS = 9
# These weights, and the bot's other constants, come from an evolution search on the train split.
_URGENCY = (0.75, 1.0, 0.8)  # of the current wave, the next, and the one after
_FLYER_URGENCY = 1.5
_DAMAGE_FLOOR = 0.4  # keeps the worth of the first tower finite
_BOLTS_ON_TARGET = 0.5
_SOLDIER_UPTIME = 0.3
_TICKS_HELD = 48.0
_CROWDING = 1.3  # a group takes longer to pass than to enter
_HOLDING = 0.5  # what a held monster suffers from other towers, against the soldiers' own damage


class Threat(Record):
    """A group of monsters."""

    lane: i32
    count: i32
    gap: i32
    health: i32
    armour: i32
    speed: i32
    weight: f32


class Outlook(Record):
    threat_count: i32
    threats: Annotated[Array[Threat], _MAX_THREATS]
    dealt: Annotated[Array[f32], _MAX_THREATS]  # the share of each one's health that towers take
    lengths: Annotated[Array[i16], LANES]
    lanes: Annotated[Array[Annotated[Array[i16], CELLS]], LANES]


@rule
def look_ahead(outlook: Outlook, battle: Battle, rules: Rules, blocked: int) -> None:
    """Fills a blank outlook with the waves in view, were `blocked` built on (or `NOWHERE`)."""
    _trace_lanes(outlook, battle, blocked)
    schedule = battle.schedule
    for group in part(schedule.groups, 0, schedule.size):
        ahead, kind = group.wave - schedule.begun + 1, rules.monsters[group.kind]
        is_over = ahead < 0 or (ahead == 0 and group.left == 0 and battle.monster_count == 0)
        if is_over or ahead >= FORECAST_WAVES or outlook.threat_count == _MAX_THREATS:
            continue
        threat = outlook.threats[outlook.threat_count]
        outlook.threat_count += 1
        threat.lane = group.gate + MAX_GATES * kind.flying
        threat.count, threat.gap, threat.health = group.count, group.gap, health_of(group, rules)
        threat.armour, threat.speed = kind.armour, kind.speed
        threat.weight = _URGENCY[ahead] * (4 + group.count * kind.lives)
        threat.weight *= _FLYER_URGENCY if kind.flying else 1.0
    for tower in standing(battle):
        add_damage(outlook.dealt, outlook, rules, tower, 1)


@rule
def _trace_lanes(outlook: Outlook, battle: Battle, blocked: int) -> None:
    board, distances = battle.board, local_ints(CELLS)
    measure(distances, board, blocked)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            _extend(outlook, gate, cell)
            cell = downhill(distances, cell, WIDTH)
        for left in range(CELL // 2, board.flight_lengths[gate], CELL):
            _extend(outlook, MAX_GATES + gate, flight_cell(board, gate, left))


@rule
def _extend(outlook: Outlook, lane: int, cell: int) -> None:
    outlook.lanes[lane][outlook.lengths[lane]] = cell
    outlook.lengths[lane] += 1


@rule
def lane_cells(outlook: Outlook, lane: int) -> Array[int]:
    return part(outlook.lanes[lane], 0, outlook.lengths[lane])


@rule
def add_damage(
    dealt: Array[float], outlook: Outlook, rules: Rules, tower: Tower, sign: int
) -> None:
    stats, exposure = stats_of(tower, rules), local_ints(LANES)
    hits_flyers = tower.kind == TowerKind.GEM or tower.kind == TowerKind.LINE
    for lane in range(LANES if hits_flyers else MAX_GATES):
        for cell in lane_cells(outlook, lane):
            exposure[lane] += reaches(tower, stats, cell)
    for index in range(outlook.threat_count):
        threat = outlook.threats[index]
        if exposure[threat.lane] > 0:
            damage = _damage_to(threat, rules, tower, exposure[threat.lane])
            dealt[index] += sign * damage / (threat.count * threat.health)


@rule
def _damage_to(threat: Threat, rules: Rules, tower: Tower, cells: int) -> float:
    """What one tower does to a whole group that crosses `cells` of its reach."""
    stats, damage = stats_of(tower, rules), hit_damage(tower, rules)
    if damage == 0:
        return 0.0
    hit = min(threat.health, through_armour(damage, threat.armour, rules)) * 1.0
    crossing = cells * CELL / threat.speed
    if tower.kind == TowerKind.MORTAR:
        return hit * threat.count * crossing / stats.interval
    busy = min(threat.count * crossing, (threat.count - 1) * threat.gap * _CROWDING + crossing)
    if tower.kind == TowerKind.LINE:
        hit *= _BOLTS_ON_TARGET * cells / (cells + 0.8)  # a bolt across the road often misses
    elif tower.kind == TowerKind.BARRACKS:
        hit = (hit + _HOLDING * damage) * stats.soldiers * _SOLDIER_UPTIME
        busy = (threat.count - 1) * threat.gap + _TICKS_HELD + cells
    else:
        hit += _gem_extras(threat, rules, tower, damage, hit)
    return hit * busy / stats.interval


@rule
def _gem_extras(threat: Threat, rules: Rules, tower: Tower, damage: int, hit: float) -> float:
    powers, effects = tower.gem.powers, rules.effects
    crowd = min(threat.count - 1.0, 2 * effects.splash_radius / max(1, threat.gap * threat.speed))
    lasting = min(1.0, threat.health / (6 * damage))  # slow effects are wasted on the frail
    poison = damage * effects.poison_damage * effects.poison_time / CERTAIN
    return (
        powers[Power.CRITICAL] * lasting * damage * (effects.critical_damage / CERTAIN - 1)
        + powers[Power.SLOW] * lasting * hit * 0.6
        + powers[Power.POISON] * lasting * poison * 0.33
        + powers[Power.SHATTER] * min(damage, threat.armour) * 4
        + powers[Power.SPLASH] * crowd * hit * 0.45 * effects.splash_damage / CERTAIN
    ) / CERTAIN


@rule
def safety(outlook: Outlook, dealt: Array[float]) -> float:
    """Rises with damage, and fastest for the groups that would get through."""
    total = 0.0
    for index in range(outlook.threat_count):
        share = dealt[index] + _DAMAGE_FLOOR
        total -= outlook.threats[index].weight / (share * share)
    return total


class _Dealt(Record):
    shares: Annotated[Array[f32], _MAX_THREATS]


@rule
def safety_with(outlook: Outlook, rules: Rules, new: Tower, old: Tower) -> float:
    """The safety if `new` stood in place of `old`. A blank `old` is no tower."""
    dealt = local(_Dealt).shares
    for index in range(outlook.threat_count):
        dealt[index] = outlook.dealt[index]
    if old.spent > 0:
        add_damage(dealt, outlook, rules, old, -1)
    add_damage(dealt, outlook, rules, new, 1)
    return safety(outlook, dealt)
