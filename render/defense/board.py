"""Where a board's cells lie on the canvas, and the marks that go on them."""

import itertools
from collections.abc import Sequence

from pygame import FRect, Vector2

from .. import icons
from ..canvas import Box, Canvas, Spot
from ..palette import BONE, Colour, faded

Cell = tuple[int, int]  # x, y

LARGEST_CELL = 88


class Board:
    """The largest square cells that fit in the middle of `area`."""

    def __init__(self, columns: int, rows: int, area: Box) -> None:
        self.columns, self.rows, self.area = columns, rows, FRect(*area)
        self.side = min(LARGEST_CELL, self.area.width // columns, self.area.height // rows)
        self.box = FRect(0, 0, columns * self.side, rows * self.side)
        self.box.center = self.area.center

    def point(self, place: Spot) -> Vector2:
        """A place measured in cells, where (0.5, 0.5) is the middle of the first."""
        return Vector2(place[0], place[1]) * self.side + self.box.topleft

    def centre(self, cell: Spot) -> Vector2:
        return self.point((cell[0] + 0.5, cell[1] + 0.5))

    def tile(self, cell: Spot) -> FRect:
        return FRect(self.point(cell), (self.side, self.side))

    def cell_at(self, spot: Spot) -> Cell | None:
        x, y = (spot[0] - self.box.x) // self.side, (spot[1] - self.box.y) // self.side
        return (int(x), int(y)) if 0 <= x < self.columns and 0 <= y < self.rows else None

    def cells(self) -> list[Cell]:
        return [(x, y) for y in range(self.rows) for x in range(self.columns)]

    def mark(self, canvas: Canvas, cell: Spot, colour: Colour, rim: float = 0) -> None:
        """Tints a cell, or with `rim` frames it."""
        canvas.box(colour, self.tile(cell).inflate(-4, -4), self.side / 7, rim)

    def draw_reach(self, canvas: Canvas, centre: Spot, cells: float, colour: Colour) -> None:
        """A round range, with a radius of `cells`."""
        canvas.circle(faded(colour, 0.13), centre, cells * self.side)
        canvas.circle(colour, centre, cells * self.side, rim=2)

    def draw_route(
        self,
        canvas: Canvas,
        route: Sequence[Spot],
        time: float,
        colour: Colour = BONE,
        opacity: float = 0.5,
    ) -> None:
        """Arrowheads that drift along a list of cells, about one to a cell."""
        for start, end in itertools.pairwise(map(self.centre, route)):
            turn = Vector2(1, 0).angle_to(end - start)
            count = max(1, round(start.distance_to(end) / self.side))
            for n in range(count):
                spot = start.lerp(end, (n + time * 0.7 % 1) / count)
                size = self.side * 0.26
                canvas.sprite(icons.chevron, spot, size, colour, turn=turn, opacity=opacity)
