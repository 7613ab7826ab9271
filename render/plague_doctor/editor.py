"""Plague Doctor in the level editor."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...envs.plague_doctor.state import HEIGHT, TILE_MARKS, WIDTH, Tile
from ..canvas import Canvas
from ..defense.board import Cell
from ..level_editor import Data, Row, Tool
from ..map_editor import MapEditor, Rows, find_routes
from ..palette import GOLD, RED, faded
from .overhead import tiles

_NEW_MAP = """\
::::::::::::::::::::::::::::::
:..........::................:
:.###+###..::..~~~~~..o..,,,.:
:.#o___o#..::..~~~~~.....,o,.:
:.+_____+..::.o~~~~~.....,,,.:
:.#o___o#..::................:
:.#######..:::::::::::::::::::
:..........::................:
:::::::::::::..###+####......:
:..........::..#o____o#..T...:
:..=====o..::..+______+......:
:..=====...::..#o____o#......:
:.o=====...::..########..o...:
:..........::................:
::::::::::::::::::::::::::::::
"""
_TIPS = {
    Tile.LANE: "Lanterns start in the lanes.",
    Tile.SQUARE: "Survivors start here.",
    Tile.SOIL: "Pumpkins grow here.",
    Tile.GRAVEYARD: "Doctors start here.",
    Tile.EAVES: "The game adds these along every wall.",
    Tile.PLINTH: "A task stands on a plinth. The village needs one for each task.",
}
_WALKABLE = TILE_MARKS[: Tile.PLINTH]
_HOUSE = Tool(
    "House",
    "Drag from corner to corner. It gets walls, a floor and a door.",
    figure=(tiles.ground, Tile.WALL, 1),
)
_LEAST_HOUSE = 3


def _tool(tile: Tile) -> Tool:
    if Tile.PLINTH <= tile != Tile.WALL:
        figure, colour = (tiles.fixture, tile, 0), tiles.COLOURS[Tile.GRASS]
    else:
        figure, colour = (tiles.ground, tile, 0), tiles.COLOURS[tile]
    return Tool(tile.name.title(), _TIPS.get(tile, ""), colour, figure)


class VillageEditor(MapEditor):
    legend = {TILE_MARKS[tile]: _tool(tile) for tile in Tile}
    filler = TILE_MARKS[Tile.GRASS]
    largest = WIDTH - 2, HEIGHT - 2  # the game puts a wood around it

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.tools = [_HOUSE, *self.tools]

    def new(self) -> Data:
        return {"version": 1, "map": _NEW_MAP}

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        if tool != _HOUSE.name:
            super().paint(data, tool, stroke)
            return
        (left, right), (top, bottom) = map(sorted, zip(stroke[0], stroke[-1], strict=True))
        if min(right - left, bottom - top) + 1 < _LEAST_HOUSE:
            return
        cells = [list(row) for row in self.rows(data)]
        for y in range(top, bottom + 1):
            for x in range(left, right + 1):
                inside = left < x < right and top < y < bottom
                cells[y][x] = TILE_MARKS[Tile.FLOOR if inside else Tile.WALL]
        door_row = bottom if bottom + 1 < len(cells) else top
        cells[door_row][(left + right) // 2] = TILE_MARKS[Tile.DOOR]
        self.write(data, cells)

    def draw_routes(self, canvas: Canvas, rows: Rows, time: float) -> None:
        """The way from the square to each plinth."""
        board = self.board
        for route in find_routes(rows, TILE_MARKS[Tile.PLINTH], TILE_MARKS[Tile.SQUARE], _WALKABLE):
            if len(route) == 1:
                canvas.box(faded(RED, 0.7), board.tile(route[0]))
            else:
                canvas.line(GOLD, [board.centre(cell) for cell in route], 1.5)

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        return {"Village": [self.size_row(data)]}


EDITOR = VillageEditor
