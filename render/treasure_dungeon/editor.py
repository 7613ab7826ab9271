"""Treasure Dungeon in the level editor.

The rules know only rooms and doors. The editor keeps each room's place on its grid in the keys
`x` and `y`, which the game ignores.
"""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pygame import FRect

from ...envs.treasure_dungeon.state import CHESTS, MONSTERS
from .. import icons
from ..canvas import Canvas
from ..defense.board import Board, Cell
from ..level_editor import Data, LevelEditor, Pick, Row, Tool, put
from ..map_editor import draw_grid
from ..palette import BONE, GOLD, GREEN, RED, darker
from ..widgets import keycap
from . import art

_ROOM, _DOOR, _START, _EXIT, _ERASE = "Room", "Door", "Start", "Exit", "Erase"
_CONTENTS: dict[str, Data] = {
    _ROOM: {"type": "empty"},
    **{f"{it.title()} chest": {"type": "treasure", "chest": {"rarity": it}} for it in CHESTS},
    **{f"{it.title()} monster": {"type": "monster", "monster": {"type": it}} for it in MONSTERS},
}
_OUR_KEYS = {"rooms", "start", "id", "type", "exit", "chest", "monster", "roomids"}
_LEAST_GRID = (11, 8)
_ROCK = darker(art.WALL, 0.2)


def _figure(room: Data) -> tuple[Any, ...]:
    """The painter of what a room holds, and its arguments."""
    if (grade := (room.get("chest") or {}).get("rarity")) in CHESTS:
        return art.chest, grade, True
    if (grade := (room.get("monster") or {}).get("type")) in MONSTERS:
        return art.monster, grade
    return ()


class DungeonEditor(LevelEditor):
    suffix = ".json"
    tools = (
        Tool(_ROOM, "Drag to dig rooms, with doors between them. Click to empty one.", art.FLOOR),
        Tool(_DOOR, "Drag from room to room to add or remove a door.", _ROCK, (icons.chevron,)),
        Tool(_START, "The hero starts here.", art.FLOOR, (art.hero,)),
        Tool(_EXIT, "Click a room to make it an exit, or not.", art.FLOOR, (icons.flag, GREEN)),
        *(
            Tool(name, "", art.FLOOR, _figure(it))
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
        """A file may be spelt in many ways. A valid one is put in the usual way."""
        if level is not None:
            given = next(value for key, value in data.items() if _folded(key) == "rooms")
            listed = given.items() if isinstance(given, dict) else enumerate(given)
            extras = {str(room.get("id", key)): _extras(room) for key, room in listed}
            data = _extras(data) | level.model_dump(mode="json")
            for key, room in data["rooms"].items():
                room.update(extras.get(key, {}))
        for key, room in data["rooms"].items():
            room.setdefault("id", key)
            room["roomIds"] = list(room["roomIds"])
        _place_rooms(data)
        return data

    def arrange(self, data: Data, area: FRect) -> None:
        cells = [*_by_cell(data), (_LEAST_GRID[0] - 2, _LEAST_GRID[1] - 2)]
        self.board = Board(max(x for x, _ in cells) + 2, max(y for _, y in cells) + 2, area)

    def draw(self, canvas: Canvas, data: Data, time: float) -> None:
        board, rooms, came_from = self.board, data["rooms"], _search(data)
        canvas.box(_ROCK, board.box)
        draw_grid(canvas, board)
        centres = {key: board.centre((room["x"], room["y"])) for key, room in rooms.items()}
        for key, room in rooms.items():
            for door in (str(door) for door in room["roomIds"] if str(door) in rooms):
                canvas.line(darker(BONE, 0.45), [centres[key], centres[door]], board.side / 7)
        for key, room in rooms.items():
            tile = board.tile((room["x"], room["y"])).inflate(-board.side / 4, -board.side / 4)
            canvas.box(art.FLOOR, tile, board.side / 10)
            if key not in came_from:
                canvas.box(RED, tile, board.side / 10, rim=2)
        if route := _way_out(rooms, came_from):
            canvas.line(GOLD, [centres[key] for key in route], 2)
        start = _start(data)
        for key, room in rooms.items():
            self._draw_contents(canvas, key, room, key == start)

    def _draw_contents(self, canvas: Canvas, key: str, room: Data, start: bool) -> None:
        tile = self.board.tile((room["x"], room["y"]))
        figures = [_figure(room), (art.hero,) * start, (icons.flag, GREEN) * bool(room.get("exit"))]
        for painter, *args in filter(None, figures):
            canvas.sprite(painter, tile.center, tile.width * 0.62, *args)
        if tile.width >= 36:
            keycap(canvas, key[:4], tile.move(3, 3).topleft, "topleft", 9)

    def paint(self, data: Data, tool: str, stroke: Sequence[Cell]) -> None:
        rooms = _by_cell(data)
        if tool == _ERASE:
            for cell in {*stroke} & {*rooms}:
                _remove(data, rooms[cell])
        elif tool == _DOOR:
            if stroke[0] != stroke[-1] and stroke[0] in rooms and stroke[-1] in rooms:
                one, other = rooms[stroke[0]], rooms[stroke[-1]]
                _set_door(one, other, not _leads_to(one, other))
        elif tool == _ROOM and len(stroke) > 1:
            for one, other in itertools.pairwise([_dig(data, cell) for cell in stroke]):
                _set_door(one, other, one is not other)
        elif tool == _START:
            data["start"] = _dig(data, stroke[-1])["id"]
        elif tool == _EXIT:
            room = _dig(data, stroke[-1])
            room["exit"] = not room.get("exit")
        else:
            for room in (_dig(data, cell) for cell in stroke):
                room.pop("chest", None)
                room.pop("monster", None)
                room.update(_CONTENTS[tool])

    def tabs(self, data: Data) -> Mapping[str, Sequence[Row]]:
        rooms = [(room["id"], f"Room {key}") for key, room in data["rooms"].items()]
        starts = [(None, "The lowest number"), *rooms]
        return {"Dungeon": [[Pick("Start in", data.get("start"), put(data, "start"), starts)]]}


def _folded(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _extras(table: Data) -> Data:
    """The keys that the game ignores, such as a comment."""
    return {key: value for key, value in table.items() if _folded(key) not in _OUR_KEYS}


def _by_cell(data: Data) -> dict[Cell, Data]:
    return {(room["x"], room["y"]): room for room in data["rooms"].values()}


def _dig(data: Data, cell: Cell) -> Data:
    """The room at `cell`, which is made if there is none."""
    if room := _by_cell(data).get(cell):
        return room
    number = max((int(key) for key in data["rooms"] if key.isdecimal()), default=0) + 1
    room = {"id": number, "type": "empty", "exit": False, "roomIds": [], "x": cell[0], "y": cell[1]}
    return data["rooms"].setdefault(str(number), room)


def _remove(data: Data, gone: Data) -> None:
    data["rooms"] = {key: room for key, room in data["rooms"].items() if room is not gone}
    for room in data["rooms"].values():
        _set_door(room, gone, False)
    if str(data.get("start")) == str(gone["id"]):
        del data["start"]


def _leads_to(room: Data, other: Data) -> bool:
    return str(other["id"]) in map(str, room["roomIds"])


def _set_door(one: Data, other: Data, wanted: bool) -> None:
    for room, beyond in ((one, other), (other, one)):
        if not wanted:
            room["roomIds"] = [it for it in room["roomIds"] if str(it) != str(beyond["id"])]
        elif not _leads_to(room, beyond):
            room["roomIds"].append(beyond["id"])


def _start(data: Data) -> str | None:
    rooms = data["rooms"]
    if data.get("start") is not None:
        return str(data["start"])
    inside = [key for key, room in rooms.items() if not room.get("exit")]
    return min(inside, key=lambda it: (int(it) if it.isdecimal() else math.inf, it), default=None)


def _search(data: Data) -> dict[str, str | None]:
    """Each room that the hero can reach, nearest first, with the room before it."""
    rooms, start = data["rooms"], _start(data)
    came_from: dict[str, str | None] = {start: None} if start and start in rooms else {}
    queue = list(came_from)
    for key in queue:
        for door in () if rooms[key].get("exit") else map(str, rooms[key]["roomIds"]):
            if door in rooms and door not in came_from:
                came_from[door] = key
                queue.append(door)
    return came_from


def _way_out(rooms: Data, came_from: dict[str, str | None]) -> list[str]:
    route, key = [], next((key for key in came_from if rooms[key].get("exit")), None)
    while key is not None:
        route.append(key)
        key = came_from[key]
    return route


def _place_rooms(data: Data) -> None:
    """Gives each room that has no place the free cell nearest to the rooms that it leads to."""
    rooms, taken = data["rooms"], {}
    side = max(_LEAST_GRID[1], 2 * math.isqrt(len(rooms)))
    free = {(x, y) for x in range(side + 3) for y in range(side)}
    for key, room in rooms.items():
        cell = room.get("x"), room.get("y")
        if all(type(n) is int and 0 <= n < 200 for n in cell) and cell not in taken.values():
            taken[key] = cell
    free -= {*taken.values()}
    for key in (key for key in {**_search(data), **rooms} if key not in taken):
        near = [taken[str(it)] for it in rooms[key]["roomIds"] if str(it) in taken]
        near = near or [(side // 2 + 2, side // 2)]
        taken[key] = min((sum(math.dist(it, at) for at in near), it) for it in free)[1]
        free.remove(taken[key])
        rooms[key]["x"], rooms[key]["y"] = taken[key]


EDITOR = DungeonEditor
