"""Everything that changes during a game. A snapshot from a file must keep to these bounds."""

from enum import IntEnum
from typing import Annotated

from playfield.authoring import Array, Below, Record, Stream, Within, i8, i16

SIDE = 6
CELLS = SIDE * SIDE


class Action(IntEnum):
    """The moves have the values of `Direction`."""

    UP = 0
    LEFT = 1
    RIGHT = 2
    DOWN = 3


class Yard(Record):
    stream: Stream
    runner: Annotated[i8, Below(CELLS)]  # a cell
    steps: Annotated[i16, Within(0, "rules.step_limit")]
    total: Annotated[i8, Within(1, CELLS - 1)]
    taken: Annotated[i8, Within(0, "total")]
    coins: Annotated[Array[bool], CELLS]
