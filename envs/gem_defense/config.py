"""Gem Defense's settings, and the `Rules` record that holds them.

The bounds on the settings keep every number in the rules from overflowing.
"""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from ...core.compile.packing import Packed, Unit, setting, tables_in
from ...core.compile.records import Array, Record, i32
from ...core.config import PlacedError, Settings
from ...core.errors import hint
from ..defense.tally import RewardSettings
from ..defense.units import (
    AS_SHARE,
    IN_CELLS,
    IN_TICKS,
    PER_TICK,
    TICKS_PER_SECOND,
    Amount,
    Cells,
    Factor,
    Fraction,
    Interval,
    Positive,
    Seconds,
    Speed,
    fixed_point,
)
from ..defense.waves import PacingSettings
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
Reach = Annotated[float, Field(ge=1, le=20), IN_CELLS]
Radius = Annotated[float, Field(ge=0.05, le=20), IN_CELLS]
Multiplier = Annotated[float, Field(ge=0.01, le=10), AS_SHARE]

IN_MANA = Unit("mana", lambda mana: mana * MANA)


class TowerSettings(Settings):
    """Each list has the tower as built, then after each upgrade."""

    price: ByLevel[Positive] = setting("As built, and then of each upgrade")
    range: ByLevel[Reach] = setting("By level")
    interval: ByLevel[Interval] = setting("Between attacks, by level")


class GemTowerSettings(TowerSettings):
    power: ByLevel[Multiplier] = setting("Multiplies its gem's damage, by level")


class BarracksSettings(TowerSettings):
    damage: ByLevel[Positive] = setting("Of a soldier, by level")
    health: ByLevel[Positive] = setting("Of a soldier, by level")
    soldiers: ByLevel[Annotated[int, Field(ge=1, le=MAX_SOLDIERS)]] = setting("By level")
    speed: Speed = setting("Of a soldier")
    reach: Radius = setting("Of a soldier's blow")
    respawn: Interval = setting("Until a fallen soldier returns")


class LineSettings(TowerSettings):
    damage: ByLevel[Positive] = setting("By level")
    shot_speed: Annotated[float, Field(ge=1, le=100), PER_TICK] = setting("Of a bolt")
    hit_radius: Annotated[float, Field(ge=0.05, le=1), IN_CELLS] = setting(
        "How near a bolt must pass to hit"
    )


class MortarSettings(TowerSettings):
    damage: ByLevel[Positive] = setting("By level")
    blast: ByLevel[Radius] = setting("Its radius, by level")
    flight: Interval = setting("Until a shell lands")


class TowersSettings(Settings):
    refund: Fraction = setting("The share of all that a tower cost which selling gives back")
    gem: GemTowerSettings
    barracks: BarracksSettings
    line: LineSettings
    mortar: MortarSettings


class GemSettings(Settings):
    price: Positive = setting("In gold")
    damage: Positive = setting("Of a hit")
    colour: tuple[Channel, Channel, Channel] = setting("Red, green and blue")
    critical: Fraction = setting("The chance of a critical hit", 0)
    slow: Fraction = setting("The chance to slow", 0)
    poison: Fraction = setting("The chance to poison", 0)
    shatter: Fraction = setting("The chance to shatter armour", 0)
    splash: Fraction = setting("The chance to splash", 0)


class GemsSettings(Settings):
    k: Annotated[float, Field(ge=0, le=10), AS_SHARE] = setting(
        "Each chance of a combined gem is `k * (a + b)`"
    )
    damage_k: Multiplier = setting("Its damage is `damage_k * (a + b)`")
    red: GemSettings
    blue: GemSettings
    green: GemSettings
    yellow: GemSettings
    white: GemSettings


class EffectSettings(Settings):
    critical_damage: Multiplier = setting("Multiplies the hit")
    slow_speed: Fraction = setting("Multiplies the monster's speed")
    slow_time: Seconds = setting("How long slowing lasts")
    poison_damage: Annotated[
        Fraction, Unit("", lambda share: fixed_point(share / TICKS_PER_SECOND))
    ] = setting("The share of the hit that is dealt each second, through any armour")
    poison_time: Seconds = setting("How long poison lasts")
    shatter_time: Seconds = setting("How long the monster has no armour")
    splash_damage: Fraction = setting("The share of the hit that others take")
    splash_radius: Cells = setting("Around the monster that is hit")
    haste_speed: Annotated[float, Field(ge=1, le=4), AS_SHARE] = setting(
        "Multiplies a hastened monster's speed"
    )
    least_damage: Fraction = setting("The share of a hit that gets through any armour")


class MonsterSettings(Settings):
    health: Positive = setting("Before its wave multiplies it")
    speed: Annotated[float, Field(ge=0.05, le=8), PER_TICK] = setting("Along its route")
    bounty: Amount = setting("Gold for killing it")
    armour: Amount = setting("Taken off each hit", 0)
    attack: Amount = setting("Its damage to a soldier", 0)
    attack_interval: Interval = setting("Between its attacks", 1.0)
    lives: Lives = setting("Lost if it reaches the base", 1)
    flying: bool = setting("It goes straight to the base", False)
    heal: Fraction = setting("Its aura heals others by this share of its own full health", 0)
    hasten: Seconds = setting("Its aura hastens others for this long", 0)
    aura_radius: Cells = setting("With 0 it has no aura", 0)
    aura_interval: Interval = setting("Between the effects of its aura", 2.0)
    weight: int = setting("In generated levels: how often it is drawn", 0, ge=0, le=1000)
    first_wave: int = setting(
        "In generated levels: the first wave that may have it", 1, ge=1, le=100
    )
    pack: Annotated[float, Field(ge=0.01, le=5), AS_SHARE] = setting(
        "In generated levels: how many come for one grunt", 1.0
    )
    gap: Seconds = setting("In generated levels: between two of them", 1.0)


class SpellSettings(Settings):
    mana: Annotated[Amount, IN_MANA] = setting("Its cost")
    cooldown: Seconds = setting("Until it can be cast again")


class FireballSettings(SpellSettings):
    radius: Radius = setting("Around the chosen cell")
    damage: Positive = setting("Through any armour")


class FreezeSettings(SpellSettings):
    radius: Radius = setting("Around the chosen cell")
    time: Seconds = setting("How long it lasts")


class BoostSettings(SpellSettings):
    damage: Multiplier = setting("Multiplies the towers' damage")
    time: Seconds = setting("How long it lasts")


class SpellsSettings(Settings):
    mana: Annotated[Amount, IN_MANA] = setting("At the start")
    most_mana: Annotated[Positive, IN_MANA] = setting("That can be held")
    mana_a_second: Annotated[
        Factor, Unit("mana", lambda mana: round(mana * MANA / TICKS_PER_SECOND))
    ] = setting("Gained each second")
    fireball: FireballSettings
    freeze: FreezeSettings
    boost: BoostSettings


class GeneratorSettings(Settings):
    waves: int = setting("In a generated level", ge=1, le=20)
    most_gates: int = setting("In a generated level", ge=1, le=MAX_GATES)
    plots: Fraction = setting(
        "The share of the rock beside a road that is plots, and half as much elsewhere"
    )
    meadow: int = setting(
        "Each step makes the open ground two cells wider and one higher", 0, ge=0, le=2
    )
    count: int = setting("Grunts in the first wave", ge=1, le=25)
    count_growth: Annotated[float, Field(ge=0, le=1.25), AS_SHARE] = setting(
        "More in each later wave"
    )
    health: Annotated[float, Field(ge=0.05, le=10), AS_SHARE] = setting(
        "Multiplies the first wave's health"
    )
    health_growth: Annotated[float, Field(ge=1, le=2), AS_SHARE] = setting(
        "Multiplies it again for each later wave"
    )
    route_bonus: Annotated[float, Field(ge=0, le=0.05), AS_SHARE] = setting(
        "More health for each cell of route past 25, and less short of it"
    )
    gate_relief: Annotated[float, Field(ge=0, le=0.4), AS_SHARE] = setting(
        "Less health for each gate after the first"
    )
    boss: str = setting("The monster that joins the last wave")


class Config(Settings):
    ticks_per_step: int = setting("There are five ticks to a second", ge=1, le=100)
    time_limit: Annotated[float, Field(ge=1, le=100_000), IN_TICKS] = setting(
        "Then the episode is truncated"
    )
    lives: Lives = setting("At the start")
    gold: Amount = setting("At the start")
    wave_gold: Amount = setting("Paid as each wave after the first begins")
    waves_ahead: int = setting(
        "How many coming waves the default observation and the bot see",
        FORECAST_WAVES - 1,
        ge=1,
        le=FORECAST_WAVES - 1,
    )
    mazes: bool = setting("With `false`, nothing can be built on a route", True)
    bot: Literal["standard", "expert"] = setting(
        "The scripted bot's weights: `standard` or `expert`, a table of `bot.toml`", "standard"
    )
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


class TowerStats(Packed):
    settings = tables_in(TowersSettings)
    by_level = True


class MonsterKind(Packed):
    settings = MonsterSettings


class SpellStats(Packed):
    settings = tables_in(SpellsSettings)


class Generator(Packed):
    settings = GeneratorSettings
    boss: i32  # a kind of monster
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


class Rules(Packed):
    settings = Config
    generator: Generator
    weights: BotWeights
    # The settings of towers, gems and spells again, as tables that a kind can index.
    tower_stats: Annotated[Array[Annotated[Array[TowerStats], UPGRADES + 1]], TOWER_KINDS]
    shop_gems: Annotated[Array[Gem], COLOURS]
    gem_prices: Annotated[Array[i32], COLOURS]
    spell_stats: Annotated[Array[SpellStats], SPELLS]
    monsters: Annotated[Array[MonsterKind], MAX_KINDS]
