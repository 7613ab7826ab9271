"""Squad Defense in words, and its typed orders."""

from collections.abc import Iterator
from typing import Any

from ...core.errors import InputError
from ...core.grids import Direction, step_x, step_y
from ..text import orders
from ..text.orders import Grid, Order
from ..text.reading import DIRECTIONS, pick, split_words
from ..text.situation import Command as Choice
from ..text.situation import Situation
from .config import Config
from .state import WIDTH, Command

View = dict[str, Any]

_USAGES = {
    "place": "place NAME X Y FACING",
    "move": "move NAME X Y FACING",
    "ability": "ability NAME",
    "withdraw": "withdraw NAME",
    "wait": "wait",
}
_SAME_AS = {"deploy": "place", "put": "place", "use": "ability", "retreat": "withdraw"}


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
        f"every wait, lets {orders.step_length(config)} pass, and currency grows with time.\n"
        "A cell is X Y, with 0 0 at the top left. A character reaches the cells that it faces: up, "
        "down, left or right. Vanguards, guards and defenders stand on the ground and block "
        "walkers. Snipers, mages and medics stand on high ground. Flyers pass over blockers. "
        "Physical damage is attack less defence, and magic ignores defence. An ability charges "
        "while its character stands, and you set it off.\n"
        f"The characters, with their class and price:{squad}"
    )


def narrate(now: Situation) -> str:
    return orders.battle_report(now, now.view["enemies"])


def commands(now: Situation) -> list[Choice]:
    waiting = orders.waiting_commands(now)
    if now.mask[Command.CANCEL]:
        return waiting
    standing = [one for one in now.view["characters"] if one["unit"]]
    return [*waiting, *_abilities(standing), *_placings(now), *_shifts(standing, now.view)]


def _handle(key: str) -> str:
    """A character's key as one typed word."""
    return "".join(split_words(key))


def _grid(view: View) -> Grid:
    return Grid(view["first_cell"], WIDTH)


def _abilities(standing: list[View]) -> Iterator[Choice]:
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
            yield Choice(_USAGES["place"], f"on {footing}: {names}", example)


def _shifts(standing: list[View], view: View) -> Iterator[Choice]:
    if one := next((one for one in standing if one["unit"]["moves"]), None):
        x, y = one["unit"]["moves"][0]
        example = f"move {_handle(one['key'])} {x} {y} {one['unit']['facing']}"
        yield Choice(_USAGES["move"], f"one cell, for {view['move_price']} currency", example)
    if standing:
        example = f"withdraw {_handle(standing[0]['key'])}"
        yield Choice(_USAGES["withdraw"], "take it off, for part of its price back", example)


def parse(words: list[str], now: Situation) -> list[int]:
    if (clicks := orders.parse_waiting(words, now)) is not None:
        return clicks
    verb, view = _SAME_AS.get(words[0], words[0]), now.view
    rest = [word for word in words[1:] if word not in ("face", "facing", "ability")]
    order = Order(now, _grid(view), rest, pick("command", verb, _USAGES))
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


def _move(order: Order, one: View, view: View) -> None:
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


def _why_not_placed(one: View, view: View) -> str:
    if one["returns_in"]:
        return f"{one['name']} is back in {one['returns_in']:g} s."
    if one["price"] > view["currency"]:
        return f"{one['name']} costs {one['price']}, and you have {view['currency']}."
    if view["standing"] >= view["limit"]:
        return f"Only {view['limit']} may stand at once. Withdraw someone first."
    return f"No {one['stands_on']} is free."


def _why_not_used(one: View) -> str:
    unit, name = one["unit"], one["ability"]["name"]
    if unit["active"]:
        return f"{name} is already active."
    return (
        f"{name} is ready in {unit['ready_in']:g} s."
        if unit["ready_in"]
        else "There is nowhere to raise a barrier."
    )
