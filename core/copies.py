"""Copies games between the envs of engines, and gives the copies new rolls and new secrets."""

import ctypes
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np

from .compiler import compile_kernel, kernel
from .engine import Engine
from .errors import InputError
from .game import Game
from .kernels import Batch, rules_bytes, state_bytes
from .memory import part
from .records import Array, Record, i64, view
from .setup import Setup
from .streams import Stream, mix, seed_stream

_STREAM_SIZE = ctypes.sizeof(Stream)
_REDRAW = -13  # sets the redraw apart from all else that is made from a seed


def copy_games(source: Engine, sources: Any, target: Engine, targets: Any) -> None:
    """Makes each env in `targets` a copy of an env in `sources`. The engines may be one.

    Args:
        sources: One env's index, or an int array with one for each target.
        targets: An int array of envs, with none twice.
    """
    source.require_started()
    setups = np.broadcast_to(source.draws["setup"][sources], np.shape(targets)).copy()
    if source is target:
        target.draws["setup"][targets] = setups
        target.draws["index"][targets] = source.draws["index"][sources]
    else:
        for index in set(setups.tolist()):
            envs = targets[setups == index]
            target.assign(envs[0], source.setups[index])
            target.draws["setup"][envs] = target.draws["setup"][envs[0]]
    for name in ("episodes", "playing", "reports"):
        getattr(target, name)[targets] = getattr(source, name)[sources]
    size = min(source.states.shape[1], target.states.shape[1])
    target.states[targets, :size] = source.states[sources, :size]
    target.states[targets, size:] = 0
    watched = slice(None) if target.seat is None else slice(target.seat, target.seat + 1)
    target.ended[targets] = ~target.playing[targets, watched].any(1)
    target.started = True


def reseed_games(
    engine: Engine, envs: np.ndarray, seeds: np.ndarray, hidden_from: int | None = None
) -> None:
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


@kernel("the copying of games")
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
