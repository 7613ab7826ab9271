"""Small questions about a view, shared by the parts of the scene."""

from pygame import Vector2

from ..palette import PURPLE, SEATS, Colour
from ..scene import View


def place_of(view: View, thing: View) -> Vector2:
    """In tiles."""
    return Vector2(thing["x"], thing["y"]) / view["village"]["tile"]


def figure_of(view: View, seat: int) -> View | None:
    return next((figure for figure in view["figures"] if figure["seat"] == seat), None)


def is_doctor(view: View, seat: int) -> bool:
    return seat >= view["village"]["survivors"]


def role_of(view: View, seat: int) -> View:
    return view["village"]["roles"]["doctor" if is_doctor(view, seat) else "survivor"]


def colour_of(view: View, seat: int) -> Colour:
    return PURPLE if is_doctor(view, seat) else SEATS[seat]


def name_of(view: View, seat: int) -> str:
    """A view may bring `names`, as people's nicknames are not the rules' business."""
    if "names" in view:
        return view["names"][seat]
    role, _, number = view["village"]["seats"][seat].partition("_")
    alone = f"{role}_1" not in view["village"]["seats"]
    return role.title() if alone else f"{role.title()} {int(number) + 1}"


def aimed_prop(view: View) -> View | None:
    aimed = view["you"]["aimed_task"]
    here = aimed and (aimed["x"], aimed["y"])
    return next((prop for prop in view["props"] if (prop["x"], prop["y"]) == here), None)
