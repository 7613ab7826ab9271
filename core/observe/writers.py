"""Writes the kinds of observation that the `advance` kernel does not: pixels, and no hints.

Each has a kernel of its own, which runs straight after `advance` on the same share of the envs.
So a kind is compiled only when it is used, and a game's rules are compiled only once.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from ..compile.compiler import compile_kernel
from ..compile.memory import as_floats, part
from ..compile.records import Array, i8, i64, u8, view
from ..engine.kernels import Batch, Start, Task, rules_bytes, seats_at, state_bytes
from ..game import Game
from ..setup import Setup
from .kinds import ObservationKind, painter_of
from .rows import as_rounding

# (batch, task, first item, last item + 1, observations)
Writer = Callable[[Any, int, int, int, np.ndarray], None]


def writer_for(kind: ObservationKind, setups: Sequence[Setup]) -> Writer | None:
    """The writer for an engine that holds `setups`. It is None where `advance` writes `kind`."""
    game, size = setups[0].game, math.prod(kind.shape(setups[0]))
    if kind.pixels:
        paint, (tiles, extents) = paint_kernel(game), _tiles_of(setups)
        return lambda *share: paint(*share, size, kind.hints, tiles, extents)
    if kind.hints:
        return None
    write, row_size = no_hints_kernel(game, kind.dtype == "int8"), size * kind.array_dtype.itemsize
    return lambda *share: write(*share, row_size)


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
def no_hints_kernel(game: Game, int8: bool) -> Callable[..., None]:
    """`size` is the bytes of a row."""
    assert game.unassisted is not None
    state_kind, rules_kind = game.state, game.rules
    observe, as_values = game.unassisted.observe, as_rounding if int8 else as_floats

    def write_vectors(
        batch: Batch, task: int, first: int, last: int, rows: Array[i8], size: int
    ) -> None:
        for index in range(first, last):
            env, first_seen, seen = seats_at(batch, task, index)
            if task == Task.START and batch.starting[env] == Start.NO:
                continue
            state = view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
            for offset in range(seen):
                row = part(rows, (index * seen + offset) * size, size)
                observe(state, rules, first_seen + offset, as_values(row))

    return compile_kernel(write_vectors, f"the unassisted observation of {game.title}")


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
