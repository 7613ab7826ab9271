"""Runs rules and kernels as plain Python, for `NUMBA_DISABLE_JIT=1`.

Values are converted wherever compiled code converts them, so both give the same bytes.
"""

import ctypes
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

import numpy as np

from .floats import Float32
from .records import Record, array_of

_CONVERT = {int: int, bool: bool, float: Float32}
_SCALARS = {ctypes.c_bool: bool, ctypes.c_float: Float32}


def as_rule(function: Any) -> Any:
    """`function`, with its float arguments in 32 bits and its result as annotated."""
    convert = _CONVERT.get(function.__annotations__.get("return"))

    @wraps(function)
    def call(*args: Any, **kws: Any) -> Any:
        result = function(*map(_narrowed, args), **{k: _narrowed(v) for k, v in kws.items()})
        return convert(result) if convert else result

    return call


def _narrowed(value: Any) -> Any:
    return Float32(value) if isinstance(value, float | np.floating) else value


def as_kernel(function: Any, storages: Sequence[tuple[bool, Any]]) -> Callable[..., Any]:
    """`function`, taking any writable buffer for a record or an array.

    `storages` has, for each argument, whether it is an array, and its ctypes type or its items'.
    """

    def call(*values: Any) -> Any:
        return function(*(_argument(it, *kind) for it, kind in zip(values, storages, strict=True)))

    return call


def _argument(value: Any, is_array: bool, storage: Any) -> Any:
    if is_array:
        length = memoryview(value).nbytes // ctypes.sizeof(storage)
        return array_of(storage, length).from_buffer(value)
    if issubclass(storage, Record):
        return storage.from_buffer(value)
    return _SCALARS.get(storage, int)(value)
