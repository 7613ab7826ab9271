"""Turns the functions, objects and classes that users write into a `Policy`."""

import copy
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np

from ...core.errors import InputError
from .policy import Policy

FORMS = (
    "a playfield.Policy, a function of (observations, masks), a function of one observation, "
    "or a class that makes one of these"
)

_MASKS = re.compile("mask|legal|valid|avail", re.IGNORECASE)


def is_policy_form(agent: object) -> bool:
    return isinstance(agent, Policy) or callable(agent)


def as_policy(agent: Any, copy_objects: bool = True) -> Policy:
    """`agent` as a `Policy`.

    An agent of one observation may remember things, so each seat of each episode gets its own:
    a new instance of a class, or with `copy_objects` a copy of an object.
    """
    is_class = isinstance(agent, type)
    made = _instance_of(agent) if is_class else agent
    if isinstance(made, Policy):
        return made
    if not callable(made):
        raise InputError(f"{_name_of(agent)} is not a policy. Give {FORMS}.")
    if _takes_a_batch(made):
        return _BatchFunction(made)
    if is_class:
        return _OneAgentEach(cast(Any, agent))
    return _OneAgentEach(_Copies(made, copy_objects and _may_have_memory(made)))


class _BatchFunction(Policy):
    def __init__(self, function: Callable[[Any, np.ndarray], Any]) -> None:
        self._function = function

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self._function(observations, masks)


class _OneAgentEach(Policy):
    """Keeps an agent of one observation for each id."""

    def __init__(self, make: Callable[[], Callable[[Any], Any]]) -> None:
        self._make = make
        self._agents: dict[int, Callable[[Any], Any]] = {}

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        for new in ids[starts].tolist():
            self._agents[new] = self._make()
        return [self._agents[it](_row(observations, row)) for row, it in enumerate(ids.tolist())]

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._agents.pop(finished, None)


class _Copies:
    """Makes copies of an agent. They share its torch weights, which may be large."""

    def __init__(self, agent: Any, wanted: bool) -> None:
        self._agent = agent
        self._weights = _weights_in(agent) if wanted else None

    def __call__(self) -> Any:
        if self._weights is None:
            return self._agent
        return copy.deepcopy(self._agent, {id(it): it for it in self._weights})


def _weights_in(agent: Any) -> list[Any] | None:
    """The torch parameters anywhere inside `agent`, or None if it cannot be copied."""
    memo: dict[int, Any] = {}
    try:
        copy.deepcopy(agent, memo)
    except Exception as error:  # an object's own copying can fail in any way
        warnings.warn(
            f"{_name_of(agent)} cannot be copied ({error}), so this one object plays all episodes "
            "side by side. If it has a memory, give its class or a playfield.Policy instead.",
            stacklevel=2,
        )
        return None
    torch, visited = sys.modules.get("torch"), memo.get(id(memo), ())
    return [it for it in visited if torch and isinstance(it, torch.nn.Parameter)]


def _may_have_memory(agent: Any) -> bool:
    """True for an object that is called, and for a method of an object."""
    if inspect.ismethod(agent):
        return True
    return not inspect.isroutine(agent) and type(agent).__module__ not in ("functools", "numpy")


def _takes_a_batch(agent: Any) -> bool:
    """Whether it takes (observations, masks). `agent(observation, epsilon=0.1)` does not."""
    try:
        signature = inspect.signature(getattr(agent, "forward", agent))  # torch hides its own
    except (TypeError, ValueError):  # some built-in callables have no signature to read
        return True
    takes_one, takes_two = (_accepts(signature, count) for count in (1, 2))
    if not takes_one and not takes_two:
        raise InputError(f"{_name_of(agent)}{signature} is not a policy. Give {FORMS}.")
    if takes_one != takes_two:
        return takes_two
    parameters = list(signature.parameters.values())[:2]
    if any(it.kind is it.VAR_POSITIONAL for it in parameters):
        return True
    return parameters[0].name == "observations" or bool(_MASKS.search(parameters[1].name))


def _accepts(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True


def _instance_of(kind: type) -> Any:
    if inspect.isabstract(kind):
        missing = ", ".join(sorted(getattr(kind, "__abstractmethods__", ())))
        raise InputError(f"{_name_of(kind)} is not a whole policy: it needs the method {missing}.")
    if not _accepts(inspect.signature(kind), 0):
        raise InputError(
            f"The class {_name_of(kind)} needs arguments. Give an object that you made from it."
        )
    return kind()


def _row(observations: Any, row: int) -> Any:
    if isinstance(observations, Mapping):
        return {name: part[row] for name, part in observations.items()}
    return observations[row]


def _name_of(agent: Any) -> str:
    return getattr(agent, "__qualname__", None) or type(agent).__qualname__
