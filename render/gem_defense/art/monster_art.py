"""A silhouette for each kind of monster, and the soldier. All face right.

`stride` is -1, 0 or 1: where the legs or wings are.
"""

from ...palette import (
    BLUE,
    BONE,
    CYAN,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PINK,
    PURPLE,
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
from ...sprites import Pen, arc

EDGE = 0.07


def _eyes(pen: Pen, x: float, y: float, size: float, iris: Colour = WHITE) -> None:
    for side in (-1.25, 1.25):
        pen.circle(iris, (x + side * size, y), size, edge=0.03)
        pen.circle(INK, (x + side * size + size * 0.3, y), size * 0.5)


def _feet(pen: Pen, colour: Colour, apart: float, stride: int, size: float = 0.2) -> None:
    for side in (-1, 1):
        spot = side * apart + 0.1 * side * stride, 0.72 - 0.08 * max(0, side * stride)
        pen.ellipse(darker(colour), spot, (size, 0.13), edge=EDGE)


def plain(pen: Pen, stride: int) -> None:
    skin = mix(RED, ORANGE, 0.25)
    _feet(pen, skin, 0.26, stride)
    for side in (-1, 1):
        pen.polygon(BONE, [(0.15 * side, -0.4), (0.55 * side, -0.82), (0.5 * side, -0.2)], EDGE)
    pen.ellipse(skin, (0, 0.1), (0.6, 0.58), edge=EDGE)
    _eyes(pen, 0.12, -0.04, 0.15)
    pen.line(INK, [(-0.08, 0.34), (0.36, 0.34)], 0.08)
    pen.polygon(WHITE, [(0.16, 0.35), (0.3, 0.35), (0.23, 0.2)])


def fast(pen: Pen, stride: int) -> None:
    for hip, swing in ((-0.35, -1), (0.25, 1)):
        foot = hip + swing * (0.12 + 0.2 * stride), 0.68
        pen.line(darker(GOLD), [(hip, 0.2), foot], 0.13, edge=EDGE)
    pen.polygon(GOLD, [(-0.4, 0), (-0.92, -0.42), (-0.72, 0.14), (-0.4, 0.3)], EDGE)
    pen.ellipse(GOLD, (-0.05, 0.15), (0.52, 0.24), edge=EDGE)
    head = [(0.2, 0.05), (0.08, -0.62), (0.46, -0.32), (0.92, -0.02), (0.55, 0.18)]
    pen.polygon(lighter(GOLD, 0.2), head, EDGE)
    pen.line(INK, [(0.46, -0.14), (0.58, -0.08)], 0.1)


def armoured(pen: Pen, stride: int) -> None:
    steel = lighter(STONE, 0.25)
    _feet(pen, steel, 0.36, stride)
    for x, y in ((-0.62, -0.42), (-0.1, -0.76), (0.42, -0.5)):
        pen.polygon(WHITE, [(x * 0.7 - 0.22, y * 0.4), (x, y), (x * 0.7 + 0.18, y * 0.4)], EDGE)
    pen.polygon(steel, arc((-0.1, 0.52), (0.76, 0.96), 180, 360), EDGE)
    for reach in (0.2, 0.5):
        pen.line(darker(steel, 0.45), arc((-0.1, 0.5), (reach, 0.9), 180, 268), 0.06)
    pen.box(darker(steel, 0.25), (0.26, 0, 0.62, 0.56), 0.2, edge=EDGE)
    pen.box(INK, (0.42, 0.16, 0.46, 0.17), 0.05)
    pen.circle(RED, (0.68, 0.245), 0.07)


def swarm(pen: Pen, stride: int) -> None:
    for n, x in enumerate((-0.5, -0.1, 0.3)):
        swing = 0.14 * stride * (-1) ** n
        pen.line(INK, [(x * 0.5, 0.2), (x * 1.3, 0.4), (x * 1.4 + swing, 0.74)], 0.13)
    pen.line(INK, [(0.5, -0.1), (0.56, -0.55), (0.86, -0.66)], 0.1)
    pen.ellipse(PINK, (-0.25, 0.05), (0.55, 0.42), edge=0.11)
    pen.circle(darker(PINK, 0.2), (0.48, 0.12), 0.32, edge=0.11)
    pen.circle(WHITE, (0.57, 0.06), 0.13)


def flying(pen: Pen, stride: int) -> None:
    lift = 0.3 * stride
    for side in (-1, 1):
        wing = [(0.1, -0.1), (0.5, -0.42 + lift), (0.92, -0.1 + 1.3 * lift), (0.66, 0.06 + lift)]
        wing += [(0.54, 0.3 + lift / 2), (0.36, 0.16), (0.1, 0.36)]
        pen.polygon(darker(PURPLE, 0.15), [(x * side, y) for x, y in wing], EDGE)
        pen.polygon(PURPLE, [(0.04 * side, -0.2), (0.24 * side, -0.56), (0.28 * side, 0)], EDGE)
    pen.ellipse(lighter(PURPLE, 0.2), (0, 0.1), (0.29, 0.38), edge=EDGE)
    _eyes(pen, 0.03, 0, 0.1, GOLD)


def armoured_flyer(pen: Pen, stride: int) -> None:
    """A horned beast of stone, whose wings stand high."""
    lift, stone = 0.14 * stride, lighter(STONE, 0.35)
    for side in (-1, 1):
        wing = [(0.2, -0.05), (0.56, -0.82 + lift), (0.92, -0.4 + lift), (0.9, 0.42 + lift)]
        wing += [(0.72, 0.12 + lift), (0.58, 0.4 + lift), (0.44, 0.14), (0.2, 0.34)]
        pen.polygon(darker(stone, 0.3), [(x * side, y) for x, y in wing], EDGE)
        rib = [(0.56 * side, -0.7 + lift), (0.7 * side, 0.05 + lift)]
        pen.line(darker(stone, 0.6), rib, 0.05)
        pen.polygon(BONE, [(0.1 * side, 0.5), (0.26 * side, 0.86), (0.32 * side, 0.5)], 0.05)
    pen.box(stone, (-0.34, -0.02, 0.68, 0.62), 0.18, edge=EDGE)
    for y in (0.3, 0.44):
        pen.line(darker(stone, 0.4), [(-0.22, y), (0.22, y)], 0.05)
    for side in (-1, 1):
        pen.polygon(BONE, [(0.08 * side, -0.4), (0.26 * side, -0.8), (0.3 * side, -0.3)], 0.05)
    pen.box(lighter(stone, 0.3), (-0.29, -0.42, 0.6, 0.54), 0.14, edge=EDGE)
    for side in (-1, 1):
        eye = [(0.03 + 0.04 * side, -0.14), (0.03 + 0.23 * side, -0.3), (0.03 + 0.2 * side, -0.1)]
        pen.polygon(RED, eye, 0.03)


def flying_swarm(pen: Pen, stride: int) -> None:
    """A gnat, with clear wings and a sting."""
    body = mix(GREEN, GOLD, 0.55)
    for x, reach in ((-0.32, 0.42), (0.08, 0.5)):
        centre = x, -0.36 + 0.1 * stride
        pen.ellipse(lighter(CYAN, 0.6), centre, (0.22, reach - 0.1 * stride), edge=0.08)
    pen.line(INK, [(0.55, 0.28), (0.92, 0.5)], 0.11)
    pen.polygon(body, [(-0.9, 0.56), (-0.4, 0.02), (0.2, 0.02), (0.2, 0.46), (-0.3, 0.54)], 0.11)
    for x in (-0.42, -0.14):
        pen.line(darker(body, 0.55), [(x, 0.1), (x + 0.06, 0.48)], 0.1)
    pen.circle(body, (0.38, 0.18), 0.28, edge=0.11)
    pen.circle(RED, (0.46, 0.12), 0.14)


def healer(pen: Pen, stride: int) -> None:
    pen.line(WOOD, [(0.6, 0.76), (0.66 + 0.03 * stride, -0.4)], 0.1, edge=0.05)
    pen.box(WHITE, (0.57, -0.86, 0.18, 0.54), edge=0.05)
    pen.box(WHITE, (0.4, -0.68, 0.52, 0.18), edge=0.05)
    pen.box(WHITE, (0.57, -0.86, 0.18, 0.54))
    robe = [
        (-0.3, -0.88),
        (0.22, -0.4),
        (0.46 + 0.06 * stride, 0.78),
        (-0.62 + 0.06 * stride, 0.78),
    ]
    pen.polygon(GREEN, [*robe, (-0.42, -0.25)], EDGE)
    pen.line(darker(GREEN, 0.4), [(-0.46, 0.3), (0.32, 0.3)], 0.1)
    pen.ellipse(INK, (-0.04, -0.17), (0.26, 0.24))
    _eyes(pen, 0, -0.17, 0.08, GOLD)


def hastener(pen: Pen, stride: int) -> None:
    _feet(pen, CYAN, 0.22, stride)
    for x in (-0.34, 0, 0.3):
        pen.polygon(
            ORANGE, [(x / 2 - 0.16, -0.3), (x * 1.5 - 0.1, -0.9), (x / 2 + 0.12, -0.3)], EDGE
        )
    pen.ellipse(CYAN, (-0.1, 0.12), (0.44, 0.56), edge=EDGE)
    _eyes(pen, -0.02, -0.12, 0.11)
    pen.box(WOOD, (0.14, 0.2, 0.66, 0.42), 0.1, edge=EDGE)
    pen.ellipse(BONE, (0.47, 0.2), (0.33, 0.12), edge=0.05)


def boss(pen: Pen, stride: int) -> None:
    skin = darker(mix(RED, PURPLE, 0.45), 0.2)
    _feet(pen, skin, 0.3, stride, 0.22)
    pen.box(skin, (-0.6, -0.42, 1.2, 1.08), 0.36, edge=0.05)
    pen.ellipse(lighter(skin, 0.2), (0.04, 0.34), (0.34, 0.26))
    for side in (-1, 1):
        pen.circle(darker(skin, 0.2), (0.68 * side, 0.24 + 0.08 * stride * side), 0.23, edge=0.05)
        pen.polygon(BONE, [(0.44 * side, -0.34), (0.88 * side, -0.62), (0.6 * side, -0.1)], 0.05)
        brow = [(0.06 + 0.08 * side, -0.1), (0.06 + 0.34 * side, -0.24), (0.06 + 0.3 * side, -0.04)]
        pen.polygon(GOLD, brow, 0.03)
        tusk = [(0.06 + 0.12 * side, 0.17), (0.06 + 0.26 * side, 0.17), (0.06 + 0.22 * side, 0.01)]
        pen.polygon(WHITE, tusk)
    pen.line(INK, [(-0.22, 0.17), (0.34, 0.17)], 0.05)
    crown = [(-0.34, -0.42), (-0.4, -0.82), (-0.17, -0.62), (0, -0.9), (0.17, -0.62), (0.4, -0.82)]
    pen.polygon(GOLD, [*crown, (0.34, -0.42)], 0.05)


def soldier(pen: Pen, stride: int) -> None:
    """His sword swings with `stride`."""
    steel = lighter(STONE, 0.6)
    _feet(pen, STONE, 0.2, 0, 0.16)
    pen.line(WHITE, [(0.3, 0.3), (0.62 + 0.2 * stride, -0.35 + 0.3 * stride)], 0.13, edge=EDGE)
    pen.box(BLUE, (-0.34, -0.05, 0.68, 0.7), 0.2, edge=0.09)
    pen.ellipse(BLUE, (-0.14, -0.72), (0.24, 0.13), edge=EDGE)
    pen.circle(steel, (0, -0.32), 0.35, edge=0.09)
    pen.box(INK, (-0.04, -0.38, 0.38, 0.13))
    pen.circle(steel, (-0.36, 0.3), 0.27, edge=EDGE)
    pen.circle(GOLD, (-0.36, 0.3), 0.1)


def ice(pen: Pen) -> None:
    block = [(-0.8, 0.85), (-0.9, -0.3), (-0.35, -0.9), (0.55, -0.8), (0.9, -0.1), (0.75, 0.85)]
    pen.polygon(faded(CYAN, 0.55), block)
    pen.line(WHITE, [*block, block[0]], 0.07)
    pen.line(WHITE, [(-0.55, -0.1), (-0.2, -0.55)], 0.09)
