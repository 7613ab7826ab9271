"""Layers that know where things are: convolutions over a board, and pointing at a thing."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...core.errors import InputError
from ...core.observe.layout import Part
from .boards import BoardReader
from .layers import Convolution, Linear, Slots
from .navigation import BEARING, WAY_SIZE, bearing_in
from .ops import Items, Tensor, Weights
from .recipe import NetworkRecipe

_POINTERS = 2  # one for where to go, and one for what to keep away from
_SHARPNESS = 32  # the widest gap between two things' scores
_SLOPE = 4 / _SHARPNESS  # so that small scores pass unchanged
_FOCUS = 6  # of a vote: the next of eight headings gets a sixth of it
_LEAST_VOTE = 0.01


class BoardConvolutions:
    """3 x 3 convolutions over a board. A layer as wide as the one before is residual.

    They cost far more than the trunk, so they run only in the steps of an order that involve a
    cell, which are few.
    """

    def __init__(
        self,
        slots: Slots,
        board: BoardReader,
        layers: Sequence[Sequence[int]],
        trunk: int,
        scorer: int,
    ) -> None:
        """`trunk` and `scorer` are the widths of the two outputs."""
        shape, self._chosen = board.shape, board.chosen
        self._layers: list[Convolution] = []
        for index, (filters, dilation) in enumerate(layers):
            name = f"board.convolutions.{index}"
            self._layers.append(Convolution(slots, name, shape, filters, 3, 1, dilation=dilation))
            shape = self._layers[-1].shape
        pools = 1 if self._chosen is None else 2
        self._to_trunk = Linear(slots, "board.pooled", pools * shape[2], trunk, gain=1.0)
        self._to_scorer = Linear(slots, "board.cells", shape[2], scorer, gain=1.0)

    def __call__(self, weights: Weights, boards: Items, legal: Items) -> tuple[Tensor, Tensor]:
        """What the board adds to the trunk in each row, and to each `legal` cell's encoding."""
        ops = weights.ops
        hidden = planes = boards.inputs
        for index, layer in enumerate(self._layers):
            hidden = layer(weights, hidden, index > 0 and layer.shape[2] == hidden.shape[3])
        pools = [ops.pool_cells(hidden)]
        if self._chosen is not None:
            pools.append(ops.pool_cells(hidden, planes[..., self._chosen]))
        pooled = self._to_trunk(weights, ops.concat(pools, 1))
        at_cells = self._to_scorer(weights, ops.at_cells(hidden, boards.counts, legal))
        return ops.sum_rows(pooled, boards.counts), at_cells


class Pointer:
    """Chooses things by attention, and turns their directions into logits for compass headings.

    A plain layer would have to learn each heading apart, and never aims well enough to pick a
    thing up. A thing's directions are its bearing and, with a navigator, the way to it.
    """

    def __init__(
        self, slots: Slots, tables: Mapping[str, Part], recipe: NetworkRecipe, actions: int
    ) -> None:
        way, context = [-WAY_SIZE, 1 - WAY_SIZE] if recipe.navigation else [], recipe.hidden[-1]
        self._columns = {  # the directions, and then the nearness
            name: [at, at + 1, *way, at + 2]
            for name, table in tables.items()
            if (at := bearing_in(table)) is not None
        }
        if not self._columns:
            raise InputError(
                f"network.compasses needs a table in network.entities with {', '.join(BEARING)}."
            )
        self._directions, self._compasses = 2 if way else 1, len(recipe.compasses)
        headings = np.array([_headings(at, count, actions) for at, count in recipe.compasses])
        first, moves = recipe.compasses[0]
        self._moves = headings[0, :, first : first + moves]
        self._to_moves = np.eye(moves, actions, first, np.float32)
        # Headings that lie closer together need a larger gain to be told apart.
        scales = np.array([count**2 / 32 for _, count in recipe.compasses], np.float32)
        self._headings = (headings * scales[:, None, None]).reshape(-1, actions)
        self.size = _POINTERS * (len(BEARING) + len(way) + recipe.traits + moves)  # of a choice
        self._query = Linear(slots, "pointer.query", context, _POINTERS * recipe.traits, gain=0.1)
        gains = self._compasses * _POINTERS * self._directions
        self._gains = Linear(slots, "pointer.gains", context, gains, gain=0.01)
        self._free = Linear(slots, "pointer.free", context, self._compasses * 2, gain=0.01)
        self._trust = Linear(slots, "pointer.trust", context, 1, gain=0.01)

    def choose(
        self,
        weights: Weights,
        context: Tensor,
        tables: Mapping[str, Items],
        encodings: Mapping[str, Tensor],
    ) -> Tensor:
        """(rows, pointers, width): the chosen thing's directions, nearness, encoding and votes.

        A thing votes for the headings of the first compass that lead to it. Unlike a mean of
        directions, votes can favour two things at once, so the choice is learned sooner.
        """
        ops, queries = weights.ops, self._query(weights, context)
        sums: Tensor = 0
        totals: Tensor = 1
        for name, columns in self._columns.items():
            (counts, _, inputs), keys = tables[name], encodings[name]
            asked = ops.repeat_rows(queries, counts).reshape(len(keys), _POINTERS, keys.shape[1])
            odds = ops.exp(_SHARPNESS * ops.sigmoid(ops.dot(asked, keys[:, None]) * _SLOPE))
            shown = inputs[:, columns]
            votes = ops.exp(_FOCUS * (shown[:, -3:-1] @ ops.array(self._moves) - 1))
            weighted = odds[..., None] * ops.concat([shown, keys, votes], 1)[:, None]
            sums = sums + ops.sum_rows(weighted.reshape(len(keys), self.size), counts)
            totals = totals + ops.sum_rows(odds, counts)[..., None]
        return sums.reshape(len(context), _POINTERS, self.size // _POINTERS) / totals

    def logits(self, weights: Weights, context: Tensor, chosen: Tensor) -> Tensor:
        """Each compass is pulled along the chosen directions, and along one of its own."""
        ops, rows, vectors = weights.ops, len(context), _POINTERS * self._directions
        gains = self._gains(weights, context).reshape(rows, self._compasses, vectors, 1)
        pulls = (gains * chosen[..., : 2 * self._directions].reshape(rows, 1, vectors, 2)).sum(2)
        pulls = pulls.reshape(rows, len(self._headings)) + self._free(weights, context) / 4
        votes = ops.log(chosen[:, 0, -len(self._to_moves) :] + _LEAST_VOTE)
        votes = votes * (1 + self._trust(weights, context))
        return pulls @ ops.array(self._headings) + votes @ ops.array(self._to_moves)


def _headings(first: int, count: int, actions: int) -> np.ndarray:
    """(2, actions): how far east and south each heading of a compass points."""
    if not 0 < count <= actions - first:
        raise InputError(f"network.compasses: there are no {count} actions from {first}.")
    angles, headings = np.arange(count) * (2 * math.pi / count), np.zeros((2, actions), np.float32)
    headings[:, first : first + count] = np.cos(angles), np.sin(angles)
    return headings
