"""Makes a network's inputs from a board of planes."""

import math
from dataclasses import replace

import numpy as np

from ...core.errors import InputError, check_choice
from ...core.observe.layout import Layout
from .compiled.instructions import Op
from .compiled.recorder import ONE, Recorder, Symbol, cells_around
from .compiled.routes import MOST_CELLS, MOST_WIDTH, Added
from .recipe import NetworkRecipe, Routes

BOARD = "board"
CHOSEN = "chosen"  # its plane that marks the cells of a half-made order

_GATE, _BASE, _WAVE = "gate", "base", "next_wave"
_MOST_PLANES = 16
_NOT_A_BOARD_GAME = (
    'network.kind = "cells" is for a game whose observation has a part "board", of up to '
    f"{_MOST_PLANES} planes and {MOST_CELLS} cells, and whose actions are commands and then those "
    'cells. Use "mlp" for this one.'
)


def has_board(layout: Layout, choices: tuple[int, ...]) -> bool:
    """Whether a `BoardReader` can read this observation, for these actions."""
    board = layout.get(BOARD)
    if board is None or len(board.shape) != 3 or len(choices) != 1:
        return False
    planes, height, width = board.shape
    return planes <= _MOST_PLANES and height * width <= min(MOST_CELLS, choices[0] - 1)


class BoardReader:
    """Makes the inputs of a `cells` network."""

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        if not has_board(layout, choices):
            raise InputError(_NOT_A_BOARD_GAME)
        self._board, reach = layout[BOARD], recipe.cell_reach
        planes, height, width = self._board.shape
        self._routes = _route_table(layout, recipe.routes) if recipe.routes.walked else []
        planes += len(Added) + len(recipe.routes.guards) if self._routes else 0
        self.shape = height, width, planes  # with the routes
        names = self._board.names
        self.chosen = names.index(CHOSEN) if CHOSEN in names else None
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
        planes, seen = recorder.new(ONE, math.prod(self.shape)), math.prod(self._board.shape)
        observed = recorder.emit(Op.LOAD, planes.columns(0, seen), start=self._board.slice.start)
        if self._routes:
            added, table = planes.columns(seen, planes.width - seen), np.array(self._routes)
            recorder.emit(Op.ROUTES, added, observed, size=self.cells, table=table)
        board = recorder.emit(Op.BOARD, recorder.new(ONE, *self.shape), planes, summary)
        legal = recorder.group(self.cells)
        recorder.emit(Op.LEGAL, replace(board, group=legal), start=self.commands, size=self.cells)
        rings = recorder.new(legal, self.cell_size)
        return board, recorder.around(rings, board, self._around, self._ring_ends)

    def where_needed(self, recorder: Recorder, board: Symbol, legal: Symbol) -> Symbol:
        """`board`, in the rows that have a `legal` cell or a chosen one."""
        needed = replace(board, group=recorder.group(1))
        if self.chosen is None:
            return recorder.emit(Op.MARKED, needed, legal)
        start = self._board.slice.start + self.chosen * self.cells
        return recorder.emit(Op.MARKED, needed, legal, start=start, size=self.cells)


def _route_table(layout: Layout, recipe: Routes) -> list[int]:
    """In the order of `Given`."""
    names, wave = layout[BOARD].names, layout.get(_WAVE)
    gates = sum(it.startswith("gate_") for it in wave.axes[-1]) if wave else 0
    if not (wave and gates and {_GATE, _BASE} <= {*names}):
        raise InputError(
            f"network.routes needs the planes {_GATE} and {_BASE}, and a table {_WAVE} that counts "
            "by gate. The tower defences have them without hints."
        )
    if layout[BOARD].shape[2] > MOST_WIDTH:
        raise InputError(f"network.routes needs a board that is at most {MOST_WIDTH} cells wide.")

    def index(name: str) -> int:
        return names.index(check_choice("plane in network.routes", name, names))

    table = [layout[BOARD].shape[2], index(_GATE), index(_BASE)]
    for planes in (recipe.walked, recipe.blocking, recipe.flown):
        table.append(sum({1 << index(name) for name in planes}))
    table += [wave.slice.start, *wave.shape, gates]
    return table + [it for name, reach in recipe.guards.items() for it in (index(name), reach)]
