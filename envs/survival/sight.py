"""What a hero can tell of the things around it. The observation and the bot know only this."""

from ...core.compiler import rule
from ...core.memory import part
from ...core.records import Array
from .board import cell_at
from .config import MAX_SIGHT
from .numbers import Rules
from .state import EMPTY, Field, Hero

MOST_SEEN = (2 * MAX_SIGHT + 1) ** 2
SURE = 1 << 40  # a lead that no stat can match


@rule
def look(field: Field, rules: Rules, hero: Hero, seen: Array[int]) -> int:
    """Lists the cells in sight that hold something, the hero's own too, and counts them."""
    side, count = 2 * rules.sight + 1, 0
    corner = cell_at(rules, hero.x - rules.sight, hero.y - rules.sight)
    for row in range(side):
        for column, held in enumerate(part(field.cells, corner + row * rules.stride, side)):
            # Written always and kept sometimes: a branch here is one the processor cannot predict.
            seen[count] = held << 8 | row << 4 | column
            count += held != EMPTY
    return count


@rule
def unpack(sighting: int) -> tuple[int, int, int]:
    """What the cell holds, and its column and row in the window."""
    return sighting >> 8, sighting & 15, sighting >> 4 & 15


@rule
def lead(rules: Rules, hero: Hero, rival: Hero) -> int:
    """How a fight would go now, once poison had acted on both. Above 0, `hero` would win.

    It is twice the lead in power, or 1 or -1 where health decides.
    """
    health = hero.health - hero.mushrooms.count * rules.mushroom_health
    other_health = rival.health - rival.mushrooms.count * rules.mushroom_health
    if health < 0 or other_health < 0:
        return -SURE if health < 0 else SURE
    power = max(0, hero.power - hero.beers.count * rules.beer_power)
    other_power = max(0, rival.power - rival.beers.count * rules.beer_power)
    if power != other_power:
        return 2 * (power - other_power)
    return max(-1, min(1, health - other_health))


@rule
def moves_first(field: Field, rival: Hero, hero: Hero) -> bool:
    """Whether the rival's next turn comes before the hero's."""
    return (rival.turn < hero.turn) ^ (rival.turn < field.turn) ^ (hero.turn < field.turn)
