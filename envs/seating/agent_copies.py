"""Gives each seat of each episode an agent of its own, with its own memory and random numbers."""

import copy
import dis
import gc
import inspect
import random
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import gymnasium
import numpy as np

from ...core.arguments import SEED_LIMIT
from ...core.engine.engine import Engine
from ...core.streams import mix

_CODE = (type, ModuleType, FunctionType, BuiltinFunctionType, CodeType)
_CONSTANT = (*_CODE, type(None), int, float, str, bytes, tuple, frozenset, range, slice, np.generic)


class Copier:
    """Copies an object as it is now. The copies share what is large and is no memory."""

    def __init__(self, agent: Any) -> None:
        parts = list(_parts_of(agent))
        self._agent, self._generators = agent, [it for it in parts if _is_generator(it)]
        self._shared = {id(it): it for it in parts if _is_shared(it)}

    def __call__(self, seed: int) -> Any:
        memo = dict(self._shared)
        agent = copy.deepcopy(self._agent, memo)
        _reseed([memo[id(it)] for it in self._generators if id(it) in memo], seed)
        return agent


class Instances:
    """Makes instances of a class. `first` is one, and shows which generators they all share."""

    def __init__(self, first: Any) -> None:
        self._kind = type(first)
        self._shared = {id(it): it for it in _parts_of(first) if _is_generator(it)}

    def __call__(self, seed: int) -> Any:
        agent = self._kind()
        if self._shared:
            parts = _parts_of(agent)
            _reseed([it for it in parts if _is_generator(it) and id(it) not in self._shared], seed)
        return agent


def may_remember(function: Any) -> bool:
    """Whether a function can reach anything that may change, outside modules and classes."""
    seen, waiting = set(), [function]
    while waiting:
        if id(value := waiting.pop()) in seen:
            continue
        seen.add(id(value))
        if not isinstance(value, _CONSTANT):
            return True
        if isinstance(value, FunctionType):
            if value.__closure__ or vars(value) or _rebinds_a_global(value.__code__):
                return True
            waiting += [value.__globals__.get(name) for name in _names_in(value.__code__)]
            waiting += [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
        elif isinstance(value, tuple | frozenset):
            waiting += value
    return False


def _names_in(code: CodeType) -> list[str]:
    inner = (it for it in code.co_consts if inspect.iscode(it))
    return [*code.co_names, *(name for it in inner for name in _names_in(it))]


def _rebinds_a_global(code: CodeType) -> bool:
    return any(it.opname == "STORE_GLOBAL" for it in dis.get_instructions(code))


def _parts_of(agent: Any) -> Iterator[Any]:
    """Every object that `agent` holds, however deep."""
    seen, waiting = {id(agent)}, [agent]
    while waiting:
        yield (value := waiting.pop())
        if not (isinstance(value, _CODE) or _is_generator(value) or _is_shared(value)):
            for part in gc.get_referents(value):
                if id(part) not in seen and not isinstance(part, int | float | str):
                    seen.add(id(part))
                    waiting.append(part)


def _is_shared(value: Any) -> bool:
    """Weights may be large, and an env is the user's own. Neither is an agent's memory."""
    torch = sys.modules.get("torch")
    kinds = (gymnasium.Env, gymnasium.vector.VectorEnv, Engine, random.SystemRandom)
    return isinstance(value, (*kinds, torch.nn.Parameter) if torch else kinds)


def _is_generator(value: Any) -> bool:
    torch = sys.modules.get("torch")
    kinds = (np.random.Generator, np.random.RandomState, random.Random)
    return isinstance(value, (*kinds, torch.Generator) if torch else kinds)


def _reseed(generators: list[Any], seed: int) -> None:
    """Equal generators would open every episode alike. Each mixes `seed` with its own numbers."""
    for it in generators:
        if isinstance(it, np.random.Generator):
            own = mix(seed, int(it.integers(1 << 62))) % SEED_LIMIT
            it.bit_generator.state = type(it.bit_generator)(own).state
        elif isinstance(it, np.random.RandomState):
            it.seed(mix(seed, int(it.randint(1 << 30))) % (1 << 32))
        elif isinstance(it, random.Random):
            it.seed(mix(seed, it.getrandbits(62)) % SEED_LIMIT)
        else:
            it.manual_seed(mix(seed, it.initial_seed() >> 1) % SEED_LIMIT)
