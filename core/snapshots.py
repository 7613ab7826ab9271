"""Snapshots: one moment of a game, to return to or to save."""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np

from .documents import read_document, write_document
from .errors import InputError
from .files import PathLike
from .kernels import Episode
from .records import Record, aligned, bytes_of, load, plain, view
from .setup import Setup
from .streams import Stream, seed_stream, signed

FORMAT_VERSION = 1

_EPISODE_SIZE = ctypes.sizeof(Episode)


class Snapshot:
    """Immutable. `data` is the engine's episode record, `playing`, `reports` and state."""

    __slots__ = ("data", "setup")

    def __init__(self, setup: Setup, data: bytes) -> None:
        self.setup = setup
        self.data = data

    def save(self, path: PathLike) -> None:
        """Writes versioned JSON, with every field under its name."""
        write_document(path, "snapshot", FORMAT_VERSION, self.to_plain())

    @classmethod
    def load(cls, path: PathLike) -> "Snapshot":
        return cls.from_plain(read_document(path, "snapshot", FORMAT_VERSION), path)

    def to_plain(self) -> dict[str, Any]:
        episode, playing, reports, state = _parts(self.setup, bytearray(self.data))
        return {
            **self.setup.to_plain(),
            "seed": episode.seed % (1 << 64),
            "steps": episode.steps,
            "playing": playing.tolist(),
            "reports": reports.tolist(),
            "state": plain(state),
        }

    @classmethod
    def from_plain(cls, body: dict[str, Any], source: object) -> "Snapshot":
        try:
            setup = Setup.from_plain(body, source)
            data = bytearray(_offsets(setup)[-1]) + bytes_of(setup.plan.blank).tobytes()
            episode, playing, reports, state = _parts(setup, data)
            playing[:], reports[:] = body["playing"], body["reports"]
            episode.seed, episode.steps = signed(body["seed"]), body["steps"]
            episode.ended = not playing.any()
            load(state, body["state"])
        except InputError:
            raise
        except (LookupError, AttributeError, TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{source} does not fit this game's state: {error!r}.") from None
        if plain(state) != body["state"]:
            raise InputError(f"{source} does not hold a whole state of {setup.game.title}.")
        return cls(setup, bytes(data))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Snapshot)
            and self.data == other.data
            and self.setup.to_plain() == other.setup.to_plain()
        )

    def __hash__(self) -> int:
        return hash(self.data)


def _offsets(setup: Setup) -> tuple[int, int, int]:
    """Where `playing`, the reports and the state begin in a snapshot's data."""
    seats = len(setup.plan.seats)
    reports = _EPISODE_SIZE + aligned(seats)
    return _EPISODE_SIZE, reports, reports + aligned(4 * seats * (1 + len(setup.game.milestones)))


def _parts(setup: Setup, data: bytearray) -> tuple[Episode, np.ndarray, np.ndarray, Record]:
    seats, width = len(setup.plan.seats), 1 + len(setup.game.milestones)
    playing, reports, state = _offsets(setup)
    return (
        view(Episode, data),
        np.frombuffer(data, np.bool_, seats, playing),
        np.frombuffer(data, np.float32, seats * width, reports).reshape(seats, width),
        view(setup.game.state, memoryview(data)[state:]),
    )


def reseed_streams(state: Record, seed: int) -> None:
    """Restarts every stream in `state` from `seed`, so that no future roll stays as it was."""
    for purpose, stream in enumerate(_streams_in(state)):
        seed_stream(stream, signed(seed), -1 - purpose)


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
