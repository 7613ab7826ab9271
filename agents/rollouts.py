"""The steps of one rollout. Only seats that are in the game are kept, so the dead teach nothing."""

from collections.abc import Iterator

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples

from ..core.errors import InputError
from ..core.game import Plan

MAX_BYTES = 8 << 30


class Rollout:
    """Stands in for SB3's buffer, which needs a step from every seat at every moment.

    The wide arrays hold one sample after another. Those that advantages are worked out from are
    by moment and row, and `taken` says which of their places are samples.
    """

    def __init__(self, plan: Plan, horizon: int, rows: int, rng: np.random.Generator) -> None:
        most = horizon * rows
        if most * plan.layout.size * 4 > MAX_BYTES:
            raise InputError(
                f"A rollout of {most:,} observations is past the limit of {MAX_BYTES >> 30} GiB. "
                "Lower ppo.envs or ppo.horizon."
            )
        self.observations = np.empty((most, plan.layout.size), np.float32)
        self.masks = np.empty((most, sum(plan.choices)), np.int8)
        self.actions = np.empty((most, len(plan.choices)), np.int64)
        self.log_probabilities = np.empty(most, np.float32)
        self.size = 0
        self.taken = np.zeros((horizon, rows), np.bool_)
        self.goes_on = np.zeros((horizon, rows), np.bool_)
        self.rewards = np.zeros((horizon, rows), np.float32)
        self.estimates = np.zeros((horizon + 1, rows), np.float32)
        self.tails = np.zeros((horizon, rows), np.float32)  # the value where a step limit cut in
        self.values = self.returns = self.advantages = np.empty(0, np.float32)
        self._rng = rng

    def clear(self) -> None:
        self.size = 0
        for array in (self.taken, self.goes_on, self.rewards, self.estimates, self.tails):
            array.fill(0)

    def add(
        self, moment: int, rows: np.ndarray, observations: np.ndarray, masks: np.ndarray
    ) -> slice:
        """Keeps what `rows` see, and returns the samples' place in the wide arrays."""
        place = slice(self.size, self.size + len(rows))
        # With any other mode, NumPy copies twice.
        observations.take(rows, 0, self.observations[place], mode="clip")
        masks.take(rows, 0, self.masks[place], mode="clip")
        self.taken[moment, rows] = True
        self.size = place.stop
        return place

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        ahead = np.where(self.goes_on, self.estimates[1:], self.tails)
        advantages = self.rewards + gamma * ahead - self.estimates[:-1]
        for moment in reversed(range(len(advantages) - 1)):
            advantages[moment] += gamma * gae_lambda * self.goes_on[moment] * advantages[moment + 1]
        self.advantages, self.values = advantages[self.taken], self.estimates[:-1][self.taken]
        self.returns = self.advantages + self.values

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """Every sample once, in even batches of about `batch_size`."""
        arrays = (
            *(self.observations, self.actions, self.values, self.log_probabilities),
            *(self.advantages, self.returns, self.masks.view(np.bool_)),
        )
        order = self._rng.permutation(self.size)
        for chosen in np.array_split(order, max(1, self.size // batch_size)):
            yield MaskableRolloutBufferSamples(*(torch.from_numpy(a[chosen]) for a in arrays))
