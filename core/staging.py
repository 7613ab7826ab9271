"""The ways in which a kernel's rows of floats reach the array of observations.

The kernel sees that array as bytes. Two of the ways write a few whole rows into a scratch array,
and then move them on together, because a short loop is slow to start and to finish.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from .compiler import inlined_rule, rule
from .memory import (
    CACHE_LINE,
    address_of,
    as_bytes,
    as_floats,
    copy,
    copy_past_cache,
    finish_copies,
    part,
)
from .observations import INT8_SCALE, ObservationKind
from .records import Array, Record, i64

# More floats than this would leave the cache before they are read, so they are written past it.
STREAMED_BYTES = 4 << 20

_SCALE = np.float32(INT8_SCALE)
_SCRATCH_FLOATS = 2048  # small enough for the fastest cache
_NO_SCRATCH = bytearray()


class Writing(IntEnum):
    FLOATS = 0  # straight into the array
    STREAMED = 1  # through the scratch, and past the cache
    ROUNDED = 2  # through the scratch, to int8
    INT8 = 3  # by an `observe` that has `writes_int8`


class Staging(Record):
    """The rows in the scratch that have not been moved on yet."""

    writing: i64
    floats: i64  # how many
    end: i64  # where they end in the observations, in items


def writing_for(kind: ObservationKind, writes_int8: bool, items: int) -> Writing:
    """`items` is how many numbers a step's observations have in all."""
    if kind.dtype == "int8":
        return Writing.INT8 if writes_int8 else Writing.ROUNDED
    return Writing.STREAMED if 4 * items >= STREAMED_BYTES else Writing.FLOATS


def with_scratch(kernel: Callable[..., Any], writing: Writing, row_size: int) -> Callable[..., Any]:
    """Fills in a kernel's first two arguments: the way of writing, and the scratch."""
    if writing in (Writing.FLOATS, Writing.INT8):
        return partial(kernel, writing.value, _NO_SCRATCH)
    way, size = writing.value, row_size * max(1, _SCRATCH_FLOATS // row_size)
    return lambda *rest: kernel(way, np.empty(size, np.float32), *rest)  # each thread has its own


@inlined_rule
def row_to_write(
    staging: Staging, scratch: Array[float], observations: Array[int], row: int, size: int
) -> Array[float]:
    """Where to write the floats of `row`. Call `finish_rows` after the last row."""
    if staging.writing == Writing.FLOATS:
        return part(as_floats(observations), row * size, size)
    if staging.floats == len(scratch) or staging.end != row * size:
        _move_on(staging, scratch, observations)
    staging.floats += size
    staging.end = (row + 1) * size
    return part(scratch, staging.floats - size, size)


@rule
def finish_rows(staging: Staging, scratch: Array[float], observations: Array[int]) -> None:
    if staging.floats:
        _move_on(staging, scratch, observations)
        finish_copies()


@rule
def _move_on(staging: Staging, scratch: Array[float], observations: Array[int]) -> None:
    start, floats = staging.end - staging.floats, part(scratch, 0, staging.floats)
    if staging.writing == Writing.STREAMED:
        _stream(part(observations, 4 * start, 4 * len(floats)), as_bytes(floats))
    else:
        _round(part(observations, start, len(floats)), floats)
    staging.floats = 0


@rule
def _round(target: Array[Any], floats: Array[float]) -> None:
    for index in range(len(target)):
        # In 32 bits and with these bounds, the loop becomes a few vector instructions.
        whole = np.int32(np.rint(floats[index] * _SCALE))
        target[index] = min(max(whole, np.int32(-128)), np.int32(127))


@rule
def _stream(target: Array[int], source: Array[int]) -> None:
    """Only whole cache lines can pass the cache by."""
    start = min(len(source), -address_of(target) % CACHE_LINE)
    end = len(source) - (len(source) - start) % CACHE_LINE
    copy(target, part(source, 0, start))
    for at in range(start, end, CACHE_LINE):
        copy_past_cache(part(target, at, CACHE_LINE), part(source, at, CACHE_LINE))
    copy(part(target, end, len(source) - end), part(source, end, len(source) - end))
