"""The hero, the monsters, the chests and the signs at doors. Each has a silhouette of its own."""

from ..icons import glow
from ..palette import (
    BLUE,
    BONE,
    CYAN,
    GOLD,
    GREEN,
    INK,
    ORANGE,
    PURPLE,
    RED,
    STONE,
    TEXT,
    WHITE,
    WOOD,
    Colour,
    darker,
    faded,
    lighter,
    mix,
)
from ..sprites import Pen, arc, star

FLOOR = (96, 88, 96)
WALL = (52, 52, 72)
SKIN = (244, 204, 164)
SUN = (255, 244, 200)

_EDGE = 0.045
_CHEST_COLOURS = {"COMMON": (WOOD, STONE), "RARE": (BLUE, TEXT), "LEGENDARY": (PURPLE, GOLD)}


def _both(*points: tuple[float, float]) -> list[list[tuple[float, float]]]:
    """A shape, and its mirror image."""
    return [[(side * x, y) for x, y in points] for side in (-1, 1)]


def flame(pen: Pen, x: float = 0, y: float = 0, size: float = 1) -> None:
    for colour, scale in ((ORANGE, size), (GOLD, size * 0.55)):
        belly = arc((x, y + 0.35 * size), (0.52 * scale, 0.52 * scale), -25, 205)
        pen.polygon(colour, [(x + 0.12 * scale, y + 0.35 * size - 1.25 * scale), *belly])


def hero(pen: Pen) -> None:
    for x in (-0.3, 0.02):
        pen.box(darker(WOOD), (x, 0.6, 0.24, 0.3), 0.08, _EDGE)
    pen.line(TEXT, [(-0.52, 0.35), (-0.8, -0.35)], 0.11, _EDGE)
    pen.line(GOLD, [(-0.68, 0.34), (-0.4, 0.22)], 0.08, _EDGE)
    pen.polygon(BLUE, [(-0.28, -0.1), (0.24, -0.1), (0.44, 0.7), (-0.48, 0.7)], _EDGE)
    pen.line(darker(WOOD), [(-0.35, 0.4), (0.31, 0.4)], 0.1)
    pen.box(GOLD, (-0.08, 0.33, 0.14, 0.14), 0.03)
    pen.line(WOOD, [(0.5, 0.35), (0.66, -0.35)], 0.1, _EDGE)
    pen.circle(SKIN, (0.53, 0.18), 0.1, _EDGE)
    flame(pen, 0.68, -0.58, 0.36)
    pen.polygon(darker(BLUE, 0.2), [(-0.42, -0.86), *arc((0, -0.36), (0.4, 0.4), -110, 190)], _EDGE)
    pen.ellipse(SKIN, (0.06, -0.32), (0.27, 0.25))
    for x in (-0.01, 0.19):
        pen.ellipse(INK, (x, -0.34), (0.04, 0.07))


def _eyes(pen: Pen, y: float, apart: float, size: float, colour: Colour = WHITE) -> None:
    for side in (-1, 1):
        x = side * apart
        pen.circle(colour, (x, y), size)
        pen.circle(INK, (x - size * 0.25, y + size * 0.1), size * 0.5)
        brow = [(x + side * size * 1.2, y - size * 1.3), (x - side * size, y - size * 0.6)]
        pen.line(INK, brow, size * 0.6)


def _slime(pen: Pen) -> None:
    pen.polygon(
        GREEN, [*arc((0, 0.55), (0.66, 0.8), 180, 360), *arc((0, 0.68), (0.8, 0.2), 0, 180)], _EDGE
    )
    pen.ellipse(lighter(GREEN, 0.6), (-0.22, -0.04), (0.14, 0.08))
    _eyes(pen, 0.32, 0.24, 0.12)
    pen.line(INK, arc((0, 0.7), (0.18, 0.12), 200, 340), 0.05)


def _skeleton(pen: Pen) -> None:
    for limb in (
        *_both((0.1, 0.42), (0.22, 0.88), (0.34, 0.88)),
        *_both((0.1, -0.05), (0.55, 0.2)),
    ):
        pen.line(BONE, limb, 0.09, _EDGE)
    pen.line(TEXT, [(-0.58, 0.28), (-0.72, -0.7)], 0.11, _EDGE)
    pen.line(GOLD, [(-0.74, 0.1), (-0.46, 0.06)], 0.08, _EDGE)
    pen.line(BONE, [(0, -0.2), (0, 0.42)], 0.1, _EDGE)
    for y, half in ((0.0, 0.26), (0.16, 0.22), (0.34, 0.17)):
        pen.line(BONE, [(-half, y), (half, y)], 0.08, _EDGE * 0.7)
    pen.circle(RED, (0.56, 0.24), 0.28, _EDGE)
    pen.circle(GOLD, (0.56, 0.24), 0.09)
    pen.box(BONE, (-0.17, -0.35, 0.34, 0.2), 0.05, _EDGE)
    pen.ellipse(BONE, (0, -0.5), (0.3, 0.26), _EDGE)
    pen.polygon(STONE, arc((0, -0.58), (0.33, 0.3), 180, 360), _EDGE)
    for x in (-0.12, 0.12):
        pen.circle(INK, (x, -0.44), 0.085)
        pen.circle(CYAN, (x, -0.44), 0.035)


def _ogre(pen: Pen) -> None:
    hide = mix(ORANGE, GREEN, 0.35)
    for x in (-0.42, 0.1):
        pen.box(darker(hide), (x, 0.5, 0.32, 0.42), 0.1, _EDGE)
    pen.polygon(
        WOOD, [(-0.7, 0.4), (-0.92, -0.7), (-0.74, -0.88), (-0.54, -0.72), (-0.6, 0.4)], _EDGE
    )
    for arm in _both((0.42, -0.15), (0.68, 0.28)):
        pen.line(hide, arm, 0.28, _EDGE)
    pen.ellipse(hide, (0, 0.14), (0.54, 0.52), _EDGE)
    pen.ellipse(lighter(hide), (0, 0.24), (0.32, 0.26))
    pen.polygon(
        darker(WOOD), [(-0.47, 0.42), (0.47, 0.42), (0.3, 0.72), (0, 0.6), (-0.3, 0.72)], _EDGE
    )
    for horn in _both((0.14, -0.68), (0.42, -0.9), (0.32, -0.54)):
        pen.polygon(BONE, horn, _EDGE)
    pen.ellipse(hide, (0, -0.42), (0.36, 0.3), _EDGE)
    _eyes(pen, -0.5, 0.14, 0.07, GOLD)
    pen.line(INK, [(-0.19, -0.26), (0.19, -0.26)], 0.05)
    for tusk in _both((0.1, -0.25), (0.17, -0.4), (0.21, -0.25)):
        pen.polygon(WHITE, tusk)


def _dragon(pen: Pen) -> None:
    wing = (
        (0.2, 0.0),
        (0.55, -0.8),
        (0.95, -0.35),
        (0.92, 0.3),
        (0.72, 0.08),
        (0.58, 0.36),
        (0.3, 0.3),
    )
    for shape, rib in zip(
        _both(*wing), _both((0.72, 0.06), (0.55, -0.76), (0.45, 0.25)), strict=True
    ):
        pen.polygon(darker(RED, 0.4), shape, _EDGE)
        pen.line(darker(RED, 0.1), rib, 0.035)
    pen.line(RED, [(0.2, 0.72), (0.6, 0.82), (0.8, 0.62)], 0.13, _EDGE)
    pen.polygon(GOLD, [(0.7, 0.56), (0.92, 0.42), (0.9, 0.7)], _EDGE)
    pen.ellipse(RED, (0, 0.36), (0.38, 0.5), _EDGE)
    pen.ellipse(GOLD, (0, 0.42), (0.21, 0.38))
    for y in (0.26, 0.44, 0.62):
        pen.line(darker(GOLD), [(-0.16, y), (0.16, y)], 0.03)
    for x in (-0.3, 0.3):
        pen.ellipse(RED, (x, 0.82), (0.17, 0.1), _EDGE)
    for horn in _both((0.08, -0.6), (0.3, -0.94), (0.26, -0.5)):
        pen.polygon(BONE, horn, _EDGE)
    head = [(-0.2, -0.64), (0.2, -0.64), (0.33, -0.38), (0.16, 0.02), (-0.16, 0.02), (-0.33, -0.38)]
    pen.polygon(RED, head, _EDGE)
    _eyes(pen, -0.38, 0.15, 0.075, GOLD)
    for x in (-0.07, 0.07):
        pen.circle(INK, (x, -0.08), 0.03)


def monster(pen: Pen, kind: str) -> None:
    {"COMMON": _slime, "CHAMPION": _skeleton, "BOSS": _ogre, "LEGENDARY": _dragon}[kind](pen)


def chest(pen: Pen, rarity: str, full: bool) -> None:
    """Open. It has a stud for each step of rarity."""
    body, trim = _CHEST_COLOURS[rarity]
    pen.box(darker(body, 0.35), (-0.68, -0.6, 1.36, 0.75), 0.25, _EDGE)
    pen.box(darker(body, 0.7), (-0.55, -0.46, 1.1, 0.6), 0.16)
    for x, y in ((-0.4, 0.06), (0.4, 0.06), (-0.16, -0.06), (0.18, -0.1), (0, 0.1)) * full:
        pen.circle(GOLD, (x, y), 0.2, _EDGE * 0.6)
    pen.box(body, (-0.72, 0.1, 1.44, 0.7), 0.08, _EDGE)
    for x in (-0.72, 0.56):
        pen.box(trim, (x, 0.1, 0.16, 0.7), 0.04)
    studs = list(_CHEST_COLOURS).index(rarity) + 1
    for stud in range(studs):
        pen.polygon(trim, star((0.34 * (stud - (studs - 1) / 2), 0.44), 0.16, 0.11, 4), _EDGE * 0.6)


def bones(pen: Pen) -> None:
    for side in (-1, 1):
        pen.line(BONE, [(-0.6 * side, -0.45), (0.6 * side, 0.45)], 0.18, 0.07)
        for end in (-1, 1):
            for x, y in ((0.68, 0.36), (0.54, 0.58)):
                pen.circle(BONE, (x * side * end, y * end), 0.15)


def glint(pen: Pen) -> None:
    glow(pen, darker(GOLD, 0.35))
    pen.polygon(GOLD, star((-0.08, 0.08), 0.66, 0.16, 4))
    pen.polygon(SUN, star((0.46, -0.44), 0.3, 0.08, 4))


def growl(pen: Pen) -> None:
    glow(pen, darker(RED, 0.6))
    for eye in _both((0.14, -0.08), (0.74, -0.48), (0.6, -0.04)):
        pen.polygon(RED, eye)
    pen.line(BONE, [(-0.48 + 0.16 * n, 0.28 + 0.2 * (n % 2)) for n in range(7)], 0.07)


def daylight(pen: Pen) -> None:
    """An archway, with steps up to the sky."""
    for colour, half in ((STONE, 0.72), (SUN, 0.54)):
        top = arc((0, -0.12), (half, half), 180, 360)
        pen.polygon(colour, [*top, (half, 0.8), (-half, 0.8)], _EDGE)
    for step, half in enumerate((0.34, 0.44, 0.54)):
        pen.box(mix(GOLD, WOOD, 0.1 + 0.3 * step), (-half, 0.2 + 0.2 * step, 2 * half, 0.2))


def chamber(pen: Pen, wear: int) -> None:
    """Walls and flagstones. `wear` varies the stones."""
    pen.box(WALL, (-0.97, -0.97, 1.94, 1.94), 0.14, 0.03)
    pen.box(darker(FLOOR, 0.35), (-0.8, -0.8, 1.6, 1.6), 0.05)
    for stone in range(16):
        x, y = -0.785 + 0.4 * (stone % 4), -0.785 + 0.4 * (stone // 4)
        shade = (stone * stone * 7 + stone * (3 + 2 * wear) + wear) % 5
        pen.box(darker(FLOOR, 0.045 * shade), (x, y, 0.37, 0.37), 0.04)
    pen.box(faded(INK, 0.3), (-0.8, -0.8, 1.6, 0.14))


def torchlight(pen: Pen) -> None:
    for step in range(24):
        pen.circle(faded(ORANGE, 0.014), (0, 0), 1 - step / 25)
