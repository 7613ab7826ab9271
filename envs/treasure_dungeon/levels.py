"""Dungeon files: read in any common spelling, checked, and written in one form."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

from pydantic import BaseModel, ConfigDict, model_serializer

from ...core.errors import InputError, hint
from .positions import Doors, Place, place_rooms
from .state import CHESTS, MAX_DOORS, MAX_ROOMS, MONSTERS, Content
from .view import DungeonView, RoomId, RoomView

MAX_ID_LENGTH = 40
MAP_SIDE = 4096  # of the grid on which a file may place its rooms

_ROOM_KEYS = ("id", "type", "exit", "chest", "monster", "roomids", "xy")
_KINDS = {"empty": "empty", "treasure": "treasure", "chest": "treasure", "monster": "monster"}
# By a room's type: the key of what it holds, the key of the grade in that, and the grades.
_CONTENT_KEYS = {"treasure": ("chest", "rarity", CHESTS), "monster": ("monster", "type", MONSTERS)}
_BOOLEANS = {"true": True, "yes": True, "1": True, "1.0": True}
_BOOLEANS |= {"false": False, "no": False, "0": False}


class LevelRoom(NamedTuple):
    """A room as a file gives it."""

    id: RoomId
    content: Content
    exit: bool
    doors: tuple[RoomId, ...]
    xy: Place | None = None

    def to_plain(self) -> RoomView:
        kind, holding = "empty", {}
        for name, (key, grade_key, grades) in _CONTENT_KEYS.items():
            if self.content in grades.values():
                kind, holding = name, {key: {grade_key: self.content.grade}}
        head = {"id": self.id, "type": kind, "exit": self.exit}
        place = {"xy": list(self.xy)} if self.xy else {}
        return cast(RoomView, {**head, **holding, "roomIds": list(self.doors), **place})


class Level(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    rooms: tuple[LevelRoom, ...]  # by id, lowest first
    start: RoomId | None = None  # only if the file names one

    @property
    def first_room(self) -> RoomId:
        if self.start is not None:
            return self.start
        return next(room.id for room in self.rooms if not room.exit)

    @property
    def start_index(self) -> int:
        return [room.id for room in self.rooms].index(self.first_room)

    def door_indexes(self) -> Doors:
        """By room, the indexes of the rooms that it leads to."""
        indexes = {room.id: index for index, room in enumerate(self.rooms)}
        return tuple(tuple(indexes[door] for door in room.doors) for room in self.rooms)

    def positions(self) -> tuple[Place, ...]:
        """By room, its x and y on a map, counted from the start."""
        if start := self.rooms[self.start_index].xy:
            places = (room.xy for room in self.rooms if room.xy)
            return tuple((x - start[0], y - start[1]) for x, y in places)
        return place_rooms(self.door_indexes(), self.start_index)

    @model_serializer(return_type=dict[str, Any])
    def to_plain(self) -> DungeonView:
        """The file format."""
        rooms = {str(room.id): room.to_plain() for room in self.rooms}
        return {"rooms": rooms} if self.start is None else {"start": self.start, "rooms": rooms}


def parse_level(data: dict[str, Any], source: object, config: object = None) -> Level:
    try:
        table = _known_keys(data, "the file", ("rooms", "start"))
        rooms = _read_rooms(table.get("rooms"))
        _check_doors(rooms)
        _check_places(rooms)
        start = None if table.get("start") is None else _read_id(table["start"], "start")
        in_order = sorted(rooms.values(), key=lambda room: (isinstance(room.id, str), room.id))
        level = Level.model_construct(rooms=tuple(in_order), start=start)
        _check_way_out(level, rooms)
    except InputError as error:
        raise InputError(f"{source}: {error}".rstrip()) from None
    return level


def _known_keys(table: Any, place: str, keys: tuple[str, ...]) -> dict[str, Any]:
    """The `keys` of an object, however they are spelt: `roomIds`, `ROOMIDS` or `room_ids`."""
    if not isinstance(table, Mapping):
        raise InputError(f"{place} should be an object in braces, not {table!r:.40}.")
    found: dict[str, Any] = {}
    for key, value in table.items():
        folded = re.sub(r"[\s_-]", "", str(key)).casefold()
        if folded in found and found[folded] != value:
            raise InputError(f"{place} gives {key!r} twice, in different spellings.")
        if folded in keys:
            found[folded] = value
    return found


def _read_id(value: Any, place: str) -> RoomId:
    """A whole number, however it is written, or else a short name."""
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        text = "" if isinstance(value, int) and value.bit_length() > 128 else str(value).strip()
        if 0 < len(text) <= MAX_ID_LENGTH and text.isprintable():
            if number := re.fullmatch(r"([-+]?\d+)(\.0*)?", text):
                return int(number[1])
            if isinstance(value, str):
                return text
    shown = "so large a number" if isinstance(value, int) and value > 1 else f"{value!r:.50}"
    raise InputError(
        f"{place}: an id is a whole number or a name of up to {MAX_ID_LENGTH} characters, "
        f"not {shown}."
    )


def _read_rooms(listed: Any) -> dict[RoomId, LevelRoom]:
    if not listed or not isinstance(listed, Mapping | list):
        raise InputError('there are no rooms. A dungeon looks like {"rooms": {"1": {...}, ...}}.')
    if len(listed) > MAX_ROOMS:
        raise InputError(f"there are {len(listed):,} rooms, and the limit is {MAX_ROOMS:,}.")
    rooms: dict[RoomId, LevelRoom] = {}
    keyed = isinstance(listed, Mapping)
    for key, entry in listed.items() if isinstance(listed, Mapping) else enumerate(listed, 1):
        if keyed:
            key = _read_id(key, "rooms")
        place = f"room {key}" if keyed else f"item {key} of rooms"
        fields = _known_keys(entry, place, _ROOM_KEYS)
        room_id = _read_id(fields.get("id", key if keyed else None), place)
        if keyed and room_id != key:
            raise InputError(f"{place} has the id {room_id}. Its key and its id must agree.")
        if room_id in rooms:
            raise InputError(f"room {room_id} appears twice.")
        rooms[room_id] = _read_room(room_id, fields)
    return rooms


def _read_room(room_id: RoomId, fields: dict[str, Any]) -> LevelRoom:
    place = f"room {room_id}"
    held = [kind for kind, (key, *_) in _CONTENT_KEYS.items() if fields.get(key)]
    word = str(fields.get("type") or (held[0] if held else "empty")).strip().casefold()
    if word != "exit" and word not in _KINDS:
        choices = ("empty", "treasure", "monster", "exit")
        raise InputError(f"{place} has the unknown type {word!r:.40}. {hint(word, choices)}")
    kind = _KINDS.get(word, "empty")
    for other in held:
        if other != kind:
            raise InputError(
                f"{place} has the type {word!r}, but holds a {_CONTENT_KEYS[other][0]}. "
                f"Remove that, or make the type {other!r}."
            )
    flag = _BOOLEANS.get(str(fields.get("exit") or False).strip().casefold())
    if flag is None:
        raise InputError(f"{place}: exit should be true or false, not {fields['exit']!r:.40}.")
    doors = fields.get("roomids")
    if not isinstance(doors, list | tuple):
        raise InputError(f'{place} needs a list of the rooms that it leads to: "roomIds": [2, 3].')
    if len(doors) > MAX_DOORS:
        raise InputError(f"{place} has {len(doors)} doors, and the limit is {MAX_DOORS}.")
    ids = tuple(_read_id(door, f"{place}, roomIds") for door in doors)
    content = _read_content(kind, fields, place)
    return LevelRoom(room_id, content, flag or word == "exit", ids, _read_xy(fields.get("xy")))


def _read_xy(value: Any) -> Place | None:
    """Its numbers may be written as an id's are."""
    with suppress(InputError):
        match [_read_id(it, "xy") for it in value] if isinstance(value, list | tuple) else None:
            case [int(x), int(y)] if 0 <= x < MAP_SIDE and 0 <= y < MAP_SIDE:
                return x, y
    return None


def _read_content(kind: str, fields: dict[str, Any], place: str) -> Content:
    if kind == "empty":
        return Content.EMPTY
    key, grade_key, grades = _CONTENT_KEYS[kind]
    grade = _known_keys(fields.get(key) or {}, f"{place}: {key}", (grade_key,)).get(grade_key)
    if grade is None:
        example = f'"{key}": {{"{grade_key}": "COMMON"}}'
        raise InputError(f"{place} has the type {kind!r}, so it needs a {key}: {example}.")
    word = str(grade).strip().upper()
    if word not in grades:
        raise InputError(
            f"{place} has the unknown {key} {grade_key} {grade!r:.40}. {hint(word, grades)}"
        )
    return grades[word]


def _check_doors(rooms: dict[RoomId, LevelRoom]) -> None:
    doors = [(room.id, door) for room in rooms.values() for door in room.doors]
    for room, door in doors:
        if door not in rooms:
            raise InputError(f"room {room} has a door to room {door}, which is missing.")
    for room, door in doors:
        if room not in rooms[door].doors:
            raise InputError(
                f"room {room} has a one-way door to room {door}. "
                f"Add {room} to the roomIds of room {door}."
            )


def _check_places(rooms: dict[RoomId, LevelRoom]) -> None:
    """Either no room has a place, or each has one of its own."""
    taken: dict[Place, RoomId] = {}
    for room in rooms.values() if any(it.xy for it in rooms.values()) else ():
        if room.xy is None:
            raise InputError(
                f'room {room.id} needs a place, since others have one: "xy": [2, 3], '
                f"with whole numbers from 0 to {MAP_SIDE - 1}."
            )
        if taken.setdefault(room.xy, room.id) != room.id:
            raise InputError(f"rooms {taken[room.xy]} and {room.id} have the same xy.")


def _check_way_out(level: Level, rooms: dict[RoomId, LevelRoom]) -> None:
    if level.start is not None and level.start not in rooms:
        raise InputError(f"start names room {level.start}, which is missing.")
    if level.start is not None and rooms[level.start].exit:
        raise InputError(f"start names room {level.start}, which is an exit.")
    if all(room.exit for room in level.rooms):
        raise InputError(
            f"there is nowhere to start: room {level.rooms[0].id} and all others are exits."
        )
    reached, waiting = {level.first_room}, [level.first_room]
    while waiting:
        room = rooms[waiting.pop()]
        if room.exit:
            return
        waiting += set(room.doors) - reached
        reached.update(room.doors)
    exits = [room.id for room in level.rooms if room.exit]
    advice = f"No doors lead on to room {exits[0]}." if exits else 'Give a room "exit": true.'
    raise InputError(f"no exit can be reached from the start, room {level.first_room}. {advice}")
