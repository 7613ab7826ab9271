"""Turns a checked config into the `Rules` record."""

from functools import cache

from ...core.compile.records import load
from ...core.config import CONFIGS
from ...core.files.disk import read_table
from ..defense.tally import Rewards
from ..defense.units import TICKS_PER_SECOND, fixed_point, length, length_per_tick, ticks
from ..defense.waves import pack_pacing
from .config import (
    MANA,
    BotWeights,
    Config,
    Effects,
    GemSettings,
    Generator,
    MonsterKind,
    MonsterSettings,
    Rules,
    SpellStats,
)
from .state import UPGRADES, Colour, Gem, Power, Spell, TowerKind

FOLDER = CONFIGS / "gem_defense"


def pack_rules(config: Config, split: int) -> Rules:
    rules = Rules(
        tick_limit=ticks(config.time_limit),
        lives=config.lives,
        gold=config.gold,
        wave_gold=config.wave_gold,
        waves_ahead=config.waves_ahead,
        mazes=config.mazes,
        gem_k=fixed_point(config.gems.k),
        gem_damage_k=fixed_point(config.gems.damage_k),
        pacing=pack_pacing(config.pacing),
        rewards=Rewards(**dict(config.rewards)),
        effects=_effects(config),
        generator=_generator(config, split),
        weights=_bot_weights(config.bot),
    )
    _pack_towers(rules, config)
    _pack_spells(rules, config)
    for colour in Colour:
        gem: GemSettings = getattr(config.gems, colour.name.lower())
        powers = [fixed_point(getattr(gem, power.name.lower())) for power in Power]
        rules.gems[colour] = Gem(damage=gem.damage, powers=powers, colour=gem.colour, parts=1)
        rules.gem_prices[colour] = gem.price
    load(rules.monsters, map(_monster, config.monsters.values()))
    return rules


def _pack_towers(rules: Rules, config: Config) -> None:
    towers = config.towers
    rules.refund = fixed_point(towers.refund)
    rules.soldier_speed = length_per_tick(towers.barracks.speed)
    rules.soldier_reach = length(towers.barracks.reach)
    rules.respawn = ticks(towers.barracks.respawn)
    rules.bolt_speed = length_per_tick(towers.line.shot_speed)
    rules.bolt_radius = length(towers.line.hit_radius)
    rules.shell_flight = ticks(towers.mortar.flight)
    for level in range(UPGRADES + 1):
        for kind in TowerKind:
            given, stats = getattr(towers, kind.name.lower()), rules.towers[kind][level]
            stats.price = given.price[level]
            stats.range = length(given.range[level])
            stats.interval = ticks(given.interval[level])
            is_gem = kind == TowerKind.GEM
            stats.damage = fixed_point(given.power[level]) if is_gem else given.damage[level]
        barracks = rules.towers[TowerKind.BARRACKS][level]
        barracks.health = towers.barracks.health[level]
        barracks.soldiers = towers.barracks.soldiers[level]
        rules.towers[TowerKind.MORTAR][level].blast = length(towers.mortar.blast[level])


def _pack_spells(rules: Rules, config: Config) -> None:
    spells = config.spells
    rules.most_mana = spells.most_mana * MANA
    rules.mana = min(spells.mana * MANA, rules.most_mana)
    rules.mana_a_tick = round(spells.mana_a_second * MANA / TICKS_PER_SECOND)
    for spell in Spell:
        given = dict(getattr(spells, spell.name.lower()))
        rules.spells[spell] = SpellStats(
            mana=given["mana"] * MANA,
            cooldown=ticks(given["cooldown"]),
            radius=length(given.get("radius", 0)),
            time=ticks(given.get("time", 0)),
        )
    rules.spells[Spell.FIREBALL].damage = spells.fireball.damage
    rules.spells[Spell.BOOST].damage = fixed_point(spells.boost.damage)


def _effects(config: Config) -> Effects:
    given = config.effects
    return Effects(
        critical_damage=fixed_point(given.critical_damage),
        slow_speed=fixed_point(given.slow_speed),
        slow_time=ticks(given.slow_time),
        poison_damage=fixed_point(given.poison_damage / TICKS_PER_SECOND),
        poison_time=ticks(given.poison_time),
        shatter_time=ticks(given.shatter_time),
        splash_damage=fixed_point(given.splash_damage),
        splash_radius=length(given.splash_radius),
        haste_speed=fixed_point(given.haste_speed),
        least_damage=fixed_point(given.least_damage),
    )


def _generator(config: Config, split: int) -> Generator:
    given = config.generator
    fractions = ("plots", "count_growth", "health", "health_growth", "route_bonus", "gate_relief")
    return Generator(
        waves=given.waves,
        most_gates=given.most_gates,
        meadow=given.meadow,
        count=given.count,
        boss=list(config.monsters).index(given.boss),
        split=split,
        **{name: fixed_point(getattr(given, name)) for name in fractions},
    )


@cache
def _bot_weights(name: str) -> BotWeights:
    tables = read_table(FOLDER / "bot.toml")
    return BotWeights(
        **{
            key: list(map(fixed_point, value)) if isinstance(value, list) else fixed_point(value)
            for key, value in (tables["standard"] | tables[name]).items()
        }
    )


def _monster(given: MonsterSettings) -> MonsterKind:
    as_given = ("health", "armour", "attack", "bounty", "lives", "flying", "weight", "first_wave")
    timed = ("attack_interval", "hasten", "aura_interval", "gap")
    return MonsterKind(
        speed=length_per_tick(given.speed),
        heal=fixed_point(given.heal),
        aura_radius=length(given.aura_radius),
        pack=fixed_point(given.pack),
        **{name: getattr(given, name) for name in as_given},
        **{name: ticks(getattr(given, name)) for name in timed},
    )
