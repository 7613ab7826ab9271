"""Networks, each from observations and masks to logits and a value, sized for a CPU."""

import math
from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

from ..core.errors import InputError
from ..core.game import Plan
from .recipes import NetworkRecipe

BOARD = "board"

_FORBIDDEN = -1e8  # a logit; -inf would make the entropy NaN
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


class Network(nn.Module):
    """An MLP whose trunk is shared by the policy and the value. Others build on it."""

    def __init__(self, plan: Plan, recipe: NetworkRecipe, inputs: int, outputs: int) -> None:
        super().__init__()
        self.choices, self.recipe = list(plan.choices), recipe
        self.trunk = _Trunk(inputs, recipe.hidden)
        self.actor = _linear(recipe.hidden[-1], outputs, gain=0.01)
        self.critic = _linear(recipe.hidden[-1], 1, gain=0.1)

    def forward(
        self, observations: Tensor, legal: Tensor, temperature: float = 1.0
    ) -> tuple[list[Tensor], Tensor]:
        """The log-probabilities of each head of the action, and the value."""
        context = self.trunk(self._inputs(observations))
        logits = self._logits(observations, legal, context)
        if temperature != 1.0:
            logits = logits / temperature
        heads = torch.where(legal, logits, _FORBIDDEN).split(self.choices, dim=1)
        return [head.log_softmax(1) for head in heads], self.critic(context)[:, 0]

    def value(self, observations: Tensor) -> Tensor:
        return self.critic(self.trunk(self._inputs(observations)))[:, 0]

    def adapt(self, observations: Tensor, share: float) -> None:
        """Moves the standardisation of the inputs `share` of the way to that of this sample."""
        self.trunk.adapt(self._inputs(observations), share)

    def _inputs(self, observations: Tensor) -> Tensor:
        return observations

    def _logits(self, observations: Tensor, legal: Tensor, context: Tensor) -> Tensor:
        return self.actor(context)


class CellNetwork(Network):
    """For games whose actions are commands, then the cells of a board.

    The trunk sees all but the board, and the board's totals. Every cell is scored by the same
    weights, from its surroundings and from the trunk, so what is learned holds on any map.
    """

    def __init__(self, plan: Plan, recipe: NetworkRecipe) -> None:
        board = plan.layout.get(BOARD)
        if board is None or len(board.shape) != 3 or len(plan.choices) != 1:
            raise InputError(_NOT_A_BOARD_GAME)
        planes, cells = board.shape[0], math.prod(board.shape[1:])
        if plan.choices[0] <= cells:
            raise InputError(_NOT_A_BOARD_GAME)
        inputs = plan.layout.size - planes * cells + planes
        super().__init__(plan, recipe, inputs, plan.choices[0] - cells)
        self.board, self.commands = board, plan.choices[0] - cells
        features, reach = recipe.cell_features, recipe.cell_reach
        self.look = nn.Conv2d(planes, features, 2 * reach + 1, padding=reach, bias=False)
        self.shift = _linear(recipe.hidden[-1], features, gain=0.1)
        self.taste = _linear(recipe.hidden[-1], features, gain=0.1)

    def _inputs(self, observations: Tensor) -> Tensor:
        where, (planes, height, width) = self.board.slice, self.board.shape
        totals = observations[:, where].unflatten(1, (planes, -1)).sum(2) / math.sqrt(
            height * width
        )
        return torch.cat([observations[:, : where.start], observations[:, where.stop :], totals], 1)

    def _logits(self, observations: Tensor, legal: Tensor, context: Tensor) -> Tensor:
        commands = self.actor(context)
        scores = commands.new_zeros(len(legal), legal.shape[1] - self.commands)
        # Most clicks are commands, and then the board need not be looked at.
        rows = legal[:, self.commands :].any(1).nonzero()[:, 0]
        if len(rows):
            boards = observations[:, self.board.slice][rows].unflatten(1, self.board.shape)
            wish = context[rows]
            features = (self.look(boards).flatten(2) + self.shift(wish)[:, :, None]).relu_()
            scores = scores.index_copy(0, rows, (self.taste(wish)[:, None] @ features)[:, 0])
        return torch.cat([commands, scores], 1)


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
        totals = head.exp().cumsum(1)
        # Kept below the last total in spite of rounding, so a masked action is never drawn.
        mark = (chance * (1 - 2**-22))[:, None] * totals[:, -1:]
        chosen.append(torch.searchsorted(totals, mark, right=True))
    return torch.cat(chosen, 1)


def log_probability(heads: list[Tensor], actions: Tensor) -> Tensor:
    taken = [head.gather(1, actions[:, index, None]) for index, head in enumerate(heads)]
    return torch.cat(taken, 1).sum(1)


def entropy(heads: list[Tensor]) -> Tensor:
    return -torch.stack([(head.exp() * head).sum(1) for head in heads]).sum(0)
