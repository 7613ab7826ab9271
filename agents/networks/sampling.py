"""Draws legal actions from logits."""

import math

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.memory import part
from ...core.compile.records import Array, f32, i8, i64
from ...core.errors import InputError
from ...core.streams import mix

_BELOW_ONE = 1 - 2**-22  # keeps a draw below the last total, in spite of rounding
_CHANCES = 1 << 24  # as many as a float32 tells apart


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
    """A number in [0, 1) for each row and head."""
    chances = np.empty((len(seeds), heads), np.float32)
    _fill_chances(np.array(seeds).astype(np.int64), heads, chances)
    return chances


@rule
def seeded_chance(seed: int, head: int) -> float:
    return (mix(seed, head) >> 40 & _CHANCES - 1) / _CHANCES


@kernel("the networks")
def _fill_chances(seeds: Array[i64], heads: i64, chances: Array[f32]) -> None:
    for index in range(len(chances)):
        chances[index] = seeded_chance(seeds[index // heads], index % heads)


@rule
def draw_head(logits: Array[float], legal: Array[int], chance: float) -> int:
    """One head's action. It leaves that action's probability in the place of its logit."""
    highest, total, end = -math.inf, 0.0, 0
    for action in range(len(logits)):
        if legal[action]:
            highest, end = max(highest, logits[action]), action + 1
    for action in range(end):
        if legal[action]:
            logits[action] = math.exp(float(logits[action]) - highest)
            total += logits[action]
    left = chance * _BELOW_ONE * total
    for action in range(end):
        if legal[action]:
            left -= logits[action]
            if left < 0:
                logits[action] /= total
                return action
    logits[0] = 1.0
    return 0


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
        actions[index] = draw_head(part(logits, at, size), part(masks, at, size), chances[index])
        log_probabilities[index // len(choices)] += math.log(logits[at + actions[index]])
        at += size
