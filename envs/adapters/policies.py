"""The policy interface, which opponents and agents share."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ...core.engine import Engine, ObservationsAndMasks
from ...core.errors import InputError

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
        self, observations: np.ndarray, masks: np.ndarray, seeds: np.ndarray | None = None
    ) -> np.ndarray:
        """Without `seeds`, the numbers are a hash of the observations."""


def as_policy(function: Callable[..., Any]) -> Policy:
    """Takes a policy, or a function from one observation to one action."""
    try:
        inspect.signature(function).bind("observations", "masks")
    except TypeError:
        return _OneAtATime(function)
    except ValueError:  # some built-in callables have no signature to read
        pass
    return function


class _OneAtATime:
    def __init__(self, agent: Callable[[Any], Any]) -> None:
        self._agent = agent

    def __call__(self, observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        return np.array([self._agent(observation) for observation in observations])


def ask(
    policy: Policy, observed: ObservationsAndMasks, engine: Engine, envs: np.ndarray, seats: Any
) -> np.ndarray:
    """What `policy` does, having seen `observed` from these seats in these games of `engine`.

    The actions are checked, and have an axis of heads.
    """
    if isinstance(policy, DrawingPolicy):
        episodes = engine.episodes[envs]
        moment = episodes["steps"] * len(engine.setup.plan.seats) + seats
        actions = policy(*observed, episodes["seed"] * _LARGE_ODD + moment)
    else:
        actions = policy(*observed)
    try:
        return engine.checked(actions, envs.shape)
    except InputError as error:
        raise InputError(
            f"A policy was given {len(envs)} observations, and must return an action for each. "
            f"{error}"
        ) from None
