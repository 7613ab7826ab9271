"""Where the eye is, and which way it looks."""

import math
from collections.abc import Sequence

import numpy as np
from pygame import Vector2

from ...canvas import HEIGHT, WIDTH
from ..queries import Pose
from .models.meshes import rotation

FOCAL = 680  # canvas units. The picture is 87 degrees wide, well inside the default cone of sight
RESTING_PITCH = -9.0

_EYE_HEIGHTS = 1.2, 1.55  # of a survivor, and of a doctor
_FOLLOW_SECONDS = 0.07  # smooths a walk that is made of steps in only 8 directions
_TURN_SECONDS = 0.13  # smooths the turns of another player, who has only 32 headings
_STRIDE = 1.5  # tiles
_LEAP = 2  # tiles; the camera does not glide farther than this


class Camera:
    def __init__(self) -> None:
        self.place = np.zeros(3)
        self.axes = rotation()  # rows: ahead, right and up
        self.yaw = 0.0
        self.bob = 0.0  # from -1 to 1, as the feet rise and fall
        self.sway = 0.0  # from -1 to 1, as the weight goes from foot to foot
        self._ground: Vector2 | None = None
        self._walked = self._pace = 0.0

    def follow(
        self,
        pose: Pose,
        doctor: bool,
        look: tuple[float, float] | None,
        seconds: float,
        shake: float,
    ) -> None:
        """Moves on by `seconds`.

        Args:
            look: The yaw and pitch of a person who steers this figure. With None, its facing.
            shake: Degrees of roll, after a blow.
        """
        if self._ground is None or self._ground.distance_to(pose.place) > _LEAP:
            self._ground, self.yaw = pose.place.copy(), pose.degrees
        step = (pose.place - self._ground) * _share(seconds, _FOLLOW_SECONDS)
        self._ground += step
        self._walked += step.length()
        if seconds > 0:
            self._pace += (min(1.4, step.length() / seconds / 3) - self._pace) * _share(
                seconds, 0.15
            )
        phase = 2 * math.pi * self._walked / _STRIDE
        self.bob, self.sway = self._pace * math.sin(phase), self._pace * math.sin(phase / 2)
        turn = (pose.degrees - self.yaw + 180) % 360 - 180
        self.yaw, pitch = look or (self.yaw + turn * _share(seconds, _TURN_SECONDS), RESTING_PITCH)
        self.place = np.array([*self._ground, _EYE_HEIGHTS[doctor] + 0.012 * self.bob])
        self.axes = rotation(self.yaw, pitch, shake)

    def spot(self, point: Sequence[float]) -> tuple[Vector2, float] | None:
        """Where a point is on the canvas, and how many units a tile is there. None if behind."""
        depth, right, up = self.axes @ (point - self.place)
        if depth < 0.1:
            return None
        size = FOCAL / depth
        return Vector2(WIDTH / 2 + right * size, HEIGHT / 2 - up * size), size


def _share(seconds: float, lag: float) -> float:
    """How much of a gap is closed in `seconds`."""
    return 1 - math.exp(-seconds / lag)
