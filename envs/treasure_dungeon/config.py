"""Treasure Dungeon's settings, checked, and the table that carries them to the rules."""

import math
from itertools import accumulate, pairwise
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from ...core.config import Settings
from ...core.records import Array, Record, f32, i32
from .state import CONTENTS, MAX_ROOMS

MIN_ROOMS = 8
MAX_WOUNDS = 8
MAX_PREPARATION = 7
FORESIGHT = 48  # the bot works out the odds of a fight for up to this many turns


def _number_as_span(value: Any) -> Any:
    return (value, value) if isinstance(value, int) else value


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if span[0] > span[1]:
        raise ValueError(f"should be [least, most], not {list(span)}")
    return span


def _rising(values: tuple[int, ...]) -> tuple[int, ...]:
    if any(later <= earlier for earlier, later in pairwise(values)):
        raise ValueError(f"each number should be greater than the last, unlike {list(values)}")
    return values


_Points = Annotated[int, Field(ge=1, le=1000, strict=True)]
_Rooms = Annotated[int, Field(ge=MIN_ROOMS, le=MAX_ROOMS, strict=True)]
_PointSpan = Annotated[
    tuple[_Points, _Points], BeforeValidator(_number_as_span), AfterValidator(_in_order)
]
_RoomSpan = Annotated[
    tuple[_Rooms, _Rooms], BeforeValidator(_number_as_span), AfterValidator(_in_order)
]
_Weight = Annotated[int, Field(ge=0, le=10_000)]
_Reward = Annotated[float, Field(ge=-1000, le=1000)]


class Chest(Settings):
    weight: _Weight
    points: _PointSpan


class Monster(Settings):
    weight: _Weight
    strength: _PointSpan
    wounds: Annotated[int, Field(ge=1, le=MAX_WOUNDS)]


class Chests(Settings):
    common: Chest
    rare: Chest
    legendary: Chest


class Monsters(Settings):
    common: Monster
    champion: Monster
    boss: Monster
    legendary: Monster


class Generator(Settings):
    winding: Annotated[int, Field(ge=0, le=90)]
    loops: Annotated[int, Field(ge=0, le=100)]
    empty: _Weight


class Rewards(Settings):
    point: _Reward
    lost_point: _Reward
    turn: _Reward
    escape: _Reward


class Config(Settings):
    rooms: _RoomSpan
    torch: Annotated[int, Field(ge=0, le=1_000_000)]
    steps_per_room: Annotated[int, Field(ge=1, le=1000)]
    might: Annotated[
        tuple[Annotated[int, Field(ge=1, le=100_000, strict=True)], ...],
        Field(min_length=2, max_length=MAX_PREPARATION + 1),
        AfterValidator(_rising),
    ]
    generator: Generator
    chests: Chests
    monsters: Monsters
    rewards: Rewards


class Prize(Record):
    """The numbers of one `Content`."""

    weight: i32
    threshold: i32  # its weight and those of all before it
    least: i32
    most: i32
    wounds: i32  # 0 for all but monsters


class Lore(Record):
    """What an old hand knows of the odds. Only the bot reads it."""

    chest_points: i32  # the mean, as are the next two
    monster_points: i32
    fight_tenths: i32  # of a turn
    # By turns allowed: the chance of beating an unknown monster, and the points to expect of it.
    win_chance: Annotated[Array[i32], FORESIGHT]
    win_points: Annotated[Array[i32], FORESIGHT]


class Rules(Record):
    torch: i32
    steps_per_room: i32
    most_preparation: i32
    point_reward: f32
    lost_point_reward: f32
    turn_reward: f32
    escape_reward: f32
    might: Annotated[Array[i32], MAX_PREPARATION + 1]
    prizes: Annotated[Array[Prize], CONTENTS]
    fewest_rooms: i32
    most_rooms: i32
    side: i32  # of the generator's square grid, its border included
    winding: i32
    loops: i32
    split: i32
    lore: Lore


def tabulate(config: Config, split: int) -> Rules:
    """The table for `config`, but for its `lore`."""
    kinds = [
        (config.generator.empty, 0, 0, 0),
        *((chest.weight, *chest.points, 0) for _, chest in config.chests),
        *((monster.weight, *monster.strength, monster.wounds) for _, monster in config.monsters),
    ]
    thresholds = accumulate(kind[0] for kind in kinds)
    return Rules(
        torch=config.torch,
        steps_per_room=config.steps_per_room,
        most_preparation=len(config.might) - 1,
        point_reward=config.rewards.point,
        lost_point_reward=config.rewards.lost_point,
        turn_reward=config.rewards.turn,
        escape_reward=config.rewards.escape,
        might=config.might,
        prizes=[
            Prize(weight=weight, threshold=threshold, least=least, most=most, wounds=wounds)
            for (weight, least, most, wounds), threshold in zip(kinds, thresholds, strict=True)
        ],
        fewest_rooms=config.rooms[0],
        most_rooms=config.rooms[1],
        side=math.isqrt(2 * config.rooms[1]) + 3,  # the rooms fill less than half of it
        winding=config.generator.winding,
        loops=config.generator.loops,
        split=split,
    )
