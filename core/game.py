"""What a game gives the core: its records, its rules and how to set it up."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from .layout import Layout
from .records import Array, Record


class Status(IntEnum):
    """Where one seat stands. Once it has left `PLAYING` it never returns."""

    PLAYING = 0
    TERMINATED = 1
    TRUNCATED = 2


@dataclass(frozen=True)
class Plan:
    """A config and a level, made ready for the kernels."""

    rules: Record  # every number that the rules read; they never write it
    blank: Record  # the state before `start`: zeros, with its arrays allocated
    layout: Layout
    choices: tuple[int, ...]  # how many values each head of an action has
    seats: tuple[str, ...] = ("player",)  # where there are several, each is `<role>_<number>`
    ticks: int = 1  # what `step` gets as `ticks`, unless the caller chooses
    overview: Layout | None = None  # of what the `overview` hook writes


@dataclass(frozen=True, eq=False)
class Observer:
    """A game's observation for `hints=False`: only what a seat perceives now."""

    # (setup) -> the parts of the observation, with every channel named
    layout: Callable[[Any], Layout]
    # A rule, (state, rules, seat, out): as `Game.observe`.
    observe: Callable[[Any, Any, int, Array[float]], None]


@dataclass(frozen=True, eq=False)
class Painter:
    """A game's picture for `observation="pixels"`."""

    # (setup) -> height and width in pixels, each from 64 to 160
    size: Callable[[Any], tuple[int, int]]
    # (setup) -> the tiles that `paint` copies from: uint8, flat, the same on every machine
    tiles: Callable[[Any], np.ndarray]
    # A rule, (state, rules, seat, hints, tiles, out): writes every byte of `out`, which arrives
    # dirty and is height x width x 3. Both arrays are `Array[u8]`.
    paint: Callable[[Any, Any, int, bool, Array[int], Array[int]], None]


@dataclass(frozen=True, eq=False)
class Game:
    """One game. Each hook from `start` to `bot` is a `@rule` whose first arguments are the state
    and the rule table. Only `start` and `step` may write to the state."""

    name: str  # as on the command line
    title: str
    version: int  # as in the env id; new behaviour is a new version
    folder: Path  # holds game.toml and levels/

    config: type[BaseModel]
    # (data, source, config): a level from plain data, or InputError naming `source` and the place.
    # Its `model_dump(mode="json", by_alias=True)` must parse to the same level.
    parse_level: Callable[[dict[str, Any], object, Any], BaseModel]
    # (config, level or None for generated ones, index in SPLITS)
    prepare: Callable[[Any, Any, int], Plan]
    state: type[Record]
    rules: type[Record]

    # (seed): deals a game into a blank state.
    start: Callable[[Any, Any, int], None]
    # (actions, ticks, rewards, illegal): `actions` has each seat's heads in turn, all within
    # `choices`. The last two have a zeroed item for each seat.
    step: Callable[[Any, Any, Array[int], int, Array[float], Array[bool]], None]
    # (seat) -> Status
    status: Callable[[Any, Any, int], int]
    # (seat, out): writes every item of `out`, which arrives dirty, within [-1, 1].
    observe: Callable[[Any, Any, int, Array[float]], None]
    # (seat, out): writes 0 or 1 to every item, heads end to end. Each head has a legal value.
    mask: Callable[[Any, Any, int, Array[int]], None]
    # (seat, out): writes the score, then each milestone.
    report: Callable[[Any, Any, int, Array[float]], None]
    # (seat, index in `styles`, stream, out): writes the scripted action's heads.
    bot: Callable[[Any, Any, int, int, Any, Array[int]], None]

    # (state, setup, seat or None for everything): the game as plain JSON data.
    describe: Callable[[Any, Any, int | None], dict[str, Any]]
    milestones: tuple[str, ...]
    styles: tuple[str, ...] = ("scripted",)  # the bot's ways of playing; the first is its best

    unassisted: Observer | None = None
    pixels: Painter | None = None
    # Plain Python, (state, setup): raises ValueError for a state from a file that the rules could
    # not run safely, such as one with a count larger than its array.
    check_state: Callable[[Any, Any], None] | None = None

    # Rules for a game of several seats.
    # (out): the whole game, as `state()` gives it. Writes every item of `out`, within [-1, 1].
    overview: Callable[[Any, Any, Array[float]], None] | None = None
    # () -> the seat whose turn it is, where seats take turns. A tick is then one turn, and a step
    # stops at the end of the round. Without this hook, all seats move at once.
    mover: Callable[[Any, Any], int] | None = None
    # (setup, seed, a seat's score and milestones): more figures about an episode, too slow for
    # the stepping path. `playfield eval` averages each over the episodes that have it.
    figures: Callable[[Any, int, dict[str, float]], dict[str, float]] | None = None
