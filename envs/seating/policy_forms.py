"""Turns the functions, objects and classes that users write into a `Policy`."""

import inspect
import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ...core.errors import InputError
from .agent_copies import Copier, Instances, may_remember
from .policy import Policy, Request

FORMS = (
    "a playfield.Policy, a function of (observations, masks), a function of one observation, "
    "or a class that makes one of these"
)

_MASK_WORDS = {"mask", "masks", "legal", "legals", "valid", "avail", "available"}


def is_policy_form(agent: object) -> bool:
    return isinstance(agent, Policy) or callable(agent) or is_sb3_model(agent)


def is_sb3_model(agent: object) -> bool:
    """An algorithm of Stable-Baselines3, or its policy. This test does not import torch."""
    homes = (kind.__module__ for kind in type(agent).__mro__)
    return hasattr(agent, "predict") and any(it.startswith("stable_baselines3.") for it in homes)


def name_of(agent: Any) -> str:
    """What to call an agent in a result."""
    if isinstance(agent, str | os.PathLike):
        return os.fspath(agent)
    return getattr(agent, "__name__", None) or type(agent).__name__


def as_policy(agent: Any) -> Policy:
    """`agent` as a `Policy`.

    An agent of one observation may remember things, so each seat of each episode gets its own:
    a new instance of a class, or a copy of an object.
    """
    made = _instance_of(agent) if isinstance(agent, type) else agent
    if isinstance(made, Policy):
        return made
    if not callable(made):
        raise InputError(f"{name_of(agent)} is not a policy. Give {FORMS}.")
    if _takes_a_batch(made):
        return _BatchFunction(made)
    if inspect.isfunction(made) or inspect.isbuiltin(made):
        return _OneFunction(made)
    return _OneAgentEach(made, Instances(made) if made is not agent else None)


class _BatchFunction(Policy):
    def __init__(self, function: Callable[[Any, np.ndarray], Any]) -> None:
        self._function = function

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self._function(observations, masks)


class _OneFunction(Policy):
    """A function cannot be copied, so one that may have a memory plays one game at a time."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function, self.side_by_side = function, not may_remember(function)

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return [self._function(_row(observations, row)) for row in range(len(ids))]


class _OneAgentEach(Policy):
    """Keeps an agent of one observation for each id: one of `instances`, or a copy of `agent`."""

    def __init__(self, agent: Any, instances: Instances | None) -> None:
        self._agent, self._instances = agent, instances
        self._agents: dict[int, Callable[[Any], Any]] = {}
        if instances is None:
            try:
                Copier(agent)(0)
            except Exception as error:  # an object's own copying can fail in any way
                raise InputError(
                    f"Each episode needs its own copy of {name_of(agent)}, and copying it failed: "
                    f"{error}. Give its class or a playfield.Policy. If it has no memory, give "
                    "`lambda observation: agent(observation)`."
                ) from None

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self._act(observations, ids, starts, ids)

    def act_on(self, request: Request) -> Any:
        seeds = request.seeds if request.starts.any() else request.ids
        return self._act(request.observe()[0], request.ids, request.starts, seeds)

    def _act(self, observations: Any, ids: np.ndarray, starts: np.ndarray, seeds: Any) -> Any:
        if starts.any():
            make = self._instances or Copier(self._agent)  # the user may have trained it since
            self._agents |= zip(
                ids[starts].tolist(), map(make, seeds[starts].tolist()), strict=True
            )
        return [self._agents[it](_row(observations, row)) for row, it in enumerate(ids.tolist())]

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._agents.pop(finished, None)


def _takes_a_batch(agent: Any) -> bool:
    """Whether it takes (observations, masks). `agent(observation, epsilon=0.1)` does not."""
    try:
        signature = inspect.signature(getattr(agent, "forward", agent))  # torch hides its own
    except (TypeError, ValueError):  # some built-in callables have no signature to read
        return True
    takes_one, takes_two = (_accepts(signature, count) for count in (1, 2))
    if not takes_one and not takes_two:
        raise InputError(f"{name_of(agent)}{signature} is not a policy. Give {FORMS}.")
    if takes_one != takes_two:
        return takes_two
    parameters = list(signature.parameters.values())[:2]
    if any(it.kind is it.VAR_POSITIONAL for it in parameters):
        return True
    first, second = parameters
    is_masks = second.default is None and not _MASK_WORDS.isdisjoint(second.name.lower().split("_"))
    return is_masks or first.name == "observations"


def _accepts(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True


def _instance_of(kind: type) -> Any:
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(getattr(kind, "__abstractmethods__", ())))
        raise InputError(f"{name_of(kind)} is not a whole policy: it needs the method {missing}.")
    if not _accepts(inspect.signature(kind), 0):
        raise InputError(
            f"The class {name_of(kind)} needs arguments. Give an object that you made from it."
        )
    return kind()


def _row(observations: Any, row: int) -> Any:
    if isinstance(observations, Mapping):
        return {name: part[row] for name, part in observations.items()}
    return observations[row]
