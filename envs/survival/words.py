"""Survival in words, and its typed commands."""

from collections.abc import Sequence
from typing import Any

from ...core.grids import Direction, step_x, step_y
from ...core.streams import CERTAIN
from ..text.reading import DIRECTIONS, counted, expect, pick
from ..text.situation import Action, Command, Situation
from .config import Config

View = dict[str, Any]

_MOST_LISTED, _MOST_EVENTS = 10, 5


def rules(config: Config, seat: int) -> str:
    effects, zone = config.effects, config.zone
    closing = (
        f" A zone closes in, and each turn begun outside it (~) costs {zone.drain} health."
        if zone.drain
        else ""
    )
    goal, teams = "Be the last hero alive. Your score is your finishing place.", ""
    if config.teams:
        goal = (
            f"You are in team {seat // config.team_size + 1} of {config.teams}. The last team with "
            "a hero alive wins. Your score is your team's finishing place, even if you die."
        )
        teams = (
            " Teammates never fight: a move onto one goes nowhere. In a fight, each of the two "
            f"adds {100 * config.support / CERTAIN:g}% of the power of each other teammate that is "
            "one step from the cell fought over. Those risk nothing. On the board, a hero's team "
            "follows its initial."
        )
    return (
        f"{goal} Heroes take turns to move "
        f"one cell, and each sees {counted(config.sight, 'cell')} every way. A hero dies when its "
        f"health falls below 0.{closing}\n"
        "Stepping on a hero starts a fight: the lower power dies, or on equal power the lower "
        f"health, or both if those are equal too. Poison in either acts first.{teams}\n"
        "Stepping on a consumable uses it. The board shows its letter and its level. For each "
        f"level, broccoli (B) gives {effects.broccoli_health} health, an orange (O) "
        f"{effects.orange_health} health and {effects.orange_power} power, and rice (R) "
        f"{effects.rice_power} power. Pizza (P) gives {effects.pizza_power} power. Poison is "
        f"marked ! and acts for a turn a level: a mushroom (M) takes {effects.mushroom_health} "
        f"health each turn, and beer (B) {effects.beer_power} power."
    )


def briefing(now: Situation) -> str:
    view = now.view
    names = ", ".join(_with_team(hero) for hero in view["heroes"])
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
    own = view["heroes"][now.seat]
    rivals = [hero for hero in view["heroes"] if hero is not own and hero["x"] is not None]
    rivals, food = _nearest(rivals, own), _nearest(view["consumables"], own)
    place = "" if own["alive"] else "are out, and your team plays on."
    if own["rank"] is not None:
        place = f"finish in place {own['rank']:g}{' with your team' * ('team' in own)}."
    if now.compact:
        return "\n".join(
            filter(None, [*_listing(view, own, rivals, food), place and f"You {place}"])
        )
    if place:
        return f"{now.picture}\n\nYou, {own['name']}, {place}"
    lines = [
        f"You are {own['name']} ({own['initial']}), with health {own['health']} and power "
        f"{own['power']}.{_place_in_zone(view['zone'], own)}"
    ]
    groups = {"Rivals": [it for it in rivals if not _are_teammates(it, own)], "Consumables": food}
    if "team" in own:
        groups = {"Teammates": [it for it in rivals if _are_teammates(it, own)]} | groups
    for title, things in groups.items():
        told = [f"{_name(thing, own)}, {_offset(thing, own)}" for thing in things[:_MOST_LISTED]]
        lines.append(f"{title} in sight: {'; '.join(told) or 'none'}.")
    return "\n".join([now.picture, "", *lines])


def _listing(view: View, own: View, rivals: list[View], food: list[View]) -> list[str]:
    """What the picture shows, in few tokens. A line may be empty."""
    dead = (hero for hero in view["heroes"] if not hero["alive"])
    out = [it["name"] + (f" #{it['rank']:g}" if it["rank"] else "") for it in dead]
    events = [_event(event, view) for event in view["log"][-_MOST_EVENTS:]]
    return [
        f"Round {min(view['round'] + 1, view['step_limit'])}{_zone(view['zone'])}",
        f"You at {own['x']} {own['y']}: {_body(own)}" if own["alive"] else "",
        *(f"{_with_team(it, own)} {_offset(it, own, ' ')}: {_body(it)}" for it in rivals),
        ", ".join(f"{_food(it)} {_offset(it, own, ' ')}" for it in food),
        f"Out: {', '.join(out)}" * bool(out),
        f"Lately: {'; '.join(events)}" * bool(events),
    ]


def commands(now: Situation) -> list[Command]:
    if not now.view["heroes"][now.seat]["alive"]:
        return [Command("wait", "let your team play a round")]
    return [Command(way.name.lower(), _ahead(now.view, now.seat, way)) for way in Direction]


def parse(words: list[str], now: Situation) -> list[int]:
    if not now.view["heroes"][now.seat]["alive"]:
        return [pick("command", words[0], {"wait": Direction.UP})]
    if len(words) > 1 and words[0] in ("go", "move", "walk", "step"):
        words = words[1:]
    direction = pick("direction", words[0], DIRECTIONS)
    expect(words, 1, f"{direction.name.lower()}, one cell at a time")
    return [direction]


def say(now: Situation, actions: Sequence[Action]) -> tuple[str, int]:
    """All the actions of a dead hero mean the same."""
    alive = now.view["heroes"][now.seat]["alive"]
    return Direction(actions[0]).name.lower() if alive else "wait", 1


def _are_teammates(hero: View, own: View) -> bool:
    return "team" in hero and hero["team"] == own["team"]


def _with_team(hero: View, own: View | None = None) -> str:
    if "team" not in hero:
        return hero["name"]
    team = "teammate" if own and _are_teammates(hero, own) else f"team {hero['team'] + 1}"
    return f"{hero['name']} ({team})"


def _zone(zone: View | None) -> str:
    if zone is None:
        return ""
    if zone["closes_in"] is None:
        return ". The zone is gone"
    verb = "closes" if zone["next_radius"] >= 0 else "vanishes"
    return (
        f". Zone reaches {zone['radius']} from {zone['x']} {zone['y']}, "
        f"{verb} in {zone['closes_in']}"
    )


def _place_in_zone(zone: View | None, own: View) -> str:
    if zone is None or zone["radius"] < 0:
        return ""
    outside = max(abs(own["x"] - zone["x"]), abs(own["y"] - zone["y"])) > zone["radius"]
    return (
        f" You are {'outside' if outside else 'inside'} the zone, which reaches "
        f"{counted(zone['radius'], 'cell')} from its centre, {_offset(zone, own)}."
    )


def _nearest(things: list[View], own: View) -> list[View]:
    """Nothing, for the dead."""
    seen = things if own["alive"] else []
    return sorted(seen, key=lambda it: abs(it["x"] - own["x"]) + abs(it["y"] - own["y"]))


def _offset(thing: View, own: View, between: str = " and ") -> str:
    across, down = thing["x"] - own["x"], thing["y"] - own["y"]
    steps = ((-down, "up"), (down, "down"), (-across, "left"), (across, "right"))
    return between.join(f"{count} {way}" for count, way in steps if count > 0) or "here"


def _name(thing: View, own: View) -> str:
    """A rival or a consumable, with what meeting it would mean."""
    if "kind" in thing:
        gains = [f"{thing[stat]:+} {stat}" for stat in ("health", "power") if thing[stat]]
        return f"{thing['kind']} ({', '.join(gains) or 'no effect'})"
    if _are_teammates(thing, own):
        return f"{thing['name']} (teammate, power {thing['power']})"
    team = f"team {thing['team'] + 1}, " if "team" in thing else ""
    return f"{thing['name']} ({team}power {thing['power']} to your {own['power']})"


def _ahead(view: View, seat: int, direction: Direction) -> str:
    own = view["heroes"][seat]
    x, y = own["x"] + step_x(direction), own["y"] + step_y(direction)
    if not (0 <= x < view["width"] and 0 <= y < view["height"]):
        return "the edge, so you stay where you are"
    things = (*view["heroes"], *view["consumables"])
    return next((_name(t, own) for t in things if (t["x"], t["y"]) == (x, y)), "empty")


def _body(hero: View) -> str:
    doses = "".join(f", {dose['kind']} for {dose['turns']}" for dose in hero["doses"])
    return f"health {hero['health']} power {hero['power']}{doses}"


def _food(item: View) -> str:
    return f"{item['kind']}{item['level']}"


def _event(event: View, view: View) -> str:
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
