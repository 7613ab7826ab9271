"""Plague Doctor in words. Places are tiles, as x y, counted from the top left of the picture."""

from collections import Counter

from ..text.situation import Command, Situation
from .commands import (
    View,
    distance,
    in_reach,
    lacking,
    lost_turn,
    own_figure,
    own_props,
    parse,
    takeable,
)
from .config import Config
from .state import HEADINGS, PUMPKINS_A_POTION, TILE
from .step_command import LONGEST_SECONDS, STEP_HELP, WAYS, say

__all__ = ["briefing", "commands", "lost_turn", "narrate", "parse", "rules", "say"]

_LEGEND = (
    "# wall, + door, _ floor, ' eaves, T tree, o plinth, n grave, - fence, b barrel, 0 well, "
    ": lane, = square, `,` graveyard, ~ pumpkin patch, . grass"
)
_STRIKING = "at the nearest survivor in sight, or else ahead"
_TASKS = {"skulls": "light the skulls", "coffin": "open the coffin", "potion": "brew the potion"}
_PROPS = {"skulls": "skulls", "coffin": "coffin", "potion": "cauldron", None: "not yet seen"}
_LEADS = {
    "flag": "a flag that you have not visited",
    "task": "a task that you can do",
    "item": "an item that you need",
    "search": "a place worth a search",
    "prey": "a survivor",
    "light": "a light that stirred",
}


def rules(config: Config, seat: int) -> str:
    tasks, blow = config.tasks, config.blow
    role = "a plague doctor" if seat >= config.survivors else "a survivor"
    return (
        f"You are {role} in a dark village. The survivors win when {tasks.win_percent}% of all "
        "their tasks are done, and the doctors when every survivor is dead. After "
        f"{config.time_limit:g} seconds nobody wins.\n"
        "Each survivor has tasks of its own, at its flags: light each skull of a group with a "
        f"burning candle; work at a coffin with a crowbar for {tasks.coffin_seconds[0]:g} to "
        f"{tasks.coffin_seconds[1]:g} unbroken seconds; put {PUMPKINS_A_POTION} pumpkins into a "
        "cauldron and use it once more. The tool must be in hand, and the thing within "
        f"{config.items.reach:g} tiles. Candles and crowbars lie beside plinths, and pumpkins in "
        "the patches. The dead drop their items and leave their tasks to the living.\n"
        f"A doctor's blow reaches {blow.reach:g} tiles and takes {blow.damage} of a survivor's "
        f"{config.survivor.health} health. Running spends stamina.\n"
        "You see in a cone, and not far in the dark. Every burning light shows on everyone's map, "
        "and so does a doctor who is not indoors or under the eaves. Whoever stands against a "
        "wall and faces it sees through it, a doctor right across the house.\n"
        f"Everyone moves at once, and a command lasts up to {LONGEST_SECONDS} seconds."
    )


def view_without_hints(view: View) -> View:
    """It has no lead, and does not remember which task a flag is for."""
    flags = [flag | {"kind": None} for flag in view["map"]["flags"]]
    return view | {"you": view["you"] | {"lead": None}, "map": view["map"] | {"flags": flags}}


def briefing(now: Situation) -> str:
    village = now.view["village"]
    going = (
        "takes the shortest way, and `go on` heads for your lead" if now.hints else "is straight"
    )
    return "\n".join(
        [
            f"You are {village['seats'][now.seat]}. The players are {', '.join(village['seats'])}, "
            "and a view gives their health in that order.",
            f"The village, a row for each y, with x from 0 at the left: {_LEGEND}.",
            *(f"{y:02} {row}" for y, row in enumerate(village["rows"])),
            f"`go to X Y` {going}. `go DIRECTION`, as in `go northeast`, and `wait` last a second. "
            "`run` in place of `go` sprints. `use` works at your task. `slot N` takes that slot "
            "in hand. `light`, `snuff` and `drop` are for what is in hand. A doctor's `strike` is "
            f"{_STRIKING}.",
            STEP_HELP,
        ]
    )


def narrate(now: Situation) -> str:
    view, village = now.view, now.view["village"]
    if not now.compact:
        return "\n".join([now.picture, "", *_report(now)])
    status = (
        f"{view['tick'] / village['tick_rate']:.1f} s, tasks {view['tasks_done']} of "
        f"{village['tasks_needed']}, health {' '.join(map(str, view['health']))}"
    )
    return "\n".join([status, *_report(now)])


def _report(now: Situation) -> list[str]:
    view, you, lines = now.view, now.view["you"], []
    if view["outcome"]:
        winners = "Nobody" if view["outcome"] == "nobody" else f"The {view['outcome']}"
        return [f"{winners} won."]
    if you["seat"] != now.seat:
        lines.append(f"You are dead, and see as {view['village']['seats'][you['seat']]} does.")
    me = own_figure(view)
    facing = list(WAYS)[round(me["facing"] * 8 / HEADINGS) % 8]
    notes = [f"stamina {you['stamina']}%", "under cover" if you["under_cover"] else "in the open"]
    notes += ["peering through a wall"] * you["peering"]
    lines.append(f"You are at {_at(me)}, facing {facing}, {', '.join(notes)}.")
    lines += _belongings(you) if you["slots"] else []
    lines += _surroundings(view, now.hints)
    if lead := you["lead"]:
        lines.append(
            f"Lead: {_LEADS[lead['kind']]}, at {_at(lead)}, {lead['steps']} tiles on foot."
        )
    return lines


def _at(thing: View) -> str:
    return f"{thing['x'] // TILE} {thing['y'] // TILE}"


def _listed(heading: str, parts: list[str]) -> list[str]:
    counted = [part + f" ({count})" * (count > 1) for part, count in Counter(parts).items()]
    return [f"{heading}: {'; '.join(counted)}."] if parts else []


def _item(item: View | None) -> str:
    return "empty" if item is None else "burning " * item["lit"] + item["kind"]


def _belongings(you: View) -> list[str]:
    slots = [
        f"{slot + 1} {_item(item)}" + " (in hand)" * (slot == you["hand"])
        for slot, item in enumerate(you["slots"])
    ]
    tasks = [f"{_TASKS[task['kind']]}, {_progress(task)}" for task in you["tasks"]]
    return _listed("Slots", slots) + _listed("Tasks", tasks)


def _progress(task: View) -> str:
    if task["done"]:
        return "done"
    if task["kind"] == "coffin":
        return f"{100 * task['progress'] // task['goal']}%"
    return f"{task['progress']} of {task['goal']}"


def _surroundings(view: View, hints: bool) -> list[str]:
    names, chart = view["village"]["seats"], view["map"]

    def who(figure: View) -> str:
        name = "the body of " * (not view["health"][figure["seat"]]) + names[figure["seat"]]
        return f"{name} at {_at(figure)}, {distance(view, figure) / TILE:.1f} tiles off"

    seat = view["you"]["seat"]
    seen = [who(figure) for figure in view["figures"] if figure["seat"] != seat]
    seen += [f"{_PROPS[prop['kind']]} at {_at(prop)}, {_progress(prop)}" for prop in view["props"]]
    seen += [f"{_item(item)} at {_at(item)}" for item in view["items"]]
    flags = [_at(flag) + f", {_PROPS[flag['kind']]}" * hints for flag in chart["flags"]]
    return [
        *_listed("In sight", seen),
        *_listed("On the map", [who(one) for one in chart["doctors"] if one["seat"] != seat]),
        *_listed("Lights", [_at(light) for light in chart["lights"]]),
        *_listed("Flags", flags),
    ]


def commands(now: Situation) -> list[Command]:
    view, you = now.view, now.view["you"]
    if you["seat"] != now.seat:
        return [Command("wait")]
    listed = _survivor_commands(now) if you["slots"] else []
    if not you["slots"] and "primary" in you["acts"]:
        listed.append(Command("strike", _STRIKING))
    if lead := you["lead"]:
        listed += [Command("go on", "toward your lead"), Command("run on", "the same, sprinting")]
    there, way = _at(lead or own_figure(view)), "by the shortest way" if now.hints else "straight"
    return [
        *listed,
        Command("wait", "for a second"),
        Command("go to X Y", f"{way}; `run` sprints", f"go to {there}"),
        Command("go DIRECTION", "for a second; `run` sprints", "go northeast"),
        Command("face DIRECTION", "", "face south"),
    ]


def _survivor_commands(now: Situation) -> list[Command]:
    view, you, listed = now.view, now.view["you"], []
    for prop in in_reach(view, own_props(view))[:1]:
        if not lacking(view, prop):
            listed.append(Command("use", _TASKS[prop["kind"]]))
    if None in you["slots"]:
        listed += [Command(f"take {kind}") for kind in sorted(takeable(now))]
    if held := you["slots"][you["hand"]]:
        if "primary" in you["acts"]:
            listed.append(Command("snuff" if held["lit"] else "light", f"the {held['kind']}"))
        listed.append(Command("drop", f"the {held['kind']}"))
    others = [(slot, item) for slot, item in enumerate(you["slots"]) if slot != you["hand"]]
    return listed + [Command(f"slot {slot + 1}", _item(item)) for slot, item in others]
