import numpy as np
import pytest
from numba.core.errors import TypingError

from playfield.core.compile.compiler import compile_kernel
from playfield.core.compile.memory import clear, part
from playfield.core.compile.records import INTERPRETED, Array, i8
from playfield.core.observe.int8_rows import as_rounding, write_scaled


def write(row: Array[i8], numbers: Array[i8]) -> None:
    out = as_rounding(row)
    clear(out)
    out[0], out[1], out[2], out[3] = 1, -1.0, True, 0.3
    part(out, 4, 2)[0] = 0.5  # 63.5 goes to the even neighbour
    write_scaled(out, 6, numbers, 127)
    write_scaled(out, len(out) - 2, numbers, 100)


@pytest.mark.parametrize("compiled", [True, False])
def test_each_value_is_stored_times_127_and_rounded(compiled):
    row = np.full(10, 9, np.int8)
    (compile_kernel(write, "a test") if compiled else write)(row, np.array([100, -10], np.int8))
    assert row.tolist() == [127, -127, 127, 38, 64, 0, 100, -10, 127, -13]


@pytest.mark.skipif(INTERPRETED, reason="only the compiler checks this")
def test_an_observe_that_reads_its_output_does_not_compile():
    def add(row: Array[i8]) -> None:
        as_rounding(row)[0] += 0.5

    with pytest.raises(TypingError, match="cannot be read"):
        compile_kernel(add, "a test")
