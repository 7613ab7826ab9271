"""The config as the rules read it: whole numbers, in ticks, 256ths of a cell and parts."""

from typing import Annotated

from ...core.records import Array, Record, i8, i16, i32
from ..defense.tally import Rewards
from ..defense.waves import Pacing
from .state import CELLS, MAX_CHARACTERS, MAX_KINDS

MAX_EFFECTS = 6  # in one trait or ability

# An area is the index of a pattern, or one of these.
OWN_RANGE = -1
TARGET = -2
# The first two patterns.
SELF = 0
BOARD = 1


class Pattern(Record):
    """Cells around a character, as steps ahead of it and to its right."""

    size: i8
    everywhere: bool
    ahead: Annotated[Array[i8], CELLS]
    aside: Annotated[Array[i8], CELLS]


class Effect(Record):
    do: i8
    when: i8
    area: i8
    every: i8
    ticks: i16
    block: i16
    amount: i32  # its one main number: parts, a count or a pattern
    attack: i32
    defence: i32
    speed: i32
    pierce: i32


class Power(Record):
    """A trait or an ability."""

    size: i8
    effects: Annotated[Array[Effect], MAX_EFFECTS]


class Body(Record):
    """What characters and enemies both have."""

    health: i32
    attack: i32
    defence: i32
    interval: i16
    magic: bool  # the type of its own attack
    resistance: Annotated[Array[i16], 2]  # physical, magic


class Character(Record):
    body: Body
    role: i8
    range: i8
    block: i8
    barrier: i8  # the index of its ability's barrier effect, or -1
    price: i16
    cooldown: i16
    charge: i16
    first_charge: i16
    duration: i16
    trait: Power
    ability: Power


class Kind(Record):
    """A kind of enemy."""

    body: Body
    stride: i16
    reach: i16
    flying: bool
    steadfast: bool
    offspring: i8
    offspring_count: i8
    rage: i32
    blast: i32
    blast_radius: i16
    threat: i16
    frequency: i16
    first_wave: i8


class Generator(Record):
    least_gates: i8
    most_gates: i8
    waves: i8
    boss: i8  # a kind, or -1
    high_ground: i16
    shared_base: i16
    wave_ticks: i16
    threat: i32
    threat_growth: i32
    health: i16  # percent, as is its growth
    health_growth: i16


class Tastes(Record):
    """The scripted bot's weights. `bot.toml` explains each."""

    quiet_lane: i32
    quiet_sky: i32
    on_board: i32
    leak: i32
    enough: i32
    held: i32
    alarm: i32
    trust: i32
    saturation: i32
    air: i32
    block: i32
    blocked_already: i32
    backed: i32
    perches: i32
    depth: i32
    last_ditch: i32
    crowding: i32
    upstream: i32
    care: i32
    care_high: i32
    income: i32
    thrift: i32
    patience: i32
    swap: i32
    panic: i32
    move: i32
    retreat: i32
    detour: i32
    worth: Annotated[Array[i32], MAX_CHARACTERS]
    trigger: Annotated[Array[i32], MAX_CHARACTERS]


class Rules(Record):
    rewards: Rewards
    pacing: Pacing
    character_count: i8
    kind_count: i8
    first_cell: i16  # the action that clicks cell 0
    medics: i32  # a bit for each
    split: i8
    least_damage: i16
    income_interval: i16
    most_currency: i16
    bounty: i16
    move_price: i16
    refund: i16
    generator: Generator
    kinds: Annotated[Array[Kind], MAX_KINDS]
    characters: Annotated[Array[Character], MAX_CHARACTERS]
    tastes: Tastes
    patterns: Array[Pattern]
