"""Finds the way to each thing that is observed, and notes where the player has been.

It reads only the observation, and has no weights. A small network learns neither of these from a
few million steps, and without them it walks into walls, or back to a place that it has searched.
"""

import ctypes
import math
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.memory import fill, local_ints, lowest_bit, part
from ...core.compile.records import Array, Record, f32, i8, i16, i32, i64, view
from ...core.errors import InputError
from ...core.observe.layout import Layout, Part
from ...core.observe.rows import Row, as_row, columns_of
from .recipe import Navigation

BEARING = ("east", "south", "nearness")

_SIDE = 15  # tiles of the window in which ways are found. Beyond it, all ground counts as open.
_CELLS, _CENTRE, _EDGE = _SIDE * _SIDE, _SIDE * _SIDE // 2, 64
_TILES, _MOST_FOLLOWED, _MARKS = 2048, 16, 6  # the most that are noted
_FAR, _LONG_WAY, _NEAR = 1000, 32, 2  # in steps
_LAST_STEP = (1 << 15) - 1
_FASTEST = 1.5  # tiles in a step. A longer jump is taken for another thing.
_SLOWING = 0.9  # of a lost thing's pace, in each step
_SLACK = 0.002  # of a tile, so that rounding moves no point across a tile's edge
# The eight moves, with the diagonal ones first, since those are preferred.
_EAST = (1, -1, -1, 1, 1, 0, -1, 0)
_SOUTH = (1, 1, -1, -1, 0, 1, 0, -1)
_MOVES = len(_EAST)


class Way(Row):
    """What is added to a thing's row."""

    east: float  # the first move of the shortest way to it
    south: float
    length: float
    ahead: float  # whether the last step went that way
    visited: float
    lately: float  # falls from 1 after a visit, or after a followed thing was last seen
    marks: Annotated[Array[float], tuple(f"mark_{it}" for it in range(_MARKS))]


class Around(Row):
    """What is added to the trunk's inputs."""

    moved_east: float
    moved_south: float
    room: Annotated[Array[float], tuple(f"room_{it}" for it in range(_MOVES))]


class _Sighting(Record):
    x: f32
    y: f32
    east: f32  # how far it went in a step
    south: f32
    step: i32


class _Notes(Record):
    """One seat's memory. Its steps count from 1, so that 0 means never."""

    own: _Sighting
    followed: Annotated[Array[_Sighting], _MOST_FOLLOWED]
    visited_at: Annotated[Array[i16], _TILES]
    marks: Annotated[Array[i8], _TILES]  # a bit for each column of what was last seen there


class _Ways(Record):
    """From the player to each cell of the window. `firsts` has a bit for each best first move."""

    steps: Annotated[Array[i32], _CELLS]
    firsts: Annotated[Array[i32], _CELLS]
    # The same for the open cells on the window's edge, through which longer ways lead.
    edge_x: Annotated[Array[i32], _EDGE]
    edge_y: Annotated[Array[i32], _EDGE]
    edge_steps: Annotated[Array[i32], _EDGE]
    edge_firsts: Annotated[Array[i32], _EDGE]


class _Shape(Record):
    size: i64  # of an observation
    x_at: i64
    y_at: i64
    solid_at: i64  # the window's first cell
    stride: i64  # from one of its rows to the next
    width: i64  # of the field, in tiles
    height: i64
    half_nearness: i64


NOTES_SIZE, WAY_SIZE, AROUND_SIZE = (
    ctypes.sizeof(_Notes),
    len(columns_of(Way)),
    len(columns_of(Around)),
)
_WAYS_SIZE = ctypes.sizeof(_Ways)


def bearing_in(table: Part) -> int | None:
    """The first of a table's columns `BEARING`."""
    names = [name.removeprefix("bearing_") for name in table.axes[-1]]
    return next((at for at in range(len(names)) if tuple(names[at : at + 3]) == BEARING), None)


class Navigator:
    """Adds a `Way` to each row of the tables that have bearings."""

    def __init__(self, layout: Layout, entities: list[str], recipe: Navigation) -> None:
        found = {name: bearing_in(layout[name]) for name in entities}
        self.tables = {name: at for name, at in found.items() if at is not None}
        self._marked = recipe.marked
        for name in filter(None, (recipe.marked, *recipe.followed)):
            if name not in self.tables:
                raise InputError(
                    f"network.navigation: {name!r:.60} must be a table of network.entities, with "
                    f"the columns {', '.join(BEARING)}."
                )
        self._shape: Any = _shape_of(layout, recipe)
        followed: list[int] = []  # where each one's bearing is in an observation
        self._sightings = {}  # by table: for each row, its place among the followed, or -1
        for name, column in self.tables.items():
            places = layout.take(np.arange(layout.size), name)[..., column]
            self._sightings[name] = rows = np.full(places.size, -1)
            every = places.shape[1] if places.ndim > 1 else 1  # so that it is the first of a kind
            for row in range(0, places.size if name in recipe.followed else 0, every):
                if len(followed) < _MOST_FOLLOWED:
                    rows[row] = len(followed)
                    followed.append(places.flat[row])
        self._followed = np.array(followed, np.int64)

    def look(self, observations: np.ndarray, notes: np.ndarray) -> "Look":
        """It adds to `notes`."""
        look = Look(
            observations.copy(),
            np.empty((len(notes), AROUND_SIZE), np.float32),
            np.zeros((len(notes), _WAYS_SIZE), np.int8),
        )
        _look_around(self._shape, self._followed, notes, *look)
        return look

    def describe(self, look: "Look", notes: np.ndarray, tables: Mapping[str, Any]) -> None:
        """Fills the last columns of `tables`, which were read from `look`. It adds to `notes`."""
        # The marks are noted first, so that the other tables have this step's.
        for name in sorted(self.tables, key=lambda it: it != self._marked):
            counts, numbers, inputs = tables[name]
            things = counts, self._sightings[name][numbers], inputs, inputs.shape[1]
            _describe(
                self._shape, notes, look.ways, *things, self.tables[name], name == self._marked
            )


class Look(NamedTuple):
    """Each has a row for each seat."""

    observations: np.ndarray  # with the bearings of the followed things that are out of sight
    around: np.ndarray
    ways: np.ndarray


def _shape_of(layout: Layout, recipe: Navigation) -> np.ndarray:
    """A `_Shape`."""
    body = next((it for it in layout.values() if it.axes[1:] == () and "x" in it.names), None)
    ground = next((it for it in layout.values() if "solid" in it.names), None)
    if not (body and "y" in body.names and ground and min(ground.shape[1:], default=0) >= _SIDE):
        raise InputError(
            "network.navigation needs the player's x and y, and a plane `solid` around the player, "
            f"with at least {_SIDE} tiles to a side."
        )
    _, rows, stride = ground.shape
    top = ground.names.index("solid") * rows + (rows - _SIDE) // 2
    place = (body.slice.start + body.names.index(it) for it in "xy")
    solid = ground.slice.start + top * stride + (stride - _SIDE) // 2, stride
    return np.array([layout.size, *place, *solid, *recipe.field, recipe.half_nearness], np.int64)


@kernel("the networks")
def _look_around(
    shape: _Shape,
    followed: Array[i64],
    all_notes: Array[i8],
    observations: Array[f32],
    out: Array[f32],
    found: Array[i8],
) -> None:
    for row in range(len(observations) // shape.size):
        seen = part(observations, row * shape.size, shape.size)
        notes = view(_Notes, part(all_notes, row * NOTES_SIZE, NOTES_SIZE))
        ways, own = view(_Ways, part(found, row * _WAYS_SIZE, _WAYS_SIZE)), notes.own
        x = (seen[shape.x_at] + 1) * shape.width / 2 + _SLACK
        y = (seen[shape.y_at] + 1) * shape.height / 2 + _SLACK
        around = as_row(Around, part(out, row * AROUND_SIZE, AROUND_SIZE))
        _sight(own, x, y, min(own.step + 1, _LAST_STEP))
        around.moved_east, around.moved_south = own.east, own.south
        for index, at in enumerate(followed):
            _follow(shape, own, notes.followed[index], part(seen, at, len(BEARING)))
        solid = part(seen, shape.solid_at, (_SIDE - 1) * shape.stride + _SIDE)
        _flood(solid, shape.stride, ways)
        for move in range(_MOVES):
            reached = 0
            for cell in range(_CELLS):
                reached += ways.firsts[cell] >> move & 1
            around.room[move] = reached / _CELLS


@rule
def _distance(shape: _Shape, bearing: Array[float]) -> float:
    return shape.half_nearness / bearing[2] - shape.half_nearness


@rule
def _sight(last: _Sighting, x: float, y: float, step: int) -> None:
    if step == last.step + 1:  # after a gap, it keeps the pace that it had
        same = last.step > 0 and max(abs(x - last.x), abs(y - last.y)) < _FASTEST
        last.east, last.south = (x - last.x) * same, (y - last.y) * same
    last.x, last.y, last.step = x, y, step


@rule
def _follow(shape: _Shape, own: _Sighting, last: _Sighting, bearing: Array[float]) -> None:
    """A thing that is out of sight goes on as it went, until the player finds its place empty."""
    if bearing[2] > 0:
        distance = _distance(shape, bearing)
        _sight(last, own.x + bearing[0] * distance, own.y + bearing[1] * distance, own.step)
    elif last.step:
        last.x, last.y = last.x + last.east, last.y + last.south
        last.east, last.south = last.east * _SLOWING, last.south * _SLOWING
        east, south = last.x - own.x, last.y - own.y
        distance = math.sqrt(east * east + south * south)
        if distance < _NEAR and abs(last.east) + abs(last.south) < 0.2:
            last.step = 0
        else:
            bearing[0], bearing[1] = east / (distance + _SLACK), south / (distance + _SLACK)
            bearing[2] = shape.half_nearness / (shape.half_nearness + distance)


@rule
def _flood(solid: Array[float], stride: int, ways: _Ways) -> None:
    """Breadth first. A solid cell is reached too, since a thing may stand on it, but not passed."""
    steps, firsts, queue, queued, edges = ways.steps, ways.firsts, local_ints(_CELLS), 1, 0
    fill(steps, _FAR)
    fill(ways.edge_steps, _FAR)
    queue[0], steps[_CENTRE] = _CENTRE, 0
    for done in range(_CELLS):
        if done == queued:
            break
        cell = queue[done]
        y, x, further = cell // _SIDE, cell % _SIDE, steps[cell] + 1
        if solid[y * stride + x] and done:
            continue
        if further == 3 and firsts[cell] & firsts[cell] - 1:  # no corner is cut on the way here
            firsts[cell] |= 1 << _diagonal(x - _SIDE // 2, y - _SIDE // 2)
        if min(x, y) == 0 or max(x, y) == _SIDE - 1:
            ways.edge_x[edges], ways.edge_y[edges] = x, y
            ways.edge_steps[edges], ways.edge_firsts[edges] = steps[cell], firsts[cell]
            edges += 1
        for move in range(_MOVES // 2, _MOVES):
            if 0 <= x + _EAST[move] < _SIDE and 0 <= y + _SOUTH[move] < _SIDE:
                near = cell + _EAST[move] + _SOUTH[move] * _SIDE
                if steps[near] == _FAR:
                    queue[queued], steps[near], queued = near, further, queued + 1
                if steps[near] == further:
                    firsts[near] |= firsts[cell] if done else 1 << move


@rule
def _diagonal(east: int, south: int) -> int:
    return (0 if east > 0 else 1) if south > 0 else (3 if east > 0 else 2)


@kernel("the networks")
def _describe(
    shape: _Shape,
    all_notes: Array[i8],
    found: Array[i8],
    counts: Array[i64],
    sightings: Array[i64],
    table: Array[f32],
    width: i64,
    bearing_at: i64,
    marked: bool,
) -> None:
    item = 0
    for row in range(len(counts)):
        notes = view(_Notes, part(all_notes, row * NOTES_SIZE, NOTES_SIZE))
        ways, own = view(_Ways, part(found, row * _WAYS_SIZE, _WAYS_SIZE)), notes.own
        for _ in range(counts[row]):
            thing, sighting = part(table, item * width, width), sightings[item]
            bearing = part(thing, bearing_at, len(BEARING))
            way, item = as_row(Way, part(thing, width - WAY_SIZE, WAY_SIZE)), item + 1
            if not bearing[2] > 0:
                continue
            distance = _distance(shape, bearing)
            x, y = _tile(own.x + bearing[0] * distance), _tile(own.y + bearing[1] * distance)
            steps = _find_way(ways, x - _tile(own.x), y - _tile(own.y), bearing, way)
            way.ahead = way.east * own.east + way.south * own.south
            tile = (y * shape.width + x) % _TILES
            if marked:
                notes.marks[tile] = _marks_of(part(thing, 0, width - WAY_SIZE), bearing_at)
            if sighting >= 0:
                way.lately = 8 / (8 + own.step - notes.followed[sighting].step)
            else:
                notes.visited_at[tile] = own.step if steps <= 1 else notes.visited_at[tile]
                _recall(notes, tile, way)


@rule
def _tile(place: float) -> int:
    """Any number gives a tile, since an observation may come from anywhere."""
    return int(min(place, _TILES)) if place > 0 else 0


@rule
def _find_way(ways: _Ways, east: int, south: int, bearing: Array[float], way: Way) -> int:
    """Writes the way to the tile so far east and south. Returns its steps."""
    x, y, steps, firsts = east + _SIDE // 2, south + _SIDE // 2, _FAR, 0
    if 0 <= x < _SIDE and 0 <= y < _SIDE:
        steps, firsts = ways.steps[y * _SIDE + x], ways.firsts[y * _SIDE + x]
    if steps == _FAR:
        totals = local_ints(_EDGE)
        for at in range(_EDGE):
            totals[at] = ways.edge_steps[at] + abs(x - ways.edge_x[at]) + abs(y - ways.edge_y[at])
            steps = min(steps, totals[at])
        for at in range(_EDGE):
            firsts |= ways.edge_firsts[at] * (totals[at] == steps < _FAR)
    way.east, way.south = bearing[0], bearing[1]
    if steps > 1 and firsts:
        move = lowest_bit(firsts)
        unit = 0.5**0.5 if move < _MOVES // 2 else 1.0
        way.east, way.south = _EAST[move] * unit, _SOUTH[move] * unit
    way.length = min(steps, 3 * _LONG_WAY) / _LONG_WAY
    return steps


@rule
def _marks_of(columns: Array[float], bearing_at: int) -> int:
    """A bit for each of the first columns after the bearing."""
    marks, first = 0, bearing_at + len(BEARING)
    for mark in range(min(_MARKS, len(columns) - first)):
        marks |= (columns[first + mark] > 0.5) << mark
    return marks


@rule
def _recall(notes: _Notes, tile: int, way: Way) -> None:
    if notes.visited_at[tile]:
        way.visited, way.lately = 1.0, 50 / (50 + notes.own.step - notes.visited_at[tile])
    for mark in range(_MARKS):
        way.marks[mark] = notes.marks[tile] >> mark & 1
