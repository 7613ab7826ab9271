"""The first-person picture of one scene."""

import functools
import math
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from time import perf_counter

import numpy as np
import pygame
from numba.core import config

from ....core.compile.records import load
from ....envs.plague_doctor.view import PrivateView, View
from ...canvas import HEIGHT, WIDTH, Canvas
from ...preferences import preferences
from ..overhead.scenery import Scenery
from ..queries import Pose, is_doctor, role_of
from .actors import Actors
from .camera import FOCAL, Camera
from .frame import draw_frame
from .models.textures import make_texels
from .records import MOST_HALOS, MOST_LIGHTS, Face, Frame, Model
from .resolution import Resolution
from .world import World, shared_meshes

_NO_COMPILER = config.DISABLE_JIT  # pyright: ignore[reportAttributeAccessIssue]
_PATIENCE = 2  # seconds. Loading takes less. Compiling takes more, and the game goes on meanwhile
_PEEPHOLE_SECONDS = 0.3
_PEEPHOLES = 0.6, 0.92  # its size for a survivor, and for a doctor
_SIGHT_COLOURS = (0.3, 0.35, 0.42), (0.36, 0.4, 0.36)
_SIGHT_BY_FLAME = (0.5, 0.38, 0.28)
_SECOND_SIGHT = (0.26, 0.62, 0.48)


def _load() -> np.ndarray:
    shared_meshes()
    texels, nothing = make_texels(), np.zeros(0, np.int32)
    frame = Frame()
    frame.camera.focal = frame.camera.place.z = 1
    draw_frame(frame, np.zeros(0, Model), np.zeros(0, Face), texels, nothing, nothing)  # pyright: ignore[reportArgumentType]
    return texels


@functools.cache
def loading() -> Future[np.ndarray]:
    """Makes the art and compiles the renderer, on another thread. The result is the texels."""
    future = ThreadPoolExecutor(1).submit(_load)
    wait([future], _PATIENCE)
    return future


def is_ready() -> bool:
    """The first call starts the loading."""
    return not _NO_COMPILER and loading().done()


def wait_until_ready() -> None:
    if not _NO_COMPILER:
        loading().result()


def why_not_ready() -> str:
    if _NO_COMPILER:
        return "The first-person view is off, because NUMBA_DISABLE_JIT is set."
    return "Preparing the first-person view. This happens once."


@functools.lru_cache(maxsize=2)
def _world_of(rows: str) -> World:
    """A seek in a replay makes a new scene of the same village."""
    return World(Scenery(rows.split("\n")))


class Picture:
    """Make one only when `is_ready()`."""

    def __init__(self, scenery: Scenery) -> None:
        self.camera, self.actors, self.resolution = Camera(), Actors(), Resolution()
        self._world, self._texels = _world_of(scenery.key), loading().result()
        self._surface = self._stretched = pygame.Surface((0, 0), 0, 32)
        self._peering: float | None = None  # from 0 to 1, as the peephole opens

    def draw(
        self,
        canvas: Canvas,
        view: View,
        you: PrivateView,
        poses: Sequence[Pose],
        time: float,
        seconds: float,
        dread: float,
    ) -> None:
        """Draws from `camera`. `seconds` have passed since the last picture."""
        area, world = canvas.pixels((0, 0, WIDTH, HEIGHT)), self._world
        width = min(self.resolution.width, area.width)
        size = width, max(1, round(area.height * width / area.width))
        if self._surface.size != size:
            self._surface = pygame.Surface(size, 0, 32)
        self.actors.arrange(view, you, poses, self.camera, time)
        self._set_camera(world.frame, size)
        self._set_mood(world.frame, view, you, time, seconds, dread)
        self._set_lights(world.frame)
        placed = np.concatenate([np.array(self.actors.placed, np.float32), world.placed])
        pixels = pygame.surfarray.pixels2d(self._surface).T
        start = perf_counter()
        draw_frame(world.frame, world.models, world.faces, self._texels, placed, pixels)  # pyright: ignore[reportArgumentType]
        self.resolution.note(perf_counter() - start)
        del pixels  # it locks the surface
        if self._stretched.size != area.size:
            self._stretched = pygame.Surface(area.size, 0, 32)
        pygame.transform.smoothscale(self._surface, area.size, self._stretched)
        canvas.surface.blit(self._stretched, area)

    def _set_camera(self, frame: Frame, size: tuple[int, int]) -> None:
        camera, vectors = frame.camera, (self.camera.place, *self.camera.axes)
        for target, vector in zip(
            (camera.place, camera.ahead, camera.right, camera.up), vectors, strict=True
        ):
            target.x, target.y, target.z = vector.tolist()
        camera.width, camera.height = size
        camera.focal = FOCAL * size[0] / WIDTH

    def _set_mood(
        self, frame: Frame, view: View, you: PrivateView, time: float, seconds: float, dread: float
    ) -> None:
        doctor, tile = is_doctor(view, you["seat"]), view["village"]["tile"]
        wall_sight = role_of(view, you["seat"])["wall_sight"] / tile
        peers = you["peering"] and wall_sight > 0
        change = seconds / _PEEPHOLE_SECONDS * (1 if peers else -2)
        self._peering = peering = (
            peers if self._peering is None else min(1, max(0, self._peering + change))
        )
        sight = you["sight"] / tile
        lit = any(item and item["lit"] for item in you["slots"])
        usual = np.array(_SIGHT_BY_FLAME if lit else _SIGHT_COLOURS[doctor])
        colour = usual + (_SECOND_SIGHT - usual) * peering
        mood = {
            "time": time % 10_000,
            "exposure": 1.1 * preferences.exposure,
            "sight": 1.3 * (sight + peering * max(0, wall_sight - sight)) + 0.1,
            "sight_colour": dict(zip(("red", "green", "blue"), colour.tolist(), strict=True)),
            "dread": dread,
            "wall_sight": wall_sight,
            "peephole": _PEEPHOLES[doctor] * math.sqrt(peering),
        }
        load(frame.mood, mood)

    def _set_lights(self, frame: Frame) -> None:
        eye = self.camera.place.tolist()
        lights, halos = (
            sorted(rows, key=lambda row: math.dist(row[:3], eye))[:most]
            for rows, most in ((self.actors.lights, MOST_LIGHTS), (self.actors.halos, MOST_HALOS))
        )
        frame.light_count, frame.halo_count = len(lights), len(halos)
        for target, rows in ((frame.lights, lights), (frame.halos, halos)):
            floats = np.ravel(rows)
            np.frombuffer(target, np.float32)[: len(floats)] = floats  # pyright: ignore[reportCallIssue, reportArgumentType]
