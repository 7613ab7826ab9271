"""Squad Defense's settings, and the `Rules` record that holds them."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from ...core.compile.packing import Packed, Unit, setting
from ...core.compile.records import Array, Record, f32, i8, i16, i32
from ...core.config import PlacedError, Settings
from ..defense.tally import RewardSettings
from ..defense.units import (
    AS_SHARE,
    IN_TICKS,
    PER_TICK,
    Amount,
    Cells,
    Fraction,
    Interval,
    Positive,
    Seconds,
)
from ..defense.waves import PacingSettings
from .powers import (
    MAX_EFFECTS,
    SPECIAL_AREAS,
    AbilitySettings,
    Change,
    Drawing,
    EffectSettings,
    Name,
    Text,
    TraitSettings,
    check_name,
)
from .state import CELLS, MAX_CHARACTERS, MAX_KINDS, MAX_OFFSPRING, Role

Price = Annotated[int, Field(ge=0, le=10_000)]
Limit = Annotated[int, Field(ge=1, le=MAX_CHARACTERS)]

MAX_GENERATED_WAVES = 15

_IN_PERCENT = Unit("", lambda factor: round(factor * 100))


class Resistance(Settings):
    physical: Fraction = setting("The share of physical damage that it does not take", 0)
    magic: Fraction = setting("The share of magic damage that it does not take", 0)


class BodySettings(Settings):
    name: Name | None = setting("As it is shown. By default, its key", None)
    look: str | None = setting("The key of a built-in one that it is drawn as", None)
    health: Positive = setting("In full")
    attack: Amount = setting("Of one hit")
    defence: Amount = setting("Taken off each physical hit", 0)
    resistance: Resistance = Field(default_factory=Resistance)
    interval: Interval = setting("Between attacks", 1.0)


class CharacterSettings(BodySettings):
    role: Literal["vanguard", "guard", "defender", "sniper", "mage", "medic"] = setting(
        "Vanguard, guard, defender, sniper, mage or medic", alias="class"
    )
    price: Price = setting("To place it")
    block: int = setting("How many enemies it holds", 0, ge=0, le=20)
    range: str = setting("A name from `[ranges]`, or `self` or `board`")
    cooldown: Seconds = setting("In the pool, after it withdraws or falls", 30)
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
    text: Text = setting("For the tooltip", "")
    # Under a cell a tick, so that it cannot step over a character.
    speed: Annotated[float, Field(ge=0.05, le=4.5), PER_TICK] = setting("Along its route")
    damage: Literal["physical", "magic"] = setting(
        "The type of its attack: `physical` or `magic`", "physical"
    )
    flying: bool = setting("It flies", False)
    reach: Cells = setting(
        "It attacks the nearest character within this distance, without stopping", 0
    )
    steadfast: bool = setting("It cannot be stunned or pushed", False)
    rage: Change = setting("The change to its attack below half health. 0.3 is 30% more", 0)
    splits: Splitting | None = setting(
        'As `{ into = "droplet", count = 3 }`: offspring on its death, which cannot split again',
        None,
    )
    explodes: Explosion | None = setting(
        "As `{ damage = 420, radius = 1.3 }`: damage to characters on its death", None
    )
    threat: int = setting("In generated levels: its share of a wave's budget", 10, ge=1, le=1000)
    frequency: int = setting("In generated levels: how often it is drawn", 0, ge=0, le=1000)
    first_wave: int = setting(
        "In generated levels: the first wave that may have it", 1, ge=1, le=MAX_GENERATED_WAVES
    )


class CurrencySettings(Settings):
    start: Price = setting("At the start")
    most: int = setting("That can be held", ge=1, le=10_000)
    interval: Interval = setting("For each unit to grow")
    bounty: Price = setting("For a Vanguard's kill")
    move: Price = setting("The price of a move")
    refund: Fraction = setting("The share of its price that a character's withdrawal gives back")


class GeneratorSettings(Settings):
    least_gates: int = setting("In a generated level", ge=1, le=3)
    most_gates: int = setting("In a generated level", ge=1, le=3)
    shared_base: Fraction = setting("The chance that all lanes end at one base")
    high_ground: Annotated[float, Field(ge=0.2, le=1), AS_SHARE] = setting(
        "The chance for a cell beside a lane"
    )
    waves: int = setting("In a generated level", ge=1, le=MAX_GENERATED_WAVES)
    wave_seconds: Seconds = setting("For a wave to enter")
    threat: int = setting("Of the first wave: the sum of its enemies' `threat`", ge=1, le=10_000)
    threat_growth: int = setting("Added for each later wave", ge=0, le=10_000)
    health: Annotated[float, Field(ge=0.01, le=100), _IN_PERCENT] = setting(
        "Multiplies the first wave's health"
    )
    health_growth: Annotated[float, Field(ge=0, le=10), _IN_PERCENT] = setting(
        "Added to that for each later wave"
    )
    boss: str = setting('The enemy that joins the last wave, or `""` for none')

    @model_validator(mode="after")
    def _check_gates(self) -> Self:
        if self.least_gates > self.most_gates:
            raise PlacedError("least_gates", f"is more than most_gates, {self.most_gates}")
        return self


class Config(Settings):
    lives: int = setting("At the start", ge=1, le=1000)
    standing: Limit = setting("Characters on the board at once")
    squad: Annotated[list[str], Field(min_length=1)] | None = setting(
        "A list of the characters on offer. By default, everyone", None
    )
    least_damage: Fraction = setting(
        "The share of an attack that gets through any defence and resistance"
    )
    ticks_per_step: int = setting("There are five ticks to a second", ge=1, le=100)
    time_limit: Annotated[float, Field(ge=1, le=36_000), IN_TICKS] = setting(
        "Then the episode is truncated"
    )
    bot: Literal["standard", "expert"] = setting(
        "The scripted bot's weights: `standard` or `expert`, a table of `bot.toml`", "standard"
    )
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


class Effect(Packed):
    settings = EffectSettings
    do: i8
    when: i8
    area: i8
    range: i8  # the index of a pattern


class Power(Packed):
    settings = TraitSettings, AbilitySettings
    size: i8
    effects: Annotated[Array[Effect], MAX_EFFECTS]


class Character(Packed):
    settings = CharacterSettings
    resistance: Annotated[Array[i16], 2]  # physical, magic
    trait: Power
    ability: Power
    magic: bool  # the type of its own attack
    role: i8
    range: i8
    barrier: i8  # the index of its ability's barrier effect, or -1


class Kind(Packed):
    """A kind of enemy."""

    settings = EnemySettings
    resistance: Annotated[Array[i16], 2]
    magic: bool
    offspring: i8  # the kind that it `splits` into


class Generator(Packed):
    settings = GeneratorSettings
    boss: i8  # a kind, or -1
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


class Rules(Packed):
    settings = Config
    character_count: i8
    kind_count: i8
    first_cell: i16  # the action that clicks cell 0
    medics: i32  # a bit for each
    split: i8
    generator: Generator
    kinds: Annotated[Array[Kind], MAX_KINDS]
    characters: Annotated[Array[Character], MAX_CHARACTERS]
    weights: BotWeights
    # For the bot: each character's plain hit on each kind of enemy.
    blows: Annotated[Array[Annotated[Array[i32], MAX_KINDS]], MAX_CHARACTERS]
    patterns: Array[Pattern]
    fixed_rows: Array[f32]  # of the observation without hints
