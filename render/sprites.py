"""Sprites that are drawn by code. Each is painted large, shrunk to be smooth, and cached."""

import math
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence

import numpy as np
import pygame

from .palette import INK, Colour

Point = Sequence[float]

CACHE_PIXELS = 24_000_000


class Pen:
    """Paints one sprite. The picture runs from -1 to 1 each way, with y downward.

    Each shape takes an `edge`, the width of a dark outline. Colours may be translucent.
    """

    def __init__(self, side: int, degrees: float = 0) -> None:
        self.surface = pygame.Surface((side, side), pygame.SRCALPHA)
        self._half = side / 2
        self._cos, self._sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def polygon(self, colour: Colour, points: Sequence[Point], edge: float = 0) -> None:
        if edge:
            self.line(INK, [*points, points[0]], 2 * edge)
        self._paint(colour, lambda on: pygame.draw.polygon(on, colour, self._pixels(points)))

    def line(self, colour: Colour, points: Sequence[Point], width: float, edge: float = 0) -> None:
        """A stroke through `points`, with round ends and joints."""
        if edge:
            self.line(INK, points, width + 2 * edge)
        spots, radius = self._pixels(points), max(1.0, width * self._half / 2)

        def stroke(on: pygame.Surface) -> None:
            for start, end in zip(spots, [*spots[1:], spots[-1]], strict=True):
                pygame.draw.circle(on, colour, start, radius)
                if start != end:
                    side = (end - start).rotate(90).normalize() * radius
                    corners = [start + side, end + side, end - side, start - side]
                    pygame.draw.polygon(on, colour, corners)

        self._paint(colour, stroke)

    def circle(self, colour: Colour, centre: Point, radius: float, edge: float = 0) -> None:
        self.ellipse(colour, centre, (radius, radius), edge)

    def ellipse(self, colour: Colour, centre: Point, radii: Point, edge: float = 0) -> None:
        if edge:
            self.ellipse(INK, centre, (radii[0] + edge, radii[1] + edge))
        self.polygon(colour, arc(centre, radii))

    def ring(self, colour: Colour, centre: Point, radius: float, width: float) -> None:
        self.line(colour, arc(centre, (radius, radius)), width)

    def box(self, colour: Colour, rect: Point, corner: float = 0, edge: float = 0) -> None:
        """`rect` is left, top, width, height."""
        x, y, width, height = rect
        if edge:
            self.box(INK, (x - edge, y - edge, width + 2 * edge, height + 2 * edge), corner + edge)
        corner = min(corner, width / 2, height / 2)
        left, top, right, bottom = x + corner, y + corner, x + width - corner, y + height - corner
        centres = [(right, bottom), (left, bottom), (left, top), (right, top)]
        bends = [arc(at, (corner, corner), 90 * n, 90 * n + 90) for n, at in enumerate(centres)]
        self.polygon(colour, [point for bend in bends for point in bend])

    def _pixels(self, points: Sequence[Point]) -> list[pygame.Vector2]:
        cos, sin, half = self._cos, self._sin, self._half
        return [
            pygame.Vector2((1 + x * cos - y * sin) * half, (1 + x * sin + y * cos) * half)
            for x, y in points
        ]

    def _paint(self, colour: Colour, draw: Callable[[pygame.Surface], object]) -> None:
        if len(colour) == 3:
            draw(self.surface)
        else:  # pygame.draw replaces pixels, so a translucent shape needs a sheet of its own
            sheet = pygame.Surface(self.surface.size, pygame.SRCALPHA)
            draw(sheet)
            self.surface.blit(sheet, (0, 0))


def arc(centre: Point, radii: Point, start: float = 0, end: float = 360) -> list[Point]:
    """Points along an ellipse. Degrees run clockwise from the right."""
    count = max(2, int(abs(end - start) // 7.5))
    angles = (math.radians(start + (end - start) * n / count) for n in range(count + 1))
    return [
        (centre[0] + radii[0] * math.cos(a), centre[1] + radii[1] * math.sin(a)) for a in angles
    ]


def star(centre: Point, outer: float, inner: float, points: int = 5) -> list[Point]:
    """The corners of a star, or of a regular polygon if the radii are equal. One points up."""
    spokes = [
        (inner if n % 2 else outer) * pygame.Vector2(0, -1).rotate(180 * n / points)
        for n in range(2 * points)
    ]
    return [(centre[0] + spoke.x, centre[1] + spoke.y) for spoke in spokes]


def paint(painter: Callable[..., None], args: tuple, side: int, degrees: float) -> pygame.Surface:
    pen = Pen(side * (4 if side <= 64 else 3 if side <= 128 else 2), degrees)
    painter(pen, *args)
    # Shrinking straight alpha would pull the black of empty pixels into every edge.
    small = pygame.transform.smoothscale(pen.surface.premul_alpha(), (side, side))
    colours, alpha = pygame.surfarray.pixels3d(small), pygame.surfarray.array_alpha(small)
    colours[:] = np.minimum(255, colours * (255 / np.maximum(1, alpha))[..., None])
    return small


def rounded(size: tuple[int, int], corner: float, fill: Colour, rim: float) -> pygame.Surface:
    """A rectangle with smooth corners: solid, or only a border if `rim` has a width."""
    x, y = (np.abs(np.arange(n, dtype=np.float32) + 0.5 - n / 2) - n / 2 for n in size)
    corner = min(corner, min(size) / 2)
    x, y = x[:, None] + corner, y[None, :] + corner
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
    distance = outside + np.minimum(np.maximum(x, y), 0) - corner
    cover = np.clip(0.5 - distance, 0, 1)
    if rim:
        cover -= np.clip(0.5 - distance - rim, 0, 1)
    surface = pygame.Surface(size, pygame.SRCALPHA)
    surface.fill(fill[:3])
    pygame.surfarray.pixels_alpha(surface)[:] = cover * (*fill, 255)[3]
    return surface


class _Cache:
    """Drops the pictures that were used longest ago, once they pass `CACHE_PIXELS`."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, pygame.Surface] = OrderedDict()
        self._pixels = 0

    def __call__(self, key: Hashable, make: Callable[[], pygame.Surface]) -> pygame.Surface:
        surface = self._kept.get(key)
        if surface is not None:
            self._kept.move_to_end(key)
            return surface
        surface = self._kept[key] = make()
        self._pixels += _weight(surface)
        while self._pixels > CACHE_PIXELS:
            self._pixels -= _weight(self._kept.popitem(last=False)[1])
        return surface


def _weight(surface: pygame.Surface) -> int:
    return surface.width * surface.height + 256  # even an empty one costs something


cached = _Cache()
