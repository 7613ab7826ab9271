"""Sets of cells, kept as a row of bits for each row of tiles.

One step of a search on them moves its whole front at once, in a few vector instructions. It needs
no test for the edge, because the village has a border of trees.
"""

from typing import Annotated

from ....core.compile.bit_sets import bit, bits_below, has_bit
from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import part
from ....core.compile.records import Array, Record, i64
from ..state import HEIGHT, WIDTH

ROWS = HEIGHT + 3  # spare rows of zeros make the loops a whole number of vectors long
ROW_BITS = 64


class Bitmap(Record):
    rows: Annotated[Array[i64], ROWS]  # a cell is the bit `column` of item `row`


@rule
def mark_tiles_below(tiles: Array[int], limit: int, out: Bitmap) -> None:
    """The cells whose `Tile` is below `limit`."""
    for row in range(1, HEIGHT - 1):
        below = bits_below(ROW_BITS, part(tiles, row * WIDTH, ROW_BITS), limit)
        out.rows[row] = below & (bit(WIDTH) - 1)


@inlined_rule
def has_cell(cells: Bitmap, cell: int) -> bool:
    return has_bit(cells.rows[cell // WIDTH], cell % WIDTH)


@inlined_rule
def add_cell(cells: Bitmap, cell: int) -> None:
    cells.rows[cell // WIDTH] |= bit(cell % WIDTH)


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
