"""Copies and blends a few bytes at once, as vector instructions.

Left to itself, the compiler moves a short run byte by byte, because it cannot prove that the
picture and the tiles do not overlap. Each function has a Python body, and below it the code that
Numba emits for it.
"""

# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

from collections.abc import Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ..compile.lowering import BYTE, WORD, split_array
from ..compile.memory import emitted, with_constant_size
from ..compile.records import Array

_INT = ir.IntType(32)
_OPACITY_BITS = 7  # `tiles.OPAQUE` is 128


def copy_run(size: int, target: Array[int], source: Array[int]) -> None:
    """Copies `source` to `target`. Both are `size` bytes long, which must be a constant."""
    _bytes(target)[:size] = _bytes(source)


def blend_run(size: int, target: Array[int], source: Array[int], opacity: Array[int]) -> None:
    """As `copy_run`, but each byte moves only `opacity` 128ths of the way to its source."""
    old = _bytes(target).astype(np.int16)
    _bytes(target)[:size] = old + ((_bytes(source) - old) * _bytes(opacity) >> _OPACITY_BITS)


def prefetch(array: Array[int], index: int) -> None:
    """Asks the processor to fetch an item into its cache. The index may lie past the array."""


def _bytes(array: Any) -> np.ndarray:
    return np.frombuffer(array, np.uint8)


@emitted(prefetch, lambda array, _: signature(types.none, array, types.int64))
def _emit_prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    address = builder.gep(split_array(builder, args[0])[0], [args[1]])
    shape = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [address, _INT(0), _INT(2), _INT(1)])  # data, into level 2
    return context.get_dummy_value()


def _pieces(builder: Any, sig: Any, args: Any) -> Iterator[tuple[int, list[Any]]]:
    """Splits a run into vectors whose sizes are powers of two, which processors have.

    Gives each one's size, and its address in each array.
    """
    size, done = sig.args[0].literal_value, 0
    while done < size:
        piece = 1 << (size - done).bit_length() - 1
        starts = (builder.gep(split_array(builder, array)[0], [WORD(done)]) for array in args[1:])
        kind = ir.VectorType(BYTE, piece).as_pointer()
        yield piece, [builder.bitcast(start, kind) for start in starts]
        done += piece


@emitted(copy_run, with_constant_size(types.none))
def _emit_copy(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    for _, (target, source) in _pieces(builder, sig, args):
        builder.store(builder.load(source, align=1), target, align=1)
    return context.get_dummy_value()


@emitted(blend_run, with_constant_size(types.none))
def _emit_blend(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    for size, places in _pieces(builder, sig, args):
        wide = ir.VectorType(ir.IntType(16), size)
        old, new, opacity = (builder.zext(builder.load(place, align=1), wide) for place in places)
        change = builder.mul(builder.sub(new, old), opacity)
        mixed = builder.add(old, builder.ashr(change, wide([_OPACITY_BITS] * size)))
        builder.store(builder.trunc(mixed, ir.VectorType(BYTE, size)), places[0], align=1)
    return context.get_dummy_value()
