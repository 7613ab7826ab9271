"""Gems: combining them, and the bag."""

from ....core.compile.compiler import rule
from ....core.compile.memory import clear, part
from ....core.streams import CERTAIN
from ..config import Rules
from ..state import BAG_SLOTS, GEM_TRAITS, POWERS, Battle, Gem
from .board import FULL

NO_SLOT = -1

MOST_DAMAGE = 1_000_000
MOST_PARTS = 9999
_TYPICAL_DAMAGE = 40


@rule
def combine(into: Gem, other: Gem, rules: Rules) -> None:
    """Stores the combined gem in `into`. If `into` is empty, it becomes a copy of `other`."""
    if into.damage == 0:
        _duplicate(into, other)
        return
    damage = (into.damage + other.damage) * rules.gem_damage_k // CERTAIN
    into.damage = max(1, min(MOST_DAMAGE, damage))
    for power in range(POWERS):
        chance = (into.powers[power] + other.powers[power]) * rules.gem_k // CERTAIN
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
    update_bag_features(battle)


@rule
def free_slot(battle: Battle) -> int:
    for slot in range(BAG_SLOTS):
        if battle.bag[slot].damage == 0:
            return slot
    return NO_SLOT


@rule
def gem_strength(gem: Gem) -> int:
    """The gem's damage, scaled for the observation."""
    return FULL * gem.damage // (gem.damage + _TYPICAL_DAMAGE)


@rule
def update_bag_features(battle: Battle) -> None:
    for slot in range(BAG_SLOTS):
        gem, features = battle.bag[slot], part(battle.bag_sight, slot * GEM_TRAITS, GEM_TRAITS)
        features[0] = gem_strength(gem)
        for power in range(POWERS):
            features[1 + power] = gem.powers[power] * FULL // CERTAIN
