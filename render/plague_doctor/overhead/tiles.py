"""The village's tiles, painted as by day: the lighting brings the night."""

import random

from ....envs.plague_doctor.state import Tile
from ...palette import INK, WOOD, Colour, darker, faded, lighter, mix
from ...sprites import Pen, arc

VARIANTS = 5

COLOURS = {
    Tile.GRASS: (84, 126, 84),
    Tile.LANE: (164, 142, 112),
    Tile.SQUARE: (150, 150, 158),
    Tile.SOIL: (112, 82, 58),
    Tile.GRAVEYARD: (96, 116, 104),
    Tile.EAVES: (112, 106, 104),
    Tile.DOOR: (176, 140, 92),
    Tile.FLOOR: (166, 122, 80),
    Tile.PLINTH: (150, 154, 168),
    Tile.GRAVE: (178, 184, 196),
    Tile.FENCE: (140, 110, 80),
    Tile.WELL: (150, 154, 168),
    Tile.BARREL: (150, 100, 58),
    Tile.WALL: (196, 190, 184),
    Tile.TREE: (44, 92, 68),
}


def ground(pen: Pen, tile: Tile, variant: int) -> None:
    colour, chance = COLOURS[tile], random.Random(tile * VARIANTS + variant)
    pen.surface.fill(colour)
    if tile in (Tile.SQUARE, Tile.EAVES, Tile.WALL):
        _stones(pen, colour, chance, 2 if tile == Tile.EAVES else 3)
    elif tile in (Tile.FLOOR, Tile.DOOR):
        _planks(pen, colour, chance)
    elif tile == Tile.SOIL:
        for y in (-0.66, 0, 0.66):
            pen.line(darker(colour, 0.25), [(-1, y), (1, y)], 0.2)
        x, y = _spot(chance)
        pen.line((84, 132, 66), arc((x, y), (0.25, 0.18), 0, 240), 0.05)
        pen.ellipse((92, 146, 72), (x + 0.2, y), (0.14, 0.1))
    elif tile == Tile.LANE:
        for _ in range(9):
            shade = mix(colour, chance.choice([INK, (255, 244, 220)]), chance.uniform(0.05, 0.2))
            pen.ellipse(shade, _spot(chance), (chance.uniform(0.05, 0.2), 0.07))
    else:
        for _ in range(7):
            (x, y), shade = _spot(chance), chance.choice([lighter, darker])(colour, 0.16)
            pen.line(shade, [(x - 0.1, y - 0.16), (x, y + 0.05), (x + 0.08, y - 0.2)], 0.05)


def verge(pen: Pen, tile: Tile, variant: int) -> None:
    """A ragged edge of grass along the right side."""
    chance = random.Random(variant)
    for step in range(7):
        pen.ellipse(COLOURS[tile], (1, step / 3 - 1), (chance.uniform(0.08, 0.42), 0.26))


def _spot(chance: random.Random) -> tuple[float, float]:
    return chance.uniform(-0.78, 0.78), chance.uniform(-0.75, 0.85)


def _stones(pen: Pen, colour: Colour, chance: random.Random, rows: int) -> None:
    pen.surface.fill(darker(colour, 0.35))
    height = 2 / rows
    for row in range(rows):
        cut = chance.uniform(-0.45, 0.45)
        for left, right in ((-1, cut), (cut, 1)):
            stone = left + 0.04, -1 + row * height + 0.04, right - left - 0.08, height - 0.08
            pen.box(darker(colour, chance.uniform(0, 0.16)), stone, 0.14)


def _planks(pen: Pen, colour: Colour, chance: random.Random) -> None:
    pen.surface.fill(darker(colour, 0.4))
    for row in range(4):
        top, joint = -1 + row / 2, chance.uniform(-2, 2)
        pen.box(darker(colour, 0.05 * (row % 2) + chance.uniform(0, 0.05)), (-1, top, 2, 0.46))
        pen.line(darker(colour, 0.4), [(joint, top), (joint, top + 0.46)], 0.04)


def fixture(pen: Pen, tile: Tile, variant: int) -> None:
    """What stands on a solid tile. A fence's variant is 1 where it runs north and south."""
    colour = COLOURS[tile]
    if tile == Tile.TREE:
        _tree(pen, colour, random.Random(variant))
    elif tile == Tile.FENCE:
        flip = -1 if variant else 1
        pen.line(colour, [(-1, 0)[::flip], (1, 0)[::flip]], 0.2, edge=0.05)
        for along in (-0.5, 0.5):
            x, y = (along, 0)[::flip]
            pen.box(lighter(colour, 0.15), (x - 0.2, y - 0.2, 0.4, 0.4), 0.08, edge=0.05)
    elif tile == Tile.PLINTH:
        pen.box(darker(colour, 0.4), (-0.9, -0.8, 1.8, 1.72), 0.14, edge=0.04)
        pen.box(colour, (-0.9, -0.9, 1.8, 1.6), 0.14)
        pen.box(darker(colour, 0.14), (-0.72, -0.72, 1.44, 1.24), 0.08)
    elif tile == Tile.GRAVE:
        pen.ellipse((84, 76, 66), (0, 0.5), (0.7, 0.42))
        pen.polygon(colour, [(-0.5, 0.5), *arc((0, -0.35), (0.5, 0.5), 180, 360), (0.5, 0.5)], 0.06)
        pen.line(darker(colour, 0.5), [(0, -0.55), (0, 0.2)], 0.1)
        pen.line(darker(colour, 0.5), [(-0.22, -0.3), (0.22, -0.3)], 0.1)
    elif tile == Tile.WELL:
        pen.circle(colour, (0, 0), 0.9, edge=0.06)
        pen.circle((30, 60, 104), (0, 0), 0.6, edge=0.06)
        pen.line(WOOD, [(-0.85, 0), (0.85, 0)], 0.18, edge=0.05)
    else:
        pen.circle(darker(colour, 0.25), (0, 0), 0.8, edge=0.06)
        pen.circle(colour, (0, 0), 0.62, edge=0.04)
        for x in (-0.22, 0.22):
            pen.line(darker(colour, 0.4), [(x, -0.56), (x, 0.56)], 0.04)


def _tree(pen: Pen, colour: Colour, chance: random.Random) -> None:
    boughs = arc((0, 0), (0.5, 0.5), chance.uniform(0, 60), 420)[::7]
    pen.circle(faded(INK, 0.3), (0.08, 0.1), 0.88)
    for shade, scale in ((darker(colour, 0.3), 1), (colour, 0.72), (lighter(colour, 0.1), 0.36)):
        for x, y in boughs:
            lift = 0.16 * (1 - scale)
            pen.circle(
                shade,
                (x * scale - lift, y * scale - lift),
                0.2 + 0.2 * scale * chance.uniform(0.6, 1),
            )
        pen.circle(shade, (0, 0), 0.45 * scale)


def doorway(pen: Pen) -> None:
    """A porch at the roof's edge, with its step to the right."""
    pen.box((118, 112, 124), (0.3, -0.5, 0.55, 1), 0.1, edge=0.04)
    pen.polygon((8, 8, 14), [(0.5, -0.48), *arc((0, 0), (0.5, 0.48), 270, 90), (0.5, 0.48)])
    pen.line((176, 140, 96), [(0.5, -0.52), *arc((0, 0), (0.52, 0.52), 270, 90), (0.5, 0.52)], 0.13)
