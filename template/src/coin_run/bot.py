"""The scripted player, which agents are compared with."""

from playfield.authoring import Array, Stream, downhill, fill, flood, local_ints, neighbour, rule

from .config import Rules
from .state import CELLS, SIDE, Yard


@rule
def bot(yard: Yard, rules: Rules, seat: int, style: int, stream: Stream, out: Array[int]) -> None:
    """Heads for the nearest coin."""
    distances, queue, walkable = local_ints(CELLS), local_ints(CELLS), local_ints(CELLS)
    fill(walkable, 1)
    goals = 0
    for cell in range(CELLS):
        if yard.coins[cell]:
            queue[goals] = cell
            goals += 1
    flood(distances, walkable, SIDE, queue, goals)
    target = downhill(distances, yard.runner, SIDE)
    for direction in range(4):
        if neighbour(yard.runner, direction, SIDE, SIDE) == target:
            out[0] = direction
