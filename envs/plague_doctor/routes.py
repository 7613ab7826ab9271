"""Routes over the village's tiles.

These floods run while agents train, so unlike `core.grids.flood` they fit in a byte a cell, stop
early, and need no test for the edge, because the village has a border of trees.
"""

from ...core.compiler import rule
from ...core.memory import local_ints, part
from ...core.records import Array
from .state import CELLS, MOVES, WIDTH, Tile

FAR = 126  # open, and not reached
SOLID = 127

_EAST = (0, 1, 1, 0, -1, -1, -1, 0, 1)  # by `Move`
_SOUTH = (0, 0, 1, 1, 1, 0, -1, -1, -1)
RANKED_MOVES = (0, 1, 3, 5, 7, 2, 4, 6, 8)  # the order in which moves win a tie
_RANK = tuple(RANKED_MOVES.index(move) for move in range(MOVES))


@rule
def flood(steps: Array[int], tiles: Array[int], goal: int, start: int, margin: int) -> None:
    """Fills `steps` with the distance to `goal`, out to `margin` steps beyond `start`."""
    for cell in range(CELLS):
        steps[cell] = FAR + (tiles[cell] >= Tile.PLINTH)
    queue = local_ints(CELLS)
    steps[goal], queue[0] = 0, goal
    done, reached, further, limit = 0, 1, 1, FAR - 1
    while done < reached and further <= limit:
        if steps[start] == further - 1:
            limit = min(limit, further + margin)
        front, done = part(queue, done, reached - done), reached
        for cell in front:
            for near in (cell - WIDTH, cell - 1, cell + 1, cell + WIDTH):
                known = steps[near]  # counted, not branched on: it cannot be predicted
                steps[near] = known + (further - FAR) * (known == FAR)
                queue[reached] = near
                reached += known == FAR
        further += 1


@rule
def stride(move: int) -> int:
    """How a move changes a cell's number."""
    return _EAST[move] + _SOUTH[move] * WIDTH


@rule
def move_down(steps: Array[int], tiles: Array[int], cell: int) -> int:
    """The move to the neighbour with the fewest `steps`. It cuts no corner."""
    least = steps[cell] << 4  # with the move's rank in the low bits
    for move in range(1, MOVES):
        sides = max(tiles[cell + _EAST[move]], tiles[cell + _SOUTH[move] * WIDTH])
        blocked = (sides >= Tile.PLINTH) & (move % 2 == 0)
        least = min(least, (steps[cell + stride(move)] << 4 | _RANK[move]) + (blocked << 30))
    return RANKED_MOVES[least & 15]
