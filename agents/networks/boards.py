"""Makes a network's inputs from a board of planes."""

from dataclasses import replace

import numpy as np

from ...core.compile.lanes import LANES
from ...core.errors import InputError
from ...core.observe.layout import Layout
from .compiled.instructions import Op
from .compiled.recorder import ONE, Recorder, Symbol, cells_around

BOARD = "board"
CHOSEN = "chosen"  # its plane that marks the cells of a half-made order

_MOST_CELLS = 255
_NOT_A_BOARD_GAME = (
    'network.kind = "cells" is for a game whose observation has a part "board", of up to '
    f"{LANES} planes and {_MOST_CELLS} cells, and whose actions are commands and then those "
    'cells. Use "mlp" for this one.'
)


def has_board(layout: Layout, choices: tuple[int, ...]) -> bool:
    """Whether a `BoardReader` can read this observation, for these actions."""
    board = layout.get(BOARD)
    if board is None or len(board.shape) != 3 or len(choices) != 1:
        return False
    planes, height, width = board.shape
    return planes <= LANES and height * width <= min(_MOST_CELLS, choices[0] - 1)


class BoardReader:
    """Makes the inputs of a `cells` network. `reach` is how many cells away it looks."""

    def __init__(self, layout: Layout, choices: tuple[int, ...], reach: int) -> None:
        if not has_board(layout, choices):
            raise InputError(_NOT_A_BOARD_GAME)
        board = layout[BOARD]
        planes, height, width = board.shape
        self._board = board
        self.cells = height * width
        self.commands = choices[0] - self.cells
        self.summary_size = planes * (planes + 3) // 2
        self.cell_size = planes * (reach + 1)
        steps = np.argwhere(np.ones((2 * reach + 1,) * 2)) - reach
        distances = np.linalg.norm(steps, axis=1).round()
        self._ring_ends = [int((distances <= ring).sum()) for ring in range(reach + 1)]
        steps = steps[distances.argsort(kind="stable")[: self._ring_ends[-1]]]
        self._around = cells_around(height, width, steps)

    def record(self, recorder: Recorder, summary: Symbol) -> tuple[Symbol, Symbol]:
        """Fills `summary` with each plane's total, and its overlap with each other.

        Returns the board with planes last, and for each legal cell the planes in its rings.
        """
        planes, height, width = self._board.shape
        board, legal = recorder.new(ONE, height, width, planes), recorder.group(self.cells)
        recorder.emit(Op.BOARD, board, other=summary, start=self._board.slice.start)
        recorder.emit(Op.LEGAL, replace(board, group=legal), start=self.commands, size=self.cells)
        return board, recorder.around(board, legal, self._around, self._ring_ends)

    def where_needed(self, recorder: Recorder, board: Symbol, legal: Symbol) -> Symbol:
        """`board`, in the rows that have a `legal` cell or a chosen one."""
        names, needed = self._board.names, replace(board, group=recorder.group(1))
        if CHOSEN not in names:
            return recorder.emit(Op.MARKED, needed, legal)
        start = self._board.slice.start + names.index(CHOSEN) * self.cells
        return recorder.emit(Op.MARKED, needed, legal, start=start, size=self.cells)
