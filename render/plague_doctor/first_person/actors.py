"""Places what a view has in sight: items, props, players and lights.

Everything here comes from the view's `items`, `props`, `figures` and `map["lights"]`, as it does
in the picture from above. So neither picture can show what the seat does not know.
"""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from pygame import Vector2

from ....envs.plague_doctor.view import CarriedView, ItemView, PrivateView, PropView, View
from ..queries import Pose, aimed_prop, colour_of, is_doctor, lights_of, place_of
from .camera import Camera
from .models.buildings import PLINTH_HEIGHT
from .models.meshes import rotation
from .models.people import (
    DOCTOR_EYES,
    DOCTOR_NECK,
    DOCTOR_SHOULDER,
    HIP_HEIGHT,
    SURVIVOR_HAND,
    WRIST,
)
from .models.things import FLAME_HEIGHTS
from .records import Kind
from .world import MOON, Placed, place

_FADE_SECONDS = 0.18  # for something that comes into sight
_FIRE = (0.5, 0.27, 0.09)
_GREEN, _VIOLET = (0.35, 1, 0.4), (0.85, 0.4, 1)
_POOL_REACH = 1.6  # light fades out at this many times the radius that the rules give it
_LONGEST_REACH = 14  # tiles; a light's cost grows with the cube of its reach
_HAND_SCALE = 0.25  # the hand is small and near, so that it never reaches into a wall
# How a fist holds each item: the item's offset from it, its turn, and its scale.
_GRIPS = {
    "candle": ((0, 0, -0.075), (0, 0, 0), 0.72),
    "lantern": ((0.01, 0, -0.33), (15, 0, 0), 0.66),
    "crowbar": ((0.025, 0, 0.15), (90, 90, 0), 0.85),
    "pumpkin": ((0.05, -0.02, 0.03), (0, 0, 0), 0.55),
}


class Actors:
    """The instances, lights and halos of one frame. `arrange` fills them anew."""

    def __init__(self) -> None:
        self.placed: list[Placed] = []
        self.lights: list[tuple[float, ...]] = []  # the floats of each `records.Light`
        self.halos: list[tuple[float, ...]] = []  # and of each `records.Halo`
        self._time = 0.0
        self._seen_since: dict[Hashable, float] = {}
        self._seen_before: dict[Hashable, float] | None = None
        self._flames: dict[tuple[float, float], np.ndarray] = {}  # by the place of their light

    def arrange(
        self, view: View, you: PrivateView, poses: Sequence[Pose], camera: Camera, time: float
    ) -> None:
        self._seen_before = self._seen_since if self.placed else None
        self.placed, self.lights, self.halos, self._seen_since, self._flames = [], [], [], {}, {}
        self._time, moon = time, np.array(MOON)
        facing = rotation(
            math.degrees(math.atan2(MOON[1], MOON[0])), math.degrees(math.asin(MOON[2]))
        )
        self.placed.append(place("moon", camera.place + 60 * moon, facing, 2.6, kind=Kind.DISTANT))
        self.halos.append((*(camera.place + 58 * moon), 13, 0.1, 0.14, 0.19))
        aimed = aimed_prop(view, you)
        for prop in view["props"]:
            skull = you["aimed_task"]["skull"] if you["aimed_task"] and prop is aimed else None
            self._prop(view, prop, skull, camera)
        for item in view["items"]:
            self._lying(view, item, item == you["aimed_item"])
        for pose in poses:
            if pose.figure["seat"] == you["seat"]:
                self._own_hand(view, pose, camera)
            else:
                self._person(view, pose, camera)
        self._add_lights(view, poses)

    def _opacity(self, key: Hashable) -> float:
        """Things fade in as they come into sight, except in the first picture."""
        before = self._seen_before
        since = self._seen_since[key] = -1 if before is None else before.get(key, self._time)
        return min(1, 0.2 + (self._time - since) / _FADE_SECONDS)

    def _mark(self, aimed: bool) -> float:
        """The glow of a thing: enough to find it in the dark, and a pulse if it would be used."""
        return 0.42 + 0.12 * math.sin(7 * self._time) if aimed else 0.07

    def _flicker(self, phase: float) -> float:
        return 1 + 0.09 * math.sin(11 * self._time + phase) * math.sin(4.3 * self._time + 2 * phase)

    def _flame(self, at: np.ndarray, scale: float, halo: float, phase: float) -> None:
        flicker = self._flicker(phase)
        lean = rotation(40 * self._time, 70 * (flicker - 1))
        self.placed.append(place("flame", at, lean, scale * flicker**2))
        self.halos.append((at[0], at[1], at[2] + 0.035 * scale, halo * flicker, *_FIRE))

    def _item(
        self, item: CarriedView, at: np.ndarray, axes: np.ndarray, scale: float, **look: float
    ) -> np.ndarray | None:
        """Returns where its flame is, if it burns."""
        self.placed.append(place(item["kind"], at, axes, scale, **look))  # pyright: ignore[reportArgumentType]
        if not item["lit"]:
            return None
        wick, large = at + axes[2] * FLAME_HEIGHTS[item["kind"]] * scale, item["kind"] == "lantern"
        self._flame(
            wick, scale * (1.3 if large else 1), scale * (0.75 if large else 0.4), len(item["kind"])
        )
        return wick + 0.05 * scale * axes[2]

    def _lying(self, view: View, item: ItemView, aimed: bool) -> None:
        x, y = place_of(view, item)
        look = {"glow": self._mark(aimed), "opacity": self._opacity((item["kind"], x, y))}
        flame = self._item(
            item, np.array([x, y, 0]), rotation(item["x"] * 7 + item["y"]), 1.2, **look
        )
        if flame is not None:
            self._flames[x, y] = flame

    def _prop(self, view: View, prop: PropView, aimed_skull: int | None, camera: Camera) -> None:
        x, y = place_of(view, prop)
        opacity, top = self._opacity((x, y)), (x, y, PLINTH_HEIGHT)
        glow = self._mark(aimed_skull is not None)
        if prop["kind"] == "coffin":
            self._coffin(prop, np.array(top), glow, opacity)
        elif prop["kind"] == "potion":
            self.placed.append(place("cauldron", top, glow=1.5 * glow, opacity=opacity))
            self._brew(prop, x, y)
        for n, skull in enumerate(prop.get("skulls", ())):
            x, y = place_of(view, skull)
            stare = math.degrees(math.atan2(camera.place[1] - y, camera.place[0] - x))
            glow = self._mark(n == aimed_skull)
            self.placed.append(place("skull", (x, y, top[2]), stare, glow=glow, opacity=opacity))
            if skull["lit"]:
                self._flame(np.array([x, y, top[2] + 0.29]), 1, 0.35, n)
                self.lights.append((x, y, top[2] + 0.45, 1.5, 0.3 * self._flicker(n)))

    def _coffin(self, prop: PropView, top: np.ndarray, glow: float, opacity: float) -> None:
        yaw, work = 45 + prop["x"] // 7 % 2 * 90, prop["progress"] / max(1, prop["goal"])
        axes = rotation(yaw)
        self.placed.append(place("coffin", top, axes, glow=glow, opacity=opacity))
        if prop["done"]:
            lid, tilt = (0, 0.3, 0.2), 62
            head = top + np.array([0.42, 0, 0.26]) @ axes
            self.placed.append(place("skull", head, rotation(yaw + 180, 70), 0.8, opacity=opacity))
        else:
            lid, tilt = (0, 0, 0.24 + 0.04 * work), work * (9 + 2 * math.sin(23 * self._time))
        at, turn = top + np.array(lid) @ axes, rotation(yaw, 0, tilt)
        self.placed.append(place("coffin lid", at, turn, glow=glow, opacity=opacity))

    def _brew(self, prop: PropView, x: float, y: float) -> None:
        colour, level = _VIOLET if prop["done"] else _GREEN, PLINTH_HEIGHT + 0.42
        self.placed.append(place("brew", (x, y, PLINTH_HEIGHT), 9 * self._time, tint=colour))
        self.halos.append((x, y, level + 0.08, 0.8, *(0.2 * part for part in colour)))
        for n in range(5):
            rise, (dx, dy) = (0.45 * self._time + 0.37 * n) % 1, Vector2(0.17, 0).rotate(72 * n)
            spot = x + dx * (1 - rise), y + dy * (1 - rise), level + 0.5 * rise * rise
            self.placed.append(place("bubble", spot, 0, 1.05 - rise, tint=colour))
            if n < prop["progress"] and not prop["done"]:
                spot = x - dx, y - dy, level - 0.05 + 0.01 * math.sin(3 * self._time + n)
                self.placed.append(place("pumpkin", spot, 50 * n, 0.42, glow=0.3))

    def _person(self, view: View, pose: Pose, camera: Camera) -> None:
        seat, feet = pose.figure["seat"], np.array([*pose.place, 0])
        opacity, gait = (
            self._opacity(seat),
            math.sin(self._time * (13 if pose.figure["sprinting"] else 9)),
        )
        gait *= pose.moving
        if math.dist(pose.place, camera.place[:2]) < 0.3 and view["health"][seat]:
            return  # players pass through one another, and this one is around the camera
        if is_doctor(view, seat):
            self._doctor(pose, feet, gait, opacity, camera)
            return
        axes, tint = (
            rotation(pose.degrees, -7 * pose.moving - 14 * pose.figure["working"]),
            _cloth(view, seat),
        )
        if not view["health"][seat]:
            self.placed.append(place("blood", feet, pose.degrees, opacity=opacity))
            axes = rotation(pose.degrees, -90)
            feet += (0, 0, 0.13) - 0.65 * axes[2]
        self.placed.append(place("cloak", feet, axes, tint=tint, glow=0.08, opacity=opacity))
        self.placed.append(place("skin", feet, axes, glow=0.08, opacity=opacity))
        for side in (-1, 1):
            hip, swing = (
                feet + np.array([0, 0.09 * side, HIP_HEIGHT]) @ axes,
                rotation(0, 30 * side * gait),
            )
            self.placed.append(place("leg", hip, swing @ axes, opacity=opacity))
        if held := pose.figure["holding"]:
            offset, turn, scale = _GRIPS[held["kind"]]
            at = feet + (np.array(SURVIVOR_HAND) + offset) @ axes
            flame = self._item(held, at, rotation(*turn) @ axes, scale * 1.1, opacity=opacity)
            if flame is not None:
                self._flames[pose.place.x, pose.place.y] = flame

    def _doctor(
        self, pose: Pose, feet: np.ndarray, gait: float, opacity: float, camera: Camera
    ) -> None:
        """His head turns to a camera that is in front of him, and twitches now and then."""
        swing = pose.swing
        axes = rotation(pose.degrees, -4 - 6 * pose.moving - 4 * swing, 2.5 * gait)
        neck = feet + np.array(DOCTOR_NECK) @ axes
        east, south, up = camera.place - neck - (0, 0, 0.13)
        aside = (math.degrees(math.atan2(south, east)) - pose.degrees + 180) % 360 - 180
        watch = min(1, max(0, (75 - abs(aside)) / 20))
        nod = math.degrees(math.atan2(up, math.hypot(east, south))) * 0.7 * watch
        tilt = 17 * math.tanh(9 * math.sin(0.9 * self._time))
        head = rotation(pose.degrees + aside * watch * 0.75 + 0.7 * tilt, nod, tilt)
        shoulder = feet + np.array(DOCTOR_SHOULDER) @ axes
        arm = rotation(42 - 92 * swing, 2 - 18 * swing + 5 * gait, -50 * swing) @ axes
        for model, at, turn in (
            ("doctor", feet, axes),
            ("doctor head", neck, head),
            ("doctor arm", shoulder, arm),
        ):
            self.placed.append(place(model, at, turn, opacity=opacity))
        for eye in DOCTOR_EYES if watch else ():
            self.halos.append(
                (*(neck + np.array(eye) @ head), 0.13, 0.42 * watch * opacity, 0.03, 0.01)
            )

    def _own_hand(self, view: View, pose: Pose, camera: Camera) -> None:
        seat, held = pose.figure["seat"], pose.figure["holding"]
        doctor, swing = is_doctor(view, seat), pose.swing
        if not (held or doctor) or not view["health"][seat]:
            return
        kind = held["kind"] if held else "sickle"
        drop = 0.3 * (1 - self._opacity(("hand", kind)))  # a new item comes up from below
        pry = math.sin(9 * self._time) if pose.figure["working"] else 0
        height = (
            {"lantern": 0.0, "candle": -0.24, "sickle": -0.33}.get(kind, -0.27)
            + 0.008 * camera.bob
            - drop
        )
        offset = np.array(
            [
                0.74 + 0.1 * swing,
                0.45 + 0.012 * camera.sway - 0.5 * swing,
                height + 0.03 * pry + 0.17 * swing,
            ]
        )
        arm = rotation(-12 - 18 * swing, -6, -6) @ camera.axes
        axes = rotation(0, -30 * swing - 16 * pry, -38 * swing) @ arm
        resting = camera.place + _HAND_SCALE * offset @ camera.axes
        at = resting + _HAND_SCALE * np.array(WRIST) @ (arm - axes)  # the hand bends at the wrist
        tint = (0.26, 0.23, 0.28) if doctor else _cloth(view, seat)
        self.placed.append(place("glove" if doctor else "hand", at, axes, _HAND_SCALE))
        self.placed.append(place("sleeve", resting, arm, _HAND_SCALE, tint=tint))
        if held is None:
            self.placed.append(place("sickle", at, rotation(-42) @ axes, 0.8 * _HAND_SCALE))
            return
        grip, turn, scale = _GRIPS[kind]
        at = at + _HAND_SCALE * np.array(grip) @ axes
        flame = self._item(held, at, rotation(*turn) @ axes, scale * _HAND_SCALE, glow=0.1)
        if flame is not None:  # lit from a little behind, or only the far side of the hand would be
            self._flames[pose.place.x, pose.place.y] = flame - 0.08 * camera.axes[0]

    def _add_lights(self, view: View, poses: Sequence[Pose]) -> None:
        """Every light on the map shines. One whose bearer is not in sight is only a glow."""
        for index, (spot, radius) in enumerate(lights_of(view, poses)):
            flame, flicker = self._flames.get((spot.x, spot.y)), self._flicker(index)
            if flame is None:
                flame = np.array([*spot, 0.4])
                self.halos.append((*flame, 0.2 * radius * flicker, *_FIRE))
            # A flame on the ground would only graze it, so its light comes from a little higher.
            height, strength = max(0.75, flame[2]), (0.8 + 0.08 * radius) * flicker
            reach = min(_LONGEST_REACH, _POOL_REACH * radius)
            self.lights.append((flame[0], flame[1], height, reach, strength))


def _cloth(view: View, seat: int) -> list[float]:
    """The seat's colour, as faded wool."""
    return [0.12 + 0.55 * part / 255 for part in colour_of(view, seat)]
