"""Makes a network's inputs from a board of planes, four times as fast as torch does."""

from typing import Annotated, Any

import numpy as np

from ..core.compiler import kernel
from ..core.errors import InputError
from ..core.game import Plan
from ..core.layout import Layout
from ..core.memory import clear, copy, local, part
from ..core.records import Array, Record, f32, i8, i64

BOARD = "board"

_MOST_CELLS = 255
_LANES = 16  # the most planes, so that one cell's values fill a vector register
_NOT_A_BOARD_GAME = (
    'network.kind = "cells" is for a game whose observation has a part "board", of up to '
    f"{_LANES} planes and {_MOST_CELLS} cells, and whose actions are commands and then those "
    'cells. Use "mlp" for this one.'
)


class _Shape(Record):
    size: i64  # of an observation
    start: i64  # of the board in it
    planes: i64
    cells: i64
    commands: i64
    rings: i64


class _ByCell(Record):
    planes: Annotated[Array[Annotated[Array[f32], _LANES]], _MOST_CELLS + 1]
    total: Annotated[Array[f32], _LANES]


def has_board(layout: Layout, choices: tuple[int, ...]) -> bool:
    """Whether a `BoardReader` can read this observation, for these actions."""
    board = layout.get(BOARD)
    if board is None or len(board.shape) != 3 or len(choices) != 1:
        return False
    planes, height, width = board.shape
    return planes <= _LANES and height * width <= min(_MOST_CELLS, choices[0] - 1)


class BoardReader:
    """Makes the inputs of a `CellNetwork`. `reach` is how many cells away it looks."""

    def __init__(self, plan: Plan, reach: int) -> None:
        if not has_board(plan.layout, plan.choices):
            raise InputError(_NOT_A_BOARD_GAME)
        board = plan.layout[BOARD]
        planes, height, width = board.shape
        self.cells = cells = height * width
        self.commands = plan.choices[0] - cells
        self.summary_size = plan.layout.size - planes * cells + planes * (planes + 3) // 2
        self.cell_size = planes * (reach + 1)
        fields = plan.layout.size, board.slice.start, planes, cells, self.commands, reach + 1
        self._shape: Any = np.array(fields, np.int64)
        self._around, self._ring_ends = _rings(height, width, reach)

    def summarise(self, observations: np.ndarray) -> np.ndarray:
        """All but the board, then the total of each plane and its overlap with each other."""
        summaries = np.empty((len(observations), self.summary_size), np.float32)
        _summarise(self._shape, observations, summaries)
        return summaries

    def legal_cells(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each cell that may be clicked: its row, its number, and the planes in its rings."""
        count = np.count_nonzero(masks[:, self.commands :])
        places = np.empty((2, count), np.int64)
        features = np.empty((count, self.cell_size), np.float32)
        _gather(self._shape, self._around, self._ring_ends, observations, masks, places, features)
        return places[0], places[1], features


def _rings(height: int, width: int, reach: int) -> tuple[np.ndarray, np.ndarray]:
    """For each cell, those 0 to `reach` from it, nearest first; and where each distance ends.

    Whatever is off the board is the one cell past the last, which is always empty.
    """
    steps = np.argwhere(np.ones((2 * reach + 1,) * 2)) - reach
    distances = np.linalg.norm(steps, axis=1).round()
    ends = np.array([(distances <= ring).sum() for ring in range(reach + 1)], np.int64)
    steps = steps[distances.argsort(kind="stable")[: ends[-1]]]
    y, x = (np.argwhere(np.ones((height, width)))[:, None] + steps).transpose(2, 0, 1)
    inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
    return np.ascontiguousarray(np.where(inside, y * width + x, height * width), np.int64), ends


@kernel("the network's view of a board", fastmath=True)
def _summarise(shape: _Shape, observations: Array[f32], summaries: Array[f32]) -> None:
    cells, end, at = shape.cells, shape.start + shape.planes * shape.cells, 0
    for row in range(len(observations) // shape.size):
        seen = part(observations, row * shape.size, shape.size)
        for rest in (part(seen, 0, shape.start), part(seen, end, shape.size - end)):
            copy(part(summaries, at, len(rest)), rest)
            at += len(rest)
        for index in range(shape.planes):
            plane, total = part(seen, shape.start + index * cells, cells), np.float32(0)
            for cell in range(cells):
                total += plane[cell]
            summaries[at] = float(total)
            for second in range(index + 1):
                other, total = part(seen, shape.start + second * cells, cells), np.float32(0)
                for cell in range(cells):
                    total += plane[cell] * other[cell]
                summaries[at + 1 + second] = float(total)
            at += index + 2


@kernel("the network's view of a board")
def _gather(
    shape: _Shape,
    around: Array[i64],
    ring_ends: Array[i64],
    observations: Array[f32],
    masks: Array[i8],
    places: Array[i64],
    features: Array[f32],
) -> None:
    cells, planes, board = shape.cells, shape.planes, local(_ByCell)
    found, at, ring_cells = 0, 0, ring_ends[shape.rings - 1]
    for row in range(len(observations) // shape.size):
        legal = part(masks, row * (shape.commands + cells) + shape.commands, cells)
        count = 0
        for cell in range(cells):
            count += legal[cell]
        if count == 0:  # most clicks are commands
            continue
        seen = part(observations, row * shape.size + shape.start, planes * cells)
        for plane in range(planes):
            for cell in range(cells):
                board.planes[cell][plane] = seen[plane * cells + cell]
        for cell in range(cells):
            if not legal[cell]:
                continue
            places[found], places[len(places) // 2 + found] = row, cell
            found += 1
            first = 0
            for last in ring_ends:
                clear(board.total)
                for near in part(around, cell * ring_cells + first, last - first):
                    for lane in range(_LANES):
                        board.total[lane] += board.planes[near][lane]
                copy(part(features, at, planes), part(board.total, 0, planes))
                first, at = last, at + planes
