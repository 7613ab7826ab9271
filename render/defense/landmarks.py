"""The gate that enemies come from, the base that they walk to, and the rocks between."""

from ..palette import BLUE, GOLD, INK, PURPLE, RED, STONE, darker, faded, lighter, mix
from ..sprites import Pen, arc


def gate(pen: Pen) -> None:
    def doorway(half: float) -> list:
        return [(-half, 0.78), *arc((0, -0.05), (half, half), 180, 360), (half, 0.78)]

    rock = darker(mix(STONE, PURPLE, 0.2), 0.4)
    for side in (-1, 1):
        pen.polygon(rock, [(0.35 * side, -0.6), (0.8 * side, -0.92), (0.72 * side, -0.2)], 0.05)
    pen.polygon(rock, doorway(0.8), edge=0.06)
    for half, shade in ((0.56, 0.0), (0.47, 0.4), (0.36, 0.7), (0.22, 0.95)):
        pen.polygon(darker(RED, shade), doorway(half))


def base(pen: Pen) -> None:
    wall = lighter(STONE, 0.5)
    pen.line(wall, [(0, -0.3), (0, -0.92)], 0.05, edge=0.03)
    pen.polygon(GOLD, [(0.03, -0.92), (0.46, -0.76), (0.03, -0.6)], edge=0.03)
    pen.box(darker(wall, 0.12), (-0.5, -0.22, 1, 1), edge=0.05)
    for x in (-0.3, 0.06):
        pen.box(darker(wall, 0.12), (x, -0.4, 0.24, 0.22), edge=0.04)
    for x in (-0.64, 0.64):
        pen.box(wall, (x - 0.22, -0.2, 0.44, 1.02), 0.04, edge=0.05)
        pen.polygon(BLUE, [(x - 0.29, -0.2), (x, -0.74), (x + 0.29, -0.2)], edge=0.05)
        pen.box(INK, (x - 0.05, 0.05, 0.1, 0.26), 0.05)
    pen.polygon(INK, [(-0.24, 0.78), *arc((0, 0.36), (0.24, 0.24), 180, 360), (0.24, 0.78)])
    pen.polygon(GOLD, [(-0.16, 0.78), *arc((0, 0.38), (0.16, 0.16), 180, 360), (0.16, 0.78)])


def boulder(pen: Pen) -> None:
    rock = darker(STONE, 0.3)
    pen.ellipse(faded(INK, 0.3), (0, 0.55), (0.9, 0.3))
    outline = [(-0.78, 0.55), (-0.66, -0.15), (-0.2, -0.66), (0.36, -0.52), (0.7, 0.1), (0.6, 0.6)]
    pen.polygon(rock, outline, edge=0.05)
    pen.polygon(lighter(rock, 0.2), [*outline[1:4], (0.1, -0.05)])
    pen.polygon(darker(rock, 0.25), [(0.1, -0.05), *outline[3:], (0, 0.58)])
    pebble = [(0.3, 0.76), (0.42, 0.4), (0.72, 0.34), (0.9, 0.74)]
    pen.polygon(lighter(rock, 0.1), pebble, edge=0.05)
