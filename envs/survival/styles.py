"""The bot's styles. Each is a table of weights, from which `bot.py` scores the four moves."""

from typing import Annotated, Any

from ...core.records import Array, Record, i32

REACH = 7  # tables by distance have this many items, and the last stands for all beyond


class Style(Record):
    noise: i32  # the most that is added to a move at random
    same_way: i32  # for going the same way again
    health: i32  # for each point that a food gives, as is `power`
    power: i32
    meal: Annotated[Array[i32], REACH]  # by distance: multiplies a food's score, in hundredths
    mushroom: i32  # for stepping on a level of it, as is `beer`
    beer: i32
    outside: i32  # for each step that it would take to get back into the zone
    drained: i32  # ... for each hundredth of its health that those steps would cost
    fatal: i32  # ... and if they would cost it all
    closing: i32  # for being on the rim of a zone that will soon close
    ring: Annotated[Array[i32], 4]  # on the zone's rim, and on the rings inside it
    inward: i32  # for each step nearer to the centre
    # By how the rival compares (far stronger, stronger, weaker, far weaker), by whether it moves
    # after the hero or before, and by distance.
    rival: Annotated[Array[Annotated[Array[i32], REACH]], 8]


# These weights suit the preset `arena`. They alternate with distance because everyone moves in
# every round: of two heroes, only one can land on the other. Which one depends on who moves first,
# and on whether their distance is even.
_THREATS = [
    [-20000, -13200, 0, -120, 10, 0, 0],
    [-400, -17900, -11700, -40, -125, 10, -40],
    [-18100, -3600, -15, -100, 0, 20, 5],
    [-8300, -14900, -4100, -125, -85, 0, 40],
]
_PREY = [
    [950, 45, 105, 0, 60, 0, 45],
    [-75, 165, 25, 45, 15, 105, 0],
    [990, 105, 130, 80, 120, 0, 25],
    [-10, 105, 40, 45, 35, -10, 0],
]
_BEST = {
    "noise": 14,
    "same_way": 2,
    "health": 19,
    "power": 87,
    "meal": [920, 240, 120, 60, 40, 3, 0],
    "mushroom": -2500,
    "beer": -2000,
    "outside": -75,
    "drained": -180,
    "fatal": -2000,
    "closing": -80,
    "ring": [-1100, -45, 0, 30],
    "inward": 38,
    "rival": _THREATS + _PREY,
}
_CHASE = [4000, 2500, 2000, 1500, 1000, 500, 0]

# For `rotate_turns`, from benchmarks/expert/tune_survival_bot.py.
_BEST_IN_ROTATION = {
    "noise": 30,
    "same_way": 0,
    "health": 7,
    "power": 64,
    "meal": [9458, 1334, 388, 159, -44, -228, -198],
    "mushroom": -3868,
    "beer": -4698,
    "outside": 17,
    "drained": -691,
    "fatal": -1497,
    "closing": -261,
    "ring": [-1013, -162, 231, -24],
    "inward": 140,
    "rival": [
        [-25919, -83420, -191, -5, 172, -62, -25],
        [-700, -29739, -12836, 63, -184, 19, 51],
        [-41296, -20232, -2077, -109, 134, 424, 233],
        [-21600, -135360, -6626, -636, -226, 103, 71],
        [22988, -28, 2026, 42, -40, 52, -49],
        [-144, 41, 1572, 126, 25, 318, -26],
        [3683, 167, 90, 107, 0, 24, 60],
        [86, 6, 367, -7, 10, 32, 112],
    ],
}


def _styles(best: dict[str, Any]) -> dict[str, dict[str, Any]]:
    threats = best["rival"][:4]
    return {
        "scripted": best,
        "wanderer": {"noise": 10_000, "outside": -10_000},
        "hunter": best | {"rival": threats + [_CHASE] * 4},
        "forager": best | {"health": 60, "power": 30, "rival": threats + [[0] * REACH] * 4},
    }


STYLES, STYLES_IN_ROTATION = _styles(_BEST), _styles(_BEST_IN_ROTATION)
