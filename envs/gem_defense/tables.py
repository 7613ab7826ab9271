"""The config as the rules read it: whole numbers, in ticks and 256ths of a cell."""

from typing import Annotated

from ...core.records import Array, Record, i8, i16, i32, load
from ..defense.tally import Rewards
from ..defense.units import TICKS_PER_SECOND, length, pace, parts, ticks
from ..defense.waves import Pacing, pack_pacing
from .config import MAX_KINDS, Config, GemSettings, MonsterSettings
from .state import COLOURS, SPELLS, TOWER_KINDS, UPGRADES, Colour, Gem, Power, Spell, TowerKind

MANA = 100  # the state counts mana in parts of this


class TowerStats(Record):
    price: i32
    damage: i32  # for a gem tower, its gem's multiplier, in parts of CERTAIN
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
    count: i32
    count_growth: i32
    health: i32
    health_growth: i32
    route_bonus: i32
    gate_relief: i32
    boss: i32
    split: i32


class Rules(Record):
    tick_limit: i32
    lives: i32
    gold: i32
    wave_gold: i32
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
    towers: Annotated[Array[Annotated[Array[TowerStats], UPGRADES + 1]], TOWER_KINDS]
    gems: Annotated[Array[Gem], COLOURS]
    gem_prices: Annotated[Array[i32], COLOURS]
    spells: Annotated[Array[SpellStats], SPELLS]
    monsters: Annotated[Array[MonsterKind], MAX_KINDS]


def pack_rules(config: Config, split: int) -> Rules:
    rules = Rules(
        tick_limit=ticks(config.time_limit),
        lives=config.lives,
        gold=config.gold,
        wave_gold=config.wave_gold,
        gem_k=parts(config.gems.k),
        gem_damage_k=parts(config.gems.damage_k),
        pacing=pack_pacing(config.pacing),
        rewards=Rewards(**dict(config.rewards)),
        effects=_effects(config),
        generator=_generator(config, split),
    )
    _pack_towers(rules, config)
    _pack_spells(rules, config)
    for colour in Colour:
        gem: GemSettings = getattr(config.gems, colour.name.lower())
        powers = [parts(getattr(gem, power.name.lower())) for power in Power]
        rules.gems[colour] = Gem(damage=gem.damage, powers=powers, colour=gem.colour, parts=1)
        rules.gem_prices[colour] = gem.price
    load(rules.monsters, map(_monster, config.monsters.values()))
    return rules


def _pack_towers(rules: Rules, config: Config) -> None:
    towers = config.towers
    rules.refund = parts(towers.refund)
    rules.soldier_speed = pace(towers.barracks.speed)
    rules.soldier_reach = length(towers.barracks.reach)
    rules.respawn = ticks(towers.barracks.respawn)
    rules.bolt_speed = pace(towers.line.shot_speed)
    rules.bolt_radius = length(towers.line.hit_radius)
    rules.shell_flight = ticks(towers.mortar.flight)
    for level in range(UPGRADES + 1):
        for kind in TowerKind:
            given, stats = getattr(towers, kind.name.lower()), rules.towers[kind][level]
            stats.price = given.price[level]
            stats.range = length(given.range[level])
            stats.interval = ticks(given.interval[level])
            is_gem = kind == TowerKind.GEM
            stats.damage = parts(given.power[level]) if is_gem else given.damage[level]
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
    rules.spells[Spell.BOOST].damage = parts(spells.boost.damage)


def _effects(config: Config) -> Effects:
    given = config.effects
    return Effects(
        critical_damage=parts(given.critical_damage),
        slow_speed=parts(given.slow_speed),
        slow_time=ticks(given.slow_time),
        poison_damage=parts(given.poison_damage / TICKS_PER_SECOND),
        poison_time=ticks(given.poison_time),
        shatter_time=ticks(given.shatter_time),
        splash_damage=parts(given.splash_damage),
        splash_radius=length(given.splash_radius),
        haste_speed=parts(given.haste_speed),
        least_damage=parts(given.least_damage),
    )


def _generator(config: Config, split: int) -> Generator:
    given = config.generator
    fractions = ("plots", "count_growth", "health", "health_growth", "route_bonus", "gate_relief")
    return Generator(
        waves=given.waves,
        most_gates=given.most_gates,
        count=given.count,
        boss=list(config.monsters).index(given.boss),
        split=split,
        **{name: parts(getattr(given, name)) for name in fractions},
    )


def _monster(given: MonsterSettings) -> MonsterKind:
    as_given = ("health", "armour", "attack", "bounty", "lives", "flying", "weight", "first_wave")
    timed = ("attack_interval", "hasten", "aura_interval", "gap")
    return MonsterKind(
        speed=pace(given.speed),
        heal=parts(given.heal),
        aura_radius=length(given.aura_radius),
        pack=parts(given.pack),
        **{name: getattr(given, name) for name in as_given},
        **{name: ticks(getattr(given, name)) for name in timed},
    )
