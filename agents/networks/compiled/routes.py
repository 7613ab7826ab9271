"""The instruction that finds the routes over a board, and draws them as more planes.

It reads only the observation, and has no weights. Convolutions cost more, and a route may be longer
than they see.
"""

from enum import IntEnum, auto
from itertools import product
from typing import Annotated

from ....core.compile.bit_sets import members
from ....core.compile.compiler import rule
from ....core.compile.lanes import LANES, Lanes, add_lanes, to_f32
from ....core.compile.memory import clear, copy, local, local_ints, part
from ....core.compile.records import Array, Record, f32
from ....core.grids import NOWHERE, downhill, flood
from .instructions import Instruction

MOST_CELLS = 255
MOST_WIDTH = 31  # so that a row of cells is the bits of one number

_HALF_NEARNESS = 12  # steps from a base
_REACH = 2  # of `EXPOSURE`, with rounded corners
_STEPS_IN_REACH = tuple(
    (down, across)
    for down, across in product(range(-_REACH, _REACH + 1), repeat=2)
    if abs(down) + abs(across) < 2 * _REACH
)


class Added(IntEnum):
    """The new planes. After them comes one for each guard."""

    ROUTE = 0  # a quarter for each gate whose walkers pass
    COMING = auto()  # how much of the next wave will pass
    NEARNESS = auto()  # to the base, along a route
    FLIGHT = auto()
    # How much route is near. Its overlap with the towers tells the value how well they stand.
    EXPOSURE = auto()
    EAST = auto()  # ... how much more of that lies east than west
    SOUTH = auto()


class Given(IntEnum):
    """The instruction's table. After these come each guard's plane and reach."""

    WIDTH = 0
    GATE = auto()  # a plane
    BASE = auto()
    WALKED = auto()  # a bit for each plane
    BLOCKING = auto()
    FLOWN = auto()
    WAVE_AT = auto()  # in the observation: a table whose first columns count by gate
    WAVE_ROWS = auto()
    WAVE_WIDTH = auto()
    GATES = auto()


class _Padded(Record):
    """A board with `_REACH` empty cells all round. One that is a cell wide needs the most room."""

    shares: Annotated[Array[f32], (MOST_CELLS + 2 * _REACH) * (1 + _REACH) + _REACH + LANES]


_ADDED, _GIVEN = len(Added), len(Given)


@rule
def routes(
    it: Instruction, memory: Array[float], observation: Array[float], table: Array[int]
) -> None:
    """`one` has the observed planes, of `size` cells each, and `out` gets the new ones."""
    board, out = part(memory, it.one.at, it.one.width), part(memory, it.out.at, it.out.width)
    cells, guards = it.size, len(out) // it.size - _ADDED
    given = part(table, it.table_at, _GIVEN + 2 * guards)
    width, gates = given[Given.WIDTH], part(board, given[Given.GATE] * cells, cells)
    on_foot, in_air = part(local_ints(MOST_CELLS), 0, cells), part(local_ints(MOST_CELLS), 0, cells)
    base = _find_steps(on_foot, board, given, given[Given.WALKED], given[Given.BLOCKING])
    if given[Given.FLOWN]:
        _find_steps(in_air, board, given, given[Given.FLOWN], 0)
    clear(out)
    room = local_ints(MOST_CELLS)
    for gate in range(cells if base != NOWHERE else 0):
        if gates[gate] == 0:
            continue
        route, coming = (
            _follow(room, on_foot, gate, width),
            _coming(observation, given, gates[gate]),
        )
        for cell in route:
            out[Added.ROUTE * cells + cell] += 0.25
            out[Added.COMING * cells + cell] += coming
            out[Added.NEARNESS * cells + cell] = _HALF_NEARNESS / (_HALF_NEARNESS + on_foot[cell])
        for guard in range(guards):
            plane, reach = given[_GIVEN + 2 * guard], given[_GIVEN + 2 * guard + 1]
            gap = 1 / (1 + _total_near(part(board, plane * cells, cells), route, reach, width))
            gaps = part(out, (_ADDED + guard) * cells, cells)
            for cell in route:
                gaps[cell] = max(gaps[cell], gap)
        if given[Given.FLOWN]:
            route = _follow(room, in_air, gate, width)
        else:
            route = _straight(room, gate, base, width)
        for cell in route:
            out[Added.FLIGHT * cells + cell] = 1.0
    _expose(out, cells, width)


@rule
def _expose(out: Array[float], cells: int, width: int) -> None:
    shares, pitch = local(_Padded).shares, width + _REACH
    for row in range(cells // width):
        first = (row + _REACH) * pitch + _REACH
        for column, passing in enumerate(part(out, Added.ROUTE * cells + row * width, width)):
            shares[first + column] = (to_f32(1 / 16) + passing * to_f32(1 / 8)) * (passing != 0)
    for row in range(cells // width):
        for column in range(0, width, LANES):
            total, east, south = local(Lanes).values, local(Lanes).values, local(Lanes).values
            for down, across in _STEPS_IN_REACH:
                at = (row + _REACH + down) * pitch + column + _REACH + across
                add_lanes(total, shares, at, 1.0)
                add_lanes(east, shares, at, across / _REACH)
                add_lanes(south, shares, at, down / _REACH)
            first, count = row * width + column, min(LANES, width - column)
            copy(part(out, Added.EXPOSURE * cells + first, count), part(total, 0, count))
            copy(part(out, Added.EAST * cells + first, count), part(east, 0, count))
            copy(part(out, Added.SOUTH * cells + first, count), part(south, 0, count))


@rule
def _find_steps(
    steps: Array[int], board: Array[float], given: Array[int], over: int, blocking: int
) -> int:
    """Fills `steps` with the way to the nearest base. Returns a base, or `NOWHERE`."""
    cells, bases = len(steps), 0
    passable, queue = local_ints(MOST_CELLS), local_ints(MOST_CELLS)
    for index in range(len(board) // cells):
        plane = part(board, index * cells, cells)
        if (over | blocking) >> index & 1:
            mark = 2 if blocking >> index & 1 else 1
            for cell in range(cells):
                passable[cell] |= mark * (plane[cell] != 0)
    for cell in range(cells):
        passable[cell] = passable[cell] == 1
    for cell, is_base in enumerate(part(board, given[Given.BASE] * cells, cells)):
        if is_base:
            queue[bases] = cell
            bases += 1
    flood(steps, passable, given[Given.WIDTH], queue, bases)
    return queue[0] if bases else NOWHERE


@rule
def _follow(room: Array[int], steps: Array[int], cell: int, width: int) -> Array[int]:
    """The cells from `cell` to its base, in `room`."""
    count = 0
    while cell != NOWHERE:
        room[count], count = cell, count + 1
        cell = downhill(steps, cell, width)
    return part(room, 0, count)


@rule
def _straight(room: Array[int], start: int, end: int, width: int) -> Array[int]:
    x, y = start % width, start // width
    across, down = end % width - x, end // width - y
    steps = max(1, abs(across), abs(down))
    for step in range(steps + 1):
        row = y + (2 * step * down + steps) // (2 * steps)
        room[step] = row * width + x + (2 * step * across + steps) // (2 * steps)
    return part(room, 0, steps + 1)


@rule
def _coming(observation: Array[float], given: Array[int], mark: float) -> float:
    """A gate's `mark` is its number over the most gates that there can be."""
    gates, total = given[Given.GATES], to_f32(0.0)
    first = given[Given.WAVE_AT] + max(0, min(gates - 1, int(mark * gates - 0.5)))
    for row in range(given[Given.WAVE_ROWS]):
        total += observation[first + row * given[Given.WAVE_WIDTH]]
    return total / 2


@rule
def _total_near(plane: Array[float], route: Array[int], reach: int, width: int) -> float:
    """The sum of `plane` over the cells that are at most `reach` across and down from `route`."""
    near, total, height = local_ints(MOST_CELLS), to_f32(0.0), len(plane) // width
    for cell in route:
        x, y = cell % width, cell // width
        columns = (2 << min(width - 1, x + reach)) - (1 << max(0, x - reach))
        for row in range(max(0, y - reach), min(height, y + reach + 1)):
            near[row] |= columns
    for row in range(height):
        for x in members(near[row]):
            total += abs(plane[row * width + x])
    return total
