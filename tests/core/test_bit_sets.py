import numpy as np
import pytest

from playfield.core.compile.bit_sets import (
    add_at_bits,
    bit,
    bit_if,
    bits_below,
    has_bit,
    members,
    size_of,
)
from playfield.core.compile.compiler import compile_kernel
from playfield.core.compile.records import Array, i8, i16, i64


def use_sets(narrow: Array[i8], wide: Array[i16], limit: int, out: Array[i64]) -> None:
    out[0], out[1] = bits_below(64, narrow, limit), bits_below(8, wide, limit)
    out[2] = size_of(out[0])
    add_at_bits(64, narrow, out[0], 5)
    add_at_bits(8, wide, ~out[1], -300)


@pytest.mark.parametrize("compiled", [True, False])
def test_numbers_become_bits_and_bits_choose_numbers(compiled):
    random = np.random.default_rng(0)
    run = compile_kernel(use_sets, "a test") if compiled else use_sets
    for limit in range(-100, 101, 10):
        narrow, wide = random.integers(-100, 100, 65), random.integers(-300, 300, 9)
        low, high = np.append(narrow[:64] < limit, False), np.append(wide[:8] >= limit, False)
        arrays = narrow.astype(np.int8), wide.astype(np.int16), np.zeros(3, np.int64)
        first, second, out = (np.ctypeslib.as_ctypes(it) for it in arrays)
        run(first, second, limit, out)
        assert [out[0] >> bit & 1 for bit in range(64)] == low[:64].tolist()
        assert out[2] == low.sum()
        assert out[1] == np.packbits(~high[:8], bitorder="little").item()
        assert np.array_equal(arrays[0], narrow + 5 * low)
        assert np.array_equal(arrays[1], wide - 300 * high)


def list_members(bits: int, out: Array[i8]) -> int:
    again = 0
    for place, number in enumerate(members(bits)):
        out[place] = number
        again |= bit(number) | bit_if(number + 1, has_bit(bits, number + 1))
    return again


@pytest.mark.parametrize("numbers", [[], [0], [1, 2, 40, 61]])
def test_a_set_gives_its_members_from_the_lowest(numbers):
    bits = sum(2**number for number in numbers)
    for run in (list_members, compile_kernel(list_members, "a test")):
        out = np.zeros(len(numbers), np.int8)
        assert (run(bits, out), out.tolist()) == (bits, numbers)
