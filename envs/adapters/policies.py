"""The policy interface, which opponents and agents share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.engine import Engine, Sight

# (observations, masks) -> actions, with a row for each seat that is to act. Masks are flat.
# An action is one number, or a row of heads where the space is a MultiDiscrete.
Policy = Callable[[np.ndarray, np.ndarray], np.ndarray]

_LARGE_ODD = 0x5851F42D4C957F2D


class DrawingPolicy(ABC):
    """A policy that draws its actions, yet has no state: each row's draws follow from a number.

    So a game with such players in it follows from its seed, or from a snapshot, like any other.
    """

    @abstractmethod
    def __call__(
        self, observations: np.ndarray, masks: np.ndarray, luck: np.ndarray | None = None
    ) -> np.ndarray:
        """Without `luck`, the numbers are a hash of the observations."""


def ask(policy: Policy, sight: Sight, engine: Engine, envs: np.ndarray, seats: Any) -> np.ndarray:
    """What `policy` does, having seen `sight` from these seats in these games of `engine`."""
    if not isinstance(policy, DrawingPolicy):
        return policy(*sight)
    episodes = engine.episodes[envs]
    moment = episodes["steps"] * len(engine.setup.plan.seats) + seats
    return policy(*sight, episodes["seed"] * _LARGE_ODD + moment)
