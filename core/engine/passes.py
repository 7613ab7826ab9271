"""Joins the kernels of one step, so that each finds the states still in the processor's cache.

A pass is a function of (memory, task, first item, last item + 1, observations, masks), as for the
`advance` kernel. It returns how many watched seats ended.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..compile.records import bytes_of
from ..errors import InputError
from ..game import Game
from ..observe.kinds import ObservationKind
from ..observe.writers import Writer
from ..setup import Setup
from .kernels import Start, Task, advance_kernel
from .storage import store_setups

Pass = Callable[[Any, int, int, int, np.ndarray, np.ndarray], int]

NOTHING = np.empty(0, np.float32)  # for observations or masks that are not wanted

_BLOCK_BYTES = 1 << 19  # of states. A core's own cache holds this much on most processors.
_FEWEST_IN_BLOCK = 16
_SPARE, _UNTOUCHED = 1 << 16, -128  # bytes, and a value that no mask or int8 observation has

_checked: set[tuple[Any, ...]] = set()  # by `_check_lengths`


def block_size(state_size: int) -> int:
    """How many envs go through all the kernels of a step before the next ones start."""
    return max(_FEWEST_IN_BLOCK, _BLOCK_BYTES // state_size)


def advance_pass(game: Game) -> Pass:
    """The `advance` kernel alone, for floats."""
    return advance_kernel(game, False)


def advance_for(setup: Setup, kind: ObservationKind) -> Pass:
    """The `advance` kernel of an engine that observes in `kind`."""
    int8 = kind.hints and kind.dtype == "int8"
    advance, plan = advance_kernel(setup.game, int8), setup.plan
    if (shape := (setup.game, plan.layout.size, plan.choices)) not in _checked:
        _check_lengths(setup, advance, 1 if int8 else 4)
        _checked.add(shape)
    return advance


def _check_lengths(setup: Setup, advance: Pass, item_size: int) -> None:
    """Compiled rules check no index. So one game starts first, with spare room after its rows."""
    batch, plan = store_setups([setup], 1, 0, 0, None), setup.plan
    batch.starting[0] = Start.GIVEN_SEED
    sizes = plan.layout.size * item_size, sum(plan.choices)
    row, mask = (np.full(2 * size + _SPARE, _UNTOUCHED, np.int8) for size in sizes)
    advance(bytes_of(batch), Task.START, 0, 1, row[: sizes[0]], mask[: sizes[1]])
    for spare, problem in (
        (row[sizes[0] :], f"`observe` writes past the {plan.layout.size} values of its Layout"),
        (mask[sizes[1] :], f"`mask` writes past the {sizes[1]} actions of its Plan's choices"),
    ):
        if (spare != _UNTOUCHED).any():
            raise InputError(f"{setup.game.title} has a fault: {problem}.")


def joined(
    advance: Pass, decide: Callable[[Any, int, int], None] | None, write: Writer | None, block: int
) -> Pass:
    """Chooses the built-in agents' actions, then advances, then writes the observations."""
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
