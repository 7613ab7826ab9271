"""Abilities, and the effects that happen once. Lasting effects are in `squad.py`."""

from ....core.compile.bit_sets import has_bit, members
from ....core.compile.compiler import rule
from ....core.compile.memory import local_ints
from ....core.grids import NOWHERE, UNREACHABLE, neighbour
from ....core.streams import CERTAIN
from ...defense.routes import place_walker
from ..config import TARGET, Effect, Power, Rules
from ..state import (
    CELLS,
    HEIGHT,
    NEVER,
    NOBODY,
    WIDTH,
    Battle,
    Do,
    Enemy,
    When,
    enemies_of,
    standing_of,
)
from .board import mark_pattern, pattern_of, set_barrier
from .damage import heal, hurt_enemy
from .squad import allies_in, earn, effects_of, ground_kind, update_stats


@rule
def is_charged(battle: Battle, who: int) -> bool:
    unit = battle.units[who]
    return not unit.active and unit.charged_at <= battle.tally.tick


@rule
def use_ability(battle: Battle, rules: Rules, who: int, site: int) -> None:
    """`site` is the cell for its barrier, if it raises one."""
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    unit.uses += 1
    unit.active_until = now + character.ability.duration
    unit.charged_at = unit.active_until + character.ability.charge
    if character.ability.duration > 0:
        unit.active = True
        battle.next_expiry = min(battle.next_expiry, unit.active_until)
        update_stats(battle, rules, False)
    if character.barrier >= 0:
        until = now + character.ability.effects[character.barrier].ticks
        battle.next_expiry = min(battle.next_expiry, until)
        set_barrier(battle, rules, site, until)
    apply_effects(battle, rules, who, character.ability, When.START, NOBODY)


@rule
def expire(battle: Battle, rules: Rules) -> None:
    """Ends the abilities and barriers whose time is up."""
    now, soonest = battle.tally.tick, NEVER
    for who in standing_of(battle):
        unit = battle.units[who]
        unit.active &= unit.active_until > now
        if unit.active:
            soonest = min(soonest, unit.active_until)
    for cell in range(CELLS if battle.barriers else 0):
        until = battle.barrier_until[cell]
        if until > now:
            soonest = min(soonest, until)
        elif until > 0:
            set_barrier(battle, rules, cell, 0)
    battle.next_expiry = soonest
    update_stats(battle, rules, False)


@rule
def trigger(battle: Battle, rules: Rules, who: int, when: int, target: int) -> None:
    """Applies the effects for `when` of a character's trait and running ability."""
    unit, character = battle.units[who], rules.characters[who]
    if has_bit(unit.triggers, when):
        unit.occasions[when] += 1
        apply_effects(battle, rules, who, character.trait, when, target)
        if unit.active:
            apply_effects(battle, rules, who, character.ability, when, target)


@rule
def apply_effects(
    battle: Battle, rules: Rules, who: int, power: Power, when: int, target: int
) -> None:
    occasion = battle.units[who].occasions[when]
    for effect in effects_of(power):
        if effect.when != when or (effect.every > 1 and occasion % effect.every):
            continue
        if Do.DAMAGE <= effect.do <= Do.PUSH:
            _on_enemies(battle, rules, who, effect, target)
        elif Do.HEAL <= effect.do <= Do.CHARGE:
            _on_allies(battle, rules, who, effect)
        elif effect.do == Do.CURRENCY:
            earn(battle, rules, effect.amount)


@rule
def _on_enemies(battle: Battle, rules: Rules, who: int, effect: Effect, target: int) -> None:
    """An area lies around the target if there is one, and otherwise around the character."""
    unit = battle.units[who]
    if effect.area == TARGET:
        if target != NOBODY:
            _apply_to_enemy(battle, rules, who, effect, battle.enemies[target])
        return
    inside = local_ints(CELLS)
    origin = unit.cell if target == NOBODY or effect.area < 0 else battle.enemies[target].cell
    mark_pattern(inside, pattern_of(rules, unit, effect.area), origin, unit.facing)
    for enemy in enemies_of(battle):
        if inside[enemy.cell]:
            _apply_to_enemy(battle, rules, who, effect, enemy)


@rule
def _apply_to_enemy(battle: Battle, rules: Rules, who: int, effect: Effect, enemy: Enemy) -> None:
    unit, kind, now = battle.units[who], rules.kinds[enemy.kind], battle.tally.tick
    if enemy.health == 0 or (kind.flying and not ground_kind(rules, who)):
        return
    if effect.do == Do.DAMAGE:
        hurt_enemy(battle, rules, who, enemy, unit.attack * effect.power // CERTAIN)
    elif effect.do == Do.SLOW:
        stride = kind.speed * (CERTAIN - effect.by) // CERTAIN
        if enemy.slowed_until <= now or stride <= enemy.slowed_stride:  # the strongest counts
            enemy.slowed_stride, enemy.slowed_until = stride, now + effect.ticks
    elif kind.steadfast:
        return
    elif effect.do == Do.STUN:
        enemy.stunned_until = max(enemy.stunned_until, now + effect.ticks)
    elif not kind.flying:
        _push(battle, enemy, unit.facing, effect.cells)


@rule
def _push(battle: Battle, enemy: Enemy, direction: int, cells: int) -> None:
    """The enemy stops before a base, and before any cell that it cannot walk on."""
    for _ in range(cells):
        cell = neighbour(enemy.cell, direction, WIDTH, HEIGHT)
        if cell == NOWHERE or not 0 < battle.routes[0].distances[cell] < UNREACHABLE:
            return
        enemy.cell = cell
        place_walker(enemy.walker, cell, WIDTH)
        unblock(battle, enemy)


@rule
def unblock(battle: Battle, enemy: Enemy) -> None:
    if enemy.held_by != NOBODY:
        battle.units[enemy.held_by].holding -= 1
        enemy.held_by = NOBODY


@rule
def _on_allies(battle: Battle, rules: Rules, who: int, effect: Effect) -> None:
    amount = battle.units[who].attack * effect.power // CERTAIN
    for other in members(allies_in(battle, rules, who, effect.area)):
        ally = battle.units[other]
        if effect.do == Do.HEAL:
            heal(battle, rules, other, amount)
        elif effect.do == Do.SHIELD:
            ally.shield = max(ally.shield, amount)
        elif not ally.active:
            ally.charged_at = max(battle.tally.tick, ally.charged_at - effect.ticks)
