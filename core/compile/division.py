"""Python's `//` and `%` on 64-bit integers, with no branches.

Numba divides toward zero and then corrects the sign, even for `x // 256`. Here that is one shift.
As in Numba, dividing by zero gives 0.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from .fingerprint import part_of_compiler
from .lowering import WORD

part_of_compiler()

_ZERO, _ONE = WORD(0), WORD(1)


def _is_shift(builder: Any, divisor: Any) -> Any:
    """Whether `divisor` is a constant power of two. LLVM settles this, once it has inlined."""
    shape = ir.FunctionType(cgutils.bool_t, [WORD])
    is_constant = cgutils.get_or_insert_function(builder.module, shape, "llvm.is.constant.i64")
    is_power = builder.icmp_unsigned("==", builder.ctpop(divisor), _ONE)
    positive = builder.and_(is_power, builder.icmp_signed(">", divisor, _ZERO))
    return builder.and_(builder.call(is_constant, [divisor]), positive)


def _quotient(builder: Any, top: Any, bottom: Any) -> Any:
    """`bottom` is not 0. Flipping the bits of a negative `top`, and back again, rounds down."""
    flips = builder.icmp_signed("<", bottom, _ZERO)
    below, above = (builder.icmp_signed(it, top, _ZERO) for it in "<>")
    sign = builder.sext(builder.select(flips, above, below), WORD)
    top, bottom = (builder.select(flips, builder.neg(it), it) for it in (top, bottom))
    return builder.xor(builder.udiv(builder.xor(top, sign), bottom), sign)


def _emit_floordiv(builder: Any, args: Any, _: Any = None) -> Any:
    top, bottom = args
    is_zero = builder.icmp_signed("==", bottom, _ZERO)
    divided = _quotient(builder, top, builder.select(is_zero, _ONE, bottom))
    shifted = builder.ashr(top, builder.cttz(bottom, cgutils.false_bit))
    result = builder.select(_is_shift(builder, bottom), shifted, divided)
    return builder.select(is_zero, _ZERO, result)


def _emit_mod(builder: Any, args: Any, _: Any = None) -> Any:
    top, bottom = args
    divisor = builder.select(builder.icmp_signed("==", bottom, _ZERO), _ONE, bottom)
    left = builder.sub(top, builder.mul(_quotient(builder, top, divisor), divisor))
    masked = builder.and_(top, builder.sub(bottom, _ONE))
    return builder.select(_is_shift(builder, bottom), masked, left)


# By operator: what emits it from a builder, the arguments and a place in the source.
EMITTERS = {
    **dict.fromkeys((operator.floordiv, operator.ifloordiv), _emit_floordiv),
    **dict.fromkeys((operator.mod, operator.imod), _emit_mod),
}
