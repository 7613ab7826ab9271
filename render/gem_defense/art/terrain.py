"""The ground. What can be built on is bright and has a + mark: stone slabs, and grass.

Roads are sand. The rest is dark rock, so that nobody takes it for grass.
"""

import itertools
import math
import random

from ...canvas import Canvas
from ...defense import landmarks
from ...defense.board import Board, Cell
from ...palette import EARTH, GRASS, INK, STONE, WOOD, Colour, darker, faded, lighter, mix
from ...sprites import Pen

ROCK = (44, 46, 62)
LAWN = mix(GRASS, (120, 160, 96), 0.45)
ROAD_MARKS, OPEN_MARKS = "=SB", ".%"


def pine(pen: Pen, shade: float) -> None:
    green = darker(mix(GRASS, ROCK, 0.35), shade)
    pen.ellipse(faded(INK, 0.3), (0, 0.72), (0.62, 0.2))
    pen.box(darker(WOOD, 0.45), (-0.09, 0.4, 0.18, 0.36))
    for top, half in ((-0.3, 0.62), (-0.62, 0.5), (-0.92, 0.36)):
        foot = top + 0.32 + 0.8 * half
        pen.polygon(green, [(0, top), (half, foot), (-half, foot)])
        pen.polygon(darker(green, 0.25), [(0, top), (half, foot), (0.08, foot)])


def slab(pen: Pen) -> None:
    pen.box(darker(STONE, 0.5), (-0.86, -0.74, 1.72, 1.64), 0.22)
    pen.box(darker(STONE, 0.06), (-0.86, -0.86, 1.72, 1.62), 0.22)
    plus(pen, lighter(STONE, 0.6))


def plus(pen: Pen, colour: Colour) -> None:
    for x, y in ((0.2, 0), (0, 0.2)):
        pen.line(colour, [(-x, -y - 0.05), (x, y - 0.05)], 0.09)


def rubble(pen: Pen) -> None:
    for x, y, size in ((-0.1, -0.2, 0.3), (-0.42, 0.3, 0.26), (0.4, 0.12, 0.3), (0.02, 0.46, 0.2)):
        chunk = [(x - size, y + size / 2), (x - size / 2, y - size), (x + size, y - size / 2)]
        pen.polygon(STONE, [*chunk, (x + size * 0.8, y + size * 0.7)], 0.05)


def draw_terrain(canvas: Canvas, board: Board, rows: list[str]) -> None:
    lasting = tuple(row.replace("%", ".") for row in rows)
    canvas.layer(("gem terrain", lasting), board.area, lambda on: _paint(on, board, lasting))
    for y, row in enumerate(rows):
        for x in range(len(row)) if "%" in row else ():
            if row[x] == "%":
                canvas.sprite(rubble, board.centre((x, y)), board.side)


def _paint(canvas: Canvas, board: Board, rows: tuple[str, ...]) -> None:
    marks = {(x, y): rows[y][x] for x, y in board.cells()}
    dice, side = random.Random("".join(rows)), board.side
    canvas.box(ROCK, board.area, 10)
    lawn = {cell for cell, mark in marks.items() if mark in OPEN_MARKS}
    road = {cell for cell, mark in marks.items() if mark in ROAD_MARKS}
    for x, y in lawn:
        canvas.box(darker(LAWN, 0.07 * ((x + y) % 2)), board.tile((x, y)))
    for colour, inset in ((darker(EARTH, 0.3), 1), (EARTH, 4)):
        for cell in road:
            _pave(canvas, board, cell, road | lawn, colour, inset)
    for cell in sorted(road):
        for _ in range(2):
            spot = board.point([n + dice.uniform(0.22, 0.78) for n in cell])
            canvas.circle(darker(EARTH, 0.12), spot, dice.uniform(1.2, 2.6))
    across = math.ceil((board.area.width - board.box.width) / 2 / side)
    down = math.ceil((board.area.height - board.box.height) / 2 / side)
    for y in range(-down, board.rows + down):
        for x in range(-across, board.columns + across):
            _decorate(canvas, board, (x, y), marks.get((x, y), "#"), dice)


def _pave(
    canvas: Canvas,
    board: Board,
    cell: Cell,
    walkable: set[Cell],
    colour: Colour,
    inset: int,
) -> None:
    """A rounded patch, joined to the road and the open ground beside it."""
    x, y = cell
    patch = board.tile(cell).inflate(-2 * inset, -2 * inset)
    canvas.box(colour, patch, board.side / 4)
    for dx, dy in itertools.product((-1, 0, 1), repeat=2):
        if (dx or dy) and {(x + dx, y), (x, y + dy), (x + dx, y + dy)} <= walkable:
            joint = patch.move(dx * board.side / 2, dy * board.side / 2)
            canvas.box(colour, joint.clip(board.tile(cell)))


def _decorate(canvas: Canvas, board: Board, cell: Cell, mark: str, dice: random.Random) -> None:
    centre, side = board.centre(cell), board.side
    if mark == "o":
        canvas.sprite(slab, centre, side)
    elif mark == ".":
        canvas.sprite(plus, centre, side, lighter(LAWN, 0.25))
    elif mark == "S":
        canvas.sprite(landmarks.gate, centre, side * 1.05)
    elif mark == "B":
        canvas.sprite(landmarks.base, centre, side * 1.1)
    elif mark == "#":
        roll, spot = dice.random(), centre + [dice.uniform(-0.1, 0.1) * side for _ in "xy"]
        if roll < 0.35:
            canvas.sprite(pine, spot, side * dice.choice((0.75, 0.95)), dice.choice((0.05, 0.2)))
        elif roll < 0.7:
            canvas.sprite(landmarks.boulder, spot, side * 0.6, opacity=0.6)
