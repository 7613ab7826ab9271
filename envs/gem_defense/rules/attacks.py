"""Towers in battle: a gem's hit, a line's bolt and a mortar's shell."""

from ....core.compile.bit_sets import bit, bit_if, has_bit, members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local
from ....core.streams import CERTAIN, happens
from ..config import Rules
from ..state import (
    MAX_SHOTS,
    POWERS,
    Battle,
    CellSet,
    Monster,
    Power,
    Shot,
    Spell,
    Tower,
    TowerKind,
)
from .geometry import add_all, isqrt, overlap, scaled, x_of, y_of
from .monsters import LAST_RANK, NO_MONSTER, monsters_near, strike, target_rank
from .stats import hit_damage, stats_of, towers_of

_WHOLE_TICK = 1 << 16
_MISS = _WHOLE_TICK + 1
_MOST_POISON = 1_000_000_000


@rule
def boosted_damage(battle: Battle, rules: Rules, tower: Tower) -> int:
    damage = hit_damage(tower, rules)
    if battle.boosted >= battle.tally.tick:
        return damage * rules.spell_stats[Spell.BOOST].damage // CERTAIN
    return damage


@rule
def alert_towers(battle: Battle) -> int:
    """The set of the towers that may act in this tick. Most may not, so this has no branches."""
    alert, anywhere = 0, local(CellSet)
    add_all(anywhere, battle.ground)
    add_all(anywhere, battle.air)
    for index, tower in enumerate(towers_of(battle)):
        has_soldiers_out = (tower.kind == TowerKind.BARRACKS) & (not tower.resting)
        needs_no_target = (tower.kind == TowerKind.MORTAR) | has_soldiers_out
        is_ready = tower.ready_at <= battle.tally.tick
        alert |= bit_if(index, is_ready & (needs_no_target | overlap(tower.cover, anywhere)))
    return alert


@rule
def fire(battle: Battle, rules: Rules, tower: Tower) -> None:
    """Fires an alert gem tower, line or mortar. A gem also needs a monster in range."""
    if tower.kind == TowerKind.GEM:
        fired = tower.gem.damage > 0 and _use_gem(battle, rules, tower)
    else:
        fired = _launch(battle, rules, tower)
    if fired:
        tower.fired_at = battle.tally.tick
        tower.ready_at = battle.tally.tick + stats_of(tower, rules).interval


@rule
def _choose_target(battle: Battle, rules: Rules, tower: Tower) -> int:
    """The monster in range of the least rank, or `NO_MONSTER`."""
    x, y, chosen, least = x_of(tower.cell), y_of(tower.cell), NO_MONSTER, LAST_RANK
    for index in members(monsters_near(battle, x, y, stats_of(tower, rules).range)):
        rank = target_rank(battle.monsters[index], tower.targeting, x, y)
        if rank < least:
            chosen, least = index, rank
    return chosen


@rule
def _use_gem(battle: Battle, rules: Rules, tower: Tower) -> bool:
    chosen = _choose_target(battle, rules, tower)
    if chosen == NO_MONSTER:
        return False
    target, rolled = battle.monsters[chosen], 0
    for power in range(POWERS):
        if tower.gem.powers[power] > 0 and happens(battle.stream, tower.gem.powers[power]):
            rolled |= bit(power)
    tower.struck_x, tower.struck_y, tower.struck_powers = target.walker.x, target.walker.y, rolled
    _gem_hit(battle, rules, chosen, boosted_damage(battle, rules, tower), rolled)
    return True


@rule
def _gem_hit(battle: Battle, rules: Rules, chosen: int, damage: int, rolled: int) -> None:
    target, tick, effects = battle.monsters[chosen], battle.tally.tick, rules.effects
    if has_bit(rolled, Power.CRITICAL):
        damage = damage * effects.critical_damage // CERTAIN
    if has_bit(rolled, Power.SLOW):
        target.slowed = tick + effects.slow_time
    if has_bit(rolled, Power.POISON):
        dose = max(1, min(_MOST_POISON, damage * effects.poison_damage // CERTAIN))
        target.poison = max(dose, target.poison) if target.poisoned >= tick else dose
        target.poisoned = tick + effects.poison_time
    if has_bit(rolled, Power.SHATTER):
        target.shattered = tick + effects.shatter_time
    if has_bit(rolled, Power.SPLASH):
        splashed = monsters_near(battle, target.walker.x, target.walker.y, effects.splash_radius)
        for index in members(splashed & ~bit(chosen)):
            strike(battle, rules, battle.monsters[index], damage * effects.splash_damage // CERTAIN)
    strike(battle, rules, target, damage)


@rule
def _launch(battle: Battle, rules: Rules, tower: Tower) -> bool:
    """Adds a shot. Returns False if `shots` is full: the tower then waits."""
    if battle.shot_count == MAX_SHOTS:
        return False
    shot, stats = battle.shots[battle.shot_count], stats_of(tower, rules)
    clear(shot)
    battle.shot_count += 1
    battle.fired += 1
    shot.serial, shot.damage = battle.fired, boosted_damage(battle, rules, tower)
    shot.x, shot.y = x_of(tower.cell), y_of(tower.cell)
    dx, dy = x_of(tower.aim) - shot.x, y_of(tower.aim) - shot.y
    if tower.kind == TowerKind.MORTAR:
        shot.dx, shot.dy = dx, dy
        shot.left, shot.blast = rules.towers.mortar.flight + 1, stats.blast
    else:
        span, speed = isqrt(dx * dx + dy * dy), rules.towers.line.shot_speed
        shot.dx, shot.dy = scaled(dx, speed, span), scaled(dy, speed, span)
        shot.left = stats.range
    return True


@rule
def move_shots(battle: Battle, rules: Rules) -> None:
    shots = battle.shots
    for index in range(battle.shot_count - 1, -1, -1):
        shot = shots[index]
        if shot.blast > 0:
            _move_shell(battle, rules, shot)
        else:
            _move_bolt(battle, rules, shot)
        if shot.left == 0:
            battle.shot_count -= 1
            shots[index] = shots[battle.shot_count]
            clear(shots[battle.shot_count])


@rule
def _move_shell(battle: Battle, rules: Rules, shot: Shot) -> None:
    shot.left -= 1
    if shot.left > 0:
        return
    for index in members(monsters_near(battle, shot.x + shot.dx, shot.y + shot.dy, shot.blast)):
        if not rules.monsters[battle.monsters[index].kind].flying:
            strike(battle, rules, battle.monsters[index], shot.damage)


@rule
def _move_bolt(battle: Battle, rules: Rules, shot: Shot) -> None:
    line = rules.towers.line
    flown = min(shot.left, line.shot_speed)
    in_flight = _WHOLE_TICK * flown // line.shot_speed  # its range may end within the tick
    first, earliest = NO_MONSTER, _MISS
    for index in range(battle.monster_count):
        monster = battle.monsters[index]
        moment = _moment_of_touch(shot, monster, line.hit_radius)
        if moment > in_flight or moment > earliest or monster.health == 0:
            continue
        if moment < earliest or monster.serial < battle.monsters[first].serial:
            first, earliest = index, moment
    shot.x += shot.dx
    shot.y += shot.dy
    shot.left -= flown
    if first != NO_MONSTER:
        strike(battle, rules, battle.monsters[first], shot.damage)
        shot.left = 0


@rule
def _moment_of_touch(shot: Shot, monster: Monster, radius: int) -> int:
    """When in this tick the two first come within `radius`, or `_MISS` or later.

    The whole move of each is tested, so a fast bolt cannot jump over a monster.
    """
    x, y = shot.x - monster.from_x, shot.y - monster.from_y
    dx = shot.dx - (monster.walker.x - monster.from_x)
    dy = shot.dy - (monster.walker.y - monster.from_y)
    outside = x * x + y * y - radius * radius
    if outside <= 0:
        return 0
    closing, speed = -(x * dx + y * dy), dx * dx + dy * dy
    overlap_squared = closing * closing - speed * outside
    if closing <= 0 or overlap_squared < 0:
        return _MISS
    return (closing - isqrt(overlap_squared)) * _WHOLE_TICK // speed
