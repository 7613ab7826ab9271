"""Turns typed commands into runs of actions. It plans from the seat's view alone."""

import math
from functools import lru_cache
from typing import Any

from ...core.errors import InputError
from ..text.reading import expect, number, pick, without_axes
from ..text.situation import Situation
from .config import FULL_STAMINA, Config, Rules, rules_of
from .rules.geometry import cell_at, heading_of, heading_of_move, middle_x, middle_y
from .rules.movement import travel
from .rules.routes import FAR, move_down, steps_to
from .rules.sight import MISS, aim_error
from .state import (
    HEADINGS,
    HEIGHT,
    SLOTS,
    TILE_MARKS,
    WIDTH,
    Act,
    Aim,
    ItemKind,
    Move,
    Player,
    Tile,
)
from .step_command import LONGEST_SECONDS, WAYS, parse_step, steps_in

View = dict[str, Any]
Action = tuple[int, int, int, int]

ITEMS = {kind.name.lower(): kind.name.lower() for kind in ItemKind}

_STILL: Action = (0, 0, 0, 0)
_SHORT_WAYS = {
    "".join(word[0] for word in move.name.lower().split("_")): move for move in WAYS.values()
}


@lru_cache(maxsize=4)
def _rules(config: Config) -> Rules:
    return rules_of(config, 0)


def own_figure(view: View) -> View:
    return next(figure for figure in view["figures"] if figure["seat"] == view["you"]["seat"])


def distance(view: View, thing: View) -> float:
    me = own_figure(view)
    return math.hypot(thing["x"] - me["x"], thing["y"] - me["y"])


def in_reach(view: View, things: list[View]) -> list[View]:
    """Nearest first."""
    near = [thing for thing in things if distance(view, thing) <= view["village"]["reach"]]
    return sorted(near, key=lambda thing: distance(view, thing))


def takeable(now: Situation) -> dict[str, int]:
    """For each kind of item that can be aimed at from here, a heading that does it."""
    me, rules, headings = own_figure(now.view), _rules(now.config), {}
    near = in_reach(now.view, now.view["items"])
    for heading in range(HEADINGS if near else 0):
        errors = [
            aim_error(
                rules, heading, item["x"] - me["x"], item["y"] - me["y"], rules.items.item_slack
            )
            for item in near
        ]
        if min(errors) < MISS:
            headings.setdefault(near[errors.index(min(errors))]["kind"], heading)
    return headings


def own_props(view: View) -> list[View]:
    flags = {(flag["x"], flag["y"]) for flag in view["map"]["flags"]}
    return [prop for prop in view["props"] if (prop["x"], prop["y"]) in flags]


def lacking(view: View, prop: View) -> str | None:
    """What must be in hand to use `prop`, if it is not."""
    held = view["you"]["slots"][view["you"]["hand"]] or {"kind": None}
    if prop["kind"] == "skulls":
        return None if held == {"kind": "candle", "lit": True} else "a burning candle"
    if prop["kind"] == "coffin":
        return None if held["kind"] == "crowbar" else "a crowbar"
    return None if held["kind"] == "pumpkin" or prop["progress"] == prop["goal"] else "a pumpkin"


def parse(words: list[str], now: Situation) -> list[Action]:
    if not now.view["health"][now.seat]:
        pick("command for the dead", words[0], {"wait": None})
        return lost_turn(now)
    verbs = _DOCTOR_VERBS if now.seat >= now.config.survivors else _SURVIVOR_VERBS
    return pick("command", words[0], _VERBS | verbs)(words, now)


def lost_turn(now: Situation) -> list[Action]:
    seconds = LONGEST_SECONDS if now.view["health"][now.seat] else 5 * LONGEST_SECONDS
    return [_STILL] * steps_in(now, seconds)


def _acting(act: int) -> Action:
    return 0, 0, 0, int(act)


def _turn_to(now: Situation, x: int, y: int) -> Action:
    me = own_figure(now.view)
    return 0, Aim.HEADING + heading_of(_rules(now.config), x - me["x"], y - me["y"]), 0, 0


def _way(words: list[str]) -> Move:
    """`north east`, `north-east`, `northeast` and `ne` are all one."""
    if len(words) not in (2, 3):
        raise InputError(f"Say it like this: {words[0]} DIRECTION, or {words[0]} to X Y.")
    word = "".join(words[1:])
    return _SHORT_WAYS.get(word) or pick("direction", word, WAYS)


def _cell(words: list[str]) -> int:
    x, y = expect(without_axes(words), 4, f"{words[0]} to X Y")[2:]
    return number("X", x, 1, WIDTH - 2) + WIDTH * number("Y", y, 1, HEIGHT - 2)


def _go(words: list[str], now: Situation) -> list[Action]:
    sprint, lead = words[0] == "run", now.view["you"]["lead"]
    if words[1:] == ["on"]:
        if lead is None:
            raise InputError("You have no lead to follow.")
        return _route(now, cell_at(lead["x"], lead["y"]), sprint)
    if words[1:2] == ["to"]:
        return _route(now, _cell(words), sprint)
    return [(int(_way(words)), int(Aim.AHEAD), int(sprint), 0)] * steps_in(now, 1)


def _route(now: Situation, goal: int, sprint: bool) -> list[Action]:
    """Walks a copy of the player toward the goal, and at the end turns to face it.

    It takes the shortest way. That is a hint, so without hints it goes straight.
    """
    view, me, rules = now.view, own_figure(now.view), _rules(now.config)
    tiles: Any = [TILE_MARKS.index(mark) for mark in "".join(view["village"]["rows"])]
    steps = steps_to(tiles, goal, cell_at(me["x"], me["y"]), 3)
    if now.hints and steps[cell_at(me["x"], me["y"])] >= FAR:
        raise InputError("There is no way to that place.")
    walker = Player(x=me["x"], y=me["y"], winded=view["you"]["winded"])
    walker.doctor = now.seat >= now.config.survivors
    walker.stamina = FULL_STAMINA * view["you"]["stamina"] // 100
    actions: list[Action] = []
    while len(actions) < steps_in(now, LONGEST_SECONDS):
        cell = cell_at(walker.x, walker.y)
        heading = heading_of(rules, middle_x(goal) - walker.x, middle_y(goal) - walker.y)
        if steps[cell] <= (tiles[goal] >= Tile.PLINTH):
            return [*actions, (0, Aim.HEADING + heading, 0, 0)]
        straight = round(heading * 8 / HEADINGS) % 8 + 1
        move = move_down(steps, tiles, cell) if now.hints else straight
        travel(tiles, rules, walker, move, sprint, now.config.ticks_per_step)
        actions.append((move, int(Aim.AHEAD), int(sprint), 0))
    return actions


def _face(words: list[str], now: Situation) -> list[Action]:
    return [(0, Aim.HEADING + heading_of_move(_way(words)), 0, 0)]


def _wait(words: list[str], now: Situation) -> list[Action]:
    expect(words, 1, "wait")
    return [_STILL] * steps_in(now, 1)


def _take(words: list[str], now: Situation) -> list[Action]:
    view = now.view
    kind = pick("item", expect([w for w in words if w != "up"], 2, "take ITEM")[1], ITEMS)
    if kind not in [item["kind"] for item in in_reach(view, view["items"])]:
        raise InputError(f"No {kind} is within your reach.")
    if None not in view["you"]["slots"]:
        raise InputError("Your slots are full: drop something first.")
    if (heading := takeable(now).get(kind)) is None:
        raise InputError(f"Something else lies in the way of the {kind}: try from another side.")
    return [(0, Aim.HEADING + heading, 0, 0), _acting(Act.PICK_UP)]


def _use(words: list[str], now: Situation) -> list[Action]:
    """Does all that can be done at the prop. The run stops at the first act that does not apply."""
    view = now.view
    expect(words, 1, "use")
    near = in_reach(view, own_props(view))
    if not near:
        raise InputError("No task of yours is within your reach.")
    prop = near[0]
    if tool := lacking(view, prop):
        raise InputError(f"That needs {tool} in your hand.")
    if prop["kind"] == "skulls":
        unlit = [skull for skull in prop["skulls"] if not skull["lit"]]
        return [act for s in unlit for act in (_turn_to(now, s["x"], s["y"]), _acting(Act.USE))]
    aiming = [] if "use" in view["you"]["acts"] else [_turn_to(now, prop["x"], prop["y"])]
    return aiming + [_acting(Act.USE)] * steps_in(now, LONGEST_SECONDS)


def _toggle(words: list[str], now: Situation) -> list[Action]:
    you = now.view["you"]
    expect(words, 1, words[0])
    if "primary" not in you["acts"]:
        raise InputError("That needs a candle or a lantern in your hand.")
    if you["slots"][you["hand"]]["lit"] == (words[0] == "light"):
        raise InputError(f"It is already {'burning' if words[0] == 'light' else 'out'}.")
    return [_acting(Act.PRIMARY)]


def _drop(words: list[str], now: Situation) -> list[Action]:
    expect(words, 1, "drop")
    if "drop" not in now.view["you"]["acts"]:
        raise InputError("Your hand is empty.")
    return [_acting(Act.DROP)]


def _slot(words: list[str], now: Situation) -> list[Action]:
    slot = number("The slot", expect(words, 2, "slot N")[1], 1, SLOTS) - 1
    if slot == now.view["you"]["hand"]:
        raise InputError("That slot is already in your hand.")
    return [_acting(Act.SLOT_1 + slot)]


def _strike(words: list[str], now: Situation) -> list[Action]:
    view = now.view
    expect(words, 1, "strike")
    if "primary" not in view["you"]["acts"]:
        raise InputError("You have not recovered from your last blow.")
    prey = [
        f for f in view["figures"] if f["seat"] < now.config.survivors and view["health"][f["seat"]]
    ]
    nearest = min(prey, key=lambda figure: distance(view, figure), default=None)
    aim = _turn_to(now, nearest["x"], nearest["y"])[1] if nearest else 0
    return [(0, aim, 0, int(Act.PRIMARY))]


_VERBS = {"go": _go, "walk": _go, "run": _go, "face": _face, "wait": _wait, "step": parse_step}
_DOCTOR_VERBS = {"strike": _strike, "attack": _strike}
_SURVIVOR_VERBS = {
    "take": _take,
    "pick": _take,
    "use": _use,
    "light": _toggle,
    "snuff": _toggle,
    "drop": _drop,
    "slot": _slot,
}
