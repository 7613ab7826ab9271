"""Draws a map of the rooms that the player has seen, and says what lies behind each door.

It reads only the observation, and has no weights. A GRU learns the way back, but not which rooms it
has left out, nor how many turns a detour takes.
"""

import ctypes
from typing import Annotated, Any

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.memory import clear, copy, fill, local_ints, part
from ...core.compile.records import Array, Record, f32, i8, i16, i64, view
from ...core.errors import InputError
from ...core.observe.layout import Layout
from ...core.observe.rows import Row, as_row, columns_of

DOORS, MAP = "doors", "map"

_MOST_ROOMS, _SIDES = 64, 4  # a full map is begun again
_FAR = 100  # in steps
_HALF_TURNS = 16  # at which the observed `turns_left` is a half
_FADING = 0.75  # of a room's weight, with each step to it


class _SeenDoor(Row):
    present: float
    daylight: float
    glint: float
    growl: float
    came_from: float
    east: float
    south: float


class _Trip(Row):
    """A walk that ends at the exit, if the way there is known."""

    known: float
    length: float
    in_time: float  # 1 if the torch lasts, and -1 if not
    few_spare: float  # the turns that would be left, on a fine scale
    many_spare: float  # ... and on a coarse one


class _Unexplored(Row):
    """The rooms with one sign that have been seen, but not entered."""

    amount: float  # far ones count for less
    # The rest are of the nearest.
    nearness: float
    blank_sides: float
    trip: _Trip


class _Behind(Row):
    """What can be reached from a room. For a door, that is without coming back through it."""

    visited: float
    trip: _Trip
    plain: _Unexplored
    glint: _Unexplored
    growl: _Unexplored


class _Room(Record):
    x: i16
    y: i16
    sign: i8  # 0 for none, 1 for a glint, and 2 for a growl
    is_exit: bool
    visited: bool
    doors: Annotated[Array[i8], _SIDES]  # by side: the room there, or 0


class _Notes(Record):
    """One seat's map. Its rooms count from 1, so that 0 means none."""

    count: i8
    here: i8
    was_free: bool  # so that its last action was to take a door
    rooms: Annotated[Array[_Room], _MOST_ROOMS + 1]


class _Shape(Record):
    size: i64  # of an observation
    doors: i64  # its first rows
    fighting_at: i64
    turns_left_at: i64


NOTES_SIZE = ctypes.sizeof(_Notes)

_SEEN, _BEHIND = len(columns_of(_SeenDoor)), len(columns_of(_Behind))
_PLACES = _MOST_ROOMS + 1


class RoomMap:
    """Its `layout` has more columns for each door, and a last part about this room."""

    def __init__(self, layout: Layout) -> None:
        places = {
            column: it.slice.start + at
            for it in layout.values()
            for at, column in enumerate(it.names)
        }
        first, doors = next(iter(layout.items()))
        if (first, doors.axes[-1]) != (DOORS, columns_of(_SeenDoor)):
            raise InputError("network.room_map is for Treasure Dungeon, with --no-hints.")
        shape = layout.size, doors.shape[0], places["fighting"], places["turns_left"]
        self._shape: Any = np.array(shape, np.int64)
        parts = {name: [*map(_axis, it.axes, it.shape)] for name, it in layout.items()}
        parts[DOORS][-1] = columns_of(_SeenDoor) + columns_of(_Behind)
        self.layout = Layout(**parts, **{MAP: _Behind})

    def look(self, observations: np.ndarray, notes: np.ndarray) -> np.ndarray:
        """Observations in the wider `layout`. It adds to `notes`."""
        out = np.zeros((len(observations), self.layout.size), np.float32)
        _look(self._shape, notes, observations, out)
        return out


def _axis(names: tuple[str, ...], length: int) -> tuple[str, ...] | int:
    return names or length


@kernel("the networks")
def _look(shape: _Shape, all_notes: Array[i8], observations: Array[f32], out: Array[f32]) -> None:
    size, of_doors = shape.size + (shape.doors + 1) * _BEHIND, shape.doors * _SEEN
    for row in range(len(observations) // shape.size):
        seen, wide = part(observations, row * shape.size, shape.size), part(out, row * size, size)
        notes = view(_Notes, part(all_notes, row * NOTES_SIZE, NOTES_SIZE))
        _note(notes, part(seen, 0, of_doors))
        notes.was_free = not seen[shape.fighting_at]
        to_exit, left = local_ints(_PLACES), min(seen[shape.turns_left_at], 0.99)  # 1 with no torch
        _measure(notes, _exit_of(notes), 0, to_exit)
        turns = int(_HALF_TURNS * left / (1 - left) + 0.5) if left > 0 else 0
        for index in range(shape.doors):
            door, columns = part(seen, index * _SEEN, _SEEN), part(wide, 0, _SEEN + _BEHIND)
            wide = part(wide, len(columns), len(wide) - len(columns))
            copy(columns, door)
            if as_row(_SeenDoor, door).present:
                first = notes.rooms[notes.here].doors[_side_of(as_row(_SeenDoor, door))]
                behind = as_row(_Behind, part(columns, _SEEN, _BEHIND))
                _describe(notes, first, to_exit, turns, behind)
        copy(wide, part(seen, of_doors, shape.size - of_doors))
        whole = as_row(_Behind, part(wide, shape.size - of_doors, _BEHIND))
        _describe(notes, notes.here, to_exit, turns, whole)


@rule
def _side_of(door: _SeenDoor) -> int:
    """Opposite sides differ only in their last bit."""
    return int(door.east > 0) if door.east else 2 + int(door.south > 0)


@rule
def _note(notes: _Notes, doors: Array[float]) -> None:
    """The door that it came from shows which way the player has moved."""
    if notes.count == 0 or notes.count > _MOST_ROOMS - _SIDES:
        clear(notes)
        notes.count = notes.here = 1
    for at in range(0, len(doors), _SEEN):
        door = as_row(_SeenDoor, part(doors, at, _SEEN))
        if door.came_from and notes.was_free:
            notes.here = notes.rooms[notes.here].doors[_side_of(door) ^ 1] or notes.here
    here = notes.rooms[notes.here]
    here.visited = True
    for at in range(0, len(doors), _SEEN):
        door = as_row(_SeenDoor, part(doors, at, _SEEN))
        if door.present:
            side = _side_of(door)
            near = here.doors[side] or _room_beside(notes, here, side, True)
            here.doors[side], notes.rooms[near].doors[side ^ 1] = near, notes.here
            notes.rooms[near].sign = 2 if door.growl else int(door.glint != 0)
            notes.rooms[near].is_exit = door.daylight != 0


@rule
def _room_beside(notes: _Notes, room: _Room, side: int, add: bool) -> int:
    """Whether or not a door leads there. Where the map is blank, it adds a room or gives 0."""
    step = 2 * (side & 1) - 1
    x, y = room.x + step * (side < 2), room.y + step * (side >= 2)
    for index in range(1, notes.count + 1):
        if notes.rooms[index].x == x and notes.rooms[index].y == y:
            return index
    if not add:
        return 0
    notes.count += 1
    notes.rooms[notes.count].x, notes.rooms[notes.count].y = x, y
    return notes.count


@rule
def _exit_of(notes: _Notes) -> int:
    for index in range(1, notes.count + 1):
        if notes.rooms[index].is_exit:
            return index
    return 0


@rule
def _measure(notes: _Notes, start: int, barred: int, steps: Array[int]) -> None:
    """The steps from `start` to each room, through visited ones other than `barred`."""
    queue, done, queued = local_ints(_PLACES), 0, 1
    fill(steps, _FAR)
    queue[0], steps[start] = start, 0
    while done < queued:
        index, done = queue[done], done + 1
        room = notes.rooms[index]
        for near in room.doors:
            if near and near != barred and steps[near] == _FAR:
                steps[near] = steps[index] + 1
                queue[queued] = near
                queued += notes.rooms[near].visited


@rule
def _describe(notes: _Notes, first: int, to_exit: Array[int], turns: int, out: _Behind) -> None:
    """`first` is the room behind a door, or the player's own."""
    steps, nearest, walked = local_ints(_PLACES), local_ints(3), int(first != notes.here)
    if notes.rooms[first].visited:
        _measure(notes, first, notes.here, steps)
    else:
        fill(steps, _FAR)
        steps[first] = 0
    out.visited = notes.rooms[first].visited
    _write_trip(walked + to_exit[first], turns, out.trip)
    for index in range(1, notes.count + 1):
        room = notes.rooms[index]
        if room.visited or room.is_exit or steps[index] == _FAR:
            continue
        row = out.plain if room.sign == 0 else out.glint if room.sign == 1 else out.growl
        row.amount += _FADING ** steps[index] / 2
        other = nearest[room.sign]
        if not other or (steps[index], to_exit[index]) < (steps[other], to_exit[other]):
            nearest[room.sign], row.nearness, row.blank_sides = index, 2 / (2 + steps[index]), 0.0
            _write_trip(walked + steps[index] + to_exit[index], turns, row.trip)
            for side in range(_SIDES):
                row.blank_sides += (_room_beside(notes, room, side, False) == 0) / _SIDES


@rule
def _write_trip(steps: int, turns: int, out: _Trip) -> None:
    if steps < _FAR:
        spare = turns - steps
        out.known, out.length, out.in_time = 1.0, steps / 16, 1.0 if spare >= 0 else -1.0
        out.few_spare, out.many_spare = min(max(spare, 0), 6) / 6, min(max(spare, 0), 24) / 24
