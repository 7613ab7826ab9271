"""Layers. A layer holds only names and sizes, and is given its `Weights` in each call."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .ops import Items, Tensor, Weights, Window

_LEAST_DEVIATION = 0.05  # so that a rare input is not scaled up too far
_RELU_GAIN = math.sqrt(2)


class Slot(NamedTuple):
    """One array of a network, and how it starts."""

    shape: tuple[int, ...]
    deviation: float = 0.0
    mean: float = 0.0
    learned: bool = True  # by gradients
    hidden: bool = False  # a matrix that is not an output layer's, so Muon may train it
    constant: np.ndarray | None = None  # of a user's network: any dtype and any numbers


class Slots(dict[str, Slot]):
    """The arrays of a network, by their names in files. Each layer adds its own."""

    def initial(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        return {
            name: rng.normal(slot.mean, slot.deviation, slot.shape).astype(np.float32)
            for name, slot in self.items()
        }

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {name: slot.shape for name, slot in self.items()}

    @property
    def constants(self) -> dict[str, np.ndarray]:
        return {name: it.constant for name, it in self.items() if it.constant is not None}


class Linear:
    def __init__(
        self, slots: Slots, name: str, inputs: int, outputs: int, gain: float = _RELU_GAIN
    ) -> None:
        """An output layer has a `gain` below 1, so that a new network has no strong opinion."""
        self.weight, self.bias = f"{name}.weight", f"{name}.bias"
        slots[self.weight] = Slot((outputs, inputs), gain / math.sqrt(inputs), hidden=gain >= 1)
        slots[self.bias] = Slot((outputs,))

    def __call__(self, weights: Weights, inputs: Tensor) -> Tensor:
        return weights.ops.linear(inputs, weights[self.weight], weights[self.bias])


class Trunk:
    """Standardises its input, then applies ReLU layers."""

    def __init__(self, slots: Slots, name: str, inputs: int, hidden: Sequence[int]) -> None:
        self._name, self._mean, self._variance = name, f"{name}.mean", f"{name}.variance"
        slots[self._mean] = Slot((inputs,), learned=False)
        slots[self._variance] = Slot((inputs,), mean=1.0, learned=False)
        self._first = Linear(slots, f"{name}.first", inputs, hidden[0], gain=1.0)
        self._rest = [
            Linear(slots, f"{name}.rest.{index}", *sizes)
            for index, sizes in enumerate(pairwise(hidden))
        ]

    def __call__(self, weights: Weights, inputs: Tensor, extra: Tensor | None = None) -> Tensor:
        """`extra` is added to the first layer's output."""
        ops = weights.ops
        hidden = ops.linear(inputs, *weights.derived(self._name, lambda: self._folded(weights)))
        hidden = ops.relu(hidden if extra is None else hidden + extra)
        for layer in self._rest:
            hidden = ops.relu(layer(weights, hidden))
        return hidden

    def _folded(self, weights: Weights) -> tuple[Tensor, Tensor]:
        """The first layer with the standardisation in it: it has far fewer numbers than a batch."""
        scale = (weights[self._variance] + _LEAST_DEVIATION**2) ** -0.5
        weight = weights[self._first.weight] * scale
        return weight, weights[self._first.bias] - weight @ weights[self._mean]

    def adapt(self, weights: Weights, inputs: Tensor, share: float) -> None:
        """Moves the standardisation this share of the way to that of `inputs`."""
        if len(inputs):
            mean, variance, centre = weights[self._mean], weights[self._variance], inputs.mean(0)
            gap, spread = centre - mean, ((inputs - centre) ** 2).mean(0)
            variance += share * (spread + (1 - share) * gap**2 - variance)
            mean += share * gap


class Scorer:
    """Scores many items with the same weights, as attention does: a logit is the dot product of
    an item's encoding and a query made from the trunk's output."""

    def __init__(
        self, slots: Slots, name: str, features: int, context: int, widths: Sequence[int]
    ) -> None:
        """With several layers, the first also takes the trunk's output."""
        self.encoder = Trunk(slots, f"{name}.traits", features, widths)
        self._query = Linear(slots, f"{name}.tastes", context, widths[-1], gain=0.01)
        self._context = None
        if len(widths) > 1:
            self._context = Linear(slots, f"{name}.context", context, widths[0], gain=1.0)

    def __call__(
        self, weights: Weights, context: Tensor, items: Items, extra: Tensor = None
    ) -> Tensor:
        """A logit for each item. A row of `extra` is added to its first layer's output."""
        ops, (counts, _, inputs) = weights.ops, items
        if self._context:
            shared = ops.repeat_rows(self._context(weights, context), counts)
            extra = shared if extra is None else extra + shared
        queries = ops.repeat_rows(self._query(weights, context), counts)
        return ops.dot(queries, self.encoder(weights, inputs, extra))


class Convolution:
    """By default it pads so that no row or column at the edge is left out, whatever the size."""

    def __init__(
        self,
        slots: Slots,
        name: str,
        shape: Sequence[int],
        filters: int,
        size: int,
        stride: int,
        *,
        dilation: int = 1,
        padding: tuple[int, int] | None = None,
    ) -> None:
        """`shape` is the input's height, width and channels."""
        self._weight, self._bias = f"{name}.weight", f"{name}.bias"
        deviation = _RELU_GAIN / math.sqrt(shape[2] * size * size)
        slots[self._weight] = Slot((filters, shape[2], size, size), deviation, hidden=True)
        slots[self._bias] = Slot((filters,))
        span = (size - 1) * dilation + 1
        reached = [(math.ceil(side / stride) - 1) * stride + span for side in shape[:2]]
        down, across = (max(0, (reached[at] - shape[at] + 1) // 2) for at in (0, 1))
        padding = padding or (down, across)
        self._window = Window(stride, padding, dilation)
        sides = ((shape[at] + 2 * padding[at] - span) // stride + 1 for at in (0, 1))
        self.shape = (*sides, filters)  # of the output

    def __call__(self, weights: Weights, pictures: Tensor, residual: bool = False) -> Tensor:
        """With ReLU. `residual` adds the input first."""
        weight, bias, ops = weights[self._weight], weights[self._bias], weights.ops
        outputs = ops.convolve(pictures, weight, bias, self._window)
        return ops.relu(outputs + pictures if residual else outputs)


class Past(NamedTuple):
    """What a network with memory knows before some steps.

    For one step of each seat, `state` is enough. For several, the rows lie in a grid of steps by
    seats, which may have gaps.
    """

    state: Tensor  # (seats, width)
    places: np.ndarray | None = None  # (rows,): each row's place in the flattened grid
    kept: Tensor = None  # (steps, seats, 1): 0 where an episode starts, and otherwise 1


class MinGru:
    """A minimal gated recurrent unit (Feng et al., 2024).

    Its gate depends only on the input. So its matrix runs once for a whole rollout, and not once
    for each step, which makes it several times quicker than a GRU.
    """

    def __init__(self, slots: Slots, name: str, inputs: int, width: int) -> None:
        self._gate = Linear(slots, f"{name}.gate", inputs, width, gain=1.0)
        self._new = Linear(slots, f"{name}.new", inputs, width, gain=1.0)
        # Some units start out forgetting in a step, and others in about fifty.
        self._offsets = np.linspace(1, -4, width, dtype=np.float32)

    def __call__(self, weights: Weights, inputs: Tensor, past: Past) -> Tensor:
        """The state after each row."""
        ops, state = weights.ops, past.state
        gate = ops.sigmoid(self._gate(weights, inputs) + ops.array(self._offsets))
        kept, added = 1 - gate, gate * self._new(weights, inputs)
        if past.places is None:
            return kept * state + added
        steps, seats = past.kept.shape[:2]
        kept = ops.place(kept, past.places, steps * seats) * past.kept.reshape(-1, 1)
        added, states = ops.place(added, past.places, steps * seats), []
        for keep, add in zip(ops.split(kept, seats), ops.split(added, seats), strict=True):
            state = keep * state + add
            states.append(state)
        return ops.take(ops.concat(states), past.places)
