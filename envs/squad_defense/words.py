"""Squad Defense in words, and its typed orders."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from ...core.errors import InputError
from ...core.grids import Direction, step_x, step_y
from ..text import battles, orders
from ..text.orders import Grid, Order
from ..text.reading import DIRECTIONS, is_number, pick, split_words
from ..text.situation import Command as Choice
from ..text.situation import Situation
from ..text.waiting import Waiting, step_length
from .config import Config
from .state import WIDTH, Command
from .view import CharacterView, UnitView, View

_LEGEND = "# wall, . ground, ^ high ground, S gate, B base"
_MOVING = "one cell, for {move_price} currency"
_WITHDRAWING = "it off, for part of its price back"
_USAGES = {
    "place": "place NAME X Y FACING",
    "move": "move NAME X Y FACING",
    "ability": "ability NAME",
    "withdraw": "withdraw NAME",
    "wait": "wait",
}
_SAME_AS = {"deploy": "place", "put": "place", "use": "ability", "retreat": "withdraw"}


def _is_event(before: View, after: View) -> bool:
    pairs = zip(before["characters"], after["characters"], strict=True)
    return any(
        (old["unit"] and not new["unit"])
        or (new["unit"] and new["unit"]["can_use"] and not (old["unit"] and old["unit"]["can_use"]))
        for old, new in pairs
    )


WAITING = Waiting("enemies", ("currency",), _is_event, "an ability is ready, a character falls, ")
lost_turn = WAITING.lost_turn


def rules(config: Config, seat: int) -> str:
    squad = "".join(
        f"\n{_handle(key)}, {one.role}, {one.price}: attack {one.attack}, blocks {one.block}. "
        f"Ability: {one.ability.text}"
        for key, one in config.characters.items()
    )
    return (
        "Enemies march by the shortest route from the gates (S) to a base (B). Each that arrives "
        f"costs one of your {config.lives} lives. Defeat them all to win. Your score is half the "
        "share of enemies defeated plus, on a win, half the share of lives kept. Every order, and "
        f"every wait, lets {step_length(config)} pass, and currency grows with time.\n"
        "A cell is X Y, with 0 0 at the top left. A character reaches the cells that it faces: up, "
        "down, left or right. Vanguards, guards and defenders stand on the ground and block "
        "walkers. Snipers, mages and medics stand on high ground. Flyers pass over blockers. "
        "Physical damage is attack less defence, and magic ignores defence. An ability charges "
        "while its character stands, and you set it off.\n"
        f"The characters, with their class and price:{squad}"
    )


def briefing(now: Situation) -> str:
    view = now.view
    squad = [
        f"{_handle(one['key'])} ({one['name']}, {one['class']}, price {one['price']}, "
        f"health {one['health']}, {one['stands_on']}, ability {one['ability']['name']})"
        for one in view["characters"]
    ]
    gates = ", ".join("{} at {} {}".format(at, *gate) for at, gate in enumerate(view["gates"], 1))
    return "\n".join(
        [
            *battles.briefing(now, [row.replace("=", ".") for row in view["map"]], _LEGEND),
            f"Gates: {gates}. You start with {view['full_lives']} lives.",
            f"Your squad, of whom {view['limit']} may stand at once: {'; '.join(squad)}.",
            "One on the board is listed with its cell and facing, its health if it is hurt, how "
            "many it blocks if any, and its ability's charge. The rest are in the pool.",
            f"`place NAME 4 3 left` puts one on the board. `move` shifts it "
            f"{_MOVING.format(**view)}. `withdraw` takes {_WITHDRAWING}.",
            WAITING.explanation(),
        ]
    )


def narrate(now: Situation) -> str:
    view, order = now.view, now.view["order"]
    if not now.compact:
        return battles.full_report(now, view["enemies"])
    resting = [
        f"{_handle(one['key'])} {math.ceil(one['returns_in'])} s"
        for one in view["characters"]
        if one["returns_in"] and not one["unit"]
    ]
    own = [
        *(_standing(one, one["unit"], now) for one in view["characters"] if one["unit"]),
        *[f"Back in: {', '.join(resting)}"] * bool(resting),
        *battles.marked_cells("Barrier", view["map"], "="),
        *battles.next_wave(now, _coming(now)),
        *[f"Order: {order['character']}, choosing its {order['stage']}"] * bool(order["character"]),
    ]
    status = f"currency {view['currency']}" + f", stars {view['stars']}" * bool(view["result"])
    return battles.compact_report(now, status, own, view["enemies"])


def _standing(one: CharacterView, unit: UnitView, now: Situation) -> str:
    line = f"{_handle(one['key'])} {unit['x']} {unit['y']} {unit['facing']}"
    line += f" has {unit['health']}" * (unit["health"] != one["health"])
    if unit["holding"] or unit["block"] != now.config.characters[one["key"]].block:
        line += f" blocks {unit['holding']}/{unit['block']}"
    charge = "active" if unit["active"] else f"{math.floor(100 * unit['charge'])}%"
    return f"{line} {'ready' if unit['can_use'] else charge}"


def _coming(now: Situation) -> list[str]:
    by_gate: dict[int, Counter[str]] = {}
    for group in now.view["waves"]["next"]:
        by_gate.setdefault(group["gate"] + 1, Counter())[group["enemy"]] += group["count"]
    return [
        " and ".join(f"{count} {kind}" for kind, count in counts.items()) + f" at gate {gate}"
        for gate, counts in by_gate.items()
    ]


def commands(now: Situation) -> list[Choice]:
    waiting = WAITING.commands(now)
    if now.mask[Command.CANCEL]:
        return waiting
    standing = [one for one in now.view["characters"] if one["unit"]]
    return [*waiting, *_abilities(standing), *_placings(now), *_shifts(standing, now.view)]


@lru_cache(maxsize=256)
def _handle(key: str) -> str:
    """A character's key as one typed word."""
    return "".join(split_words(key))


def _grid(view: View) -> Grid:
    return Grid(view["first_cell"], WIDTH)


def _abilities(standing: list[Any]) -> Iterator[Choice]:
    for one in standing:
        if one["unit"]["can_use"]:
            usage, text = f"ability {_handle(one['key'])}", one["ability"]["text"].rstrip(".")
            if sites := one["unit"]["sites"]:
                yield Choice(f"{usage} X Y", text, "{} {} {}".format(usage, *sites[0]))
            else:
                yield Choice(usage, text)


def _placings(now: Situation) -> Iterator[Choice]:
    grid = _grid(now.view)
    for footing in ("ground", "high ground"):
        able = [c for c in now.view["characters"] if c["can_place"] and c["stands_on"] == footing]
        if able and (cell := orders.example_cell(now, grid, able[0]["action"])):
            names = ", ".join(f"{_handle(one['key'])} ({one['class']})" for one in able)
            example = f"place {_handle(able[0]['key'])} {grid.name(cell)} left"
            if now.compact:  # one entry, which names all who can be placed
                ready = (_handle(one["key"]) for one in now.view["characters"] if one["can_place"])
                yield Choice(f"place {'/'.join(ready)} X Y FACING", "", example)
                return
            yield Choice(_USAGES["place"], f"on {footing}: {names}", example)


def _shifts(standing: list[Any], view: View) -> Iterator[Choice]:
    if one := next((one for one in standing if one["unit"]["moves"]), None):
        x, y = one["unit"]["moves"][0]
        example = f"move {_handle(one['key'])} {x} {y} {one['unit']['facing']}"
        yield Choice(_USAGES["move"], _MOVING.format(**view), example)
    if standing:
        example = f"withdraw {_handle(standing[0]['key'])}"
        yield Choice(_USAGES["withdraw"], f"take {_WITHDRAWING}", example)


def parse(words: list[str], now: Situation) -> list[int]:
    return WAITING.parse(words, now, lambda order: _parse_order(order, now))


def say(now: Situation, actions: Sequence[Any]) -> tuple[str, int]:
    return WAITING.say(now, actions, lambda clicks: _say_order(clicks, now.view))


def _say_order(clicks: list[int], view: View) -> str:
    one = next(one for one in view["characters"] if one["action"] == clicks[0])
    name, grid = _handle(one["key"]), _grid(view)
    if clicks[1] in (Command.ABILITY, Command.WITHDRAW):
        return " ".join([Command(clicks[1]).name.lower(), name, *map(grid.name, clicks[2:])])
    facing = Direction(clicks[2] - Command.FACE_UP).name.lower()
    return f"{'move' if one['unit'] else 'place'} {name} {grid.name(clicks[1])} {facing}"


def _facing_last(words: list[str]) -> list[str]:
    """`facing up right` is a move to the right. `facing up` alone is no move."""
    at = next((at for at, word in enumerate(words) if word in ("face", "facing")), None)
    if at is None:
        return words
    others = words[:at] + words[at + 2 :]
    if not any(is_number(word) or word in DIRECTIONS for word in others):
        raise InputError("Give a cell or a direction to go to, and then the facing.")
    return others + words[at + 1 : at + 2]


def _parse_order(words: list[str], now: Situation) -> list[int]:
    verb, view = _SAME_AS.get(words[0], words[0]), now.view
    pick("command", verb, _USAGES)
    rest = _facing_last([word for word in words[1:] if word != "ability"])
    order = Order(now, _grid(view), rest, _USAGES[verb])
    one = order.name("character", {_handle(one["key"]): one for one in view["characters"]})
    if (verb == "place") == bool(one["unit"]):
        raise InputError(f"{one['name']} is {'already' if one['unit'] else 'not'} on the board.")
    order.click(one["action"], _why_not_placed(one, view))
    if verb == "place":
        order.click_cell(f"place {one['name']} at")
        order.click(Command.FACE_UP + order.name("facing", DIRECTIONS), "It cannot face that way.")
    elif verb == "move":
        _move(order, one, view)
    elif verb == "withdraw":
        order.click(Command.WITHDRAW, f"{one['name']} cannot withdraw.")
    else:
        order.click(Command.ABILITY, _why_not_used(one))
        if one["unit"]["sites"]:
            order.click_cell("raise a barrier at")
    return order.finish()


def _move(order: Order, one: Any, view: View) -> None:
    """Takes a direction in place of the cell, and keeps the facing if none is given."""
    unit = one["unit"]
    if view["currency"] < view["move_price"]:
        raise InputError(f"A move costs {view['move_price']}, and you have {view['currency']}.")
    if order.has_number:
        order.click_cell(f"move {one['name']} to")
    else:
        way = order.name("direction", DIRECTIONS)
        x, y = unit["x"] + step_x(way), unit["y"] + step_y(way)
        refusal = f"{one['name']} cannot move {way.name.lower()}."
        if [x, y] not in unit["moves"]:
            raise InputError(refusal)
        order.click(view["first_cell"] + y * WIDTH + x, refusal)
    kept = Direction[unit["facing"].upper()]
    facing = order.name("facing", DIRECTIONS) if order.has_name else kept
    order.click(Command.FACE_UP + facing, "It cannot face that way.")


def _why_not_placed(one: CharacterView, view: View) -> str:
    if one["returns_in"]:
        return f"{one['name']} is back in {one['returns_in']:g} s."
    if one["price"] > view["currency"]:
        return f"{one['name']} costs {one['price']}, and you have {view['currency']}."
    if view["standing"] >= view["limit"]:
        return f"Only {view['limit']} may stand at once. Withdraw someone first."
    return f"No {one['stands_on']} is free."


def _why_not_used(one: Any) -> str:
    unit, name = one["unit"], one["ability"]["name"]
    if unit["active"]:
        return f"{name} is already active."
    return (
        f"{name} is ready in {unit['ready_in']:g} s."
        if unit["ready_in"]
        else "There is nowhere to raise a barrier."
    )
