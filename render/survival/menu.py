"""Survival in the app's menus."""

from collections.abc import Sequence
from typing import Any

from ...core.registry import NO_PRESET
from ..menus import (
    LEVEL,
    NAMES,
    OPPONENTS,
    Choices,
    GameOptions,
    MenuEntry,
    Option,
    SeatNames,
    generated,
    numbers,
)
from . import art

MOST_HEROES = 16

_SIDES = numbers((5, 6, 8, 10, 12, 14, 16, 20, 24, 32, 48, 64))
_CLASSIC = "classic"
_RULES = [("arena", "Closing zone"), (None, "No zone"), (_CLASSIC, "Classic: moves at random")]
_BOTS = [("wanderer", "Easy bot"), ("hunter", "Normal bot"), ("scripted", "Hard bot")]
_ROUNDS_WITH_NO_ZONE = 300
_NEVER_FLEE = {"human", "random", "wanderer"}


def _hero_count(choices: Choices) -> int:
    heroes = (choices[LEVEL] or {}).get("heroes", choices["Heroes"])
    return len(heroes) if isinstance(heroes, list) else int(heroes)


def _choose(choices: Choices) -> GameOptions:
    level, rules, count = choices[LEVEL] or {}, choices["Rules"], _hero_count(choices)
    width = level.get("width", choices["Field width"])
    height = level.get("height", choices["Field height"])
    heroes = [{"name": name} if name else {} for name in choices[NAMES][:count]]
    heroes = heroes if len(heroes) == count else count
    config = {"width": width, "height": height, "heroes": heroes}
    label = f"{count} heroes on {width} × {height}"
    options = GameOptions(
        label,
        "arena" if rules == "arena" else NO_PRESET,
        config,
        people=min(count, choices["People"]),
    )
    if rules == _CLASSIC:
        note = "In the classic game every hero moves at random. Watch it, or play one yourself."
        return options._replace(label=f"Classic, {label}", agent="random", note=note)
    if rules is None:
        rounds = _ROUNDS_WITH_NO_ZONE
        note = f"With no zone, bots can run away for ever. The game ends after {rounds} rounds."
        return options._replace(config=config | {"step_limit": rounds}, note=note)
    return options


def _warning(config: Any, players: Sequence[str]) -> str:
    if config.zone.drain or config.step_limit <= _ROUNDS_WITH_NO_ZONE or {*players} <= _NEVER_FLEE:
        return ""
    return (
        f"With no zone, bots can run away for all {config.step_limit:,} rounds. "
        "The preset arena has a closing zone, which ends the game."
    )


MENU = MenuEntry(
    "Survival",
    "Arena for 1 to 4 people",
    [
        Option("Field width", _SIDES, 16, generated),
        Option("Field height", _SIDES, 16, generated),
        Option("Heroes", numbers(range(2, MOST_HEROES + 1)), 8, generated, in_lobby=True),
        Option("People", numbers(range(1, 5)), 1),
        Option("Rules", _RULES, "arena", in_lobby=True),
        Option(OPPONENTS, _BOTS, "hunter", lambda choices: choices["Rules"] != _CLASSIC),
    ],
    _choose,
    names=SeatNames(
        "Hero names",
        MOST_HEROES,
        lambda choices: 0 if "heroes" in (choices[LEVEL] or {}) else choices["Heroes"],
        lambda seat: (art.hero, *art.look_of(seat)),
    ),
    names_in_view=lambda view: [hero["name"] for hero in view["heroes"]],
    warning=_warning,
)
