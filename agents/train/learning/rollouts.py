"""The samples of one rollout, and the minibatches that are made from them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.compile.compiler import kernel
from ....core.compile.records import Array, f32, i8, i64
from ...networks.features import Features
from ...networks.layers import Past
from ...networks.ops import Tensor
from .torch_ops import TorchOps

UNLABELLED = -1


class Labels(NamedTuple):
    """What a teacher would do in each sample. A search names several actions, and others one."""

    actions: np.ndarray  # int64 (samples, candidates, heads), or `UNLABELLED`
    shares: np.ndarray  # float32 (samples, candidates): the chance that a search gives each

    @staticmethod
    def blank(actions: np.ndarray, candidates: int) -> "Labels":
        """For as many samples and heads as `actions` has."""
        blank = np.full((len(actions), candidates, actions.shape[1]), UNLABELLED)
        return Labels(blank, np.zeros(blank.shape[:2], np.float32))


class Batch(NamedTuple):
    """Each has a row for each sample."""

    features: Features
    past: Past | None
    masks: np.ndarray
    actions: np.ndarray
    labels: Labels
    log_probabilities: Tensor  # of the actions, when they were drawn
    advantages: Tensor
    returns: Tensor


@dataclass
class Rollout:
    """A sample for each step of each of the learner's seats, in order of time.

    A seat that has ended gives none. A slot is one seat of one env.
    """

    ops: TorchOps
    features: Features  # on the device. All else is in NumPy
    steps: np.ndarray  # int64: when in the rollout
    slots: np.ndarray  # int64
    masks: np.ndarray
    actions: np.ndarray
    labels: Labels
    log_probabilities: np.ndarray
    values: np.ndarray
    advantages: np.ndarray
    continues: np.ndarray  # bool: false on the last step of an episode
    memories: np.ndarray | None  # (slots, width), as they were before the first step

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def explained_variance(self) -> float:
        """Of the returns, by the values."""
        return float(1 - self.advantages.var() / ((self.advantages + self.values).var() + 1e-8))

    @property
    def most_batches(self) -> int:
        """With memory, all the steps of a slot go into the same batch."""
        return len(self) if self.memories is None else len(np.unique(self.slots))

    def batches(self, count: int, rng: np.random.Generator) -> Iterator[Batch]:
        """All the samples, shuffled into `count` batches."""
        if self.memories is None:
            for chosen in np.array_split(rng.permutation(len(self)), count):
                yield self._batch(np.sort(chosen), None)  # memory is read more quickly in order
            return
        for slots in np.array_split(rng.permutation(np.unique(self.slots)), count):
            yield self._sequences(slots, self.memories)

    def _sequences(self, slots: np.ndarray, memories: np.ndarray) -> Batch:
        columns = np.full(len(memories), -1)
        columns[slots] = np.arange(len(slots))
        chosen = np.flatnonzero(columns[self.slots] >= 0)
        steps, columns = self.steps[chosen], columns[self.slots[chosen]]
        kept = np.zeros((steps[-1] + 2, len(slots), 1), np.float32)
        kept[0], kept[steps + 1, columns, 0] = 1, self.continues[chosen]
        state, places = self.ops.array(memories[slots]), steps * len(slots) + columns
        return self._batch(chosen, Past(state, places, self.ops.array(kept[:-1])))

    def _batch(self, chosen: np.ndarray, past: Past | None) -> Batch:
        labels = Labels(*(it.take(chosen, 0) for it in self.labels))
        choices = self.masks.take(chosen, 0), self.actions[chosen], labels
        columns = self.log_probabilities, self.advantages, self.values
        logs, advantages, values = (self.ops.array(it[chosen]) for it in columns)
        features = self.features.take(self.ops, chosen)
        return Batch(features, past, *choices, logs, advantages, advantages + values)


def estimate_advantages(
    slots: np.ndarray,
    rewards: np.ndarray,
    values: np.ndarray,
    continues: np.ndarray,
    last_values: np.ndarray,
    gamma: float,
    gae_lambda: float,
) -> np.ndarray:
    """Generalised advantage estimation (Schulman et al., 2016), for samples in order of time.

    `last_values` has the value of each slot after the last step. The rest have a row a sample.
    """
    advantages, later = np.empty(len(slots), np.float32), np.zeros(len(last_values), np.float32)
    rates = np.array([gamma, gamma * gae_lambda], np.float32)
    rewards, values, ahead = (np.array(it, np.float32) for it in (rewards, values, last_values))
    _look_back(slots, continues.astype(np.int8), rates, rewards, values, ahead, later, advantages)
    return advantages


@kernel("the networks")
def _look_back(
    slots: Array[i64],
    continues: Array[i8],
    rates: Array[f32],
    rewards: Array[f32],
    values: Array[f32],
    next_values: Array[f32],
    next_advantages: Array[f32],
    advantages: Array[f32],
) -> None:
    for sample in range(len(slots) - 1, -1, -1):
        slot, advantage = slots[sample], rewards[sample] - values[sample]
        if continues[sample]:
            advantage += rates[0] * next_values[slot] + rates[1] * next_advantages[slot]
        advantages[sample] = next_advantages[slot] = advantage
        next_values[slot] = values[sample]


class RewardScale:
    """Divides rewards by the running deviation of the discounted return, as SB3's `VecNormalize`
    does. So a recipe holds whatever the rewards' units are."""

    LARGEST = 10.0  # once scaled

    def __init__(self, mean: float = 0.0, variance: float = 1.0, count: float = 1e-4) -> None:
        self.mean, self.variance, self.count = mean, variance, count

    def add(self, mean: float, variance: float, count: float) -> None:
        """Takes in a set of returns that has these moments."""
        share, gap = count / (self.count + count), mean - self.mean
        self.variance += share * (variance + (1 - share) * gap**2 - self.variance)
        self.mean, self.count = self.mean + share * gap, self.count + count

    def __call__(self, rewards: np.ndarray) -> np.ndarray:
        return (rewards / (self.variance + 1e-8) ** 0.5).clip(-self.LARGEST, self.LARGEST)
