"""Gem Defense's settings, and the `Rules` record that `packing.py` makes of them.

The bounds on the settings keep every number in the rules from overflowing.
"""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from ...core.compile.records import Array, Record, i8, i16, i32
from ...core.config import PlacedError, Settings
from ...core.errors import hint
from ..defense.tally import Rewards, RewardSettings
from ..defense.units import Amount, Cells, Factor, Fraction, Interval, Positive, Seconds, Speed
from ..defense.waves import Pacing, PacingSettings
from .state import (
    COLOURS,
    FORECAST_WAVES,
    MAX_GATES,
    MAX_SOLDIERS,
    SPELLS,
    TOWER_KINDS,
    UPGRADES,
    Gem,
)

MAX_KINDS = 16  # of monsters
MANA = 100  # the state counts mana in hundredths

T = TypeVar("T")
ByLevel = Annotated[list[T], Field(min_length=UPGRADES + 1, max_length=UPGRADES + 1)]
Channel = Annotated[int, Field(ge=0, le=255)]
Lives = Annotated[int, Field(ge=1, le=10_000)]
Reach = Annotated[float, Field(ge=1, le=20)]
Radius = Annotated[float, Field(ge=0.05, le=20)]
Multiplier = Annotated[float, Field(ge=0.01, le=10)]


class TowerSettings(Settings):
    """Each list has the tower as built, then after each upgrade."""

    price: ByLevel[Positive]
    range: ByLevel[Reach]
    interval: ByLevel[Interval]


class GemTowerSettings(TowerSettings):
    power: ByLevel[Multiplier]


class BarracksSettings(TowerSettings):
    damage: ByLevel[Positive]
    health: ByLevel[Positive]
    soldiers: ByLevel[Annotated[int, Field(ge=1, le=MAX_SOLDIERS)]]
    speed: Speed
    reach: Radius
    respawn: Interval


class LineSettings(TowerSettings):
    damage: ByLevel[Positive]
    shot_speed: Annotated[float, Field(ge=1, le=100)]
    hit_radius: Annotated[float, Field(ge=0.05, le=1)]


class MortarSettings(TowerSettings):
    damage: ByLevel[Positive]
    blast: ByLevel[Radius]
    flight: Interval


class TowersSettings(Settings):
    refund: Fraction
    gem: GemTowerSettings
    barracks: BarracksSettings
    line: LineSettings
    mortar: MortarSettings


class GemSettings(Settings):
    price: Positive
    damage: Positive
    colour: tuple[Channel, Channel, Channel]
    critical: Fraction = 0
    slow: Fraction = 0
    poison: Fraction = 0
    shatter: Fraction = 0
    splash: Fraction = 0


class GemsSettings(Settings):
    k: Annotated[float, Field(ge=0, le=10)]
    damage_k: Multiplier
    red: GemSettings
    blue: GemSettings
    green: GemSettings
    yellow: GemSettings
    white: GemSettings


class EffectSettings(Settings):
    critical_damage: Multiplier
    slow_speed: Fraction
    slow_time: Seconds
    poison_damage: Fraction
    poison_time: Seconds
    shatter_time: Seconds
    splash_damage: Fraction
    splash_radius: Cells
    haste_speed: Annotated[float, Field(ge=1, le=4)]
    least_damage: Fraction


class MonsterSettings(Settings):
    health: Positive
    speed: Annotated[float, Field(ge=0.05, le=8)]
    bounty: Amount
    armour: Amount = 0
    attack: Amount = 0
    attack_interval: Interval = 1.0
    lives: Lives = 1
    flying: bool = False
    heal: Fraction = 0
    hasten: Seconds = 0
    aura_radius: Cells = 0
    aura_interval: Interval = 2.0
    # For generated levels:
    weight: Annotated[int, Field(ge=0, le=1000)] = 0
    first_wave: Annotated[int, Field(ge=1, le=100)] = 1
    pack: Annotated[float, Field(ge=0.01, le=5)] = 1.0
    gap: Seconds = 1.0


class SpellSettings(Settings):
    mana: Amount
    cooldown: Seconds


class FireballSettings(SpellSettings):
    radius: Radius
    damage: Positive


class FreezeSettings(SpellSettings):
    radius: Radius
    time: Seconds


class BoostSettings(SpellSettings):
    damage: Multiplier
    time: Seconds


class SpellsSettings(Settings):
    mana: Amount
    most_mana: Positive
    mana_a_second: Factor
    fireball: FireballSettings
    freeze: FreezeSettings
    boost: BoostSettings


class GeneratorSettings(Settings):
    waves: Annotated[int, Field(ge=1, le=20)]
    most_gates: Annotated[int, Field(ge=1, le=MAX_GATES)]
    plots: Fraction
    meadow: Annotated[int, Field(ge=0, le=2)] = 0
    count: Annotated[int, Field(ge=1, le=25)]
    count_growth: Annotated[float, Field(ge=0, le=1.25)]
    health: Annotated[float, Field(ge=0.05, le=10)]
    health_growth: Annotated[float, Field(ge=1, le=2)]
    route_bonus: Annotated[float, Field(ge=0, le=0.05)]
    gate_relief: Annotated[float, Field(ge=0, le=0.4)]
    boss: str


class Config(Settings):
    ticks_per_step: Annotated[int, Field(ge=1, le=100)]
    time_limit: Annotated[float, Field(ge=1, le=100_000)]
    lives: Lives
    gold: Amount
    wave_gold: Amount
    waves_ahead: Annotated[int, Field(ge=1, le=FORECAST_WAVES - 1)] = FORECAST_WAVES - 1
    mazes: bool = True
    bot: Literal["standard", "expert"] = "standard"  # a table of bot.toml
    pacing: PacingSettings
    rewards: RewardSettings
    towers: TowersSettings
    gems: GemsSettings
    effects: EffectSettings
    spells: SpellsSettings
    monsters: Annotated[dict[str, MonsterSettings], Field(min_length=1, max_length=MAX_KINDS)]
    generator: GeneratorSettings

    @model_validator(mode="after")
    def _check_generator(self) -> Self:
        boss = self.generator.boss
        if boss not in self.monsters:
            advice = hint(boss, self.monsters)
            raise PlacedError("generator.boss", f"unknown monster {boss!r}. {advice}")
        if not any(kind.weight and kind.first_wave == 1 for kind in self.monsters.values()):
            raise PlacedError("monsters", "one must have a weight above 0 and first_wave = 1")
        return self


# The same numbers as the rules read them. Times are in ticks, lengths in 256ths of a cell, and
# chances and multipliers in 10,000ths.


class TowerStats(Record):
    price: i32
    damage: i32  # for a gem tower, the multiplier of its gem's damage
    health: i32  # of a soldier
    range: i16
    interval: i16
    blast: i16
    soldiers: i8


class MonsterKind(Record):
    health: i32
    armour: i32
    attack: i32
    bounty: i32
    speed: i16
    attack_interval: i16
    lives: i16
    heal: i16
    hasten: i16
    aura_radius: i16
    aura_interval: i16
    flying: bool
    weight: i16
    first_wave: i16
    gap: i16
    pack: i32


class SpellStats(Record):
    mana: i32
    damage: i32  # for the boost, the towers' multiplier
    cooldown: i16
    radius: i16
    time: i16


class Effects(Record):
    critical_damage: i32
    slow_speed: i32
    slow_time: i32
    poison_damage: i32  # a tick
    poison_time: i32
    shatter_time: i32
    splash_damage: i32
    splash_radius: i32
    haste_speed: i32
    least_damage: i32


class Generator(Record):
    waves: i32
    most_gates: i32
    plots: i32
    meadow: i32
    count: i32
    count_growth: i32
    health: i32
    health_growth: i32
    route_bonus: i32
    gate_relief: i32
    boss: i32
    split: i32
    in_use: bool  # False for a level from a file


class BotWeights(Record):
    """The scripted bot's weights. `bot.toml` explains each."""

    patience: i32
    detour: i32
    damage_floor: i32
    flyer_urgency: i32
    upgrade: i32
    towers: Annotated[Array[i32], TOWER_KINDS]
    gems: Annotated[Array[i32], COLOURS]
    fireball_near_base: i32
    fireball: i32
    freeze: i32
    boost: i32
    boost_with_spare_mana: i32
    exploration: i32


class Rules(Record):
    tick_limit: i32
    lives: i32
    gold: i32
    wave_gold: i32
    waves_ahead: i32
    mazes: bool
    refund: i32
    gem_k: i32
    gem_damage_k: i32
    mana: i32
    most_mana: i32
    mana_a_tick: i32
    soldier_speed: i32
    soldier_reach: i32
    respawn: i32
    bolt_speed: i32
    bolt_radius: i32
    shell_flight: i32
    pacing: Pacing
    rewards: Rewards
    effects: Effects
    generator: Generator
    weights: BotWeights
    towers: Annotated[Array[Annotated[Array[TowerStats], UPGRADES + 1]], TOWER_KINDS]
    gems: Annotated[Array[Gem], COLOURS]
    gem_prices: Annotated[Array[i32], COLOURS]
    spells: Annotated[Array[SpellStats], SPELLS]
    monsters: Annotated[Array[MonsterKind], MAX_KINDS]
