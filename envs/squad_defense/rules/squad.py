"""Placing, moving and removing characters, and the stats that lasting effects give them."""

from typing import Annotated

from ....core.compile.bit_sets import bit, bit_if, has_bit, members
from ....core.compile.compiler import rule
from ....core.compile.memory import clear, local, part
from ....core.compile.records import Array, Record, i32
from ....core.grids import NOWHERE
from ....core.streams import CERTAIN
from ..config import SELF, Effect, Power, Rules
from ..observe.planes import show_cover, show_gaps
from ..state import (
    BEATS,
    FULL,
    MAX_CHARACTERS,
    NOBODY,
    Battle,
    Do,
    Role,
    When,
    enemies_of,
    plane,
    standing_of,
)
from .board import pattern_cell, pattern_of

MOST_FACTOR = 100 * CERTAIN
MOST_BLOCK = 40


class _Bonus(Record):
    attack: i32
    defence: i32
    speed: i32
    pierce: i32
    block: i32
    targets: i32


class _Bonuses(Record):
    of: Annotated[Array[_Bonus], MAX_CHARACTERS]


@rule
def ground_kind(rules: Rules, who: int) -> int:
    """0 for ground and 1 for high ground: an index in `Battle.vacant`, and a `Plane`."""
    return rules.characters[who].role >= Role.SNIPER


@rule
def earn(battle: Battle, rules: Rules, amount: int) -> None:
    battle.currency = min(rules.currency.most, battle.currency + amount)


@rule
def effects_of(power: Power) -> Array[Effect]:
    return part(power.effects, 0, power.size)


@rule
def place(battle: Battle, rules: Rules, who: int, cell: int, facing: int) -> None:
    unit, character, now = battle.units[who], rules.characters[who], battle.tally.tick
    battle.currency -= character.price
    battle.standing[battle.standing_count] = who
    battle.standing_count += 1
    battle.placings += 1
    unit.health, unit.shield, unit.range = character.health, 0, character.range
    unit.charged_at = now + character.ability.first_charge
    clear(unit.occasions)
    step_on(battle, rules, who, cell, facing)
    update_stats(battle, rules, True)


@rule
def move(battle: Battle, rules: Rules, who: int, cell: int, facing: int) -> None:
    battle.currency -= rules.currency.move
    battle.moves += 1
    _step_off(battle, rules, who)
    step_on(battle, rules, who, cell, facing)
    update_stats(battle, rules, True)


@rule
def leave(battle: Battle, rules: Rules, who: int) -> None:
    """Sends a character back to the pool, withdrawn or fallen."""
    _step_off(battle, rules, who)
    unit = battle.units[who]
    unit.active, unit.returns_at = False, battle.tally.tick + rules.characters[who].cooldown
    kept = 0
    for other in standing_of(battle):
        battle.standing[kept] = other
        kept += other != who
    battle.standing_count = kept
    update_stats(battle, rules, True)


@rule
def step_on(battle: Battle, rules: Rules, who: int, cell: int, facing: int) -> None:
    unit = battle.units[who]
    unit.cell, unit.facing, battle.occupant[cell] = cell, facing, who
    plane(battle, ground_kind(rules, who))[cell] = 0
    battle.vacant[ground_kind(rules, who)] -= 1
    _update_range(battle, rules, who, 1)


@rule
def _step_off(battle: Battle, rules: Rules, who: int) -> None:
    unit = battle.units[who]
    _update_range(battle, rules, who, -1)
    _release(battle, who, 0)
    plane(battle, ground_kind(rules, who))[unit.cell] = FULL
    battle.vacant[ground_kind(rules, who)] += 1
    battle.occupant[unit.cell] = NOBODY
    unit.cell = NOWHERE


@rule
def _update_range(battle: Battle, rules: Rules, who: int, sign: int) -> None:
    """Adds a character's range to the board, or with `sign` -1 takes it off."""
    unit = battle.units[who]
    pattern = rules.patterns[unit.range]
    for index in range(pattern.size):
        cell = pattern_cell(pattern, index, unit.cell, unit.facing)
        if cell != NOWHERE:
            battle.watchers[cell] ^= bit(who)
            show_cover(battle, rules, who, cell, sign)


@rule
def _release(battle: Battle, who: int, keep: int) -> None:
    """Releases all but the first `keep` of the enemies that `who` blocks."""
    kept = 0
    for enemy in enemies_of(battle):
        if enemy.held_by == who:
            if kept < keep:
                kept += 1
            else:
                enemy.held_by = NOBODY
    battle.units[who].holding = kept


@rule
def update_stats(battle: Battle, rules: Rules, moved: bool) -> None:
    """Computes every character's stats from the start, so that rounding errors cannot add up.

    Changes to one number add up: +110% and +15% make +125%. `moved` says that someone has
    come, gone or moved.
    """
    bonuses = local(_Bonuses).of
    battle.on_board = battle.pulsing = 0
    for who in standing_of(battle):
        unit, character = battle.units[who], rules.characters[who]
        reach = _range_under(character.trait, character.range)
        if unit.active:
            reach = _range_under(character.ability, reach)
        if reach != unit.range:
            _update_range(battle, rules, who, -1)
            unit.range, moved = reach, True
            _update_range(battle, rules, who, 1)
        unit.triggers = 0
        _add_bonuses(bonuses, battle, rules, who, character.trait)
        if unit.active:
            _add_bonuses(bonuses, battle, rules, who, character.ability)
        battle.on_board |= bit(who)
        battle.pulsing |= bit_if(who, has_bit(unit.triggers, When.SECOND))
    for who in standing_of(battle):
        unit, character, bonus = battle.units[who], rules.characters[who], bonuses[who]
        unit.attack = _changed(character.attack, bonus.attack)
        unit.defence = _changed(character.defence, bonus.defence)
        haste = max(CERTAIN // 10, CERTAIN + bonus.speed)
        unit.interval = max(BEATS, character.interval * BEATS * CERTAIN // haste)
        unit.pierce, unit.targets = min(CERTAIN, bonus.pierce), max(1, bonus.targets)
        block = max(0, min(MOST_BLOCK, character.block + bonus.block))
        block = 0 if ground_kind(rules, who) else block
        unit.block, moved = block, moved | (block != unit.block)
        if unit.holding > unit.block:
            _release(battle, who, unit.block)
    if moved:
        show_gaps(battle, rules)


@rule
def _changed(value: int, change: int) -> int:
    return value * max(0, min(MOST_FACTOR, CERTAIN + change)) // CERTAIN


@rule
def _range_under(power: Power, usual: int) -> int:
    for effect in effects_of(power):
        if effect.do == Do.RANGE:
            usual = effect.range
    return usual


@rule
def _add_bonuses(
    bonuses: Array[_Bonus], battle: Battle, rules: Rules, who: int, power: Power
) -> None:
    unit = battle.units[who]
    for effect in effects_of(power):
        unit.triggers |= bit(effect.when)
        if effect.do != Do.STATS and effect.do != Do.TARGETS:
            continue
        for ally in members(allies_in(battle, rules, who, effect.area)):
            bonus = bonuses[ally]
            bonus.attack += effect.attack
            bonus.defence += effect.defence
            bonus.speed += effect.speed
            bonus.pierce += effect.pierce
            bonus.block += effect.block
            bonus.targets = max(bonus.targets, effect.count)


@rule
def allies_in(battle: Battle, rules: Rules, who: int, area: int) -> int:
    """A bit for each character in an area around `who`."""
    if area == SELF:
        return bit(who)
    unit, allies = battle.units[who], 0
    pattern = pattern_of(rules, unit, area)
    if pattern.everywhere:
        for ally in standing_of(battle):
            allies |= bit(ally)
        return allies
    for index in range(pattern.size):
        cell = pattern_cell(pattern, index, unit.cell, unit.facing)
        if cell != NOWHERE:
            allies |= bit(battle.occupant[cell] + 1)  # `NOBODY` sets bit 0, which is dropped
    return allies >> 1
