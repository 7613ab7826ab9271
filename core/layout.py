"""Names the slices of a flat observation."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple


class Part(NamedTuple):
    slice: slice
    shape: tuple[int, ...]
    names: tuple[str, ...]  # along the first axis, where they are known


class Layout(Mapping[str, Part]):
    """The parts of an observation, in order.

    Each is given as a shape. Its first axis may be a list of names in place of a length:
    `Layout(board=(["rock", "road"], 10, 16), purse=(["gold", "mana"],), sight=(9, 9))`.
    """

    def __init__(self, **shapes: tuple[Any, ...]) -> None:
        self._parts: dict[str, Part] = {}
        self.size = 0
        for name, (first, *rest) in shapes.items():
            names = () if isinstance(first, int) else tuple(first)
            shape = (first if isinstance(first, int) else len(names), *rest)
            start, self.size = self.size, self.size + math.prod(shape)
            self._parts[name] = Part(slice(start, self.size), shape, names)

    def take(self, observation: Any, name: str) -> Any:
        """One part of an array or tensor, in its own shape. Leading batch axes are kept."""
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
