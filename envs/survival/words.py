"""Survival in words, and its typed commands."""

from typing import Any

from ...core.grids import Direction, step_x, step_y
from ..text.reading import DIRECTIONS, counted, expect, pick
from ..text.situation import Command, Situation
from .config import Config

View = dict[str, Any]

_MOST_LISTED = 10


def rules(config: Config, seat: int) -> str:
    effects, zone = config.effects, config.zone
    closing = (
        f" A zone closes in, and each turn begun outside it (~) costs {zone.drain} health."
        if zone.drain
        else ""
    )
    return (
        "Be the last hero alive. Your score is your finishing place. Heroes take turns to move "
        f"one cell, and each sees {counted(config.sight, 'cell')} every way. A hero dies when its "
        f"health falls below 0.{closing}\n"
        "Stepping on a hero starts a fight: the lower power dies, or on equal power the lower "
        "health, or both if those are equal too. Poison in either acts first.\n"
        "Stepping on a consumable uses it. The board shows its letter and its level. For each "
        f"level, broccoli (B) gives {effects.broccoli_health} health, an orange (O) "
        f"{effects.orange_health} health and {effects.orange_power} power, and rice (R) "
        f"{effects.rice_power} power. Pizza (P) gives {effects.pizza_power} power. Poison is "
        f"marked ! and acts for a turn a level: a mushroom (M) takes {effects.mushroom_health} "
        f"health each turn, and beer (B) {effects.beer_power} power."
    )


def narrate(now: Situation) -> str:
    view = now.view
    own = view["heroes"][now.seat]
    if not own["alive"] or view["over"]:
        return f"{now.picture}\n\nYou, {own['name']}, finish in place {own['rank']:g}."
    lines = [
        f"You are {own['name']} ({own['initial']}), with health {own['health']} and power "
        f"{own['power']}.{_zone(view['zone'], own)}"
    ]
    rivals = [hero for hero in view["heroes"] if hero is not own and hero["x"] is not None]
    for title, things in (("Rivals", rivals), ("Consumables", view["consumables"])):
        things = sorted(things, key=lambda t: abs(t["x"] - own["x"]) + abs(t["y"] - own["y"]))
        told = [f"{_name(thing, own)}, {offset(thing, own)}" for thing in things[:_MOST_LISTED]]
        lines.append(f"{title} in sight: {'; '.join(told) or 'none'}.")
    return "\n".join([now.picture, "", *lines])


def commands(now: Situation) -> list[Command]:
    return [Command(way.name.lower(), _ahead(now.view, now.seat, way)) for way in Direction]


def parse(words: list[str], now: Situation) -> list[int]:
    if len(words) > 1 and words[0] in ("go", "move", "walk", "step"):
        words = words[1:]
    direction = pick("direction", words[0], DIRECTIONS)
    expect(words, 1, f"{direction.name.lower()}, one cell at a time")
    return [direction]


def _zone(zone: View | None, own: View) -> str:
    if zone is None or zone["radius"] < 0:
        return ""
    outside = max(abs(own["x"] - zone["x"]), abs(own["y"] - zone["y"])) > zone["radius"]
    return (
        f" You are {'outside' if outside else 'inside'} the zone, which reaches "
        f"{counted(zone['radius'], 'cell')} from its centre, {offset(zone, own)}."
    )


def offset(thing: View, own: View) -> str:
    across, down = thing["x"] - own["x"], thing["y"] - own["y"]
    steps = ((-down, "up"), (down, "down"), (-across, "left"), (across, "right"))
    return " and ".join(f"{count} {way}" for count, way in steps if count > 0) or "here"


def _name(thing: View, own: View) -> str:
    """A rival or a consumable, with what meeting it would mean."""
    if "kind" in thing:
        gains = [f"{thing[stat]:+} {stat}" for stat in ("health", "power") if thing[stat]]
        return f"{thing['kind']} ({', '.join(gains) or 'no effect'})"
    return f"{thing['name']} (power {thing['power']} to your {own['power']})"


def _ahead(view: View, seat: int, direction: Direction) -> str:
    own = view["heroes"][seat]
    x, y = own["x"] + step_x(direction), own["y"] + step_y(direction)
    if not (0 <= x < view["width"] and 0 <= y < view["height"]):
        return "the edge, so you stay where you are"
    things = (*view["heroes"], *view["consumables"])
    return next((_name(t, own) for t in things if (t["x"], t["y"]) == (x, y)), "empty")
