"""Turns each observation so that its first vector points east, or between east and south-east.

A field plays the same in all eight views. A network that is shown only one of them need not learn
the same fight eight times.
"""

from collections.abc import Sequence

import numpy as np

from ...core.compile.compiler import kernel, rule
from ...core.compile.memory import part
from ...core.compile.records import Array, f32, i32, i64
from ...core.observe.layout import Layout
from .mirrors import MIRRORS, MOVES, Swap, observation_swap, point_swap, vector_places

BLANK = -1  # among the places: a zero


class Viewer:
    """A view's number has a bit for each of `MIRRORS`."""

    def __init__(self, layout: Layout, places: Sequence[np.ndarray]) -> None:
        """`places` are those of the turned observation that make up each of `look`'s arrays."""
        self._vectors = vector_places(layout).ravel()
        seen = _views([observation_swap(layout, it) for it in MIRRORS])
        self._tables = [
            (
                seen.sources.take(it, 1).astype(np.int32),
                (seen.signs.take(it, 1) * (it != BLANK)).astype(np.float32),
            )
            for it in places
        ]
        # (views, moves): what each real move is in each view.
        self.moves = _views([point_swap(MOVES, it) for it in MIRRORS]).sources.argsort(1)

    def look(self, observations: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """Each row's view, and the arrays."""
        views, size, arrays = np.empty(len(observations), np.int64), observations.shape[1], []
        _choose_views(observations, size, self._vectors, views)
        for sources, signs in self._tables:
            arrays.append(np.empty((len(views), *sources.shape[1:]), np.float32))
            _turn(observations, size, views, sources, signs, sources[0].size, arrays[-1])
        return views, arrays


def _views(mirrors: Sequence[Swap]) -> Swap:
    """With a first axis of views."""
    size = len(mirrors[0].sources)
    views = [Swap(np.arange(size), np.ones(size))]
    for mirror in mirrors:
        views += [it.then(mirror) for it in views]
    return Swap(*map(np.array, zip(*views, strict=True)))


@kernel("the networks")
def _choose_views(
    observations: Array[f32], size: i64, vectors: Array[i64], views: Array[i64]
) -> None:
    for row in range(len(views)):
        views[row] = _view_of(part(observations, row * size, size), vectors)


@rule
def _view_of(observation: Array[float], vectors: Array[int]) -> int:
    """Where a vector lies on a mirror, the next one decides for that mirror."""
    view = 0
    for at in range(len(vectors) - 2, -1, -2):
        x, y = observation[vectors[at]], observation[vectors[at + 1]]
        decided = (x != 0) * 1 + (y != 0) * 2 + (abs(x) != abs(y)) * 4
        view = view & ~decided | (x < 0) * 1 + (y < 0) * 2 + (abs(x) < abs(y)) * 4
    return view


@kernel("the networks")
def _turn(
    observations: Array[f32],
    size: i64,
    views: Array[i64],
    sources: Array[i32],
    signs: Array[f32],
    width: i64,
    out: Array[f32],
) -> None:
    for row, view in enumerate(views):
        given, turned = part(observations, row * size, size), part(out, row * width, width)
        for at in range(width):
            turned[at] = given[sources[view * width + at]] * signs[view * width + at]
