"""What is drawn flat over the first-person picture: the aim, names, flags and a compass."""

import math
from collections.abc import Sequence

from pygame import FRect, Vector2

from ....envs.plague_doctor.view import PlaceView, PrivateView, View
from ... import fonts, icons
from ...canvas import HEIGHT, WIDTH, Canvas
from ...palette import GOLD, GREEN, INK, MUTED, RED, TEXT, faded
from ..queries import (
    Pose,
    aimed_prop,
    colour_of,
    flags_of,
    is_doctor,
    name_of,
    place_of,
    same_place,
)
from .camera import Camera
from .models.buildings import PLINTH_HEIGHT

CENTRE = Vector2(WIDTH, HEIGHT) / 2

_COMPASS = FRect(WIDTH / 2 - 190, 10, 380, 24)
_COMPASS_DEGREES = 200
_LABEL_REACH = 7  # tiles
_MARK_AREA = FRect(40, 60, WIDTH - 80, HEIGHT - 170)  # a mark stays in it when its thing is too low


def draw_markers(
    canvas: Canvas, camera: Camera, view: View, you: PrivateView, poses: Sequence[Pose]
) -> None:
    _draw_names(canvas, camera, view, you, poses)
    _draw_props(canvas, camera, view, you)
    if item := you["aimed_item"]:
        height = 0.04 if item["kind"] == "crowbar" else 0.22
        _draw_brackets(canvas, camera, (*place_of(view, item), height), 0.3)
    if (prop := aimed_prop(view, you)) and you["aimed_task"]:
        skulls = prop.get("skulls")
        target, size = (skulls[you["aimed_task"]["skull"]], 0.17) if skulls else (prop, 0.36)
        _draw_brackets(canvas, camera, (*place_of(view, target), PLINTH_HEIGHT + 0.75 * size), size)
    aimed = you["aimed_item"] or you["aimed_task"]
    canvas.circle(faded(INK, 0.5), CENTRE, 4.5 if aimed else 3)
    canvas.circle(GOLD if aimed else MUTED, CENTRE, 3 if aimed else 1.6)
    _draw_compass(canvas, camera, view, you)


def _near_spot(camera: Camera, view: View, thing: PlaceView, height: float) -> Vector2 | None:
    place = place_of(view, thing)
    seen = camera.spot((*place, height))
    return seen[0] if seen and math.dist(place, camera.place[:2]) < _LABEL_REACH else None


def _draw_names(
    canvas: Canvas, camera: Camera, view: View, you: PrivateView, poses: Sequence[Pose]
) -> None:
    """A doctor needs no name."""
    for pose in poses:
        seat, seen = pose.figure["seat"], camera.spot((*pose.place, 1.5))
        named = seat != you["seat"] and view["health"][seat] and not is_doctor(view, seat)
        if named and seen and math.dist(pose.place, camera.place[:2]) < _LABEL_REACH:
            name, colour = name_of(view, seat), colour_of(view, seat)
            canvas.text(name, seen[0], 13, colour, "center", room=120, outline=True, opacity=0.85)


def _draw_props(canvas: Canvas, camera: Camera, view: View, you: PrivateView) -> None:
    flags = flags_of(view, you)
    for prop in view["props"]:
        if (spot := _near_spot(camera, view, prop, 1.25)) is None:
            continue
        if prop["done"]:
            canvas.sprite(icons.tick, spot, 20, GREEN, opacity=0.8)
        elif prop["kind"] == "coffin" and prop["progress"]:
            gauge = FRect(0, 0, 140, 10).move_to(center=spot).clamp(_MARK_AREA)
            canvas.bar(gauge, prop["progress"] / prop["goal"], GOLD)
        elif any(same_place(prop, flag) for flag in flags):
            canvas.sprite(icons.flag, spot + Vector2(6, 0), 26, RED)


def _draw_brackets(canvas: Canvas, camera: Camera, point: Sequence[float], radius: float) -> None:
    """Four corners around the thing that would be used."""
    spot, size = camera.spot(point) or (Vector2(CENTRE.x, HEIGHT), 100)
    side = min(420, 2 * radius * size)
    box = FRect(0, 0, side, side).move_to(center=spot)
    box.center = FRect(spot, (0, 0)).clamp(_MARK_AREA.inflate(0, 120)).center
    for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        corner = box.center + Vector2(x, y) * side / 2
        canvas.line(GOLD, [corner - (14 * x, 0), corner, corner - (0, 14 * y)], 2)


def _draw_compass(canvas: Canvas, camera: Camera, view: View, you: PrivateView) -> None:
    """North, east, south and west, and the way to each flag that the map shows."""

    def spot(degrees: float) -> tuple[Vector2, float]:
        share = ((degrees - camera.yaw + 180) % 360 - 180) / _COMPASS_DEGREES
        x = _COMPASS.centerx + _COMPASS.width * min(0.5, max(-0.5, share))
        return Vector2(x, _COMPASS.centery), min(1, 5 * (0.5 - abs(share)))

    canvas.box(faded(INK, 0.45), _COMPASS.inflate(24, 0), 12)
    for n, letter in enumerate("E·S·W·N·"):
        at, opacity = spot(45 * n)
        canvas.text(
            letter, at, fonts.SMALL, TEXT if letter == "N" else MUTED, "center", opacity=opacity
        )
    for flag in flags_of(view, you):
        at, opacity = spot((place_of(view, flag) - camera.place[:2].tolist()).as_polar()[1])
        canvas.sprite(icons.flag, at + Vector2(4, 0), 20, RED, opacity=max(0.4, opacity))
