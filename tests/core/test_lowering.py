"""The code that we emit in place of Numba's gives what Python gives."""

import operator
from itertools import product
from typing import Annotated

import numpy as np
import pytest

from playfield.core.compile.compiler import compile_kernel
from playfield.core.compile.memory import as_bytes, clear
from playfield.core.compile.records import Array, Record, i16, i64

EDGES = [-(2**63), -(2**62) - 1, -257, -256, -7, -2, -1, 0, 1, 2, 7, 255, 256, 2**63 - 1]


def divide(top: int, bottom: int, out: Array[i64]) -> None:
    out[0], out[1], out[2] = top // bottom, top % bottom, operator.mod(top, bottom)
    out[3], out[4], out[5], out[6] = top // 256, top % 256, top // 54, top % 54
    out[7], out[8], out[9] = top // -4, top % -4, top // 1
    top //= 3
    top %= 1000
    out[10] = top


def test_division_rounds_down_as_in_python():
    run, out, expected = compile_kernel(divide, "a test"), np.zeros(11, np.int64), [0] * 11
    drawn = np.random.default_rng(0).integers(-(10**6), 10**6, 20).tolist()
    for top, bottom in product(EDGES + drawn, repeat=2):
        if bottom and (top, bottom) != (-(2**63), -1):
            run(top, bottom, out)
            divide(top, bottom, expected)
            assert out.tolist() == expected, (top, bottom)


class Point(Record):
    x: i16


class Path(Record):
    points: Annotated[Array[Point], 2]
    lengths: Annotated[Array[i16], 2]


def overwrite(path: Path, index: int, out: Array[i64]) -> None:
    point = path.points[0]
    point.x = 1
    path.points[index].x = 2
    out[0] = point.x
    as_bytes(point)[0] = 3
    out[1] = point.x
    path.points[1].x = 4
    path.points[index] = path.points[1]
    out[2] = point.x
    path.lengths[0] = 5
    clear(path)
    out[3] = point.x + path.lengths[0]


@pytest.mark.parametrize("compiled", [True, False])
def test_a_field_is_read_again_after_any_store_that_can_reach_it(compiled):
    out = np.full(4, -1, np.int64)
    (compile_kernel(overwrite, "a test") if compiled else overwrite)(Path(), 0, out)
    assert out.tolist() == [2, 3, 4, 0]
