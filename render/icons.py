"""Small pictures that any game may use, each as `canvas.sprite(icons.heart, centre, size)`."""

import numpy as np
import pygame

from .palette import BLUE, BONE, GOLD, INK, RED, STONE, TEXT, WOOD, Colour, darker, faded, lighter
from .sprites import Pen, arc
from .sprites import star as star_points


def heart(pen: Pen, colour: Colour = RED) -> None:
    left, right = (
        arc((-0.4, -0.3), (0.44, 0.44), 140, 335),
        arc((0.4, -0.3), (0.44, 0.44), 205, 400),
    )
    pen.polygon(colour, [*left, *right, (0, 0.8)], edge=0.1)
    pen.circle(lighter(colour, 0.55), (-0.45, -0.36), 0.14)


def coin(pen: Pen) -> None:
    pen.circle(darker(GOLD, 0.22), (0, 0), 0.82, edge=0.1)
    pen.circle(GOLD, (0, 0), 0.64)
    pen.polygon(darker(GOLD, 0.28), star_points((0, 0), 0.45, 0.2, 4))


def drop(pen: Pen, colour: Colour = BLUE) -> None:
    pen.polygon(colour, [(0, -0.85), *arc((0, 0.25), (0.6, 0.6), -30, 210)], edge=0.1)
    pen.circle(lighter(colour, 0.6), (-0.22, 0.28), 0.14)


def star(pen: Pen, colour: Colour = GOLD, filled: bool = True) -> None:
    points = star_points((0, 0.06), 0.88, 0.42)
    if filled:
        pen.polygon(colour, points, edge=0.07)
    else:
        pen.line(colour, [*points, points[0]], 0.09)


def shield(pen: Pen, colour: Colour = STONE) -> None:
    half = [(0, -0.82), (0.7, -0.58), (0.66, 0.15), (0.4, 0.58), (0, 0.86)]
    pen.polygon(colour, [*half, *((-x, y) for x, y in reversed(half))], edge=0.1)
    pen.polygon(darker(colour, 0.22), half)


def sword(pen: Pen, colour: Colour = TEXT) -> None:
    pen.line(WOOD, [(-0.68, 0.68), (-0.3, 0.3)], 0.22, edge=0.09)
    blade = [(-0.42, 0.16), (0.48, -0.74), (0.8, -0.8), (0.74, -0.48), (-0.16, 0.42)]
    pen.polygon(colour, blade, edge=0.09)
    pen.line(GOLD, [(-0.6, 0.02), (-0.02, 0.6)], 0.18, edge=0.09)


def skull(pen: Pen, colour: Colour = BONE) -> None:
    pen.box(colour, (-0.4, 0.1, 0.8, 0.7), 0.15, edge=0.1)
    pen.ellipse(colour, (0, -0.18), (0.74, 0.64), edge=0.1)
    pen.box(colour, (-0.4, 0.1, 0.8, 0.6), 0.15)
    for side in (-1, 1):
        pen.circle(INK, (0.3 * side, -0.1), 0.2)
        pen.line(INK, [(0.14 * side, 0.52), (0.14 * side, 0.78)], 0.08)


def flag(pen: Pen, colour: Colour = RED) -> None:
    pen.polygon(colour, [(-0.45, -0.8), (0.75, -0.38), (-0.45, 0.08)], edge=0.1)
    pen.line(BONE, [(-0.5, -0.8), (-0.5, 0.8)], 0.16, edge=0.08)


def clock(pen: Pen, colour: Colour = TEXT) -> None:
    pen.ring(colour, (0, 0), 0.74, 0.18)
    pen.line(colour, [(0, -0.42), (0, 0), (0.32, 0.2)], 0.18)


def cross(pen: Pen, colour: Colour = RED) -> None:
    for shade, width in ((INK, 0.48), (colour, 0.3)):
        for side in (-0.6, 0.6):
            pen.line(shade, [(side, -0.6), (-side, 0.6)], width)


def tick(pen: Pen, colour: Colour = TEXT) -> None:
    pen.line(colour, [(-0.65, 0.05), (-0.2, 0.52), (0.68, -0.52)], 0.3, edge=0.09)


def chevron(pen: Pen, colour: Colour = TEXT) -> None:
    """Points right."""
    pen.line(colour, [(-0.28, -0.55), (0.3, 0), (-0.28, 0.55)], 0.32)


def arrow(pen: Pen, colour: Colour = TEXT) -> None:
    """Points right."""
    half = [(-0.8, -0.2), (0.05, -0.2), (0.05, -0.58), (0.85, 0)]
    pen.polygon(colour, [*half, *((x, -y) for x, y in reversed(half[:-1]))], edge=0.08)


def play(pen: Pen, colour: Colour = TEXT) -> None:
    pen.polygon(colour, [(-0.5, -0.75), (0.75, 0), (-0.5, 0.75)])


def pause(pen: Pen, colour: Colour = TEXT) -> None:
    for left in (-0.6, 0.16):
        pen.box(colour, (left, -0.7, 0.44, 1.4), 0.1)


def menu(pen: Pen) -> None:
    for y in (-0.55, 0, 0.55):
        pen.line(TEXT, [(-0.7, y), (0.7, y)], 0.22)


def bulb(pen: Pen) -> None:
    pen.polygon(GOLD, [(-0.26, 0.42), *arc((0, -0.3), (0.58, 0.58), 140, 400), (0.26, 0.42)])
    for y in (0.58, 0.8):
        pen.line(TEXT, [(-0.18, y), (0.18, y)], 0.15)


def speaker(pen: Pen, waves: int) -> None:
    """With no waves it is crossed out."""
    horn = [(-0.9, -0.3), (-0.55, -0.3), (-0.05, -0.72), (-0.05, 0.72), (-0.55, 0.3), (-0.9, 0.3)]
    pen.polygon(TEXT, horn)
    for radius in (0.45, 0.85)[:waves]:
        pen.line(TEXT, arc((0, 0), (radius, radius), -45, 45), 0.16)
    for side in () if waves else (-0.28, 0.28):
        pen.line(TEXT, [(0.28, side), (0.84, -side)], 0.16)


def shadow(pen: Pen) -> None:
    """Goes under whatever stands or flies."""
    pen.ellipse(faded(INK, 0.35), (0, 0), (0.9, 0.36))


def glow(pen: Pen, colour: Colour) -> None:
    axis = np.linspace(-1, 1, pen.surface.width, dtype=np.float32)
    depth = np.clip(1 - np.hypot(axis[:, None], axis), 0, 1)
    sheet = pygame.Surface(pen.surface.size, pygame.SRCALPHA)
    sheet.fill(colour[:3])
    pygame.surfarray.pixels_alpha(sheet)[:] = 150 * depth * (2 - depth) * np.minimum(1, 0.4 + depth)
    pen.surface.blit(sheet, (0, 0))
