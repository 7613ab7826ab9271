"""Large arrays whose memory is used again once nothing refers to them."""

import weakref

import numpy as np

# The allocator hands memory this large back to the system, which must then zero it page by page.
LARGE_BYTES = 8 << 20
_MOST_KEPT = 3  # the one that a caller holds, the one being written, and a spare


class Recycler:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._kept: list[tuple[memoryview, weakref.ref[np.ndarray]]] = []

    def __call__(self) -> np.ndarray:
        """As `np.empty`, of float32."""
        free = next((at for at, (_, user) in enumerate(self._kept) if user() is None), None)
        if free is None:
            memory = np.empty(self._shape, np.float32).data
        else:
            memory, _ = self._kept.pop(free)
        flat = np.frombuffer(memory, np.float32)  # every view, and every tensor, keeps this alive
        self._kept = [*self._kept, (memory, weakref.ref(flat))][-_MOST_KEPT:]
        return flat.reshape(self._shape)
