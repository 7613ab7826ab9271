"""Plague Doctor in few tokens: the village is drawn once, and each view lists what is in it."""

from ..text.situation import Command, Situation
from . import words
from .step_command import STEP_HELP

_LEGEND = (
    "# wall, + door, _ floor, ' eaves, T tree, o plinth, n grave, - fence, b barrel, 0 well, "
    ": lane, = square, `,` graveyard, ~ pumpkin patch, . grass"
)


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
            "at the nearest survivor in sight, or else ahead.",
            STEP_HELP,
        ]
    )


def narrate(now: Situation) -> str:
    view, village = now.view, now.view["village"]
    status = (
        f"{view['tick'] / village['tick_rate']:.1f} s, tasks {view['tasks_done']} of "
        f"{village['tasks_needed']}, health {' '.join(map(str, view['health']))}"
    )
    return "\n".join([status, *words.report(now)])


def commands(now: Situation) -> list[Command]:
    return [command._replace(meaning="") for command in words.commands(now)]
