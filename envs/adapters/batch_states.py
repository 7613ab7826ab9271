"""Saves, restores and copies the games of a vector env or a batch, and plays them forward."""

from functools import cache
from typing import Any

import numpy as np

from ...core import providers
from ...core.arguments import SEED_LIMIT, whole_number
from ...core.engine.copies import check_snapshot, copy_games, hidden_seat, reseed_games
from ...core.engine.engine import Engine
from ...core.engine.match import Match
from ...core.engine.rollouts import roll_out
from ...core.errors import InputError
from ...core.files.snapshots import Snapshot
from ...core.setup import Setup, role_of
from ...core.streams import mix
from ..seating.opponents import Opponent
from ..seating.seating import Seating
from .base import EnvBase

SEEDINGS = ("independent", "consecutive")

_SLOT_SEEDS = -13  # keeps these hashes apart from all else that is made from a seed


class BatchStates(EnvBase):
    engine: Engine
    seeding: str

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
        redraw_hidden: bool | str | None = None,
    ) -> None:
        """Puts a snapshot into some envs. Call `observe` for the new observations.

        Args:
            state: From any env's `get_state`, or from `Snapshot.load`.
            envs: An index, a list of them, or bools shaped (env,). The default is all.
            reseed: With a seed, each of `envs` gets new rolls, from a seed as `seeding` says.
            redraw_hidden: Whether `reseed` also draws anew all that the seat cannot know. It does
                by default. Where you play several seats it does not, unless this names a seat.
        """
        engine, targets = self.engine, self._indexes(envs)
        seat = hidden_seat(engine, reseed, redraw_hidden)
        check_snapshot(engine, state)
        if not engine.started and len(targets) < engine.count:
            raise RuntimeError("Reset every env before setting the state of only some.")
        spare = self._spare_for(state.setup)
        spare.set_state(state)
        if not engine.started:  # then no reset has given each env a series of seeds
            first = spare.seed if reseed is None else int(reseed)
            engine.draws["seed"].view(np.uint64)[:] = self._spread_seed(first, engine.count)
        copy_games(spare.engine, 0, engine, targets)
        if engine.pool.draws:
            engine.draws["index"][targets] = engine.pool.index_of(state.setup, spare.seed)
        self._after_copying(targets, reseed, seat)

    def copy_state(
        self,
        source: int,
        envs: Any,
        reseed: int | None = None,
        redraw_hidden: bool | str | None = None,
    ) -> None:
        """Makes `envs` copies of env number `source`. The other arguments are as in `set_state`."""
        engine, targets = self.engine, self._indexes(envs)
        source = whole_number("source", source, 0, engine.count - 1)
        seat = hidden_seat(engine, reseed, redraw_hidden)
        copy_games(engine, source, engine, targets)
        self._after_copying(targets, reseed, seat)

    def rollout(self, agent: Opponent | None = None, steps: int | None = None) -> np.ndarray:
        """Lets an agent play every game on. No game restarts.

        Args:
            agent: As one member of `opponents`, such as `random` or `pretrained`. The default is
                the bot. It plays the caller's seats, and the opponents keep theirs.
            steps: The most steps to play. The default is to the end.

        Returns:
            The scores, shaped (env,), or (env, seat) in a batch. NaN where a seat plays on.
        """
        engine, opponents = self.engine, self._seating
        engine.require_started()
        steps = None if steps is None else whole_number("steps", steps, 0, 10**18)
        if opponents:
            opponents.draw(engine)
        own = slice(None) if engine.seat is None else engine.seat
        usual = engine.drivers.copy()
        stand_in = self._stand_in(engine.setup.game.best_bot if agent is None else agent)
        drivers = usual.copy()
        drivers[:, own] = engine.drivers[:, own]
        engine.drive(usual)
        self._games_changed(np.arange(engine.count))
        seatings = (it for it in (stand_in, opponents) if it and it.has_policies)
        roll_out(engine, drivers, steps, [it.act for it in seatings])
        stand_in.finish()
        scores = np.where(engine.playing, np.nan, engine.reports[..., 0].astype(np.float64))[:, own]
        return self._own_scores(scores) if self._has_team_score else scores

    def _stand_in(self, agent: Opponent) -> Seating:
        """Gives the caller's seats to `agent`, and so sets the engine's drivers."""
        engine, setup = self.engine, self.engine.setup
        pool_for = cache(lambda role: [providers.find_player(agent, setup, role)])
        seats = enumerate(map(role_of, setup.plan.seats))
        return Seating(
            engine, [pool_for(role) if engine.seat in (None, at) else [None] for at, role in seats]
        )

    def _own_scores(self, team_scores: np.ndarray) -> np.ndarray:
        """What the caller's seat achieved itself, in each env where it has ended."""
        engine, scores = self.engine, team_scores.copy()
        assert engine.seat is not None
        for env in np.flatnonzero(~engine.playing[:, engine.seat]).tolist():
            scores[env] = self._own_score(env, engine.report(env, engine.seat))
        return scores

    @property
    def _engine(self) -> Engine:
        return self.engine

    def _games_changed(self, envs: np.ndarray) -> None:
        """Forgets what the env remembers about these games."""

    def _spare_for(self, setup: Setup) -> Match:
        if self._spare is None or self._spare.setup is not setup:
            self._spare = Match(setup, self.engine.seat)
        return self._spare

    def _spread_seed(self, seed: int, count: int) -> list[int]:
        """A seed for each of `count` envs."""
        if self.seeding == "consecutive":
            return [(seed + env) % SEED_LIMIT for env in range(count)]
        key = mix(seed, _SLOT_SEEDS)
        return [mix(key, env) % SEED_LIMIT for env in range(count)]

    def _after_copying(self, envs: np.ndarray, reseed: int | None, seat: int | None) -> None:
        self.engine.draws["has_seed"][envs] = True  # so that each env's later episodes stay its own
        if reseed is not None:
            seeds = np.array(self._spread_seed(int(reseed), len(envs)), np.uint64)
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
