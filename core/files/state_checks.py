"""Refuses a loaded state that the rules could not run. Most of that is declared on its fields:

    class Tower(Record):
        kind: Annotated[i8, TowerKind]
        cell: Annotated[i16, Below(CELLS)]

    class Battle(Record):
        mana: Annotated[i32, Within(0, "rules.most_mana")]
        tower_count: i16
        towers: Annotated[Array[Tower], MAX_TOWERS, Used("tower_count")]

A path names a field, with dots, from the state or from `rules`. It passes through arrays, so
`towers.cell` is every tower's cell. A bound is a number, a path, or a function of (state, rules).

The functions here serve `Game.check_state`, for what must hold between fields. Their `used` maps
the path of an array to the items that are in use: how many from the start, or a bool for each item.
The other items are not checked.
"""

import ctypes
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import EnumMeta
from typing import Any, get_args, get_origin

import numpy as np

from ..compile.records import Array, Record, RecordClass, as_numpy, split

# Least and most, both allowed; an enum; or a set. A bound may be an array, with one for each item.
Allowed = tuple[Any, Any] | EnumMeta | set[int] | frozenset[int]
InUse = Mapping[str, Any] | None
Bound = int | str | Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Within:
    """Declares a number from `least` to `most`, both included."""

    least: Bound
    most: Bound


@dataclass(frozen=True)
class Below:
    """Declares a number from `least` up to `limit`, which is not included."""

    limit: Bound
    least: int = 0


@dataclass(frozen=True)
class IndexOf:
    """Declares an index of the array at a path. A `least` of -1 also allows that, for "none"."""

    array: str
    least: int = 0


@dataclass(frozen=True)
class Used:
    """Declares that only the start of an array is in use. `count` is the path of how many items.

    `unread` promises that no rule reads the other items, whatever they hold. A state in JAX is then
    quicker to check.
    """

    count: str
    least: int = 0
    unread: bool = False


def check_declared(state: Record, rules: Record) -> None:
    """Raises ValueError, naming the field, for the first number outside its declared bounds."""
    declared, used = list(_details_of(type(state), "")), {}

    def read(bound: Any) -> Any:
        if not isinstance(bound, str):
            return bound(state, rules) if callable(bound) else bound
        return values(rules, bound[6:]) if bound.startswith("rules.") else values(state, bound)

    for path, detail in declared:
        if isinstance(detail, Used):
            used[path] = read(detail.count)
            length = values(state, path).shape[used[path].ndim]
            check_ranges(state, {detail.count: (detail.least, length)}, used)
    # Fixed bounds go first, so that a wrong field is not blamed on one that it is the bound of.
    for path, detail in sorted(declared, key=lambda item: not _is_fixed(item[1])):
        match detail:
            case Within(least, most):
                check_ranges(state, {path: (read(least), read(most))}, used)
            case Below(limit, least):
                check_ranges(state, {path: (least, read(limit) - 1)}, used)
            case IndexOf(array, least):
                check_ranges(state, {path: (least, used.get(array, len(read(array))) - 1)}, used)
            case EnumMeta():
                check_ranges(state, {path: detail}, used)


def _is_fixed(detail: Any) -> bool:
    return isinstance(detail, Within) and isinstance(detail.most, int)


def _details_of(annotation: Any, path: str) -> Iterator[tuple[str, Any]]:
    """All that is declared in a field and below it, each with its path."""
    inner, details = split(annotation)
    if get_origin(inner) is Array:  # an enum here gives its length
        yield from ((path, it) for it in details if not isinstance(it, EnumMeta))
        yield from _details_of(get_args(inner)[0], path)
    elif isinstance(inner, RecordClass):
        for name, field in inner._declared_.items():
            yield from _details_of(field, f"{path}.{name}".lstrip("."))
    else:
        yield from ((path, it) for it in details)


def require(holds: Any, problem: str) -> None:
    """Raises ValueError with `problem` unless `holds` is true, or is an array that is all true."""
    if not np.all(holds):
        raise ValueError(problem)


def values(record: Record, path: str) -> np.ndarray:
    """A copy of the numbers at `path`, with an axis for each array on the way.

    Integers are int64, so that arithmetic on them does not wrap.
    """
    found = _follow(record, path, None)[0]
    return found.astype(np.int64 if found.dtype.kind in "iu" else found.dtype)


def check_ranges(record: Record, ranges: Mapping[str, Allowed], used: InUse = None) -> None:
    """Raises ValueError, naming the field, for the first number that `ranges` does not allow."""
    for path, allowed in ranges.items():
        found, checked, pattern = _follow(record, path, used)
        if isinstance(allowed, tuple):
            least, most = (np.broadcast_to(bound, found.shape) for bound in allowed)
            if (at := _first(checked & ~((least <= found) & (found <= most)))) is not None:
                wanted = f"from {least[at]} to {most[at]}"
                raise ValueError(f"{pattern.format(*at)} is {found[at]}, and must be {wanted}")
            continue
        members = sorted(map(int, allowed))  # pyright: ignore[reportArgumentType]
        if (at := _first(checked & ~np.isin(found, members))) is not None:
            raise ValueError(f"{pattern.format(*at)} is {found[at]}, and must be one of {members}")


def check_distinct(record: Record, path: str, used: InUse = None) -> None:
    """Raises ValueError if two of the numbers at `path` are the same."""
    found, checked, _ = _follow(record, path, used)
    numbers, counts = np.unique(found[checked], return_counts=True)
    if (counts > 1).any():
        raise ValueError(f"{path} has {numbers[counts.argmax()]} more than once")


def _first(wrong: np.ndarray) -> tuple[int, ...] | None:
    return tuple(np.argwhere(wrong)[0].tolist()) if wrong.any() else None


def _follow(record: Record, path: str, used: InUse) -> tuple[np.ndarray, np.ndarray, str]:
    """The numbers at `path`, which of them are in use, and the path with `[{}]` for each axis."""
    value: Any = record
    checked, pattern, names = np.array(True), "", path.split(".")
    for depth, name in enumerate(names, 1):
        value = getattr(value, name) if isinstance(value, Record) else value[name]
        value = as_numpy(value) if isinstance(value, ctypes.Array) else value
        axis = checked.ndim
        added = value.ndim - axis if isinstance(value, np.ndarray) else 0
        pattern += f".{name}" + "[{}]" * added
        if (items := (used or {}).get(".".join(names[:depth]))) is not None:
            items = np.asarray(items)
            if items.dtype != bool:
                items = np.arange(value.shape[axis]) < items[..., None]
            checked = checked[..., None] & items
        checked = checked.reshape(checked.shape + (1,) * (axis + added - checked.ndim))
    found = np.asarray(value)
    return found, np.broadcast_to(checked, found.shape), pattern[1:]
