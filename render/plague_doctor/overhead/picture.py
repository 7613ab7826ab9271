"""The picture from above: around one player, or over the whole village."""

import math
from collections.abc import Sequence

import pygame
from pygame import FRect, Vector2

from ....envs.plague_doctor.view import PrivateView, View
from ...canvas import HEIGHT, WIDTH, Canvas
from .. import hud
from ..queries import Pose, lights_of, place_of, role_of
from . import figures
from .lighting import Lighting, Pool, Sight
from .scenery import Camera, House, Scenery

# The size of a tile when following someone, and how many tiles the camera leans the way that they
# face. Together they keep all that a player can see on screen, as the first person does.
_CLOSE, _LOOK_AHEAD = 40, 2.6
_WHOLE = 19.6  # the size of a tile over the whole village
_CENTRE = Vector2(WIDTH, HEIGHT) / 2
_DOOR_VIEW = 1.9  # tiles from a door at which its roof lifts


class Overhead:
    def __init__(self, scenery: Scenery, whole: bool) -> None:
        self.scenery, self.lighting = scenery, Lighting(scenery)
        self.camera = Camera(Vector2(), _WHOLE if whole else _CLOSE)
        self.player_spot = _CENTRE.copy()
        self._lean: Vector2 | None = None
        self._roofs: dict[House, float] = {}

    def cut(self) -> None:
        """The next picture does not glide from the last."""
        self._lean = None

    def draw(
        self,
        canvas: Canvas,
        view: View,
        you: PrivateView | None,
        poses: Sequence[Pose],
        time: float,
        seconds: float,
    ) -> None:
        """`seconds` have passed since the last picture."""
        own = next((pose for pose in poses if you and pose.figure["seat"] == you["seat"]), None)
        ease = 1 if self._lean is None else 1 - math.exp(-8 * seconds)
        camera = self.camera = self._frame(canvas, own, ease)
        self.scenery.draw_ground(canvas, camera)
        sights, pools = _sights(view, poses), _pools(view, poses, time)
        self.lighting.apply(canvas, camera, pools, sights, whole=view["seat"] is None)
        for house in self.scenery.houses:
            if house not in self._roofs:  # painting it as it came into view would drop a frame
                self.scenery.roof_of(house, canvas, camera)
            wanted = _roof_opacity(view, house, poses, sights)
            self._roofs[house] = opacity = pygame.math.lerp(self._roofs.get(house, 1), wanted, ease)
            self.scenery.draw_roof(canvas, camera, house, opacity)
        figures.draw_things(canvas, camera, view)
        figures.draw_people(canvas, camera, view, poses)
        figures.draw_marks(canvas, camera, view, you, poses, time)

    def _frame(self, canvas: Canvas, own: Pose | None, ease: float) -> Camera:
        size = max(1, int((_CLOSE if own else _WHOLE) * canvas.scale)) / canvas.scale
        if own is None:
            self._lean = Vector2()
            middle = Vector2((WIDTH + hud.SIDE + 12) / 2, HEIGHT / 2 + 8)
            origin = middle - Vector2(self.scenery.width, self.scenery.height) * size / 2
        else:
            way = Vector2(1, 0).rotate(own.degrees)
            ahead = _LOOK_AHEAD * Vector2(0.3 * way.x, pygame.math.clamp(1.5 * way.y, -1, 1))
            self._lean = ahead if self._lean is None else self._lean.lerp(ahead, ease / 3)
            origin = _CENTRE - (own.place + self._lean) * size
            self.player_spot = origin + own.place * size
        return Camera(round(origin * canvas.scale) / canvas.scale, size)


def _pools(view: View, poses: Sequence[Pose], time: float) -> list[Pool]:
    return [
        Pool(place, radius, 0.93 + 0.07 * math.sin(7 * time + n) * math.sin(3.1 * time + 2 * n))
        for n, (place, radius) in enumerate(lights_of(view, poses))
    ]


def _sights(view: View, poses: Sequence[Pose]) -> list[Sight]:
    village, by_seat, sights = view["village"], {pose.figure["seat"]: pose for pose in poses}, []
    for one in [view["you"]] if view["you"] else view.get("everyone", []):
        if view["you"] or view["health"][one["seat"]]:
            pose, role = by_seat[one["seat"]], role_of(view, one["seat"])
            through = role["wall_sight"] * one["peering"]
            lengths = village["all_round"], one["sight"], village["toward_light"], through
            tiles = (length / village["tile"] for length in lengths)
            sights.append(Sight(pose.place, pose.degrees, role["cone"], *tiles))
    return sights


def _roof_opacity(view: View, house: House, poses: Sequence[Pose], sights: list[Sight]) -> float:
    """A roof lifts whenever the viewer could see anything under it."""
    box = FRect(house.box)
    if any(box.collidepoint(pose.place) for pose in poses):
        return 0
    if view["seat"] is None:
        return 0.5
    sight = sights[0]
    if any(sight.place.distance_to((x + 0.5, y + 0.5)) < _DOOR_VIEW for (x, y), _ in house.doors):
        return 0
    reach = Vector2(sight.through_walls, 0)
    rays = (reach.rotate(sight.degrees + sight.cone * n / 4) for n in range(-2, 3))
    if sight.through_walls and any(box.clipline(sight.place, sight.place + ray) for ray in rays):
        return 0
    things = [*view["items"], *view["props"]]
    return 0.25 if any(box.collidepoint(place_of(view, thing)) for thing in things) else 1
