"""Moves walkers along the shortest routes, and finds the cells that must stay open."""

from ...core.compile.compiler import rule
from ...core.compile.memory import fill, local_ints
from ...core.compile.records import Array, Record, i16
from ...core.grids import NOWHERE, UNREACHABLE, downhill, neighbour
from .units import CELL
from .view import Route

MAX_CELLS = 160


class Walker(Record):
    x: i16
    y: i16
    target: i16  # it walks to the centre of this cell


@rule
def column_of(cell: int, width: int) -> int:
    """The mask tells the compiler that a cell is small and not negative, so it divides faster."""
    return (cell & 0xFF) % width


@rule
def row_of(cell: int, width: int) -> int:
    return (cell & 0xFF) // width


@rule
def centre_x(cell: int, width: int) -> int:
    return column_of(cell, width) * CELL + CELL // 2


@rule
def centre_y(cell: int, width: int) -> int:
    return row_of(cell, width) * CELL + CELL // 2


@rule
def cell_at(x: int, y: int, width: int) -> int:
    return y // CELL * width + x // CELL


@rule
def place_walker(walker: Walker, cell: int, width: int) -> None:
    walker.x, walker.y, walker.target = centre_x(cell, width), centre_y(cell, width), cell


@rule
def find_next_cells(onward: Array[int], distances: Array[int], width: int) -> None:
    """Fills `onward` with each cell's next cell, or `NOWHERE` at a base or with no route."""
    for cell in range(len(onward)):
        reached = distances[cell] != UNREACHABLE
        onward[cell] = downhill(distances, cell, width) if reached else NOWHERE


@rule
def walk(walker: Walker, onward: Array[int], width: int, stride: int) -> bool:
    """Moves `stride` along the route, centre to centre. True on reaching its end."""
    while True:
        x, y = centre_x(walker.target, width), centre_y(walker.target, width)
        gap = abs(x - walker.x) + abs(y - walker.y)
        if stride < gap:
            across = max(-stride, min(stride, x - walker.x))
            rest = stride - abs(across)
            walker.x += across
            walker.y += max(-rest, min(rest, y - walker.y))
            return False
        walker.x, walker.y = x, y
        stride -= gap
        if onward[walker.target] == NOWHERE:
            return True
        if stride == 0:
            return False
        walker.target = onward[walker.target]


@rule
def way_left(walker: Walker, distances: Array[int], width: int) -> int:
    """The distance that is left to a base, in 256ths of a cell."""
    x, y = centre_x(walker.target, width), centre_y(walker.target, width)
    return distances[walker.target] * CELL + abs(x - walker.x) + abs(y - walker.y)


@rule
def find_chokepoints(chokepoint: Array[int], distances: Array[int], width: int) -> None:
    """Fills `chokepoint` with the nearest cell that every route from each cell must cross.

    It is `NOWHERE` if there is none. Following it from a cell gives all the cells that would cut
    it off, so "would this seal a route?" needs no search. These are Tarjan's cut vertices, with
    the bases joined into one root.
    """
    cells = len(distances)
    rank, low, parent = local_ints(MAX_CELLS), local_ints(MAX_CELLS), local_ints(MAX_CELLS)
    tried, order = local_ints(MAX_CELLS), local_ints(MAX_CELLS)
    found = 0
    for base in range(cells):
        cell = base if distances[base] == 0 and rank[base] == 0 else NOWHERE
        if cell != NOWHERE:
            parent[base] = NOWHERE
        while cell != NOWHERE:
            if rank[cell] == 0:
                order[found] = cell
                found += 1
                rank[cell] = found
                low[cell] = 0 if distances[cell] == 0 else found
            if tried[cell] == 4:
                above = parent[cell]
                if above != NOWHERE:
                    low[above] = min(low[above], low[cell])
                cell = above
                continue
            near = neighbour(cell, tried[cell], width, cells // width)
            tried[cell] += 1
            if near == NOWHERE or distances[near] == UNREACHABLE:
                continue
            if rank[near] == 0:
                parent[near] = cell
                cell = near
            else:
                low[cell] = min(low[cell], rank[near])
    fill(chokepoint, NOWHERE)
    for index in range(found):
        cell = order[index]
        above = parent[cell]
        if above != NOWHERE:
            chokepoint[cell] = above if low[cell] >= rank[above] else chokepoint[above]


@rule
def keep_open(allowed: Array[int], chokepoint: Array[int], cell: int) -> None:
    """Zeroes `allowed` at `cell`, and at every cell whose blocking would cut it off."""
    while cell != NOWHERE:
        allowed[cell] = False
        cell = chokepoint[cell]


def route_from(cell: int, onward: Array[int], width: int) -> Route:
    """The [x, y] of each cell from `cell` to its base, for `describe`."""
    route = []
    while cell != NOWHERE:
        route.append([cell % width, cell // width])
        cell = onward[cell]
    return route
