"""What a game gives the core: its records, its rules and how to set it up."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import EnumMeta, IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel

from . import hooks
from .compile.records import Record
from .observe.layout import Layout

if TYPE_CHECKING:
    from .setup import Setup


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
    choices: tuple[Any, ...]  # how many values each head of an action has; an enum is counted
    seats: tuple[str, ...] = ("player",)  # where there are several, each is `<role>_<number>`
    ticks: int = 1  # what `step` gets as `ticks`, unless the caller chooses
    overview: Layout | None = None  # of what the `overview` hook writes
    steps_per_second: float = 10  # at which a video of its steps is played
    team_size: int = 1  # where all seats have one role: so many in a row win or lose together

    def __post_init__(self) -> None:
        counts = tuple(len(it) if isinstance(it, EnumMeta) else it for it in self.choices)
        object.__setattr__(self, "choices", counts)


@dataclass(frozen=True, eq=False)
class Observer:
    """A game's observation for `hints=False`: only what a seat perceives now."""

    layout: Callable[["Setup"], Layout]  # with every channel named
    observe: hooks.Observe


@dataclass(frozen=True, eq=False)
class Painter:
    """A game's picture for `observation="pixels"`."""

    size: Callable[["Setup"], tuple[int, int]]  # height and width, each from 64 to 160 pixels
    tiles: Callable[["Setup"], np.ndarray]  # for `paint`: uint8, flat, the same on every machine
    paint: hooks.Paint


@dataclass(frozen=True, eq=False)
class Prefetcher:
    """Makes a large batch faster, for a game whose state is more than about 2 KiB."""

    wanted: hooks.Wanted
    step: hooks.PrefetchingStep  # the engine calls it in place of the game's `step`


@dataclass(frozen=True, eq=False)
class Game:
    """One game. `hooks` gives the arguments of each function, and what it must do."""

    name: str  # as on the command line
    title: str
    version: int  # as in the env id; new behaviour is a new version
    folder: Path  # holds game.toml and levels/

    config: type[BaseModel]
    parse_level: hooks.ParseLevel
    prepare: hooks.Prepare
    state: type[Record]
    rules: type[Record]

    start: hooks.Start
    step: hooks.Step
    status: hooks.SeatStatus
    observe: hooks.Observe
    mask: hooks.Mask
    report: hooks.Report
    bot: hooks.Bot

    describe: hooks.Describe
    milestones: tuple[str, ...]  # what `report` writes after the score: see `milestones_of`
    styles: tuple[str, ...] = ("scripted",)  # the bot's ways of playing; the first is its best

    unassisted: Observer | None = None
    pixels: Painter | None = None
    redraw_hidden: hooks.Redraw | None = None
    hold: hooks.Hold | None = None  # for a game played in real time
    check_state: hooks.CheckState | None = None
    # One for each change of the state's fields since the game was released, oldest first.
    migrations: tuple[hooks.Migration, ...] = ()

    overview: hooks.Overview | None = None  # for a game of several seats
    # Where seats take turns. A tick is then one turn, and a step stops at the end of the round.
    # Without this hook, all seats move at once.
    mover: hooks.Mover | None = None
    figures: hooks.Figures | None = None
    own_score: hooks.OwnScore | None = None  # where a side has several seats
    is_idle: hooks.IsIdle | None = None  # likewise

    prefetcher: Prefetcher | None = None  # it only adds speed

    @property
    def best_bot(self) -> str:
        """The style that plays wherever no other is named."""
        return self.styles[0]
