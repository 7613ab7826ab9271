"""Square grids held row by row: neighbours and shortest paths."""

from enum import IntEnum

from .compile.compiler import rule
from .compile.memory import fill
from .compile.records import Array

UNREACHABLE = 32_767
NOWHERE = -1


class Direction(IntEnum):
    """Also the order in which ties between routes are broken. `3 - d` is opposite to `d`."""

    UP = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 3


@rule
def step_x(direction: int) -> int:
    return (direction == Direction.RIGHT) - (direction == Direction.LEFT) * 1


@rule
def step_y(direction: int) -> int:
    return (direction == Direction.DOWN) - (direction == Direction.UP) * 1


@rule
def neighbour(cell: int, direction: int, width: int, height: int) -> int:
    """The cell one step from `cell`, or `NOWHERE` past the edge."""
    if direction == Direction.UP:
        return cell - width if cell >= width else NOWHERE
    if direction == Direction.DOWN:
        return cell + width if cell + width < width * height else NOWHERE
    if direction == Direction.LEFT:
        return cell - 1 if cell % width > 0 else NOWHERE
    return cell + 1 if cell % width < width - 1 else NOWHERE


@rule
def _around(cell: int, width: int, cells: int) -> tuple[int, int, int, int]:
    """The neighbours, in the order of `Direction`. Past an edge, the cell stands for its own."""
    column = cell % width
    up, down = cell - width * (cell >= width), cell + width * (cell + width < cells)
    return up, cell - (column > 0), cell + (column < width - 1), down


@rule
def flood(
    distances: Array[int], walkable: Array[int], width: int, queue: Array[int], goals: int
) -> int:
    """Fills `distances` with the steps to the nearest goal, or `UNREACHABLE`.

    The goals are the first `goals` items of `queue`, which has room for every cell. Afterwards
    it lists the reached cells, nearest first; the result is how many there are.
    """
    fill(distances, UNREACHABLE)
    for index in range(goals):
        distances[queue[index]] = 0
    done, reached = 0, goals
    while done < reached < len(distances):
        cell = queue[done]
        done, steps = done + 1, distances[cell] + 1
        for near in _around(cell, width, len(distances)):  # with no branch to mispredict
            is_new = (walkable[near] != 0) & (distances[near] == UNREACHABLE)
            distances[near] -= (UNREACHABLE - steps) * is_new
            queue[reached] = near
            reached += is_new
            if reached == len(distances):
                return reached
    return reached


@rule
def downhill(distances: Array[int], cell: int, width: int) -> int:
    """The next cell on a shortest route from `cell`, or `NOWHERE` at a goal or with no route."""
    best, least = NOWHERE, distances[cell]
    for near in _around(cell, width, len(distances)):
        best, least = near if distances[near] < least else best, min(least, distances[near])
    return best
