"""Replays: a setup, a seed and the actions, from which a whole game is played again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from .. import providers
from ..compile.records import layout_hash
from ..config import validate
from ..engine.engine import MAX_TICKS
from ..engine.follower import Follower
from ..engine.match import Match
from ..errors import InputError
from ..observe.kinds import DEFAULT_KIND, ObservationKind
from ..setup import Setup
from .disk import PathLike, write_atomically
from .documents import document_text, read_document
from .setup_files import Seed, SetupFile, setup_keys
from .snapshots import Snapshot

FORMAT_VERSION = 1
# A small file must not unfold into more steps than fit in memory. So a replay that is longer than
# `MAX_STEPS` has runs of at most `_SHORT_RUN` equal steps.
MAX_STEPS = 10_000_000
_SHORT_RUN = 100

Report = dict[str, float]
Players = Sequence[Sequence[str] | None] | None

_Action = Annotated[int, Field(ge=0, lt=1 << 31)]
_Run = tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=0, le=MAX_TICKS)], list[_Action]]


class _ReplayFile(SetupFile):
    seed: Seed | None
    start: dict[str, Any] | None
    steps: list[_Run]
    final_hash: str
    state_layout: str
    reports: list[Report | None]
    observation: dict[str, Any] | None = None
    players: list[tuple[str, ...] | None] | None = None


@dataclass(frozen=True, repr=False)
class Replay:
    """A recorded game. `Replay.load(path).verify()` plays it again and checks its end.

    It must reach the recorded reports. It must reach `final_hash` too, unless the release that
    plays it lays the state out differently.

    Keys of the file:
        format, version, checksum: `playfield-replay`, 1, and a hash of the rest.
        game, game_version: The game, and the version in its env id.
        config, level, split: Resolved, so later changes to defaults or level files do not matter.
        key_order: The order of the config's named things, in case a tool sorts the keys.
        seed, start: One of them says where play began. `start` is a snapshot.
        steps: Runs of `[repeats, ticks, [every seat's action]]`.
        final_hash, state_layout: The last state's hash, and a hash of the layout of its fields.
        reports: Each seat's score and milestones.
        observation: The player's `observation`, `hints` and `dtype`, unless they are the defaults.
        players: With several seats, the names in each seat's pool of agents, or null.
    """

    setup: Setup
    origin: Snapshot | int  # a seed, or the snapshot that play went on from
    steps: tuple[tuple[int, bytes], ...]  # each step's ticks, and every seat's heads as int64
    final_hash: str
    state_layout: str
    reports: list[Report | None]  # by seat; None for one that had not ended
    kind: ObservationKind = DEFAULT_KIND  # what the player observed
    # In a game of several seats: each seat's pool of agents, by name, where that is known.
    players: Players = None

    @classmethod
    def of(
        cls, match: Match, kind: ObservationKind | None = None, players: Players = None
    ) -> "Replay":
        """The match so far, since its last reset or `set_state`.

        `kind` is what its player observed, if that is not the match's own kind.
        """
        return cls(
            setup=match.setup,
            origin=match.origin,
            steps=tuple(match.history),
            final_hash=match.state_hash(),
            state_layout=layout_hash(match.setup.game.state),
            reports=_reports(match),
            kind=kind or match.engine.kind,
            players=list(players) if players and len(players) > 1 else None,
        )

    def begin(self) -> Match:
        """A new match, at the replay's first moment."""
        match = Match(self.setup, kind=self.kind)
        if isinstance(self.origin, Snapshot):
            match.set_state(self.origin)
        else:
            match.reset(self.origin)
        return match

    def apply(self, match: Match, index: int) -> None:
        """Carries out step `index` on a match that stands just before it."""
        if match.ended:
            raise InputError(
                f"This replay does not reach its recorded end: the game is over after {index:,} "
                f"of its {len(self.steps):,} steps."
            )
        match.ticks, actions = self.steps[index]
        match.actions.cast("B")[:] = actions
        match.step_unseen()
        match.history[-1] = self.steps[index]  # equal steps then share their memory

    def play(self) -> Iterator[Match]:
        """Yields one match again and again: at the start, and after each step."""
        match = self.begin()
        yield match
        for index in range(len(self.steps)):
            self.apply(match, index)
            yield match

    def views(
        self, seat: str | None = None, every: int = 1, each_tick: bool = False
    ) -> Iterator[dict[str, Any]]:
        """What `seat` saw, or else the whole game.

        Args:
            every: Gives only every so many steps, and the last.
            each_tick: Also gives the ticks within each step.
        """
        follower, seats = Follower(), self.setup.plan.seats
        seat = seat or (seats[0] if len(seats) == 1 else None)
        for index, match in enumerate(self.play()):
            if index % every == 0 or index == len(self.steps):
                yield from follower.views(match, seat) if each_tick else [match.describe(seat)]

    def verify(self) -> Match:
        """Plays to the end, and returns that match. Raises InputError if the end is another."""
        *_, match = self.play()
        if difference := self._difference_from(match):
            raise InputError(f"This replay does not reach its recorded end: {difference}.")
        return match

    def _difference_from(self, match: Match) -> str | None:
        # A release may rearrange a state's bytes for speed. The results must hold even then.
        comparable = self.state_layout == layout_hash(self.setup.game.state)
        if comparable and match.state_hash() != self.final_hash:
            return f"the final hash is {match.state_hash()}, and {self.final_hash:.64} was recorded"
        seats = self.setup.plan.seats
        for seat, played, recorded in zip(seats, _reports(match), self.reports, strict=True):
            if played is None and recorded is not None:
                return f"{seat} is still playing, and a result was recorded for it"
            if played is not None and recorded is None:
                return f"{seat} has ended, and no result was recorded for it"
            for key in (played or {}) | (recorded or {}):
                ours, theirs = ((report or {}).get(key, "none") for report in (played, recorded))
                if ours != theirs:
                    return f"the {key:.60} of {seat} is {ours}, and {theirs} was recorded"
        return None

    def to_text(self) -> str:
        """What `save` writes."""
        origin = self.origin
        body = {
            **setup_keys(self.setup),
            "seed": None if isinstance(origin, Snapshot) else origin,
            "start": origin.to_plain() if isinstance(origin, Snapshot) else None,
            "steps": list(self._runs()),
            "final_hash": self.final_hash,
            "state_layout": self.state_layout,
            "reports": self.reports,
        }
        if self.kind != DEFAULT_KIND:
            body["observation"] = self.kind.to_plain()
        if self.players:
            body["players"] = self.players
        return document_text("replay", FORMAT_VERSION, body)

    def _runs(self) -> Iterator[list[Any]]:
        longest = MAX_STEPS if len(self.steps) <= MAX_STEPS else _SHORT_RUN
        for (ticks, actions), run in groupby(self.steps):
            heads, count = np.frombuffer(actions, np.int64).tolist(), sum(1 for _ in run)
            for done in range(0, count, longest):
                yield [min(longest, count - done), ticks, heads]

    def save(self, path: PathLike) -> None:
        """Writes the replay as versioned JSON."""
        write_atomically(path, self.to_text())

    @classmethod
    def load(cls, path: PathLike) -> "Replay":
        """Reads a file that `save` wrote. Raises InputError if it cannot be played."""
        body = read_document(path, "replay", FORMAT_VERSION)
        file = validate(_ReplayFile, body, path)
        setup = file.to_setup(path)
        if len(file.reports) != len(setup.plan.seats):
            raise InputError(
                f"{path} must have a report for each of {len(setup.plan.seats)} seats."
            )
        if file.players and len(file.players) != len(file.reports):
            raise InputError(f"{path} must have players for each of {len(file.reports)} seats.")
        return cls(
            setup=setup,
            origin=_origin(file, setup, path),
            steps=_steps(file.steps, setup, path),
            final_hash=file.final_hash,
            state_layout=file.state_layout,
            reports=file.reports,
            kind=ObservationKind.from_plain(file.observation, path),
            players=file.players,
        )

    def __repr__(self) -> str:
        start = "a snapshot" if isinstance(self.origin, Snapshot) else f"seed {self.origin}"
        return f"<Replay of {self.setup.game.title}: {len(self.steps):,} steps from {start}>"

    def _repr_html_(self) -> str | None:
        """In a notebook, a short film of the game."""
        return providers.replay_html(self)


def _origin(file: _ReplayFile, setup: Setup, path: PathLike) -> Snapshot | int:
    if not file.start:
        if file.seed is None:
            raise InputError(f"{path} has neither a seed nor a snapshot to start from.")
        return file.seed
    snapshot = Snapshot.from_plain(file.start, f"{path}: start")
    for part in ("game", "config", "level"):
        if getattr(snapshot.setup, part) != getattr(setup, part):
            raise InputError(f"{path} starts from a snapshot of another {part}.")
    return snapshot


def _steps(runs: list[Any], setup: Setup, path: PathLike) -> tuple[tuple[int, bytes], ...]:
    if sum(repeats for repeats, _, _ in runs) > max(MAX_STEPS, _SHORT_RUN * len(runs)):
        raise InputError(f"{path} is longer than the limit of {MAX_STEPS:,} steps.")
    limits = np.array(setup.plan.choices * len(setup.plan.seats))
    steps: list[tuple[int, bytes]] = []
    for repeats, ticks, heads in runs:
        actions = np.array(heads, np.int64)
        if actions.shape != limits.shape or (actions >= limits).any():
            raise InputError(f"{path}: step {len(steps)} is outside the action space.")
        steps += [(ticks, actions.tobytes())] * repeats
    return tuple(steps)


def _reports(match: Match) -> list[Report | None]:
    return [None if playing else match.report(seat) for seat, playing in enumerate(match.playing)]
