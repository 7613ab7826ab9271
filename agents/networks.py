"""Networks, each from observations and masks to logits and a value, sized for a CPU."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..core.errors import InputError, hint
from ..core.game import Plan
from ..core.observations import ObservationKind
from ..core.setup import Setup
from .boards import BOARD, BoardReader
from .recipes import NetworkRecipe

_FORBIDDEN = -1e20  # added to a logit; -inf would make the entropy NaN
_LEAST_DEVIATION = 0.05  # so that a rare input is not scaled up too far
_PIXELS = "pixels"  # the one part of a picture's layout


class NotFiniteError(InputError):
    """A network gave NaN or infinity."""

    network: "Network | None" = None


def _linear(inputs: int, outputs: int, gain: float = math.sqrt(2)) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / math.sqrt(inputs))
    nn.init.zeros_(layer.bias)
    return layer


class _Trunk(nn.Module):
    """Standardises its input, then applies ReLU layers."""

    mean: Tensor
    variance: Tensor

    def __init__(self, inputs: int, hidden: Sequence[int]) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(inputs))
        self.register_buffer("variance", torch.ones(inputs))
        self.first = _linear(inputs, hidden[0], gain=1.0)
        self.rest = nn.ModuleList(_linear(*sizes) for sizes in pairwise(hidden))

    def forward(self, inputs: Tensor) -> Tensor:
        # Folded into the weights, which are far fewer than the inputs of a batch.
        weight = self.first.weight * (self.variance + _LEAST_DEVIATION**2).rsqrt()
        hidden = nn.functional.linear(inputs, weight, self.first.bias - weight @ self.mean).relu_()
        for layer in self.rest:
            hidden = layer(hidden).relu_()
        return hidden

    def adapt(self, inputs: Tensor, share: float) -> None:
        gap = inputs.mean(0) - self.mean
        self.variance.lerp_(inputs.var(0, correction=0) + (1 - share) * gap**2, share)
        self.mean.add_(gap, alpha=share)


class _Scorer(nn.Module):
    """Scores many items with the same weights, as attention does: a logit is the dot product of
    an item's encoding and a query made from the trunk's output."""

    def __init__(self, features: int, recipe: NetworkRecipe) -> None:
        super().__init__()
        self.encoder = _Trunk(features, [recipe.traits])
        self.query = _linear(recipe.hidden[-1], recipe.traits, gain=0.01)


class _RowScorer(_Scorer):
    """For a part of the observation that has a row for each of a run of actions."""

    def __init__(self, name: str, plan: Plan, recipe: NetworkRecipe, shift: int) -> None:
        part, first = plan.layout.get(name), recipe.rows[name]
        if part is None or len(part.shape) != 2 or first + part.shape[0] > sum(plan.choices):
            tables = [key for key, it in plan.layout.items() if len(it.shape) == 2]
            raise InputError(
                f"network.rows.{name}: this must name a part of the observation with a row for "
                f"each action from {first} on. {hint(name, tables)}".strip()
            )
        super().__init__(part.shape[1], recipe)
        self._shape = part.shape
        self._inputs = slice(part.slice.start - shift, part.slice.stop - shift)
        self._padding = first, sum(plan.choices) - first - part.shape[0]

    def rows(self, inputs: Tensor) -> Tensor:
        return inputs[:, self._inputs].reshape(-1, self._shape[1])

    def forward(self, inputs: Tensor, context: Tensor) -> Tensor:
        keys = self.encoder(self.rows(inputs)).unflatten(0, (-1, self._shape[0]))
        return nn.functional.pad((keys * self.query(context)[:, None]).sum(2), self._padding)


class Features(NamedTuple):
    """A network's inputs for some observations. They depend on no weight, so they can be stored."""

    inputs: Tensor  # of the trunk, a row for each observation
    # For each cell of a board that may be clicked, in order:
    rows: Tensor  # its observation's row
    cells: Tensor  # its number
    cell_inputs: Tensor


class Network(nn.Module):
    """An MLP whose trunk is shared by the policy and the value. Others build on it."""

    input_dtype: type = np.float32

    def __init__(self, plan: Plan, recipe: NetworkRecipe, inputs: int, outputs: int) -> None:
        super().__init__()
        self.choices, self.recipe = list(plan.choices), recipe
        self.observation_size, self.input_size, self.cell_size = plan.layout.size, inputs, 0
        self.trunk = _Trunk(inputs, recipe.hidden)
        self.actor = _linear(recipe.hidden[-1], outputs, gain=0.01)
        self.critic = _linear(recipe.hidden[-1], 1, gain=0.1)
        self._scorers = [
            _RowScorer(name, plan, recipe, self._shift(plan, name)) for name in recipe.rows
        ]
        self.rows = nn.ModuleList(self._scorers)

    @staticmethod
    def _shift(plan: Plan, name: str) -> int:
        """How much sooner a part comes in the trunk's inputs than in the observation."""
        return 0

    def extract_features(self, observations: Tensor, legal: Tensor) -> Features:
        """From observations (rows, size), flat, and bool masks (rows, width)."""
        nowhere = torch.empty(0, dtype=torch.int64)
        return Features(observations, nowhere, nowhere, torch.empty(0, 0))

    def adapt(self, features: Features, share: float) -> None:
        """Moves the standardisation of the inputs this share of the way to a sample's."""
        self.trunk.adapt(features.inputs, share)
        for scorer in self._scorers:
            scorer.encoder.adapt(scorer.rows(features.inputs), share)

    def forward(
        self, features: Features, legal: Tensor, temperature: float = 1.0
    ) -> tuple[list[Tensor], Tensor]:
        """The log-probabilities (rows, choices) of each head, and the values (rows,)."""
        context = self._encode(features.inputs)
        logits = self._logits(features, context)
        for scorer in self._scorers:
            logits = logits + scorer(features.inputs, context)
        if temperature != 1.0:
            logits = logits / temperature
        # Torch is ten times slower on bools, as in `where`, than on bytes and floats.
        logits = logits.add((1 - legal.view(torch.uint8)).float(), alpha=_FORBIDDEN)
        heads = logits.split(self.choices, dim=1) if len(self.choices) > 1 else [logits]
        return [head.log_softmax(1) for head in heads], self.critic(context)[:, 0]

    def check_finite(self, *tensors: Tensor, source: object = "The network") -> None:
        """Raises NotFiniteError if any of this network's `tensors` holds NaN or infinity."""
        if not all(math.isfinite(tensor.sum()) for tensor in tensors):  # quicker than `isfinite`
            error = NotFiniteError(
                f"{source} gives numbers that are not finite. Its training diverged, its file is "
                "damaged, or an observation holds NaN."
            )
            error.network = self
            raise error

    def _encode(self, inputs: Tensor) -> Tensor:
        return self.trunk(inputs)

    def _logits(self, features: Features, context: Tensor) -> Tensor:
        return self.actor(context)


class CellNetwork(Network):
    """For games whose actions are commands, then the cells of a board.

    The trunk sees all but the board, and how much each pair of planes overlaps. Every cell is
    scored by the same weights, from what lies in rings around it. So what is learned holds on any
    map, turned any way.
    """

    def __init__(self, plan: Plan, recipe: NetworkRecipe) -> None:
        reader = BoardReader(plan, recipe.cell_reach)
        super().__init__(plan, recipe, reader.summary_size, reader.commands)
        self._reader, self.cell_size = reader, reader.cell_size
        self.cells = _Scorer(reader.cell_size, recipe)

    @staticmethod
    def _shift(plan: Plan, name: str) -> int:
        board, part = plan.layout[BOARD].slice, plan.layout.get(name)
        return board.stop - board.start if part and part.slice.start >= board.stop else 0

    def extract_features(self, observations: Tensor, legal: Tensor) -> Features:
        seen, masks = observations.contiguous().numpy(), legal.contiguous().numpy()
        arrays = self._reader.summarise(seen), *self._reader.legal_cells(seen, masks)
        return Features(*map(torch.from_numpy, arrays))

    def adapt(self, features: Features, share: float) -> None:
        super().adapt(features, share)
        if len(features.cell_inputs):
            self.cells.encoder.adapt(features.cell_inputs, share)

    def _logits(self, features: Features, context: Tensor) -> Tensor:
        queries = self.cells.query(context).index_select(0, features.rows)
        scores = (queries * self.cells.encoder(features.cell_inputs)).sum(1)
        cells = scores.new_zeros(len(context), self._reader.cells)
        cells.view(-1).index_copy_(0, features.rows * cells.shape[1] + features.cells, scores)
        return torch.cat([self.actor(context), cells], 1)


class ConvolutionalNetwork(Network):
    """For pictures: two convolutions, as in the first Atari DQN, and then the trunk."""

    input_dtype = np.uint8

    def __init__(self, plan: Plan, recipe: NetworkRecipe) -> None:
        height, width, channels = shape = plan.layout[_PIXELS].shape
        # With this padding, no row or column at the edge is left out, whatever the size.
        layers = [nn.Conv2d(channels, 16, 8, 4, padding=3), nn.Conv2d(16, 32, 4, 2, padding=1)]
        for layer in layers:
            nn.init.kaiming_normal_(layer.weight)
            nn.init.zeros_(layer.get_parameter("bias"))
        cells = math.prod((side + 2) // 4 // 2 for side in (height, width))
        super().__init__(plan, recipe, 32 * cells, sum(plan.choices))
        self.input_size, self._shape = plan.layout.size, shape
        self.convolutions = nn.ModuleList(layers)

    def adapt(self, features: Features, share: float) -> None:
        """Pixels have a fixed scale."""

    def _encode(self, inputs: Tensor) -> Tensor:
        # Channels stay last in memory, where a CPU's convolutions are fastest.
        hidden = inputs.reshape(-1, *self._shape).permute(0, 3, 1, 2).float() / 255
        for layer in self.convolutions:
            hidden = layer(hidden).relu_()
        return self.trunk(hidden.permute(0, 2, 3, 1).flatten(1))


def plan_for(setup: Setup, kind: ObservationKind) -> Plan:
    """The setup's plan, with the layout of this kind of observation."""
    return replace(setup.plan, layout=kind.layout(setup))


def build_network(plan: Plan, recipe: NetworkRecipe) -> Network:
    """An untrained network for the layout and choices of `plan`."""
    is_picture = list(plan.layout) == [_PIXELS]
    if is_picture != (recipe.kind == "cnn"):
        raise InputError(
            'network.kind = "cnn" and --observation pixels go together, and here the kind is '
            f'"{recipe.kind}" and the observation is {"pixels" if is_picture else "a vector"}.'
        )
    if recipe.kind == "cnn":
        return ConvolutionalNetwork(plan, recipe)
    if recipe.kind == "cells":
        return CellNetwork(plan, recipe)
    return Network(plan, recipe, plan.layout.size, sum(plan.choices))


def draw(heads: list[Tensor], chances: Tensor) -> Tensor:
    """An action for each row, from log-probabilities and a number in [0, 1) for each head."""
    chosen = []
    for head, chance in zip(heads, chances.T, strict=True):
        totals = head.softmax(1).cumsum(1)  # `exp` is many times slower where it underflows
        # Kept below the last total in spite of rounding, so a masked action is never drawn.
        mark = (chance * (1 - 2**-22))[:, None] * totals[:, -1:]
        chosen.append(torch.searchsorted(totals, mark, right=True))
    return torch.cat(chosen, 1)


def log_probability(heads: list[Tensor], actions: Tensor) -> Tensor:
    taken = [head.gather(1, actions[:, index, None]) for index, head in enumerate(heads)]
    return torch.cat(taken, 1).sum(1)


def entropy(heads: list[Tensor]) -> Tensor:
    return -torch.stack([(head.softmax(1) * head).sum(1) for head in heads]).sum(0)
