"""Joins the kernels of one step, so that each finds the states still in the processor's cache.

A pass is a function of (memory, task, first item, last item + 1, observations, masks), as for the
`advance` kernel. It returns how many watched seats ended.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..game import Game
from ..observe.kinds import ObservationKind
from ..observe.row_writing import Writing, with_scratch, writing_for
from ..observe.writers import Writer
from ..setup import Setup
from .kernels import advance_kernel

Pass = Callable[[Any, int, int, int, np.ndarray, np.ndarray], int]

NOTHING = np.empty(0, np.float32)  # for observations or masks that are not wanted

_BLOCK_BYTES = 1 << 19  # of states. A core's own cache holds this much on most processors.
_FEWEST_IN_BLOCK = 16


def block_size(state_size: int) -> int:
    """How many envs go through all the kernels of a step before the next ones start."""
    return max(_FEWEST_IN_BLOCK, _BLOCK_BYTES // state_size)


def advance_pass(game: Game, writing: Writing = Writing.FLOATS, row_size: int = 1) -> Pass:
    """The `advance` kernel alone."""
    return with_scratch(advance_kernel(game, writing), writing, row_size)


def advance_for(setup: Setup, kind: ObservationKind) -> Pass:
    """The `advance` kernel of an engine that observes in `kind`."""
    writes_it = kind.hints and not kind.pixels
    writing = writing_for(kind, setup.game.writes_int8) if writes_it else Writing.FLOATS
    return advance_pass(setup.game, writing, setup.plan.layout.size)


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
