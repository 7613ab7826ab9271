"""Networks, each from observations and masks to logits and a value, sized for a CPU."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..core.errors import InputError
from ..core.game import Plan
from .recipes import NetworkRecipe

BOARD = "board"

_FORBIDDEN = -1e20  # added to a logit; -inf would make the entropy NaN
_LEAST_SPREAD = 0.05  # keeps a rare input from being blown up
_FILTER_GAIN = 3.0  # planes lie within [-1, 1], and cells must be told apart by less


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


class Percept(NamedTuple):
    """What a network keeps of some observations. No weight has touched it, so it can be stored."""

    inputs: Tensor  # of the trunk, a row for each observation
    detailed: Tensor  # the rows that need more than that ...
    details: Tensor  # ... and a row for each of them


class Network(nn.Module):
    """An MLP whose trunk is shared by the policy and the value. Others build on it."""

    def __init__(self, plan: Plan, recipe: NetworkRecipe, inputs: int, outputs: int) -> None:
        super().__init__()
        self.choices, self.recipe = list(plan.choices), recipe
        self.input_size, self.detail_size = inputs, 0
        self.trunk = _Trunk(inputs, recipe.hidden)
        self.actor = _linear(recipe.hidden[-1], outputs, gain=0.01)
        self.critic = _linear(recipe.hidden[-1], 1, gain=0.1)

    def perceive(self, observations: Tensor, legal: Tensor) -> Percept:
        return Percept(observations, torch.empty(0, dtype=torch.int64), torch.empty(0, 0))

    def forward(
        self, percept: Percept, legal: Tensor, temperature: float = 1.0
    ) -> tuple[list[Tensor], Tensor]:
        """The log-probabilities of each head of the action, and the value."""
        context = self.trunk(percept.inputs)
        logits = self._logits(percept, context)
        if temperature != 1.0:
            logits = logits / temperature
        # Torch is ten times slower on bools, as in `where`, than on bytes and floats.
        logits = logits.add((1 - legal.view(torch.uint8)).float(), alpha=_FORBIDDEN)
        heads = logits.split(self.choices, dim=1) if len(self.choices) > 1 else [logits]
        return [head.log_softmax(1) for head in heads], self.critic(context)[:, 0]

    def _logits(self, percept: Percept, context: Tensor) -> Tensor:
        return self.actor(context)


class CellNetwork(Network):
    """For games whose actions are commands, then the cells of a board.

    The trunk sees all but the board, and how much each pair of planes overlaps. It writes a filter,
    with a weight for each plane at each distance, and that one filter scores every cell. So what
    is learned holds on any map, turned any way, and a cell costs next to nothing.
    """

    def __init__(self, plan: Plan, recipe: NetworkRecipe) -> None:
        board = plan.layout.get(BOARD)
        if board is None or len(board.shape) != 3 or len(plan.choices) != 1:
            raise InputError(_NOT_A_BOARD_GAME)
        planes, height, width = board.shape
        commands = plan.choices[0] - height * width
        if commands < 1:
            raise InputError(_NOT_A_BOARD_GAME)
        inputs = plan.layout.size - planes * height * width + planes * (planes + 3) // 2
        super().__init__(plan, recipe, inputs, commands)
        self.detail_size = planes * height * width
        self._board, self._planes, self._commands = board.slice, planes, commands
        self._pairs = torch.from_numpy(np.flatnonzero(np.tri(planes)))
        self._rings = torch.from_numpy(_rings(height, width, recipe.cell_reach))
        self.filter = _linear(recipe.hidden[-1], (recipe.cell_reach + 1) * planes, gain=0.01)

    def perceive(self, observations: Tensor, legal: Tensor) -> Percept:
        where = self._board
        boards = observations[:, where].unflatten(1, (self._planes, -1))
        overlaps = torch.bmm(boards, boards.mT).flatten(1).index_select(1, self._pairs)
        rest = observations[:, : where.start], observations[:, where.stop :]
        # Most clicks are commands, and then no cell is scored.
        rows = legal.view(torch.uint8)[:, self._commands :].amax(1).nonzero()[:, 0]
        details = observations[:, where].index_select(0, rows)
        return Percept(torch.cat([*rest, boards.sum(2), overlaps], 1), rows, details)

    def _logits(self, percept: Percept, context: Tensor) -> Tensor:
        rows, boards = percept.detailed, percept.details.unflatten(1, (self._planes, -1))
        filters = self.filter(context.index_select(0, rows)).unflatten(1, (-1, self._planes))
        near = torch.bmm(_FILTER_GAIN * filters, boards)
        scores = near[:, 0] + near[:, 1:].flatten(1) @ self._rings
        cells = scores.new_zeros(len(context), scores.shape[1]).index_copy_(0, rows, scores)
        return torch.cat([self.actor(context), cells], 1)


def _rings(height: int, width: int, reach: int) -> np.ndarray:
    """A matrix that gathers, for each cell, what stands 1 to `reach` cells from it."""
    spots = np.argwhere(np.ones((height, width)))
    distances = np.linalg.norm(spots[:, None] - spots, axis=2).round()
    radii = np.arange(1, reach + 1)[:, None, None]
    return ((distances == radii) / (4 * radii)).astype(np.float32).reshape(-1, height * width)


_NOT_A_BOARD_GAME = (
    'network.kind = "cells" is for a game with a part "board" in its observation, whose actions '
    'are commands and then that board\'s cells. Use "mlp" for this one.'
)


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
