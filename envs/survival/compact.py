"""Survival in few tokens: no board, only what is on it."""

from typing import Any

from ..text.situation import Command, Situation
from . import words

_MOST_EVENTS = 5


def briefing(now: Situation) -> str:
    view = now.view
    names = ", ".join(hero["name"] for hero in view["heroes"])
    return (
        f"You are {view['heroes'][now.seat]['name']}. The heroes are {names}. The board is "
        f"{view['width']} cells wide and {view['height']} high. A cell is X Y, with 0 0 at the top "
        "left. At the edge you stay where you are.\n"
        "There is no picture. A view lists what is in sight, nearest first, by the steps from you "
        "to it, and a consumable has its level after its name. Heroes that it does not name are "
        "alive and out of sight. The zone is a square, which reaches so many cells from its centre."
    )


def narrate(now: Situation) -> str:
    view = now.view
    heroes, own = view["heroes"], view["heroes"][now.seat]
    lines = [f"Round {min(view['round'] + 1, view['step_limit'])}{_zone(view['zone'])}"]
    if own["alive"]:
        lines.append(f"You at {own['x']} {own['y']}: {_body(own)}")
        rivals = [hero for hero in heroes if hero is not own and hero["x"] is not None]
        lines += [f"{it['name']} {_steps(it, own)}: {_body(it)}" for it in _nearest(rivals, own)]
        food = [f"{_food(it)} {_steps(it, own)}" for it in _nearest(view["consumables"], own)]
        lines += [", ".join(food)] * bool(food)
    out = [f"{hero['name']} #{hero['rank']:g}" for hero in heroes if not hero["alive"]]
    lines += [f"Out: {', '.join(out)}"] * bool(out)
    events = [_event(event, view) for event in view["log"][-_MOST_EVENTS:]]
    lines += [f"Lately: {'; '.join(events)}"] * bool(events)
    if not own["alive"] or view["over"]:
        lines.append(f"You finish in place {own['rank']:g}.")
    return "\n".join(lines)


def commands(now: Situation) -> list[Command]:
    return [command._replace(meaning="") for command in words.commands(now)]


def _zone(zone: Any) -> str:
    if zone is None:
        return ""
    if zone["closes_in"] is None:
        return ". The zone is gone"
    verb = "closes" if zone["next_radius"] >= 0 else "vanishes"
    return (
        f". Zone reaches {zone['radius']} from {zone['x']} {zone['y']}, "
        f"{verb} in {zone['closes_in']}"
    )


def _nearest(things: list[Any], own: Any) -> list[Any]:
    return sorted(things, key=lambda it: abs(it["x"] - own["x"]) + abs(it["y"] - own["y"]))


def _steps(thing: Any, own: Any) -> str:
    return words.offset(thing, own).replace(" and", "")


def _body(hero: Any) -> str:
    doses = "".join(f", {dose['kind']} for {dose['turns']}" for dose in hero["doses"])
    return f"health {hero['health']} power {hero['power']}{doses}"


def _food(item: Any) -> str:
    return f"{item['kind']}{item['level']}"


def _event(event: Any, view: Any) -> str:
    def name(seat: int) -> str:
        return "you" if seat == view["seat"] else view["heroes"][seat]["name"]

    hero, cause = name(event["hero"]), event["cause"]
    if cause == "meal":
        return f"{hero} ate {_food(event)}"
    if "rival" not in event:
        return f"{hero} died of {cause}"
    if cause == "tie":
        return f"{hero} fell with {name(event['rival'])}"
    numbers = " {1} to {0}".format(*event["stats"]) if event["stats"] else ""
    return f"{name(event['rival'])} beat {hero} on {cause}{numbers}"
