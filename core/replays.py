"""Replays: a setup, a seed and the actions, from which a whole game is played again."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field

from .config import validate
from .documents import read_document, write_document
from .engine import MAX_TICKS, SEED_LIMIT
from .errors import InputError
from .files import PathLike
from .match import Match
from .records import layout_hash
from .setup import Setup
from .snapshots import Snapshot

FORMAT_VERSION = 1
MAX_STEPS = 10_000_000

_Run = tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=0, le=MAX_TICKS)], list[int]]


class _ReplayFile(BaseModel):
    game: str
    game_version: int
    config: dict[str, Any]
    level: dict[str, Any] | None
    split: str
    seed: Annotated[int, Field(ge=0, lt=SEED_LIMIT)] | None
    start: dict[str, Any] | None
    steps: list[_Run]
    final_hash: str
    state_layout: str
    reports: list[dict[str, float] | None]


@dataclass(frozen=True)
class Replay:
    setup: Setup
    origin: Snapshot | int  # a seed, or the snapshot that play went on from
    steps: tuple[tuple[int, bytes], ...]  # each step's ticks, and every seat's heads as int64
    final_hash: str
    state_layout: str
    reports: list[dict[str, float] | None]  # by seat; None for one that had not ended

    @classmethod
    def of(cls, match: Match) -> "Replay":
        """The match so far, since its last reset or `set_state`."""
        final_hash, layout = match.state_hash(), layout_hash(match.setup.game.state)
        return cls(
            match.setup, match.origin, tuple(match.history), final_hash, layout, _reports(match)
        )

    def begin(self) -> Match:
        """A new match, at the replay's first moment."""
        match = Match(self.setup)
        if isinstance(self.origin, Snapshot):
            match.set_state(self.origin)
        else:
            match.reset(self.origin)
        return match

    def apply(self, match: Match, index: int) -> None:
        """Carries out step `index` on a match that stands just before it."""
        match.ticks, actions = self.steps[index]
        match.actions.cast("B")[:] = actions
        match.step()

    def play(self) -> Iterator[Match]:
        """Yields one match again and again: at the start, and after each step."""
        match = self.begin()
        yield match
        for index in range(len(self.steps)):
            self.apply(match, index)
            yield match

    def verify(self) -> Match:
        """Plays to the end, and raises unless that is the recorded end."""
        *_, match = self.play()
        # A release may rearrange a state's bytes for speed. The results must hold even then.
        comparable = self.state_layout == layout_hash(self.setup.game.state)
        if (comparable and match.state_hash() != self.final_hash) or _reports(
            match
        ) != self.reports:
            raise InputError(
                f"This replay does not reach its recorded end: the final hash is "
                f"{match.state_hash()}, and {self.final_hash} was recorded."
            )
        return match

    def save(self, path: PathLike) -> None:
        origin = self.origin
        body = {
            **self.setup.to_plain(),
            "seed": None if isinstance(origin, Snapshot) else origin,
            "start": origin.to_plain() if isinstance(origin, Snapshot) else None,
            "steps": [
                [len(list(run)), ticks, np.frombuffer(actions, np.int64).tolist()]
                for (ticks, actions), run in groupby(self.steps)
            ],
            "final_hash": self.final_hash,
            "state_layout": self.state_layout,
            "reports": self.reports,
        }
        write_document(path, "replay", FORMAT_VERSION, body)

    @classmethod
    def load(cls, path: PathLike) -> "Replay":
        body = read_document(path, "replay", FORMAT_VERSION)
        file = validate(_ReplayFile, body, path)
        setup = Setup.from_plain(body, path)
        origin = Snapshot.from_plain(file.start, path) if file.start else file.seed
        if origin is None:
            raise InputError(f"{path} has neither a seed nor a snapshot to start from.")
        if sum(repeats for repeats, _, _ in file.steps) > MAX_STEPS:
            raise InputError(f"{path} is longer than the limit of {MAX_STEPS:,} steps.")
        limits = setup.plan.choices * len(setup.plan.seats)
        steps: list[tuple[int, bytes]] = []
        for repeats, ticks, actions in file.steps:
            if len(actions) != len(limits) or any(
                not 0 <= action < limit for action, limit in zip(actions, limits, strict=True)
            ):
                raise InputError(f"{path}: step {len(steps)} is outside the action space.")
            steps += [(ticks, np.array(actions, np.int64).tobytes())] * repeats
        return cls(setup, origin, tuple(steps), file.final_hash, file.state_layout, file.reports)


def _reports(match: Match) -> list[dict[str, float] | None]:
    return [None if playing else match.report(seat) for seat, playing in enumerate(match.playing)]
