"""The steps of one rollout. Only seats that are in the game are kept, so the dead teach nothing."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBufferSamples
from torch import Tensor

from ..core.errors import InputError
from .networks import Features, Network

MAX_BYTES = 8 << 30


class Rollout:
    """Stands in for SB3's buffer, which needs a step from every seat at every moment.

    The wide arrays hold one sample after another. Those that advantages are worked out from are
    by moment and row, and `taken` says which of their places are samples.
    """

    def __init__(self, network: Network, horizon: int, rows: int, rng: np.random.Generator) -> None:
        most = horizon * rows
        if most * network.input_size * 4 > MAX_BYTES:
            raise InputError(
                f"A rollout of {most:,} observations is past the limit of {MAX_BYTES >> 30} GiB. "
                "Lower ppo.envs or ppo.horizon."
            )
        self.inputs = np.empty((most, network.input_size), np.float32)
        # Sample n's legal cells are those from `cell_ends[n]` up to `cell_ends[n + 1]`.
        self.cell_ends = np.zeros(most + 1, np.int64)
        self.cells = np.empty(0, np.int64)
        self.features = np.empty((0, network.cell_size), np.float32)
        self.legal = np.empty((most, sum(network.choices)), np.bool_)
        self.actions = np.empty((most, len(network.choices)), np.int64)
        self.log_probabilities = np.empty(most, np.float32)
        self.size = 0
        self.taken = np.zeros((horizon, rows), np.bool_)
        self.goes_on = np.zeros((horizon, rows), np.bool_)
        self.rewards = np.zeros((horizon, rows), np.float32)
        self.estimates = np.zeros((horizon + 1, rows), np.float32)
        self.bootstrap_values = np.zeros(
            (horizon, rows), np.float32
        )  # the value where a step limit cut in
        self.values = self.returns = self.advantages = np.empty(0, np.float32)
        self._rng = rng

    def clear(self) -> None:
        self.size = 0
        for array in (
            self.taken,
            self.goes_on,
            self.rewards,
            self.estimates,
            self.bootstrap_values,
        ):
            array.fill(0)

    def add(self, moment: int, rows: np.ndarray, percept: Features, legal: Tensor) -> slice:
        """Keeps what `rows` see, and returns the samples' place in the wide arrays."""
        place = slice(self.size, self.size + len(rows))
        self.inputs[place], self.legal[place] = percept.inputs.numpy(), legal.numpy()
        if self.features.shape[1]:
            self._add_cells(place, percept)
        self.taken[moment, rows] = True
        self.size = place.stop
        return place

    def _add_cells(self, place: slice, percept: Features) -> None:
        first = int(self.cell_ends[place.start])
        last = first + len(percept.cells)
        counts = np.bincount(percept.rows.numpy(), minlength=len(percept.inputs))
        self.cell_ends[1:][place] = first + counts.cumsum()
        if last > len(self.cells):
            self.cells = np.resize(self.cells, 2 * last)
            self.features = np.resize(self.features, (2 * last, self.features.shape[1]))
        self.cells[first:last] = percept.cells.numpy()
        self.features[first:last] = percept.features.numpy()

    def percept_of(self, chosen: np.ndarray) -> Features:
        firsts = self.cell_ends[chosen]
        counts = self.cell_ends[chosen + 1] - firsts
        rows = np.arange(len(chosen)).repeat(counts)
        kept = np.arange(len(rows)) + (firsts + counts - counts.cumsum()).repeat(counts)
        cells, features = _rows(self.cells, kept), _rows(self.features, kept)
        return Features(_rows(self.inputs, chosen), torch.from_numpy(rows), cells, features)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        ahead = np.where(self.goes_on, self.estimates[1:], self.bootstrap_values)
        advantages = self.rewards + gamma * ahead - self.estimates[:-1]
        for moment in reversed(range(len(advantages) - 1)):
            advantages[moment] += gamma * gae_lambda * self.goes_on[moment] * advantages[moment + 1]
        self.advantages, self.values = advantages[self.taken], self.estimates[:-1][self.taken]
        self.returns = self.advantages + self.values

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """The samples, shuffled. What is left over from whole batches sits this epoch out."""
        arrays = (self.actions, self.values, self.log_probabilities, self.advantages, self.returns)
        order, batch_size = self._rng.permutation(self.size), min(batch_size, self.size)
        for chosen in order[: self.size - self.size % batch_size].reshape(-1, batch_size):
            percept: Any = self.percept_of(chosen)
            rest = (_rows(array, chosen) for array in (*arrays, self.legal))
            yield MaskableRolloutBufferSamples(percept, *rest)


def _rows(array: np.ndarray, chosen: np.ndarray) -> Tensor:
    return torch.from_numpy(array.take(chosen, 0))
