"""Writes the kinds of observation that the `advance` kernel does not: pixels, int8, no hints.

Each has a kernel of its own, which runs straight after `advance` on the same share of the envs.
So a kind is compiled only when it is used, and a game's rules are compiled only once.
"""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from .compiler import compile_kernel, rule
from .game import Game
from .kernels import Batch, Start, Task, rules_bytes, seats_at, state_bytes
from .memory import part
from .observations import INT8_SCALE, ObservationKind, painter_of
from .records import Array, f32, i8, i64, u8, view
from .setup import Setup

# (batch, task, first item, last item + 1, observations)
Writer = Callable[[Any, int, int, int, np.ndarray], None]

_SCALE = np.float32(INT8_SCALE)
_NO_BYTES = np.empty(0, np.int8)


def writer_for(kind: ObservationKind, setups: Sequence[Setup]) -> Writer | None:
    """The writer for an engine that holds `setups`, or None where `advance` writes `kind`."""
    game, size = setups[0].game, math.prod(kind.shape(setups[0]))
    if kind.pixels:
        paint, (tiles, extents) = paint_kernel(game), _tiles_of(setups)
        return lambda *share: paint(*share, size, kind.hints, tiles, extents)
    if kind.dtype == "int8":
        pack = observe_kernel(game, kind.hints)
        return lambda batch, task, first, last, out: pack(
            batch, task, first, last, np.empty(size, np.float32), size, out
        )
    if not kind.hints:
        observe = observe_kernel(game, kind.hints)
        return lambda *share: observe(*share, size, _NO_BYTES)
    return None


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


@rule
def _round_to_bytes(target: Array[int], source: Array[float]) -> None:
    for index in range(len(source)):
        target[index] = np.int32(np.rint(source[index] * _SCALE))  # in 32 bits, to vectorise well


@cache
def observe_kernel(game: Game, hints: bool) -> Callable[..., None]:
    """With an empty `packed` it writes `floats`. Otherwise `floats` is scratch for one row."""
    state_kind, rules_kind = game.state, game.rules
    observe = game.observe if hints or game.unassisted is None else game.unassisted.observe

    def write_vectors(
        batch: Batch,
        task: int,
        first: int,
        last: int,
        floats: Array[f32],
        size: int,
        packed: Array[i8],
    ) -> None:
        for index in range(first, last):
            env, first_seen, seen = seats_at(batch, task, index)
            if task == Task.START and batch.starting[env] == Start.NO:
                continue
            state = view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
            for offset in range(seen):
                start = (index * seen + offset) * size
                row = part(floats, 0 if len(packed) else start, size)
                observe(state, rules, first_seen + offset, row)
                if len(packed):
                    _round_to_bytes(part(packed, start, size), row)

    name = "int8" if hints else "unassisted"
    return compile_kernel(write_vectors, f"the {name} observation of {game.title}")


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
