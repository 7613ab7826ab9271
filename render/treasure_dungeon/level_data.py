"""Reads and changes a dungeon file's data in place, however it is spelt, and even with faults."""

import itertools
import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..defense.board import Cell
from ..level_editor import Data

# By a room's type: the key of what it holds, and the key of the grade in that.
_HELD = {"treasure": ("chest", "rarity"), "monster": ("monster", "type")}
_MARGIN = 2  # cells of rock above and to the left of a dungeon that gave no places
_FARTHEST = 4096


@lru_cache(maxsize=256)
def _folded(key: str) -> str:
    return re.sub(r"[\s_-]", "", key).casefold()


def _spelling(table: Data, key: str) -> str:
    return next((it for it in table if _folded(it) == key.lower()), key)


def _get(table: Data, key: str) -> Any:
    return table.get(_spelling(table, key))


def _set(table: Data, key: str, value: Any) -> None:
    """With None, the key goes."""
    spellings = [it for it in table if _folded(it) == key.lower()]
    for spelling in spellings or [key]:
        if value is None:
            table.pop(spelling, None)
        else:
            table[spelling] = value


def _number_in(room_id: Any) -> int | None:
    number = re.fullmatch(r"([-+]?\d+)(\.0*)?", str(room_id).strip())
    return int(number[1]) if number else None


def _key_of(room_id: Any) -> str:
    """`1`, `"1"` and `1.0` are one room."""
    number = _number_in(room_id)
    return str(room_id).strip() if number is None else str(number)


class Room:
    def __init__(self, table: Data, listed_as: Any) -> None:
        self.table, given = table, _get(table, "id")
        self.id = listed_as if given is None else given
        self.key = _key_of(self.id)

    @property
    def cell(self) -> Cell:
        x, y = _get(self.table, "xy")
        return x, y

    @property
    def doors(self) -> list[str]:
        return [_key_of(door) for door in _get(self.table, "roomIds") or ()]

    @property
    def is_exit(self) -> bool:
        return self._word("type") == "exit" or self._word("exit") in ("true", "yes", "1", "1.0")

    @property
    def content(self) -> tuple[str, str]:
        """Its type, and the grade of what it holds."""
        for kind, (key, grade_key) in _HELD.items():
            if held := _get(self.table, key):
                return kind, str(_get(held, grade_key)).strip().upper()
        return "empty", ""

    def fill(self, kind: str, grade: str) -> None:
        if self._word("type") == "exit":
            _set(self.table, "exit", True)
        _set(self.table, "type", kind)
        for other, (key, grade_key) in _HELD.items():
            held = _get(self.table, key) or {}
            _set(held, grade_key, grade)
            _set(self.table, key, held if other == kind else None)

    def toggle_exit(self) -> None:
        _set(self.table, "exit", not self.is_exit)
        if self._word("type") == "exit":
            _set(self.table, "type", "empty")

    def set_door(self, other: "Room", wanted: bool) -> None:
        for room, beyond in ((self, other), (other, self)):
            if wanted != (beyond.key in room.doors):
                doors = _get(room.table, "roomIds") or ()
                others = [door for door in doors if _key_of(door) != beyond.key]
                _set(room.table, "roomIds", others + [beyond.id] * wanted)

    def _word(self, key: str) -> str:
        return str(_get(self.table, key)).strip().casefold()


class DungeonData:
    def __init__(self, data: Data) -> None:
        self._data, self._listed = data, _get(data, "rooms")
        listed = self._listed
        pairs = listed.items() if isinstance(listed, dict) else enumerate(listed, 1)
        self.rooms = {room.key: room for room in (Room(table, key) for key, table in pairs)}
        if len(self.rooms) < len(listed):
            raise ValueError("two rooms have one id")

    def by_cell(self) -> dict[Cell, Room]:
        return {room.cell: room for room in self.rooms.values()}

    @property
    def start(self) -> str | None:
        if (named := _get(self._data, "start")) is not None:
            return _key_of(named)
        inside = [key for key, room in self.rooms.items() if not room.is_exit]
        numbers = [number for number in map(_number_in, inside) if number is not None]
        return str(min(numbers)) if numbers else min(inside, default=None)

    def start_in(self, key: str | None) -> None:
        """The file names its start only where the lowest id would be another room."""
        if key not in self.rooms:
            _set(self._data, "start", None)
        elif key is not None and key != self.start:
            _set(self._data, "start", self.rooms[key].id)

    def dig(self, cell: Cell) -> Room:
        """The room at `cell`, which is made if there is none."""
        if room := self.by_cell().get(cell):
            return room
        number = 1 + max((_number_in(key) or 0 for key in self.rooms), default=0)
        doors = next((_spelling(it.table, "roomIds") for it in self.rooms.values()), "roomIds")
        table = {"id": number, "type": "empty", "exit": False, doors: [], "xy": list(cell)}
        if isinstance(self._listed, dict):
            self._listed[str(number)] = table
        else:
            self._listed.append(table)
        return self.rooms.setdefault(str(number), Room(table, number))

    def remove(self, gone: Room) -> None:
        places = self._listed if isinstance(self._listed, dict) else range(len(self._listed))
        del self._listed[next(it for it in places if self._listed[it] is gone.table)]
        del self.rooms[gone.key]
        for room in self.rooms.values():
            room.set_door(gone, False)

    def search(self) -> dict[str, str | None]:
        """Each room that the hero can reach, nearest first, with the room before it."""
        rooms, start = self.rooms, self.start
        came_from: dict[str, str | None] = {start: None} if start and start in rooms else {}
        queue = list(came_from)
        for key in queue:
            for door in () if rooms[key].is_exit else rooms[key].doors:
                if door in rooms and door not in came_from:
                    came_from[door] = key
                    queue.append(door)
        return came_from

    def place_rooms(self, played: Mapping[str, Cell]) -> None:
        """Gives every room an `xy` of its own. `played` is the game's layout, if it has one."""
        given = {key: cell for key, room in self.rooms.items() if (cell := _given_cell(room))}
        if played and not given:
            left, top = (min(axis) - _MARGIN for axis in zip(*played.values(), strict=True))
            given = {key: (x - left, y - top) for key, (x, y) in played.items()}
        placed = {key: cell for cell, key in {it: key for key, it in given.items()}.items()}
        for key in {**self.search(), **self.rooms}:
            if key not in placed:
                near = [placed[door] for door in self.rooms[key].doors if door in placed]
                placed[key] = _nearest_free(near or [(5, 3)], {*placed.values()})
            _set(self.rooms[key].table, "xy", list(placed[key]))


def _given_cell(room: Room) -> Cell | None:
    """Files and drafts with no `xy` may have `x` and `y`, which only the editor reads."""
    given = _get(room.table, "xy") or [room.table.get("x"), room.table.get("y")]
    match list(map(_number_in, given)) if isinstance(given, list) else None:
        case [int(x), int(y)] if 0 <= x < _FARTHEST and 0 <= y < _FARTHEST:
            return x, y
    return None


def _nearest_free(near: list[Cell], taken: set[Cell]) -> Cell:
    reach = math.isqrt(len(taken)) + 1
    around = (range(max(0, at - reach), at + reach + 1) for at in near[0])
    free = {(x, y) for x, y in itertools.product(*around)} - taken
    return min(free, key=lambda cell: (sum(math.dist(cell, it) for it in near), cell))
