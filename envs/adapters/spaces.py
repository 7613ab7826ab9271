"""A plan's spaces and masks, in the forms that the libraries ask for."""

from itertools import accumulate
from typing import Any

import numpy as np
from gymnasium import spaces

from ...core.game import Plan

INTEGERS = frozenset({int, np.int64, np.int32})  # what actions usually are, and need no NumPy for


def observation_space(plan: Plan) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (plan.layout.size,), np.float32)


def state_space(plan: Plan) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, (plan.overview.size if plan.overview else 0,), np.float32)


def action_space(plan: Plan) -> spaces.Space[Any]:
    if len(plan.choices) == 1:
        return spaces.Discrete(plan.choices[0])
    return spaces.MultiDiscrete(list(plan.choices))


def info_mask(plan: Plan, mask: np.ndarray) -> Any:
    """One seat's flat mask as `Space.sample` takes it: a tuple of heads for a `MultiDiscrete`."""
    if len(plan.choices) == 1:
        return mask
    ends = accumulate(plan.choices)
    return tuple(mask[end - size : end] for size, end in zip(plan.choices, ends, strict=True))
