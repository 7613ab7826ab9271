from playfield.core.compiler import rule
from playfield.core.layout import Layout
from playfield.core.records import Array

from .config import Rules
from .state import CELLS, SIDE, Yard

LAYOUT = Layout(board=(["runner", "coin"], SIDE, SIDE))


@rule
def observe(yard: Yard, rules: Rules, seat: int, out: Array[float]) -> None:
    for cell in range(CELLS):
        out[cell] = cell == yard.runner
        out[CELLS + cell] = yard.coins[cell]
