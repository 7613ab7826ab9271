"""Distances on the board, and sets of cells."""

import math

from ....core.compile.bit_sets import bit
from ....core.compile.compiler import rule
from ...defense.routes import cell_at, centre_x, centre_y, column_of, row_of
from ...defense.units import CELL
from ..state import WIDTH, WORD_CELLS, Board, CellSet


@rule
def x_of(cell: int) -> int:
    return centre_x(cell, WIDTH)


@rule
def y_of(cell: int) -> int:
    return centre_y(cell, WIDTH)


@rule
def within(dx: int, dy: int, radius: int) -> bool:
    return dx * dx + dy * dy <= radius * radius


@rule
def cells_within(cell: int, other: int, radius: int) -> bool:
    return within(x_of(other) - x_of(cell), y_of(other) - y_of(cell), radius)


@rule
def isqrt(square: int) -> int:
    """The whole part of a square root, exact on any machine."""
    guess = int(math.sqrt(square))
    if guess * guess > square:
        return guess - 1
    return guess + 1 if (guess + 1) * (guess + 1) <= square else guess


@rule
def scaled(value: int, times: int, over: int) -> int:
    """`value * times / over`, rounded toward 0 so that left and right behave alike."""
    return int(value * times / over)  # exact, since the product is far below 2**53


@rule
def on_line(origin: int, toward: int, reach: int, cell: int) -> bool:
    """Whether the centre of `cell` is within half a cell of the ray from `origin`."""
    ax, ay = x_of(toward) - x_of(origin), y_of(toward) - y_of(origin)
    bx, by = x_of(cell) - x_of(origin), y_of(cell) - y_of(origin)
    aside = ax * by - ay * bx
    return (
        ax * bx + ay * by > 0
        and 4 * aside * aside <= CELL * CELL * (ax * ax + ay * ay)
        and within(bx, by, reach)
    )


@rule
def add_cell(cells: CellSet, cell: int) -> None:
    cells.words[row_of(cell, WORD_CELLS)] |= bit(column_of(cell, WORD_CELLS))


@rule
def overlap(one: CellSet, other: CellSet) -> bool:
    a, b = one.words, other.words
    return (a[0] & b[0]) | (a[1] & b[1]) | (a[2] & b[2]) != 0


@rule
def flight_cell(board: Board, gate: int, way_left: int) -> int:
    return cell_at(flight_x(board, gate, way_left), flight_y(board, gate, way_left), WIDTH)


@rule
def flight_x(board: Board, gate: int, way_left: int) -> int:
    """Flyers go straight from their gate to the base."""
    x = x_of(board.base)
    return x + scaled(x_of(board.gates[gate]) - x, way_left, board.flight_lengths[gate])


@rule
def flight_y(board: Board, gate: int, way_left: int) -> int:
    y = y_of(board.base)
    return y + scaled(y_of(board.gates[gate]) - y, way_left, board.flight_lengths[gate])


@rule
def add_all(cells: CellSet, others: CellSet) -> None:
    for word in range(len(cells.words)):
        cells.words[word] |= others.words[word]
