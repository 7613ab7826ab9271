"""Survival's picture in the app."""

from ..menus import Poster
from ..palette import GRASS, darker
from . import art

POSTER = Poster(
    darker(GRASS, 0.1),
    darker(GRASS, 0.25),
    [
        (art.broccoli, 16, 18, 20),
        (art.mushroom, 84, 16, 20),
        (art.hero, 28, 50, 44, *art.look_of(0), "right"),
        (art.hero, 72, 50, 44, *art.look_of(1), "left"),
        (art.pizza, 50, 82, 26),
        (art.orange, 17, 85, 18),
        (art.rice, 83, 85, 20),
    ],
    heroes=[(art.hero, 80, *art.look_of(0), "right")],
)
