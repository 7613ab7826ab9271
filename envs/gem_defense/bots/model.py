"""The bot's model of a defence: how much of each coming group its towers could kill."""

import math
from typing import Annotated

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import clear, copy, local, part
from ....core.compile.records import Array, Record, f32, i16, i32, i64
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN
from ...defense.units import CELL
from ..config import Rules
from ..rules.monsters import health_of, through_armour
from ..rules.stats import hit_damage, is_aimed, stats_of, towers_of
from ..state import CELLS, MAX_GATES, MAX_TOWERS, Battle, Power, Tower, TowerKind
from .lanes import Lanes, cells_on, exposure_of, find_aims, line_exposure, trace_lanes
from .shapes import cell_of, place_of

_MAX_THREATS = 9
_REMEMBERED = 64  # a power of two
_MOST_CROSSED = 24
_HASH = 0x2545F491  # any odd number of 30 bits
# These were tuned on the train split.
_URGENCY = (0.75, 1.0, 0.8)  # of the current wave, the next, and the one after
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


class _Share(Record):
    """What one tower does."""

    exposure: i64
    damage: Annotated[Array[f32], _MAX_THREATS]


class Defence(Record):
    """The lanes, and what all the towers do on them."""

    lanes: Lanes
    dealt: Annotated[Array[f32], _MAX_THREATS]  # the share of each threat's health


class Model(Record):
    threat_count: i32
    safety: f32
    threats: Annotated[Array[Threat], _MAX_THREATS]
    defence: Defence
    shares: Annotated[Array[_Share], MAX_TOWERS]


class Trial(Record):
    """Tries one tower in many places. Few of them differ in exposure, so results are kept."""

    tower: Tower
    dealt: Annotated[Array[f32], _MAX_THREATS]  # by the other towers
    exposures: Annotated[Array[i64], _REMEMBERED]  # each plus one, so that 0 is an empty place
    safeties: Annotated[Array[f32], _REMEMBERED]
    by_aim: Annotated[Array[f32], CELLS]  # a mortar's safety, wherever it stands; 0 until known
    aims: Annotated[Array[i16], CELLS]  # scratch for `find_aims`
    # These hold whatever the other towers deal. They are by threat, and then by cells crossed.
    damages: Annotated[Array[Annotated[Array[f32], _MOST_CROSSED]], _MAX_THREATS]
    known: Annotated[Array[i64], _MAX_THREATS]  # a bit for each of its damages


@rule
def build_model(model: Model, battle: Battle, rules: Rules) -> None:
    """Fills a zeroed model with the waves in view and the towers that stand."""
    schedule, defence = battle.schedule, model.defence
    for group in part(schedule.groups, schedule.first, schedule.size - schedule.first):
        ahead, kind = group.wave - schedule.begun + 1, rules.monsters[group.kind]
        if ahead > rules.waves_ahead or model.threat_count == _MAX_THREATS:
            break
        if ahead == 0 and group.left == 0 and battle.monster_count == 0:
            continue
        threat = model.threats[model.threat_count]
        model.threat_count += 1
        threat.lane = group.gate + MAX_GATES * kind.flying
        threat.count, threat.gap, threat.health = group.count, group.gap, health_of(group, rules)
        threat.armour, threat.speed = kind.armour, kind.speed
        threat.weight = _URGENCY[ahead] * (4 + group.count * kind.lives)
        threat.weight *= rules.weights.flyer_urgency / CERTAIN if kind.flying else 1.0
    trace_lanes(defence.lanes, battle.board, NOWHERE)
    for index, tower in enumerate(towers_of(battle)):
        share = model.shares[index]
        share.exposure = _exposure(defence.lanes, rules, tower)
        for at, threat in enumerate(_threats_of(model)):
            share.damage[at] = _damage_to(
                threat, rules, tower, cells_on(share.exposure, threat.lane)
            )
            defence.dealt[at] += share.damage[at] / (threat.count * threat.health)
    model.safety = _safety(model, rules, defence.dealt)


@rule
def reroute_defence(
    defence: Defence, model: Model, battle: Battle, rules: Rules, blocked: int
) -> None:
    """Fills `defence` as if `blocked` could not be walked on."""
    clear(defence)
    trace_lanes(defence.lanes, battle.board, blocked)
    for index, tower in enumerate(towers_of(battle)):
        share, exposure = model.shares[index], _exposure(defence.lanes, rules, tower)
        for at, threat in enumerate(_threats_of(model)):
            damage, cells = share.damage[at], cells_on(exposure, threat.lane)
            if cells != cells_on(share.exposure, threat.lane):
                damage = _damage_to(threat, rules, tower, cells)
            defence.dealt[at] += damage / (threat.count * threat.health)


@rule
def _threats_of(model: Model) -> Array[Threat]:
    return part(model.threats, 0, model.threat_count)


@rule
def _exposure(lanes: Lanes, rules: Rules, tower: Tower) -> int:
    return exposure_of(lanes, tower.kind, stats_of(tower, rules), tower.cell, tower.aim)


@rule
def _damage_to(threat: Threat, rules: Rules, tower: Tower, cells: int) -> float:
    """What one tower does to a whole group that crosses `cells` of its reach."""
    stats, damage = stats_of(tower, rules), hit_damage(tower, rules)
    if damage == 0 or cells == 0:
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
def _safety(model: Model, rules: Rules, dealt: Array[float]) -> float:
    """Rises with damage, and fastest for the groups that would get through."""
    total, floor = 0.0, rules.weights.damage_floor / CERTAIN
    for at, threat in enumerate(_threats_of(model)):
        share = dealt[at] + floor
        total -= threat.weight / (share * share)
    return total


@rule
def remove_tower(dealt: Array[float], model: Model, index: int) -> None:
    """Fills `dealt` with what all the towers deal but the one at `index`."""
    for at, threat in enumerate(_threats_of(model)):
        share = model.shares[index].damage[at] / (threat.count * threat.health)
        dealt[at] = model.defence.dealt[at] - share


class _Dealt(Record):
    shares: Annotated[Array[f32], _MAX_THREATS]


@rule
def gain_of_change(model: Model, rules: Rules, index: int, new: Tower, same_reach: bool) -> float:
    """The safety that is gained if `new` takes the place of the tower at `index`."""
    dealt, exposure = local(_Dealt).shares, model.shares[index].exposure
    remove_tower(dealt, model, index)
    if not same_reach:
        exposure = _exposure(model.defence.lanes, rules, new)
    for at, threat in enumerate(_threats_of(model)):
        damage = _damage_to(threat, rules, new, cells_on(exposure, threat.lane))
        dealt[at] += damage / (threat.count * threat.health)
    return _safety(model, rules, dealt) - model.safety


@rule
def start_trial(trial: Trial, others: Array[float]) -> None:
    """Forgets the safeties. `others` is what the other towers deal."""
    copy(trial.dealt, others)
    clear(trial.exposures)
    clear(trial.by_aim)


@rule
def _trial_safety(trial: Trial, model: Model, rules: Rules, exposure: int) -> float:
    """The safety with the trial's tower added to the others."""
    dealt = local(_Dealt).shares
    for at, threat in enumerate(_threats_of(model)):
        cells = cells_on(exposure, threat.lane)
        place = min(cells, _MOST_CROSSED - 1)
        if not trial.known[at] >> place & 1:
            trial.damages[at][place] = _damage_to(threat, rules, trial.tower, cells)
            trial.known[at] |= (place < _MOST_CROSSED - 1) << place  # the last is never kept
        dealt[at] = trial.dealt[at] + trial.damages[at][place] / (threat.count * threat.health)
    return _safety(model, rules, dealt)


@inlined_rule
def _remembered_safety(trial: Trial, model: Model, rules: Rules, exposure: int) -> float:
    place = (exposure + (exposure >> 21) & 0xFFFFFFF) * _HASH >> 26 & _REMEMBERED - 1
    if trial.exposures[place] != exposure + 1:
        trial.exposures[place] = exposure + 1
        trial.safeties[place] = _trial_safety(trial, model, rules, exposure)
    return trial.safeties[place]


@rule
def try_tower(trial: Trial, model: Model, lanes: Lanes, rules: Rules) -> float:
    """The safety with the trial's tower on its cell.

    A line or a mortar gets its best aim. That is `NOWHERE` if no lane is in its range.
    """
    tower = trial.tower
    if not is_aimed(tower.kind):
        return _remembered_safety(trial, model, rules, _exposure(lanes, rules, tower))
    reach, origin = stats_of(tower, rules).range, place_of(tower.cell)
    aims = find_aims(trial.aims, lanes, origin, reach)
    if len(aims) == 0:
        tower.aim = NOWHERE
        return model.safety
    best_aim, best = aims[0], -math.inf
    for aim in aims:
        if tower.kind == TowerKind.LINE:
            exposure = line_exposure(lanes, origin, aim, reach)
            safety = _remembered_safety(trial, model, rules, exposure)
        else:
            cell = cell_of(aim)
            if trial.by_aim[cell] == 0:
                tower.aim = cell
                exposure = _exposure(lanes, rules, tower)
                trial.by_aim[cell] = _remembered_safety(trial, model, rules, exposure)
            safety = trial.by_aim[cell]
        best_aim, best = aim if safety > best else best_aim, max(best, safety)
    tower.aim = cell_of(best_aim)
    return best
