"""Moves games between an engine and state arrays, which belong to the caller.

A state array is a row of 64-bit words: the game's state, then `Kept`, then a word for each seat
that says if it is playing, then zeros. The last word is a checksum.

Compiled rules check no index, so they must never run on a row that they did not write. Checking
the bounds of every field takes far longer than a step. The checksum takes a small part of one. It
leaves out the items that a game declares as `Used(..., unread=True)`, while they are not in use.
"""

import ctypes
import hashlib
from collections.abc import Iterator
from enum import IntEnum
from typing import Any

import numpy as np

from ...core.compile.compiler import inlined_rule, kernel
from ...core.compile.memory import CACHE_LINE, address_of, as_bytes, copy, part, prefetch_at
from ...core.compile.records import (
    Array,
    Record,
    allocate,
    as_numpy,
    bytes_of,
    f32,
    i8,
    i32,
    i64,
    layout_hash,
    split,
    view,
)
from ...core.engine.kernels import Batch, Start
from ...core.files.state_checks import Used
from ...core.game import Game

_LOW, _NO_SIGN = (1 << 32) - 1, (1 << 63) - 1
_LINE = CACHE_LINE // 8  # words
_AHEAD = 2  # rows that are being fetched from memory while one is checked


class Kept(IntEnum):
    """What the engine knows about a game, beside the game's own state."""

    SEED = 0
    STEPS = 1
    ENDED = 2
    SETUP = 3
    LEVEL = 4


class Flag(IntEnum):
    """The whole numbers that a step gives for each watched seat."""

    TERMINATED = 0
    TRUNCATED = 1
    ILLEGAL = 2
    PLAYING = 3
    REPORTS = 4  # whether the rules ended the seat in this step, and so wrote its report
    ENDED = 5  # of the whole game, as are the next two
    SETUP = 6
    LEVEL = 7


_KEPT, _FLAGS = len(Kept), len(Flag)


class UsedArray(Record):
    """Where an array and its count lie in a state, in bytes."""

    start: i64
    end: i64
    item_size: i64
    count_at: i64
    count_size: i64


class RowFormat(Record):
    kept_at: i64  # a word
    keys: Array[i64]  # of the checksum: one for each word of a row
    used: Array[UsedArray]  # in the order of their places


def row_format(game: Game, batch: Batch) -> RowFormat:
    """The keys follow from the rules and levels in `batch`, so any others refuse the row."""
    kept_at, used = batch.state_size // 8, list(_used_arrays(game))
    words = -(-(kept_at + _KEPT + batch.seats + 1) // _LINE) * _LINE
    form: Any = allocate(RowFormat, keys=words, used=len(used))
    form.kept_at, form.used = kept_at, used
    rules = hashlib.shake_128(f"{game.name} {game.version} {layout_hash(game.state)}".encode())
    rules.update(bytes(batch.setups) + bytes(batch.tables))  # pyright: ignore[reportArgumentType]
    as_numpy(form.keys).data.cast("B")[:] = rules.digest(8 * words)
    return _with_keys_aligned(form)


def _with_keys_aligned(form: RowFormat) -> RowFormat:
    """A copy whose keys begin at a cache line, where they are quicker to read."""
    data = bytes_of(form)
    room = np.empty(len(data) + CACHE_LINE, np.uint8)
    start = (data.ctypes.data - as_numpy(form.keys).ctypes.data - room.ctypes.data) % CACHE_LINE
    room[start : start + len(data)] = data
    return view(RowFormat, room[start:])


def _used_arrays(game: Game) -> Iterator[dict[str, int]]:
    fields = dict(_fields_of(game.state, "", 0))
    for start, storage, details in fields.values():
        for used in (it for it in details if isinstance(it, Used) and it.unread):
            if hasattr(storage, "_length_") and used.count in fields:
                size, (count_at, count, _) = ctypes.sizeof(storage), fields[used.count]
                array = {"start": start, "end": start + size, "item_size": size // storage._length_}
                yield array | {"count_at": count_at, "count_size": ctypes.sizeof(count)}


def _fields_of(kind: Any, path: str, start: int) -> Iterator[tuple[str, tuple[int, Any, Any]]]:
    """The path, place, ctypes type and declarations of each field that is not inside an array."""
    for name, storage in kind._fields_:
        place = start + kind._offsets_[name]
        if issubclass(storage, Record):
            yield from _fields_of(storage, f"{path}{name}.", place)
        else:
            yield path + name, (place, storage, split(kind._declared_[name])[1])


@inlined_rule
def _product(word: int) -> int:
    return (word & _LOW) * (word >> 32 & _LOW)


@inlined_rule
def _sum_of_lines(row: Array[i64], keys: Array[i64], first: int, last: int, ahead: int) -> int:
    """The hash NH, from UMAC. With random keys, it misses a change once in 2**32 times.

    Meanwhile it fetches the same lines of the row that lies `ahead` bytes further on.
    """
    for line in range(first, last if ahead else first):
        prefetch_at(address_of(as_bytes(row)) + ahead + line * CACHE_LINE)
    total = 0
    for index in range(first * _LINE, last * _LINE):
        total += _product(row[index] ^ keys[index])
    return total


@inlined_rule
def _checksum(row: Array[i64], keys: Array[i64], used: Array[UsedArray], ahead: int) -> int:
    total, line, last = 0, 0, len(keys) - 1
    for array in used:
        count = row[array.count_at >> 3] >> 8 * (array.count_at & 7)
        count &= (1 << 8 * min(array.count_size, 4)) - 1  # so that any bytes give a count from 0
        unused = (array.start + count * array.item_size + CACHE_LINE - 1) // CACHE_LINE
        if unused < array.end // CACHE_LINE:
            total += _sum_of_lines(row, keys, line, unused, ahead)
            line = array.end // CACHE_LINE
    total += _sum_of_lines(row, keys, line, len(keys) // _LINE, ahead)
    return total - _product(row[last] ^ keys[last]) & _NO_SIGN


@kernel("the state arrays")
def load(batch: Batch, form: RowFormat, rows: Array[i64], first: int, last: int) -> bool:
    """Gives the engine what is kept in each row. Returns False if a checksum is wrong."""
    keys, used, size, at = form.keys, form.used, len(form.keys), form.kept_at
    episodes, draws, playing, seats = batch.episodes, batch.draws, batch.playing, batch.seats
    for env in range(first, last):
        row, episode, draw = part(rows, env * size, size), episodes[env], draws[env]
        if _checksum(row, keys, used, _AHEAD * 8 * size) != row[size - 1]:
            return False
        episode.seed, episode.steps = row[at + Kept.SEED], row[at + Kept.STEPS]
        episode.ended = row[at + Kept.ENDED] != 0
        draw.setup, draw.index = row[at + Kept.SETUP], row[at + Kept.LEVEL]
        for seat in range(seats):
            playing[env * seats + seat] = row[at + _KEPT + seat] != 0
    return True


@kernel("the state arrays")
def store(batch: Batch, form: RowFormat, rows: Array[i64], first: int, last: int) -> None:
    """The reverse of `load`."""
    keys, used, size, at = form.keys, form.used, len(form.keys), form.kept_at
    episodes, draws, playing, seats = batch.episodes, batch.draws, batch.playing, batch.seats
    for env in range(first, last):
        row, episode, draw = part(rows, env * size, size), episodes[env], draws[env]
        row[at + Kept.SEED], row[at + Kept.STEPS] = episode.seed, episode.steps
        row[at + Kept.ENDED] = int(episode.ended)
        row[at + Kept.SETUP], row[at + Kept.LEVEL] = draw.setup, draw.index
        for seat in range(seats):
            row[at + _KEPT + seat] = int(playing[env * seats + seat])
    for env in range(first, last):  # in the loop above, its wide loads would wait for those stores
        row = part(rows, env * size, size)
        row[size - 1] = _checksum(row, keys, used, 0)


@kernel("the state arrays")
def take_actions(batch: Batch, actions: Array[i32]) -> bool:
    """Copies the watched seats' actions. Returns False if one is outside the action space."""
    heads, taken, inside = len(batch.choices), batch.actions, True
    width, stride = batch.watched * heads, batch.seats * heads
    for column in range(width):
        choices, start = batch.choices[column % heads], batch.first_watched * heads + column
        for env in range(len(batch.episodes)):
            action = taken[start + env * stride] = actions[env * width + column]
            inside &= (action >= 0) & (action < choices)
    return inside


@kernel("the state arrays")
def note_step(
    batch: Batch,
    seeds: Array[i32],
    limits: Array[i32],
    flags: Array[i32],
    numbers: Array[f32],
    first: int,
    last: int,
) -> bool:
    """Writes each watched seat's `Flag`, and its `numbers`: reward, a spare place, and report.

    It readies the games that have ended for `Task.START`, and returns whether there are any.
    """
    seats, watched, reported, any_ended = batch.seats, batch.watched, batch.report_size, False
    episodes, draws, playing, rewards = batch.episodes, batch.draws, batch.playing, batch.rewards
    terminated, truncated, illegal = batch.terminated, batch.truncated, batch.illegal
    starting = batch.starting
    for seat in range(watched):
        for env in range(first, last):
            slot, row = env * seats + batch.first_watched + seat, env * watched + seat
            episode, draw, out = episodes[env], draws[env], part(flags, row * _FLAGS, _FLAGS)
            late, reports = episode.steps >= limits[env], terminated[slot] | truncated[slot]
            out[Flag.TERMINATED], out[Flag.ILLEGAL] = terminated[slot], illegal[slot]
            out[Flag.TRUNCATED] = truncated[slot] | late & (playing[slot] | reports)
            out[Flag.PLAYING], out[Flag.REPORTS] = playing[slot], reports
            out[Flag.ENDED] = episode.ended | late
            out[Flag.SETUP], out[Flag.LEVEL] = draw.setup, draw.index
            numbers[row * (2 + reported)] = rewards[slot]
            starting[env] = Start.NO
            if reports:
                report = part(batch.reports, slot * reported, reported)
                copy(part(numbers, row * (2 + reported) + 2, reported), report)
            if out[Flag.ENDED]:
                starting[env], any_ended = Start.GIVEN_SEED, True
                draw.seed = seeds[2 * env] << 32 | seeds[2 * env + 1] & _LOW
    return any_ended


@kernel("the state arrays")
def copy_ended(batch: Batch, source: Array[i8], target: Array[i8], first: int, last: int) -> None:
    """Copies the part of `source` that belongs to each game that has ended."""
    size, starting = len(source) // len(batch.episodes), batch.starting
    for env in range(first, last):
        if starting[env] != Start.NO:
            copy(part(target, env * size, size), part(source, env * size, size))
