"""A 32-bit float that does arithmetic as compiled rules do."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np


def _rounding(operation: Callable[[Any, Any], Any]) -> Any:
    def method(self: "Float32", other: Any) -> Any:
        if isinstance(other, Float32 | np.float32 | bool):  # pyright: ignore[reportArgumentType]
            return Float32(operation(self, float(other)))
        return operation(self, other)

    return method


class Float32(float):
    """Two of these give another. With an int or a plain float, the result has 64 bits.

    NumPy's `float32` would keep to 32 bits there, and Numba does not.
    """

    __slots__ = ()

    def __new__(cls, value: Any) -> "Float32":
        return super().__new__(cls, ctypes.c_float(value).value)

    def __neg__(self) -> "Float32":
        return Float32(-float(self))

    def __abs__(self) -> "Float32":
        return Float32(abs(float(self)))

    __add__, __radd__ = _rounding(float.__add__), _rounding(float.__radd__)
    __sub__, __rsub__ = _rounding(float.__sub__), _rounding(float.__rsub__)
    __mul__, __rmul__ = _rounding(float.__mul__), _rounding(float.__rmul__)
    __truediv__, __rtruediv__ = _rounding(float.__truediv__), _rounding(float.__rtruediv__)
