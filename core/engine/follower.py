"""The ticks within an agent's step, for someone who is watching."""

from collections.abc import Iterator
from typing import Any

from ..files.snapshots import Snapshot
from .match import Match


class Follower:
    """Plays each step of a real-time match again, tick by tick.

    A step may run many ticks, so a shot could otherwise start and end between two frames.
    """

    def __init__(self) -> None:
        self._spare: Match | None = None
        self._state: Snapshot | None = None
        self._history: list[Any] = []
        self._steps = 0

    def views(self, match: Match, seat: str | int | None) -> Iterator[dict[str, Any]]:
        """A view for each tick, if `match` took one step since the last call. Then its own."""
        before, history = self._state, match.history
        stepped = history is self._history and len(history) == self._steps + 1
        self._state, self._history, self._steps = match.get_state(), history, len(history)
        last = match.describe(seat)
        if before is not None and stepped:
            ticks, actions = history[-1]
            for shorter in range(1, ticks):
                view = self._replay(before, shorter, actions).describe(seat)
                if view["tick"] == last["tick"]:  # a click, or the game ended early
                    break
                yield view
        yield last

    def _replay(self, state: Snapshot, ticks: int, actions: bytes) -> Match:
        if self._spare is None or self._spare.setup is not state.setup:
            self._spare = Match(state.setup)
        spare = self._spare
        spare.set_state(state)
        spare.ticks = ticks
        spare.actions.cast("B")[:] = actions
        spare.step_unseen()
        return spare
