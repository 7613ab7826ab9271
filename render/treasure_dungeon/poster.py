"""Treasure Dungeon's picture in the app."""

from .. import icons
from ..menus import Poster
from ..palette import ORANGE, PURPLE, STONE, darker, mix
from . import art

POSTER = Poster(
    darker(mix(STONE, PURPLE, 0.25), 0.75),
    darker(STONE, 0.55),
    [
        (icons.glow, 28, 58, 76, ORANGE),
        (art.monster, 68, 42, 62, "LEGENDARY"),
        (art.hero, 25, 66, 46),
        (art.chest, 70, 81, 32, "LEGENDARY", True),
    ],
    heroes=[(art.hero, 84)],
    monsters=[(art.monster, 86, "CHAMPION"), (art.monster, 108, "LEGENDARY")],
)
