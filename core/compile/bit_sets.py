"""Turns a short run of numbers into a set of bits, and back, in a few vector instructions.

Item `n` has bit `n`. `count` must be a constant of at most 64, and the array at least that long.
Each function has a Python body, and below it the code that Numba emits for it.
"""

# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import types

from ..streams import signed
from .lowering import CHECKED, WORD, require, split_array
from .memory import emitted, with_constant_size
from .records import Array

_LANE = ir.IntType(32)


def bits_below(count: int, numbers: Array[int], limit: int) -> int:
    """The set of the first `count` numbers that are below `limit`, which must fit their type."""
    return signed(sum((numbers[index] < limit) << index for index in range(count)))


def add_at_bits(count: int, numbers: Array[int], bits: int, amount: int) -> None:
    """Adds `amount` to those of the first `count` numbers that are in the set `bits`."""
    for index in range(count):
        if bits >> index & 1:
            numbers[index] += amount


def _vector_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    """A pointer to the numbers, as one vector."""
    count, (data, length) = sig.args[0].literal_value, split_array(builder, args[1])
    if CHECKED:
        inside = builder.icmp_signed("<=", WORD(count), length)
        require(context, builder, inside, IndexError, f"bits outside {sig.args[1]}")
    item = ir.IntType(8 * ctypes.sizeof(sig.args[1].element))
    return builder.bitcast(data, ir.VectorType(item, count).as_pointer())


def _in_every_lane(builder: Any, kind: Any, value: Any) -> Any:
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), _LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_LANE, kind.count)(None))


@emitted(bits_below, with_constant_size(types.int64))
def _emit_bits_below(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    numbers = builder.load(_vector_at(context, builder, sig, args), align=1)
    compare = (
        builder.icmp_unsigned if sig.args[1].element is ctypes.c_uint8 else builder.icmp_signed
    )
    below = compare("<", numbers, _in_every_lane(builder, numbers.type, args[2]))
    return builder.zext(builder.bitcast(below, ir.IntType(numbers.type.count)), WORD)


@emitted(add_at_bits, with_constant_size(types.none))
def _emit_add_at_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    vector = _vector_at(context, builder, sig, args)
    numbers = builder.load(vector, align=1)
    count = numbers.type.count
    bits = builder.trunc(args[2], ir.IntType(count))
    chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), count))
    raised = builder.add(numbers, _in_every_lane(builder, numbers.type, args[3]))
    builder.store(builder.select(chosen, raised, numbers), vector, align=1)
    return context.get_dummy_value()
