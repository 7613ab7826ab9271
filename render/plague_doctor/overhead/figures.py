"""Draws what a view has in sight: items, props and people."""

import math
from collections.abc import Sequence

from pygame import Vector2

from ....envs.plague_doctor.view import PrivateView, View
from ... import icons
from ...canvas import Canvas
from ...palette import GOLD, GREEN, RED, faded
from ..queries import Pose, aimed_prop, colour_of, flags_of, is_doctor, name_of, place_of
from . import art
from .scenery import Camera


def draw_things(canvas: Canvas, camera: Camera, view: View) -> None:
    size = camera.size
    for prop in view["props"]:
        spot = camera.spot(place_of(view, prop))
        if prop["kind"] == "coffin":
            canvas.sprite(art.coffin, spot, 1.25 * size, prop["done"])
        elif prop["kind"] == "potion":
            canvas.sprite(art.cauldron, spot, 1.15 * size, prop["progress"], prop["done"])
        for skull in prop.get("skulls", ()):
            canvas.sprite(icons.skull, camera.spot(place_of(view, skull)), 0.52 * size)
    for item in view["items"]:
        spot = camera.spot(place_of(view, item))
        canvas.sprite(art.ITEMS[item["kind"]], spot, max(15, 0.66 * size), item["lit"])


def draw_people(canvas: Canvas, camera: Camera, view: View, poses: Sequence[Pose]) -> None:
    size = max(28, camera.size)  # from afar they are drawn larger than life
    for pose in sorted(poses, key=lambda pose: view["health"][pose.figure["seat"]] > 0):
        seat, held = pose.figure["seat"], pose.figure["holding"]
        spot, turn = camera.spot(pose.place), pose.degrees
        beat = view["tick"] // (3 if pose.figure["sprinting"] else 4) % 4
        stride = (0, 1, 0, -1)[beat] * pose.moving
        if not view["health"][seat]:
            canvas.sprite(art.body, spot, 1.3 * size, colour_of(view, seat), turn=turn)
        elif is_doctor(view, seat):
            swing = -110 * pose.swing
            grip = spot + Vector2(0.5 * size, 0).rotate(turn + 42 + swing)
            canvas.sprite(art.sickle, grip, 0.85 * size, turn=turn + 20 + swing)
            canvas.sprite(art.doctor, spot, 1.5 * size, stride, turn=turn)
        else:
            canvas.sprite(art.survivor, spot, 1.3 * size, colour_of(view, seat), stride, turn=turn)
            if held:
                hand = camera.spot(pose.place + Vector2(0.42, 0.24).rotate(turn))
                canvas.sprite(art.ITEMS[held["kind"]], hand, size / 2, held["lit"])


def draw_marks(
    canvas: Canvas,
    camera: Camera,
    view: View,
    you: PrivateView | None,
    poses: Sequence[Pose],
    time: float,
) -> None:
    """What the night does not dim: flames, flags, work in hand and names."""
    size, own = camera.size, {(flag["x"], flag["y"]) for flag in flags_of(view, you)}
    for prop in view["props"]:
        spot = camera.spot(place_of(view, prop))
        for skull in prop.get("skulls", ()):
            if skull["lit"]:
                top = camera.spot(place_of(view, skull) - (0, 0.27))
                canvas.sprite(icons.glow, top, 0.9 * size, GOLD)
                canvas.sprite(art.flame, top, 0.3 * size, flip=math.sin(9 * time + skull["x"]) > 0)
        if you and (prop["x"], prop["y"]) in own:
            canvas.sprite(
                icons.flag,
                spot + Vector2(0.62 * size, 3 * math.sin(4 * time) - 0.7 * size),
                24,
                RED,
            )
        if prop["done"]:
            canvas.sprite(icons.tick, spot + Vector2(0.45, 0.4) * size, max(12, size / 3), GREEN)
        elif prop["kind"] == "coffin" and prop["progress"]:
            gauge = spot.x - 0.7 * size, spot.y - 0.95 * size, 1.4 * size, 9
            canvas.bar(gauge, prop["progress"] / prop["goal"], GOLD)
    for pose in poses:
        seat = pose.figure["seat"]
        if seat != view["seat"] and view["health"][seat]:
            above = camera.spot(pose.place) - (0, 0.55 * size + 14)
            ink = RED if is_doctor(view, seat) else colour_of(view, seat)
            canvas.text(name_of(view, seat), above, 12, ink, "center", room=120, outline=True)


def draw_aim(canvas: Canvas, camera: Camera, view: View, you: PrivateView, pose: Pose) -> None:
    """A dotted line out to the player's reach, and a ring round what it falls on."""
    village = view["village"]
    reach = village["blow"]["reach"] if is_doctor(view, you["seat"]) else village["reach"]
    for share in (0.55, 0.7, 0.85, 1):
        dot = pose.place + Vector2(share * reach / village["tile"], 0).rotate(pose.degrees)
        canvas.circle(faded(GOLD, 0.25 + 0.45 * share), camera.spot(dot), 1 + 1.5 * share)
    if item := you["aimed_item"]:
        canvas.circle(GOLD, camera.spot(place_of(view, item)), 0.42 * camera.size, rim=2)
    if (prop := aimed_prop(view, you)) and you["aimed_task"]:
        skulls = prop.get("skulls")
        target, radius = (skulls[you["aimed_task"]["skull"]], 0.3) if skulls else (prop, 0.68)
        canvas.circle(GOLD, camera.spot(place_of(view, target)), radius * camera.size, rim=2)
