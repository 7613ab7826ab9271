"""Plays many games forward. Only a seat that a policy plays is observed."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np

from .engine import Engine
from .kernels import Driver
from .passes import block_size
from .threads import spread


def roll_out(
    engine: Engine,
    drivers: Any,
    steps: int | None = None,
    before_step: Sequence[Callable[[Engine], None]] = (),
) -> None:
    """Steps every game until it has ended, or for `steps`. No game restarts.

    Args:
        drivers: Who plays each seat, as for `Engine.drive`. The engine's own are put back after.
        before_step: These write the actions of the seats whose driver is the caller.
    """
    engine.require_started()
    own = engine.drivers.copy()

    def step_all() -> int:
        for act in before_step:
            act(engine)
        return engine.step_unseen()

    def play_share(first: int, last: int) -> None:
        """Each block is played to its end while its states are in the processor's cache."""
        size = block_size(engine.states.shape[1])
        for start in range(first, last, size):
            end = min(start + size, last)
            _play(engine, slice(start, end), steps, engine.stepper(start, end))

    try:
        engine.drive(drivers)
        if before_step:
            _play(engine, slice(None), steps, step_all)
        else:
            spread(play_share, engine.count, engine.threads)
    finally:
        engine.drive(own)


def _play(engine: Engine, envs: slice, steps: int | None, step: Callable[[], int]) -> None:
    ended, drivers, endings = engine.ended[envs], engine.drivers[envs], 1
    for _ in count() if steps is None else range(steps):
        if endings:
            over = np.count_nonzero(ended)
            if over == len(ended):
                return
            # Other seats may outlive the watched one, and their bots would go on thinking.
            if over and engine.seat is not None and drivers.shape[1] > 1:
                drivers[ended] = Driver.CALLER.value
        endings = step()
