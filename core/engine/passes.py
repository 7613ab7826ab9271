"""Joins the kernels of one step, so that each finds the states still in the processor's cache.

A pass is a function of (memory, task, first item, last item + 1, observations, masks), as for the
`advance` kernel. It returns how many watched seats ended.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..compile.records import bytes_of
from ..errors import InputError
from ..observe.kinds import DEFAULT_KIND, ObservationKind
from ..observe.writers import Writer
from ..setup import Setup
from .kernels import Start, Task, advance_kernel
from .storage import store_setups

Pass = Callable[[Any, int, int, int, np.ndarray, np.ndarray], int]

# For observations or masks that are not wanted. A kernel takes it sooner than an array.
NOTHING: Any = memoryview(bytearray())

_BLOCK_BYTES = 1 << 19  # of states. A core's own cache holds this much on most processors.
_FEWEST_IN_BLOCK = 16
_SPARE, _UNTOUCHED = 1 << 16, -128  # bytes, and a value that no mask or int8 observation has

_checked: set[tuple[Any, ...]] = set()  # by `_check_lengths`


def block_size(state_size: int) -> int:
    """How many envs go through all the kernels of a step before the next ones start."""
    return max(_FEWEST_IN_BLOCK, _BLOCK_BYTES // state_size)


def advance_for(setup: Setup, kind: ObservationKind) -> Pass:
    """The `advance` kernel of an engine that observes in `kind`."""
    kind = DEFAULT_KIND if kind.pixels else kind
    advance = advance_kernel(setup.game, kind.dtype == "int8", kind.hints)
    if (shape := (advance, kind.shape(setup), setup.plan.choices)) not in _checked:
        _check_lengths(setup, advance, kind)
        _checked.add(shape)
    return advance


def _check_lengths(setup: Setup, advance: Pass, kind: ObservationKind) -> None:
    """Compiled rules check no index. So one game starts first, with spare room after its rows."""
    batch, values = store_setups([setup], 1, 0, 0, None), kind.layout(setup).size
    batch.starting[0] = Start.GIVEN_SEED
    sizes = values * kind.array_dtype.itemsize, sum(setup.plan.choices)
    row, mask = (np.full(2 * size + _SPARE, _UNTOUCHED, np.int8) for size in sizes)
    advance(bytes_of(batch), Task.START, 0, 1, row[: sizes[0]], mask[: sizes[1]])
    for spare, problem in (
        (row[sizes[0] :], f"`observe` writes past the {values} values of its Layout"),
        (mask[sizes[1] :], f"`mask` writes past the {sizes[1]} actions of its Plan's choices"),
    ):
        if (spare != _UNTOUCHED).any():
            raise InputError(f"{setup.game.title} has a fault: {problem}.")


def joined(
    advance: Pass, decide: Callable[[Any, int, int], None] | None, write: Writer | None, block: int
) -> Pass:
    """Chooses the built-in agents' actions, then advances, then paints the pictures."""
    if decide is None and write is None:
        return advance

    def run(
        memory: Any, task: int, first: int, last: int, observations: np.ndarray, masks: np.ndarray
    ) -> int:
        endings, own = 0, NOTHING if write else observations
        for start in range(first, last, block):
            end = min(start + block, last)
            if decide:
                decide(memory, start, end)
            endings += advance(memory, task, start, end, own, masks)
            if write and len(observations):
                write(memory, task, start, end, observations)
        return endings

    return run
