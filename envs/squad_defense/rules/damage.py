"""Damage and healing."""

from ....core.compile.bit_sets import bit
from ....core.compile.compiler import rule
from ....core.compile.records import Array
from ....core.streams import CERTAIN
from ..config import Rules
from ..state import Battle, Enemy


@rule
def damage(rules: Rules, attack: int, magic: bool, defence: int, resistance: Array[int]) -> int:
    through = attack if magic else attack - defence
    through = through * (CERTAIN - resistance[1 if magic else 0]) // CERTAIN
    least = (attack * rules.least_damage + CERTAIN - 1) // CERTAIN
    return max(through, least)


@rule
def hurt_enemy(battle: Battle, rules: Rules, who: int, enemy: Enemy, attack: int) -> None:
    """A hit by the character `who`, of its own type of damage."""
    victim = rules.kinds[enemy.kind]
    defence = victim.defence * (CERTAIN - battle.units[who].pierce) // CERTAIN
    dealt = damage(rules, attack, rules.characters[who].magic, defence, victim.resistance)
    enemy.health = max(0, enemy.health - dealt)
    enemy.killer = who
    enemy.hit_by |= bit(who)
    battle.casualties |= enemy.health == 0


@rule
def hurt_character(battle: Battle, rules: Rules, who: int, attack: int, magic: bool) -> None:
    unit = battle.units[who]
    dealt = damage(rules, attack, magic, unit.defence, rules.characters[who].resistance)
    absorbed = min(unit.shield, dealt)
    unit.shield -= absorbed
    unit.health = max(0, unit.health - dealt + absorbed)
    battle.casualties |= unit.health == 0


@rule
def heal(battle: Battle, rules: Rules, who: int, amount: int) -> None:
    unit = battle.units[who]
    if unit.health > 0:
        unit.health = min(rules.characters[who].health, unit.health + amount)
