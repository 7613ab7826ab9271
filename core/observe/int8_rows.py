"""Lets a game's `observe` write int8 with no floats in between, for `dtype="int8"`.

`as_rounding(row)` looks like an array of floats, and rounds each value as it is stored. So the same
`observe` is compiled for both dtypes. Such an array cannot be read: a sum of rounded values would
differ from the rounded sum.
"""

# Numba's extension API is untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

import ctypes
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model

from ..compile.aliasing import mark_place
from ..compile.compiler import inlined_rule
from ..compile.lowering import BYTE, CHECKED, INDEXES, ArrayType, item_address, require, split_array
from ..compile.memory import copy, emitted, part, typed_as
from ..compile.records import Array
from .kinds import INT8_SCALE

_SCALE = np.float32(INT8_SCALE)


class _RoundingArray(np.ndarray):
    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, np.rint(np.float32(value) * _SCALE))


def as_rounding(row: Array[int]) -> Array[float]:
    """A view of an `Array[i8]` that takes floats. It has `len`, `part`, `clear` and storing."""
    return np.frombuffer(row, np.int8).view(_RoundingArray)  # pyright: ignore


def is_rounding(out: Array[float]) -> bool:
    """Whether `out` came from `as_rounding`. Compiled, this is a constant."""
    return isinstance(out, _RoundingArray)


def _bytes_in(out: Array[float]) -> Array[int]:
    """The reverse of `as_rounding`."""
    return out.view(np.ndarray)


@inlined_rule
def write_scaled(out: Array[float], start: int, numbers: Array[int], full: int) -> None:
    """Writes `numbers` from `start`, scaled so that `full` becomes 1. It uses vector instructions.

    With `full` at 127, an int8 observation is a plain copy.
    """
    target, unit = part(out, start, len(numbers)), np.float32(1 / full)
    if full == INT8_SCALE and is_rounding(out):
        copy(_bytes_in(target), numbers)
        return
    for index in range(len(numbers)):
        target[index] = np.float32(numbers[index]) * unit  # pyright: ignore[reportArgumentType]


class _RoundingType(types.Type):
    element = ctypes.c_int8

    def __init__(self) -> None:
        super().__init__("int8 observation, which cannot be read")


_ROUNDING, _BYTES = _RoundingType(), ArrayType(ctypes.c_int8)


@register_model(_RoundingType)
class _RoundingModel(models.StructModel):
    def __init__(self, manager: Any, kind: _RoundingType) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@emitted(as_rounding, lambda row: signature(_ROUNDING, row))
@emitted(_bytes_in, lambda out: signature(_BYTES, out))
def _emit_same_memory(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return args[0]


@emitted(is_rounding, lambda out: signature(types.boolean, out))
def _emit_is_rounding(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.get_constant(types.boolean, sig.args[0] == _ROUNDING)


def _type_length(out: Any) -> Any:
    return signature(types.int64, out) if out == _ROUNDING else None


def _type_store(out: Any, index: Any, _: Any) -> Any:
    fits = out == _ROUNDING and isinstance(index, INDEXES)
    return signature(types.none, out, types.int64, types.float32) if fits else None


typed_as(len, _type_length)
typed_as(operator.setitem, _type_store)


@lower_builtin(len, _RoundingType)
def _emit_length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return split_array(builder, args[0])[1]


@lower_builtin(operator.setitem, _RoundingType, types.Integer, types.Any)
def _emit_store(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, length = split_array(builder, args[0])
    index = context.cast(builder, args[1], sig.args[1], types.int64)
    if CHECKED:
        inside = builder.icmp_unsigned("<", index, length)
        require(context, builder, inside, IndexError, "index outside an int8 observation")
    value = context.cast(builder, args[2], sig.args[2], types.float32)
    shape = ir.FunctionType(value.type, [value.type])
    rint = cgutils.get_or_insert_function(builder.module, shape, "llvm.rint.f32")
    rounded = builder.call(rint, [builder.fmul(value, value.type(INT8_SCALE))])
    # An observation is within [-1, 1], so this fits.
    whole = builder.trunc(builder.fptosi(rounded, ir.IntType(32)), BYTE)
    store = builder.store(whole, item_address(builder, data, index, ctypes.c_int8))
    mark_place(store, "int8 observation")
    return context.get_dummy_value()
