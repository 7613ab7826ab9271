"""What a scene draws on: always 1280 x 720 units, drawn sharp at the surface's real size."""

import contextlib
import copy
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

import pygame
from pygame import FRect, Vector2

from . import fonts, sprites
from .palette import BACKDROP, INK, TEXT, WHITE, Colour, faded
from .sprites import Point, cached

WIDTH, HEIGHT = 1280, 720
TURN_STEP = 6  # degrees; a sprite is painted once for each step of its turn

Box = FRect | Sequence[float]  # left, top, width, height
Spot = Vector2 | Point


class Canvas:
    """Fits the 16:9 picture in the middle of `surface`. Any colour may be translucent."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.scale = max(0.01, min(surface.width / WIDTH, surface.height / HEIGHT))
        self._left = round((surface.width - WIDTH * self.scale) / 2)
        self._top = round((surface.height - HEIGHT * self.scale) / 2)

    def pixel(self, spot: Spot) -> tuple[float, float]:
        return self._left + float(spot[0]) * self.scale, self._top + float(spot[1]) * self.scale

    def pixels(self, box: Box) -> pygame.Rect:
        """A box in pixels. Boxes that touch still touch, and each is at least one pixel wide."""
        x, y, width, height = box
        left, top = map(round, self.pixel((x, y)))
        right, bottom = map(round, self.pixel((x + width, y + height)))
        # pygame refuses the NumPy bool that comparing a NumPy number gives.
        size = max(int(width > 0), right - left), max(int(height > 0), bottom - top)
        return pygame.Rect((left, top), size)

    def units(self, pixel: Spot) -> Vector2:
        return Vector2(pixel[0] - self._left, pixel[1] - self._top) / self.scale

    def moved(self, offset: Spot) -> "Canvas":
        """The same surface with everything drawn `offset` further on, as for a camera."""
        other = copy.copy(self)
        other._left, other._top = map(round, self.pixel(offset))
        return other

    def clear(self, colour: Colour = BACKDROP) -> None:
        """Covers the whole surface, margins included."""
        if len(colour) == 3:
            self.surface.fill(colour)
        else:
            self._wash(colour, self.surface.get_rect())

    def box(self, colour: Colour, box: Box, corner: float = 0, rim: float = 0) -> None:
        """A rectangle, or with `rim` only its border."""
        area = self.pixels(box)
        if area.width <= 0 or area.height <= 0:
            return
        if corner or rim:
            shape = area.size, corner * self.scale, colour, rim and max(1, round(rim * self.scale))
            self.surface.blit(cached(shape, lambda: sprites.rounded(*shape)), area)
        elif len(colour) == 3:
            self.surface.fill(colour, area.clip(self.surface.get_clip()))
        else:
            self._wash(colour, area)

    def circle(self, colour: Colour, centre: Spot, radius: float, rim: float = 0) -> None:
        """A disc, or with `rim` a ring."""
        radius = float(radius) * self.scale
        middle = Vector2(self.pixel(centre))
        with self._sheet(colour, [middle], radius + 2) as (sheet, origin):
            line = rim and max(1, round(rim * self.scale))
            pygame.draw.aacircle(sheet, colour[:3], middle - origin, max(1.0, radius), int(line))

    def line(self, colour: Colour, points: Sequence[Spot], width: float = 2) -> None:
        """A stroke through `points`."""
        spots = [Vector2(self.pixel(point)) for point in points]
        thickness = max(1, round(width * self.scale))
        with self._sheet(colour, spots, thickness + 2) as (sheet, origin):
            for start, end in itertools.pairwise(spots):
                # pygame measures a line's width along an axis, which would thin the diagonals.
                way = end - start
                across = max(1, round(thickness * way.length() / max(1e-6, *map(abs, way))))
                pygame.draw.aaline(sheet, colour[:3], start - origin, end - origin, across)
            for joint in spots if thickness > 2 else ():
                pygame.draw.aacircle(sheet, colour[:3], joint - origin, thickness / 2)

    def polygon(self, colour: Colour, points: Sequence[Spot]) -> None:
        spots = [round(Vector2(self.pixel(point))) for point in points]
        with self._sheet(colour, spots, 2) as (sheet, origin):
            spots = [spot - origin for spot in spots]
            pygame.draw.aalines(sheet, colour[:3], True, spots)
            pygame.draw.polygon(sheet, colour[:3], spots)

    def sprite(
        self,
        painter: Callable[..., None],
        centre: Spot,
        size: float,
        *args: Hashable,
        turn: float = 0,
        flip: bool = False,
        opacity: float = 1,
        flash: float = 0,
    ) -> None:
        """Draws what `painter(pen, *args)` paints, `size` units square. See `sprites.Pen`.

        `turn` is in degrees clockwise, `flip` mirrors left to right, and `flash` whitens. Each
        new painter, size, turn or argument is painted afresh, so keep to a few of them.
        """
        side = max(2, round(size * self.scale))
        recipe = painter, args, side, round(turn / TURN_STEP) * TURN_STEP % 360
        picture = upright = cached(recipe, lambda: sprites.paint(*recipe))
        if flip:
            picture = cached((recipe, flip), lambda: pygame.transform.flip(upright, True, False))
        if flash > 0:
            picture = picture.copy()
            picture.fill([round(200 * min(1, flash))] * 3, special_flags=pygame.BLEND_RGB_ADD)
        x, y = self.pixel(centre)
        self._blit(picture, (round(x - side / 2), round(y - side / 2)), opacity)

    def text(
        self,
        text: object,
        at: Spot,
        size: float = fonts.BODY,
        colour: Colour = TEXT,
        anchor: str = "midleft",
        *,
        room: float | None = None,
        outline: bool = False,
        opacity: float = 1,
    ) -> FRect:
        """One line, cut short if it is wider than `room`. `anchor` is a `Rect` attribute."""
        text = str(text) if room is None else fonts.shortened(str(text), size, room)
        picture = fonts.picture(text, size, self.scale, colour, outline)
        x, y = self.pixel(at)
        self._blit(picture, picture.get_rect(**{anchor: (round(x), round(y))}).topleft, opacity)
        return FRect(0, 0, fonts.width(text, size), size).move_to(**{anchor: (at[0], at[1])})

    def paragraph(
        self,
        text: str,
        topleft: Spot,
        room: float,
        size: float = fonts.BODY,
        colour: Colour = TEXT,
        centred: bool = False,
    ) -> float:
        """Wraps `text` to a width of `room`, and returns the y below its last line."""
        x, y = topleft[0] + (room / 2 if centred else 0), topleft[1]
        for line in fonts.wrap(text, size, room):
            middle = x, y + size * fonts.LEADING / 2
            self.text(line, middle, size, colour, "center" if centred else "midleft")
            y += size * fonts.LEADING
        return y

    def bar(self, box: Box, share: float, colour: Colour, back: Colour = INK) -> None:
        """A gauge, filled from the left. Anything above zero shows."""
        box, share = FRect(*map(float, box)), float(share)  # pygame refuses a float32
        self.box(back, box, box.height / 2)
        inner = box.inflate(-2, -2)
        if share > 0:
            inner.width = max(inner.height, inner.width * min(1, share))
            self.box(colour, inner, inner.height / 2)
            if inner.height >= 8:
                shine = inner.x + 3, inner.y + 1, inner.width - 6, inner.height / 3
                self.box(faded(WHITE, 0.2), shine, 2)

    def layer(self, key: Hashable, box: Box, draw: Callable[["Canvas"], None]) -> None:
        """Scenery that seldom changes: `draw` runs only for a new `key`, size or scale.

        The layer is opaque, and `draw` uses the same units as this canvas.
        """
        area = self.pixels(box)

        def make() -> pygame.Surface:
            inner = Canvas(pygame.Surface(area.size, 0, 32))
            inner.scale = self.scale
            inner._left, inner._top = self._left - area.x, self._top - area.y
            inner.clear()
            draw(inner)
            return inner.surface

        self.surface.blit(cached((key, area.size, self.scale), make), area)

    @contextlib.contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        before = self.surface.get_clip()
        self.surface.set_clip(before.clip(self.pixels(box)))
        try:
            yield
        finally:
            self.surface.set_clip(before)

    def _blit(self, picture: pygame.Surface, topleft: Point, opacity: float) -> None:
        picture.set_alpha(255 if opacity >= 1 else max(0, round(255 * opacity)))
        self.surface.blit(picture, topleft)

    def _wash(self, colour: Colour, area: pygame.Rect) -> None:
        area = area.clip(self.surface.get_clip())
        sheet = pygame.Surface(area.size, pygame.SRCALPHA)
        sheet.fill(colour)
        self.surface.blit(sheet, area)

    @contextlib.contextmanager
    def _sheet(
        self, colour: Colour, spots: Sequence[Vector2], margin: float
    ) -> Iterator[tuple[pygame.Surface, Vector2]]:
        """Somewhere to draw in solid `colour`, and its origin. Translucency is applied after."""
        if len(colour) == 3:
            yield self.surface, Vector2()
            return
        xs, ys = [spot.x for spot in spots], [spot.y for spot in spots]
        area = pygame.Rect(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
        area = area.inflate(2 * margin, 2 * margin).clip(self.surface.get_clip())
        sheet = pygame.Surface(area.size, pygame.SRCALPHA)
        sheet.fill((*colour[:3], 0))
        yield sheet, Vector2(area.topleft)
        self._blit(sheet, area.topleft, colour[3] / 255)
