"""What a hero can tell of the things around it. The observation and the bot know only this."""

from typing import Any

from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import overload

from ...core.compiler import inlined_rule, rule
from ...core.memory import part
from ...core.records import Array, Record, i64, view
from .config import MAX_SIGHT
from .numbers import Rules
from .state import Field, Hero

MOST_SEEN = (2 * MAX_SIGHT + 1) ** 2
SURE = 1 << 40  # a lead that no stat can match

USUAL_SIGHT = 3  # has code of its own, in which the window's size is a constant
OVERREAD = 8  # cells past the window that `look` may read

_EACH_LANE = 0x0001_0001_0001_0001
# Whatever a cell holds has one of its low 11 bits set, and adding these carries it into the next.
_LOW_BITS = 0x7FF * _EACH_LANE


class _Four(Record):
    cells: i64


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


@overload(_lowest_bit, jit_options={"_nrt": False}, strict=False)  # pyright: ignore[reportArgumentType]
def _compiled_lowest_bit(bits: Any) -> Any:
    return lambda bits: trailing_zeros(bits)  # pyright: ignore[reportCallIssue]


@inlined_rule
def look(field: Field, rules: Rules, hero: Hero, sight: int, seen: Array[int]) -> int:
    """Lists the other cells in sight that hold something, and counts them.

    A branch for each cell is one that no processor can predict, so this first gathers a bit for
    each, in blocks of 7 rows and 8 columns. One block covers the usual window. A cell's bit is
    16 * (column % 4) + 8 * (column // 4) + row, which is how they come out of `_taken`.
    """
    cells, stride, side = field.cells, rules.stride, 2 * sight + 1
    corner, count = hero.y * stride + hero.x, 0  # the margin is as wide as the hero's sight
    for top in range(0, side, 7):
        for left in range(0, side, 8):
            taken = 0
            for row in range(min(7, side - top)):
                start = corner + (top + row) * stride + left
                taken |= _taken(cells, start, side - left) << row
                taken |= _taken(cells, start + 4, side - left - 4) << row + 8
            while taken:
                bit = _lowest_bit(taken)
                row, column = top + (bit & 7), left + (bit >> 4) + (bit >> 1 & 4)
                seen[count] = cells[corner + row * stride + column] << 8 | row << 4 | column
                count += (row != sight) | (column != sight)
                taken &= taken - 1
    return count


@inlined_rule
def _taken(cells: Array[int], start: int, wanted: int) -> int:
    """Tests up to four cells at once. Bit 16 * n is set if the nth holds something."""
    lanes = _EACH_LANE >> 16 * max(0, 4 - wanted) if wanted > 0 else 0
    four = view(_Four, part(cells, start, 4)).cells
    return ((four & _LOW_BITS) + _LOW_BITS) >> 11 & lanes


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
