"""Starts, steps and observes games whose states are in the caller's arrays. JAX calls this.

The engine's kernels work on those arrays in place. Nothing about a game is kept between calls.
"""

import ctypes
from functools import lru_cache
from typing import Any, NamedTuple, Unpack

import numpy as np

from ...core.arguments import whole_number
from ...core.compile.records import Extent, as_numpy, bytes_of
from ...core.engine.copies import reseed_games
from ...core.engine.engine import Engine
from ...core.engine.kernels import Batch, Start, Task, decide_kernel
from ...core.engine.passes import block_size
from ...core.engine.threads import spread
from ...core.errors import InputError
from ..seating.lineup import Lineup
from ..seating.opponents import OpponentsSource
from ..seating.roles import seat_for
from . import state_kernels as kernels
from .arguments import EnvArguments
from .base import EnvBase
from .state_kernels import Flag, Kept

ALL_SEATS = "all"

_STEP, _START, _OBSERVE = int(Task.STEP), int(Task.START), int(Task.OBSERVE)


class Observed(NamedTuple):
    """The arrays that a call writes. All have the same leading axes, with a place for each game."""

    states: Any  # it arrives with the states in it
    observations: Any
    masks: Any


class Stepped(NamedTuple):
    """As `Observed`, for a step."""

    states: Any
    observations: Any
    masks: Any
    final_observations: Any  # written only for a game that restarts
    final_masks: Any  # likewise. It is None unless an observation holds its mask.
    flags: Any  # int32 (..., `Flag`)
    numbers: Any  # float32: the reward, and for a seat that ends now its own score and its report


class StateArrays(EnvBase):
    """The arguments are those of `make_jax`."""

    def __init__(
        self,
        game: str,
        role: str | None,
        seat: str | int | None,
        opponents: OpponentsSource,
        threads: int,
        **arguments: Unpack[EnvArguments],
    ) -> None:
        pool = self._read_arguments(game, **arguments)
        if seat == ALL_SEATS and role is not None:
            raise InputError(f"With seat={ALL_SEATS!r} you play every role, so leave out `role`.")
        watched = None if seat == ALL_SEATS else seat_for(pool.setup, role, seat)
        self._threads = whole_number("threads", threads, 1, 1024)
        self.engine = engine = Engine(pool, 1, 1, watched, self.kind)  # only to be asked about
        if watched is not None or opponents is not None:
            self._seat_opponents(opponents)
        if self._seating and self._seating.has_policies:
            raise InputError(
                "In JAX, opponents must be `random` or styles of the bot. To play against a "
                f"network, make the env with seat={ALL_SEATS!r} and choose its actions yourself."
            )
        self.has_team_score = self._has_team_score
        self.reported = ("score", *pool.setup.game.milestones)
        self.state_size = 8 * len(kernels.row_format(pool.setup.game, engine.batch).keys)

    @property
    def _engine(self) -> Engine:
        return self.engine

    def reset(self, out: Observed, seeds: np.ndarray) -> None:
        """Starts a game for each of `seeds`, which is uint32 (..., 2) with the high half first."""
        with self._games_in(out.states) as games:
            engine = games.engine
            as_numpy(engine.batch.starting)[:] = Start.GIVEN_SEED
            engine.draws["seed"] = _joined(seeds)
            engine.advance(games.memory, _START, 0, engine.count, out.observations, out.masks)
            games.store(0, engine.count)

    def observe(self, out: Observed) -> None:
        with self._games_in(out.states) as games:
            engine = games.engine
            games.load(0, engine.count)
            engine.advance(games.memory, _OBSERVE, 0, engine.count, out.observations, out.masks)

    def redraw(self, states: np.ndarray, seeds: np.ndarray, seat: int | None) -> None:
        """Draws new rolls, and all that `seat` cannot know."""
        with self._games_in(states) as games:
            count = games.engine.count
            games.load(0, count)
            reseed_games(games.engine, np.arange(count), _joined(seeds), seat)
            games.store(0, count)

    def step(self, out: Stepped, actions: Any, seeds: Any, limits: Any, restarts: bool) -> None:
        """`seeds` are as in `reset`. `actions`, and the `limits` of steps, are int32."""
        # A kernel takes a memoryview more quickly than an array.
        observations, masks = out.observations.data, out.masks.data
        noted = seeds.data, limits.data, out.flags.data, out.numbers.data

        def step_share(begin: int, end: int) -> None:
            """In blocks, so that each state is fetched into the processor's cache only once."""
            memory, size = games.memory, block_size(self.state_size)
            for first in range(begin, end, size):
                last = min(first + size, end)
                games.load(first, last)
                if games.decide:
                    games.decide(memory, engine.drivers, engine.actions, first, last)
                engine.advance(memory, _STEP, first, last, observations, masks)
                if kernels.note_step(memory, *noted, first, last) and restarts:
                    kernels.copy_ended(memory, observations, out.final_observations, first, last)
                    if out.final_masks is not None:
                        kernels.copy_ended(memory, masks, out.final_masks, first, last)
                    engine.advance(memory, _START, first, last, observations, masks)
                games.store(first, last)

        with self._games_in(out.states) as games:
            engine = games.engine
            if not kernels.take_actions(games.memory, actions):
                engine.checked(actions, out.flags.shape[:-1])  # it raises, and names the action
            if games.seating:  # a game's opponents follow from its seed
                words = out.states.view(np.int64)
                engine.episodes["seed"] = words[..., games.format.kept_at + Kept.SEED].ravel()
                games.seating.draw(engine)
            if engine.threads == 1:
                step_share(0, engine.count)
            else:
                spread(step_share, engine.count, engine.threads)
        if self.has_team_score:
            self._write_own_scores(
                *(it.reshape(engine.count, -1) for it in (out.flags, out.numbers))
            )

    def _write_own_scores(self, flags: np.ndarray, numbers: np.ndarray) -> None:
        own_score, seat = self.engine.setup.game.own_score, self.engine.seat
        assert own_score and seat is not None
        for env in np.flatnonzero(flags[:, Flag.REPORTS]).tolist():
            report = dict(zip(self.reported, numbers[env, 2:].tolist(), strict=True))
            numbers[env, 1] = own_score(self.engine.setups[flags[env, Flag.SETUP]], seat, report)

    def _games_in(self, states: np.ndarray) -> "_Games":
        count = states.size // self.state_size
        idle = _idle_games(self, count)
        try:
            games = idle.pop()
        except IndexError:  # there is none yet, or JAX is making several calls at the same time
            engine = Engine(self.engine.pool, count, self._threads, self.engine.seat, self.kind)
            games = _Games(engine, self._lineup, idle)
        games.attach(states)
        return games


class _Games:
    """An engine whose states lie in the caller's array. After a `with`, it goes back to `idle`."""

    def __init__(self, engine: Engine, lineup: Lineup | None, idle: list["_Games"]) -> None:
        self.engine, self._idle = engine, idle
        self.memory: Any = engine.memory.data
        self.seating = lineup and lineup.seat(engine)
        self.decide = lineup and decide_kernel(engine.setup.game)
        self.format = kernels.row_format(engine.setup.game, engine.batch)
        self._format: Any = bytes_of(self.format).data
        self._extent = Extent.from_buffer(engine.batch, Batch._offsets_["states"])
        engine.batch.state_size = 8 * len(self.format.keys)

    def attach(self, states: np.ndarray) -> None:
        self._states, extent = states.data, self._extent
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._states))
        extent.offset, extent.count = start - ctypes.addressof(extent), states.size

    def load(self, first: int, last: int) -> None:
        if not kernels.load(self.memory, self._format, self._states, first, last):
            raise InputError(
                "This array is not a state of this env. A state may be copied, but not edited, and "
                "it must come from an env with the same game, rules and levels."
            )

    def store(self, first: int, last: int) -> None:
        kernels.store(self.memory, self._format, self._states, first, last)

    def __enter__(self) -> "_Games":
        return self

    def __exit__(self, *error: object) -> None:
        del self._states
        self._idle.append(self)


@lru_cache(maxsize=16)
def _idle_games(env: StateArrays, count: int) -> list[_Games]:
    return []


def _joined(halves: np.ndarray) -> np.ndarray:
    high, low = halves.reshape(-1, 2).astype(np.int64).T
    return high << 32 | low
