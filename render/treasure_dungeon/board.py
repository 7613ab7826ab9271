"""The map: rooms, passages and what is known to be in them."""

import math
from collections.abc import Iterator

from pygame import FRect, Vector2

from ...envs.treasure_dungeon.view import MapRoomView, View
from .. import fonts
from ..canvas import Canvas
from ..palette import BACKDROP, EDGE, FAINT, INK, MUTED, TEXT, darker, faded, mix
from . import art

AREA = FRect(0, 0, 900, 720)
PITCH = 124
ROOM = 96

_MARGIN = 1.6 * PITCH  # the hero keeps this far from the edge, so the next rooms show
_HINT_ART = {"daylight": art.daylight, "growl": art.growl, "glint": art.glint}


def centre_of(view: View, room: object) -> Vector2:
    spot = view["map"][str(room)]
    return Vector2(spot["x"], spot["y"]) * PITCH


def box_around(centre: Vector2) -> FRect:
    return FRect(0, 0, ROOM, ROOM).move_to(center=centre)


def focus_of(view: View) -> Vector2:
    """The middle of all that is known, or as near to it as keeps the hero in sight."""
    hero, focus = centre_of(view, view["room"]), Vector2()
    for axis, name in enumerate("xy"):
        known = [spot[name] * PITCH for spot in view["map"].values()]
        reach = AREA.size[axis] / 2 - _MARGIN
        focus[axis] = (min(known) + max(known)) / 2
        if max(known) - min(known) + ROOM > AREA.size[axis]:
            focus[axis] = min(max(focus[axis], hero[axis] - reach), hero[axis] + reach)
    return focus


def rooms_within(view: View, area: FRect) -> Iterator[tuple[str, Vector2]]:
    area = area.inflate(2 * PITCH, 2 * PITCH)
    for name, spot in view["map"].items():
        if area.collidepoint(place := (spot["x"] * PITCH, spot["y"] * PITCH)):
            yield name, Vector2(place)


def draw_rock(canvas: Canvas) -> None:
    """Courses of dark stone, behind everything."""
    canvas.box(INK, AREA)
    for row in range(20):
        for column in range(-1, 13):
            shade = (row * 31 + column * column * 17 + row * column * 7) % 7
            stone = column * 72 + 36 * (row % 2) + 2, row * 36 + 2, 68, 32
            canvas.box(mix(INK, BACKDROP, 0.35 + shade / 12), stone, 5)


def draw_map(canvas: Canvas, view: View, shown: list[tuple[str, Vector2]], time: float) -> None:
    rooms = view["dungeon"]["rooms"]
    passages = [
        (centre, centre_of(view, near))
        for name, centre in shown
        for near in rooms.get(name, {}).get("roomIds", ())
        if str(near) not in rooms or name < str(near) or _winds(centre, centre_of(view, near))
    ]
    for start, end in passages:
        for colour, width in ((art.WALL, 34), (darker(art.FLOOR, 0.2), 20)):
            canvas.line(colour, _course(start, end), width / (1 + _winds(start, end)))
    for name, centre in shown:
        if view["map"][name]["visited"]:
            canvas.sprite(
                art.chamber, centre, ROOM, round(centre.x * 3 + centre.y * 5) // PITCH % 4
            )
    for start, end in passages:
        _draw_doorways(canvas, start, end)
    for name, centre in shown:
        if not view["map"][name]["visited"]:
            _draw_unexplored(canvas, view["map"][name], centre, time)
        _draw_remains(canvas, view, name, centre)


def _winds(start: Vector2, end: Vector2) -> bool:
    return start.distance_to(end) > 1.5 * PITCH


def _course(start: Vector2, end: Vector2) -> list[Vector2]:
    """A passage to a far room keeps to the gaps between rooms, so as not to seem to enter one."""
    if not _winds(start, end):
        return [start, end]
    start, end = sorted((start, end), key=tuple)
    half = PITCH / 2
    first = start + Vector2(half, math.copysign(half, end.y - start.y))
    last = end - Vector2(half, math.copysign(half, end.y - start.y - 1))
    return [start, first, Vector2(last.x, first.y), last, end]


def _draw_doorways(canvas: Canvas, start: Vector2, end: Vector2) -> None:
    """Carries a straight passage's floor through the walls at its ends."""
    if start != end and not _winds(start, end):
        inset = (end - start) * 0.4 * ROOM / PITCH
        canvas.line(darker(art.FLOOR, 0.2), [start + inset, end - inset], 20)


def _draw_unexplored(canvas: Canvas, spot: MapRoomView, centre: Vector2, time: float) -> None:
    box = box_around(centre).inflate(-8, -8)
    canvas.box(INK, box, 8)
    canvas.box(EDGE if spot["seen"] else faded(EDGE, 0.35), box, 8, rim=2)
    hints, pulse = spot["hints"], 0.85 + 0.15 * math.sin(3 * time + centre.x + 2 * centre.y)
    for index, hint in enumerate(hints):
        at = centre + Vector2(38 * (index - (len(hints) - 1) / 2), 2)
        opacity = 1 if hint == "daylight" else pulse
        canvas.sprite(_HINT_ART[hint], at, 62 if len(hints) == 1 else 40, opacity=opacity)
    if not hints:
        canvas.text("?", centre, 34, FAINT, "center")


def _draw_remains(canvas: Canvas, view: View, name: str, centre: Vector2) -> None:
    """The room's name, and in its corner what was found there."""
    spot, room = view["map"][name], view["dungeon"]["rooms"].get(name, {})
    corner = centre + Vector2(23, 23)
    if spot["visited"] and room["exit"]:
        canvas.sprite(art.daylight, centre - Vector2(0, 16), 54)
    if spot["visited"] and "chest" in room:
        canvas.sprite(art.chest, corner, 32, room["chest"]["rarity"], False)
    elif (
        spot["visited"] and "monster" in room and not (view["fight"] and name == str(view["room"]))
    ):
        canvas.sprite(art.bones, corner, 26, opacity=0.8)
    colour = TEXT if spot["visited"] else MUTED
    label = centre + Vector2(-36, -30)
    canvas.text(name, label, fonts.SMALL, colour, room=72, outline=True)
