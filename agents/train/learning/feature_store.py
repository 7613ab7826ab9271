"""Keeps the inputs of a rollout's samples, for the gradient steps."""

import numpy as np
import torch

from ...networks.features import Features
from ...networks.ops import Items, Tensor


class FeatureStore:
    """Each rollout uses the same memory again, since the system is slow to hand out new pages."""

    def __init__(self) -> None:
        self._tensors: dict[int, torch.Tensor] = {}  # by place in `Features.tensors`
        self._rows: dict[int, int] = {}
        self._items: dict[str, list[tuple[np.ndarray, np.ndarray]]] = {}

    def add(self, features: Features) -> None:
        for index, tensor in enumerate(features.tensors):
            self._append(index, tensor)
        for name, (counts, numbers, _) in features.items.items():
            self._items.setdefault(name, []).append((counts, numbers))

    def _append(self, index: int, given: Tensor) -> None:
        rows, first = torch.as_tensor(given), self._rows.get(index, 0)
        kept, end = self._tensors.get(index), first + len(rows)
        if kept is None or end > len(kept):
            larger = rows.new_empty(2 * end, *rows.shape[1:])
            if kept is not None:
                larger[:first] = kept[:first]
            kept = self._tensors[index] = larger
        kept[first:end], self._rows[index] = rows, end

    def take(self) -> Features:
        """All that was added since the last call. The next `add` writes over it."""
        inputs, *tensors = (it[: self._rows[index]] for index, it in self._tensors.items())
        items = {}
        for (name, steps), tensor in zip(self._items.items(), tensors, strict=True):
            counts, numbers = map(np.concatenate, zip(*steps, strict=True))
            items[name] = Items(counts, numbers, tensor)
        self._rows, self._items = {}, {}
        return Features(inputs, items)
