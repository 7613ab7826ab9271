"""The bot's styles. Each is a table of what a move is worth, and all share one way of choosing."""

from typing import Annotated, Any

from ...core.records import Array, Record, i32

REACH = 7  # tables by distance have this many items, and the last stands for all beyond


class Taste(Record):
    whim: i32  # the most that chance adds to a move
    onward: i32  # for going the same way again
    health: i32  # a point of it in a meal, as is `power`
    power: i32
    meal: Annotated[Array[i32], REACH]  # the share of a meal's worth that counts, out of 100
    mushroom: i32  # for stepping on a level of it, as is `beer`
    beer: i32
    stray: i32  # for each step that it would take to get back into the zone
    drained: i32  # ... for each hundredth of its health that those steps would cost
    doomed: i32  # ... and if they would cost it all
    closing: i32  # for being on the rim of a zone that will soon close
    ring: Annotated[Array[i32], 4]  # on the zone's rim, and on the rings inside it
    inward: i32  # for each step nearer to the centre
    # By how the rival compares (far stronger, stronger, weaker, far weaker), by whether it moves
    # after the hero or before, and by distance.
    rival: Annotated[Array[Annotated[Array[i32], REACH]], 8]


TASTES: dict[str, dict[str, Any]] = {
    "scripted": {
        "whim": 10,
        "onward": 3,
        "health": 20,
        "power": 50,
        "meal": [250, 110, 60, 32, 17, 9, 4],
        "mushroom": -600,
        "beer": -400,
        "stray": -100,
        "drained": -8,
        "doomed": -800,
        "closing": -30,
        "ring": [-30, -12, -5, 0],
        "inward": 4,
        "rival": [
            [-5000, -700, -30, -60, 0, 0, 0],
            [-900, -900, -700, -30, -60, 0, 0],
            [-5000, -700, -30, -60, 0, 0, 0],
            [-900, -900, -700, -30, -60, 0, 0],
            [1000, 40, 80, 10, 40, 0, 10],
            [0, 150, 20, 50, 10, 20, 0],
            [1000, 40, 80, 10, 40, 0, 10],
            [0, 150, 20, 50, 10, 20, 0],
        ],
    },
    "wanderer": {"whim": 10_000, "stray": -10_000},
}
