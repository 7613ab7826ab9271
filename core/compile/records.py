"""Records: game state as flat bytes, declared as annotated classes.

    class Hero(Record):
        health: i16
        doses: Annotated[Array[i8], 4]      # a fixed length, which an enum may give

    class Field(Record):
        heroes: Array[Hero]                 # a length given to `allocate`

The same attribute access works in Python and in compiled rules. Integers are stored narrow and
always read as plain `int`, so arithmetic never depends on a field's width.
"""

import ctypes
import hashlib
import inspect
from collections.abc import Iterator, Sized
from enum import EnumMeta
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypeVar, get_args, get_origin

import numpy as np
from numba.core import config

from .floats import Float32

INTERPRETED = bool(config.DISABLE_JIT)  # pyright: ignore[reportAttributeAccessIssue]

u8 = Annotated[int, ctypes.c_uint8]  # for pictures
i8 = Annotated[int, ctypes.c_int8]
i16 = Annotated[int, ctypes.c_int16]
i32 = Annotated[int, ctypes.c_int32]
i64 = Annotated[int, ctypes.c_int64]
f32 = Annotated[float, ctypes.c_float]  # for rewards and observations, never for rules

INT8_SCALE = 127  # what 1.0 becomes in a `Rounded`

T = TypeVar("T")
R = TypeVar("R", bound="Record")

_PLAIN_TYPES = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_float}
_ALIGNMENT = 8


class Array(Protocol[T]):
    """A run of numbers, records or arrays. Indexes start at 0 and are never negative."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...


class Extent(ctypes.Structure):
    """Where an array of chosen length lies: after its record, `offset` bytes from here."""

    _fields_ = [("offset", ctypes.c_int64), ("count", ctypes.c_int64)]


def split(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """A type, and the details that `Annotated` adds to it."""
    if get_origin(annotation) is not Annotated:
        return annotation, ()
    return annotation.__origin__, annotation.__metadata__


class Rounded(ctypes.c_int8):
    """A float from -1 to 1 in one byte, as `dtype="int8"` holds it."""


def storage_of(annotation: Any) -> Any:
    """The ctypes type that holds a field declared as `annotation`."""
    inner, details = split(annotation)
    if get_origin(inner) is not Array:
        first = details[0] if details else None
        is_storage = isinstance(first, type) and not isinstance(first, EnumMeta)
        return first if is_storage else _PLAIN_TYPES.get(inner, inner)
    if not details or not isinstance(details[0], Integral | Sized):
        return Extent
    length: Any = len(details[0]) if isinstance(details[0], Sized) else details[0]
    return array_of(element_of(inner), length)


def element_of(annotation: Any) -> Any:
    """The ctypes type of the items of `Array[...]`."""
    return storage_of(get_args(split(annotation)[0])[0])


def _check_fit(stored: Any, value: Any, place: object) -> None:
    # ctypes wraps silently, which would turn a config's 40,000 into a negative number.
    if type(stored) is int and stored != value:
        raise OverflowError(f"{value} does not fit in {place}")


class _CheckedItems:
    def __setitem__(self: Any, index: int, value: Any) -> None:
        ctypes.Array.__setitem__(self, index, value)
        _check_fit(self[index], value, f"an array of {self._type_.__name__}")


class _InterpretedItems(_CheckedItems):
    """For rules that run as Python: floats have 32 bits, and no index counts from the end."""

    def __getitem__(self: Any, index: Any) -> Any:
        item = ctypes.Array.__getitem__(self, _not_negative(index))
        return Float32(item) if type(item) is float else item

    def __setitem__(self: Any, index: int, value: Any) -> None:
        super().__setitem__(_not_negative(index), value)


def _not_negative(index: Any) -> Any:
    if not isinstance(index, slice) and index < 0:
        raise IndexError(f"index {index} is negative")
    return index


@cache
def array_of(element: Any, length: int) -> Any:
    """The class of arrays of `length` items of the ctypes type `element`."""
    members = {"_type_": element, "_length_": int(length)}
    array_class: Any = type(ctypes.Array)
    items = _InterpretedItems if INTERPRETED else _CheckedItems
    return array_class(f"{element.__name__}_x{length}", (items, ctypes.Array), members)


def _float32_field(slot: Any) -> property:
    return property(lambda record: Float32(slot.__get__(record)), slot.__set__)


def _sized_field(slot: Any, element: Any) -> property:
    def read(record: "Record") -> Any:
        extent = slot.__get__(record)
        array = array_of(element, extent.count).from_address(
            ctypes.addressof(extent) + extent.offset
        )
        array.owner = record  # keeps the bytes alive
        return array

    return property(read)


class RecordClass(type(ctypes.Structure)):
    """Lays a record out from its annotations."""

    def __init__(cls, name: str, bases: tuple[type, ...], members: dict[str, Any]) -> None:
        super().__init__(name, bases, members)
        declared = cls._declared_ = cls._declare()
        if not declared:
            return
        if any(hasattr(base, "_fields_") for base in bases):
            raise TypeError(f"{name} extends a record; make that record one of its fields")
        fields = [(field, storage_of(kind)) for field, kind in declared.items()]
        cls._sized_ = {field: element_of(declared[field]) for field, it in fields if it is Extent}
        cls._fields_ = fields
        cls._offsets_ = {field: getattr(cls, field).offset for field in declared}
        for field, element in cls._sized_.items():
            setattr(cls, field, _sized_field(getattr(cls, field), element))
        for field, storage in fields:
            if INTERPRETED and storage is ctypes.c_float:
                setattr(cls, field, _float32_field(getattr(cls, field)))

    def _declare(cls) -> dict[str, Any]:
        return inspect.get_annotations(cls, eval_str=True)


class Record(ctypes.Structure, metaclass=RecordClass):
    """Base of all state and rule tables. A new record is all zeros."""

    if not TYPE_CHECKING:  # hidden, so that the type checker still reports a misspelt field

        def __setattr__(self, name: str, value: Any) -> None:
            if name not in self._offsets_:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            if isinstance(getattr(self, name), ctypes.Array):
                load(getattr(self, name), value)
                return
            super().__setattr__(name, value)
            _check_fit(getattr(self, name), value, f"{type(self).__name__}.{name}")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({plain(self)})"


def allocate(kind: type[R], **lengths: int) -> R:
    """A zeroed record, with room after it for each of its arrays of chosen length."""
    if set(lengths) != set(kind._sized_):
        raise TypeError(f"{kind.__name__} needs the lengths of {sorted(kind._sized_)}")
    size, extents = aligned(ctypes.sizeof(kind)), {}
    for field, element in kind._sized_.items():
        extents[kind._offsets_[field]] = size, lengths[field]
        size += aligned(lengths[field] * ctypes.sizeof(element))
    data = np.zeros(size, np.uint8)
    for place, (start, count) in extents.items():
        extent = Extent.from_buffer(data.data, place)
        extent.offset, extent.count = start - place, count
    return view(kind, data)


def aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def view(kind: type[R], data: Any) -> R:
    """Sees writable bytes as a record, without copying them. Works in rules too."""
    return kind.from_buffer(data)


def bytes_of(record: Record) -> np.ndarray:
    """A record's own memory, its arrays of chosen length included."""
    size = ctypes.sizeof(record)
    for field in type(record)._sized_:
        array = getattr(record, field)
        size = aligned(ctypes.addressof(array) + ctypes.sizeof(array) - ctypes.addressof(record))
    memory = array_of(ctypes.c_uint8, size).from_address(ctypes.addressof(record))
    memory.owner = record
    return np.frombuffer(memory, np.uint8)


def clone(record: R) -> R:
    """An independent copy."""
    return view(type(record), bytes_of(record).copy())


def as_numpy(array: Any) -> np.ndarray:
    """Sees an array as NumPy does, without copying it. Records become a structured dtype."""
    return np.frombuffer(array, np.dtype(array._type_))


def plain(value: Any) -> Any:
    """A record or array as dicts, lists and numbers."""
    if isinstance(value, Record):
        return {field: plain(getattr(value, field)) for field in type(value)._offsets_}
    if isinstance(value, ctypes.Array):
        nested = issubclass(value._type_, Record | ctypes.Array)
        return [plain(item) for item in value] if nested else value[:]
    return value


def load(target: Any, data: Any) -> None:
    """Writes plain data into a record or array. What `data` leaves out stays as it is."""
    if isinstance(target, Record):
        for field, value in (plain(data) if isinstance(data, Record) else data).items():
            if isinstance(getattr(target, field), Record):
                load(getattr(target, field), value)
            else:
                setattr(target, field, value)
        return
    for index, value in enumerate(data):
        if isinstance(target[index], Record | ctypes.Array):
            load(target[index], value)
        else:
            target[index] = value


@cache
def layout_hash(kind: Any) -> str:
    """Changes whenever a field of `kind` is renamed, moved or resized."""
    if issubclass(kind, Record):
        parts = [
            (name, layout_hash(kind._sized_.get(name, held))) for name, held, *_ in kind._fields_
        ]
    elif issubclass(kind, ctypes.Array):
        parts = [layout_hash(kind._type_), kind._length_]
    else:
        parts = [np.dtype(kind).name]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
