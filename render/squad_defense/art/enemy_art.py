"""A silhouette for each enemy. All face right, and `stride` is -1, 0 or 1: the legs or wings."""

from collections.abc import Callable

from ....envs.squad_defense.view import EnemyKindView
from ...palette import (
    BONE,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    STONE,
    WOOD,
    Colour,
    darker,
    lighter,
    mix,
)
from ...sprites import Pen, arc, star

EDGE = 0.07
RUST = mix(RED, WOOD, 0.45)
IRON = darker(STONE, 0.3)
SLIME = mix(GREEN, GOLD, 0.35)


def _legs(pen: Pen, colour: Colour, apart: float, stride: int, width: float = 0.16) -> None:
    for side in (-1, 1):
        foot = side * (apart + 0.16 * stride), 0.78
        pen.line(darker(colour), [(side * apart, 0.35), foot], width, EDGE)


def _glare(pen: Pen, x: float, y: float, size: float = 0.14, colour: Colour = GOLD) -> None:
    for side in (-1, 1):
        near, far = x + side * size * 0.35, x + side * size * 1.7
        pen.polygon(
            colour, [(near, y + size * 0.4), (far, y - size * 0.6), (far, y + size * 0.6)], 0.03
        )


def marcher(pen: Pen, stride: int) -> None:
    _legs(pen, RUST, 0.16, stride)
    pen.line(WOOD, [(0.5, 0.6), (0.66, -0.5)], 0.09, 0.05)
    pen.polygon(BONE, [(0.52, -0.48), (0.72, -0.9), (0.8, -0.44)], 0.05)
    pen.box(RUST, (-0.38, -0.12, 0.76, 0.62), 0.2, EDGE)
    pen.polygon(IRON, [(-0.4, -0.02), *arc((0, -0.32), (0.38, 0.4), 180, 360), (0.4, -0.02)], EDGE)
    pen.box(INK, (-0.2, -0.42, 0.58, 0.26), 0.08)
    _glare(pen, 0.1, -0.29, 0.12)


def dasher(pen: Pen, stride: int) -> None:
    _legs(pen, ORANGE, 0.14, 2 * stride, 0.1)
    pen.polygon(
        darker(ORANGE), [(-0.3, 0), (-0.92, -0.3), (-0.7, 0.04), (-0.9, 0.22), (-0.3, 0.3)], EDGE
    )
    pen.ellipse(ORANGE, (-0.08, 0.14), (0.42, 0.28), EDGE)
    pen.line(ORANGE, [(0.16, 0.05), (0.36, -0.4)], 0.2, EDGE)
    pen.polygon(BONE, [(0.48, -0.6), (0.92, -0.42), (0.48, -0.32)], 0.05)
    pen.polygon(RED, [(0.3, -0.62), (-0.08, -0.84), (0.16, -0.44)], 0.05)
    pen.circle(ORANGE, (0.36, -0.48), 0.19, EDGE)
    pen.circle(INK, (0.41, -0.5), 0.06)


def ironclad(pen: Pen, stride: int) -> None:
    _legs(pen, IRON, 0.36, stride, 0.26)
    for x in (-0.5, -0.12, 0.26):
        pen.polygon(BONE, [(x - 0.14, -0.3), (x, -0.8 + abs(x + 0.12) / 2), (x + 0.14, -0.3)], 0.05)
    pen.polygon(STONE, arc((-0.1, 0.45), (0.76, 0.92), 180, 360), EDGE)
    for x in (-0.42, -0.02):
        pen.line(IRON, [(x * 0.8, -0.36), (x, 0.42)], 0.08)
    pen.box(IRON, (0.34, -0.04, 0.56, 0.5), 0.14, EDGE)
    _glare(pen, 0.64, 0.18, 0.11, RED)


def hexhide(pen: Pen, stride: int) -> None:
    hide = darker(PURPLE, 0.25)
    hem = [(0.54 - 0.18 * n + 0.06 * stride, 0.8 if n % 2 == 0 else 0.52) for n in range(7)]
    for side in (-1, 1):
        pen.polygon(PINK, [(0.1 * side, -0.5), (0.56 * side, -0.9), (0.4 * side, -0.3)], 0.05)
    pen.polygon(hide, [*arc((0, -0.2), (0.42, 0.46), 180, 360), *hem], EDGE)
    pen.ellipse(INK, (0.08, -0.24), (0.3, 0.2))
    _glare(pen, 0.08, -0.25, 0.12, PINK)
    rune = [(0, 0.06), (0.18, 0.26), (0, 0.46), (-0.18, 0.26), (0, 0.06)]
    pen.line(lighter(PINK, 0.4), rune, 0.07)


def moth(pen: Pen, stride: int) -> None:
    wing, lift = mix(BONE, PURPLE, 0.25), 0.18 * stride
    for side in (-1, 1):
        pen.polygon(darker(wing, 0.2), [(0, 0), (0.62 * side, 0.2), (0.4 * side, 0.6)], EDGE)
        tip = [(0.84 * side, -0.52 + lift), (0.88 * side, -0.1 + lift), (0.5 * side, 0.16)]
        pen.polygon(wing, [(0, -0.2), *tip, (0, 0.1)], EDGE)
        pen.circle(RED, (0.58 * side, -0.16 + lift * 0.7), 0.11, 0.03)
        pen.line(BONE, [(0.05 * side, -0.4), (0.24 * side, -0.76)], 0.06, 0.03)
    pen.ellipse(RUST, (0, 0.06), (0.17, 0.48), EDGE)
    _glare(pen, 0, -0.24, 0.08)


def slinger(pen: Pen, stride: int) -> None:
    cloth = mix(GOLD, WOOD, 0.55)
    _legs(pen, cloth, 0.14, stride, 0.12)
    pen.line(BONE, arc((-0.1, -0.68), (0.56, 0.17)), 0.05, 0.03)
    pen.circle(STONE, (-0.1 + 0.5 * (stride or -1), -0.7), 0.17, 0.05)
    pen.line(cloth, [(-0.2, 0.1), (-0.4, -0.2), (-0.2, -0.54)], 0.12, 0.05)
    pen.polygon(cloth, [(0.06, -0.3), (0.44, 0.52), (-0.4, 0.52)], EDGE)
    pen.circle(RUST, (0.12, -0.14), 0.27, EDGE)
    _glare(pen, 0.17, -0.15, 0.11)


def ooze(pen: Pen, stride: int) -> None:
    wide, tall = 0.8 + 0.06 * stride, 1.05 - 0.08 * stride
    pen.polygon(SLIME, [*arc((0, 0.6), (wide, tall), 180, 360), (0.5, 0.78), (-0.5, 0.78)], EDGE)
    for x, y in ((-0.42, 0.42), (0.02, 0.54), (0.46, 0.46)):
        pen.circle(darker(SLIME, 0.3), (x, y), 0.15)
    pen.ellipse(lighter(SLIME, 0.55), (-0.32, -0.06), (0.1, 0.16))
    _glare(pen, 0.2, 0.04, 0.15, RED)


def droplet(pen: Pen, stride: int) -> None:
    pen.polygon(SLIME, [(-0.14 * stride, -0.26), *arc((0, 0.42), (0.4, 0.36), -30, 210)], EDGE)
    _glare(pen, 0.08, 0.38, 0.11, RED)


def keg(pen: Pen, stride: int) -> None:
    _legs(pen, IRON, 0.2, stride, 0.13)
    pen.line(BONE, [(0, -0.4), (-0.08, -0.6), (-0.28, -0.66)], 0.07, 0.04)
    pen.polygon(GOLD, star((-0.36, -0.68), 0.24 + 0.04 * stride, 0.1, 7), 0.03)
    side = [(0.38, -0.42), (0.52, -0.14), (0.52, 0.24), (0.38, 0.54)]
    pen.polygon(RED, [*side, *((-x, y) for x, y in reversed(side))], EDGE)
    for y in (-0.24, 0.34):
        pen.line(IRON, [(-0.45, y), (0.45, y)], 0.11)
    _glare(pen, 0.1, 0.04, 0.14)


def colossus(pen: Pen, stride: int) -> None:
    rock = darker(mix(STONE, RED, 0.2), 0.35)
    _legs(pen, rock, 0.24, stride, 0.26)
    pen.polygon(rock, [(-0.66, -0.42), (0.66, -0.42), (0.38, 0.48), (-0.38, 0.48)], 0.05)
    for side in (-1, 1):
        x = 0.7 * side
        pen.box(darker(rock, 0.15), (x - 0.17, -0.3, 0.34, 0.86 + 0.06 * side * stride), 0.14, 0.05)
        pen.polygon(lighter(rock, 0.2), star((0.62 * side, -0.36), 0.3, 0.24, 4), 0.05)
    crown = [(-0.26, -0.6), (-0.32, -0.92), (-0.1, -0.76), (0.04, -0.94), (0.18, -0.76)]
    pen.polygon(GOLD, [*crown, (0.38, -0.92), (0.32, -0.6)], 0.04)
    pen.box(lighter(rock, 0.15), (-0.25, -0.66, 0.56, 0.42), 0.1, 0.05)
    _glare(pen, 0.05, -0.46, 0.11, ORANGE)
    pen.line(ORANGE, [(-0.16, -0.12), (0.06, 0.04), (-0.06, 0.16), (0.12, 0.34)], 0.07)


Painter = Callable[[Pen, int], None]

_PAINTERS = (marcher, dasher, ironclad, hexhide, moth, slinger, ooze, droplet, keg, colossus)
_BY_LOOK = {painter.__name__: painter for painter in _PAINTERS}


def painter_of(kind: EnemyKindView) -> Painter:
    return _BY_LOOK.get(kind["look"], moth if kind["flying"] else marcher)


def size_of(kind: EnemyKindView) -> float:
    """In cells."""
    return 1.2 if painter_of(kind) is colossus else 0.68
