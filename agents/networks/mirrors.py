"""What a mirror does to an observation that is centred on the player, and to the four moves."""

from typing import NamedTuple

import numpy as np

from ...core.grids import Direction, step_x, step_y
from ...core.observe.layout import Layout

# Each acts on (x, y), and undoes itself. One after another, they give all eight symmetries.
MIRRORS = np.array([[[-1, 0], [0, 1]], [[1, 0], [0, -1]], [[0, 1], [1, 0]]])
MOVES = np.array([(step_x(it), step_y(it)) for it in Direction])

_STRIPS = "columns", "rows"


class Swap(NamedTuple):
    """What a mirror does to a vector: its value `i` becomes `signs[i] * vector[sources[i]]`."""

    sources: np.ndarray
    signs: np.ndarray

    def within(self, places: np.ndarray) -> "Swap":
        """For the values at `places` alone, which are in rising order."""
        return Swap(places.searchsorted(self.sources[places]), self.signs[places])

    def then(self, other: "Swap") -> "Swap":
        return Swap(self.sources[other.sources], self.signs[other.sources] * other.signs)


def vector_places(layout: Layout) -> np.ndarray:
    """(vectors, 2): where each pair of columns lies whose names end in `x` and in `y`."""
    pairs = [np.empty((0, 2), np.int64)]
    for name, part in layout.items():
        places, columns = layout.take(np.arange(layout.size), name), part.axes[-1]
        for at, column in enumerate(columns):
            if column.endswith("x") and (partner := column[:-1] + "y") in columns:
                pairs.append(places[..., [at, columns.index(partner)]].reshape(-1, 2))
    return np.concatenate(pairs)


def observation_swap(layout: Layout, mirror: np.ndarray) -> Swap:
    """Square planes and the strips `columns` and `rows` are centred on the player.

    They turn, and so do vectors. All else looks the same in a mirror.
    """
    sources, signs = np.arange(layout.size), np.ones(layout.size)
    axes, ways = abs(mirror).argmax(1), mirror.sum(1)  # for x and y: which it becomes, and its sign
    for name, part in layout.items():
        places = layout.take(np.arange(layout.size), name)
        if len(part.shape) == 3 and part.shape[1] == part.shape[2] and not part.axes[-1]:
            turned = places.transpose(0, 2, 1) if axes[0] else places
            sources[places] = turned[:, :: ways[1], :: ways[0]]
        elif part.axes[0] == _STRIPS:
            sources[places] = [places[axis, ::way] for axis, way in zip(axes, ways, strict=True)]
    vectors = vector_places(layout)
    sources[vectors], signs[vectors] = vectors[:, axes], ways
    return Swap(sources, signs)


def point_swap(points: np.ndarray, mirror: np.ndarray, groups: int = 1) -> Swap:
    """For a value at each of `points`, so many times over."""
    sources = (points[:, None] @ mirror == points).all(2).argmax(1)
    sources = (np.arange(groups)[:, None] * len(points) + sources).ravel()
    return Swap(sources, np.ones(len(sources)))
