"""The scenery: sandy lanes through a dark wood, and stone platforms for high ground."""

import random

from ...canvas import Canvas
from ...defense import landmarks
from ...defense.board import Board, Cell
from ...palette import EARTH, GRASS, GREEN, INK, RED, STONE, WOOD, darker, faded, lighter, mix
from ...sprites import Pen, arc

WOODS = darker(GRASS, 0.55)
LANE = darker(EARTH, 0.16)
LIFT = 0.12  # of a cell: how far the top of high ground is above the lanes


def platform(pen: Pen) -> None:
    pen.box(darker(STONE, 0.58), (-0.9, -0.6, 1.8, 1.52), 0.16, 0.04)
    for x in (-0.45, 0, 0.45):
        pen.line(darker(STONE, 0.72), [(x, 0.6), (x, 0.9)], 0.04)
    pen.box(darker(STONE, 0.1), (-0.9, -0.94, 1.8, 1.54), 0.16, 0.04)
    pen.box(darker(STONE, 0.2), (-0.7, -0.76, 1.4, 1.18), 0.1)


def thicket(pen: Pen, shade: float) -> None:
    leaf = darker(GRASS, shade)
    pen.ellipse(faded(INK, 0.25), (0, 0.55), (0.85, 0.28))
    for x, y, radius in ((-0.42, 0.18, 0.42), (0.42, 0.2, 0.4), (0, -0.16, 0.54)):
        pen.circle(darker(leaf, 0.2), (x, y), radius)
        pen.circle(leaf, (x - 0.05, y - 0.07), radius * 0.82)


def brambles(pen: Pen) -> None:
    vine = mix(GRASS, GREEN, 0.4)
    for x in (-0.6, -0.2, 0.2, 0.6):
        stake = [(x - 0.14, 0.7), (x - 0.14, -0.4), (x, -0.84), (x + 0.14, -0.4), (x + 0.14, 0.7)]
        pen.polygon(lighter(WOOD, 0.1), stake, 0.05)
    for x, start in ((-0.42, 150), (0.42, 120), (0, 20)):
        pen.line(vine, arc((x, 0.2), (0.42, 0.4), start, start + 270), 0.12, 0.04)
    for x, y in ((-0.6, -0.1), (0.1, 0.58), (0.56, -0.14)):
        pen.circle(RED, (x, y), 0.09, 0.03)


def draw_terrain(canvas: Canvas, board: Board, rows: list[str]) -> None:
    lasting = tuple(row.replace("=", ".") for row in rows)
    canvas.layer(("squad terrain", lasting), board.area, lambda on: _paint(on, board, lasting))


def _paint(canvas: Canvas, board: Board, rows: tuple[str, ...]) -> None:
    marks = {(x, y): rows[y][x] for x, y in board.cells()}
    dice, side = random.Random("".join(rows)), board.side
    canvas.box(WOODS, board.area, 10)
    lanes = [cell for cell, mark in marks.items() if mark in ".SB"]
    for cell in lanes:
        canvas.box(darker(LANE, 0.5), board.tile(cell).inflate(6, 6).clip(board.area), 8)
    for x, y in lanes:
        canvas.box(darker(LANE, 0.07 * ((x + y) % 2)), board.tile((x, y)))
        for _ in range(3):
            pebble = board.point((x + dice.uniform(0.1, 0.9), y + dice.uniform(0.1, 0.9)))
            canvas.circle(darker(LANE, 0.18), pebble, dice.uniform(1.2, 2.6))
    margin = int(
        max(board.area.width - board.box.width, board.area.height - board.box.height) / side
    )
    for y in range(-margin - 1, board.rows + margin + 1):
        for x in range(-margin - 1, board.columns + margin + 1):
            _decorate(canvas, board, (x, y), marks.get((x, y), "#"), dice)


def _decorate(canvas: Canvas, board: Board, cell: Cell, mark: str, dice: random.Random) -> None:
    centre, side = board.centre(cell), board.side
    fixed = {"^": platform, "S": landmarks.gate, "B": landmarks.base}
    if mark in fixed:
        canvas.sprite(fixed[mark], centre, side)
    elif mark == "#" and (roll := dice.random()) < 0.8:
        spot = centre + [dice.uniform(-0.08, 0.08) * side for _ in "xy"]
        if roll < 0.68:
            canvas.sprite(thicket, spot, side * dice.choice((0.7, 0.9)), dice.choice((0.25, 0.38)))
        else:
            canvas.sprite(landmarks.boulder, spot, side * 0.55, opacity=0.5)
