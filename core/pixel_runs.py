"""Copies and blends a few bytes at once, as vector instructions.

Left to itself, the compiler moves a short run byte by byte, because it cannot prove that the
picture and the tiles do not overlap. Each function has a Python body, and below it the code that
Numba emits for it.
"""

# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.typing import templates
from numba.extending import lower_builtin

from .lowering import BYTE, split_array
from .records import Array

_OPACITY_BITS = 7  # `tiles.OPAQUE` is 128


def copy_run(size: int, target: Array[int], source: Array[int]) -> None:
    """Copies `source` to `target`. Both are `size` bytes long, which must be a constant."""
    _bytes(target)[:size] = _bytes(source)


def blend_run(size: int, target: Array[int], source: Array[int], opacity: Array[int]) -> None:
    """As `copy_run`, but each byte moves only `opacity` 128ths of the way to its source."""
    old = _bytes(target).astype(np.int16)
    _bytes(target)[:size] = old + ((_bytes(source) - old) * _bytes(opacity) >> _OPACITY_BITS)


def _bytes(array: Any) -> np.ndarray:
    return np.frombuffer(array, np.uint8)


def _emitted(function: Any) -> Any:
    @templates.infer_global(function)
    class Template(templates.AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _: Any) -> Any:
            constant = isinstance(args[0], types.IntegerLiteral)
            return templates.signature(types.none, *args) if constant else None

    return lower_builtin(function, types.VarArg(types.Any))


def _vector_pointers(builder: Any, sig: Any, args: Any) -> list[Any]:
    kind = ir.VectorType(BYTE, sig.args[0].literal_value).as_pointer()
    return [builder.bitcast(split_array(builder, array)[0], kind) for array in args[1:]]


@_emitted(copy_run)
def _emit_copy(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source = _vector_pointers(builder, sig, args)
    builder.store(builder.load(source, align=1), target, align=1)
    return context.get_dummy_value()


@_emitted(blend_run)
def _emit_blend(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size, pointers = sig.args[0].literal_value, _vector_pointers(builder, sig, args)
    wide = ir.VectorType(ir.IntType(16), size)
    old, new, opacity = (builder.zext(builder.load(place, align=1), wide) for place in pointers)
    change = builder.mul(builder.sub(new, old), opacity)
    mixed = builder.add(old, builder.ashr(change, wide([_OPACITY_BITS] * size)))
    builder.store(builder.trunc(mixed, ir.VectorType(BYTE, size)), pointers[0], align=1)
    return context.get_dummy_value()
