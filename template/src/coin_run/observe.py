"""What an agent observes: a vector, or a picture."""

from playfield.authoring import Array, Atlas, Layout, painting, rule, take

from .config import Rules
from .state import CELLS, SIDE, Yard

LAYOUT = Layout(board=(["runner", "coin"], SIDE, SIDE))

TILE, STRIP = 12, 8  # in pixels: a cell's side, and the height of the steps left above the yard
WIDTH, HEIGHT = TILE * SIDE, STRIP + TILE * SIDE
DARK, GRASS, WHITE = 0x101820, 0x24482C, 0xFFFFFF

ATLAS = Atlas({"y": 0xFFD040, "o": 0xC08820, "b": 0x58A8FF, "k": DARK})
COIN = ATLAS.add("""
    ..yyyy..
    .yyyyyo.
    yyyoyyyo
    yyyoyyyo
    yyyoyyyo
    yyyoyyyo
    .yyyyoo.
    ..oooo..
""")
RUNNER = ATLAS.add("""
    ..bbbb..
    .bbbbbb.
    bbkbbkbb
    bbkbbkbb
    bbbbbbbb
    bbbbbbbb
    .bbbbbb.
    .bb..bb.
""")


@rule
def observe(yard: Yard, rules: Rules, seat: int, out: Array[float]) -> None:
    """Takes the parts of `LAYOUT` from `out`, in order. For named values, see `take_row`."""
    runner, out = take(out, CELLS)
    coins, out = take(out, CELLS)
    for cell in range(CELLS):
        runner[cell] = cell == yard.runner
        coins[cell] = yard.coins[cell]


@rule
def paint(
    yard: Yard, rules: Rules, seat: int, hints: bool, tiles: Array[int], out: Array[int]
) -> None:
    canvas = painting.Canvas(out, tiles, WIDTH, HEIGHT)
    painting.fill_rect(canvas, 0, 0, WIDTH, HEIGHT, DARK)
    painting.draw_number(canvas, rules.step_limit - yard.steps, 1, 1, WHITE)
    for cell in range(CELLS):
        x, y = TILE * (cell % SIDE), STRIP + TILE * (cell // SIDE)
        painting.fill_rect(canvas, x, y, TILE - 1, TILE - 1, GRASS)
        if cell == yard.runner or yard.coins[cell]:
            painting.draw_sprite(canvas, RUNNER if cell == yard.runner else COIN, x + 2, y + 2)
