"""Turns a checked config into the `Rules` record."""

from functools import cache
from typing import Any

from ...core.compile.records import allocate, load
from ...core.config import CONFIGS, merged
from ...core.files.disk import read_table
from ..defense.units import fixed_point, length, length_per_tick, ticks
from ..defense.waves import pack_pacing
from .config import (
    BOARD,
    OWN_RANGE,
    SELF,
    TARGET,
    BodySettings,
    CharacterSettings,
    Config,
    EnemySettings,
    Rules,
)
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
    kinds, currency = list(config.enemies), config.currency
    roles = [character.role for character in config.characters.values()]
    rules = allocate(Rules, patterns=len(patterns))
    table = {
        "rewards": dict(config.rewards),
        "pacing": pack_pacing(config.pacing),
        "character_count": len(config.characters),
        "kind_count": len(kinds),
        "first_cell": FIRST_CHARACTER + len(config.characters),
        "medics": sum(1 << who for who, role in enumerate(roles) if role == "medic"),
        "split": split,
        "least_damage": fixed_point(config.least_damage),
        "income_interval": ticks(currency.interval),
        "most_currency": currency.most,
        "bounty": currency.bounty,
        "move_price": currency.move,
        "refund": fixed_point(currency.refund),
        "generator": _generator(config),
        "kinds": [_kind(enemy, kinds) for enemy in config.enemies.values()],
        "characters": [_character(one, areas) for one in config.characters.values()],
        "weights": _bot_weights(config),
        "patterns": patterns,
    }
    load(rules, table)
    victims = [rules.kinds[kind].body for kind in range(len(kinds))]
    for who in range(len(roles)):
        body = rules.characters[who].body
        load(
            rules.blows[who],
            [damage(rules, body.attack, body.magic, it.defence, it) for it in victims],
        )
    return rules


def _pattern(drawing: str) -> Table:
    ahead, aside = zip(*offsets_of(drawing), strict=True)
    return {"size": len(ahead), "ahead": ahead, "aside": aside}


def _body(body: BodySettings, magic: bool) -> Table:
    return {
        "health": body.health,
        "attack": body.attack,
        "defence": body.defence,
        "interval": ticks(body.interval),
        "magic": magic,
        "resistance": [fixed_point(body.resistance.physical), fixed_point(body.resistance.magic)],
    }


def _effect(effect: EffectSettings, areas: dict[str, int]) -> Table:
    amount = (
        effect.count or effect.cells or effect.amount or fixed_point(effect.power or effect.by or 0)
    )
    return {
        "do": Do[effect.do.upper()],
        "when": When[effect.when.upper()],
        "area": areas[effect.reaches],
        "every": effect.every,
        "ticks": ticks(effect.seconds or 0),
        "block": effect.block or 0,
        "amount": amount if effect.range is None else areas[effect.range],
        **{
            stat: fixed_point(getattr(effect, stat) or 0)
            for stat in ("attack", "defence", "speed", "pierce")
        },
    }


def _power(power: PowerSettings, areas: dict[str, int]) -> Table:
    return {"size": len(power.effects), "effects": [_effect(one, areas) for one in power.effects]}


def _character(character: CharacterSettings, areas: dict[str, int]) -> Table:
    role, ability = Role[character.role.upper()], character.ability
    does = [effect.do for effect in ability.effects]
    first_charge = ability.charge if ability.first_charge is None else ability.first_charge
    return {
        "body": _body(character, magic=role >= Role.MAGE),
        "role": role,
        "range": areas[character.range],
        "block": character.block,
        "barrier": does.index("barrier") if "barrier" in does else -1,
        "price": character.price,
        "cooldown": ticks(character.cooldown),
        "charge": ticks(ability.charge),
        "first_charge": ticks(first_charge),
        "duration": ticks(ability.duration),
        "trait": _power(character.trait, areas),
        "ability": _power(ability, areas),
    }


def _kind(enemy: EnemySettings, kinds: list[str]) -> Table:
    splits, explodes = enemy.splits, enemy.explodes
    return {
        "body": _body(enemy, magic=enemy.damage == "magic"),
        "stride": length_per_tick(enemy.speed),
        "reach": length(enemy.reach),
        "flying": enemy.flying,
        "steadfast": enemy.steadfast,
        "offspring": kinds.index(splits.into) if splits else 0,
        "offspring_count": splits.count if splits else 0,
        "rage": fixed_point(enemy.rage),
        "blast": explodes.damage if explodes else 0,
        "blast_radius": length(explodes.radius) if explodes else 0,
        "threat": enemy.threat,
        "frequency": enemy.frequency,
        "first_wave": enemy.first_wave - 1,
    }


def _generator(config: Config) -> Table:
    given = config.generator
    return {
        "least_gates": given.least_gates,
        "most_gates": given.most_gates,
        "waves": given.waves,
        "boss": list(config.enemies).index(given.boss) if given.boss else -1,
        "high_ground": fixed_point(given.high_ground),
        "shared_base": fixed_point(given.shared_base),
        "wave_ticks": ticks(given.wave_seconds),
        "threat": given.threat,
        "threat_growth": given.threat_growth,
        "health": round(given.health * 100),
        "health_growth": round(given.health_growth * 100),
    }


@cache
def _bot_file() -> Table:
    return read_table(FOLDER / "bot.toml")


def _bot_weights(config: Config) -> Table:
    table = merged(_bot_file(), _bot_file().get(config.bot, {}))
    each = [table["characters"].get(key, table["other_characters"]) for key in config.characters]
    return table["weights"] | {name: [one[name] for one in each] for name in each[0]}
