"""Treasure Dungeon's config, and `Rules`: the same numbers as the compiled rules read them."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from ...core.compile.packing import Packed, pack, setting
from ...core.compile.records import Array, Record, i16, i32
from ...core.config import Settings
from .state import CONTENTS, MAX_ROOMS

MIN_ROOMS = 8
MAX_WOUNDS = 8
MAX_PREPARATION = 7
ODDS_TURNS = 48  # the bot computes the odds of a fight for up to this many turns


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
    weight: _Weight = setting("How often a generated room has one")
    points: _PointSpan = setting("`[least, most]`, or one number")


class Monster(Settings):
    weight: _Weight = setting("How often a generated room has one")
    strength: _PointSpan = setting(
        "`[least, most]`, or one number. It is also the points for beating it"
    )
    wounds: int = setting("The strikes that must win to beat it", ge=1, le=MAX_WOUNDS)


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
    winding: int = setting(
        "Per cent of rooms dug on from the newest, which makes corridors", ge=0, le=90
    )
    loops: int = setting("Per cent of shared walls that get a door they do not need", ge=0, le=100)
    empty: _Weight = setting("The weight of an empty room")


class Rewards(Settings):
    point: _Reward = setting("For each point, as it is won")
    lost_point: _Reward = setting("For each point in hand when the torch goes out")
    turn: _Reward = setting("For each turn")
    escape: _Reward = setting("For getting out")


class Bot(Settings):
    """What the scripted bot takes things to be worth under a torch, in points."""

    search_turn: _Weight = setting(
        "The points that the bot takes a turn to be worth, until it has found the exit", 8
    )
    urgency: _Weight = setting("Added to that, little by little, as the torch burns down", 0)
    opening: _Weight = setting("Likewise each side of a room that is blank on its map", 10)
    turn: _Weight = setting("A turn, once it has found the exit", 3)
    exit_step: _Weight = setting("Each step that a room lies from the exit", 2)
    late_opening: _Weight = setting(
        "Each blank side after that, for each of up to three spare turns", 1
    )


class Config(Settings):
    rooms: _RoomSpan = setting("The size of a generated dungeon: `[fewest, most]`, or one number")
    torch: int = setting("Turns in which to get out. 0 is no clock", ge=0, le=1_000_000)
    steps_per_room: int = setting(
        "With no torch, an episode is truncated after this many steps for each room", ge=1, le=1000
    )
    might: Annotated[
        tuple[Annotated[int, Field(ge=1, le=100_000, strict=True)], ...],
        Field(min_length=2, max_length=MAX_PREPARATION + 1),
        AfterValidator(_rising),
    ] = setting("A strike's, after 0, 1, 2, ... turns of preparing: 2 to 8 rising numbers")
    generator: Generator
    chests: Chests
    monsters: Monsters
    rewards: Rewards
    bot: Bot = Bot()


class ContentRules(Record):
    """The numbers of one `Content`."""

    weight: i32
    threshold: i32  # the sum of the weights up to and including this one
    least: i32  # points or strength
    most: i32
    wounds: i32  # 0 for all but monsters


class BotEstimates(Record):
    """Averages over the config's chests and monsters. Only the bot reads them."""

    chest_points: i32  # each of these three is a mean
    monster_points: i32
    fight_tenths: i32  # how long a fight lasts, in tenths of a turn
    # By turns allowed: the chance of beating an unknown monster, and the points to expect of it.
    win_chance: Annotated[Array[i32], ODDS_TURNS]
    win_points: Annotated[Array[i32], ODDS_TURNS]


class Position(Record):
    x: i16
    y: i16


class Rules(Packed):
    settings = Config
    most_preparation: i32
    contents: Annotated[Array[ContentRules], CONTENTS]
    side: i32  # of the generator's square grid, its border included
    split: i32
    estimates: BotEstimates
    positions: Array[Position]  # of a file's rooms; a generated room has its own x and y


def rules_of(config: Config, split: int, positions: Sequence[tuple[int, int]]) -> Rules:
    """`split` is an index in `SPLITS`. The bot's `estimates` are left at 0."""
    contents = [
        (config.generator.empty, 0, 0, 0),
        *((chest.weight, *chest.points, 0) for _, chest in config.chests),
        *((monster.weight, *monster.strength, monster.wounds) for _, monster in config.monsters),
    ]
    thresholds = accumulate(weight for weight, *_ in contents)
    return pack(
        Rules,
        config,
        most_preparation=len(config.might) - 1,
        contents=[
            ContentRules(weight=weight, threshold=threshold, least=least, most=most, wounds=wounds)
            for (weight, least, most, wounds), threshold in zip(contents, thresholds, strict=True)
        ],
        side=math.isqrt(2 * config.rooms[1]) + 3,  # the rooms fill less than half of it
        split=split,
        positions=[{"x": x, "y": y} for x, y in positions],
    )
