"""Helpers for `Game.check_state`, which refuses a loaded state that the rules could not run.

    def check_state(battle: Battle, setup: Setup) -> None:
        check_ranges(battle, {"tower_count": (0, MAX_TOWERS), "board.terrain": Terrain})
        towers = {"towers": battle.tower_count}
        check_ranges(battle, {"towers.cell": (0, CELLS - 1), "towers.kind": TowerKind}, towers)
        check_distinct(battle, "towers.cell", towers)

A path names a field, with dots. It passes through arrays, so `towers.cell` is every tower's cell.
`used` maps the path of an array to the items that are in use: how many from the start, or a bool
for each item. The other items are not checked.
"""

import ctypes
from collections.abc import Mapping
from enum import EnumMeta
from typing import Any

import numpy as np

from ..compile.records import Record, as_numpy

# Least and most, both allowed; an enum; or a set. A bound may be an array, with one for each item.
Allowed = tuple[Any, Any] | EnumMeta | set[int] | frozenset[int]
Used = Mapping[str, Any] | None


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


def check_ranges(record: Record, ranges: Mapping[str, Allowed], used: Used = None) -> None:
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


def check_distinct(record: Record, path: str, used: Used = None) -> None:
    """Raises ValueError if two of the numbers at `path` are the same."""
    found, checked, _ = _follow(record, path, used)
    numbers, counts = np.unique(found[checked], return_counts=True)
    if (counts > 1).any():
        raise ValueError(f"{path} has {numbers[counts.argmax()]} more than once")


def _first(wrong: np.ndarray) -> tuple[int, ...] | None:
    return tuple(np.argwhere(wrong)[0].tolist()) if wrong.any() else None


def _follow(record: Record, path: str, used: Used) -> tuple[np.ndarray, np.ndarray, str]:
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
