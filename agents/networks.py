"""Networks, each from observations and masks to logits and a value, sized for a CPU."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..core.errors import InputError, hint
from ..core.game import Plan
from .boards import BOARD, BoardReader
from .recipes import NetworkRecipe

_FORBIDDEN = -1e20  # added to a logit; -inf would make the entropy NaN
_LEAST_SPREAD = 0.05  # keeps a rare input from being blown up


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
        weight = self.first.weight * (self.variance + _LEAST_SPREAD**2).rsqrt()
        hidden = nn.functional.linear(inputs, weight, self.first.bias - weight @ self.mean).relu_()
        for layer in self.rest:
            hidden = layer(hidden).relu_()
        return hidden

    def adapt(self, inputs: Tensor, share: float) -> None:
        gap = inputs.mean(0) - self.mean
        self.variance.lerp_(inputs.var(0, correction=0) + (1 - share) * gap**2, share)
        self.mean.add_(gap, alpha=share)


class _Scorer(nn.Module):
    """Scores things of one kind alike: a small network finds the traits of each, and the trunk
    says what each trait is worth just now."""

    def __init__(self, features: int, recipe: NetworkRecipe) -> None:
        super().__init__()
        self.traits = _Trunk(features, [recipe.traits])
        self.tastes = _linear(recipe.hidden[-1], recipe.traits, gain=0.01)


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
        traits = self.traits(self.rows(inputs)).unflatten(0, (-1, self._shape[0]))
        return nn.functional.pad((traits * self.tastes(context)[:, None]).sum(2), self._padding)


class Features(NamedTuple):
    """What a network keeps of some observations. No weight has touched it, so it can be stored."""

    inputs: Tensor  # of the trunk, a row for each observation
    # For each cell of a board that may be clicked, in order:
    rows: Tensor
    cells: Tensor
    features: Tensor


class Network(nn.Module):
    """An MLP whose trunk is shared by the policy and the value. Others build on it."""

    def __init__(self, plan: Plan, recipe: NetworkRecipe, inputs: int, outputs: int) -> None:
        super().__init__()
        self.choices, self.recipe = list(plan.choices), recipe
        self.input_size, self.cell_size = inputs, 0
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

    def perceive(self, observations: Tensor, legal: Tensor) -> Features:
        nowhere = torch.empty(0, dtype=torch.int64)
        return Features(observations, nowhere, nowhere, torch.empty(0, 0))

    def adapt(self, percept: Features, share: float) -> None:
        """Moves the standardisation of the inputs this share of the way to a sample's."""
        self.trunk.adapt(percept.inputs, share)
        for scorer in self._scorers:
            scorer.traits.adapt(scorer.rows(percept.inputs), share)

    def forward(
        self, percept: Features, legal: Tensor, temperature: float = 1.0
    ) -> tuple[list[Tensor], Tensor]:
        """The log-probabilities of each head of the action, and the value."""
        context = self.trunk(percept.inputs)
        logits = self._logits(percept, context)
        for scorer in self._scorers:
            logits = logits + scorer(percept.inputs, context)
        if temperature != 1.0:
            logits = logits / temperature
        # Torch is ten times slower on bools, as in `where`, than on bytes and floats.
        logits = logits.add((1 - legal.view(torch.uint8)).float(), alpha=_FORBIDDEN)
        heads = logits.split(self.choices, dim=1) if len(self.choices) > 1 else [logits]
        return [head.log_softmax(1) for head in heads], self.critic(context)[:, 0]

    def _logits(self, percept: Features, context: Tensor) -> Tensor:
        return self.actor(context)


class CellNetwork(Network):
    """For games whose actions are commands, then the cells of a board.

    The trunk sees all but the board, and how much each pair of planes overlaps. Every cell is
    judged alike, by what lies in rings around it. So what is learned holds on any map, turned any
    way.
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

    def perceive(self, observations: Tensor, legal: Tensor) -> Features:
        seen, masks = observations.contiguous().numpy(), legal.contiguous().numpy()
        arrays = self._reader.summarise(seen), *self._reader.legal_cells(seen, masks)
        return Features(*map(torch.from_numpy, arrays))

    def adapt(self, percept: Features, share: float) -> None:
        super().adapt(percept, share)
        if len(percept.features):
            self.cells.traits.adapt(percept.features, share)

    def _logits(self, percept: Features, context: Tensor) -> Tensor:
        tastes = self.cells.tastes(context).index_select(0, percept.rows)
        scores = (tastes * self.cells.traits(percept.features)).sum(1)
        cells = scores.new_zeros(len(context), self._reader.cells)
        cells.view(-1).index_copy_(0, percept.rows * cells.shape[1] + percept.cells, scores)
        return torch.cat([self.actor(context), cells], 1)


def build_network(plan: Plan, recipe: NetworkRecipe) -> Network:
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
