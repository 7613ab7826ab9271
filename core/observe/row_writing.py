"""The ways in which a game's `observe` fills a row of the array of observations.

A kernel sees that array as bytes, and is compiled for one way. So a first use waits for `observe`
to be compiled only once.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import partial
from typing import Any

import numpy as np

from ..compile.compiler import inlined_rule, rule
from ..compile.memory import as_floats
from ..compile.records import Array
from .int8_rows import as_rounding
from .kinds import INT8_SCALE, ObservationKind

_SCALE = np.float32(INT8_SCALE)
_NO_SCRATCH = bytearray()


class Writing(IntEnum):
    FLOATS = 0
    ROUNDED = 1  # floats in a scratch row, which are then rounded to int8
    INT8 = 2  # by an `observe` that has `writes_int8`

    @property
    def item_size(self) -> int:
        return 4 if self == Writing.FLOATS else 1


def writing_for(kind: ObservationKind, writes_int8: bool) -> Writing:
    return int8_writing(writes_int8) if kind.dtype == "int8" else Writing.FLOATS


def int8_writing(writes_int8: bool) -> Writing:
    return Writing.INT8 if writes_int8 else Writing.ROUNDED


def row_writer(observe: Callable[..., None], writing: Writing) -> Callable[..., None]:
    """A rule that takes (state, rules, seat, scratch, the bytes of the row)."""

    @inlined_rule
    def floats(state: Any, rules: Any, seat: int, scratch: Array[float], row: Array[int]) -> None:
        observe(state, rules, seat, as_floats(row))

    @inlined_rule
    def rounded(state: Any, rules: Any, seat: int, scratch: Array[float], row: Array[int]) -> None:
        observe(state, rules, seat, scratch)
        _round(row, scratch)

    @inlined_rule
    def int8(state: Any, rules: Any, seat: int, scratch: Array[float], row: Array[int]) -> None:
        observe(state, rules, seat, as_rounding(row))

    return (floats, rounded, int8)[writing]


def with_scratch(kernel: Callable[..., Any], writing: Writing, row_size: int) -> Callable[..., Any]:
    """Fills in a kernel's first argument, the scratch."""
    if writing != Writing.ROUNDED:
        return partial(kernel, _NO_SCRATCH)
    return lambda *rest: kernel(np.empty(row_size, np.float32), *rest)  # each thread has its own


@rule
def _round(target: Array[Any], floats: Array[float]) -> None:
    for index in range(len(target)):
        # In 32 bits and with these bounds, the loop becomes a few vector instructions.
        whole = np.int32(np.rint(floats[index] * _SCALE))
        target[index] = min(max(whole, np.int32(-128)), np.int32(127))
