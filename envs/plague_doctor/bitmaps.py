"""Searches for the bots, on sets of cells that are kept as a row of bits for each row of tiles.

One step of such a search moves its whole front at once, in a few vector instructions. It finds
the same routes as `routes.flood`, several times faster, where no cell needs its own distance.
"""

from typing import Annotated

from ...core.compiler import inlined_rule, rule
from ...core.memory import local, part
from ...core.records import Array, Record, i64, u8, view
from .routes import RANKED_MOVES, stride
from .state import CELLS, HEIGHT, MOVES, WIDTH, Move, Tile

ROWS = HEIGHT + 3  # spare rows of zeros make the loops a whole number of vectors long

_EACH_BYTE = 0x0101_0101_0101_0101
_WORDS = CELLS // 8  # of eight tiles; the few left over are on the border


class Bitmap(Record):
    rows: Annotated[Array[i64], ROWS]  # a cell is the bit `column` of item `row`


class _Word(Record):
    bits: i64


class _CellBits(Record):
    bytes: Annotated[Array[u8], _WORDS + 8]


@rule
def mark_tiles_below(tiles: Array[int], limit: int, out: Bitmap) -> None:
    """The cells whose `Tile` is below `limit`. It tests eight tiles at a time."""
    packed = local(_CellBits).bytes
    for word in range(_WORDS):
        eight = view(_Word, part(tiles, 8 * word, 8)).bits
        below = ~(eight + (16 - limit) * _EACH_BYTE) >> 4 & _EACH_BYTE  # a bit in each byte
        below |= below >> 7
        below |= below >> 14
        packed[word] = (below | below >> 28) & 255
    for row in range(1, HEIGHT - 1):
        byte, bit = divmod(row * WIDTH, 8)
        out.rows[row] = view(_Word, part(packed, byte, 8)).bits >> bit & (1 << WIDTH) - 1


@inlined_rule
def has_cell(cells: Bitmap, cell: int) -> bool:
    return cells.rows[cell // WIDTH] >> cell % WIDTH & 1 == 1


@inlined_rule
def add_cell(cells: Bitmap, cell: int) -> None:
    cells.rows[cell // WIDTH] |= 1 << cell % WIDTH


@inlined_rule
def beside(cells: Bitmap, row: int) -> int:
    """One row of the cells that are a step from any of `cells`."""
    return cells.rows[row] << 1 | cells.rows[row] >> 1 | cells.rows[row - 1] | cells.rows[row + 1]


@inlined_rule
def spread(cells: Bitmap, passable: Bitmap, out: Bitmap) -> None:
    """`cells`, and the passable cells that are a step from them."""
    for row in range(1, ROWS - 1):
        out.rows[row] = cells.rows[row] | beside(cells, row) & passable.rows[row]


@inlined_rule
def touches(cells: Bitmap, cell: int) -> bool:
    """Whether `cell` or any of the eight around it is among `cells`."""
    row = cell // WIDTH
    return (
        cells.rows[row - 1] | cells.rows[row] | cells.rows[row + 1]
    ) >> cell % WIDTH - 1 & 7 != 0


@rule
def move_into(cells: Bitmap, tiles: Array[int], cell: int) -> int:
    """The move from `cell` onto one of `cells`, or `STAND`. It cuts no corner."""
    for rank in range(1, MOVES):
        move = RANKED_MOVES[rank]
        sides = max(tiles[cell + stride(move - 1)], tiles[cell + stride(move % 8 + 1)])
        if has_cell(cells, cell + stride(move)) and (move % 2 == 1 or sides < Tile.PLINTH):
            return move
    return Move.STAND
