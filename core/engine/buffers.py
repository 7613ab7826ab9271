"""Where the arrays that a step returns come from."""

import itertools
import math
import weakref
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

# The allocator hands memory this large back to the system, which must then zero it page by page.
LARGE_BYTES = 8 << 20
_MOST_KEPT = 3  # the one that a caller holds, the one being written, and a spare


def array_source(shape: tuple[int, ...], dtype: Any, reuse: int = 0) -> Callable[[], np.ndarray]:
    """A function that gives a new array at each call, or that takes turns with `reuse` arrays."""
    if reuse:
        return itertools.cycle([np.empty(shape, dtype) for _ in range(reuse)]).__next__
    if math.prod(shape) * np.dtype(dtype).itemsize >= LARGE_BYTES:
        return Recycler(shape, dtype)
    return partial(np.empty, shape, dtype)


class Recycler:
    """Gives large arrays, whose memory is used again once nothing refers to them."""

    def __init__(self, shape: tuple[int, ...], dtype: Any = np.float32) -> None:
        self._shape, self._dtype = shape, dtype
        self._kept: list[tuple[memoryview, weakref.ref[np.ndarray]]] = []

    def __call__(self) -> np.ndarray:
        """As `np.empty`."""
        free = next((at for at, (_, user) in enumerate(self._kept) if user() is None), None)
        if free is None:
            memory = np.empty(self._shape, self._dtype).data
        else:
            memory, _ = self._kept.pop(free)
        flat = np.frombuffer(memory, self._dtype)  # every view, and every tensor, keeps this alive
        self._kept = [*self._kept, (memory, weakref.ref(flat))][-_MOST_KEPT:]
        return flat.reshape(self._shape)
