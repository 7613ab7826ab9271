"""Survival in the app's menus."""

from collections.abc import Sequence
from typing import Any

from ...core.registry import NO_PRESET
from ..menus import (
    LEVEL,
    NAMES,
    OPPONENTS,
    TEAMMATES,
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
_CLASSIC, _TEAMS = "classic", "teams"
_RULES = [
    ("arena", "Closing zone"),
    (None, "No zone"),
    (_CLASSIC, "Classic: moves at random"),
    (_TEAMS, "Teams"),
]
_IN_TEAMS = 16  # heroes
_BOTS = [("wanderer", "Easy bot"), ("hunter", "Normal bot"), ("scripted", "Hard bot")]
_ROUNDS_WITH_NO_ZONE = 300
_NEVER_FLEE = {"human", "random", "wanderer"}


def _in_teams(choices: Choices) -> bool:
    return choices["Rules"] == _TEAMS


def _is_free(choices: Choices) -> bool:
    """Whether the field and the number of heroes are the player's to choose."""
    return generated(choices) and not _in_teams(choices)


def _hero_count(choices: Choices) -> int:
    chosen = _IN_TEAMS if _in_teams(choices) else choices["Heroes"]
    heroes = (choices[LEVEL] or {}).get("heroes", chosen)
    return len(heroes) if isinstance(heroes, list) else int(heroes)


def _choose(choices: Choices) -> GameOptions:
    level, rules, count = choices[LEVEL] or {}, choices["Rules"], _hero_count(choices)
    width = level.get("width", choices["Field width"])
    height = level.get("height", choices["Field height"])
    heroes = [{"name": name} if name else {} for name in choices[NAMES][:count]]
    heroes = heroes if len(heroes) == count else count
    people = min(count, choices["People"])
    if _in_teams(choices):
        teams = 4 if count % 4 == 0 and count > 4 else 2  # a level may have fewer heroes
        note = "Teammates next to a fight add their power. People fill team 1 first."
        label, config = f"{teams} teams of {count // teams}", {"heroes": heroes, "teams": teams}
        return GameOptions(label, _TEAMS, config, people=people, note=note)
    config = {"width": width, "height": height, "heroes": heroes}
    label = f"{count} heroes on {width} × {height}"
    options = GameOptions(
        label,
        "arena" if rules == "arena" else NO_PRESET,
        config,
        people=people,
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
        Option("Rules", _RULES, "arena", in_lobby=True),
        Option("Field width", _SIDES, 16, _is_free),
        Option("Field height", _SIDES, 16, _is_free),
        Option("Heroes", numbers(range(2, MOST_HEROES + 1)), 8, _is_free, in_lobby=True),
        Option("People", numbers(range(1, 5)), 1),
        Option(OPPONENTS, _BOTS, "hunter", lambda choices: choices["Rules"] != _CLASSIC),
        Option(TEAMMATES, _BOTS, "scripted", _in_teams),
    ],
    _choose,
    names=SeatNames(
        "Hero names",
        MOST_HEROES,
        lambda choices: 0 if "heroes" in (choices[LEVEL] or {}) else _hero_count(choices),
        lambda seat: (art.hero, *art.look_of(seat)),
    ),
    names_in_view=lambda view: [hero["name"] for hero in view["heroes"]],
    warning=_warning,
)
