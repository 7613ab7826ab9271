"""The few operations that networks are made of, in NumPy.

`learning.torch_ops` has them in torch, and `compiled.recorder` as machine code. Indexes and counts
are always NumPy arrays. All other arrays belong to the library that is in use.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.compile.compiler import kernel
from ...core.compile.memory import part
from ...core.compile.records import Array, f32, i64

Tensor = Any  # a NumPy array or a torch tensor


class Window(NamedTuple):
    """How a convolution moves over a picture."""

    stride: int
    padding: tuple[int, int]
    dilation: int


class Items(NamedTuple):
    """Things of which each observation has its own number: entities, or legal cells or rows."""

    counts: np.ndarray  # int64 (rows,)
    numbers: np.ndarray  # int64 (items,): each item's place in its table or on its board
    inputs: Tensor  # (items, ...)

    def places(self, width: int) -> np.ndarray:
        """In a flat array that has `width` numbers for each observation."""
        return (np.arange(len(self.counts)) * width).repeat(self.counts) + self.numbers

    def take(self, ops: "Ops", rows: np.ndarray) -> "Items":
        counts, ends = self.counts[rows], self.counts.cumsum()[rows]
        kept = np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts)
        return Items(counts, self.numbers[kept], ops.take(self.inputs, kept))


class Ops:
    """NumPy's. It records no gradients."""

    def array(self, array: np.ndarray) -> Tensor:
        """A NumPy array, in this library and on its device."""
        return array

    def upload(self, arrays: Sequence[np.ndarray]) -> Sequence[Tensor]:
        """As `array`, for a step's observations, which may be kept in fewer bits."""
        return arrays

    def numpy(self, tensor: Tensor) -> np.ndarray:
        return tensor

    def floats(self, tensor: Tensor) -> Tensor:
        return tensor.astype(np.float32, copy=False)

    def linear(self, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        outputs = inputs @ weight.T
        outputs += bias
        return outputs

    def convolve(self, pictures: Tensor, weight: Tensor, bias: Tensor, window: Window) -> Tensor:
        """`pictures` and the result are (rows, height, width, channels)."""
        stride, padding, dilation = window
        padded = np.pad(pictures, [(0, 0), *((it, it) for it in padding), (0, 0)])
        axes: Any = (1, 2)
        span = [(size - 1) * dilation + 1 for size in weight.shape[2:]]
        patches = sliding_window_view(padded, span, axes)
        patches = patches[:, ::stride, ::stride, :, ::dilation, ::dilation]
        # With channels last, the patches are copied in long runs.
        return (
            np.tensordot(patches.transpose(0, 1, 2, 4, 5, 3), weight.transpose(2, 3, 1, 0), 3)
            + bias
        )

    def relu(self, tensor: Tensor) -> Tensor:
        """It writes over its argument."""
        return np.maximum(tensor, 0, out=tensor)

    def sigmoid(self, tensor: Tensor) -> Tensor:
        return 0.5 * np.tanh(0.5 * tensor) + 0.5  # this form cannot overflow

    def exp(self, tensor: Tensor) -> Tensor:
        return np.exp(tensor)

    def log(self, tensor: Tensor) -> Tensor:
        return np.log(tensor)

    def dot(self, one: Tensor, other: Tensor) -> Tensor:
        """Along the last axis."""
        return np.einsum("...i,...i->...", one, other)

    def concat(self, tensors: Sequence[Tensor], axis: int = 0) -> Tensor:
        return np.concatenate(tensors, axis)

    def split(self, tensor: Tensor, size: int) -> Sequence[Tensor]:
        """Into pieces of so many rows."""
        return np.split(tensor, len(tensor) // size)

    def take(self, tensor: Tensor, rows: np.ndarray) -> Tensor:
        return tensor.take(rows, 0)

    def place(self, tensor: Tensor, rows: np.ndarray, count: int) -> Tensor:
        """`count` rows of zeros, with those of `tensor` at `rows`."""
        placed = np.zeros((count, *tensor.shape[1:]), np.float32)
        placed[rows] = tensor
        return placed

    def repeat_rows(self, tensor: Tensor, counts: np.ndarray) -> Tensor:
        return tensor.repeat(counts, 0)

    def sum_rows(self, tensor: Tensor, counts: np.ndarray) -> Tensor:
        """The sum of the first `counts[0]` rows, of the next `counts[1]`, and so on."""
        sums = np.zeros((len(counts), tensor.shape[1]), np.float32)
        _sum_rows(np.ascontiguousarray(tensor, np.float32), counts, tensor.shape[1], sums)
        return sums

    def pool_rows(self, tensor: Tensor, counts: np.ndarray) -> Tensor:
        """Each sum over the root of its count, which tells both how many and what kind."""
        scale = (np.maximum(counts, 1) ** -0.5).astype(np.float32)[:, None]
        return self.sum_rows(tensor, counts) * self.array(scale)

    def pool_cells(self, boards: Tensor, marks: Tensor = None) -> Tensor:
        """The mean of each board's cells, or their sum, each times the size of its mark."""
        count, height, width, channels = boards.shape
        cells = boards.reshape(count, height * width, channels)
        if marks is None:
            return cells.mean(1)
        return (abs(marks).reshape(count, 1, height * width) @ cells)[:, 0]

    def at_cells(self, boards: Tensor, counts: np.ndarray, cells: Items) -> Tensor:
        """A row for each of `cells`. `counts` is 1 for each observation that has a board."""
        _, height, width, channels = boards.shape
        firsts = ((counts.cumsum() - 1) * height * width).repeat(cells.counts)
        return self.take(boards.reshape(-1, channels), firsts + cells.numbers)

    def widen(self, tensor: Tensor, count: int) -> Tensor:
        """With so many more columns, of zeros."""
        return np.pad(tensor, [(0, 0), (0, count)])

    def add_at(self, tensor: Tensor, added: Tensor, items: Items, first: int) -> Tensor:
        """Adds each item's number in `added` to its column, counted from `first`.

        It may write over `tensor`.
        """
        tensor.reshape(-1)[items.places(tensor.shape[1]) + first] += added
        return tensor


NUMPY = Ops()


class Weights(dict[str, Tensor]):
    """A network's arrays by name, with the operations that fit them."""

    def __init__(self, arrays: Mapping[str, Tensor], ops: Ops = NUMPY) -> None:
        super().__init__(arrays)
        self.ops = ops
        self._derived: dict[str, Any] = {}

    def derived(self, name: str, work_out: Callable[[], Any]) -> Any:
        """Works a thing out only once. So make a new `Weights` whenever the arrays change."""
        if name not in self._derived:
            self._derived[name] = work_out()
        return self._derived[name]


@kernel("the networks")
def _sum_rows(rows: Array[f32], counts: Array[i64], width: i64, sums: Array[f32]) -> None:
    at = 0
    for index, count in enumerate(counts):
        total = part(sums, index * width, width)
        for _ in range(count):
            row = part(rows, at, width)
            for column in range(width):
                total[column] += row[column]
            at += width
