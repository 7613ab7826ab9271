"""Names the slices of a flat observation."""

import math
from collections.abc import Iterator, Mapping
from enum import EnumMeta
from numbers import Integral
from typing import Any, NamedTuple

from ..compile.records import RecordClass
from ..errors import InputError
from .rows import columns_of, names_of


class Part(NamedTuple):
    """Where one part lies in the flat observation, and its shape."""

    slice: slice
    shape: tuple[int, ...]
    names: tuple[str, ...]  # along the first axis, where they are known
    axes: tuple[tuple[str, ...], ...]  # the names along each axis, or () where there are none


class Layout(Mapping[str, Part]):
    """The parts of an observation, in order.

    Each is given as a shape, or as its one axis. An axis is a length, a `Row`, an enum or a list of
    names: `Layout(board=(Plane, 10, 16), monsters=(8, Monster), purse=["gold", "mana"])`.
    """

    def __init__(self, **shapes: Any) -> None:
        self._parts: dict[str, Part] = {}
        self.size = 0
        for name, given in shapes.items():
            if not isinstance(given, tuple | list) or all(isinstance(it, str) for it in given):
                given = (given,)
            axes = tuple(_names_along(axis, name) for axis in given)
            shape = tuple(
                int(axis) if isinstance(axis, Integral) else len(names)
                for axis, names in zip(given, axes, strict=True)
            )
            start, self.size = self.size, self.size + math.prod(shape)
            self._parts[name] = Part(slice(start, self.size), shape, axes[0], axes)

    def take(self, observation: Any, name: str) -> Any:
        """One part of an observation, in its own shape.

        Args:
            observation: An array or tensor shaped (..., size). The leading axes are kept.
            name: The part's name.
        """
        part = self._parts[name]
        return observation[..., part.slice].reshape(*observation.shape[:-1], *part.shape)

    def __getitem__(self, name: str) -> Part:
        return self._parts[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{name}={part.shape}' for name, part in self.items())})"


def _names_along(axis: Any, part: str) -> tuple[str, ...]:
    if isinstance(axis, str):
        raise InputError(f"An axis of {part!r} is the text {axis!r}. Give names as a list.")
    if isinstance(axis, RecordClass):
        return columns_of(axis)
    if isinstance(axis, EnumMeta):
        return names_of(axis)
    return () if isinstance(axis, Integral) else tuple(axis)
