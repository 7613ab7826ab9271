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
def flood(
    distances: Array[int], walkable: Array[int], width: int, queue: Array[int], goals: int
) -> int:
    """Fills `distances` with the steps to the nearest goal, or `UNREACHABLE`.

    The goals are the first `goals` items of `queue`, which has room for every cell. Afterwards
    it lists the reached cells, nearest first; the result is how many there are.
    """
    height = len(distances) // width
    fill(distances, UNREACHABLE)
    for index in range(goals):
        distances[queue[index]] = 0
    done, reached = 0, goals
    while done < reached:
        cell = queue[done]
        done += 1
        for direction in range(4):
            near = neighbour(cell, direction, width, height)
            if near != NOWHERE and walkable[near] and distances[near] == UNREACHABLE:
                distances[near] = distances[cell] + 1
                queue[reached] = near
                reached += 1
    return reached


@rule
def downhill(distances: Array[int], cell: int, width: int) -> int:
    """The next cell on a shortest route from `cell`, or `NOWHERE` at a goal or with no route."""
    height = len(distances) // width
    best, least = NOWHERE, distances[cell]
    for direction in range(4):
        near = neighbour(cell, direction, width, height)
        if near != NOWHERE and distances[near] < least:
            best, least = near, distances[near]
    return best
