"""The night: pools of light, cones of sight and the shadows of walls.

It is all painted small, stretched, and multiplied into the picture. It only shows the mood and
the rough reach of sight; what is seen is already settled in the view.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame
from pygame import FRect, Vector2

from ...canvas import HEIGHT, WIDTH, Canvas
from ...palette import WHITE, Colour
from ...preferences import preferences
from ...sprites import cached
from .scenery import Camera, Scenery

_SHRINK = 4  # canvas units to a pixel of the light map
_SIZE = WIDTH // _SHRINK, HEIGHT // _SHRINK
_BLACK = (0, 0, 0)
_NIGHT, _DUSK = (44, 54, 96), (84, 96, 146)  # for a player, and for an observer
_FIRE, _MOON, _SECOND_SIGHT = (255, 186, 96), (112, 128, 150), (76, 138, 124)
_UNWATCHED = (150, 150, 150)  # how much of a pool shows where nobody is looking


class Pool(NamedTuple):
    place: Vector2
    radius: float
    strength: float


class Sight(NamedTuple):
    place: Vector2
    degrees: float
    cone: float
    all_round: float
    ahead: float  # in the dark
    toward_light: float
    through_walls: float  # 0 unless it peers


class Lighting:
    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self._light, self._sheet = pygame.Surface(_SIZE, 0, 32), pygame.Surface(_SIZE, 0, 32)
        self._stretched = pygame.Surface((0, 0), 0, 32)

    def apply(
        self,
        canvas: Canvas,
        camera: Camera,
        pools: Sequence[Pool],
        sights: Sequence[Sight],
        whole: bool,
    ) -> None:
        """With `whole`, for an observer, nothing is hidden: the night is paler."""
        light, scale = self._light, camera.size / _SHRINK
        light.fill(_BLACK)
        for place, radius, strength in pools:
            if camera.area.inflate(2 * radius, 2 * radius).collidepoint(place):
                glow = _disc(radius * scale, _FIRE, 0.15)
                self._cast_shadows(glow, Vector2(glow.size) / 2, place, radius, scale, _BLACK)
                glow.fill([round(255 * strength)] * 3, special_flags=pygame.BLEND_RGB_MULT)
                self._add(glow, camera, place)
        if not whole:
            self._dim_unwatched(camera, sights[0])
        for sight in sights:
            self._add_sight(camera, sight, 0.45 if whole else 1)
        night = [min(255, round(it * preferences.exposure)) for it in (_DUSK if whole else _NIGHT)]
        light.fill(night, special_flags=pygame.BLEND_RGB_ADD)
        area = canvas.pixels((0, 0, WIDTH, HEIGHT))
        if self._stretched.size != area.size:
            self._stretched = pygame.Surface(area.size, 0, 32)
        soft = pygame.transform.box_blur(light, 1)
        half = pygame.transform.smoothscale(soft, (2 * _SIZE[0], 2 * _SIZE[1]))
        pygame.transform.scale(half, area.size, self._stretched)
        canvas.surface.blit(self._stretched, area, special_flags=pygame.BLEND_RGB_MULT)

    def _add(self, glow: pygame.Surface, camera: Camera, place: Vector2) -> None:
        where = glow.get_rect(center=round(camera.spot(place) / _SHRINK))
        self._light.blit(glow, where, special_flags=pygame.BLEND_RGB_ADD)

    def _dim_unwatched(self, camera: Camera, sight: Sight) -> None:
        sheet, scale = self._sheet, camera.size / _SHRINK
        middle = camera.spot(sight.place) / _SHRINK
        sheet.fill(_UNWATCHED)
        pygame.draw.circle(sheet, WHITE, middle, sight.all_round * scale)
        wedge = _wedge(middle, sight.toward_light * scale, sight.degrees, sight.cone)
        pygame.draw.polygon(sheet, WHITE, wedge)
        self._cast_shadows(sheet, middle, sight.place, sight.toward_light, scale, _UNWATCHED)
        self._light.blit(sheet, (0, 0), special_flags=pygame.BLEND_RGB_MULT)

    def _add_sight(self, camera: Camera, sight: Sight, strength: float) -> None:
        scale, moon = camera.size / _SHRINK, tuple(round(part * strength) for part in _MOON)
        glow = _disc(sight.ahead * scale, moon, 0.7)
        _keep_cone(glow, sight)
        near = _disc(sight.all_round * scale, moon, 0.6)
        middle = Vector2(glow.size) / 2
        glow.blit(near, near.get_rect(center=middle), special_flags=pygame.BLEND_RGB_MAX)
        self._cast_shadows(glow, middle, sight.place, sight.ahead, scale, _BLACK)
        self._add(glow, camera, sight.place)
        if sight.through_walls:
            tint = tuple(round(part * strength) for part in _SECOND_SIGHT)
            glow = _disc(sight.through_walls * scale, tint, 0.8)
            _keep_cone(glow, sight)
            self._add(glow, camera, sight.place)

    def _cast_shadows(
        self,
        sheet: pygame.Surface,
        middle: Vector2,
        place: Vector2,
        radius: float,
        scale: float,
        shade: Colour,
    ) -> None:
        """A shadow starts a little inside its wall, so that the wall's face catches the light."""
        reach = FRect(place.x - radius, place.y - radius, 2 * radius, 2 * radius)
        for block in reach.collideobjectsall(self._scenery.blocks):
            left, top = block.left - place.x, block.top - place.y
            right, bottom = left + block.width, top + block.height
            inset = 0.45
            faces = [
                *([((left + inset, top), (left + inset, bottom))] if left > 0 else []),
                *([((right - inset, top), (right - inset, bottom))] if right < 0 else []),
                *([((left, top + inset), (right, top + inset))] if top > 0 else []),
                *([((left, bottom - inset), (right, bottom - inset))] if bottom < 0 else []),
            ]
            for start, end in faces:
                first, last = Vector2(start), Vector2(end)
                ways = last.normalize(), first.normalize()
                far = [
                    way * 4 * radius for way in (ways[0], (ways[0] + ways[1]).normalize(), ways[1])
                ]
                corners = first, last, last + far[0], far[1] + (first + last) / 2, first + far[2]
                pygame.draw.polygon(sheet, shade, [middle + corner * scale for corner in corners])


def _wedge(middle: Vector2, radius: float, degrees: float, width: float) -> list[Vector2]:
    turns = (degrees + width * (step / 12 - 0.5) for step in range(13))
    return [middle, *(middle + Vector2(radius, 0).rotate(turn) for turn in turns)]


def _keep_cone(glow: pygame.Surface, sight: Sight) -> None:
    behind = _wedge(Vector2(glow.size) / 2, glow.width, sight.degrees + 180, 360 - sight.cone)
    pygame.draw.polygon(glow, _BLACK, behind)


def _disc(radius: float, colour: Colour, core: float) -> pygame.Surface:
    """A new picture of a glow that is full out to `core` of its radius, and gone just past it."""
    half = max(2, round(radius * 1.1))

    def paint() -> pygame.Surface:
        steps = np.arange(-half, half) + 0.5
        fall = np.clip((1 - np.hypot(steps[:, None], steps) / half) / (1 - core), 0, 1)
        surface = pygame.Surface((2 * half, 2 * half), 0, 32)
        pygame.surfarray.pixels3d(surface)[:] = (fall * fall * (3 - 2 * fall))[..., None] * colour
        return surface

    return cached(("glow", half, colour, core), paint).copy()
