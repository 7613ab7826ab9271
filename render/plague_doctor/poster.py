"""Plague Doctor's picture in the app."""

from .. import icons
from ..menus import Poster
from ..palette import BLUE, GOLD, GRASS, PURPLE, RED, darker
from ..sprites import Pen
from .overhead import art


def _cloak(pen: Pen) -> None:
    cloth = darker(PURPLE, 0.68)
    hem = [(0.72, 0.9), (0.4, 0.78), (0.12, 0.92), (-0.2, 0.78), (-0.5, 0.92), (-0.76, 0.82)]
    pen.polygon(cloth, [(-0.52, -0.5), (-0.22, -0.95), (0.26, -0.95), (0.52, -0.5), *hem], 0.05)
    pen.line(darker(cloth, 0.45), [(0.06, -0.5), (0.12, 0.86)], 0.05)
    cape = [(-0.6, -0.28), (-0.26, -0.95), (0.3, -0.95), (0.6, -0.28), (0, -0.14)]
    pen.polygon(darker(PURPLE, 0.55), cape, 0.04)


POSTER = Poster(
    darker(BLUE, 0.86),
    darker(GRASS, 0.62),
    [
        (icons.glow, 56, 40, 96, darker(RED, 0.2)),
        (_cloak, 56, 62, 66),
        (art.mask, 62, 28, 46),
        (icons.glow, 18, 78, 60, GOLD),
        (art.lantern, 18, 77, 32, True),
        (art.pumpkin, 86, 84, 24, False),
    ],
)
