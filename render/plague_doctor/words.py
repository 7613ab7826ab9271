"""What the screen says: the goal, prompts, refusals and the result."""

from pygame import Vector2

from ...envs.plague_doctor.state import Act
from ...envs.plague_doctor.view import PrivateView, View
from ..scene import Result
from .controls import KEYS, is_open
from .queries import aimed_prop, figure_of, is_doctor, name_of, place_of, same_place

_NEEDS = {"skulls": "a lit candle", "coffin": "a crowbar", "potion": "a pumpkin"}
_PROP_RADIUS = 0.45  # tiles


def about_tasks(view: View) -> str:
    """Explains the team's count of tasks."""
    village = view["village"]
    each, needed = village["tasks"] // village["survivors"], village["tasks_needed"]
    if village["survivors"] == 1:
        return f"The survivor wins by doing {needed} of {village['tasks']} tasks."
    return (
        f"Each survivor has {each} task{'s' * (each != 1)}, which makes {village['tasks']}. "
        f"The survivors win when any {needed} are done."
    )


def goal(view: View) -> str:
    if view["seat"] is None:
        return (
            f"The plague doctor hunts the survivors. {about_tasks(view)} Click a name, or press 1 "
            "to 9, to follow a player. 0 shows the whole village, {map} the map, and {camera} "
            "looks through a player's eyes."
        )
    if is_doctor(view, view["seat"]):
        return (
            f"Kill every survivor first. {about_tasks(view)}\nYour map shows their "
            "lights. Their maps show you, unless you keep along the houses or indoors. Stand "
            "against a wall and face it to see right through the house."
        )
    return (
        f"Do your tasks before the plague doctor finds you. {about_tasks(view)}\n"
        "Each prop (skulls, a coffin or a cauldron) belongs to one survivor, and nobody else can "
        "use it. Red flags mark yours. Candles and crowbars lie beside the stone plinths, and "
        "pumpkins grow in the fields. A light lets you see farther, but it shows on the "
        "doctor's map."
    )


def prompts(view: View, you: PrivateView) -> list[tuple[str, str]]:
    """For what is aimed at: a key and what it would do, or no key and why not."""
    item, prop, rows = you["aimed_item"], aimed_prop(view, you), []
    if prop and not is_open(you, Act.USE):
        rows.append(("", f"Hold {_NEEDS[prop['kind']]} for this"))
    elif prop and prop["kind"] == "coffin":
        rows.append(("Hold right click", "Force the lid"))
    elif prop:
        potion = "Brew" if prop["progress"] == prop["goal"] else "Put the pumpkin in"
        rows.append(("Right click", "Light the skull" if prop["kind"] == "skulls" else potion))
    elif not item and _faces_anothers_prop(view, you):
        rows.append(("", "This task belongs to another survivor"))
    if item and is_open(you, Act.PICK_UP):
        rows.append((KEYS.cap("pick_up"), f"Pick up the {item['kind']}"))
    elif item:
        rows.append(("", KEYS.fill("Your slots are full. {drop} drops what is in hand")))
    return rows


def _faces_anothers_prop(view: View, you: PrivateView) -> bool:
    village, me = view["village"], figure_of(view, you["seat"])
    if me is None or is_doctor(view, you["seat"]):
        return False
    ahead = Vector2(1, 0).rotate(360 * me["facing"] / village["headings"])
    for prop in view["props"]:
        way = place_of(view, prop) - place_of(view, me)
        faced = 0 < way.dot(ahead) <= village["reach"] / village["tile"]
        if faced and abs(way.cross(ahead)) < _PROP_RADIUS and not prop["done"]:
            return not any(same_place(prop, flag) for flag in view["map"]["flags"])
    return False


def refusal(view: View, you: PrivateView, act: Act) -> str:
    """Why a press did nothing. It is empty where a prompt already says so."""
    if is_doctor(view, you["seat"]) or act >= Act.SLOT_1:
        return ""
    if act == Act.PICK_UP:
        return "" if you["aimed_item"] else "Aim at an item within reach"
    if act == Act.USE:
        return "" if you["aimed_task"] else "Aim at a task of yours within reach"
    return "Your hand is empty" if act == Act.DROP else "Only a candle or a lantern can be lit"


def death(before: View, after: View, seat: int) -> str:
    was, you = before["you"], after["you"]
    inherits = was and you and len(you["tasks"]) > len(was["tasks"])
    return f"{name_of(after, seat)} is dead" + (". You take on more tasks" if inherits else "")


def result(view: View, practice: bool) -> Result | None:
    village, outcome = view["village"], view["outcome"]
    if outcome is None:
        return None
    living = sum(map(bool, view["health"][: village["survivors"]]))
    detail = (
        f"Tasks done: {view['tasks_done']} of the {village['tasks_needed']} needed. "
        f"Survivors alive: {living} of {village['survivors']}."
    )
    if outcome == "nobody":
        return Result("Dawn: nobody wins", detail)
    if practice:
        detail = "In a real game nobody stands still: the doctor hunts, and survivors run."
        return Result("Practice done", detail, won=True)
    side = None if view["seat"] is None else is_doctor(view, view["seat"])
    title = "The survivors win" if outcome == "survivors" else "The plague wins"
    return Result(title, detail, None if side is None else side == (outcome == "doctors"))
