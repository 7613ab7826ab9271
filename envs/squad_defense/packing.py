"""Turns a checked config into the `Rules` record."""

from functools import cache
from typing import Any

from ...core.compile.bit_sets import bit
from ...core.compile.memory import part
from ...core.compile.packing import pack
from ...core.compile.records import load
from ...core.config import CONFIGS, merged
from ...core.files.disk import read_table
from .config import (
    BOARD,
    OWN_RANGE,
    SELF,
    TARGET,
    Character,
    CharacterSettings,
    Config,
    Effect,
    EnemySettings,
    Generator,
    Kind,
    Power,
    Rules,
)
from .observe.no_hints import fixed_size, write_fixed_rows
from .powers import EffectSettings, PowerSettings, offsets_of
from .rules.damage import damage
from .state import CELLS, FIRST_CHARACTER, Do, Role, When

FOLDER = CONFIGS / "squad_defense"

Table = dict[str, Any]


def pack_rules(config: Config, split: int) -> Rules:
    patterns = [_pattern("@"), {"size": CELLS, "everywhere": True}]
    patterns += map(_pattern, config.ranges.values())
    areas = {"self": SELF, "board": BOARD, "range": OWN_RANGE, "target": TARGET}
    areas |= {name: BOARD + 1 + index for index, name in enumerate(config.ranges)}
    kinds, boss = list(config.enemies), config.generator.boss
    roles = [character.role for character in config.characters.values()]
    rules = pack(
        Rules,
        config,
        character_count=len(roles),
        kind_count=len(kinds),
        first_cell=FIRST_CHARACTER + len(roles),
        medics=sum(bit(who) for who, role in enumerate(roles) if role == "medic"),
        split=split,
        generator=pack(Generator, config.generator, boss=kinds.index(boss) if boss else -1),
        kinds=[_kind(enemy, kinds) for enemy in config.enemies.values()],
        characters=[_character(one, areas) for one in config.characters.values()],
        weights=_bot_weights(config),
        patterns=patterns,
        fixed_rows=[0.0] * fixed_size(config),
    )
    write_fixed_rows(rules)
    victims = [(kind.defence, kind.resistance) for kind in part(rules.kinds, 0, len(kinds))]
    for who, one in enumerate(part(rules.characters, 0, len(roles))):
        load(rules.blows[who], [damage(rules, one.attack, one.magic, *it) for it in victims])
    return rules


def _pattern(drawing: str) -> Table:
    ahead, aside = zip(*offsets_of(drawing), strict=True)
    return {"size": len(ahead), "ahead": ahead, "aside": aside}


def _effect(effect: EffectSettings, areas: dict[str, int]) -> Effect:
    do, when, pattern = Do[effect.do.upper()], When[effect.when.upper()], effect.range or "self"
    return pack(Effect, effect, do=do, when=when, area=areas[effect.reaches], range=areas[pattern])


def _power(power: PowerSettings, areas: dict[str, int]) -> Power:
    effects = [_effect(one, areas) for one in power.effects]
    return pack(Power, power, size=len(effects), effects=effects)


def _character(character: CharacterSettings, areas: dict[str, int]) -> Character:
    role, ability = Role[character.role.upper()], _power(character.ability, areas)
    does = [effect.do for effect in character.ability.effects]
    if character.ability.first_charge is None:
        ability.first_charge = ability.charge
    return pack(
        Character,
        character,
        trait=_power(character.trait, areas),
        ability=ability,
        magic=role >= Role.MAGE,
        role=role,
        range=areas[character.range],
        barrier=does.index("barrier") if "barrier" in does else -1,
    )


def _kind(enemy: EnemySettings, kinds: list[str]) -> Kind:
    offspring = kinds.index(enemy.splits.into) if enemy.splits else 0
    return pack(Kind, enemy, magic=enemy.damage == "magic", offspring=offspring)


@cache
def _bot_file() -> Table:
    return read_table(FOLDER / "bot.toml")


def _bot_weights(config: Config) -> Table:
    table = merged(_bot_file(), _bot_file().get(config.bot, {}))
    each = [table["characters"].get(key, table["other_characters"]) for key in config.characters]
    return table["weights"] | {name: [one[name] for one in each] for name in each[0]}
