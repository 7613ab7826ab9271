"""The colours of all five games: dark blues, and warm colours for what is important."""

from collections.abc import Sequence

Colour = tuple[int, ...]  # red, green, blue and, if it is translucent, alpha

INK = (13, 16, 26)  # outlines, shadows, and text on a bright fill
BACKDROP = (20, 24, 37)
PANEL = (31, 37, 55)
RAISED = (46, 54, 79)
EDGE = (70, 81, 113)

TEXT = (236, 238, 245)
MUTED = (160, 170, 196)
FAINT = (109, 119, 148)
WHITE = (255, 255, 255)

GOLD = (255, 200, 87)  # the accent: money, selection, the main button
ORANGE = (255, 146, 72)
RED = (240, 84, 92)
PINK = (244, 132, 190)
PURPLE = (170, 124, 244)
BLUE = (80, 156, 255)
CYAN = (112, 220, 238)
GREEN = (104, 212, 128)

GRASS = (62, 106, 84)
EARTH = (176, 150, 110)
STONE = (132, 141, 163)
WOOD = (140, 96, 62)
BONE = (238, 226, 200)

SEATS = (BLUE, ORANGE, GREEN, PINK, GOLD, PURPLE, CYAN, RED)


def mix(start: Sequence[int], end: Sequence[int], share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=False))


def lighter(colour: Sequence[int], share: float = 0.3) -> Colour:
    return mix(colour, WHITE, share)


def darker(colour: Sequence[int], share: float = 0.3) -> Colour:
    return mix(colour, INK, share)


def faded(colour: Sequence[int], opacity: float) -> Colour:
    """`colour`, from invisible at 0 to solid at 1."""
    return (*colour[:3], round(255 * min(1.0, max(0.0, opacity))))
