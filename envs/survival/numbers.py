"""The table that carries a config to the rules."""

from typing import Annotated

from ...core.records import Array, Record, allocate, f32, i8, i16, i32, load
from .config import Config, ConsumableEntry, Effects, HeroEntry, count_of, listed
from .state import ITEMS, KINDS, MAX_LEVEL, Kind
from .tastes import TASTES, Taste

ANY = -1


class Spot(Record):
    """A hero or a listed consumable to place. `ANY` stands for what is to be drawn."""

    health: i32
    power: i32
    seat: i16  # `ANY` for a consumable
    x: i16
    y: i16
    kind: i8
    level: i8


class Rules(Record):
    width: i32
    height: i32
    sight: i32
    stride: i32  # a row of `Field.cells`, with its margins
    step_limit: i32
    split: i32  # `ANY` for a set scene
    shuffle_turns: bool
    health: Annotated[Array[i32], 2]  # the least and the most to start with
    power: Annotated[Array[i32], 2]
    food: i32  # consumables at the start, and the most that there ever are
    regrowth: i32
    odds: Annotated[Array[i32], KINDS]
    # By item: what it adds, or as a negative number what it takes over all its turns.
    health_gain: Annotated[Array[i32], ITEMS]
    power_gain: Annotated[Array[i32], ITEMS]
    health_shown: Annotated[Array[f32], ITEMS]  # the same, as an observation has it
    power_shown: Annotated[Array[f32], ITEMS]
    upset: i32  # a `lead` that one good meal can overturn
    mushroom_health: i32
    beer_power: i32
    drain: i32  # with 0 there is no zone
    delay: i32
    pace: i32
    last_radius: i32
    last_stand: i32
    place_reward: f32
    win_reward: f32
    kill_reward: f32
    health_reward: f32
    power_reward: f32
    spots: Array[Spot]  # those with the fewest cells to choose from come first
    tastes: Array[Taste]  # by style of the bot


def make_rules(config: Config, split: int) -> Rules:
    spots = _spots(config)
    rules = allocate(Rules, spots=len(spots), tastes=len(TASTES))
    levels = range(1, MAX_LEVEL + 1)
    health, power = zip(*(_gain(config.effects, k, n) for k in Kind for n in levels), strict=True)
    plain = ("width", "height", "sight", "step_limit", "shuffle_turns", "health", "power")
    load(
        rules,
        {
            **{key: getattr(config, key) for key in plain},
            **dict(config.zone),
            **{f"{term}_reward": weight for term, weight in config.rewards},
            "stride": config.width + 2 * config.sight,
            "split": ANY if listed(config.heroes) or listed(config.consumables) else split,
            "food": config.consumable_count,
            "regrowth": config.regrowth,
            "odds": [getattr(config.odds, kind.name.lower()) for kind in Kind],
            "health_gain": health,
            "power_gain": power,
            "health_shown": _shown(health),
            "power_shown": _shown(power),
            "upset": 2 * max(power),
            "mushroom_health": config.effects.mushroom_health,
            "beer_power": config.effects.beer_power,
            "spots": spots,
            "tastes": list(TASTES.values()),
        },
    )
    return rules


def _gain(effects: Effects, kind: Kind, level: int) -> tuple[int, int]:
    """To health, and to power."""
    return {
        Kind.BROCCOLI: (effects.broccoli_health * level, 0),
        Kind.ORANGE: (effects.orange_health * level, effects.orange_power * level),
        Kind.RICE: (0, effects.rice_power * level),
        Kind.PIZZA: (0, effects.pizza_power),
        Kind.MUSHROOM: (-effects.mushroom_health * level, 0),
        Kind.BEER: (0, -effects.beer_power * level),
    }[kind]


def _shown(gains: tuple[int, ...]) -> list[float]:
    """Food runs from 0 to 1, and poison from -0.5 to -1, so that the mildest still stands out."""
    return [
        gain / max(gains) if gain > 0 else gain and -0.5 - 0.5 * gain / min(gains) for gain in gains
    ]


def _spots(config: Config) -> list[dict[str, int]]:
    heroes = listed(config.heroes) or [HeroEntry()] * count_of(config.heroes)
    spots = [_spot(entry, seat) for seat, entry in enumerate(heroes)]
    spots += [_spot(entry, ANY) for entry in listed(config.consumables)]
    return sorted(spots, key=lambda spot: (spot["x"] == ANY, spot["y"] == ANY))


def _spot(entry: HeroEntry | ConsumableEntry, seat: int) -> dict[str, int]:
    given = {key: value for key, value in entry if value is not None and key != "name"}
    if "kind" in given:
        given["kind"] = Kind[given["kind"].upper()]
    return dict.fromkeys(Spot.__annotations__, ANY) | given | {"seat": seat}
