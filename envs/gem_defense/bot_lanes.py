"""The lanes that monsters take, and how much of each one a tower reaches.

The lanes are each gate's route on foot, then each gate's flight. An *exposure* holds a count of
cells for every lane in one integer, eight bits each, so that one addition counts for all lanes.
"""

from typing import Annotated

from ...core.compiler import rule
from ...core.grids import NOWHERE, downhill
from ...core.memory import local_ints, part
from ...core.records import Array, Record, i16, i32, i64
from ..defense.units import CELL
from .board import find_distances, flight_cell
from .config import TowerStats
from .state import CELLS, HEIGHT, MAX_GATES, WIDTH, Board, TowerKind

_BITS = 8
_ON_FOOT = (1 << _BITS * MAX_GATES) - 1


class Lanes(Record):
    length: i32  # of all lanes together
    count: i32
    cells: Annotated[Array[i16], CELLS]  # each cell of any lane, once
    exposures: Annotated[Array[i64], CELLS + 1]  # by cell; the last stands for any off the board


@rule
def trace_lanes(lanes: Lanes, board: Board, blocked: int) -> None:
    """Fills zeroed lanes, as if `blocked` (or `NOWHERE`) had a tower."""
    distances = local_ints(CELLS)
    if blocked != NOWHERE:
        find_distances(distances, board, blocked)
    for gate in range(board.gate_count):
        cell = board.gates[gate]
        while cell != NOWHERE:
            _extend(lanes, gate, cell)
            cell = board.onward[cell] if blocked == NOWHERE else downhill(distances, cell, WIDTH)
    for gate in range(board.gate_count):
        for left in range(CELL // 2, board.flight_lengths[gate], CELL):
            _extend(lanes, MAX_GATES + gate, flight_cell(board, gate, left))


@rule
def _extend(lanes: Lanes, lane: int, cell: int) -> None:
    if lanes.exposures[cell] == 0:
        lanes.cells[lanes.count] = cell
        lanes.count += 1
    lanes.exposures[cell] += 1 << _BITS * lane
    lanes.length += 1


@rule
def cells_on(exposure: int, lane: int) -> int:
    return exposure >> _BITS * lane & (1 << _BITS) - 1


@rule
def _squared_cells(radius: int) -> int:
    """Two cells are within `radius` if their squared distance, in cells, is at most this."""
    return radius * radius // (CELL * CELL)


@rule
def exposure_of(lanes: Lanes, kind: int, stats: TowerStats, cell: int, aim: int) -> int:
    """The same as a sum over the lanes of `towers.reaches`, but much faster."""
    if kind == TowerKind.LINE:
        return line_exposure(lanes, cell, aim, stats.range)
    if kind == TowerKind.MORTAR:
        return _disc_exposure(lanes, aim, stats.blast) & _ON_FOOT
    exposure = _disc_exposure(lanes, cell, stats.range)
    return exposure if kind == TowerKind.GEM else exposure & _ON_FOOT


@rule
def _disc_exposure(lanes: Lanes, centre: int, radius: int) -> int:
    x, y, span, limit = centre % WIDTH, centre // WIDTH, radius // CELL, _squared_cells(radius)
    exposure = 0
    for down in range(-span, span + 1):
        for across in range(-span, span + 1):
            inside = across * across + down * down <= limit
            exposure += _exposure_at(lanes, x + across, y + down, inside)
    return exposure


@rule
def _exposure_at(lanes: Lanes, x: int, y: int, counts: bool) -> int:
    """It has no branch, since a processor could not predict one here."""
    on_board = (x >= 0) & (x < WIDTH) & (y >= 0) & (y < HEIGHT)
    return lanes.exposures[CELLS + (y * WIDTH + x - CELLS) * (on_board & counts)]


@rule
def line_exposure(lanes: Lanes, origin: int, aim: int, reach: int) -> int:
    """Steps along the line's longer axis. At each step, only the two nearest cells can be on it."""
    x, y, limit = origin % WIDTH, origin // WIDTH, _squared_cells(reach)
    across, down = aim % WIDTH - x, aim // WIDTH - y
    major, minor = max(abs(across), abs(down)), min(abs(across), abs(down))
    right, lower, is_wide = 1 - 2 * (across < 0), 1 - 2 * (down < 0), abs(across) >= abs(down)
    ahead_x, ahead_y = right * is_wide, lower * (not is_wide)
    aside_x, aside_y = right - ahead_x, lower - ahead_y
    exposure = aside = error = 0
    for ahead in range(1, reach // CELL + 1):
        carry = error + minor >= major
        aside, error = aside + carry, error + minor - carry * major
        for extra in range(2):
            miss, side = extra * major - error, aside + extra
            on_line = 4 * miss * miss <= major * major + minor * minor
            exposure += _exposure_at(
                lanes,
                x + ahead * ahead_x + side * aside_x,
                y + ahead * ahead_y + side * aside_y,
                on_line & (ahead * ahead + side * side <= limit),
            )
    return exposure


@rule
def find_aims(aims: Array[int], lanes: Lanes, origin: int, reach: int) -> Array[int]:
    """The cells of the lanes that a tower can aim at, as a part of `aims`."""
    x, y, limit, count = origin % WIDTH, origin // WIDTH, _squared_cells(reach), 0
    for cell in part(lanes.cells, 0, lanes.count):
        across, down = cell % WIDTH - x, cell // WIDTH - y
        aims[count] = cell
        count += (across * across + down * down <= limit) & (cell != origin)
    return part(aims, 0, count)
