"""The editor of a level whose `map` is text, with a character for each cell."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from pygame import FRect

from ..core.grids import NOWHERE, UNREACHABLE, downhill, flood
from .canvas import Canvas
from .defense.board import Board, Cell
from .level_editor import Data, LevelEditor, Number, Row, Tool
from .palette import INK, RED, faded

Rows = tuple[str, ...]

_UNKNOWN = Tool("Unknown", colour=RED)
_LEAST_SIDE = 2


class MapEditor(LevelEditor):
    legend: Mapping[str, Tool] = {}  # by the character in the file
    filler = "#"  # the character of a new or an erased cell
    largest = (16, 10)  # columns and rows
    single = ""  # the characters that a map has only one of

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.tools = list(self.legend.values())
        self.eraser = self.legend[self.filler].name
        self._by_lower_case = {mark.lower(): mark for mark in self.legend}

    def rows(self, data: Data) -> Rows:
        """The map, with short rows filled out."""
        lines = data["map"].splitlines() if isinstance(data["map"], str) else data["map"]
        rows = [row for line in lines if (row := "".join(line.split()))] or [self.filler]
        width, marks = max(map(len, rows)), self._by_lower_case
        tidied = ("".join(marks.get(mark.lower(), mark) for mark in row) for row in rows)
        return tuple(row.ljust(width, self.filler) for row in tidied)

    def write(self, data: Data, rows: Sequence[Sequence[str]]) -> None:
        lines = ["".join(row) for row in rows]
        if tuple(lines) != self.rows(data):
            data["map"] = lines if isinstance(data["map"], list) else "\n".join(lines) + "\n"

    def arrange(self, data: Data, area: FRect) -> None:
        rows = self.rows(data)
        if len(rows) > area.height / 4 or len(rows[0]) > area.width / 4:
            raise ValueError("the map is too large to draw")
        self.board = Board(len(rows[0]), len(rows), area)

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        rows = self.rows(data)
        canvas.layer((type(self), rows), self.board.box, partial(self._draw_cells, rows))
        self.draw_routes(canvas, rows, time)

    def draw_routes(self, canvas: Canvas, rows: Rows, time: float) -> None:
        """Draws over the cells."""

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        mark = next(mark for mark, known in self.legend.items() if known.name == tool)
        rows = self.rows(data)
        if mark in self.single:
            rows, stroke = [row.replace(mark, self.under(mark)) for row in rows], stroke[-1:]
        cells = [list(row) for row in rows]
        for x, y in stroke:
            cells[y][x] = mark
        self.write(data, cells)

    def under(self, mark: str) -> str:
        """What is left where one of `single` was moved from."""
        return self.filler

    def size_row(self, data: Data) -> Row:
        rows = self.rows(data)
        width, height = len(rows[0]), len(rows)

        def resize(width: int, height: int) -> None:
            kept = [*self.rows(data), *[""] * height][:height]
            self.write(data, [row[:width].ljust(width, self.filler) for row in kept])

        return [
            Number("Width", width, lambda to: resize(to, height), _LEAST_SIDE, self.largest[0]),
            Number("Height", height, partial(resize, width), _LEAST_SIDE, self.largest[1]),
        ]

    def _draw_cells(self, rows: Rows, canvas: Canvas) -> None:
        for x, y in self.board.cells():
            self.legend.get(rows[y][x], _UNKNOWN).draw(canvas, self.board.tile((x, y)))
        draw_grid(canvas, self.board)


def draw_grid(canvas: Canvas, board: Board) -> None:
    box, colour = board.box, faded(INK, 0.22)
    for x in range(1, board.columns):
        canvas.box(colour, (box.left + x * board.side, box.top, 1, box.height))
    for y in range(1, board.rows):
        canvas.box(colour, (box.left, box.top + y * board.side, box.width, 1))


@lru_cache(maxsize=4)
def find_routes(rows: Rows, starts: str, goals: str, walkable: str) -> list[list[Cell]]:
    """A shortest route from each cell with a mark of `starts`. With no route, only that cell."""
    width, marks = len(rows[0]), "".join(rows)
    ends = [cell for cell, mark in enumerate(marks) if mark in goals]
    distances: Any = [UNREACHABLE] * len(marks)
    passable: Any = [mark in walkable for mark in marks]
    queue: Any = ends + [0] * len(marks)
    flood(distances, passable, width, queue, len(ends))
    routes = []
    for cell in (cell for cell, mark in enumerate(marks) if mark in starts):
        routes.append([])
        while cell != NOWHERE:
            routes[-1].append((cell % width, cell // width))
            cell = downhill(distances, cell, width)
    return routes
