"""A barracks' soldiers: they stop walkers within its range, and fight them."""

from ....core.compile.bit_sets import members
from ....core.compile.compiler import inlined_rule, rule
from ...defense.units import CELL
from ..config import Rules
from ..state import Battle, Soldier, Tower
from .attacks import boosted_damage
from .geometry import isqrt, overlap, scaled, within, x_of, y_of
from .monsters import LAST_RANK, NO_MONSTER, is_near, monsters_near, strike, target_rank
from .stats import stats_of

_POST_X = (0, -CELL // 4, CELL // 4)  # a wedge, so that they do not stand on each other
_POST_Y = (-CELL // 5, CELL // 6, CELL // 6)
_TAKEN_PENALTY = 1 << 50  # added to the rank of a monster that another soldier has


@rule
def command_soldiers(battle: Battle, rules: Rules, tower: Tower) -> None:
    threatened = overlap(tower.cover, battle.ground)
    if tower.resting and not threatened:
        return
    stats, tick = stats_of(tower, rules), battle.tally.tick
    tower.resting = True
    for index in range(stats.soldiers):
        soldier = tower.soldiers[index]
        soldier.fighting = False
        if soldier.health == 0:
            tower.resting = False
            if soldier.ready_at <= tick:
                soldier.health = stats.health
                soldier.x, soldier.y = x_of(tower.cell), y_of(tower.cell)
            continue
        foe = _choose_foe(battle, rules, tower, soldier) if threatened else NO_MONSTER
        if foe != NO_MONSTER:
            tower.resting = False
            _engage(battle, rules, tower, soldier, foe)
            continue
        soldier.foe = 0
        x, y = x_of(tower.aim) + _POST_X[index], y_of(tower.aim) + _POST_Y[index]
        if _approach(soldier, x, y, 0, rules.towers.barracks.speed) and not threatened:
            soldier.health = stats.health  # recovers at its post
        else:
            tower.resting = False


@rule
def _choose_foe(battle: Battle, rules: Rules, tower: Tower, soldier: Soldier) -> int:
    """A soldier keeps its foe. Two soldiers share a foe only when no other is free."""
    x, y, reach = x_of(tower.cell), y_of(tower.cell), stats_of(tower, rules).range
    tick = battle.tally.tick
    if soldier.foe_index < battle.monster_count:
        last = battle.monsters[soldier.foe_index]
        if (last.serial == soldier.foe) & (last.claimed_at < tick) & is_near(last, x, y, reach):
            return soldier.foe_index
    chosen, least = NO_MONSTER, LAST_RANK
    for index in members(monsters_near(battle, x, y, reach)):
        monster = battle.monsters[index]
        rank = target_rank(monster, tower.targeting, x, y)
        rank += _TAKEN_PENALTY * (monster.claimed_at >= max(1, tick - 1))
        if monster.serial == soldier.foe:
            rank = -LAST_RANK if monster.claimed_at < tick else _TAKEN_PENALTY // 2
        if (rank < least) & (not rules.monsters[monster.kind].flying):
            chosen, least = index, rank
    return chosen


@rule
def _engage(battle: Battle, rules: Rules, tower: Tower, soldier: Soldier, index: int) -> None:
    tick, barracks, foe = battle.tally.tick, rules.towers.barracks, battle.monsters[index]
    soldier.foe, soldier.foe_index, foe.claimed_at = foe.serial, index, tick
    if not _approach(soldier, foe.walker.x, foe.walker.y, barracks.reach, barracks.speed):
        return
    soldier.fighting = foe.held = True
    if soldier.ready_at <= tick:
        soldier.ready_at = tick + stats_of(tower, rules).interval
        strike(battle, rules, foe, boosted_damage(battle, rules, tower))
    if foe.health > 0 and foe.swing_at <= tick and foe.frozen < tick:
        kind = rules.monsters[foe.kind]
        foe.swing_at = tick + kind.attack_interval
        soldier.health = max(0, soldier.health - kind.attack)
        if soldier.health == 0:
            soldier.ready_at, soldier.foe, soldier.fighting = tick + barracks.respawn, 0, False


@inlined_rule
def _approach(soldier: Soldier, x: int, y: int, gap: int, speed: int) -> bool:
    """Moves toward a point, and says whether it is now within `gap` of it."""
    dx, dy = x - soldier.x, y - soldier.y
    if within(dx, dy, gap):
        return True
    span = isqrt(dx * dx + dy * dy)
    stride = min(speed, span - gap // 2)
    soldier.x += scaled(dx, stride, span)
    soldier.y += scaled(dy, stride, span)
    return span - stride <= gap
