"""Sixteen floats at a time, with vector instructions.

Each lane is rounded as a lone float would be, so every machine gives the same bits. Each function
has a Python body, and below it the code that Numba emits for it.
"""

# Numba's extension API is untyped.
# pyright: reportAttributeAccessIssue=false

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing.templates import signature

from .compiler import rule
from .lowering import CHECKED, WORD, item_address, require, split_array
from .memory import emitted
from .records import Array, Record, f32

LANES = 16

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class Lanes(Record):
    """As a `local`, it stays in the processor's registers."""

    values: Annotated[Array[f32], LANES]


@rule
def to_f32(value: float) -> float:
    """A 32-bit float, so that a vector instruction handles twice as many values."""
    return value


def copy_lanes(target: Array[float], to: int, source: Array[float], start: int) -> None:
    """Copies 16 floats from `source[start]` on, to `target[to]` on."""
    _lanes(target, to)[:] = _lanes(source, start)


def add_lanes(total: Array[float], source: Array[float], start: int, factor: float) -> None:
    """Adds `factor` times the 16 floats from `source[start]` on, to the first 16 of `total`."""
    with np.errstate(all="ignore"):
        _lanes(total, 0)[:] += _lanes(source, start) * np.float32(factor)


def nonzero_lanes(source: Array[float], start: int) -> int:
    """A bit for each of the 16 floats from `source[start]` on that is not 0."""
    return sum(1 << int(lane) for lane in np.flatnonzero(_lanes(source, start)))


def _lanes(array: Any, start: int) -> np.ndarray:
    return np.frombuffer(array, np.float32, LANES, 4 * start)


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    data, length = split_array(builder, array)
    if CHECKED:
        fits = builder.icmp_signed("<=", builder.add(start, WORD(LANES)), length)
        inside = builder.and_(fits, builder.icmp_signed(">=", start, WORD(0)))
        require(context, builder, inside, IndexError, f"lanes outside {kind}")
    return builder.bitcast(item_address(builder, data, start, kind.element), _VECTOR.as_pointer())


def _type_copy(target: Any, to: Any, source: Any, start: Any) -> Any:
    return signature(types.none, target, types.int64, source, types.int64)


@emitted(copy_lanes, _type_copy)
def _emit_copy_lanes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    lanes = builder.load(_address(context, builder, sig.args[2], *args[2:]), align=4)
    builder.store(lanes, _address(context, builder, sig.args[0], *args[:2]), align=4)
    return context.get_dummy_value()


def _type_add(total: Any, source: Any, start: Any, factor: Any) -> Any:
    return signature(types.none, total, source, types.int64, types.float32)


@emitted(add_lanes, _type_add)
def _emit_add_lanes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    total = _address(context, builder, sig.args[0], args[0], WORD(0))
    lanes = builder.load(_address(context, builder, sig.args[1], *args[1:3]), align=4)
    first = builder.insert_element(_VECTOR(None), args[3], WORD(0))
    factors = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
    added = builder.fadd(builder.load(total, align=4), builder.fmul(lanes, factors))
    builder.store(added, total, align=4)
    return context.get_dummy_value()


@emitted(nonzero_lanes, lambda source, _: signature(types.int64, source, types.int64))
def _emit_nonzero_lanes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    lanes = builder.load(_address(context, builder, sig.args[0], *args), align=4)
    flags = builder.fcmp_unordered("!=", lanes, _VECTOR(None))
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), WORD)
