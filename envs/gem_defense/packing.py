"""Turns a checked config into the `Rules` record."""

from enum import IntEnum
from functools import cache
from typing import Any

from ...core.compile.packing import pack, pack_levels
from ...core.config import CONFIGS, Settings
from ...core.files.disk import read_table
from ...core.observe.rows import names_of
from ..defense.units import fixed_point
from .config import (
    BotWeights,
    Config,
    GemSettings,
    Generator,
    MonsterKind,
    Rules,
    SpellStats,
    TowerStats,
)
from .state import Colour, Gem, Power, Spell, TowerKind

FOLDER = CONFIGS / "gem_defense"


def pack_rules(config: Config, split: int) -> Rules:
    boss = list(config.monsters).index(config.generator.boss)
    gems = _each(config.gems, Colour)
    return pack(
        Rules,
        config,
        generator=pack(Generator, config.generator, boss=boss, split=split),
        weights=_bot_weights(config.bot),
        tower_stats=[pack_levels(TowerStats, it) for it in _each(config.towers, TowerKind)],
        shop_gems=list(map(_shop_gem, gems)),
        gem_prices=[gem.price for gem in gems],
        spell_stats=[pack(SpellStats, spell) for spell in _each(config.spells, Spell)],
        monsters=[pack(MonsterKind, monster) for monster in config.monsters.values()],
    )


def _each(settings: Settings, kinds: type[IntEnum]) -> list[Any]:
    """For each kind, the setting of its name."""
    return [getattr(settings, name) for name in names_of(kinds)]


def _shop_gem(gem: GemSettings) -> Gem:
    powers = list(map(fixed_point, _each(gem, Power)))
    return Gem(damage=gem.damage, powers=powers, colour=gem.colour, parts=1)


@cache
def _bot_weights(name: str) -> BotWeights:
    tables = read_table(FOLDER / "bot.toml")
    return BotWeights(
        **{
            key: list(map(fixed_point, value)) if isinstance(value, list) else fixed_point(value)
            for key, value in (tables["standard"] | tables[name]).items()
        }
    )
