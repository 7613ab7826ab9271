"""What a program is made of.

A program works in two arrays. `memory` has the floats of each value. `groups` has, for each kind
of item such as the legal cells, their count and then the number of each.
"""

from enum import IntEnum, auto

from ....core.compile.records import Array, Record, i32, i64

ROW = 0  # the group that has one item: the observation itself


class Op(IntEnum):
    """`program.execute` says which rule carries out each."""

    LOAD = 0
    RECALL = auto()
    CONSTANT = auto()
    ROWS_IN_USE = auto()
    LEGAL = auto()
    ROWS_OF_ACTIONS = auto()
    PLACED = auto()
    STANCES = auto()
    ROUTES = auto()
    BOARD = auto()
    MARKED = auto()
    AROUND = auto()
    LINEAR = auto()
    LINEAR_ITEMS = auto()
    RELU = auto()
    SIGMOID = auto()
    ADD = auto()
    MULTIPLY = auto()
    DOT = auto()
    COPY = auto()
    INVERSE_ROOT = auto()
    SUM = auto()
    ADD_AT = auto()


class Place(Record):
    """Where a value lies in `memory`. It has `each` rows for each item of its `group`."""

    at: i64
    stride: i64  # from one row to the next. With 0, all rows are the same
    width: i64
    each: i64
    group: i64  # where its count is in `groups`


class Instruction(Record):
    op: i64
    out: Place
    one: Place
    other: Place
    # Each rule says what these mean to it.
    start: i64
    size: i64
    constants_at: i64
    table_at: i64


class Code(Record):
    observation_size: i64
    mask_size: i64
    state_size: i64
    instructions: Array[Instruction]
    results: Array[Place]
    table: Array[i32]
