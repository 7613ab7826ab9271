"""Survival's sprites: the heroes, each seat in a hat of its own, and what they eat."""

from ..palette import (
    BONE,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    RED,
    SEATS,
    STONE,
    WHITE,
    WOOD,
    Colour,
    darker,
    faded,
    lighter,
)
from ..sprites import Pen, arc, star

_SKIN = (250, 214, 178)
_LEAF = (66, 168, 92)
_GAZES = {"up": (0, -0.06), "left": (-0.09, 0), "right": (0.09, 0), "down": (0, 0.03)}


def colour_of(seat: int) -> Colour:
    return SEATS[seat % len(SEATS)]


def look_of(seat: int) -> tuple[Colour, int]:
    """A colour and a hat. The first 64 seats all differ."""
    return colour_of(seat), (seat + seat // len(SEATS)) % len(_HATS)


def hero(pen: Pen, colour: Colour, hat: int, facing: str = "down") -> None:
    """The tunic is left plain, for the initial."""
    pen.box(colour, (-0.56, 0.06, 1.12, 0.74), 0.26, edge=0.07)
    pen.ellipse(_SKIN, (0, -0.2), (0.44, 0.38), edge=0.07)
    x, y = _GAZES[facing]
    for side in (-0.16, 0.16):
        pen.ellipse(INK, (side + x, -0.13 + y), (0.055, 0.08))
    _HATS[hat](pen, colour)


def _dome(pen: Pen, colour: Colour) -> None:
    pen.polygon(colour, arc((0, -0.32), (0.46, 0.36), 180, 360), edge=0.06)


def _plume(pen: Pen, colour: Colour) -> None:
    pen.line(colour, arc((0.26, -0.62), (0.28, 0.22), 180, 330), 0.18, edge=0.06)
    _dome(pen, lighter(STONE, 0.4))


def _horns(pen: Pen, colour: Colour) -> None:
    for side in (-1, 1):
        points = [(0.36, -0.36), (0.68, -0.5), (0.7, -0.9), (0.52, -0.62), (0.3, -0.58)]
        pen.polygon(BONE, [(x * side, y) for x, y in points], edge=0.06)
    _dome(pen, darker(colour, 0.15))


def _cone(pen: Pen, colour: Colour) -> None:
    pen.polygon(colour, [(-0.36, -0.4), (0.1, -0.92), (0.36, -0.4)], edge=0.06)
    pen.ellipse(darker(colour, 0.2), (0, -0.39), (0.62, 0.09), edge=0.06)


def _ears(pen: Pen, colour: Colour) -> None:
    for side in (-1, 1):
        pen.polygon(
            colour, [(0.44 * side, -0.36), (0.46 * side, -0.88), (0.08 * side, -0.62)], 0.06
        )
    _dome(pen, colour)


def _crown(pen: Pen, colour: Colour) -> None:
    teeth = [(-0.46, -0.82), (-0.22, -0.6), (0, -0.9), (0.22, -0.6), (0.46, -0.82)]
    pen.polygon(colour, [(-0.4, -0.36), *teeth, (0.4, -0.36)], edge=0.06)


def _top_hat(pen: Pen, colour: Colour) -> None:
    pen.box(darker(colour, 0.15), (-0.3, -0.9, 0.6, 0.5), 0.06, edge=0.06)
    pen.line(colour, [(-0.52, -0.4), (0.52, -0.4)], 0.13, edge=0.06)


def _bobble(pen: Pen, colour: Colour) -> None:
    pen.circle(WHITE, (0, -0.77), 0.15, edge=0.06)
    _dome(pen, colour)
    pen.line(WHITE, [(-0.42, -0.36), (0.42, -0.36)], 0.11)


def _bandana(pen: Pen, colour: Colour) -> None:
    for end in ((0.82, -0.52), (0.76, -0.16)):
        pen.line(colour, [(0.44, -0.38), end], 0.15, edge=0.06)
    _dome(pen, colour)


_HATS = (_plume, _horns, _cone, _ears, _crown, _top_hat, _bobble, _bandana)


def broccoli(pen: Pen) -> None:
    stalk = [(-0.2, 0.8), (-0.16, 0.35), (-0.45, 0), (0.45, 0), (0.16, 0.35), (0.2, 0.8)]
    pen.polygon(lighter(GREEN, 0.45), stalk, edge=0.08)
    florets = ((-0.48, -0.12), (0.48, -0.12), (-0.22, -0.46), (0.24, -0.46), (0, -0.1))
    for at in florets:
        pen.circle(INK, at, 0.42)
    for x, y in florets:
        pen.circle(_LEAF, (x, y), 0.34)
        pen.circle(GREEN, (x - 0.05, y - 0.07), 0.22)


def orange(pen: Pen) -> None:
    pen.circle(ORANGE, (0, 0.12), 0.66, edge=0.08)
    pen.circle(lighter(ORANGE, 0.45), (-0.26, -0.1), 0.14)
    pen.polygon(GREEN, [(0, -0.48), (0.18, -0.8), (0.6, -0.82), (0.4, -0.5)], edge=0.07)


def rice(pen: Pen) -> None:
    pen.polygon(WHITE, arc((0, 0.02), (0.62, 0.62), 180, 360), edge=0.08)
    for at in ((-0.26, -0.2), (0.04, -0.38), (0.26, -0.16)):
        pen.ellipse(lighter(STONE, 0.4), at, (0.09, 0.045))
    pen.polygon((84, 132, 214), arc((0, 0.02), (0.8, 0.7), 0, 180), edge=0.08)
    pen.line(BONE, [(-0.58, 0.24), (0.58, 0.24)], 0.08)


def pizza(pen: Pen) -> None:
    crust = arc((0, 0.85), (1.42, 1.42), 243, 297)
    pen.polygon(GOLD, [(0, 0.85), *crust], edge=0.08)
    pen.line(lighter(WOOD, 0.25), crust, 0.26, edge=0.07)
    for at in ((-0.2, -0.16), (0.2, -0.08), (-0.02, 0.28)):
        pen.circle(RED, at, 0.13)


def mushroom(pen: Pen) -> None:
    pen.box(BONE, (-0.22, 0, 0.44, 0.78), 0.18, edge=0.08)
    pen.polygon(RED, arc((0, 0.1), (0.8, 0.82), 180, 360), edge=0.08)
    for x, y, radius in ((-0.42, -0.14, 0.13), (0, -0.44, 0.16), (0.4, -0.14, 0.13)):
        pen.circle(WHITE, (x, y), radius)


def beer(pen: Pen) -> None:
    pen.line(BONE, arc((0.38, 0.15), (0.36, 0.32), -90, 90), 0.15, edge=0.07)
    pen.box((222, 150, 40), (-0.56, -0.4, 0.96, 1.16), 0.14, edge=0.08)
    for x in (-0.28, 0.1):
        pen.line(GOLD, [(x, 0), (x, 0.52)], 0.12)
    foam = ((-0.42, -0.46), (-0.08, -0.56), (0.26, -0.46))
    for colour, radius in ((INK, 0.32), (WHITE, 0.24)):
        for at in foam:
            pen.circle(colour, at, radius)


PICTURES = {paint.__name__: paint for paint in (broccoli, orange, rice, pizza, mushroom, beer)}


def venom(pen: Pen) -> None:
    """Lies under poison: a spiked blot, so that shape tells it from food as well as colour."""
    pen.polygon(darker(PURPLE, 0.45), star((0, 0), 0.96, 0.72, 10))


def pips(pen: Pen, level: int) -> None:
    for n in range(level):
        pen.circle(WHITE, (0.3 * (n - (level - 1) / 2), 0), 0.09, edge=0.06)


def gust(pen: Pen) -> None:
    """Marks the ground outside the zone."""
    for y in (-0.25, 0.25):
        wave = [*arc((-0.3, y), (0.3, 0.14), 180, 360), *arc((0.3, y), (0.3, 0.14), 180, 0)]
        pen.line(faded(PURPLE, 0.4), wave, 0.1)


def tuft(pen: Pen, colour: Colour) -> None:
    for lean in (-0.5, 0, 0.5):
        pen.line(colour, [(lean * 0.5, 0.5), (lean * 1.3, -0.5 + abs(lean) * 0.6)], 0.2)
