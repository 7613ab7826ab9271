"""Checks of the plain arguments that many functions take."""

import operator
from typing import Any

import numpy as np

from .errors import InputError

SEED_LIMIT = 1 << 64


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, or an error that says what `name` must be."""
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if (
        isinstance(value, int | np.integer)
        and not isinstance(value, bool)
        and least <= value <= most
    ):
        return operator.index(value)
    raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def check_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, SEED_LIMIT - 1)


def check_flag(name: str, value: Any) -> bool:
    """`value` as a bool. The string "false" is an error, because Python takes it as true."""
    if isinstance(value, int | np.bool_ | np.integer) and value in (0, 1):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {value!r:.60}.")
