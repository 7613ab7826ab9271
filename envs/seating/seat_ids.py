"""Gives each seat of each episode an id, by which a policy can keep its memory."""

import secrets

import numpy as np

from ...core.engine.engine import Engine

NO_ID = -1

_ID_LIMIT = 1 << 62


class SeatIds:
    """Notices new episodes by itself, so that a reset or `set_state` need not tell it.

    Games get random numbers. So an id tells nothing of the seed, and one policy may sit in many
    envs and processes.
    """

    def __init__(self, games: int, seats: int) -> None:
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
        bits = np.frombuffer(secrets.token_bytes(8 * count), np.int64)
        return bits % (_ID_LIMIT // self._holders.shape[1])
