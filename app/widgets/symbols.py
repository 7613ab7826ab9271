"""Small pictures that only the menus use."""

from ...render import icons
from ...render.canvas import Canvas
from ...render.palette import BONE, GOLD, INK, STONE
from ...render.sprites import Pen, arc


def padlock(pen: Pen) -> None:
    pen.line(STONE, [(-0.4, 0), *arc((0, -0.36), (0.4, 0.42), 180, 360), (0.4, 0)], 0.18, edge=0.07)
    pen.box(BONE, (-0.62, -0.12, 1.24, 0.96), 0.16, edge=0.07)
    pen.line(INK, [(0, 0.22), (0, 0.52)], 0.2)


def eye(pen: Pen) -> None:
    lids = [*arc((0, 0.45), (1.05, 1), 207, 333), *arc((0, -0.45), (1.05, 1), 27, 153)]
    pen.polygon(BONE, lids)
    pen.circle(INK, (0, 0), 0.36)


def draw_stars(canvas: Canvas, stars: int, centre: tuple[float, float], size: float) -> None:
    for n in range(3):
        spot, earned = (centre[0] + (n - 1) * size * 1.1, centre[1]), n < stars
        canvas.sprite(icons.star, spot, size, GOLD if earned else STONE, earned)
