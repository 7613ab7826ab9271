"""Operations that calculate nothing, and write down what was asked of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ....core.compile.lanes import LANES
from ....core.compile.records import allocate, as_numpy, bytes_of
from ..ops import Ops, Window
from .arithmetic import TILE
from .instructions import ROW, Code, Op
from .program import Program, aligned_copy


class Group(NamedTuple):
    """A kind of item. It stands for both the counts and the numbers of `Items`."""

    at: int
    most: int  # in one observation


ONE = Group(ROW, 1)


@dataclass(frozen=True)
class Symbol:
    """Stands for a tensor. `item` is its shape without the first axis, which runs over `group`."""

    recorder: "Recorder" = field(repr=False)
    group: Group
    item: tuple[int, ...]
    at: int
    stride: int

    @property
    def shape(self) -> tuple[int, ...]:
        return self.group.most, *self.item

    @property
    def width(self) -> int:
        return self.item[-1] if self.item else 1

    @property
    def place(self) -> tuple[int, ...]:
        """The fields of a `Place`."""
        return self.at, self.stride, self.width, math.prod(self.item[:-1]), self.group.at

    def columns(self, first: int, count: int) -> "Symbol":
        return replace(self, item=(*self.item[:-1], count), at=self.at + first)

    def __getitem__(self, index: tuple[Any, int]) -> "Symbol":
        """One column, as in `[:, 0]` or `[..., 3]`."""
        column = self.columns(index[-1], 1)
        return replace(column, item=()) if len(self.item) == 1 else column

    def __add__(self, other: "Symbol") -> "Symbol":
        return self.recorder.like(self, Op.ADD, other)

    def __mul__(self, other: "Symbol") -> "Symbol":
        return self.recorder.like(self, Op.MULTIPLY, other)

    def __rsub__(self, number: float) -> "Symbol":
        array = self.recorder.array
        return self * array(np.full(self.width, -1)) + array(np.full(self.width, number))


class Recorder(Ops):
    """Weights stay NumPy arrays, and become the program's constants."""

    def __init__(self, observation_size: int, mask_size: int, state_size: int = 0) -> None:
        self._sizes = observation_size, mask_size, state_size
        self._instructions: list[tuple[int, ...]] = []  # the fields of each
        self._constants: list[np.ndarray] = [np.zeros(LANES)]
        self._tables: list[np.ndarray] = [np.zeros(0)]
        self._memory_size, self._groups_size = 0, 2

    def group(self, most: int) -> Group:
        self._groups_size += most + 1
        return Group(self._groups_size - most - 1, most)

    def new(self, group: Group, *item: int) -> Symbol:
        """With room for whole tiles of rows and of lanes."""
        rows, stride = group.most * math.prod(item[:-1]), _padded(item[-1] if item else 1, LANES)
        at = self._memory_size
        self._memory_size += _padded(rows, TILE) * stride + LANES
        return Symbol(self, group, item, at, stride)

    def emit(
        self,
        op: Op,
        out: Symbol,
        one: Symbol | None = None,
        other: Symbol | None = None,
        *,
        start: int = 0,
        size: int = 0,
        constants: np.ndarray | None = None,
        table: np.ndarray | None = None,
    ) -> Symbol:
        """Adds an instruction, and returns `out`."""
        constants_at, table_at = (sum(map(len, it)) for it in (self._constants, self._tables))
        if constants is not None:
            self._constants += [constants.ravel(), np.zeros(-constants.size % LANES)]
        if table is not None:
            self._tables.append(table.ravel())
        places = (*out.place, *(one or out).place, *(other or out).place)
        self._instructions.append((op, *places, start, size, constants_at, table_at))
        return out

    def like(self, one: Symbol, op: Op, other: Symbol | None = None) -> Symbol:
        return self.emit(op, self.new(one.group, *one.item), one, other)

    def finish(self, results: Sequence[Symbol]) -> Program:
        table = np.concatenate(self._tables)
        lengths = {"instructions": len(self._instructions), "results": len(results)}
        code: Any = allocate(Code, **lengths, table=len(table))
        code.observation_size, code.mask_size, code.state_size = self._sizes
        np.frombuffer(code.instructions, np.int64)[:] = np.ravel(self._instructions)
        np.frombuffer(code.results, np.int64)[:] = np.ravel([it.place for it in results])
        as_numpy(code.table)[:] = table
        constants = aligned_copy(np.concatenate(self._constants, dtype=np.float32))
        shapes = [(it.group.most, it.item) for it in results]
        return Program(bytes_of(code), constants, self._memory_size, self._groups_size, shapes)

    def around(self, out: Symbol, board: Symbol, cells: np.ndarray, ends: Sequence[int]) -> Symbol:
        """For each item, sums of the `cells` in the row of its number. Each sum has its end."""
        table = np.concatenate([ends, self._places(board, cells).ravel()])
        return self.emit(Op.AROUND, out, board, size=len(ends), table=table)

    def _places(self, board: Symbol, cells: np.ndarray) -> np.ndarray:
        """In memory. The cell -1 is off the board, and is empty."""
        empty = self.array(np.zeros(board.stride))
        return np.where(cells < 0, empty.at, board.at + cells * board.stride)

    def array(self, array: np.ndarray) -> Symbol:
        """One row, which stands for every item."""
        symbol = self.emit(Op.CONSTANT, self.new(ONE, array.size), constants=array)
        return replace(symbol, stride=0)

    def floats(self, tensor: Symbol) -> Symbol:
        return tensor

    def linear(self, inputs: Symbol, weight: np.ndarray, bias: np.ndarray) -> Symbol:
        if inputs.group != ONE:
            places = inputs.at + np.arange(inputs.group.most)[:, None] * inputs.stride
            return self._linear_items(inputs, weight.T, bias, places)
        matrix, out = _matrix(weight.T, bias, TILE * LANES), self.new(ONE, len(bias))
        start, size = self.group(inputs.width).at, matrix.shape[1]
        return self.emit(Op.LINEAR, out, inputs, start=start, size=size, constants=matrix)

    def _linear_items(
        self, inputs: Symbol, weight: np.ndarray, bias: np.ndarray, places: np.ndarray
    ) -> Symbol:
        out = self.new(inputs.group, *inputs.item[:-1], len(bias))
        matrix = _matrix(weight.reshape(-1, len(bias)), bias, LANES)
        table = np.resize(places, (_padded(len(places), TILE), places.shape[1]))
        sizes = {"start": places.shape[1], "size": matrix.shape[1]}
        return self.emit(Op.LINEAR_ITEMS, out, inputs, **sizes, constants=matrix, table=table)

    def convolve(
        self, pictures: Symbol, weight: np.ndarray, bias: np.ndarray, window: Window
    ) -> Symbol:
        """Only with a stride of 1, and padding that keeps the size."""
        steps = np.argwhere(np.ones(weight.shape[2:])) * window.dilation - window.padding
        height, width, _ = pictures.item
        places = self._places(pictures, cells_around(height, width, steps))
        return self._linear_items(pictures, weight.transpose(2, 3, 1, 0), bias, places)

    def relu(self, tensor: Symbol) -> Symbol:
        return self.emit(Op.RELU, tensor)

    def sigmoid(self, tensor: Symbol) -> Symbol:
        return self.like(tensor, Op.SIGMOID)

    def dot(self, one: Symbol, other: Symbol) -> Symbol:
        return self.emit(Op.DOT, self.new(one.group), one, other)

    def concat(self, tensors: Sequence[Symbol], axis: int = 0) -> Symbol:
        """Only side by side, and of one row."""
        out, first = self.new(tensors[0].group, sum(it.width for it in tensors)), 0
        for tensor in tensors:
            self.emit(Op.COPY, out.columns(first, tensor.width), tensor)
            first += tensor.width
        return out

    def widen(self, tensor: Symbol, count: int) -> Symbol:
        return self.concat([tensor, self.array(np.zeros(count))], 1)

    def add_at(self, tensor: Symbol, added: Symbol, items: Any, first: int) -> Symbol:
        return self.emit(Op.ADD_AT, tensor, added, start=first)

    def repeat_rows(self, tensor: Symbol, counts: Any) -> Symbol:
        return replace(tensor, group=counts, stride=0)

    def sum_rows(self, tensor: Symbol, counts: Any) -> Symbol:
        return self.emit(Op.SUM, self.new(ONE, tensor.width), tensor, self.array(np.ones(1)))

    def pool_rows(self, tensor: Symbol, counts: Any) -> Symbol:
        scale = replace(self.emit(Op.INVERSE_ROOT, self.new(ONE), tensor), stride=0)
        return self.emit(Op.SUM, self.new(ONE, tensor.width), tensor, scale)

    def pool_cells(self, boards: Symbol, marks: Symbol | None = None) -> Symbol:
        marks = marks or self.array(np.array([1 / math.prod(boards.item[:2])]))
        return self.emit(Op.SUM, self.new(boards.group, boards.width), boards, marks)

    def at_cells(self, boards: Symbol, counts: Any, cells: Any) -> Symbol:
        out = self.new(cells.counts, boards.width)
        return self.around(out, boards, np.arange(math.prod(boards.item[:2])), [1])


def cells_around(height: int, width: int, steps: np.ndarray) -> np.ndarray:
    """(cells, steps): the cell that each (down, across) leads to, or -1 off the board."""
    y, x = (np.argwhere(np.ones((height, width)))[:, None] + steps).transpose(2, 0, 1)
    return np.where((y >= 0) & (y < height) & (x >= 0) & (x < width), y * width + x, -1)


def _padded(size: int, unit: int) -> int:
    return -(-size // unit) * unit


def _matrix(weight: np.ndarray, bias: np.ndarray, unit: int) -> np.ndarray:
    matrix = np.zeros((1 + len(weight), _padded(len(bias), unit)), np.float32)
    matrix[0, : len(bias)], matrix[1:, : len(bias)] = bias, weight
    return matrix
