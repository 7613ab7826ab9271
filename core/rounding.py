"""Lets a kernel that writes rows of floats give int8 instead, for `dtype="int8"`.

The kernel has two arrays. With an empty `packed`, the rows go straight into `floats`. Otherwise
`floats` is scratch for a few whole rows. They are rounded into `packed` together, because a short
loop is slow to start and to finish.
"""

from typing import Any

import numpy as np

from .compiler import rule
from .memory import part
from .observations import INT8_SCALE
from .records import Array, Record, i64

NO_BYTES = bytearray()  # an empty `packed`

_SCALE = np.float32(INT8_SCALE)
_SCRATCH_FLOATS = 2048  # small enough for the fastest cache


class Waiting(Record):
    """The rows in the scratch that are not rounded yet."""

    floats: i64  # how many
    end: i64  # where they end in `packed`


def new_scratch(row_size: int) -> np.ndarray:
    return np.empty(row_size * max(1, _SCRATCH_FLOATS // row_size), np.float32)


@rule
def row_to_write(
    waiting: Waiting, packed: Array[int], floats: Array[float], row: int, size: int
) -> Array[float]:
    """Where to write the floats of `row`. Call `round_waiting` after the last row."""
    if not len(packed):
        return part(floats, row * size, size)
    if waiting.floats == len(floats) or waiting.end != row * size:
        round_waiting(waiting, packed, floats)
    waiting.floats += size
    waiting.end = (row + 1) * size
    return part(floats, waiting.floats - size, size)


@rule
def round_waiting(waiting: Waiting, packed: Array[Any], floats: Array[float]) -> None:
    target = part(packed, waiting.end - waiting.floats, waiting.floats)
    for index in range(len(target)):
        # In 32 bits and with these bounds, the loop becomes a few vector instructions.
        whole = np.int32(np.rint(floats[index] * _SCALE))
        target[index] = min(max(whole, np.int32(-128)), np.int32(127))
    waiting.floats = 0
