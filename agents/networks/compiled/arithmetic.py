"""The instructions that layers are made of. Rows are padded, so each may write past a width."""

import math

from ....core.compile.compiler import inlined_rule, rule
from ....core.compile.lanes import LANES, Lanes, add_lanes, copy_lanes, to_f32
from ....core.compile.memory import local, part
from ....core.compile.records import Array
from .instructions import Instruction, Place

TILE = 4  # sums that grow side by side, since each addition must wait for the one before

Tile = tuple[Lanes, ...]
Factors = tuple[float, ...]

_ONES = (1.0, 1.0, 1.0, 1.0)


@rule
def rows_of(place: Place, groups: Array[int]) -> int:
    return groups[place.group] * place.each


@rule
def linear(
    it: Instruction, memory: Array[float], groups: Array[int], weights: Array[float]
) -> None:
    """A layer over one row. It skips the inputs that are 0, and lists the rest at `start`.

    The weights have the biases, and then a row of `size` for each input.
    """
    inputs, used = part(memory, it.one.at, it.one.width), part(groups, it.start, it.one.width)
    count, size = 0, it.size
    for index in range(len(inputs)):
        used[count] = index
        count += inputs[index] != 0
    for column in range(0, size, TILE * LANES):
        sums = local(Lanes), local(Lanes), local(Lanes), local(Lanes)
        _add_to(sums, weights, it.constants_at + column, LANES, _ONES)
        for index in part(used, 0, count):
            at, value = it.constants_at + (index + 1) * size + column, inputs[index]
            _add_to(sums, weights, at, LANES, (value, value, value, value))
        _store(sums, memory, it.out.at + column, LANES)


@rule
def linear_items(
    it: Instruction,
    memory: Array[float],
    groups: Array[int],
    weights: Array[float],
    table: Array[int],
) -> None:
    """A layer over many rows, each with `start` places of inputs in the table.

    A plain layer has one place for a row, and a 3 x 3 convolution nine. The weights are as above.
    """
    out, taps, width, size = it.out, it.start, it.one.width, it.size
    for row in range(0, rows_of(out, groups), TILE):
        places = part(table, it.table_at + row * taps, TILE * taps)
        for column in range(0, size, LANES):
            sums = local(Lanes), local(Lanes), local(Lanes), local(Lanes)
            at = it.constants_at + column
            _add_to(sums, weights, at, 0, _ONES)
            for tap in range(taps):
                w, x = places[tap], places[taps + tap]
                y, z = places[2 * taps + tap], places[3 * taps + tap]
                for i in range(width):
                    at += size
                    inputs = memory[w + i], memory[x + i], memory[y + i], memory[z + i]
                    _add_to(sums, weights, at, 0, inputs)
            _store(sums, memory, out.at + row * out.stride + column, out.stride)


@inlined_rule
def _add_to(sums: Tile, weights: Array[float], at: int, step: int, factors: Factors) -> None:
    add_lanes(sums[0].values, weights, at, factors[0])
    add_lanes(sums[1].values, weights, at + step, factors[1])
    add_lanes(sums[2].values, weights, at + 2 * step, factors[2])
    add_lanes(sums[3].values, weights, at + 3 * step, factors[3])


@inlined_rule
def _store(sums: Tile, memory: Array[float], at: int, step: int) -> None:
    copy_lanes(memory, at, sums[0].values, 0)
    copy_lanes(memory, at + step, sums[1].values, 0)
    copy_lanes(memory, at + 2 * step, sums[2].values, 0)
    copy_lanes(memory, at + 3 * step, sums[3].values, 0)


@rule
def relu(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    values = part(memory, it.out.at, rows_of(it.out, groups) * it.out.stride)
    for index in range(len(values)):
        values[index] = to_f32(0.0) if values[index] < 0 else values[index]  # keeps a NaN


@rule
def sigmoid(it: Instruction, memory: Array[float]) -> None:
    for index in range(it.out.width):
        power = min(700.0, -float(memory[it.one.at + index]))
        memory[it.out.at + index] = 1 / (1 + math.exp(power))


@rule
def add(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    out, one, other = it.out, it.one, it.other
    for column in range(0, out.width, LANES):
        for row in range(rows_of(out, groups)):
            total = local(Lanes).values
            copy_lanes(total, 0, memory, one.at + row * one.stride + column)
            add_lanes(total, memory, other.at + row * other.stride + column, 1.0)
            copy_lanes(memory, out.at + row * out.stride + column, total, 0)


@rule
def multiply(it: Instruction, memory: Array[float]) -> None:
    for index in range(it.out.width):
        memory[it.out.at + index] = memory[it.one.at + index] * memory[it.other.at + index]


@rule
def dot(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    one, other = it.one, it.other
    for row in range(rows_of(it.out, groups)):
        left, right, total = one.at + row * one.stride, other.at + row * other.stride, to_f32(0.0)
        for index in range(one.width):
            total += memory[left + index] * memory[right + index]
        memory[it.out.at + row * it.out.stride] = total


@rule
def inverse_root(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    """Of the count of `one`."""
    memory[it.out.at] = 1 / math.sqrt(max(1, groups[it.one.group]))


@rule
def total(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    """The sum of the rows of `one`, each times the size of its number in `other`."""
    one, other = it.one, it.other
    for column in range(0, one.width, LANES):
        lanes = local(Lanes).values
        for row in range(rows_of(one, groups)):
            factor = abs(memory[other.at + row * other.stride])
            add_lanes(lanes, memory, one.at + row * one.stride + column, factor)
        copy_lanes(memory, it.out.at + column, lanes, 0)


@rule
def add_at(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    """Adds each item of `one` to the column of its number, counted from `start`."""
    one = it.one
    for item in range(groups[one.group]):
        column = it.start + groups[one.group + 1 + item]
        memory[it.out.at + column] += memory[one.at + item * one.stride]
