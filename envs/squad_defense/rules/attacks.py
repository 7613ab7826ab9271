"""What the characters do by themselves: pick targets, strike and heal."""

from ....core.compile.bit_sets import bit, bit_if, has_bit, members
from ....core.compile.compiler import rule
from ...defense.routes import centre_x, centre_y, way_left
from ..config import Rules
from ..state import BEATS, NOBODY, WIDTH, Battle, Role, When, enemies_of, standing_of
from .damage import heal, hurt_enemy
from .effects import trigger

_LATER = 1 << 20  # more than any distance to a base
_LAST = 1 << 40
_PLACES = 64  # more than there are enemies, so that a rank can carry an index


@rule
def act(battle: Battle, rules: Rules, alert: int) -> None:
    """Lets each ready character attack or heal. `alert` has a bit for each with a target."""
    now, ready = battle.tally.tick * BEATS, 0
    alert &= ~rules.medics
    if battle.on_board & rules.medics:
        for who in standing_of(battle):
            unit = battle.units[who]
            wounded = unit.health < rules.characters[who].health
            alert |= battle.watchers[unit.cell] * wounded & rules.medics
    if alert == 0:
        return
    for who in standing_of(battle):  # no branches here: on most ticks nobody is ready
        ready |= bit_if(who, battle.units[who].ready_at <= now)
    ready &= alert
    for who in members(ready):
        unit = battle.units[who]
        if unit.health == 0:
            continue
        if (
            _heal_allies(battle, rules, who)
            if has_bit(rules.medics, who)
            else _strike(battle, rules, who)
        ):
            unit.acted_at = battle.tally.tick
            unit.ready_at = (unit.ready_at if unit.ready_at > now - BEATS else now) + unit.interval


@rule
def _strike(battle: Battle, rules: Rules, who: int) -> bool:
    unit, done = battle.units[who], 0
    for _ in range(unit.targets):
        target = _pick_enemy(battle, rules, who, done)
        if target == NOBODY:
            break
        enemy = battle.enemies[target]
        if done == 0:
            unit.aim_x, unit.aim_y = enemy.walker.x, enemy.walker.y
        done |= bit(target)
        hurt_enemy(battle, rules, who, enemy, unit.attack)
        trigger(battle, rules, who, When.HIT, target)
    return done != 0


@rule
def _pick_enemy(battle: Battle, rules: Rules, who: int, done: int) -> int:
    """The nearest to a base. A Sniper takes flyers first, and a blocker those that it holds."""
    role, targets = rules.characters[who].role, 0
    for index, enemy in enumerate(enemies_of(battle)):
        in_range = has_bit(battle.watchers[enemy.cell], who)
        fit = in_range & (enemy.health > 0) & ((role >= Role.SNIPER) | (not enemy.flying))
        targets |= bit_if(index, fit)
    targets, least = targets & ~done, _LAST
    for index in members(targets):
        enemy = battle.enemies[index]
        first = (enemy.held_by == who) | (enemy.flying & (role == Role.SNIPER))
        rank = way_left(enemy.walker, battle.routes[enemy.flying * 1].distances, WIDTH)
        least = min(least, (rank + _LATER * (not first)) * _PLACES + index)
    return NOBODY if least == _LAST else least % _PLACES


@rule
def _heal_allies(battle: Battle, rules: Rules, who: int) -> bool:
    unit, done = battle.units[who], 0
    for _ in range(unit.targets):
        patient = _pick_patient(battle, rules, who, done)
        if patient == NOBODY:
            break
        if done == 0:
            cell = battle.units[patient].cell
            unit.aim_x, unit.aim_y = centre_x(cell, WIDTH), centre_y(cell, WIDTH)
        done |= bit(patient)
        heal(battle, rules, patient, unit.attack)
        trigger(battle, rules, who, When.HIT, NOBODY)
    return done != 0


@rule
def _pick_patient(battle: Battle, rules: Rules, who: int, done: int) -> int:
    """The ally in range with the least share of its health left."""
    best, best_health, best_full = NOBODY, 1, 1
    for other in standing_of(battle):
        ally, full = battle.units[other], rules.characters[other].health
        in_range = has_bit(battle.watchers[ally.cell], who) & has_bit(~done, other)
        if in_range and ally.health > 0 and ally.health * best_full < best_health * full:
            best, best_health, best_full = other, ally.health, full
    return best
