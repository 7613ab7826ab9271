"""Snapshots: one moment of a game, to return to or to save."""

import copy
import ctypes
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ..arguments import SEED_LIMIT
from ..compile.records import Record, aligned, bytes_of, clone, plain, view
from ..config import validate
from ..engine.kernels import Episode
from ..errors import InputError
from ..game import Status
from ..setup import Setup
from ..streams import signed
from .disk import PathLike
from .documents import read_document, write_document
from .setup_files import Seed, SetupFile, setup_keys
from .state_files import load_state

FORMAT_VERSION = 1

_EPISODE_SIZE = ctypes.sizeof(Episode)
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


class _SnapshotFile(SetupFile):
    seed: Seed
    steps: Annotated[int, Field(ge=0, lt=1 << 62)]
    playing: list[bool]
    reports: list[list[Annotated[float, Field(ge=-_LARGEST_FLOAT, le=_LARGEST_FLOAT)]]]
    state: dict[str, Any]
    state_version: Annotated[int, Field(ge=0)] = 0  # how many migrations the game had


class Snapshot:
    """One moment of a game, from `get_state()` or `Snapshot.load(path)`. It is immutable.

    `data` is the engine's episode record, `playing`, `reports` and state.
    """

    __slots__ = ("data", "setup")

    def __init__(self, setup: Setup, data: bytes) -> None:
        self.setup = setup
        self.data = data

    def save(self, path: PathLike) -> None:
        """Writes versioned JSON, with every field under its name."""
        write_document(path, "snapshot", FORMAT_VERSION, self.to_plain())

    @classmethod
    def load(cls, path: PathLike) -> "Snapshot":
        """Reads a file that `save` wrote. Raises InputError if the rules could not run it."""
        return cls.from_plain(read_document(path, "snapshot", FORMAT_VERSION), path)

    def to_plain(self) -> dict[str, Any]:
        episode, playing, reports, state = _parts(self.setup, bytearray(self.data))
        state_version = len(self.setup.game.migrations)
        return {
            **setup_keys(self.setup),
            "seed": episode.seed % SEED_LIMIT,
            "steps": episode.steps,
            "playing": playing.tolist(),
            "reports": reports.tolist(),
            "state": plain(state),
            **({"state_version": state_version} if state_version else {}),
        }

    @classmethod
    def from_plain(cls, body: dict[str, Any], source: object) -> "Snapshot":
        """The reverse of `to_plain`, with every value checked. An error names `source`."""
        file = validate(_SnapshotFile, body, source)
        setup = file.to_setup(source)
        data = bytearray(_offsets(setup)[-1]) + bytes_of(setup.plan.blank).tobytes()
        episode, playing, reports, state = _parts(setup, data)
        seats, width = reports.shape
        if len(file.playing) != seats or [len(row) for row in file.reports] != [width] * seats:
            raise InputError(
                f"{source}: playing and reports must have an item for each of {seats} seats, and "
                f"each report must have {width} numbers."
            )
        playing[:], reports[:] = file.playing, file.reports
        episode.seed, episode.steps = signed(file.seed), file.steps
        episode.ended = not playing.any()
        load_state(state, _migrated(file, setup, source), setup, source)
        _check_playing(file, state, setup, source)
        return cls(setup, bytes(data))

    def __repr__(self) -> str:
        steps = Episode.from_buffer_copy(self.data).steps
        return f"<Snapshot of {self.setup.game.title} after {steps:,} steps>"

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Snapshot)
            and self.data == other.data
            and self.setup.to_plain() == other.setup.to_plain()
        )

    def __hash__(self) -> int:
        return hash(self.data)


def _migrated(file: _SnapshotFile, setup: Setup, source: object) -> dict[str, Any]:
    """The saved state, brought up to the fields that the game has now."""
    game = setup.game
    if file.state_version > len(game.migrations):
        raise InputError(
            f"{source} has version {file.state_version} of {game.title}'s state, and the installed "
            f"game reads up to version {len(game.migrations)}. A newer release may read it."
        )
    pending = game.migrations[file.state_version :]
    state = copy.deepcopy(file.state) if pending else file.state
    for migrate in pending:
        try:
            migrate(state, setup)
        except (LookupError, AttributeError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(
                f"{source} holds an old state that is not whole: {error!r}."
            ) from error
    return state


def _check_playing(file: _SnapshotFile, state: Record, setup: Setup, source: object) -> None:
    """The engine steps a seat that is marked as playing, so the marks must agree with the rules."""
    game, rules = setup.game, setup.plan.rules
    for seat, playing in enumerate(file.playing):
        try:
            agrees = playing == (game.status(state, rules, seat) == Status.PLAYING)
        except (LookupError, ArithmeticError):
            agrees = False
        if not agrees and not (playing and _is_first_moment(file, state, setup)):
            raise InputError(
                f"{source}: playing[{seat}] is {str(playing).lower()}, but not in the state."
            )


def _is_first_moment(file: _SnapshotFile, state: Record, setup: Setup) -> bool:
    """Every seat is marked as playing until the first step, even one that has already lost."""
    if file.steps:
        return False
    first = clone(setup.plan.blank)
    setup.game.start(first, setup.plan.rules, signed(file.seed))
    return np.array_equal(bytes_of(first), bytes_of(state))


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
