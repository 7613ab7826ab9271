"""A recorded network, and the kernel that runs it."""

import math
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ....core.compile.compiler import kernel, rule
from ....core.compile.memory import CACHE_LINE, copy, part
from ....core.compile.records import Array, f32, i8, i64
from .arithmetic import (
    add,
    add_at,
    dot,
    inverse_root,
    linear,
    linear_items,
    multiply,
    relu,
    sigmoid,
    total,
)
from .instructions import ROW, Code, Instruction, Op
from .reading import (
    around,
    board,
    legal,
    load,
    marked,
    placed,
    rows_in_use,
    rows_of_actions,
    stances,
)
from .routes import routes

_MOST_RESULTS = 1 << 22  # floats that one call of the kernel may write

_scratch = threading.local()


class Result(NamedTuple):
    """One value of a program, for some observations."""

    counts: np.ndarray  # int64 (rows,): of each observation's items
    numbers: np.ndarray  # int64 (items,)
    values: np.ndarray  # float32 (items, ...)


def scratch(name: str, size: int, dtype: Any) -> np.ndarray:
    """`size` numbers that start on a cache line. This thread's next call for `name` reuses them."""
    kept: Any = getattr(_scratch, name, ())
    if len(kept) < size:
        kept = aligned_copy(np.zeros(size, dtype))
        setattr(_scratch, name, kept)
    return kept


def aligned_copy(array: np.ndarray) -> np.ndarray:
    """A vector that crosses a cache line takes twice as long to load."""
    room = np.empty(array.size + CACHE_LINE, array.dtype)
    aligned = room[-room.ctypes.data % CACHE_LINE // array.itemsize :][: array.size]
    aligned[:] = array
    return aligned


class Program(NamedTuple):
    """It holds only arrays and numbers, so it can be copied, and shared between threads."""

    code: np.ndarray  # the bytes of a `Code`
    constants: np.ndarray
    memory_size: int
    groups_size: int
    results: Sequence[tuple[int, tuple[int, ...]]]  # the most items of each, and an item's shape

    def workspace(self) -> tuple[Any, Any, Any, Any]:
        """The first arguments of `execute`."""
        memory = scratch("memory", self.memory_size, np.float32)
        return self.code, self.constants, memory, scratch("groups", self.groups_size, np.int64)

    def __call__(
        self, observations: np.ndarray, masks: np.ndarray, states: Any = None
    ) -> list[Result]:
        """The arguments are contiguous, with a row for each observation."""
        states = np.empty((len(masks), 0), np.float32) if states is None else states
        floats = [most * math.prod(shape) for most, shape in self.results]
        size = max(1, _MOST_RESULTS // sum(floats))
        blocks = [
            self._run(floats, *(it[first : first + size] for it in (observations, masks, states)))
            for first in range(0, max(1, len(masks)), size)
        ]
        if len(blocks) == 1:
            return blocks[0]
        by_result = zip(*blocks, strict=True)
        return [Result(*map(np.concatenate, zip(*it, strict=True))) for it in by_result]

    def _run(self, floats: list[int], observations: Any, masks: Any, states: Any) -> list[Result]:
        rows, items = len(masks), [most for most, _ in self.results]
        starts = np.cumsum([[0, 0], *zip(floats, items, strict=True)], 0) * rows
        values = scratch("values", starts[-1, 0], np.float32)
        numbers = scratch("numbers", starts[-1, 1], np.int64)
        counts, ends = np.empty((len(floats), rows), np.int64), starts.copy()
        given = observations, masks, states
        _run_rows(*self.workspace(), *given, rows, counts, ends, values, numbers)
        return [
            Result(count, numbers[first:last].copy(), values[start:end].reshape(-1, *shape).copy())
            for count, (start, first), (end, last), (_, shape) in zip(
                counts, starts.tolist(), ends.tolist(), self.results, strict=False
            )
        ]


@rule
def execute(
    code: Code,
    constants: Array[float],
    memory: Array[float],
    groups: Array[int],
    observation: Array[float],
    mask: Array[int],
    state: Array[float],
) -> None:
    """Runs the program on one observation. Its results are then in `memory`."""
    groups[ROW], groups[ROW + 1] = 1, 0
    for it in code.instructions:
        if it.op == Op.LOAD:
            load(it, memory, observation, it.start)
        elif it.op == Op.RECALL:
            load(it, memory, state, 0)
        elif it.op == Op.CONSTANT:
            load(it, memory, constants, it.constants_at)
        elif it.op == Op.COPY:
            load(it, memory, memory, it.one.at)
        elif it.op == Op.ROWS_IN_USE:
            rows_in_use(it, memory, groups, observation, constants)
        elif it.op == Op.LEGAL:
            legal(it, groups, mask)
        elif it.op == Op.ROWS_OF_ACTIONS:
            rows_of_actions(it, memory, groups, observation)
        elif it.op == Op.PLACED:
            placed(it, groups, observation)
        elif it.op == Op.STANCES:
            stances(it, memory, groups)
        elif it.op == Op.BOARD:
            board(it, memory)
        elif it.op == Op.ROUTES:
            routes(it, memory, observation, code.table)
        elif it.op == Op.MARKED:
            marked(it, groups, observation)
        elif it.op == Op.AROUND:
            around(it, memory, groups, code.table)
        else:
            _calculate(it, code, constants, memory, groups)


@rule
def _calculate(
    it: Instruction, code: Code, constants: Array[float], memory: Array[float], groups: Array[int]
) -> None:
    if it.op == Op.LINEAR:
        linear(it, memory, groups, constants)
    elif it.op == Op.LINEAR_ITEMS:
        linear_items(it, memory, groups, constants, code.table)
    elif it.op == Op.RELU:
        relu(it, memory, groups)
    elif it.op == Op.SIGMOID:
        sigmoid(it, memory)
    elif it.op == Op.ADD:
        add(it, memory, groups)
    elif it.op == Op.MULTIPLY:
        multiply(it, memory)
    elif it.op == Op.DOT:
        dot(it, memory, groups)
    elif it.op == Op.INVERSE_ROOT:
        inverse_root(it, memory, groups)
    elif it.op == Op.SUM:
        total(it, memory, groups)
    else:
        add_at(it, memory, groups)


@kernel("the networks")
def _run_rows(
    code: Code,
    constants: Array[f32],
    memory: Array[f32],
    groups: Array[i64],
    observations: Array[f32],
    masks: Array[i8],
    states: Array[f32],
    rows: i64,
    counts: Array[i64],
    ends: Array[i64],
    values: Array[f32],
    numbers: Array[i64],
) -> None:
    """`ends` has, for each result, how far it has got in `values` and in `numbers`."""
    for row in range(rows):
        observation = part(observations, row * code.observation_size, code.observation_size)
        mask = part(masks, row * code.mask_size, code.mask_size)
        state = part(states, row * code.state_size, code.state_size)
        execute(code, constants, memory, groups, observation, mask, state)
        for index, result in enumerate(code.results):
            count = counts[index * rows + row] = groups[result.group]
            copy(part(numbers, ends[2 * index + 1], count), part(groups, result.group + 1, count))
            at, width = ends[2 * index], result.width
            for item in range(count * result.each):
                copy(part(values, at, width), part(memory, result.at + item * result.stride, width))
                at += width
            ends[2 * index], ends[2 * index + 1] = at, ends[2 * index + 1] + count
