"""Survival's state: the field, its heroes, and a log of what happened last."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.streams import Stream

MAX_LEVEL = 5
LOG_LENGTH = 32


class Kind(IntEnum):
    """The consumables. The last two are poison."""

    BROCCOLI = 0
    ORANGE = 1
    RICE = 2
    PIZZA = 3
    MUSHROOM = 4
    BEER = 5


class Cause(IntEnum):
    """What an entry of the log tells: a meal, or why a hero died."""

    MEAL = 0
    POISON = 1
    ZONE = 2
    POWER = 3  # lost a fight with lower power
    HEALTH = 4  # ... or with equal power and lower health
    TIE = 5


KINDS = len(Kind)
ITEMS = KINDS * MAX_LEVEL  # an item is `kind * MAX_LEVEL + level - 1`

# A cell never holds both a hero and a consumable, so one number says what is there:
# `seat + 1` for a hero, and `-1 - item` for a consumable.
EMPTY = 0


class Doses(Record):
    """The doses of one poison in one hero."""

    count: i8
    lasting: Annotated[Array[i8], MAX_LEVEL]  # item n: how many have n + 1 turns left


class Hero(Record):
    health: i32
    power: i32
    meals: i32
    died: i32  # the round of its death
    x: i16
    y: i16
    turn: i16  # its position in the order of turns
    kills: i16
    # Places count from 0 for the first to die. They are doubled, because a shared one is a mean.
    place: i16  # once it is dead
    paid: i16  # how much of its place has been given as reward
    mushrooms: Doses
    beers: Doses
    facing: i8  # the direction of its last move
    alive: bool


class Event(Record):
    round: i32
    mine: i32  # with `theirs`, the two stats that decided a fight; or the item of a meal
    theirs: i32
    seat: i16
    rival: i16
    cause: i8


class Zone(Record):
    """The cells within `radius` of a centre, along both axes. Below radius 0 there are none."""

    x: i16
    y: i16
    radius: i16
    wait: i32  # rounds until it next closes


class Field(Record):
    stream: Stream
    round: i32  # how many are complete
    turn: i16  # the position in `order` of the next to move
    living: i16
    food: i32  # consumables on the field
    growth: i32  # progress toward the next one that grows back, out of `CERTAIN`
    zone: Zone
    logged: i32  # events so far; `log` is a ring of the latest
    log: Annotated[Array[Event], LOG_LENGTH]
    order: Array[i16]  # seats
    heroes: Array[Hero]
    cells: Array[i16]  # row by row, inside an empty margin as wide as a hero's sight
