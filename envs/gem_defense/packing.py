"""Turns a checked config into the `Rules` record."""

from enum import IntEnum
from functools import cache
from typing import Any

from ...core.compile.packing import Packed, pack
from ...core.compile.records import load, plain
from ...core.config import CONFIGS
from ...core.files.disk import read_table
from ...core.observe.rows import names_of
from ..defense.units import fixed_point
from .config import BotWeights, Config, Generator, MonsterKind, Rules
from .state import Colour, Gem, Power, Spell, TowerKind

FOLDER = CONFIGS / "gem_defense"


def pack_rules(config: Config, split: int) -> Rules:
    boss = list(config.monsters).index(config.generator.boss)
    rules = pack(
        Rules,
        config,
        generator=pack(Generator, config.generator, boss=boss, split=split),
        weights=_bot_weights(config.bot),
        monsters=[pack(MonsterKind, monster) for monster in config.monsters.values()],
    )
    for kind, tower in _tables(rules.towers, TowerKind):
        if "power" in tower:  # a gem tower has no damage of its own
            tower["damage"] = tower.pop("power")
        by_level = {name: values for name, values in tower.items() if isinstance(values, list)}
        for level, stats in enumerate(rules.tower_stats[kind]):
            load(stats, {name: values[level] for name, values in by_level.items()})
    for colour, gem in _tables(rules.gems, Colour):
        rules.gem_prices[colour] = gem.pop("price")
        powers = [gem.pop(name) for name in names_of(Power)]
        rules.shop_gems[colour] = Gem(**gem, powers=powers, parts=1)
    load(rules.spell_stats, [spell for _, spell in _tables(rules.spells, Spell)])
    return rules


def _tables(packed: Packed, kinds: type[IntEnum]) -> list[tuple[int, dict[str, Any]]]:
    """Each kind, with the table of its name."""
    return [(kind, plain(getattr(packed, kind.name.lower()))) for kind in kinds]


@cache
def _bot_weights(name: str) -> BotWeights:
    tables = read_table(FOLDER / "bot.toml")
    return BotWeights(
        **{
            key: list(map(fixed_point, value)) if isinstance(value, list) else fixed_point(value)
            for key, value in (tables["standard"] | tables[name]).items()
        }
    )
