"""Squad Defense's picture in the app."""

from ..menus import Poster
from .art import character_art, enemy_art, terrain

POSTER = Poster(
    terrain.WOODS,
    terrain.LANE,
    [
        (terrain.thicket, 14, 22, 30, 0.2),
        (terrain.platform, 42, 48, 34),
        (terrain.platform, 78, 48, 34),
        (character_art.juniper, 42, 31, 36),
        (character_art.cinder, 78, 31, 36),
        (enemy_art.marcher, 15, 81, 26, 0),
        (enemy_art.ironclad, 40, 79, 31, 0),
        (character_art.moss, 74, 76, 40),
    ],
    heroes=[(character_art.moss, 96), (character_art.cinder, 88), (character_art.juniper, 88)],
    monsters=[(enemy_art.ironclad, 78, 0)],
)
