"""A picture for each game's card, made of the game's own figures."""

import math

from ..render import icons
from ..render.canvas import Box, Canvas
from ..render.defense import landmarks
from ..render.gem_defense import monster_art, tower_art
from ..render.gem_defense import terrain as meadow
from ..render.palette import (
    BLUE,
    BONE,
    CYAN,
    EARTH,
    GOLD,
    GRASS,
    INK,
    ORANGE,
    PURPLE,
    RED,
    STONE,
    Colour,
    darker,
    mix,
)
from ..render.plague_doctor import art as village
from ..render.sprites import Pen, arc
from ..render.squad_defense import character_art, enemy_art
from ..render.squad_defense import terrain as wood
from ..render.survival import art as arena
from ..render.treasure_dungeon import art as dungeon
from .backdrop import GROUND

Figure = tuple  # a painter, x and y within a square of 100, a size, and the painter's arguments


def _cloak(pen: Pen) -> None:
    cloth = darker(PURPLE, 0.68)
    hem = [(0.72, 0.9), (0.4, 0.78), (0.12, 0.92), (-0.2, 0.78), (-0.5, 0.92), (-0.76, 0.82)]
    pen.polygon(cloth, [(-0.52, -0.5), (-0.22, -0.95), (0.26, -0.95), (0.52, -0.5), *hem], 0.05)
    pen.line(darker(cloth, 0.45), [(0.06, -0.5), (0.12, 0.86)], 0.05)
    cape = [(-0.6, -0.28), (-0.26, -0.95), (0.3, -0.95), (0.6, -0.28), (0, -0.14)]
    pen.polygon(darker(PURPLE, 0.55), cape, 0.04)


_POSTERS: dict[str, tuple[Colour, Colour, list[Figure]]] = {
    "gem-defense": (
        darker(GRASS, 0.3),
        EARTH,
        [
            (meadow.pine, 12, 22, 30, 0.1),
            (meadow.pine, 30, 14, 22, 0.2),
            (landmarks.base, 80, 36, 40),
            (icons.glow, 42, 33, 46, CYAN),
            (tower_art.pedestal, 42, 48, 46, 0),
            (tower_art.gem, 42, 34, 27, CYAN, 1),
            (monster_art.boss, 22, 77, 38, 0),
            (monster_art.plain, 54, 82, 24, 0),
            (monster_art.fast, 80, 82, 26, 0),
        ],
    ),
    "squad-defense": (
        wood.WOODS,
        wood.LANE,
        [
            (wood.thicket, 14, 22, 30, 0.2),
            (wood.platform, 42, 48, 34),
            (wood.platform, 78, 48, 34),
            (character_art.juniper, 42, 31, 36),
            (character_art.cinder, 78, 31, 36),
            (enemy_art.marcher, 15, 81, 26, 0),
            (enemy_art.ironclad, 40, 79, 31, 0),
            (character_art.moss, 74, 76, 40),
        ],
    ),
    "treasure-dungeon": (
        darker(mix(STONE, PURPLE, 0.25), 0.75),
        darker(STONE, 0.55),
        [
            (icons.glow, 28, 58, 76, ORANGE),
            (dungeon.monster, 68, 42, 62, "LEGENDARY"),
            (dungeon.hero, 25, 66, 46),
            (dungeon.chest, 70, 81, 32, "LEGENDARY", True),
        ],
    ),
    "survival": (
        darker(GRASS, 0.1),
        darker(GRASS, 0.25),
        [
            (arena.broccoli, 16, 18, 20),
            (arena.mushroom, 84, 16, 20),
            (arena.hero, 28, 50, 44, *arena.look_of(0), "right"),
            (arena.hero, 72, 50, 44, *arena.look_of(1), "left"),
            (arena.pizza, 50, 82, 26),
            (arena.orange, 17, 85, 18),
            (arena.rice, 83, 85, 20),
        ],
    ),
    "plague-doctor": (
        darker(BLUE, 0.86),
        darker(GRASS, 0.62),
        [
            (icons.glow, 56, 40, 96, darker(RED, 0.2)),
            (_cloak, 56, 62, 66),
            (village.mask, 62, 28, 46),
            (icons.glow, 18, 78, 60, GOLD),
            (village.lantern, 18, 77, 32, True),
            (village.pumpkin, 86, 84, 24, False),
        ],
    ),
}

_PARADE: list[Figure] = [  # a painter, x on the canvas, a size, and the painter's arguments
    (dungeon.hero, 74, 84),
    (character_art.juniper, 160, 88),
    (arena.hero, 246, 80, *arena.look_of(0), "right"),
    (character_art.cinder, 330, 88),
    (character_art.moss, 420, 96),
    (monster_art.plain, 846, 62, 0),
    (enemy_art.ironclad, 916, 78, 0),
    (dungeon.monster, 1000, 86, "CHAMPION"),
    (monster_art.boss, 1090, 98, 0),
    (dungeon.monster, 1200, 108, "LEGENDARY"),
]


def draw_poster(canvas: Canvas, game: str, box: Box) -> None:
    """Fills `box`. The figures keep to the square in its middle."""
    x, y, width, height = box
    sky, ground, figures = _POSTERS[game]
    unit = min(width, height) / 100
    left, top = x + width / 2 - 50 * unit, y + height / 2 - 50 * unit
    horizon = top + 68 * unit
    canvas.box(sky, box, 8)
    canvas.box(ground, (x, horizon, width, y + height - horizon), 8)
    canvas.box(ground, (x, horizon, width, 10))
    with canvas.clipped(box):
        for painter, across, down, size, *args in figures:
            canvas.sprite(painter, (left + across * unit, top + down * unit), size * unit, *args)


def draw_parade(canvas: Canvas, time: float) -> None:
    """Heroes and monsters face each other along the foot of the main menu."""
    for n, (painter, x, size, *args) in enumerate(_PARADE):
        hop = 4 * abs(math.sin(2.2 * time + 1.3 * n))
        canvas.sprite(icons.shadow, (x, GROUND + 18), size * 0.8)
        flip = x > 640 and painter is not dungeon.monster
        canvas.sprite(painter, (x, GROUND + 18 - size * 0.43 - hop), size, *args, flip=flip)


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
