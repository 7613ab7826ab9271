"""Gives each seat of each episode an id, by which a policy can keep its memory."""

import threading

import numpy as np

from ...core.engine.engine import Engine

NO_ID = -1

_lock = threading.Lock()
_next_shared_game = 1 << 40  # far above the games of any evaluation, which count from 0


class SeatIds:
    """Notices new episodes by itself, so that a reset or `set_state` need not tell it.

    With `first_game`, games are numbered from there. Otherwise they are numbered across the whole
    process, because one policy may sit in many envs.
    """

    def __init__(self, games: int, seats: int, first_game: int | None = None) -> None:
        self._next_game = first_game
        self._games = np.full(games, NO_ID, np.int64)  # the number of each env's episode
        self._seeds, self._steps = np.zeros((2, games), np.int64)
        self._holders = np.full((games, seats), NO_ID)  # who has been asked for each seat

    def update(self, engine: Engine) -> list[tuple[int, np.ndarray]]:
        """Call before asking. Returns the ids that have finished, by the player that had them."""
        seeds, steps = engine.episodes["seed"], engine.episodes["steps"]
        new = (seeds != self._seeds) | (steps < self._steps) | (steps == 0) | (self._games < 0)
        finished = self._release(new[:, None] | ~engine.playing | engine.ended[:, None])
        self._seeds[:], self._steps[:] = seeds, steps
        if new.any():
            self._games[new] = self._numbers(int(new.sum()))
        return finished

    def release_all(self) -> list[tuple[int, np.ndarray]]:
        return self._release(np.True_)

    def take(
        self, player: int, envs: np.ndarray, seats: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The ids of these seats, and whether `player` is being asked for each the first time."""
        starts = self._holders[envs, seats] != player
        self._holders[envs, seats] = player
        return self._ids(envs, seats), starts

    def _ids(self, envs: np.ndarray, seats: np.ndarray) -> np.ndarray:
        return self._games[envs] * self._holders.shape[1] + seats

    def _release(self, over: np.ndarray | np.bool_) -> list[tuple[int, np.ndarray]]:
        envs, seats = np.nonzero(over & (self._holders != NO_ID))
        if not len(envs):
            return []
        holders, ids = self._holders[envs, seats], self._ids(envs, seats)
        self._holders[envs, seats] = NO_ID
        return [(player, ids[holders == player]) for player in np.unique(holders).tolist()]

    def _numbers(self, count: int) -> np.ndarray:
        global _next_shared_game
        if self._next_game is not None:
            first, self._next_game = self._next_game, self._next_game + count
            return np.arange(first, first + count)
        with _lock:
            # An env that came from another process brings that process's numbers.
            first = max(_next_shared_game, int(self._games.max()) + 1)
            _next_shared_game = first + count
        return np.arange(first, first + count)
