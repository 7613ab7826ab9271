"""A game's spaces and masks, in the forms that the libraries ask for."""

from collections.abc import Callable
from functools import cache
from itertools import accumulate, pairwise, starmap
from operator import itemgetter
from typing import Any

import numpy as np
from gymnasium import spaces

from ...core.game import Plan
from ...core.observe.kinds import DEFAULT_KIND, INT8_SCALE, ObservationKind
from ...core.setup import Setup

INTEGERS = frozenset({int, np.int64, np.int32})  # what actions usually are, and need no NumPy for

_BOUNDS = {"float32": (-1.0, 1.0), "int8": (-INT8_SCALE, INT8_SCALE), "uint8": (0, 255)}


def array_space(setup: Setup, kind: ObservationKind = DEFAULT_KIND) -> spaces.Box:
    """The space of the array that an engine writes for one seat: its vector or its picture."""
    return _box(kind, kind.shape(setup))


def observation_space(setup: Setup, kind: ObservationKind = DEFAULT_KIND) -> spaces.Space[Any]:
    """The space of what an env gives one seat. It is a `Dict` for `masked` and `dict`."""
    if not kind.is_dict:
        return array_space(setup, kind)
    if kind.observation == "masked":
        parts = [("observation", array_space(setup, kind))]
    else:
        parts = [(name, _box(kind, part.shape)) for name, part in kind.layout(setup).items()]
    mask = spaces.Box(0, 1, (sum(setup.plan.choices),), np.int8)
    return spaces.Dict([*parts, ("action_mask", mask)])  # from a list, it keeps this order


def _box(kind: ObservationKind, shape: tuple[int, ...]) -> spaces.Box:
    low, high = _BOUNDS[kind.array_dtype.name]
    dtype: Any = kind.array_dtype.type
    return spaces.Box(low, high, shape, dtype)


def state_space(plan: Plan) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (plan.overview.size if plan.overview else 0,), np.float32)


def action_space(plan: Plan, flat_masks: bool = False) -> spaces.Space[Any]:
    """With `flat_masks`, its `sample` also takes a mask with the heads end to end."""
    if len(plan.choices) == 1:
        return spaces.Discrete(plan.choices[0])
    return (FlatMaskMultiDiscrete if flat_masks else spaces.MultiDiscrete)(list(plan.choices))


class FlatMaskMultiDiscrete(spaces.MultiDiscrete):
    """Libraries pass an env's mask straight to `sample`, and Gymnasium's takes only a tuple."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray):
            mask = tuple(np.split(mask, np.cumsum(self.nvec)[:-1]))
        return super().sample(mask, probability)


class HeadMasks(tuple[np.ndarray, ...]):
    """A mask for each head. As with a `Discrete`'s mask, `masks[action]` says if it is legal.

    PettingZoo's `TerminateIllegalWrapper` asks in that way.
    """

    __slots__ = ()

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or np.ndim(index) == 0:
            return super().__getitem__(index)
        return all(mask[choice] for mask, choice in zip(self, index, strict=True))


def info_mask(plan: Plan, mask: np.ndarray) -> Any:
    """One seat's flat mask as `Space.sample` takes it: a tuple of heads for a `MultiDiscrete`."""
    if len(plan.choices) == 1:
        return mask
    return HeadMasks(head_getter(plan.choices)(mask))


@cache
def head_getter(choices: tuple[int, ...]) -> Callable[[np.ndarray], Any]:
    """A function that cuts a flat mask into its heads."""
    return itemgetter(*starmap(slice, pairwise(accumulate(choices, initial=0))))


def info_masks(plan: Plan, masks: np.ndarray, present: np.ndarray) -> np.ndarray:
    """An `info_mask` for each row that is `present`, as `SyncVectorEnv` batches tuples."""
    rows, ends = masks[present], accumulate(plan.choices)
    heads = (rows[:, end - size : end] for size, end in zip(plan.choices, ends, strict=True))
    found = np.full(len(masks), None, object)
    found[present] = np.fromiter(map(HeadMasks, zip(*heads, strict=False)), object, len(rows))
    return found
