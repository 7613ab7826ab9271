"""A replay that can be entered at any tick."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from ...core.engine.match import Match
from ...core.files.replays import Replay
from ...core.files.snapshots import Snapshot
from ...render.scene import View
from ..play.local_match import view_of

MOST_CHECKPOINTS = 256


class Timeline:
    """A position counts the ticks that the steps asked for, or in a game of turns the steps.

    Making one plays the whole replay, so do it through `App.work`.
    """

    def __init__(self, replay: Replay, real_time: bool) -> None:
        self.replay, self._real_time = replay, real_time
        spans = (ticks if real_time else 1 for ticks, _ in replay.steps)
        self._starts = [0, *accumulate(spans)]
        self._gap = 1 + len(replay.steps) // MOST_CHECKPOINTS
        self._checkpoints: list[Snapshot] = []
        self._totals: list[np.ndarray] = []  # each seat's reward so far, at each checkpoint
        total = np.zeros(len(replay.setup.plan.seats))
        for step, match in enumerate(replay.play()):
            total = total + match.rewards if step else total
            if step % self._gap == 0:
                self._checkpoints.append(match.get_state())
                self._totals.append(total)
        self._final_total, self._total = total, self._totals[0]
        self._match, self._spare = replay.begin(), replay.begin()
        self._index = 0  # how many whole steps `_match` has taken
        self._part = 0  # how many ticks of the next one are showing

    @property
    def length(self) -> int:
        return self._starts[-1]

    @property
    def position(self) -> int:
        return self._starts[self._index] + self._part

    @property
    def at_end(self) -> bool:
        return self._index == len(self.replay.steps)

    @property
    def match(self) -> Match:
        """The game at this position. It is the timeline's own: see `branch`."""
        if not self._part:
            return self._match
        self._spare.set_state(self._match.get_state())
        self._take_part(self._spare)
        return self._spare

    def view(self, seat: int | None) -> View:
        return view_of(self.match, seat)

    @property
    def step(self) -> int:
        """The index of the step that is under way, or is next."""
        return self._index

    @property
    def decision(self) -> Match:
        """The game as it was when that step was chosen."""
        return self._match

    def action_of(self, seat: int) -> np.ndarray:
        """The heads of the seat's action in that step."""
        actions = np.frombuffer(self.replay.steps[self._index][1], np.int64)
        return actions.reshape(len(self._total), -1)[seat]

    def reward_so_far(self, seat: int) -> float:
        return float(self._total[seat])

    def rewards_of(self, seat: int) -> list[tuple[int, float]]:
        """Some positions from the start to the end, each with the seat's reward so far."""
        totals = zip(self._starts[:: self._gap], self._totals, strict=True)
        return [(at, float(it[seat])) for at, it in (*totals, (self.length, self._final_total))]

    def samples(self) -> Iterator[tuple[int, Match]]:
        """Some positions, each with the game there. It yields one match again and again."""
        match = self.replay.begin()
        for position, checkpoint in zip(self._starts[:: self._gap], self._checkpoints, strict=True):
            match.set_state(checkpoint)
            yield position, match

    def seek(self, position: int) -> None:
        position = min(self.length, max(0, position))
        self.seek_step(bisect_right(self._starts, position) - 1 if position else 0)
        self._part = position - self._starts[self._index]

    def seek_step(self, index: int) -> None:
        """Goes to just before a step."""
        index = min(len(self.replay.steps), max(0, index))
        self._match.set_state(self._checkpoints[index // self._gap])
        self._index, self._part = index - index % self._gap, 0
        self._total = self._totals[index // self._gap]
        while self._index < index:
            self._take_step()

    def forward(self, seat: int | None, shown: View) -> View:
        """Goes on by one tick, turn or click from the view `shown`, and returns the new view."""
        if self._real_time and self._part + 1 < self.replay.steps[self._index][0]:
            self._part += 1
            view = self.view(seat)
            if view["tick"] > shown["tick"]:  # or else the step was a click, which takes no time
                return view
        self._take_step()
        return self.view(seat)

    def branch(self) -> Match:
        """A new match at this position, whose own replay will begin where this one does."""
        match = Match(self.replay.setup)
        match.set_state(self._match.get_state())
        match.origin, match.history = self.replay.origin, list(self.replay.steps[: self._index])
        if self._part:
            self._take_part(match)
        return match

    def _take_step(self) -> None:
        self.replay.apply(self._match, self._index)
        self._index, self._part = self._index + 1, 0
        self._total = self._total + self._match.rewards

    def _take_part(self, match: Match) -> None:
        match.ticks = self._part
        match.actions.cast("B")[:] = self.replay.steps[self._index][1]
        match.step_unseen()
