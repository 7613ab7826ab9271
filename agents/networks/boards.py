"""Makes a network's inputs from a board of planes."""

import math
from typing import Annotated, Any

import numpy as np

from ...core.compile.compiler import kernel
from ...core.compile.memory import clear, copy, local, lowest_bit, part
from ...core.compile.records import Array, Record, f32, i8, i64
from ...core.errors import InputError
from ...core.observe.layout import Layout

BOARD = "board"
CHOSEN = "chosen"  # its plane that marks the cells of a half-made order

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
    summary: i64  # its size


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
    """Makes the inputs of a `cells` network. `reach` is how many cells away it looks."""

    def __init__(self, layout: Layout, choices: tuple[int, ...], reach: int) -> None:
        if not has_board(layout, choices):
            raise InputError(_NOT_A_BOARD_GAME)
        board = layout[BOARD]
        planes, height, width = board.shape
        self._layout, self._chosen = layout, [it == CHOSEN for it in board.names]
        self.cells = cells = height * width
        self.commands = choices[0] - cells
        self.summary_size = planes * (planes + 3) // 2
        self.cell_size = planes * (reach + 1)
        fields = layout.size, board.slice.start, planes, cells, self.commands, reach + 1
        self._shape: Any = np.array([*fields, self.summary_size], np.int64)
        self._around, self._ring_ends = _rings(height, width, reach)

    def summarise(self, observations: np.ndarray, inputs: np.ndarray) -> None:
        """Ends each row of `inputs` with each plane's total, and its overlap with each other."""
        _summarise(self._shape, observations, inputs, inputs.shape[1])

    def legal_cells(self, observations: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, ...]:
        """How many cells each row may click. For each: its number, and the planes in its rings."""
        counts = np.empty(len(masks), np.int64)
        _count_legal(self._shape, masks, counts)
        cells = np.empty(counts.sum(), np.int64)
        features = np.empty((len(cells), self.cell_size), np.float32)
        rings = self._around, self._ring_ends
        _gather(self._shape, *rings, observations, masks, counts, cells, features)
        return counts, cells, features

    def whole(self, observations: np.ndarray, legal: np.ndarray) -> tuple[np.ndarray, ...]:
        """The boards, with planes last, of the rows that have a `legal` cell or a chosen one."""
        boards, wanted = self._layout.take(observations, BOARD), legal > 0
        if True in self._chosen:
            wanted |= boards[:, self._chosen.index(True)].any((1, 2))
        kept = boards[wanted].transpose(0, 2, 3, 1).reshape(-1, math.prod(boards.shape[1:]))
        return wanted.astype(np.int64), np.zeros(len(kept), np.int64), kept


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


@kernel("the networks", fastmath=True)
def _summarise(shape: _Shape, observations: Array[f32], summaries: Array[f32], width: i64) -> None:
    cells = shape.cells
    for row in range(len(observations) // shape.size):
        board = part(observations, row * shape.size + shape.start, shape.planes * cells)
        at, in_use = (row + 1) * width - shape.summary, 0  # a bit for each plane that is not empty
        clear(part(summaries, at, shape.summary))
        for index in range(shape.planes):
            plane, total, square = part(board, index * cells, cells), np.float32(0), np.float32(0)
            for cell in range(cells):
                total += plane[cell]
                square += plane[cell] * plane[cell]
            if square > 0:
                summaries[at], summaries[at + 1 + index] = float(total), float(square)
                others, in_use = in_use, in_use | 1 << index
                while others:
                    second, others = lowest_bit(others), others & others - 1
                    other, total = part(board, second * cells, cells), np.float32(0)
                    for cell in range(cells):
                        total += plane[cell] * other[cell]
                    summaries[at + 1 + second] = float(total)
            at += index + 2


@kernel("the networks")
def _count_legal(shape: _Shape, masks: Array[i8], counts: Array[i64]) -> None:
    for row in range(len(counts)):
        legal = part(masks, row * (shape.commands + shape.cells) + shape.commands, shape.cells)
        count = 0
        for cell in range(shape.cells):
            count += legal[cell] != 0
        counts[row] = count


@kernel("the networks")
def _gather(
    shape: _Shape,
    around: Array[i64],
    ring_ends: Array[i64],
    observations: Array[f32],
    masks: Array[i8],
    counts: Array[i64],
    numbers: Array[i64],
    features: Array[f32],
) -> None:
    cells, planes, board = shape.cells, shape.planes, local(_ByCell)
    found, at, ring_cells = 0, 0, ring_ends[shape.rings - 1]
    for row in range(len(observations) // shape.size):
        if counts[row] == 0:  # most clicks are commands
            continue
        legal = part(masks, row * (shape.commands + cells) + shape.commands, cells)
        seen = part(observations, row * shape.size + shape.start, planes * cells)
        for plane in range(planes):
            for cell in range(cells):
                board.planes[cell][plane] = seen[plane * cells + cell]
        for cell in range(cells):
            if not legal[cell]:
                continue
            numbers[found] = cell
            found += 1
            first = 0
            for last in ring_ends:
                clear(board.total)
                for near in part(around, cell * ring_cells + first, last - first):
                    for lane in range(_LANES):
                        board.total[lane] += board.planes[near][lane]
                copy(part(features, at, planes), part(board.total, 0, planes))
                first, at = last, at + planes
