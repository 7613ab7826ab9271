"""Treasure Dungeon in the level editor. A file keeps its own spellings, and any other keys."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from pygame import FRect

from ...envs.treasure_dungeon.state import CHESTS, MONSTERS
from .. import icons
from ..canvas import Canvas
from ..defense.board import Board, Cell
from ..level_editor import Data, LevelEditor, Pick, Row, Tool
from ..map_editor import draw_grid
from ..palette import BONE, GOLD, GREEN, RED, darker
from ..widgets import keycap
from . import art
from .level_data import DungeonData, Room

_ROOM, _DOOR, _START, _EXIT, _ERASE = "Room", "Door", "Start", "Exit", "Erase"
# By tool: the room's type, and the grade of what it holds.
_CONTENTS = {
    _ROOM: ("empty", ""),
    **{f"{it.title()} chest": ("treasure", it) for it in CHESTS},
    **{f"{it.title()} monster": ("monster", it) for it in MONSTERS},
}
_LEAST_GRID = (11, 8)
_ROCK = darker(art.WALL, 0.2)


def _figure(kind: str, grade: str) -> tuple[Any, ...]:
    """The painter of what a room holds, and its arguments."""
    if kind == "treasure" and grade in CHESTS:
        return art.chest, grade, True
    return (art.monster, grade) if kind == "monster" and grade in MONSTERS else ()


class DungeonEditor(LevelEditor):
    suffix = ".json"
    tools = (
        Tool(_ROOM, "Drag to dig rooms, with doors between them. Click to empty one.", art.FLOOR),
        Tool(_DOOR, "Drag from room to room to add or remove a door.", _ROCK, (icons.chevron,)),
        Tool(_START, "The hero starts here.", art.FLOOR, (art.hero,)),
        Tool(_EXIT, "Click a room to make it an exit, or not.", art.FLOOR, (icons.flag, GREEN)),
        *(
            Tool(name, "", art.FLOOR, _figure(*it))
            for name, it in _CONTENTS.items()
            if name != _ROOM
        ),
        Tool(_ERASE, "Removes a room and its doors.", _ROCK),
    )
    eraser = _ERASE

    def new(self) -> Data:
        data: Data = {"rooms": {}}
        self.paint(data, _ROOM, [(x, 3) for x in range(3, 7)])
        for tool, x in (("Common chest", 4), ("Common monster", 5), (_EXIT, 6)):
            self.paint(data, tool, [(x, 3)])
        return data

    def adopt(self, data: Data, level: Any) -> Data:
        """A file that gives no places is shown as the game lays it out."""
        played = {}
        if level is not None:
            ids = (str(room.id) for room in level.rooms)
            played = dict(zip(ids, level.positions(), strict=True))
        DungeonData(data).place_rooms(played)
        return data

    def arrange(self, data: Data, area: FRect) -> None:
        cells = [*DungeonData(data).by_cell(), (_LEAST_GRID[0] - 2, _LEAST_GRID[1] - 2)]
        self.board = Board(max(x for x, _ in cells) + 2, max(y for _, y in cells) + 2, area)

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        board, dungeon = self.board, DungeonData(data)
        rooms, came_from, start = dungeon.rooms, dungeon.search(), dungeon.start
        canvas.box(_ROCK, board.box)
        draw_grid(canvas, board)
        centres = {key: board.centre(room.cell) for key, room in rooms.items()}
        for key, room in rooms.items():
            for door in (door for door in room.doors if door in rooms):
                canvas.line(darker(BONE, 0.45), [centres[key], centres[door]], board.side / 7)
        for key, room in rooms.items():
            tile = board.tile(room.cell).inflate(-board.side / 4, -board.side / 4)
            canvas.box(art.FLOOR, tile, board.side / 10)
            if key not in came_from:
                canvas.box(RED, tile, board.side / 10, rim=2)
        if route := _way_out(rooms, came_from):
            canvas.line(GOLD, [centres[key] for key in route], 2)
        for key, room in rooms.items():
            self._draw_contents(canvas, room, key == start)

    def _draw_contents(self, canvas: Canvas, room: Room, start: bool) -> None:
        tile = self.board.tile(room.cell)
        figures = [_figure(*room.content), (art.hero,) * start, (icons.flag, GREEN) * room.is_exit]
        for painter, *args in filter(None, figures):
            canvas.sprite(painter, tile.center, tile.width * 0.62, *args)
        if tile.width >= 36:
            keycap(canvas, room.key[:4], tile.move(3, 3).topleft, "topleft", 9)

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        dungeon = DungeonData(data)
        rooms, start = dungeon.by_cell(), dungeon.start
        if tool == _ERASE:
            for cell in {*stroke} & {*rooms}:
                dungeon.remove(rooms[cell])
        elif tool == _DOOR:
            if stroke[0] != stroke[-1] and stroke[0] in rooms and stroke[-1] in rooms:
                one, other = rooms[stroke[0]], rooms[stroke[-1]]
                one.set_door(other, other.key not in one.doors)
        elif tool == _ROOM and len(stroke) > 1:
            for one, other in itertools.pairwise([dungeon.dig(cell) for cell in stroke]):
                one.set_door(other, one is not other)
        elif tool == _START:
            start = dungeon.dig(stroke[-1]).key
        elif tool == _EXIT:
            dungeon.dig(stroke[-1]).toggle_exit()
        else:
            for cell in stroke:
                dungeon.dig(cell).fill(*_CONTENTS[tool])
        dungeon.start_in(start)

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        dungeon = DungeonData(data)
        rooms = [(key, f"Room {key}") for key in dungeon.rooms] or [(None, "No room yet")]
        return {"Dungeon": [[Pick("Start in", dungeon.start, dungeon.start_in, rooms)]]}


def _way_out(rooms: dict[str, Room], came_from: dict[str, str | None]) -> list[str]:
    route, key = [], next((key for key in came_from if rooms[key].is_exit), None)
    while key is not None:
        route.append(key)
        key = came_from[key]
    return route


EDITOR = DungeonEditor
