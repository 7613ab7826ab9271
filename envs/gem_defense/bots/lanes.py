"""The lanes that monsters take, and how much of each one a tower reaches.

The lanes are each gate's route on foot, then each gate's flight. An *exposure* holds a count of
cells for every lane in one integer, eight bits each, so that one addition counts for all lanes.
"""

from typing import Annotated

import numpy as np

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.memory import local_ints, part
from ....core.compile.records import Array, Record, i16, i32, i64
from ....core.grids import NOWHERE, downhill
from ...defense.units import CELL
from ..config import TowerStats
from ..rules.board import find_distances
from ..rules.geometry import flight_cell
from ..state import CELLS, MAX_GATES, WIDTH, Board, TowerKind
from .shapes import (
    DISC,
    DISC_SIZES,
    DISTANCES,
    FARTHEST,
    LINE_SIZES,
    LINES,
    MARGIN,
    PLACES,
    place_of,
)

_BITS = 8
_ON_FOOT = (1 << _BITS * MAX_GATES) - 1


class Lanes(Record):
    length: i32  # of all lanes together
    count: i32
    places: Annotated[Array[i16], CELLS]  # of each cell of any lane, once
    exposures: Annotated[Array[i64], PLACES]  # by `place_of` a cell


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
    place = place_of(cell)
    if lanes.exposures[place] == 0:
        lanes.places[lanes.count] = place
        lanes.count += 1
    lanes.exposures[place] += 1 << _BITS * lane
    lanes.length += 1


@rule
def cells_on(exposure: int, lane: int) -> int:
    return exposure >> _BITS * lane & (1 << _BITS) - 1


@rule
def _squared_cells(radius: int) -> int:
    """Two cells are within `radius` if their squared distance, in cells, is at most this."""
    return min(FARTHEST, radius * radius // (CELL * CELL))


@rule
def exposure_of(lanes: Lanes, kind: int, stats: TowerStats, cell: int, aim: int) -> int:
    """The same as a sum over the lanes of `towers.reaches`, but much faster."""
    if kind == TowerKind.LINE:
        return line_exposure(lanes, place_of(cell), place_of(aim), stats.range)
    if kind == TowerKind.MORTAR:
        return _disc_exposure(lanes, aim, stats.blast) & _ON_FOOT
    exposure = _disc_exposure(lanes, cell, stats.range)
    return exposure if kind == TowerKind.GEM else exposure & _ON_FOOT


@rule
def _disc_exposure(lanes: Lanes, centre: int, radius: int) -> int:
    exposure, place = 0, place_of(centre)
    for index in range(DISC_SIZES[_squared_cells(radius)]):
        exposure += lanes.exposures[place + int(DISC[index])]
    return exposure


@inlined_rule
def line_exposure(lanes: Lanes, origin: int, aim: int, reach: int) -> int:
    """It takes places. Its loop is as long for every aim, so a processor can predict its end."""
    exposure, limit, line = 0, _squared_cells(reach), LINES[np.uint32(MARGIN + aim - origin)]
    for index in range(LINE_SIZES[limit]):
        exposure += lanes.exposures[origin + int(line[index, 0])] * (int(line[index, 1]) <= limit)
    return exposure


@rule
def find_aims(aims: Array[int], lanes: Lanes, origin: int, reach: int) -> Array[int]:
    """The places on the lanes that a tower at the place `origin` can aim at, in `aims`."""
    limit, count = _squared_cells(reach), 0
    for place in part(lanes.places, 0, lanes.count):
        aims[count] = place
        # An unsigned index needs no test for counting from the end.
        count += int(DISTANCES[np.uint32(MARGIN + place - origin)]) <= limit
    return part(aims, 0, count)
