"""Names the slices of a flat observation."""

import math
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any, NamedTuple


class Part(NamedTuple):
    """Where one part lies in the flat observation, and its shape."""

    slice: slice
    shape: tuple[int, ...]
    names: tuple[str, ...]  # along the first axis, where they are known
    axes: tuple[tuple[str, ...], ...]  # the names along each axis, or () where there are none


class Layout(Mapping[str, Part]):
    """The parts of an observation, in order.

    Each is given as a shape. Any axis may be a list of names in place of a length:
    `Layout(board=(["rock", "road"], 10, 16), purse=(["gold", "mana"],), sight=(9, 9))`.
    """

    def __init__(self, **shapes: tuple[Any, ...]) -> None:
        self._parts: dict[str, Part] = {}
        self.size = 0
        for name, given in shapes.items():
            axes = tuple(() if isinstance(axis, Integral) else tuple(axis) for axis in given)
            shape = tuple(int(axis) if isinstance(axis, Integral) else len(axis) for axis in given)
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
