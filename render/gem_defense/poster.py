"""Gem Defense's picture in the app."""

from .. import icons
from ..defense import landmarks
from ..menus import Poster
from ..palette import CYAN, EARTH, GRASS, darker
from .art import monster_art, terrain, tower_art

POSTER = Poster(
    darker(GRASS, 0.3),
    EARTH,
    [
        (terrain.pine, 12, 22, 30, 0.1),
        (terrain.pine, 30, 14, 22, 0.2),
        (landmarks.base, 80, 36, 40),
        (icons.glow, 42, 33, 46, CYAN),
        (tower_art.pedestal, 42, 48, 46, 0),
        (tower_art.gem, 42, 34, 27, CYAN, 1),
        (monster_art.boss, 22, 77, 38, 0),
        (monster_art.plain, 54, 82, 24, 0),
        (monster_art.fast, 80, 82, 26, 0),
    ],
    monsters=[(monster_art.plain, 62, 0), (monster_art.boss, 98, 0)],
)
