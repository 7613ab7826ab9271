"""The typed command `step`, which can give any action exactly."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from ...core.errors import InputError
from ..text.reading import number, pick
from ..text.situation import Situation
from .state import HEADINGS, SLOTS, TICK_RATE, Act, Aim, Head, Move

WAYS = {move.name.lower().replace("_", ""): move for move in Move if move != Move.STAND}
LONGEST_SECONDS = 2  # of one command, since the seat sees nothing until it ends
STEP_HELP = (
    "`step` gives exact control for one step. It takes any of: a DIRECTION to move in; `run`; "
    f"`face N`, where N is 0 for east to {HEADINGS - 1} clockwise, or `face same`; one of `use`, "
    "`take`, `drop`, `slot N` and `act` (light, snuff or strike); and `times N`. For example: "
    "step north run face 8 times 3."
)

_ACTS = {"act": Act.PRIMARY, "use": Act.USE, "take": Act.PICK_UP, "drop": Act.DROP}
_TIMES = "times"
_PARTS: dict[str, tuple[Head | str, int]] = {
    **{word: (Head.MOVE, move) for word, move in WAYS.items()},
    **{word: (Head.ACT, act) for word, act in _ACTS.items()},
    "run": (Head.SPRINT, 1),
    "face": (Head.AIM, Aim.HEADING),
    "slot": (Head.ACT, Act.SLOT_1 - 1),
    "times": (_TIMES, 0),
}


def steps_in(now: Situation, seconds: float) -> int:
    return max(1, round(seconds * TICK_RATE / now.config.ticks_per_step))


def parse_step(words: list[str], now: Situation) -> list[Any]:
    limits = {"face": (0, HEADINGS - 1), "slot": (1, SLOTS)}
    limits["times"] = 1, steps_in(now, LONGEST_SECONDS)
    given: dict[Head | str, int] = {}
    rest = iter(words[1:])
    for word in rest:
        part, value = pick("part of a step", word, _PARTS)
        if word in limits:
            amount = next(rest, "")
            keeps = word == "face" and amount == "same"
            value = Aim.KEEP if keeps else value + number(f"`{word}`", amount, *limits[word])
        if part in given:
            raise InputError(f"`{word}` goes against an earlier word. {STEP_HELP}")
        given[part] = value
    given.setdefault(Head.AIM, Aim.AHEAD if Head.MOVE in given else Aim.KEEP)
    return [tuple(int(given.get(head, 0)) for head in Head)] * given.get(_TIMES, 1)


def say(now: Situation, actions: Sequence[Any]) -> tuple[str, int]:
    if not now.view["health"][now.seat]:
        return "wait", len(actions)  # the dead are asked nothing more
    move, aim, sprint, act = first = list(actions[0])
    coming = actions[: steps_in(now, LONGEST_SECONDS) if act in (Act.NOTHING, Act.USE) else 1]
    times = len([*takewhile(lambda action: list(action) == first, coming)])
    words = ["step", *(way for way in WAYS if WAYS[way] == move), *["run"] * sprint]
    if aim >= Aim.HEADING or (aim == Aim.KEEP and move):
        words += ["face", "same" if aim == Aim.KEEP else str(aim - Aim.HEADING)]
    if Act(act).name.lower() not in now.view["you"]["acts"]:
        times = 1  # a masked act does nothing now, but may apply in the next step
    elif act >= Act.SLOT_1:
        words += ["slot", str(act - Act.SLOT_1 + 1)]
    else:
        words += [word for word in _ACTS if _ACTS[word] == act]
    return " ".join(words + [_TIMES, str(times)] * (times > 1)), times
