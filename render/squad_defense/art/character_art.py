"""A silhouette for each character. All face right."""

from collections.abc import Callable

from ....envs.squad_defense.view import CharacterView
from ...palette import (
    BLUE,
    BONE,
    CYAN,
    GOLD,
    GRASS,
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
from ...sprites import Pen, arc, star

EDGE = 0.05
FAIR, TAN, DARK = (246, 208, 176), (214, 160, 116), (140, 92, 66)
STEEL = lighter(STONE, 0.45)


def _body(pen: Pen, cloth: Colour, shoulders: float = 0.22, hem: float = 0.32) -> None:
    for x in (-0.15, 0.15):
        pen.ellipse(darker(WOOD, 0.4), (x + 0.03, 0.78), (0.14, 0.09), EDGE)
    pen.polygon(cloth, [(-shoulders, -0.02), (shoulders, -0.02), (hem, 0.68), (-hem, 0.68)], EDGE)
    pen.polygon(darker(cloth, 0.2), [(-shoulders, -0.02), (-0.08, 0), (-0.1, 0.68), (-hem, 0.68)])


def _head(pen: Pen, skin: Colour, hair: Colour | None = None) -> None:
    pen.circle(skin, (0, -0.28), 0.29, EDGE)
    if hair:
        pen.polygon(hair, [*arc((0, -0.28), (0.31, 0.31), 140, 345), (-0.08, -0.38)])
    for x in (0.03, 0.18):
        pen.ellipse(INK, (x, -0.24), (0.035, 0.055))


def _belt(pen: Pen, colour: Colour, half: float = 0.24) -> None:
    pen.line(colour, [(-half, 0.38), (half, 0.38)], 0.08)


def _hand(pen: Pen, skin: Colour, at: tuple[float, float]) -> None:
    pen.circle(skin, at, 0.085, 0.04)


def wren(pen: Pen) -> None:
    pen.box(WOOD, (-0.58, -0.02, 0.4, 0.5), 0.12, EDGE)
    pen.circle(GOLD, (-0.42, -0.04), 0.1, 0.04)
    _body(pen, GOLD, 0.18, 0.26)
    _belt(pen, WOOD, 0.2)
    _head(pen, TAN, darker(WOOD))
    pen.polygon(RED, [(-0.1, -0.55), (-0.62, -0.9), (-0.36, -0.5)], EDGE)
    pen.polygon(darker(GOLD, 0.15), [(-0.34, -0.38), (-0.1, -0.68), (0.46, -0.42)], EDGE)
    pen.line(WOOD, [(-0.12, 0.56), (0.68, 0)], 0.07, 0.04)
    pen.polygon(STEEL, [(0.6, -0.07), (0.92, -0.17), (0.73, 0.1)], 0.04)
    _hand(pen, TAN, (0.28, 0.28))


def tamsin(pen: Pen) -> None:
    pen.line(BONE, [(0.5, 0.8), (0.5, -0.88)], 0.07, 0.04)
    flag = [(0.48, -0.9), (-0.72, -0.9), (-0.5, -0.72), (-0.72, -0.54), (0.48, -0.54)]
    pen.polygon(ORANGE, flag, EDGE)
    pen.polygon(GOLD, star((0.2, -0.73), 0.14, 0.06))
    pen.line(darker(WOOD, 0.5), [(-0.26, -0.3), (-0.42, 0), (-0.44, 0.26)], 0.14, 0.04)
    _body(pen, ORANGE)
    pen.line(GOLD, [(-0.18, 0.04), (0.24, 0.5)], 0.1)
    _head(pen, DARK, darker(WOOD, 0.5))
    _hand(pen, DARK, (0.46, 0.22))


def brann(pen: Pen) -> None:
    pen.polygon(darker(RED, 0.4), [(-0.2, -0.05), (-0.72, 0.6), (-0.2, 0.68)], EDGE)
    _body(pen, RED, 0.3, 0.28)
    _belt(pen, INK)
    spikes = [(-0.32, -0.2), (-0.58, -0.5), (-0.3, -0.52), (-0.36, -0.84), (-0.08, -0.62)]
    pen.polygon(ORANGE, [*spikes, (0.06, -0.9), (0.16, -0.58), (0.34, -0.66), (0.28, -0.3)], EDGE)
    _head(pen, FAIR, ORANGE)
    pen.polygon(
        STEEL, [(0.34, 0.2), (0.62, -0.66), (0.8, -0.86), (0.86, -0.58), (0.56, 0.28)], EDGE
    )
    pen.line(GOLD, [(0.24, 0.18), (0.66, 0.33)], 0.09, 0.04)
    _hand(pen, FAIR, (0.4, 0.4))


def odda(pen: Pen) -> None:
    cloth = mix(RED, PURPLE, 0.45)
    _body(pen, cloth, 0.32, 0.34)
    _belt(pen, GOLD, 0.3)
    pen.line(GOLD, [(-0.27, -0.22), (-0.4, 0.2)], 0.13, 0.04)
    _head(pen, FAIR)
    pen.polygon(BONE, [(-0.22, -0.52), (-0.56, -0.8), (-0.5, -0.44), (-0.3, -0.36)], EDGE)
    pen.polygon(STEEL, arc((0, -0.36), (0.32, 0.3), 180, 360), EDGE)
    pen.line(WOOD, [(0.36, 0.62), (0.58, -0.4)], 0.09, 0.04)
    pen.polygon(STONE, [(0.34, -0.84), (0.94, -0.7), (0.86, -0.26), (0.26, -0.4)], EDGE)
    pen.line(GOLD, [(0.64, -0.74), (0.56, -0.36)], 0.08)
    _hand(pen, FAIR, (0.43, 0.26))


def moss(pen: Pen) -> None:
    bark, leaf = mix(WOOD, STONE, 0.25), mix(GRASS, GREEN, 0.6)
    for side in (-1, 1):
        pen.line(bark, [(0.15 * side, -0.5), (0.36 * side, -0.76)], 0.1, 0.04)
        pen.circle(leaf, (0.42 * side, -0.74), 0.16, EDGE)
        pen.box(darker(bark), (0.24 * side - 0.17, 0.5, 0.34, 0.34), 0.08, EDGE)
        pen.ellipse(darker(bark, 0.15), (0.6 * side, 0.28), (0.2, 0.36), EDGE)
    pen.box(bark, (-0.48, -0.52, 0.96, 1.14), 0.3, EDGE)
    for x in (-0.38, -0.12, 0.14, 0.38):
        pen.circle(leaf, (x, -0.46 + abs(x) * 0.3), 0.19)
    for x in (0.02, 0.27):
        pen.circle(GOLD, (x, -0.06), 0.07, 0.04)
    for x in (-0.24, 0, 0.22):
        pen.line(darker(bark), [(x, 0.2), (x + 0.03, 0.48)], 0.05)


def knell(pen: Pen) -> None:
    bronze = mix(GOLD, WOOD, 0.35)
    _body(pen, darker(BLUE, 0.2), 0.4, 0.44)
    pen.ring(bronze, (-0.04, -0.78), 0.1, 0.07)
    bell = [(-0.52, 0.04), (-0.36, -0.16), *arc((-0.04, -0.42), (0.28, 0.3), 180, 360)]
    pen.polygon(bronze, [*bell, (0.28, -0.16), (0.44, 0.04)], EDGE)
    pen.line(INK, [(-0.1, -0.3), (0.2, -0.3)], 0.09)
    pen.line(lighter(bronze, 0.5), [(-0.2, -0.54), (-0.26, -0.2)], 0.05)
    pen.polygon(STEEL, [(0.2, -0.04), (0.84, -0.04), (0.84, 0.56), (0.52, 0.86), (0.2, 0.56)], EDGE)
    pen.circle(BLUE, (0.52, 0.32), 0.16, 0.04)


def juniper(pen: Pen) -> None:
    for x in (-0.52, -0.4):
        pen.line(BONE, [(x + 0.2, 0.2), (x - 0.04, -0.22)], 0.06, 0.03)
    pen.line(WOOD, [(-0.22, 0.44), (-0.4, 0.02)], 0.22, 0.04)
    _body(pen, GREEN, 0.18, 0.3)
    _belt(pen, WOOD, 0.22)
    hood = [(-0.56, -0.74), *arc((0, -0.28), (0.37, 0.38), 270, 540)]
    pen.polygon(darker(GREEN, 0.25), hood, EDGE)
    pen.ellipse(TAN, (0.08, -0.24), (0.22, 0.22))
    for x in (0.04, 0.19):
        pen.ellipse(INK, (x, -0.25), (0.035, 0.055))
    pen.line(BONE, [(0.46, -0.48), (0.46, 0.72)], 0.03)
    pen.line(lighter(WOOD, 0.2), arc((0.34, 0.12), (0.44, 0.62), -75, 75), 0.09, 0.04)
    _hand(pen, TAN, (0.76, 0.14))


def heron(pen: Pen) -> None:
    coat = mix(CYAN, STONE, 0.55)
    _body(pen, coat, 0.17, 0.36)
    _head(pen, DARK)
    pen.line(WHITE, arc((-0.42, -0.58), (0.3, 0.28), 190, 350), 0.11, 0.04)
    pen.box(darker(coat, 0.35), (-0.24, -0.78, 0.48, 0.36), 0.1, EDGE)
    pen.ellipse(darker(coat, 0.35), (0.04, -0.44), (0.56, 0.07), EDGE)
    pen.line(WHITE, [(-0.2, 0.03), (0.18, 0.03)], 0.12, 0.03)
    pen.line(WHITE, [(-0.2, 0.03), (-0.66, 0.16)], 0.1, 0.03)
    pen.line(WOOD, [(-0.22, 0.34), (0.3, 0.24)], 0.15, 0.04)
    pen.line(STEEL, [(0.2, 0.22), (0.9, 0.12)], 0.08, 0.04)
    pen.line(GOLD, [(0.3, 0.07), (0.52, 0.04)], 0.08, 0.03)
    _hand(pen, DARK, (0.36, 0.32))


def cinder(pen: Pen) -> None:
    robe = darker(PURPLE, 0.2)
    _body(pen, robe, 0.18, 0.42)
    pen.line(ORANGE, [(-0.36, 0.62), (0.36, 0.62)], 0.09)
    _head(pen, TAN, RED)
    pen.polygon(
        robe, [(-0.28, -0.46), (-0.16, -0.76), (-0.44, -0.92), (0.08, -0.84), (0.28, -0.46)], EDGE
    )
    pen.ellipse(robe, (0, -0.46), (0.5, 0.09), EDGE)
    pen.line(ORANGE, [(-0.2, -0.57), (0.2, -0.57)], 0.07)
    for colour, size, edge in ((ORANGE, 1, 0.04), (GOLD, 0.55, 0)):
        pen.polygon(
            colour,
            [(0.7, 0.06 - 0.5 * size), *arc((0.66, 0.06), (0.21 * size,) * 2, -25, 205)],
            edge,
        )
    _hand(pen, TAN, (0.52, 0.36))


def rime(pen: Pen) -> None:
    _body(pen, CYAN, 0.22, 0.4)
    pen.line(WHITE, [(-0.36, 0.64), (0.36, 0.64)], 0.12)
    crown = [(-0.3, -0.4), (-0.38, -0.78), (-0.14, -0.6), (0, -0.92), (0.14, -0.6), (0.34, -0.78)]
    pen.polygon(lighter(CYAN, 0.5), [*crown, (0.28, -0.4)], EDGE)
    _head(pen, FAIR, WHITE)
    pen.polygon(WHITE, [(-0.16, -0.14), (0.3, -0.14), (0.1, 0.42)], 0.04)
    pen.line(BLUE, [(0.62, 0.8), (0.64, -0.2)], 0.07, 0.04)
    pen.polygon(lighter(CYAN, 0.6), star((0.66, -0.38), 0.28, 0.1, 6), 0.04)
    _hand(pen, FAIR, (0.58, 0.26))


def sorrel(pen: Pen) -> None:
    _body(pen, WHITE, 0.2, 0.4)
    for across, down in ((0.13, 0), (0, 0.13)):
        pen.line(darker(GREEN), [(0.06 - across, 0.34 - down), (0.06 + across, 0.34 + down)], 0.1)
    for x in (-0.32, 0.26):
        pen.circle(PINK, (x, -0.58), 0.17, EDGE)
    _head(pen, FAIR, PINK)
    pen.box(BONE, (0.55, -0.16, 0.14, 0.26), 0.03, 0.04)
    pen.circle(GREEN, (0.62, 0.22), 0.21, EDGE)
    pen.circle(lighter(GREEN, 0.7), (0.56, 0.16), 0.06)
    _hand(pen, FAIR, (0.44, 0.38))


def vesper(pen: Pen) -> None:
    veil = mix(BLUE, PURPLE, 0.4)
    pen.polygon(veil, [(-0.52, 0.4), *arc((0, -0.3), (0.38, 0.4), 180, 360), (0.36, 0.1)], EDGE)
    _body(pen, BONE, 0.18, 0.36)
    pen.line(GOLD, [(0.04, 0.05), (0.06, 0.64)], 0.09)
    _head(pen, DARK, veil)
    pen.line(
        WOOD, [(0.44, 0.8), (0.44, -0.62), *arc((0.6, -0.66), (0.16, 0.2), 180, 360)], 0.06, 0.04
    )
    pen.circle(faded(GOLD, 0.35), (0.74, -0.34), 0.26)
    pen.polygon(
        GOLD, [(0.75, -0.6), (0.89, -0.42), (0.84, -0.16), (0.66, -0.16), (0.61, -0.42)], 0.04
    )
    _hand(pen, DARK, (0.42, 0.24))


Painter = Callable[[Pen], None]

_BY_CLASS = {
    "vanguard": (wren, tamsin),
    "guard": (brann, odda),
    "defender": (knell, moss),
    "sniper": (juniper, heron),
    "mage": (cinder, rime),
    "medic": (sorrel, vesper),
}
_BY_LOOK = {painter.__name__: painter for pair in _BY_CLASS.values() for painter in pair}

CLASS_COLOURS = {
    "vanguard": GOLD,
    "guard": ORANGE,
    "defender": BLUE,
    "sniper": GREEN,
    "mage": PURPLE,
    "medic": PINK,
}


def painter_of(character: CharacterView) -> Painter:
    """A user's character that names no `look` takes one from its class."""
    return _BY_LOOK.get(character["look"], _BY_CLASS[character["class"]][0])
