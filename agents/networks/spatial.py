"""Layers that know where things are: convolutions over a board, and pointing at a thing."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from ...core.errors import InputError
from ...core.observe.layout import Part
from .boards import CHOSEN
from .features import Items
from .layers import Convolution, Linear, Slots
from .ops import Tensor, Weights

_POINTERS = 2  # one for where to go, and one for what to keep away from
_SHARPNESS = 16  # the widest gap between two things' scores
_BEARING = ("east", "south", "nearness")


class BoardConvolutions:
    """3 x 3 convolutions over a board. A layer as wide as the one before is residual.

    They cost far more than the trunk, so they run only in the steps of an order that involve a
    cell, which are few.
    """

    def __init__(
        self, slots: Slots, board: Part, layers: Sequence[Sequence[int]], trunk: int, scorer: int
    ) -> None:
        """`trunk` and `scorer` are the widths of the two outputs."""
        planes, height, width = board.shape
        self._shape = shape = (height, width, planes)
        self._chosen = board.names.index(CHOSEN) if CHOSEN in board.names else None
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
        ops, cells = weights.ops, math.prod(self._shape[:2])
        hidden = planes = boards.inputs.reshape(-1, *self._shape)
        for index, layer in enumerate(self._layers):
            hidden = layer(weights, hidden, index > 0 and layer.shape[2] == hidden.shape[3])
        hidden = hidden.reshape(-1, cells, hidden.shape[3])
        pools = [hidden.mean(1)]
        if self._chosen is not None:
            chosen = abs(planes[..., self._chosen]).reshape(-1, 1, cells)
            pools.append((chosen @ hidden)[:, 0])
        pooled = self._to_trunk(weights, ops.concat(pools, 1))
        places = ((boards.counts.cumsum() - 1) * cells).repeat(legal.counts) + legal.numbers
        at_cells = ops.take(hidden.reshape(-1, hidden.shape[2]), places)
        in_rows = ops.place(pooled, np.flatnonzero(boards.counts), len(boards.counts))
        return in_rows, self._to_scorer(weights, at_cells)


class Pointer:
    """Chooses things by attention, and turns their bearings into logits for compass headings.

    A plain layer would have to learn each heading apart, and never aims well enough to pick a
    thing up.
    """

    def __init__(
        self,
        slots: Slots,
        tables: Mapping[str, Part],
        compasses: Sequence[Sequence[int]],
        actions: int,
        context: int,
        traits: int,
    ) -> None:
        """Each compass is the first of a run of actions, and how many headings they have."""
        self._columns = {name: at for name, it in tables.items() if (at := _bearing_in(it))}
        if not self._columns:
            raise InputError(
                f"network.compasses needs a table in network.entities with {', '.join(_BEARING)}."
            )
        self.size = _POINTERS * (len(_BEARING) + len(self._columns))  # of what it has chosen
        self._query = Linear(slots, "pointer.query", context, _POINTERS * traits, gain=0.1)
        self._gains = Linear(slots, "pointer.gains", context, len(compasses) * _POINTERS, 0.01)
        headings = np.zeros((len(compasses), _POINTERS, 2, actions), np.float32)
        for index, (first, count) in enumerate(compasses):
            if not 0 < count <= actions - first:
                raise InputError(f"network.compasses: there are no {count} actions from {first}.")
            angles = np.arange(count) * (2 * math.pi / count)
            # Headings that lie closer together need a larger gain to be told apart.
            scale = count**2 / 32
            headings[index, ..., first : first + count] = scale * np.array(
                [np.cos(angles), np.sin(angles)]
            )
        self._headings = headings.reshape(-1, actions)

    def choose(
        self,
        weights: Weights,
        context: Tensor,
        tables: Mapping[str, Items],
        encodings: Mapping[str, Tensor],
    ) -> Tensor:
        """(rows, pointers, 3 + tables): the chosen bearing, and each table's share of it."""
        ops, queries, sums = weights.ops, self._query(weights, context), []
        for name, columns in self._columns.items():
            (counts, _, inputs), keys = tables[name], encodings[name][:, None]
            asked = ops.repeat_rows(queries, counts).reshape(-1, _POINTERS, keys.shape[2])
            odds = ops.exp(_SHARPNESS * ops.sigmoid(ops.dot(asked, keys) * 0.25))[..., None]
            weighted = ops.concat([odds * inputs[:, None, columns], odds], 2)
            total = ops.sum_rows(weighted.reshape(-1, _POINTERS * 4), counts)
            sums.append(total.reshape(-1, _POINTERS, 4))
        bearings, shares = sum(it[..., :3] for it in sums), [it[..., 3:] for it in sums]
        return ops.concat([bearings, *shares], 2) / (sum(shares) + 1)

    def logits(self, weights: Weights, context: Tensor, chosen: Tensor) -> Tensor:
        """Highest at the chosen bearing or opposite it, as `context` says."""
        gains = self._gains(weights, context)
        gains = gains.reshape(len(gains), gains.shape[1] // _POINTERS, _POINTERS, 1)
        vectors = (gains * chosen[:, None, :, :2]).reshape(-1, len(self._headings))
        return vectors @ weights.ops.array(self._headings)


def _bearing_in(table: Part) -> slice | None:
    names = [name.removeprefix("bearing_") for name in table.axes[-1]]
    starts = (at for at in range(len(names)) if tuple(names[at : at + 3]) == _BEARING)
    return next((slice(at, at + 3) for at in starts), None)
