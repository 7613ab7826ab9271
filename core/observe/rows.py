"""Rows: the values of an observation or a report, declared once and written by name.

    class Monster(Row):
        health: float
        kind: Annotated[Array[float], names_of(Kind, "is_")]    # a column for each name
        bearing: Bearing                                        # the columns of another row

    LAYOUT = Layout(monsters=(8, Monster))

    monsters, out = take_rows(Monster, out, 8)
    monsters[0].health = 0.5

`out` holds floats or, for `dtype="int8"`, bytes that round what they are given. The same rule is
compiled for both. Each function has a Python body, and below it the code that Numba emits for it.
"""

# Numba's extension API is untyped.
# pyright: reportAttributeAccessIssue=false, reportOptionalCall=false

import ctypes
from collections.abc import Iterable
from enum import EnumMeta
from functools import cache
from typing import Annotated, Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import signature

from ..compile.compiler import inlined_rule
from ..compile.floats import Float32
from ..compile.lowering import (
    BYTE,
    CHECKED,
    WORD,
    ArrayType,
    RecordType,
    item_address,
    make_array,
    require,
    split_array,
)
from ..compile.memory import as_bytes, copy, emitted, part, with_constant_size
from ..compile.records import INT8_SCALE, Array, Record, RecordClass, Rounded, array_of, split


class Row(Record):
    """Base of a row. Each field is a `float`, an array of floats with names, or another row."""

    _is_row_ = True


R = TypeVar("R", bound=Row)


def names_of(members: Iterable[Any], prefix: str = "") -> tuple[str, ...]:
    """The names of an enum's members, in lower case."""
    return tuple(prefix + member.name.lower() for member in members)


@cache
def columns_of(kind: Any) -> tuple[str, ...]:
    """The name of each value in a `Row`, in order."""
    columns: list[str] = []
    for field, held in kind._fields_:
        names = next(iter(split(kind._declared_[field])[1]), None)
        if held is ctypes.c_float:
            columns.append(field)
        elif issubclass(held, Row):
            columns += columns_of(held)
        elif isinstance(names, EnumMeta | tuple) and held._type_ is ctypes.c_float:
            columns += names if isinstance(names, tuple) else names_of(names)
        else:
            raise TypeError(
                f"{kind.__name__}.{field} must be a float, another Row, or an array of floats with "
                "an enum or a tuple of names, such as Annotated[Array[float], Direction]."
            )
    return tuple(columns)


def milestones_of(report: type[Row]) -> tuple[str, ...]:
    """`Game.milestones`, from the row that the game's `report` writes."""
    first, *rest = columns_of(report)
    if first != "score":
        raise TypeError(f"The first field of {report.__name__} must be score, not {first}.")
    return tuple(rest)


class _RowOver:
    """A row in plain Python. It passes each value on to `out`, which may round it."""

    def __init__(self, kind: Any, out: Array[float]) -> None:
        if len(out) < len(columns_of(kind)):
            raise IndexError(f"{kind.__name__} does not fit in {len(out)} values")
        vars(self).update(_kind=kind, _out=out)

    def __getattr__(self, name: str) -> Any:
        at, held = self._index(name), dict(self._kind._fields_)[name]
        if held is ctypes.c_float:
            return self._out[at]
        values = part(self._out, at, ctypes.sizeof(held) // 4)
        return _RowOver(held, values) if issubclass(held, Row) else values

    def __setattr__(self, name: str, value: float) -> None:
        self._out[self._index(name)] = value

    def _index(self, name: str) -> int:
        if name not in self._kind._offsets_:
            raise AttributeError(f"{self._kind.__name__} has no field {name!r}")
        return self._kind._offsets_[name] // 4


class _RoundingArray(np.ndarray):
    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, np.rint(np.float32(value) * np.float32(INT8_SCALE)))

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        return item if isinstance(index, slice) else Float32(int(item) / INT8_SCALE)


def as_rounding(data: Array[int]) -> Array[float]:
    """Bytes, seen as an array of `Rounded` floats."""
    return np.frombuffer(data, np.int8).view(_RoundingArray)  # pyright: ignore


def is_rounding(out: Array[float]) -> bool:
    """Whether `out` came from `as_rounding`. Compiled, this is a constant."""
    return isinstance(out, _RoundingArray)


def as_row(kind: type[R], out: Array[float]) -> R:
    """The start of `out`, seen as a row."""
    return _RowOver(kind, out)  # pyright: ignore[reportReturnType]


def values_of(row: Row) -> Array[float]:
    """The reverse of `as_row`."""
    over: Any = row
    return part(over._out, 0, len(columns_of(over._kind)))


def take(out: Array[float], count: int) -> tuple[Array[float], Array[float]]:
    """The first `count` values of `out`, and the rest."""
    return part(out, 0, count), part(out, count, len(out) - count)


def take_row(kind: type[R], out: Array[float]) -> tuple[R, Array[float]]:
    """The row at the start of `out`, and the rest of `out`."""
    return as_row(kind, out), take(out, len(columns_of(kind)))[1]


def take_rows(kind: type[R], out: Array[float], count: int) -> tuple[Array[R], Array[float]]:
    """The first `count` rows of `out`, and the rest of `out`."""
    rows: Any = []
    for _ in range(count):
        row, out = take_row(kind, out)
        rows.append(row)
    return rows, out


@inlined_rule
def write_scaled(out: Array[float], numbers: Array[int], full: int) -> None:
    """Writes `numbers` at the start of `out`, scaled so that `full` becomes 1.

    It uses vector instructions. With `full` at 127, an int8 observation is a plain copy.
    """
    if full == INT8_SCALE and is_rounding(out):
        copy(as_bytes(out), numbers)
        return
    unit = np.float32(1 / full)
    for index in range(len(numbers)):
        out[index] = np.float32(numbers[index]) * unit  # pyright: ignore[reportArgumentType]


def write_bits(count: int, out: Array[float], bits: int) -> None:
    """Writes the first `count` values of `out`: 1 for those in the set `bits`, and 0 for the rest.

    It takes a few vector instructions. `count` must be a constant of at most 64.
    """
    for index in range(count):
        out[index] = bits >> index & 1


@cache
def _held_as(kind: Any, element: Any) -> Any:
    """`kind`, which is a row or one of its fields, with each float held as `element`."""
    if element is ctypes.c_float:
        return kind
    if not issubclass(kind, Row):
        return element if kind is ctypes.c_float else array_of(element, kind._length_)
    fields = {name: Annotated[float, _held_as(held, element)] for name, held in kind._fields_}
    members = {"__annotations__": fields, "__module__": kind.__module__}
    return RecordClass(f"{kind.__qualname__}_int8", (Row,), members)


def _row_type(kind: Any, out: Any) -> Any:
    return RecordType(_held_as(kind.instance_type.record, out.element))


def _cut(context: Any, builder: Any, kind: Any, out: Any, count: Any) -> tuple[Any, Any]:
    """Where `out` starts, and what is left of it after `count` values."""
    data, length = split_array(builder, out)
    if CHECKED:
        fits = builder.icmp_unsigned("<=", count, length)
        require(context, builder, fits, IndexError, "more values are taken than the layout has")
    rest = item_address(builder, data, count, kind.element)
    return data, make_array(builder, rest, builder.sub(length, count))


def _width(row: Any, out: Any) -> Any:
    return WORD(ctypes.sizeof(row) // ctypes.sizeof(out.element))


@emitted(as_rounding, lambda data: signature(ArrayType(Rounded), data))
def _emit_as_rounding(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return args[0]


@emitted(is_rounding, lambda out: signature(types.boolean, out))
def _emit_is_rounding(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.get_constant(types.boolean, sig.args[0].element is Rounded)


@emitted(write_bits, with_constant_size(types.none))
def _emit_write_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    count, kind = sig.args[0].literal_value, sig.args[1]
    data, _ = _cut(context, builder, kind, args[1], WORD(count))
    one = BYTE(INT8_SCALE) if kind.element is Rounded else ir.FloatType()(1)
    values, flags = ir.VectorType(one.type, count), ir.VectorType(cgutils.bool_t, count)
    chosen = builder.bitcast(builder.trunc(args[2], ir.IntType(count)), flags)
    written = builder.select(chosen, values([one] * count), values(None))
    builder.store(written, builder.bitcast(data, values.as_pointer()), align=1)
    return context.get_dummy_value()


@emitted(as_row, lambda kind, out: signature(_row_type(kind, out), kind, out))
def _emit_as_row(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    width = _width(sig.return_type.record, sig.args[1])
    return _cut(context, builder, sig.args[1], args[1], width)[0]


def _type_values_of(row: Any) -> Any:
    held = row.record
    while held not in (ctypes.c_float, Rounded):
        held = held._fields_[0][1] if issubclass(held, Row) else held._type_
    return signature(ArrayType(held), row)


@emitted(values_of, _type_values_of)
def _emit_values_of(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return make_array(builder, args[0], _width(sig.args[0].record, sig.return_type))


@emitted(take, lambda out, _: signature(types.UniTuple(out, 2), out, types.int64))
def _emit_take(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    data, rest = _cut(context, builder, sig.args[0], *args)
    return cgutils.pack_array(builder, [make_array(builder, data, args[1]), rest])


@emitted(take_row, lambda kind, out: signature(types.Tuple([_row_type(kind, out), out]), kind, out))
def _emit_take_row(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    width = _width(sig.return_type[0].record, sig.args[1])
    taken = _cut(context, builder, sig.args[1], args[1], width)
    return context.make_tuple(builder, sig.return_type, taken)


def _type_take_rows(kind: Any, out: Any, _: Any) -> Any:
    rows = ArrayType(_row_type(kind, out).record)
    return signature(types.Tuple([rows, out]), kind, out, types.int64)


@emitted(take_rows, _type_take_rows)
def _emit_take_rows(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    values = builder.mul(args[2], _width(sig.return_type[0].element, sig.args[1]))
    data, rest = _cut(context, builder, sig.args[1], args[1], values)
    return context.make_tuple(builder, sig.return_type, [make_array(builder, data, args[2]), rest])
