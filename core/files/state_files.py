"""Puts a state from a file into a record, and refuses one that the rules could not run.

Compiled rules check no index, so one wrong count would corrupt the process.
"""

import ctypes
import math
from typing import Any

import numpy as np

from ..compile.records import Record, as_numpy
from ..errors import InputError
from ..setup import Setup
from .state_checks import check_declared


def load_state(state: Record, data: dict[str, Any], setup: Setup, source: object) -> None:
    """Writes `data` into the blank `state`. It must have every field, and pass `check_state`."""
    title = setup.game.title
    try:
        _fill(state, data, "state")
    except ValueError as error:
        raise InputError(f"{source} does not hold a whole state of {title}: {error}.") from None
    try:
        check_state(state, setup)
    except (ValueError, LookupError, ArithmeticError) as error:
        problem = str(error).rstrip(".")
        raise InputError(f"{source} holds a state that {title} cannot reach: {problem}.") from None


def check_state(state: Record, setup: Setup) -> None:
    """Raises ValueError unless `state` keeps to its declared bounds and passes the game's check."""
    check_declared(state, setup.plan.rules)
    if setup.game.check_state:
        setup.game.check_state(state, setup)


def _fill(target: Any, data: Any, place: str) -> None:
    if isinstance(target, Record):
        _fill_record(target, data, place)
    elif not isinstance(data, list) or len(data) != len(target):
        raise ValueError(f"{place} should be a list of {len(target)} items")
    elif issubclass(target._type_, Record | ctypes.Array):
        for index, item in enumerate(data):
            _fill(target[index], item, f"{place}[{index}]")
    else:
        _check_numbers(data, target._type_, place + "[{}]")
        as_numpy(target)[:] = data


def _fill_record(record: Any, data: Any, place: str) -> None:
    if not isinstance(data, dict):
        raise ValueError(f"{place} should be a table")
    for name in data:
        if name not in record._offsets_:
            raise ValueError(f"{place} has no field {name!r:.60}")
    for name, storage in record._fields_:
        if name not in data:
            raise ValueError(f"{place}.{name} is missing")
        if isinstance(held := getattr(record, name), Record | ctypes.Array):
            _fill(held, data[name], f"{place}.{name}")
        else:
            _check_numbers([data[name]], storage, f"{place}.{name}")
            setattr(record, name, data[name])


def _check_numbers(numbers: list[Any], storage: Any, place: str) -> None:
    types, least, most, wanted = _ALLOWED[storage]
    for index, number in enumerate(numbers):
        if type(number) not in types or not (least <= number <= most or abs(number) == math.inf):
            raise ValueError(f"{place.format(index)} should be {wanted}, not {number!r:.60}")


def _whole_numbers(storage: Any) -> tuple[Any, ...]:
    least, most = int(np.iinfo(storage).min), int(np.iinfo(storage).max)
    return (int,), least, most, f"a whole number from {least} to {most}"


_INTEGERS = (ctypes.c_uint8, ctypes.c_int8, ctypes.c_int16, ctypes.c_int32, ctypes.c_int64)
_LARGEST_FLOAT = float(np.finfo(np.float32).max)
_ALLOWED: dict[Any, tuple[Any, ...]] = {
    ctypes.c_bool: ((bool, int), 0, 1, "true or false"),
    ctypes.c_float: ((int, float), -_LARGEST_FLOAT, _LARGEST_FLOAT, "a number"),
    **{storage: _whole_numbers(storage) for storage in _INTEGERS},
}
