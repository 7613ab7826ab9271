"""Saves, restores and copies the games of a vector env or a batch, and plays them forward."""

from typing import Any

import numpy as np

from ...core.arguments import whole_number
from ...core.engine.copies import check_snapshot, copy_games, hidden_seat, reseed_games
from ...core.engine.engine import Engine
from ...core.engine.match import Match
from ...core.engine.rollouts import roll_out
from ...core.errors import InputError
from ...core.files.snapshots import Snapshot
from ...core.setup import Setup
from ..seating.seating import Seating
from .base import EnvBase


class BatchStates(EnvBase):
    engine: Engine
    opponents: Seating | None = None

    _spare: Match | None = None  # snapshots pass through it, so they are those of a single env

    def get_state(self, env: int) -> Snapshot:
        """This moment of env number `env`, as a single env's `get_state` would give it."""
        engine = self.engine
        env = whole_number("env", env, 0, engine.count - 1)
        spare = self._spare_for(engine.setup_of(env))
        copy_games(engine, env, spare.engine, [0])
        return spare.get_state()

    def set_state(
        self,
        state: Snapshot,
        envs: Any = None,
        reseed: int | None = None,
        redraw_hidden: bool | str = False,
    ) -> None:
        """Puts a snapshot into some envs. Call `observe` for the new observations.

        Args:
            state: From any env's `get_state`, or from `Snapshot.load`.
            envs: An index, a list of them, or bools shaped (env,). The default is all.
            reseed: With a seed, the i-th of `envs` gets new rolls from the seed `reseed + i`.
            redraw_hidden: With `reseed`, also draws anew all that the seat cannot know. In a batch
                of several seats, pass a seat's name in place of True.
        """
        engine, targets = self.engine, self._indexes(envs)
        seat = hidden_seat(engine, reseed, redraw_hidden)
        check_snapshot(engine, state)
        if not engine.started and len(targets) < engine.count:
            raise RuntimeError("Reset every env before setting the state of only some.")
        spare = self._spare_for(state.setup)
        spare.set_state(state)
        copy_games(spare.engine, 0, engine, targets)
        if engine.pool.draws:
            engine.draws["index"][targets] = engine.pool.index_of(state.setup, spare.seed)
        self._reseed(targets, reseed, seat)

    def copy_state(
        self, source: int, envs: Any, reseed: int | None = None, redraw_hidden: bool | str = False
    ) -> None:
        """Makes `envs` copies of env number `source`. The other arguments are as in `set_state`."""
        engine, targets = self.engine, self._indexes(envs)
        source = whole_number("source", source, 0, engine.count - 1)
        seat = hidden_seat(engine, reseed, redraw_hidden)
        copy_games(engine, source, engine, targets)
        self._reseed(targets, reseed, seat)

    def rollout(self, agent: str | None = None, steps: int | None = None) -> np.ndarray:
        """Lets a built-in agent play every game on, without observing. No game restarts.

        Args:
            agent: `random` or a style of the bot. The default is its best, `scripted`. It plays
                the caller's seats, and the opponents keep theirs.
            steps: The most steps to play. The default is to the end.

        Returns:
            The scores, shaped (env,), or (env, seat) in a batch. NaN where a seat plays on.
        """
        engine, opponents = self.engine, self.opponents
        engine.require_started()
        steps = None if steps is None else whole_number("steps", steps, 0, 10**18)
        driver = engine.driver_of(engine.setup.game.styles[0] if agent is None else agent)
        if opponents:
            opponents.draw(engine)
        own = slice(None) if engine.seat is None else engine.seat
        drivers = engine.drivers.copy()
        drivers[:, own] = driver
        self._games_changed(np.arange(engine.count))
        before_step = opponents.act if opponents and opponents.has_policies else None
        roll_out(engine, drivers, steps, before_step)
        return np.where(engine.playing, np.nan, engine.reports[..., 0].astype(np.float64))[:, own]

    @property
    def _engine(self) -> Engine:
        return self.engine

    def _games_changed(self, envs: np.ndarray) -> None:
        """Forgets what the env remembers about these games."""

    def _spare_for(self, setup: Setup) -> Match:
        if self._spare is None or self._spare.setup is not setup:
            self._spare = Match(setup, self.engine.seat)
        return self._spare

    def _reseed(self, envs: np.ndarray, reseed: int | None, seat: int | None) -> None:
        if reseed is not None:
            seeds = np.arange(len(envs), dtype=np.uint64) + np.uint64(reseed)
            reseed_games(self.engine, envs, seeds, seat)
        self._games_changed(envs)

    def _indexes(self, envs: Any) -> np.ndarray:
        count = self.engine.count
        if envs is None:
            return np.arange(count)
        given = np.atleast_1d(envs)
        if given.dtype == np.bool_ and given.shape == (count,):
            return np.flatnonzero(given)
        if given.ndim > 1 or (given.size and given.dtype.kind not in "iu"):
            raise InputError(f"envs must be indexes of envs, or {count} bools, not {envs!r:.60}.")
        if (outside := (given < 0) | (given >= count)).any():
            raise InputError(f"There is no env {given[outside][0]}: they are 0 to {count - 1}.")
        indexes = given.astype(np.int64)
        if (times := np.bincount(indexes, minlength=1)).max() > 1:
            raise InputError(f"envs has the env {times.argmax()} more than once.")
        return indexes
