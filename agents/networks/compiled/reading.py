"""The instructions that make a network's inputs from an observation and its mask."""

from ....core.compile.compiler import rule
from ....core.compile.lanes import LANES, Lanes, add_lanes, copy_lanes, nonzero_lanes, to_f32
from ....core.compile.memory import clear, copy, local, lowest_bit, part
from ....core.compile.records import Array
from .instructions import Instruction


@rule
def load(it: Instruction, memory: Array[float], source: Array[float], start: int) -> None:
    """Copies a run of `source`."""
    copy(part(memory, it.out.at, it.out.width), part(source, start, it.out.width))


@rule
def rows_in_use(
    it: Instruction,
    memory: Array[float],
    groups: Array[int],
    observation: Array[float],
    tags: Array[float],
) -> None:
    """Of the `size` rows from `start`, those that are not all zeros. Each gets its own `tags`."""
    out, width, count = it.out, it.one.width, 0
    table = part(observation, it.start, it.size * width)
    number = _next_nonzero(table, 0) // width
    while number < it.size:
        row, more = part(memory, out.at + count * out.stride, out.width), out.width - width
        copy(row, part(table, number * width, width))
        copy(part(row, width, more), part(tags, it.constants_at + number * more, more))
        count += 1
        groups[out.group + count] = number
        number = _next_nonzero(table, (number + 1) * width) // width
    groups[out.group] = count


@rule
def _next_nonzero(values: Array[float], start: int) -> int:
    whole = len(values) - (len(values) - start) % LANES
    for at in range(start, whole, LANES):
        bits = nonzero_lanes(values, at)
        if bits:
            return at + lowest_bit(bits)
    for at in range(whole, len(values)):
        if values[at] != 0:
            return at
    return len(values)


@rule
def legal(it: Instruction, groups: Array[int], mask: Array[int]) -> None:
    """Makes a group of the legal ones among the `size` actions from `start`."""
    actions, count = part(mask, it.start, it.size), 0
    numbers, any_legal = part(groups, it.out.group + 1, it.size), 0
    for number in range(it.size):  # most clicks have no legal cell, and this loop is quick
        any_legal |= actions[number]
    for number in range(it.size if any_legal else 0):
        numbers[count] = number
        count += actions[number] != 0
    groups[it.out.group] = count


@rule
def rows_of_actions(
    it: Instruction, memory: Array[float], groups: Array[int], observation: Array[float]
) -> None:
    """Of the table from `start`, the row of each item."""
    out = it.out
    for item in range(groups[out.group]):
        row = part(observation, it.start + groups[out.group + 1 + item] * out.width, out.width)
        copy(part(memory, out.at + item * out.stride, out.width), row)


@rule
def placed(it: Instruction, groups: Array[int], observation: Array[float]) -> None:
    """Makes a group of those among `size` rows that have an x. The first row's is at `start`."""
    numbers, count = part(groups, it.out.group + 1, it.size), 0
    for number in range(it.size):
        numbers[count] = number
        count += observation[it.start + number * it.out.width] != 0
    groups[it.out.group] = count


@rule
def stances(it: Instruction, memory: Array[float], groups: Array[int]) -> None:
    """Numbers each item by its facing and its cell, on a board of `start` by `size`.

    `one` has x and y, from 0 to 1, and then the step that it faces. The facings are east, west,
    south and north. What is off the board gets the number after them all.
    """
    width, height, count = it.start, it.size, groups[it.one.group]
    groups[it.out.group] = count
    for item in range(count):
        row, number = part(memory, it.one.at + item * it.one.stride, 4), 4 * height * width
        if 0 < row[0] <= 1 and 0 < row[1] <= 1:
            # A place is the centre of a cell, or its far edge.
            x, y = int(row[0] * width - 0.25), int(row[1] * height - 0.25)
            facing = 2 * (row[2] == 0) + (row[2] + row[3] < 0)
            number = (facing * height + y) * width + x
        groups[it.out.group + 1 + item] = number


@rule
def board(it: Instruction, memory: Array[float]) -> None:
    """Writes the planes of `one` by cell into `out`, and their summary into `other`.

    The summary has each plane's total, and its overlap with each plane up to itself. Most of a
    board is zeros, so only the rest is visited.
    """
    cells, stride, at = it.out.each, it.out.stride, it.other.at
    by_cell = part(memory, it.out.at, cells * stride)
    clear(by_cell)
    for index in range(it.out.width):
        plane = part(memory, it.one.at + index * cells, cells)
        for column in range(0, index + 1, LANES):
            overlaps, total, square = local(Lanes).values, to_f32(0.0), to_f32(0.0)
            for first in range(0, cells, 64):
                bits = _nonzero_bits(part(plane, first, min(64, cells - first)))
                while bits:
                    cell, bits = first + lowest_bit(bits), bits & bits - 1
                    value = plane[cell]
                    add_lanes(overlaps, by_cell, cell * stride + column, value)
                    by_cell[cell * stride + index] = value
                    total, square = total + value, square + value * value
            copy_lanes(memory, at + 1 + column, overlaps, 0)
            memory[at], memory[at + 1 + index] = total, square
        at += index + 2


@rule
def _nonzero_bits(values: Array[float]) -> int:
    bits, whole = 0, len(values) - len(values) % LANES
    for at in range(0, whole, LANES):
        bits |= nonzero_lanes(values, at) << at
    for at in range(whole, len(values)):
        bits |= (values[at] != 0) << at
    return bits


@rule
def marked(it: Instruction, groups: Array[int], observation: Array[float]) -> None:
    """Makes a group of one, if `one` has items or the `size` values from `start` have a mark."""
    has_mark = _next_nonzero(part(observation, it.start, it.size), 0) < it.size
    groups[it.out.group], groups[it.out.group + 1] = has_mark or groups[it.one.group] > 0, 0


@rule
def around(it: Instruction, memory: Array[float], groups: Array[int], table: Array[int]) -> None:
    """For each item, `size` sums of rows of `one`, side by side.

    The table has where each sum ends in a list, and then for each number its list of places.
    """
    out, width, ends = it.out, it.one.width, part(table, it.table_at, it.size)
    length = ends[it.size - 1]
    for item in range(groups[out.group]):
        places = part(table, it.table_at + it.size + groups[out.group + 1 + item] * length, length)
        first, to = 0, out.at + item * out.stride
        for last in ends:
            for column in range(0, width, LANES):
                total = local(Lanes).values
                for near in range(first, last):
                    add_lanes(total, memory, places[near] + column, 1.0)
                copy_lanes(memory, to + column, total, 0)
            first, to = last, to + width
