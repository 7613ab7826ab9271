"""Draws legal actions from logits."""

import math

import numpy as np

from ...core.compile.compiler import kernel
from ...core.compile.memory import part
from ...core.compile.records import Array, f32, i8, i64
from ...core.errors import InputError

_BELOW_ONE = 1 - 2**-22  # keeps a draw below the last total, in spite of rounding


class NotFiniteError(InputError):
    """A network gave NaN or infinity. `source` is its file, or None while it is being trained."""

    def __init__(self, source: object = None) -> None:
        super().__init__(
            f"{source or 'The network'} gives numbers that are not finite. Its training diverged, "
            "its file is damaged, or an observation holds NaN."
        )
        self.source = source

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return NotFiniteError, (self.source,)


def check_finite(*arrays: np.ndarray, source: object = None) -> None:
    with np.errstate(all="ignore"):
        if not all(math.isfinite(array.sum()) for array in arrays):  # quicker than `isfinite`
            raise NotFiniteError(source)


def draw(
    logits: np.ndarray, masks: np.ndarray, choices: tuple[int, ...], chances: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """An action for each row, int64 (rows, heads), and its log-probability, float32 (rows,).

    Args:
        logits: Finite floats (rows, width), with the heads end to end.
        masks: int8 (rows, width), contiguous.
        choices: The size of each head.
        chances: float32 (rows, heads), each in [0, 1).
    """
    actions, log_probabilities = np.zeros(chances.shape, np.int64), np.zeros(len(masks), np.float32)
    logits = np.array(logits, np.float32, order="C")  # the kernel writes over it
    _draw(logits, masks, np.array(choices, np.int64), chances, actions, log_probabilities)
    return actions, log_probabilities


def probabilities(logits: np.ndarray, masks: np.ndarray, choices: tuple[int, ...]) -> np.ndarray:
    """The chance that `draw` gives each action: (rows, width)."""
    heads = np.split(np.where(masks, logits, -1e30), np.cumsum(choices)[:-1], 1)
    odds = [np.exp(head - head.max(1, keepdims=True)) for head in heads]
    return np.concatenate([it / it.sum(1, keepdims=True) for it in odds], 1)


def seeded_chances(seeds: np.ndarray, heads: int) -> np.ndarray:
    """A number in [0, 1) for each row and head: SplitMix64, as in `core.streams`, over arrays."""
    steps = np.arange(1, heads + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = seeds.astype(np.uint64)[:, None] + steps
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return (bits >> 40).astype(np.float32) / (1 << 24)


@kernel("the networks")
def _draw(
    logits: Array[f32],
    masks: Array[i8],
    choices: Array[i64],
    chances: Array[f32],
    actions: Array[i64],
    log_probabilities: Array[f32],
) -> None:
    at = 0
    for index in range(len(actions)):
        size = choices[index % len(choices)]
        odds, legal = part(logits, at, size), part(masks, at, size)
        at += size
        highest, total, end = -math.inf, 0.0, 0
        for action in range(size):
            if legal[action]:
                highest, end = max(highest, odds[action]), action + 1
        for action in range(end):
            if legal[action]:
                odds[action] = math.exp(float(odds[action]) - highest)
                total += odds[action]
        left = chances[index] * _BELOW_ONE * total
        for action in range(end):
            if legal[action]:
                left -= odds[action]
                if left < 0:
                    actions[index] = action
                    log_probabilities[index // len(choices)] += math.log(odds[action] / total)
                    break
