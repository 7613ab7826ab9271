"""A replay that can be entered at any tick."""

from bisect import bisect_right
from itertools import accumulate

from ..core.match import Match
from ..core.replays import Replay
from ..render.scene import View
from .local_match import view_of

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
        played = enumerate(replay.play())
        self._checkpoints = [match.get_state() for at, match in played if at % self._gap == 0]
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

    def seek(self, position: int) -> None:
        position = min(self.length, max(0, position))
        index = bisect_right(self._starts, position) - 1 if position else 0
        self._match.set_state(self._checkpoints[index // self._gap])
        for step in range(index - index % self._gap, index):
            self.replay.apply(self._match, step)
        self._index, self._part = index, position - self._starts[index]

    def forward(self, seat: int | None, shown: View) -> View:
        """Goes on by one tick, turn or click from the view `shown`, and returns the new view."""
        if self._real_time and self._part + 1 < self.replay.steps[self._index][0]:
            self._part += 1
            view = self.view(seat)
            if view["tick"] > shown["tick"]:  # or else the step was a click, which takes no time
                return view
        self.replay.apply(self._match, self._index)
        self._index, self._part = self._index + 1, 0
        return self.view(seat)

    def branch(self) -> Match:
        """A new match at this position, whose own replay will begin where this one does."""
        match = Match(self.replay.setup)
        match.set_state(self._match.get_state())
        match.origin, match.history = self.replay.origin, list(self.replay.steps[: self._index])
        if self._part:
            self._take_part(match)
        return match

    def _take_part(self, match: Match) -> None:
        match.ticks = self._part
        match.actions.cast("B")[:] = self.replay.steps[self._index][1]
        match.step_unseen()
