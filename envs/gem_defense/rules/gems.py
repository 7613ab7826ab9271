"""Gems: combining them, and the bag."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear
from ....core.streams import CERTAIN
from ..config import Rules
from ..observe.planes import show_bag
from ..state import BAG_SLOTS, MOST_DAMAGE, MOST_PARTS, POWERS, Battle, Gem

NO_SLOT = -1


@rule
def combine(into: Gem, other: Gem, rules: Rules) -> None:
    """Stores the combined gem in `into`. If `into` is empty, it becomes a copy of `other`."""
    if into.damage == 0:
        _duplicate(into, other)
        return
    damage = (into.damage + other.damage) * rules.gems.damage_k // CERTAIN
    into.damage = max(1, min(MOST_DAMAGE, damage))
    for power in range(POWERS):
        chance = (into.powers[power] + other.powers[power]) * rules.gems.k // CERTAIN
        into.powers[power] = min(CERTAIN, chance)
    for channel in range(3):
        into.colour[channel] = (into.colour[channel] + other.colour[channel]) // 2
    into.parts = min(MOST_PARTS, into.parts + other.parts)


@rule
def _duplicate(into: Gem, other: Gem) -> None:
    into.damage, into.parts = other.damage, other.parts
    for power in range(POWERS):
        into.powers[power] = other.powers[power]
    for channel in range(3):
        into.colour[channel] = other.colour[channel]


@rule
def move_gem(battle: Battle, rules: Rules, into: Gem, gem: Gem) -> None:
    """Moves `gem` to the slot or tower `into`, and combines it with any gem there."""
    battle.combined += into.damage > 0 and gem.damage > 0
    combine(into, gem, rules)
    clear(gem)
    show_bag(battle)


@rule
def free_slot(battle: Battle) -> int:
    for slot in range(BAG_SLOTS):
        if battle.bag[slot].damage == 0:
            return slot
    return NO_SLOT
