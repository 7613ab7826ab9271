"""The bot's model of a defence: how much of each coming group its towers could kill."""

from typing import Annotated

from ...core.compiler import rule
from ...core.grids import NOWHERE, downhill
from ...core.memory import local, local_ints, part
from ...core.records import Array, Record, f32, i16, i32
from ...core.streams import CERTAIN
from ..defense.units import CELL
from .board import find_distances, flight_cell
from .config import Rules
from .monsters import health_of, through_armour
from .state import CELLS, MAX_GATES, WIDTH, Battle, Power, Tower, TowerKind
from .towers import hit_damage, reaches, stats_of, towers_of

LANES = 2 * MAX_GATES  # each gate's route on foot, then each gate's flight

_MAX_THREATS = 9
# These weights, and the bot's other constants, were tuned on the train split.
_URGENCY = (0.75, 1.0, 0.8)  # of the current wave, the next, and the one after
_FLYER_URGENCY = 1.5
_DAMAGE_FLOOR = 0.4  # keeps the worth of the first tower finite
_BOLTS_ON_TARGET = 0.5
_SOLDIER_UPTIME = 0.3
_TICKS_HELD = 48.0
_CROWDING = 1.3  # a group takes longer to pass than to enter
_HOLDING = 0.5  # other towers' damage to a held monster, as a share of the soldiers' own


class Threat(Record):
    """A group of monsters."""

    lane: i32
    count: i32
    gap: i32
    health: i32
    armour: i32
    speed: i32
    weight: f32


class Model(Record):
    threat_count: i32
    threats: Annotated[Array[Threat], _MAX_THREATS]
    dealt: Annotated[Array[f32], _MAX_THREATS]  # the share of each one's health that towers take
    lengths: Annotated[Array[i16], LANES]
    lanes: Annotated[Array[Annotated[Array[i16], CELLS]], LANES]


@rule
def build_model(model: Model, battle: Battle, rules: Rules, blocked: int) -> None:
    """Fills a zeroed model with the waves in view, as if `blocked` (or `NOWHERE`) had a tower."""
    _trace_lanes(model, battle, blocked)
    schedule = battle.schedule
    for group in part(schedule.groups, 0, schedule.size):
        ahead, kind = group.wave - schedule.begun + 1, rules.monsters[group.kind]
        is_over = ahead < 0 or (ahead == 0 and group.left == 0 and battle.monster_count == 0)
        if is_over or ahead > rules.waves_ahead or model.threat_count == _MAX_THREATS:
            continue
        threat = model.threats[model.threat_count]
        model.threat_count += 1
        threat.lane = group.gate + MAX_GATES * kind.flying
        threat.count, threat.gap, threat.health = group.count, group.gap, health_of(group, rules)
        threat.armour, threat.speed = kind.armour, kind.speed
        threat.weight = _URGENCY[ahead] * (4 + group.count * kind.lives)
        threat.weight *= _FLYER_URGENCY if kind.flying else 1.0
    for tower in towers_of(battle):
        add_damage(model.dealt, model, rules, tower, 1)


@rule
def _trace_lanes(model: Model, battle: Battle, blocked: int) -> None:
    board, distances = battle.board, local_ints(CELLS)
    find_distances(distances, board, blocked)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            _extend(model, gate, cell)
            cell = downhill(distances, cell, WIDTH)
        for left in range(CELL // 2, board.flight_lengths[gate], CELL):
            _extend(model, MAX_GATES + gate, flight_cell(board, gate, left))


@rule
def _extend(model: Model, lane: int, cell: int) -> None:
    model.lanes[lane][model.lengths[lane]] = cell
    model.lengths[lane] += 1


@rule
def lane_cells(model: Model, lane: int) -> Array[int]:
    return part(model.lanes[lane], 0, model.lengths[lane])


@rule
def add_damage(dealt: Array[float], model: Model, rules: Rules, tower: Tower, sign: int) -> None:
    stats, exposure = stats_of(tower, rules), local_ints(LANES)
    hits_flyers = tower.kind == TowerKind.GEM or tower.kind == TowerKind.LINE
    for lane in range(LANES if hits_flyers else MAX_GATES):
        for cell in lane_cells(model, lane):
            exposure[lane] += reaches(tower, stats, cell)
    for index in range(model.threat_count):
        threat = model.threats[index]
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
    lasting = min(1.0, threat.health / (6 * damage))  # a weak monster dies before an effect helps
    poison = damage * effects.poison_damage * effects.poison_time / CERTAIN
    return (
        powers[Power.CRITICAL] * lasting * damage * (effects.critical_damage / CERTAIN - 1)
        + powers[Power.SLOW] * lasting * hit * 0.6
        + powers[Power.POISON] * lasting * poison * 0.33
        + powers[Power.SHATTER] * min(damage, threat.armour) * 4
        + powers[Power.SPLASH] * crowd * hit * 0.45 * effects.splash_damage / CERTAIN
    ) / CERTAIN


@rule
def safety(model: Model, dealt: Array[float]) -> float:
    """Rises with damage, and fastest for the groups that would get through."""
    total = 0.0
    for index in range(model.threat_count):
        share = dealt[index] + _DAMAGE_FLOOR
        total -= model.threats[index].weight / (share * share)
    return total


class _Dealt(Record):
    shares: Annotated[Array[f32], _MAX_THREATS]


@rule
def safety_with(model: Model, rules: Rules, new: Tower, old: Tower) -> float:
    """The safety if `new` stood in place of `old`. A zeroed `old` means no tower."""
    dealt = local(_Dealt).shares
    for index in range(model.threat_count):
        dealt[index] = model.dealt[index]
    if old.spent > 0:
        add_damage(dealt, model, rules, old, -1)
    add_damage(dealt, model, rules, new, 1)
    return safety(model, dealt)
