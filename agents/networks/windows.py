"""The network for a window around the player, with tables of the units that stand in it."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.observe.layout import Layout
from .features import PLANES, Features, check_part
from .layers import Convolution, Linear, Past, Trunk
from .network import Network, Output
from .ops import Items, Weights
from .recipe import NetworkRecipe

_WINDOW, _UNITS = "window", "units"
_OFFSETS = ("dy", "dx")  # of a unit: from -1 to 1 across the window
_CHANNELS = 16  # the planes are padded to a multiple of it, for which convolutions are fastest


class WindowReader:
    """Lists the units, with the player among them, and finds the cell of each.

    A unit's inputs are its row, which table that is from, the player's own columns, and how any
    two of those that have one name compare. A fight goes to whoever has more power, however
    little, and a layer that sees only the two numbers takes long to learn so sharp an edge.
    """

    def __init__(self, layout: Layout, tables: list[str]) -> None:
        check_part(layout, _WINDOW, 3, 'network.kind = "window"', "planes around the player")
        for name in tables:
            check_part(layout, name, 2, "network.entities", "a table with a row for each entity")
        headings = {layout[it].axes[-1] for it in tables}
        if len(headings) != 1 or not {*_OFFSETS} <= {*(columns := headings.pop())}:
            raise InputError(
                'network.kind = "window" needs network.entities: tables that all have the same '
                "columns, with dx and dy among them. Survival has them without hints."
            )
        self._layout, places = layout, np.arange(layout.size)
        self._rows = np.concatenate([layout.take(places, it) for it in tables])
        self._offsets = [columns.index(it) for it in _OFFSETS]
        lengths = [*(layout[it].shape[0] for it in tables), 1]
        self._tags = np.eye(len(lengths), dtype=np.float32).repeat(lengths, 0)
        own = [it for it in layout.values() if len(it.shape) == 1 and it.names]
        if not own:
            raise InputError('network.kind = "window" needs a row of the player\'s own columns.')
        self._own = np.concatenate([places[it.slice] for it in own])
        names = enumerate([*columns, *(name for it in own for name in it.names)])
        pairs = [(one, two) for (one, name), (two, same) in combinations(names, 2) if name == same]
        self._pairs = np.array(pairs, np.int64).reshape(-1, 2).T
        planes, height, width = layout[_WINDOW].shape
        self.shape = height, width, math.ceil(planes / _CHANNELS) * _CHANNELS
        self.size = len(self._own)
        self.unit_size = len(columns) + self.size + 2 * len(pairs) + len(lengths)

    def read(self, observations: np.ndarray) -> Features:
        count, own = len(observations), observations.take(self._own, 1)
        window = self._layout.take(observations, _WINDOW).transpose(0, 2, 3, 1)
        planes = np.zeros((count, *self.shape), np.float32)
        planes[..., : window.shape[-1]] = window
        # The player's row is the last. It is zeros, so it lies in the centre.
        tables = np.pad(observations.take(self._rows, 1), [(0, 0), (0, 1), (0, 0)])
        used: Any = tables.any(2)
        used[:, -1] = True
        (seats, numbers), rows = used.nonzero(), tables[used]
        both = np.concatenate([rows, own[seats]], 1)
        gaps = both.take(self._pairs[0], 1) - both.take(self._pairs[1], 1)
        units = np.concatenate([both, gaps, np.sign(gaps), self._tags[numbers]], 1)
        reach = np.array(self.shape[:2]) // 2
        y, x = ((rows[:, self._offsets].clip(-1, 1) + 1) * reach).round().astype(np.int64).T
        ones = np.ones(count, np.int64)
        cells: Any = np.ravel_multi_index((y, x), self.shape[:2], mode="clip")
        items = {PLANES: Items(ones, 0 * ones, planes), _UNITS: Items(used.sum(1), cells, units)}
        return Features(own, items)


class WindowNetwork(Network):
    """Adds each unit's encoding to the planes of its cell, as AlphaStar's scatter connections do.

    Convolutions then see who stands beside whom, and the trunk reads their output.
    """

    is_quick_in_numpy = False

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        super().__init__(layout, choices, recipe)
        self._reader = reader = WindowReader(layout, recipe.entities)
        slots, shape, self._layers = self.slots, reader.shape, []
        self._units = Trunk(slots, _UNITS, reader.unit_size, [recipe.traits])
        self._scattered = Linear(slots, "scattered", recipe.traits, shape[2], gain=1.0)
        for index, (filters, dilation) in enumerate(recipe.board_convolutions):
            if min(shape[:2]) <= 2 * dilation:
                raise InputError(f"network.board_convolutions: the window has room for {index}.")
            sizes = f"convolutions.{index}", shape, filters, 3, 1
            self._layers.append(Convolution(slots, *sizes, dilation=dilation, padding=(0, 0)))
            shape = self._layers[-1].shape
        self._seen_size = math.prod(shape)
        self._seen = Linear(slots, "seen", self._seen_size, recipe.hidden[0], gain=1.0)
        self._trunk = Trunk(slots, "trunk", reader.size, recipe.hidden)
        self._add_heads(self.context_size, sum(choices))

    def read(self, observations: np.ndarray, masks: np.ndarray, notes: Any = None) -> Features:
        return self._reader.read(observations)

    def adapt(self, weights: Weights, features: Features, share: float) -> None:
        inputs, items = features.map(weights.ops.floats)
        self._trunk.adapt(weights, inputs, share)
        self._units.adapt(weights, items[_UNITS].inputs, share)

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        ops, (inputs, items) = weights.ops, features.map(weights.ops.floats)
        grid, units, cells = items[PLANES].inputs, items[_UNITS], math.prod(self._reader.shape[:2])
        encodings = self._scattered(weights, self._units(weights, units.inputs))
        scattered = ops.place(encodings, units.places(cells), len(inputs) * cells)
        grid = grid + scattered.reshape(grid.shape)
        for layer in self._layers:
            grid = layer(weights, grid)
        seen = self._seen(weights, grid.reshape(len(inputs), self._seen_size))
        return self._heads(weights, self._trunk(weights, inputs, seen), past)
