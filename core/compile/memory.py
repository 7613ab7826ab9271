"""What rules use in place of allocation, slicing and sets.

Each function has a Python body, and below it the code that Numba emits for it.
"""

# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

import ctypes
from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import templates
from numba.core.typing.templates import signature
from numba.extending import lower_builtin

from .aliasing import BYTE_TYPES
from .compiler import rule
from .lowering import (
    BYTE,
    CHECKED,
    WORD,
    ArrayType,
    RecordType,
    item_address,
    make_array,
    require,
    split_array,
    widened,
)
from .records import Array, Record, array_of, view

T = TypeVar("T")
R = TypeVar("R", bound=Record)

CACHE_LINE = 64  # bytes


def local(kind: type[R]) -> R:
    """A zeroed scratch record. Compiled, it is on the stack: never return it."""
    return kind()


def local_ints(length: int) -> Array[int]:
    """A zeroed scratch array of `i32`, of constant length. Never return it."""
    return array_of(ctypes.c_int32, length)()


def part(array: Array[T], start: int, length: int) -> Array[T]:
    """A view of `length` items of `array`, from `start`."""
    if not isinstance(array, ctypes.Array):
        return array[start : start + length]  # pyright: ignore[reportArgumentType, reportReturnType]
    element: Any = array._type_
    return array_of(element, length).from_buffer(array, start * ctypes.sizeof(element))


def clear(target: Record | Array[Any]) -> None:
    """Zeroes an array, or a record that has no array of chosen length."""
    memory = memoryview(target)  # pyright: ignore[reportArgumentType]
    if memory.nbytes:
        memory.cast("B")[:] = bytes(memory.nbytes)


def as_bytes(data: Record | Array[Any]) -> Array[int]:
    """The memory of an array, or of a record without its arrays of chosen length."""
    size = memoryview(data).nbytes  # pyright: ignore[reportArgumentType]
    return array_of(ctypes.c_int8, size).from_buffer(data)


def as_floats(data: Array[int]) -> Array[float]:
    """Bytes, seen as an `Array[f32]`."""
    return array_of(ctypes.c_float, len(data) // 4).from_buffer(data)


def address_of(data: Array[int]) -> int:
    """Where the bytes are in memory. Nothing in a game may depend on it."""
    return ctypes.addressof(data)  # pyright: ignore[reportArgumentType]


def prefetch_at(address: int) -> None:
    """Asks the processor to start loading a cache line. It changes nothing, and cannot fail."""


def lowest_bit(bits: int) -> int:
    """The first member of a set that is kept as bits. It must not be empty."""
    return (bits & -bits).bit_length() - 1


@rule
def fill(array: Array[T], value: T) -> None:
    for index in range(len(array)):
        array[index] = value


@rule
def copy(target: Array[T], source: Array[T]) -> None:
    """Copies all of `source` to the start of `target`. Widths of numbers may differ."""
    for index in range(len(source)):
        target[index] = source[index]


@rule
def insert_sorted(keys: Array[int], count: int, key: int) -> int:
    """Adds to the `count` sorted `keys`, and returns the new count. Full, they keep the least."""
    place = count
    while place > 0 and keys[place - 1] > key:
        if place < len(keys):
            keys[place] = keys[place - 1]
        place -= 1
    if place < len(keys):
        keys[place] = key
    return min(count + 1, len(keys))


def typed_as(function: Any, typer: Callable[..., Any]) -> None:
    """`typer` takes the types of a call's arguments, and gives its signature or None."""

    @templates.infer_global(function)
    class Template(templates.AbstractTemplate):
        prefer_literal = True

        def generic(self, args: Any, _: Any) -> Any:
            return typer(*args)


def emitted(function: Any, typer: Callable[..., Any]) -> Callable[[Any], Any]:
    """Registers `function`'s signature, given by `typer`, and the decorated code for it."""
    typed_as(function, typer)
    return lower_builtin(function, types.VarArg(types.Any))


def with_constant_size(result: Any) -> Callable[..., Any]:
    """A typer for a function of a constant, and then of arrays and integers."""

    def type_call(size: Any, *rest: Any) -> Any:
        constant = isinstance(size, types.IntegerLiteral)
        return signature(result, size, *map(widened, rest)) if constant else None

    return type_call


def _zeroed_stack(builder: Any, size: int) -> Any:
    words = cgutils.alloca_once(builder, WORD, size=max(1, -(-size // 8)))
    data = builder.bitcast(words, BYTE.as_pointer())
    cgutils.memset(builder, data, WORD(size), 0)
    return data


@emitted(local, lambda kind: signature(kind.instance_type, kind))
def _emit_local(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _zeroed_stack(builder, ctypes.sizeof(sig.return_type.record))


def _type_local_ints(length: Any) -> Any:
    constant = isinstance(length, types.IntegerLiteral)
    return signature(ArrayType(ctypes.c_int32), length) if constant else None


@emitted(local_ints, _type_local_ints)
def _emit_local_ints(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length = sig.args[0].literal_value
    return make_array(builder, _zeroed_stack(builder, 4 * length), WORD(length))


@emitted(part, lambda array, *_: signature(array, array, types.int64, types.int64))
def _emit_part(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    (data, whole), start, length = split_array(builder, args[0]), args[1], args[2]
    if CHECKED:
        inside = builder.and_(
            builder.icmp_unsigned("<=", start, whole),
            builder.icmp_unsigned("<=", length, builder.sub(whole, start)),
        )
        require(context, builder, inside, IndexError, f"part outside {sig.args[0]}")
    return make_array(builder, item_address(builder, data, start, sig.args[0].element), length)


def _memory_of(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    """Where a record or an array starts, and its size in bytes."""
    if isinstance(kind, RecordType):
        return value, WORD(ctypes.sizeof(kind.record))  # pyright: ignore[reportArgumentType]
    data, length = split_array(builder, value)
    return data, builder.mul(length, WORD(ctypes.sizeof(kind.element)))


@emitted(clear, lambda target: signature(types.none, target))
def _emit_clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.memset(builder, *_memory_of(builder, sig.args[0], args[0]), 0)
    return context.get_dummy_value()


@emitted(prefetch_at, lambda _: signature(types.none, types.int64))
def _emit_prefetch_at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    line, flag = builder.inttoptr(args[0], BYTE.as_pointer()), ir.IntType(32)
    shape = ir.FunctionType(ir.VoidType(), [line.type, flag, flag, flag])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    # The flags say: for reading, into every level of the cache, as data.
    builder.call(function, [line, flag(0), flag(3), flag(1)])
    return context.get_dummy_value()


@emitted(address_of, lambda data: signature(types.int64, data))
def _emit_address_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ptrtoint(split_array(builder, args[0])[0], WORD)


@emitted(as_bytes, lambda data: signature(ArrayType(ctypes.c_int8), data))
def _emit_as_bytes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return make_array(builder, *_memory_of(builder, sig.args[0], args[0]))


@emitted(as_floats, lambda data: signature(ArrayType(ctypes.c_float), data))
def _emit_as_floats(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, length = split_array(builder, args[0])
    return make_array(builder, data, builder.lshr(length, WORD(2)))


@emitted(lowest_bit, lambda bits: signature(types.int64, types.int64))
def _emit_lowest_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


def _type_view(kind: Any, data: Any) -> Any:
    """Only bytes may be seen as a record: see `aliasing`."""
    return signature(kind.instance_type, kind, data) if data.element in BYTE_TYPES else None


@emitted(view, _type_view)
def _emit_view(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return split_array(builder, args[1])[0]
