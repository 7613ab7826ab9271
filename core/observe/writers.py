"""Paints the pictures of `observation="pixels"`.

Their kernel runs straight after `advance`, on the same share of the envs.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..compile.compiler import compile_kernel
from ..compile.memory import part
from ..compile.records import Array, i64, u8, view
from ..engine.kernels import Batch, Start, Task, rules_bytes, seats_at, state_bytes
from ..game import Game
from ..setup import Setup
from .kinds import ObservationKind, painter_of

# (batch, task, first item, last item + 1, observations)
Writer = Callable[[Any, int, int, int, np.ndarray], None]


def writer_for(kind: ObservationKind, setups: Sequence[Setup]) -> Writer | None:
    """The writer for an engine that holds `setups`. It is None for a vector."""
    if not kind.pixels:
        return None
    paint, (tiles, extents) = paint_kernel(setups[0].game), _tiles_of(setups)
    size = math.prod(kind.shape(setups[0]))
    return lambda *share: paint(*share, size, kind.hints, tiles, extents)


def _tiles_of(setups: Sequence[Setup]) -> tuple[np.ndarray, np.ndarray]:
    """Each different set of tiles once, and for each setup the start and length of its own."""
    starts: dict[bytes, int] = {}
    extents, size = [], 0
    for setup in setups:
        tiles = np.asarray(painter_of(setup).tiles(setup), np.uint8).tobytes()
        if tiles not in starts:
            starts[tiles], size = size, size + len(tiles)
        extents.append((starts[tiles], len(tiles)))
    return np.frombuffer(bytearray().join(starts), np.uint8), np.array(extents, np.int64)


@cache
def paint_kernel(game: Game) -> Callable[..., None]:
    assert game.pixels is not None
    state_kind, rules_kind, paint = game.state, game.rules, game.pixels.paint

    def write_pictures(
        batch: Batch,
        task: int,
        first: int,
        last: int,
        pictures: Array[u8],
        size: int,
        hints: bool,
        tiles: Array[u8],
        extents: Array[i64],
    ) -> None:
        for index in range(first, last):
            env, first_seen, seen = seats_at(batch, task, index)
            if task == Task.START and batch.starting[env] == Start.NO:
                continue
            state = view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
            setup = batch.draws[env].setup
            own = part(tiles, extents[2 * setup], extents[2 * setup + 1])
            for offset in range(seen):
                picture = part(pictures, (index * seen + offset) * size, size)
                paint(state, rules, first_seen + offset, hints, own, picture)

    return compile_kernel(write_pictures, f"the pixels of {game.title}")
