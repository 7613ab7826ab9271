"""Lays out the block of memory that the kernels work on, and says which setups can share one."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..compile.records import aligned, allocate, as_numpy, bytes_of
from ..errors import InputError
from ..observe.kinds import ObservationKind
from ..setup import Setup
from .kernels import OWN_TICKS, Batch, StoredSetup

BY_SLOT = ("drivers", "rewards", "illegal", "playing", "terminated", "truncated")
_KEPT_ARRAYS = ("starting", "draws", "episodes", "reports", "actions", *BY_SLOT)


def store_setups(
    setups: Sequence[Setup], count: int, seat: int | None, entries: int, old: Batch | None
) -> Batch:
    """A batch of `count` games that holds `setups`, with room for `entries` of a pool.

    It holds the games of `old`. It is `old` itself, if all has the same size as before.
    """
    stored, tables = _pack(setups)
    state_size = int(stored["blank_size"].max())
    lengths = {"setups": len(stored), "tables": len(tables), "entries": entries}
    if (
        old is not None
        and old.state_size == state_size
        and all(len(getattr(old, name)) == length for name, length in lengths.items())
    ):
        batch = old
    else:
        batch = _allocate(setups[0], count, seat, state_size, lengths)
        if old is None:
            blank = bytes_of(setups[0].plan.blank)
            states_of(batch)[:, : len(blank)] = blank
        else:
            _copy_games(old, batch)
    as_numpy(batch.setups)[:], as_numpy(batch.tables)[:] = stored, tables
    return batch


def states_of(batch: Batch) -> np.ndarray:
    """The games' states, a row of bytes for each."""
    return as_numpy(batch.states).view(np.uint8).reshape(-1, batch.state_size)


def _pack(setups: Sequence[Setup]) -> tuple[np.ndarray, np.ndarray]:
    """Stores equal tables once, so that the games of one config read the same cached memory."""
    tables, starts = bytearray(), {}

    def place(record: Any) -> tuple[int, int]:
        data = bytes_of(record).tobytes()
        if data not in starts:
            starts[data] = len(tables)
            tables.extend(data.ljust(aligned(len(data)), b"\0"))
        return starts[data], len(data)

    rows = [(*place(it.plan.rules), *place(it.plan.blank), it.plan.ticks) for it in setups]
    return np.array(rows, np.dtype(StoredSetup)), np.frombuffer(tables, np.int8)


def _allocate(
    setup: Setup, count: int, seat: int | None, state_size: int, lengths: dict[str, int]
) -> Batch:
    plan = setup.plan
    seats, report_size = len(plan.seats), 1 + len(setup.game.milestones)
    slots = count * seats
    batch = allocate(
        Batch,
        choices=len(plan.choices),
        states=count * state_size,
        actions=slots * len(plan.choices),
        reports=slots * report_size,
        **lengths,
        **dict.fromkeys(("starting", "draws", "episodes"), count),
        **dict.fromkeys((*BY_SLOT, "chosen"), slots),
    )
    batch.seats, batch.report_size, batch.state_size = seats, report_size, state_size
    batch.first_watched, batch.watched = (0, seats) if seat is None else (seat, 1)
    batch.mask_size, batch.ticks = sum(plan.choices), OWN_TICKS
    as_numpy(batch.choices)[:] = plan.choices
    return batch


def _copy_games(old: Batch, new: Batch) -> None:
    new.ticks, new.bot_seed = old.ticks, old.bot_seed
    for name in _KEPT_ARRAYS:
        as_numpy(getattr(new, name))[:] = as_numpy(getattr(old, name))
    size = min(old.state_size, new.state_size)
    states_of(new)[:, :size] = states_of(old)[:, :size]


def check_same_spaces(
    own: Setup, other: Setup, name: str, kinds: Sequence[ObservationKind], state: bool = False
) -> None:
    """Raises unless one engine can run both setups. With `state`, `state()` must agree too."""
    mine, theirs = _spaces_of(own, kinds, state), _spaces_of(other, kinds, state)
    for what in mine | theirs:
        if mine.get(what) != theirs.get(what):
            raise InputError(
                f"{name} does not fit this env's spaces: {what} is {theirs.get(what)} there, and "
                f"{mine.get(what)} here. Make a separate env for it."
            )


def _spaces_of(setup: Setup, kinds: Sequence[ObservationKind], state: bool) -> dict[str, Any]:
    plan = setup.plan
    spaces: dict[str, Any] = {
        "the number of seats": len(plan.seats),
        "the list of seats": plan.seats,
        "the number of choices in each head of an action": plan.choices,
    }
    layouts = [("observation", kind.layout(setup)) for kind in kinds]
    if state and plan.overview:
        layouts.append(("state()", plan.overview))
    for number, (word, layout) in enumerate(layouts):
        for part, place in layout.items():
            key = f"the shape of {part!r} in the {word}"
            spaces[f"{key} (kind {number})" if key in spaces else key] = place.shape
    return spaces
