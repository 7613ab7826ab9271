"""The cells that the pointer crosses while a button is down."""

from ...render.defense.board import Cell
from ...render.level_editor import Data


class Stroke:
    def __init__(self, tool: str, before: Data, fills_box: bool) -> None:
        self.tool, self.before, self._fills_box = tool, before, fills_box
        self.cells: list[Cell] = []

    def reach(self, cell: Cell) -> bool:
        """Extends the stroke to `cell`. Returns whether that changed it."""
        if self.cells[-1:] == [cell]:
            return False
        if not self.cells:
            self.cells = [cell]
        elif self._fills_box:
            self.cells = _box(self.cells[0], cell)
        else:
            self.cells += _line(self.cells[-1], cell)
        return True


def _line(start: Cell, end: Cell) -> list[Cell]:
    """Each cell shares a side with the last, so that a fast stroke leaves no gap in a road."""
    (x, y), cells = start, []
    across, down = abs(end[0] - x), abs(end[1] - y)
    while (x, y) != end:
        if abs(end[0] - x) * down >= abs(end[1] - y) * across and x != end[0]:
            x += 1 if end[0] > x else -1
        else:
            y += 1 if end[1] > y else -1
        cells.append((x, y))
    return cells


def _box(start: Cell, end: Cell) -> list[Cell]:
    """From `start` to `end`, to and fro by rows, so that each cell is beside the last."""
    xs, ys = (_span(a, b) for a, b in zip(start, end, strict=True))
    cells = [(x, y) for n, y in enumerate(ys) for x in (xs[::-1] if n % 2 else xs)]
    return cells + _line(cells[-1], end)


def _span(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)
