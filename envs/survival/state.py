"""Survival's state: the field, its heroes, and a log of what happened last."""

from enum import IntEnum
from typing import Annotated

from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.files.state_checks import Below, IndexOf, Within
from ...core.grids import Direction
from ...core.streams import CERTAIN, Stream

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

LARGE = 1 << 30  # more than any game reaches, and what a game can add to it still fits 32 bits

X = Annotated[i16, Below("rules.width")]
Y = Annotated[i16, Below("rules.height")]
Seat = Annotated[i16, IndexOf("heroes")]
Place = Annotated[i16, Within(0, lambda field, _: 2 * len(field.heroes) - 2)]


class Doses(Record):
    """The doses of one poison in one hero."""

    count: i8
    # Item n: how many have n + 1 turns left:
    lasting: Annotated[Array[i8], MAX_LEVEL, Within(0, MAX_LEVEL)]


class Hero(Record):
    health: Annotated[i32, Within(-LARGE, LARGE)]
    power: Annotated[i32, Within(0, LARGE)]
    meals: Annotated[i32, Within(0, lambda field, _: field.round + 1)]
    died: Annotated[i32, Within(0, "round")]  # the round of its death
    x: X
    y: Y
    turn: i16  # its position in the order of turns
    kills: Annotated[i16, Within(0, lambda field, _: len(field.heroes) - field.living)]
    # Places count from 0 for the first to die. They are doubled, because a shared one is a mean.
    place: Place  # once it is dead
    paid: Place  # how much of its place has been given as reward
    mushrooms: Doses
    beers: Doses
    facing: Annotated[i8, Direction]  # the direction of its last move
    alive: bool


class Event(Record):
    round: Annotated[i32, Within(0, "round")]
    mine: i32  # with `theirs`, the two stats that decided a fight; or the item of a meal
    theirs: i32
    seat: Seat
    rival: i16
    cause: Annotated[i8, Cause]


class Zone(Record):
    """The cells within `radius` of a centre, along both axes. Below radius 0 there are none."""

    x: X
    y: Y
    radius: Annotated[i16, Within(-1, lambda _, rules: max(rules.width, rules.height))]
    wait: i32  # rounds until it next closes


class Field(Record):
    stream: Stream
    round: Annotated[i32, Within(0, "rules.step_limit")]  # how many are complete
    turn: Annotated[i16, IndexOf("order")]  # the position in `order` of the next to move
    living: i16
    food: Annotated[i32, Within(0, "rules.food")]  # consumables on the field
    # Progress toward the next one that grows back, out of `CERTAIN`:
    growth: Annotated[i32, Below(CERTAIN)]
    zone: Zone
    logged: Annotated[i32, Within(0, LARGE)]  # events so far; `log` is a ring of the latest
    log: Annotated[Array[Event], LOG_LENGTH]
    order: Array[Seat]  # seats
    heroes: Array[Hero]
    # Row by row, inside an empty margin as wide as a hero's sight:
    cells: Annotated[Array[i16], Within(-ITEMS, lambda field, _: len(field.heroes))]
