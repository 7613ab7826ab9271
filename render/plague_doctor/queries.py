"""Small questions about a view, shared by the parts of the scene."""

from collections.abc import Sequence
from typing import NamedTuple, cast

from pygame import Vector2

from ...envs.plague_doctor.view import (
    FigureView,
    FlagView,
    PlaceView,
    PrivateView,
    PropView,
    RoleView,
    View,
)
from ..palette import PURPLE, SEATS, Colour

_SWING_TICKS = 5


class Pose(NamedTuple):
    """A figure, part of the way from the last view to this one."""

    figure: FigureView
    place: Vector2
    degrees: float
    moving: bool
    swing: float  # see `swing_of`


def place_of(view: View, thing: PlaceView) -> Vector2:
    """In tiles."""
    return Vector2(thing["x"], thing["y"]) / view["village"]["tile"]


def same_place(one: PlaceView, other: PlaceView) -> bool:
    return (one["x"], one["y"]) == (other["x"], other["y"])


def figure_of(view: View, seat: int) -> FigureView | None:
    return next((figure for figure in view["figures"] if figure["seat"] == seat), None)


def is_doctor(view: View, seat: int) -> bool:
    return seat >= view["village"]["survivors"]


def role_of(view: View, seat: int) -> RoleView:
    return view["village"]["roles"]["doctor" if is_doctor(view, seat) else "survivor"]


def colour_of(view: View, seat: int) -> Colour:
    return PURPLE if is_doctor(view, seat) else SEATS[seat]


def nicknames(view: View) -> list[str]:
    """By seat. A lobby adds them to its views; any other view has none."""
    return cast(list[str], view.get("names", []))


def name_of(view: View, seat: int) -> str:
    if names := nicknames(view):
        return names[seat]
    role, _, number = view["village"]["seats"][seat].partition("_")
    alone = f"{role}_1" not in view["village"]["seats"]
    return role.title() if alone else f"{role.title()} {int(number) + 1}"


def aimed_prop(view: View, you: PrivateView) -> PropView | None:
    aimed = you["aimed_task"]
    return next((prop for prop in view["props"] if aimed and same_place(prop, aimed)), None)


def flags_of(view: View, you: PrivateView | None) -> list[FlagView]:
    """The open tasks of `you`. An observer's view has everyone's, so they go by their owner."""
    flags = view["map"]["flags"]
    if you is None or view["seat"] is not None:
        return flags
    return [flag for flag in flags if flag.get("owner") == you["seat"]]


def lights_of(view: View, poses: Sequence[Pose]) -> list[tuple[Vector2, float]]:
    """The place and the radius of each light. One that is carried in sight moves smoothly."""
    carried = {(pose.figure["x"], pose.figure["y"]): pose.place for pose in poses}
    pools, tile = view["village"]["pools"], view["village"]["tile"]
    return [
        (
            carried.get((light["x"], light["y"])) or place_of(view, light),
            pools[light["kind"]] / tile,
        )
        for light in view["map"]["lights"]
    ]


def swing_of(view: View, figure: FigureView, blend: float) -> float:
    """A doctor's sickle: 0 when it is raised, and 1 at the end of a blow."""
    if not figure["recovery"]:
        return 0
    left = figure["recovery"] + 1 - blend
    since = view["village"]["blow"]["recovery"] + 1 - left
    return max(0, min(1, since / _SWING_TICKS, left / (3 * _SWING_TICKS)))


def doctor_distance(view: View, you: PrivateView) -> float:
    """Tiles from a survivor to the nearest doctor that is in sight or on the map."""
    me = figure_of(view, you["seat"])
    if me is None or is_doctor(view, you["seat"]):
        return float("inf")
    known = [
        *(it for it in view["figures"] if is_doctor(view, it["seat"])),
        *view["map"]["doctors"],
    ]
    here = place_of(view, me)
    return min((here.distance_to(place_of(view, it)) for it in known), default=float("inf"))
