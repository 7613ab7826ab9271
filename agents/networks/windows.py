"""The network for a window around the player, with tables of the units that stand in it."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.grids import Direction
from ...core.observe.layout import Layout, Part
from .features import PLANES, Features, check_part
from .layers import Convolution, Linear, Past, Trunk
from .neighbours import SUMS, power_nearby
from .network import Network, Output
from .ops import Items, Weights
from .recipe import NetworkRecipe
from .views import BLANK, Viewer

_WINDOW, _UNITS = "window", "units"
_OFFSETS = ("dy", "dx")  # of a unit: from -1 to 1 across the window
_STATS = ("power", "turn")
_TEAM = "rival_team"  # a plane
_CHANNELS = 16  # the planes are padded to a multiple of it, for which convolutions are fastest


class WindowReader:
    """Turns the view, lists the units with the player among them, and finds the cell of each.

    A unit's inputs are its row, the player's own columns, how any two of those that have one name
    compare, which table it is from, and the power that stands near it. A fight goes to whoever has
    more power, however little, and a layer that sees only the two numbers takes long to learn so
    sharp an edge.
    """

    def __init__(self, layout: Layout, tables: list[str]) -> None:
        columns, own = _columns_of(layout, tables), _own_parts(layout)
        own_names, places = [name for it in own for name in it.names], np.arange(layout.size)
        self._offsets = [columns.index(it) for it in _OFFSETS]
        self._stats = [columns.index(it) for it in _STATS]
        self._own_stats = [own_names.index(it) for it in _STATS]
        names = enumerate([*columns, *own_names])
        pairs = [(one, two) for (one, name), (two, same) in combinations(names, 2) if name == same]
        self._pairs = np.array(pairs, np.int64).reshape(-1, 2).T
        lengths = [*(layout[it].shape[0] for it in tables), 1]
        self._tags = np.eye(len(lengths), dtype=np.float32).repeat(lengths, 0)
        planes = layout[_WINDOW].names
        self._teams = planes.index(_TEAM) if _TEAM in planes else None
        window = layout.take(places, _WINDOW).transpose(1, 2, 0)
        padding = [(0, 0), (0, 0), (0, -window.shape[2] % _CHANNELS)]
        window = np.pad(window, padding, constant_values=BLANK)
        # The player's row is the last. It is zeros, so it lies in the centre.
        rows = [*(layout.take(places, it) for it in tables), np.full((1, len(columns)), BLANK)]
        own_places = np.concatenate([places[it.slice] for it in own])
        self.viewer = Viewer(layout, [window, np.concatenate(rows), own_places])
        self.shape, self.size = window.shape, len(own_names)
        self.unit_size = len(columns) + self.size + 2 * len(pairs) + len(lengths) + SUMS

    def read(self, observations: np.ndarray) -> Features:
        """The number of each row's planes is that of its view."""
        views, (planes, tables, own) = self.viewer.look(observations)
        used: Any = tables[..., self._offsets].any(2)
        used[:, -1] = True
        (seats, numbers), rows, counts = used.nonzero(), tables[used], used.sum(1)
        both = np.concatenate([rows, own[seats]], 1)
        gaps = both.take(self._pairs[0], 1) - both.take(self._pairs[1], 1)
        reach = self.shape[0] // 2
        y, x = ((rows[:, self._offsets].clip(-1, 1) + 1) * reach).round().astype(np.int64).T
        y, x = y.clip(0, 2 * reach), x.clip(0, 2 * reach)  # an offset may be NaN
        stats = rows[:, self._stats]
        stats[counts.cumsum() - 1] = own[:, self._own_stats]
        teams = len(self._tags) - 1 - numbers  # without teams, each is on its own
        if self._teams is not None:
            teams = planes[seats, y, x, self._teams]
        nearby = power_nearby(counts, [x, y, *stats.T, teams])
        units = np.concatenate([both, gaps, np.sign(gaps), self._tags[numbers], nearby], 1)
        items = {PLANES: Items(np.ones_like(views), views, planes)}
        return Features(own, items | {_UNITS: Items(counts, y * self.shape[1] + x, units)})


def _columns_of(layout: Layout, tables: list[str]) -> tuple[str, ...]:
    check_part(layout, _WINDOW, 3, 'network.kind = "window"', "planes around the player")
    _, height, width = layout[_WINDOW].shape
    if height != width or height % 2 == 0:
        raise InputError('network.kind = "window" needs a square window with a centre cell.')
    for name in tables:
        check_part(layout, name, 2, "network.entities", "a table with a row for each entity")
    headings = {layout[it].axes[-1] for it in tables}
    if len(headings) != 1 or not {*_OFFSETS, *_STATS} <= {*(columns := headings.pop())}:
        raise InputError(
            'network.kind = "window" needs network.entities: tables that all have the same '
            "columns, with dx, dy, power and turn among them. Survival has them without hints."
        )
    return columns


def _own_parts(layout: Layout) -> list[Part]:
    own = [it for it in layout.values() if len(it.shape) == 1 and it.names]
    if not {*_STATS} <= {name for it in own for name in it.names}:
        raise InputError(
            'network.kind = "window" needs the player\'s own columns, with power and turn.'
        )
    return own


class WindowNetwork(Network):
    """Adds each unit's encoding to the planes of its cell, as AlphaStar's scatter connections do.

    Convolutions then see who stands beside whom, and the trunk reads their output.
    """

    is_quick_in_numpy = False

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        super().__init__(layout, choices, recipe)
        if choices != (len(Direction),):
            raise InputError('network.kind = "window" is for a game of four moves, like Survival.')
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
        output = self._heads(weights, self._trunk(weights, inputs, seen), past)
        moves = self._reader.viewer.moves[items[PLANES].numbers]
        places = moves + np.arange(len(moves))[:, None] * len(Direction)
        logits = ops.take(output.logits.reshape(-1), places.ravel()).reshape(moves.shape)
        return output._replace(logits=logits)
