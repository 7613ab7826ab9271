from typing import Annotated

from playfield.core.records import Array, Record, i8, i16
from playfield.core.streams import Stream

SIDE = 6
CELLS = SIDE * SIDE


class Yard(Record):
    stream: Stream
    runner: i8  # a cell
    steps: i16
    total: i8
    taken: i8
    coins: Annotated[Array[bool], CELLS]
