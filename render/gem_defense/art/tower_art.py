"""Towers, gems and spells. A tower's `level` counts from 0, and shows in its trim."""

from ...palette import (
    BLUE,
    BONE,
    CYAN,
    GOLD,
    INK,
    ORANGE,
    RED,
    STONE,
    WHITE,
    WOOD,
    Colour,
    darker,
    faded,
    lighter,
    mix,
)
from ...sprites import Pen, arc, star

EDGE = 0.055
MASONRY = lighter(STONE, 0.3)
TRIMS = (darker(STONE, 0.15), darker(ORANGE, 0.2), lighter(STONE, 0.8), GOLD)


def _trim(level: int) -> Colour:
    return TRIMS[min(level, len(TRIMS) - 1)]


def _shade(pen: Pen) -> None:
    pen.ellipse(faded(INK, 0.35), (0, 0.66), (0.88, 0.28))


def pedestal(pen: Pen, level: int) -> None:
    """The gem tower, whose gem sits at (0, -0.4)."""
    _shade(pen)
    pen.box(darker(MASONRY, 0.2), (-0.62, 0.5, 1.24, 0.28), 0.08, edge=EDGE)
    pen.polygon(MASONRY, [(-0.44, 0.52), (-0.26, -0.05), (0.26, -0.05), (0.44, 0.52)], EDGE)
    pen.polygon(darker(MASONRY, 0.2), [(0.14, 0.52), (0.1, -0.05), (0.26, -0.05), (0.44, 0.52)])
    for side in (-1, 1):
        claw = [(0.2, 0.12), (0.6, -0.06), (0.66, -0.62 - 0.07 * level), (0.44, -0.2), (0.1, -0.1)]
        pen.polygon(_trim(level), [(x * side, y) for x, y in claw], EDGE)
    pen.ellipse(_trim(level), (0, -0.02), (0.42, 0.16), edge=EDGE)
    pen.ellipse(INK, (0, -0.04), (0.27, 0.08))


def barracks(pen: Pen, level: int) -> None:
    _shade(pen)
    pen.line(BONE, [(0, -0.5), (0, -0.92)], 0.05, edge=0.03)
    pen.polygon(BLUE, [(0.03, -0.93), (0.42, -0.8), (0.03, -0.67)], 0.03)
    pen.box(lighter(WOOD, 0.25), (-0.64, 0, 1.28, 0.76), edge=EDGE)
    for y in (0.28, 0.52):
        pen.line(WOOD, [(-0.6, y), (0.6, y)], 0.05)
    pen.polygon(
        darker(BLUE, 0.15), [(-0.84, 0.1), (-0.42, -0.55), (0.42, -0.55), (0.84, 0.1)], EDGE
    )
    pen.line(_trim(level), [(-0.8, 0.08), (0.8, 0.08)], 0.12, edge=0.03)
    pen.polygon(INK, [(-0.2, 0.76), *arc((0, 0.46), (0.2, 0.2), 180, 360), (0.2, 0.76)])
    for side in (-0.16, 0.16):
        pen.line(WHITE, [(side, -0.4), (-side, -0.1)], 0.07)


def deck(pen: Pen, level: int) -> None:
    """What the line tower's bow turns on."""
    _shade(pen)
    pen.polygon(_trim(level), star((0, 0.06), 0.8, 0.8, 4), EDGE)
    pen.circle(darker(STONE, 0.62), (0, 0.06), 0.6, edge=0.03)


def bow(pen: Pen) -> None:
    """Points right."""
    limbs = arc((-0.15, 0), (0.6, 0.78), -80, 80)
    pen.line(BONE, [limbs[0], (-0.5, 0), limbs[-1]], 0.05)
    pen.line(ORANGE, limbs, 0.16, edge=EDGE)
    pen.box(lighter(WOOD, 0.15), (-0.66, -0.12, 1.2, 0.24), 0.06, edge=EDGE)
    bolt(pen)


def bolt(pen: Pen) -> None:
    pen.line(BONE, [(-0.5, 0), (0.6, 0)], 0.08, edge=0.03)
    pen.polygon(WHITE, [(0.56, -0.17), (0.92, 0), (0.56, 0.17)], 0.04)


def mortar(pen: Pen, level: int) -> None:
    iron = darker(mix(STONE, CYAN, 0.25), 0.2)
    _shade(pen)
    pen.box(darker(MASONRY, 0.2), (-0.76, 0.36, 1.52, 0.42), 0.12, edge=EDGE)
    pen.circle(iron, (-0.1, 0.12), 0.5, edge=EDGE)
    pen.polygon(iron, [(-0.52, -0.14), (-0.16, -0.74), (0.62, -0.32), (0.35, 0.32)], EDGE)
    pen.circle(iron, (-0.1, 0.12), 0.5)
    pen.line(lighter(iron, 0.3), [(-0.4, 0.04), (-0.14, -0.46)], 0.1)
    pen.line(_trim(level), [(-0.14, -0.7), (0.6, -0.3)], 0.3, edge=EDGE)
    pen.line(INK, [(-0.04, -0.68), (0.53, -0.37)], 0.15)
    pen.circle(_trim(level), (-0.08, 0.36), 0.24, edge=EDGE)
    pen.circle(INK, (-0.08, 0.36), 0.08)


def shell(pen: Pen) -> None:
    pen.circle(darker(STONE, 0.55), (0, 0), 0.7, edge=0.16)
    pen.circle(ORANGE, (-0.22, -0.22), 0.24)


def crosshair(pen: Pen, colour: Colour) -> None:
    pen.ring(colour, (0, 0), 0.55, 0.12)
    for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)):
        pen.line(colour, [(0.3 * x, 0.3 * y), (0.88 * x, 0.88 * y)], 0.12)


# A cut for each power, so that gems differ in more than colour. The last is for a blend.
CUTS = (
    [(0, -0.9), (0.86, 0.62), (-0.86, 0.62)],
    [(0, -0.9), (0.66, 0), (0, 0.9), (-0.66, 0)],
    [(0, -0.9), *arc((0, 0.25), (0.62, 0.62), -30, 210)[::4]],
    [(-0.66, -0.66), (0.66, -0.66), (0.66, 0.66), (-0.66, 0.66)],
    star((0, 0), 0.85, 0.85, 3),
    star((0, 0), 0.9, 0.62, 8),
)


def gem(pen: Pen, colour: Colour, cut: int) -> None:
    corners = CUTS[cut]
    table = [(x * 0.5, y * 0.5) for x, y in corners]
    pen.polygon(colour, corners, 0.08)
    for n, (x, y) in enumerate(corners):
        light = -(x + y + sum(corners[n - 1])) / 6  # from the top left
        facet = lighter(colour, light) if light > 0 else darker(colour, -light)
        pen.polygon(facet, [corners[n - 1], corners[n], table[n], table[n - 1]])
    pen.polygon(lighter(colour, 0.25), table)
    pen.polygon(WHITE, star((-0.16, -0.14), 0.22, 0.06, 4))


def meteor(pen: Pen) -> None:
    tail = [(-0.62, 0), (0.2, -0.8), (0.16, -0.42), (0.86, -0.86), (0.44, -0.14), (0.8, -0.2)]
    pen.polygon(RED, [*tail, (0, 0.62)], 0.07)
    pen.circle(ORANGE, (-0.28, 0.28), 0.5, edge=0.07)
    pen.circle(GOLD, (-0.32, 0.32), 0.28)


def snowflake(pen: Pen) -> None:
    for colour, width in ((INK, 0.3), (CYAN, 0.15)):
        for x, y in star((0, 0), 0.82, 0.82, 3):
            pen.line(colour, [(0, 0), (x, y)], width)
            barbs = [(0.8 * x + 0.28 * y, 0.8 * y - 0.28 * x), (0.52 * x, 0.52 * y)]
            pen.line(colour, [*barbs, (0.8 * x - 0.28 * y, 0.8 * y + 0.28 * x)], width - 0.03)


def lightning(pen: Pen) -> None:
    corners = [(0.3, -0.88), (-0.56, 0.14), (-0.06, 0.14), (-0.3, 0.88), (0.56, -0.2), (0.06, -0.2)]
    pen.polygon(GOLD, corners, 0.09)
