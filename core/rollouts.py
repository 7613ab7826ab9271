"""Plays many games forward under the built-in agents, without observing them."""

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np

from .engine import Engine
from .kernels import Driver


def roll_out(
    engine: Engine,
    drivers: Any,
    steps: int | None = None,
    before_step: Callable[[Engine], None] | None = None,
) -> None:
    """Steps every game until it has ended, or for `steps`. No game restarts.

    Args:
        drivers: Who plays each seat, as for `Engine.drive`. The engine's own are put back after.
        before_step: Writes the actions of the seats whose driver is the caller.
    """
    engine.require_started()
    own = engine.drivers.copy()
    try:
        engine.drive(drivers)
        endings = 1
        for _ in count() if steps is None else range(steps):
            if endings:
                if engine.ended.all():
                    break
                # Other seats may outlive the watched one, and their bots would go on thinking.
                engine.drivers[np.flatnonzero(engine.ended)] = Driver.CALLER
            if before_step:
                before_step(engine)
            endings = engine.step_unseen()
    finally:
        engine.drive(own)
