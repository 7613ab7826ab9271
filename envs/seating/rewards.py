"""Tells policies the rewards that their actions earned."""

from typing import Any

import numpy as np

from .policy import Policy, Request


def takes_rewards(policy: Policy) -> bool:
    return type(policy).reward is not Policy.reward


class OwedRewards:
    """The rows that policies were last asked for."""

    def __init__(self) -> None:
        self._rows: list[tuple[Policy, np.ndarray, np.ndarray, np.ndarray]] = []
        self._engine: Any = None
        self._moments: Any = None  # each env's seed and step, when it was last paid

    def add(self, policy: Policy, request: Request) -> None:
        if takes_rewards(policy):
            self._rows.append((policy, request.envs, request.seats, request.ids))
            self._engine = request.engine
            self._moments = request.engine.episodes[["seed", "steps"]].copy()

    def pay(self, rewards: np.ndarray | None = None) -> None:
        """For the games that have moved on. `rewards` is by env and seat: the last step's."""
        if not self._rows:
            return
        now = self._engine.episodes[["seed", "steps"]].copy()
        moved, self._moments = now != self._moments, now
        earned = self._engine.rewards if rewards is None else rewards
        for policy, envs, seats, ids in self._rows:
            if (rows := moved[envs]).any():
                policy.reward(ids[rows], earned[envs[rows], seats[rows]])

    def clear(self) -> None:
        self._rows = []
