"""The steps of one rollout. Seats that have ended give no samples."""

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
    """Stands in for SB3's buffer, which needs a sample from every seat at every step.

    The wide arrays hold one sample after another. Those that advantages are worked out from are
    by step and row, and `taken` says which of their places are samples.
    """

    def __init__(self, network: Network, horizon: int, rows: int, rng: np.random.Generator) -> None:
        most = horizon * rows
        if most * network.input_size * np.dtype(network.input_dtype).itemsize > MAX_BYTES:
            raise InputError(
                f"A rollout of {most:,} observations is past the limit of {MAX_BYTES >> 30} GiB. "
                "Lower ppo.envs or ppo.horizon."
            )
        self.inputs = np.empty((most, network.input_size), network.input_dtype)
        # Sample n's legal cells are those from `cell_ends[n]` up to `cell_ends[n + 1]`.
        self.cell_ends = np.zeros(most + 1, np.int64)
        self.cells = np.empty(0, np.int64)
        self.cell_inputs = np.empty((0, network.cell_size), np.float32)
        self.legal = np.empty((most, sum(network.choices)), np.bool_)
        self.actions = np.empty((most, len(network.choices)), np.int64)
        self.log_probabilities = np.empty(most, np.float32)
        self.size = 0
        self.taken = np.zeros((horizon, rows), np.bool_)
        self.continues = np.zeros((horizon, rows), np.bool_)
        self.rewards = np.zeros((horizon, rows), np.float32)
        self.step_values = np.zeros((horizon + 1, rows), np.float32)
        self.bootstrap_values = np.zeros((horizon, rows), np.float32)  # of truncated episodes
        self.values = self.returns = self.advantages = np.empty(0, np.float32)
        self._rng = rng

    def clear(self) -> None:
        self.size = 0
        self.taken[:] = self.continues[:] = False
        self.rewards[:] = self.step_values[:] = self.bootstrap_values[:] = 0

    def add(self, step: int, rows: np.ndarray, features: Features, legal: Tensor) -> slice:
        """Keeps what `rows` see, and returns the samples' place in the wide arrays."""
        place = slice(self.size, self.size + len(rows))
        self.inputs[place], self.legal[place] = features.inputs.numpy(), legal.numpy()
        if self.cell_inputs.shape[1]:
            self._add_cells(place, features)
        self.taken[step, rows] = True
        self.size = place.stop
        return place

    def _add_cells(self, place: slice, features: Features) -> None:
        first = int(self.cell_ends[place.start])
        last = first + len(features.cells)
        counts = np.bincount(features.rows.numpy(), minlength=len(features.inputs))
        self.cell_ends[1:][place] = first + counts.cumsum()
        if last > len(self.cells):
            self.cells = np.resize(self.cells, 2 * last)
            self.cell_inputs = np.resize(self.cell_inputs, (2 * last, self.cell_inputs.shape[1]))
        self.cells[first:last] = features.cells.numpy()
        self.cell_inputs[first:last] = features.cell_inputs.numpy()

    def features_of(self, chosen: np.ndarray) -> Features:
        firsts = self.cell_ends[chosen]
        counts = self.cell_ends[chosen + 1] - firsts
        rows = np.arange(len(chosen)).repeat(counts)
        kept = np.arange(len(rows)) + (firsts + counts - counts.cumsum()).repeat(counts)
        cells, inputs = _rows(self.cells, kept), _rows(self.cell_inputs, kept)
        return Features(_rows(self.inputs, chosen), torch.from_numpy(rows), cells, inputs)

    def estimate_advantages(self, gamma: float, gae_lambda: float) -> None:
        ahead = np.where(self.continues, self.step_values[1:], self.bootstrap_values)
        advantages = self.rewards + gamma * ahead - self.step_values[:-1]
        for step in reversed(range(len(advantages) - 1)):
            advantages[step] += gamma * gae_lambda * self.continues[step] * advantages[step + 1]
        self.advantages, self.values = advantages[self.taken], self.step_values[:-1][self.taken]
        self.returns = self.advantages + self.values

    def get(self, batch_size: int) -> Iterator[MaskableRolloutBufferSamples]:
        """The samples, shuffled. Those that do not fill a batch are left out of this epoch."""
        arrays = (self.actions, self.values, self.log_probabilities, self.advantages, self.returns)
        order, batch_size = self._rng.permutation(self.size), min(batch_size, self.size)
        for chosen in order[: self.size - self.size % batch_size].reshape(-1, batch_size):
            features: Any = self.features_of(chosen)
            rest = (_rows(array, chosen) for array in (*arrays, self.legal))
            yield MaskableRolloutBufferSamples(features, *rest)


def _rows(array: np.ndarray, chosen: np.ndarray) -> Tensor:
    return torch.from_numpy(array.take(chosen, 0))
