"""Everything that changes during a game."""

from typing import Annotated

from playfield.authoring import Array, Record, Stream, i8, i16

SIDE = 6
CELLS = SIDE * SIDE


class Yard(Record):
    stream: Stream
    runner: i8  # a cell
    steps: i16
    total: i8
    taken: i8
    coins: Annotated[Array[bool], CELLS]
