"""Sets of small numbers, kept as the bits of one integer. The number `n` has bit `n`.

Each function has a Python body, and below it the code that Numba emits for it.
"""

# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

import ctypes
from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model

from ..streams import signed
from .lowering import CHECKED, WORD, require, split_array
from .memory import emitted, lowest_bit, with_constant_size
from .records import Array

_LANE = ir.IntType(32)


def bit(number: int) -> int:
    """The set that has only `number`."""
    return 1 << number


def bit_if(number: int, condition: bool) -> int:
    """The set that has only `number`, or the empty set. Compiled, it has no branch."""
    return condition << number


def has_bit(bits: int, number: int) -> bool:
    return bool(bits >> number & 1)


def size_of(bits: int) -> int:
    return (bits % 2**64).bit_count()


def members(bits: int) -> Iterator[int]:
    """The numbers in a set, from the lowest."""
    while bits:
        yield lowest_bit(bits)
        bits &= bits - 1


def bits_below(count: int, numbers: Array[int], limit: int) -> int:
    """The set of the first `count` numbers that are below `limit`, which must fit their type.

    It takes a few vector instructions, as `add_at_bits` does. For both, `count` must be a constant
    of at most 64, and the array at least that long.
    """
    return signed(sum((numbers[index] < limit) << index for index in range(count)))


def add_at_bits(count: int, numbers: Array[int], bits: int, amount: int) -> None:
    """Adds `amount` to those of the first `count` numbers that are in the set `bits`."""
    for index in range(count):
        if bits >> index & 1:
            numbers[index] += amount


@emitted(bit, lambda _: signature(types.int64, types.int64))
def _emit_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.shl(WORD(1), args[0])


@emitted(bit_if, lambda *_: signature(types.int64, types.int64, types.boolean))
def _emit_bit_if(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.shl(builder.zext(args[1], WORD), args[0])


@emitted(has_bit, lambda *_: signature(types.boolean, types.int64, types.int64))
def _emit_has_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.trunc(builder.ashr(*args), cgutils.bool_t)


@emitted(size_of, lambda _: signature(types.int64, types.int64))
def _emit_size_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


class _MembersType(types.SimpleIteratorType):
    """Compiled, `members` is a pointer to the bits that are left."""


register_model(_MembersType)(models.OpaqueModel)


@emitted(members, lambda _: signature(_MembersType("members", types.int64), types.int64))
def _emit_members(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, args[0]), cgutils.voidptr_t)


@lower_builtin("iternext", _MembersType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    left = builder.bitcast(args[0], WORD.as_pointer())
    bits = builder.load(left)
    result.set_valid(builder.icmp_signed("!=", bits, WORD(0)))
    result.yield_(builder.cttz(bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, WORD(1))), left)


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
