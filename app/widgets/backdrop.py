"""The dusk behind every menu."""

import math
import random

from ...render.canvas import HEIGHT, WIDTH, Canvas
from ...render.palette import BACKDROP, BONE, INK, ORANGE, PURPLE, RAISED, Colour, faded, mix

GROUND = 652  # where the figures of the main menu stand
_SKY = INK, mix(BACKDROP, PURPLE, 0.16), mix(mix(RAISED, PURPLE, 0.22), ORANGE, 0.3)
_HILLS = (  # colour, height, swell, wavelength
    (mix(RAISED, PURPLE, 0.12), 540, 34, 170),
    (mix(BACKDROP, RAISED, 0.55), 592, 22, 120),
    (BACKDROP, GROUND - 14, 3, 210),
)


def draw_backdrop(canvas: Canvas) -> None:
    canvas.clear(INK)
    canvas.layer("dusk", (0, 0, WIDTH, HEIGHT), _paint)


def _paint(canvas: Canvas) -> None:
    for y in range(0, HEIGHT, 2):
        canvas.box(_sky_at(min(1, y / 580)), (0, y, WIDTH, 2))
    dice = random.Random(5)
    for _ in range(110):
        x, y = dice.uniform(0, WIDTH), 440 * dice.random() ** 1.5
        canvas.circle(faded(BONE, dice.uniform(0.1, 0.4) * (1 - y / 520)), (x, y), 1.2)
    for colour, height, swell, length in _HILLS:
        ridge = [
            (x, height + swell * (math.sin(x / length + height) + math.sin(x / length / 0.43) / 3))
            for x in range(0, WIDTH + 1, 16)
        ]
        canvas.polygon(colour, [*ridge, (WIDTH, HEIGHT), (0, HEIGHT)])
        for x, y in dice.sample(ridge, 16) if swell > 10 else ():
            _fir(canvas, colour, x, y + 4, dice.uniform(18, 30) * (height - 420) / 120)


def _sky_at(depth: float) -> Colour:
    high, middle, low = _SKY
    return mix(high, middle, depth / 0.6) if depth < 0.6 else mix(middle, low, (depth - 0.6) / 0.4)


def _fir(canvas: Canvas, colour: Colour, x: float, y: float, height: float) -> None:
    for tier in range(3):
        base, half = y - height * tier / 4, height * (0.34 - 0.07 * tier)
        canvas.polygon(colour, [(x - half, base), (x, base - height / 2), (x + half, base)])
