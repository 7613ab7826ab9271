"""Copies games between envs, and gives the copies new rolls and new hidden things."""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np

from ..arguments import check_flag, check_seed
from ..compile.compiler import compile_kernel, kernel
from ..compile.memory import clear, copy, part
from ..compile.records import Array, Record, i64, view
from ..errors import InputError
from ..files.snapshots import Snapshot
from ..game import Game
from ..setup import Setup
from ..streams import Stream, mix, seed_stream
from .engine import Engine
from .kernels import Batch, rules_bytes, state_bytes

_STREAM_SIZE = ctypes.sizeof(Stream)
_REDRAW = -13  # sets the redraw apart from all else that is made from a seed


def copy_games(source: Engine, sources: Any, target: Engine, targets: Any) -> None:
    """Makes each env in `targets` a copy of an env in `sources`. The engines may be one.

    Args:
        sources: One env's index, or an int array with one for each target.
        targets: An int array of envs, with none twice.
    """
    source.require_started()
    targets = np.arange(target.count)[targets]  # NumPy checks the indexes, and the kernel does not
    sources = np.full(targets.shape, np.arange(source.count)[sources])
    memory = source.memory
    if source is not target:
        setups = source.draws["setup"][sources]
        for index in set(setups.tolist()):
            target.assign(targets[setups == index], source.setups[index])
    elif len(sources) and (sources != sources[0]).any():
        memory = memory.copy()  # a source may be overwritten before it is read
    _copy(cast(Batch, memory), sources, cast(Batch, target.memory), targets, source is target)
    target.started = True


@kernel("the copying of games")
def _copy(
    source: Batch, sources: Array[i64], target: Batch, targets: Array[i64], same_engine: bool
) -> None:
    seats, size = target.seats, min(source.state_size, target.state_size)
    width = seats * target.report_size
    for index, env in enumerate(targets):
        origin = sources[index]
        if same_engine:
            target.draws[env].setup = source.draws[origin].setup
            target.draws[env].index = source.draws[origin].index
        target.episodes[env] = source.episodes[origin]
        copy(part(target.playing, env * seats, seats), part(source.playing, origin * seats, seats))
        copy(part(target.reports, env * width, width), part(source.reports, origin * width, width))
        copy(state_bytes(target, env), part(state_bytes(source, origin), 0, size))
        clear(part(state_bytes(target, env), size, target.state_size - size))
        ended = True
        for playing in part(target.playing, env * seats + target.first_watched, target.watched):
            ended = ended and not playing
        target.episodes[env].ended = ended


def check_snapshot(engine: Engine, snapshot: Any) -> None:
    """Raises unless `snapshot` is of the engine's game."""
    if not isinstance(snapshot, Snapshot):
        raise InputError(
            f"set_state takes what get_state() or Snapshot.load() gave, not {snapshot!r:.60}."
        )
    own, other = engine.setup, snapshot.setup
    if other.game is not own.game:
        raise InputError(f"This snapshot is of {other.game.title}, not {own.game.title}.")


def hidden_seat(engine: Engine, reseed: int | None, redraw_hidden: Any) -> int | None:
    """Checks `reseed` and `redraw_hidden`. Returns the seat to redraw for, if any."""
    if reseed is not None:
        check_seed(reseed)
    seats = engine.setup.plan.seats
    if redraw_hidden is None:
        has_one_seat = engine.seat is not None or len(seats) == 1
        redraw_hidden = bool(
            reseed is not None and has_one_seat and engine.setup.game.redraw_hidden
        )
    if isinstance(redraw_hidden, str):
        seat = engine.setup.seat_index(redraw_hidden)
    elif not check_flag("redraw_hidden", redraw_hidden):
        return None
    elif engine.seat is None and len(seats) > 1:
        raise InputError(f"This env has several seats, so say whose: redraw_hidden={seats[0]!r}.")
    else:
        seat = engine.seat or 0
    if reseed is None:
        raise InputError("redraw_hidden needs a seed to draw from: pass reseed too.")
    redraw_kernel(engine.setup.game)  # raises if the game cannot
    return seat


def reseed_games(engine: Engine, envs: Any, seeds: Any, hidden_from: int | None = None) -> None:
    """Gives each game new rolls. It then plays as a single env would after the same `reseed`.

    Args:
        envs: int (count,).
        seeds: int64 or uint64 (count,).
        hidden_from: A seat. All that it cannot know is drawn anew too.
    """
    redraw = None if hidden_from is None else redraw_kernel(engine.setup.game)
    envs, seeds = np.array(envs, np.int64), np.array(seeds).astype(np.int64)
    setups = engine.draws["setup"][envs]
    for index in set(setups.tolist()):
        chosen = setups == index
        offsets = _stream_offsets(engine.setups[index])
        _reseed(cast(Batch, engine.memory), envs[chosen], seeds[chosen], offsets)
    if redraw:
        redraw(engine.memory, envs, hidden_from)


@lru_cache(maxsize=256)
def _stream_offsets(setup: Setup) -> np.ndarray:
    blank = setup.plan.blank
    start = ctypes.addressof(blank)
    return np.array([ctypes.addressof(it) - start for it in _streams_in(blank)], np.int64)


def _streams_in(value: Any) -> Iterator[Stream]:
    if isinstance(value, Stream):
        yield value
    elif isinstance(value, Record):
        for name, storage in type(value)._fields_:  # pyright: ignore[reportAssignmentType]
            if _may_hold_stream(type(value)._sized_.get(name, storage)):
                yield from _streams_in(getattr(value, name))
    else:
        for item in value:
            yield from _streams_in(item)


def _may_hold_stream(storage: Any) -> bool:
    if issubclass(storage, ctypes.Array):
        return _may_hold_stream(storage._type_)
    return storage is Stream or (
        issubclass(storage, Record)
        and any(_may_hold_stream(held) for _, held, *_ in storage._fields_)
    )


@kernel("the reseeding of games")
def _reseed(batch: Batch, envs: Array[i64], seeds: Array[i64], offsets: Array[i64]) -> None:
    for index, env in enumerate(envs):
        batch.episodes[env].seed = seeds[index]
        for purpose, offset in enumerate(offsets):
            stream = view(Stream, part(state_bytes(batch, env), offset, _STREAM_SIZE))
            seed_stream(stream, seeds[index], -1 - purpose)


@cache
def redraw_kernel(game: Game) -> Callable[[Any, Any, Any], None]:
    """(batch, envs, seat): redraws from each episode's seed."""
    state_kind, rules_kind, redraw_hidden = game.state, game.rules, game.redraw_hidden
    if redraw_hidden is None:
        raise InputError(
            f"{game.title} cannot draw its hidden things anew: its Game has no `redraw_hidden`."
        )

    def redraw(batch: Batch, envs: Array[i64], seat: int) -> None:
        for env in envs:
            state = view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
            redraw_hidden(state, rules, seat, mix(batch.episodes[env].seed, _REDRAW))

    return compile_kernel(redraw, f"the hidden things of {game.title}")
