"""The guide of the practice game: what to do next, and an arrow that points the way."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect, Vector2

from ...envs.plague_doctor.state import Move
from ...envs.plague_doctor.view import LeadView, PrivateView, View
from .. import fonts, icons
from ..canvas import WIDTH, Canvas
from ..palette import GOLD, INK, faded
from ..widgets import panel
from .controls import KEYS
from .queries import figure_of, is_doctor, place_of, same_place

_WIDTH = 300
_TOOLS = {"skulls": "candle", "coffin": "crowbar", "potion": "pumpkin"}
_USES = {
    "candle": "It lights your skulls.",
    "crowbar": "It opens your coffin.",
    "pumpkin": "Your potion needs five, and you can carry three things.",
    "lantern": "It lets you see farther.",
}


class Advice(NamedTuple):
    title: str
    text: str  # "{name}" is one of `KEYS`
    lead: LeadView | None = None  # where the arrow points


class Lesson(NamedTuple):
    advice: Advice
    is_learned: Callable[["Guide", PrivateView], bool]


_WALK = Lesson(
    Advice(
        "Walk",
        "Look about with the mouse. Walk with {forward} {left} {back} {right}, and hold {sprint}"
        " to sprint.",
    ),
    lambda guide, _: guide.walked > 2,
)
_OPEN_MAP = Lesson(
    Advice("The map", "Press {map} to open the map."), lambda guide, _: guide.map_open
)


def _read_map(text: str) -> Lesson:
    return Lesson(
        Advice("The map", f"{text} Press {{map}} to close it."), lambda guide, _: not guide.map_open
    )


_SURVIVOR_LESSONS = (
    _WALK,
    _OPEN_MAP,
    _read_map(
        "You are the green flag, and each red flag is a task of yours. Everyone's map shows every "
        "light. Yours shows the doctor while he is in the open."
    ),
)
_DOCTOR_LESSONS = (
    _WALK,
    _OPEN_MAP,
    _read_map(
        "You are the green flag. The map shows every light, so a light that moves is a survivor."
    ),
    Lesson(
        Advice(
            "Hide",
            "The survivors' maps show you while you are in the open. Walk to the house and stand"
            " under its roof.",
        ),
        lambda _, you: you["under_cover"],
    ),
    Lesson(
        Advice(
            "See through walls",
            "Stand right against a wall, and face it. You will see through the whole house.",
        ),
        lambda guide, _: guide.peered > 45,
    ),
)


class Guide:
    def __init__(self, view: View, you: PrivateView) -> None:
        self.walked = 0.0  # tiles
        self.peered = 0  # ticks
        self.map_open = False
        self._lessons = list(_DOCTOR_LESSONS if is_doctor(view, you["seat"]) else _SURVIVOR_LESSONS)
        self._items: dict[tuple[int, int], str] = {}  # the kind of each that was seen, by place

    def note(self, before: View, after: View, you: PrivateView) -> None:
        was, now = figure_of(before, you["seat"]), figure_of(after, you["seat"])
        if was and now:
            self.walked += place_of(before, was).distance_to(place_of(after, now))
        self.peered += you["peering"] * (after["tick"] - before["tick"])
        self._items |= {(item["x"], item["y"]): item["kind"] for item in after["items"]}

    def advice(self, view: View, you: PrivateView, map_open: bool) -> Advice:
        self.map_open = map_open
        while self._lessons and self._lessons[0].is_learned(self, you):
            del self._lessons[0]
        if self._lessons:
            return self._lessons[0].advice
        if is_doctor(view, you["seat"]):
            text = (
                "Find the survivor, who stands in the square. Come close, and left click to "
                "strike. It takes three blows."
            )
            return Advice(
                "Hunt", text, you["lead"] if you["lead"] and you["lead"]["kind"] == "prey" else None
            )
        return self._next_task(view, you)

    def _next_task(self, view: View, you: PrivateView) -> Advice:
        """Follows the view's `lead`, which is the nearest useful place that the seat knows."""
        lead = you["lead"]
        if lead is None or lead["kind"] == "search":
            text = (
                "Follow the arrow all the way. Candles and crowbars lie beside the stone plinths, "
                "and pumpkins grow in the field."
            )
            return Advice("Find a tool", text, lead)
        if lead["kind"] == "item":
            kind = self._items.get((lead["x"], lead["y"]), "item")
            if all(you["slots"]):
                return _make_room(you)._replace(lead=lead)
            if (aimed := you["aimed_item"]) and aimed["kind"] != kind:  # such as what was dropped
                text = f"Walk past it, until the gold corners are around the {kind}."
                return Advice(f"Leave the {aimed['kind']}", text, lead)
            text = f"Go near, aim at it, and press {{pick_up}}. {_USES.get(kind, '')}"
            return Advice(f"Take the {kind}", text, lead)
        kind = next((it["kind"] for it in view["map"]["flags"] if same_place(it, lead)), None)
        if kind is None:
            text = (
                "Go to a red flag to see which task it is. Each prop belongs to one player, and "
                "only that player can use it."
            )
            return Advice("Find a task", text, lead)
        return _at_task(you, kind)._replace(lead=lead)


def _make_room(you: PrivateView) -> Advice:
    kinds = [it["kind"] for it in you["slots"] if it]
    needed = {_TOOLS[task["kind"]] for task in you["tasks"] if not task["done"]}
    spare = min(kinds, key=lambda it: (it in needed, it == "pumpkin", -kinds.count(it)))
    how = f"{{slot_{kinds.index(spare) + 1}}} to take it in your hand"
    if kinds[you["hand"]] == spare:
        how = "{drop} to drop it"
    text = f"Your three slots are full, and you do not need that {spare}. Press {how}."
    return Advice("Make room", text)


def _at_task(you: PrivateView, kind: str) -> Advice:
    tool, held = _TOOLS[kind], you["slots"][you["hand"]]
    if kind == "potion" and any(
        it["kind"] == kind and it["progress"] == it["goal"] for it in you["tasks"]
    ):
        return Advice("Brew the potion", "The cauldron is full. Right click it once more.")
    if not held or held["kind"] != tool:
        slot = next((n for n, it in enumerate(you["slots"]) if it and it["kind"] == tool), 0)
        return Advice(f"Hold the {tool}", f"Press {{slot_{slot + 1}}} to take it in your hand.")
    if kind == "skulls" and not held["lit"]:
        text = (
            "Left click to light it. You will see farther, but a light shows on the doctor's map."
        )
        return Advice("Light the candle", text)
    return {
        "skulls": Advice("Light the skulls", "Aim at each of your skulls, and right click it."),
        "coffin": Advice(
            "Open the coffin",
            "Aim at it, and hold the right button until it opens. If you let go, you start again.",
        ),
        "potion": Advice("Fill the cauldron", "Aim at it, and right click to put each pumpkin in."),
    }[kind]


def draw_advice(canvas: Canvas, view: View, advice: Advice, here: Vector2, up: float) -> None:
    """`here` is the player's place, and `up` the heading that is at the top of the screen."""
    text, room = KEYS.fill(advice.text), _WIDTH - 32
    height = 58 + len(fonts.wrap(text, fonts.BODY, room)) * fonts.BODY * fonts.LEADING
    box = FRect(WIDTH - _WIDTH - 8, 0, _WIDTH, height).move_to(
        top=250 if advice.title == "The map" else 58
    )
    panel(canvas, box, faded(INK, 0.88), GOLD)
    canvas.text(advice.title, (box.left + 16, box.top + 25), 20, GOLD)
    canvas.paragraph(text, (box.left + 16, box.top + 45), room)
    if lead := advice.lead:
        degrees = (place_of(view, lead) - here).as_polar()[1]
        if (
            lead["steps"] > 2 and lead["move"] != "stand"
        ):  # the route goes around what is in the way
            degrees = 45 * (Move[lead["move"].upper()] - Move.EAST)
        canvas.sprite(icons.arrow, (box.right - 28, box.top + 25), 34, GOLD, turn=degrees - up - 90)
