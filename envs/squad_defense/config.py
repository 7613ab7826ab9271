"""Squad Defense's settings, and the `Rules` record that `packing.py` makes of them."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.config import PlacedError, Settings
from ..defense.tally import Rewards, RewardSettings
from ..defense.units import Amount, Cells, Fraction, Interval, Positive, Seconds
from ..defense.waves import Pacing, PacingSettings
from .powers import (
    MAX_EFFECTS,
    SPECIAL_AREAS,
    AbilitySettings,
    Change,
    Drawing,
    Name,
    Text,
    TraitSettings,
    check_name,
)
from .state import CELLS, MAX_CHARACTERS, MAX_KINDS, MAX_OFFSPRING, Role

Price = Annotated[int, Field(ge=0, le=10_000)]
Limit = Annotated[int, Field(ge=1, le=MAX_CHARACTERS)]

MAX_GENERATED_WAVES = 15


class Resistance(Settings):
    physical: Fraction = 0
    magic: Fraction = 0


class BodySettings(Settings):
    name: Name | None = None  # by default, its key
    look: str | None = None  # the key of a built-in one that it is drawn as
    health: Positive
    attack: Amount
    defence: Amount = 0
    resistance: Resistance = Field(default_factory=Resistance)
    interval: Interval = 1.0  # between attacks


class CharacterSettings(BodySettings):
    role: Literal["vanguard", "guard", "defender", "sniper", "mage", "medic"] = Field(alias="class")
    price: Price
    block: Annotated[int, Field(ge=0, le=20)] = 0
    range: str
    cooldown: Seconds = 30  # in the pool, after it withdraws or falls
    trait: TraitSettings
    ability: AbilitySettings

    @field_validator("role", mode="before")
    @classmethod
    def _fold_case(cls, role: Any) -> Any:
        return role.lower() if isinstance(role, str) else role  # the screen says "Mage"

    @property
    def on_ground(self) -> bool:
        return Role[self.role.upper()] < Role.SNIPER

    @model_validator(mode="after")
    def _check_block(self) -> Self:
        if self.block and not self.on_ground:
            raise PlacedError("block", f"a {self.role} stands on high ground, and cannot block")
        return self


class Splitting(Settings):
    into: str
    count: Annotated[int, Field(ge=1, le=MAX_OFFSPRING)]


class Explosion(Settings):
    damage: Positive
    radius: Cells


class EnemySettings(BodySettings):
    text: Text = ""
    # Under a cell a tick, so that it cannot step over a character.
    speed: Annotated[float, Field(ge=0.05, le=4.5)]
    damage: Literal["physical", "magic"] = "physical"
    flying: bool = False
    reach: Cells = 0
    steadfast: bool = False
    rage: Change = 0
    splits: Splitting | None = None
    explodes: Explosion | None = None
    # For generated levels:
    threat: Annotated[int, Field(ge=1, le=1000)] = 10
    frequency: Annotated[int, Field(ge=0, le=1000)] = 0
    first_wave: Annotated[int, Field(ge=1, le=MAX_GENERATED_WAVES)] = 1


class CurrencySettings(Settings):
    start: Price
    most: Annotated[int, Field(ge=1, le=10_000)]
    interval: Interval  # for each unit to grow
    bounty: Price  # for a Vanguard's kill
    move: Price
    refund: Fraction


class GeneratorSettings(Settings):
    least_gates: Annotated[int, Field(ge=1, le=3)]
    most_gates: Annotated[int, Field(ge=1, le=3)]
    shared_base: Fraction
    high_ground: Annotated[float, Field(ge=0.2, le=1)]
    waves: Annotated[int, Field(ge=1, le=MAX_GENERATED_WAVES)]
    wave_seconds: Seconds
    threat: Annotated[int, Field(ge=1, le=10_000)]
    threat_growth: Annotated[int, Field(ge=0, le=10_000)]
    health: Annotated[float, Field(ge=0.01, le=100)]
    health_growth: Annotated[float, Field(ge=0, le=10)]
    boss: str  # joins the last wave; "" for none

    @model_validator(mode="after")
    def _check_gates(self) -> Self:
        if self.least_gates > self.most_gates:
            raise PlacedError("least_gates", f"is more than most_gates, {self.most_gates}")
        return self


class Config(Settings):
    lives: Annotated[int, Field(ge=1, le=1000)]
    standing: Limit
    squad: Annotated[list[str], Field(min_length=1)] | None = None  # by default, everyone
    least_damage: Fraction
    ticks_per_step: Annotated[int, Field(ge=1, le=100)]
    time_limit: Annotated[float, Field(ge=1, le=36_000)]
    bot: Literal["standard", "expert"] = "standard"  # a table of bot.toml
    currency: CurrencySettings
    pacing: PacingSettings
    rewards: RewardSettings
    generator: GeneratorSettings
    ranges: Annotated[dict[Name, Drawing], Field(max_length=100)]
    characters: Annotated[
        dict[Name, CharacterSettings], Field(min_length=1, max_length=MAX_CHARACTERS)
    ]
    enemies: Annotated[dict[Name, EnemySettings], Field(min_length=1, max_length=MAX_KINDS)]

    @model_validator(mode="after")
    def _check_characters(self) -> Self:
        for name in self.ranges.keys() & set(SPECIAL_AREAS):
            raise PlacedError(f"ranges.{name}", "this name has a meaning of its own: pick another")
        for index, key in enumerate(self.squad or ()):
            check_name(f"squad[{index}]", "character", key, self.characters)
        for key, character in self.characters.items():
            place = f"characters.{key}"
            check_name(f"{place}.range", "range", character.range, ["self", "board", *self.ranges])
            character.trait.check_ranges(f"{place}.trait", self.ranges)
            character.ability.check_ranges(f"{place}.ability", self.ranges)
            if character.look is not None:
                check_name(f"{place}.look", "character", character.look, self.characters)
            if character.price > self.currency.most:
                raise PlacedError(f"{place}.price", f"is over currency.most, {self.currency.most}")
        return self

    @model_validator(mode="after")
    def _check_enemies(self) -> Self:
        for key, enemy in self.enemies.items():
            if enemy.look is not None:
                check_name(f"enemies.{key}.look", "enemy", enemy.look, self.enemies)
            if enemy.splits:
                place = f"enemies.{key}.splits.into"
                check_name(place, "enemy", enemy.splits.into, self.enemies)
                offspring = self.enemies[enemy.splits.into]
                if offspring.splits:
                    raise PlacedError(place, "offspring cannot split again")
                if enemy.flying and not offspring.flying:
                    raise PlacedError(place, "a flyer's offspring must fly too")
        if self.generator.boss:
            check_name("generator.boss", "enemy", self.generator.boss, self.enemies)
        if not any(enemy.frequency and enemy.first_wave == 1 for enemy in self.enemies.values()):
            raise PlacedError("enemies", "one must have a frequency above 0 and first_wave = 1")
        return self


# The same numbers as the rules read them. Times are in ticks, lengths in 256ths of a cell, and
# chances and multipliers in 10,000ths.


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
    amount: i32  # its main number: a multiplier, a count or a pattern's index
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
    in_use: bool  # False for a level from a file


class BotWeights(Record):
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
    weights: BotWeights
    # For the bot: each character's plain hit on each kind of enemy.
    blows: Annotated[Array[Annotated[Array[i32], MAX_KINDS]], MAX_CHARACTERS]
    patterns: Array[Pattern]
