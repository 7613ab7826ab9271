"""Routes over the village's tiles.

These floods run while agents train, so unlike `core.grids.flood` they fit in a byte a cell, stop
early, and move a whole front at once.
"""

from collections.abc import Sequence
from typing import Annotated, Any, cast

from ....core.compile.bit_sets import add_at_bits, bit, members
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import copy, local, part
from ....core.compile.records import Array, Record, i8
from ..state import CELLS, HEIGHT, MOVES, WIDTH, Move, Tile
from .bitmaps import ROW_BITS, ROWS, Bitmap, add_cell, beside, has_cell, mark_tiles_below

FAR = 126  # open, and not reached
SOLID = 127

_EAST = (0, 1, 1, 0, -1, -1, -1, 0, 1)  # by `Move`
_SOUTH = (0, 0, 1, 1, 1, 0, -1, -1, -1)
_RANKED_MOVES = (0, 1, 3, 5, 7, 2, 4, 6, 8)  # the order in which moves win a tie
_RANK = tuple(_RANKED_MOVES.index(move) for move in range(MOVES))
_DIGITS = FAR.bit_length()


class Steps(Record):
    """Room for the result of one `flood`."""

    to: Annotated[Array[i8], CELLS]


class _Flood(Record):
    passable: Bitmap
    unreached: Bitmap  # of those
    fronts: Annotated[Array[Bitmap], 2]  # they take turns
    digits: Annotated[Array[Bitmap], _DIGITS]  # item n: the cells whose distance has the bit n


class _Row(Record):
    steps: Annotated[Array[i8], ROW_BITS]


@rule
def flood(steps: Array[int], tiles: Array[int], goal: int, start: int, margin: int) -> None:
    """Fills `steps` with the distance to `goal`, out to `margin` steps beyond `start`.

    To write each cell as it is reached would be slow. So the distances are kept as a bitmap for
    each binary digit, and become bytes at the end, a row at a time.
    """
    search = local(_Flood)
    mark_tiles_below(tiles, Tile.PLINTH.value, search.passable)
    add_cell(search.passable, goal)
    add_cell(search.fronts[0], goal)
    search.unreached = search.passable
    search.unreached.rows[goal // WIDTH] ^= bit(goal % WIDTH)
    further, limit = 1, FAR - 1
    while further <= limit:
        front, following = search.fronts[1 - further % 2], search.fronts[further % 2]
        if has_cell(front, start):
            limit = min(limit, further + margin)
        if not _move_front(front, search.unreached, following):
            break
        _note_distance(search, following, further)
        further += 1
    for row in range(HEIGHT):
        line = local(_Row).steps
        add_at_bits(ROW_BITS, line, ~search.passable.rows[row], SOLID)
        add_at_bits(ROW_BITS, line, search.unreached.rows[row], FAR)
        for digit in range(_DIGITS):
            add_at_bits(ROW_BITS, line, search.digits[digit].rows[row], bit(digit))
        copy(part(steps, row * WIDTH, WIDTH), part(line, 0, WIDTH))


def steps_to(tiles: Sequence[int], goal: int, start: int, margin: int) -> Any:
    """`flood` for Python, into a new array."""
    steps = Steps().to  # a `part` of a list would be a copy
    flood(steps, cast(Array[int], tiles), goal, start, margin)
    return steps


@inlined_rule
def _move_front(front: Bitmap, unreached: Bitmap, following: Bitmap) -> bool:
    """False if it reaches no new cell."""
    reached = 0
    for row in range(1, ROWS - 1):
        following.rows[row] = beside(front, row) & unreached.rows[row]
        unreached.rows[row] ^= following.rows[row]
        reached |= following.rows[row]
    return reached != 0


@inlined_rule
def _note_distance(search: _Flood, cells: Bitmap, distance: int) -> None:
    for place in members(distance):
        digit = search.digits[place]
        for row in range(1, ROWS - 1):
            digit.rows[row] |= cells.rows[row]


@rule
def stride(move: int) -> int:
    """How a move changes a cell's number."""
    return _EAST[move] + _SOUTH[move] * WIDTH


@rule
def move_down(steps: Array[int], tiles: Array[int], cell: int) -> int:
    """The move to the neighbour with the fewest `steps`. It cuts no corner."""
    least = steps[cell] << 4  # with the move's rank in the low bits
    for move in range(1, MOVES):
        sides = max(tiles[cell + _EAST[move]], tiles[cell + _SOUTH[move] * WIDTH])
        blocked = (sides >= Tile.PLINTH) & (move % 2 == 0)
        least = min(least, (steps[cell + stride(move)] << 4 | _RANK[move]) + (blocked << 30))
    return _RANKED_MOVES[least & 15]


@rule
def move_into(cells: Bitmap, tiles: Array[int], cell: int) -> int:
    """The move from `cell` onto one of `cells`, or `STAND`. It cuts no corner."""
    for rank in range(1, MOVES):
        move = _RANKED_MOVES[rank]
        sides = max(tiles[cell + stride(move - 1)], tiles[cell + stride(move % 8 + 1)])
        if has_cell(cells, cell + stride(move)) and (move % 2 == 1 or sides < Tile.PLINTH):
            return move
    return Move.STAND
