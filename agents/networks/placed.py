"""Tells each unit that stands on the board what is on its cell, ahead of it, and around it."""

from dataclasses import replace

import numpy as np

from ...core.errors import InputError
from ...core.observe.layout import Part
from .boards import BoardReader
from .compiled.instructions import Op
from .compiled.recorder import Recorder, Symbol, cells_around

_COLUMNS = ("x", "y", "dx", "dy")
_FACINGS = ((1, 0), (-1, 0), (0, 1), (0, -1))  # in the order of `reading.stances`
# As (ahead, aside). Without hints, only a chosen unit shows its range. Most are near to this one.
_AHEAD = [(ahead, aside) for ahead in range(4) for aside in (-1, 0, 1) if ahead or aside]
_AROUND = [
    (ahead, aside)
    for ahead in range(-2, 3)
    for aside in range(-2, 3)
    if 0 < abs(ahead) + abs(aside) < 4 and (ahead, aside) not in _AHEAD
]
_AREAS = [(0, 0)], _AHEAD, _AROUND


class PlacedReader:
    """Adds the sum of each plane over each of `_AREAS` to the rows of a table."""

    def __init__(self, table: Part, name: str, board: BoardReader) -> None:
        self._table = table
        columns, (height, width, planes) = table.axes[-1], board.shape
        self._x = columns.index("x") if "x" in columns else 0
        if columns[self._x : self._x + len(_COLUMNS)] != _COLUMNS:
            raise InputError(
                f"network.placed: {name!r} needs the columns x, y, dx and dy, in turn."
            )
        self.size = len(columns) + len(_AREAS) * planes
        steps = np.concatenate(_AREAS)
        tables = [cells_around(height, width, steps @ [[y, x], [x, -y]]) for x, y in _FACINGS]
        self._cells = np.concatenate([*tables, np.full((1, len(steps)), -1)])
        self._ends = np.cumsum([len(it) for it in _AREAS]).tolist()

    def record(self, recorder: Recorder, board: Symbol) -> Symbol:
        """The rows of those that stand on the board."""
        (length, width), start = self._table.shape, self._table.slice.start
        rows = recorder.new(recorder.group(length), self.size)
        observed = rows.columns(0, width)
        recorder.emit(Op.PLACED, observed, start=start + self._x, size=length)
        recorder.emit(Op.ROWS_OF_ACTIONS, observed, start=start)
        self.record_areas(recorder, board, rows)
        return rows

    def record_areas(self, recorder: Recorder, board: Symbol, rows: Symbol) -> None:
        """Fills the last columns of `rows`. They are zeros for a unit that is not on the board."""
        (height, width, _), first = board.item, self._table.shape[1]
        out = replace(rows.columns(first, self.size - first), group=recorder.group(rows.group.most))
        stances = rows.columns(self._x, len(_COLUMNS))
        recorder.emit(Op.STANCES, out, stances, start=width, size=height)
        recorder.around(out, board, self._cells, self._ends)
