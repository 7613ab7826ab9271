"""What a person sees of a real-time match, on a clock of their own.

Frames come unevenly, so a few are held back and shown one a tick. The person's own figure does not
wait for them: it is predicted from the newest frame and the actions that are still on their way.
"""

from collections import deque

from ...envs.lobby_settings import Heads, Prediction
from ..messages import Act, Frame
from ..patches import View

MOST_BUFFERED = 8  # frames; after a stall the picture jumps, and does not trail behind
MOST_PENDING = 30  # actions; with more unconfirmed, the figure stands still

_SURPLUS_TICKS = 45  # with more frames buffered than needed, after which one is skipped


class Playback:
    def __init__(self, first: Frame, prediction: Prediction | None) -> None:
        assert first.view is not None
        self.newest = first
        self._view: View = first.view
        self._buffer: deque[View] = deque(maxlen=MOST_BUFFERED)
        self._surplus = 0
        self._prediction = prediction
        self._number = 0
        self._pending: deque[tuple[int, Heads]] = deque(maxlen=16 * MOST_PENDING)

    def receive(self, frame: Frame) -> None:
        assert frame.view is not None
        self.newest = frame
        self._buffer.append(frame.view)
        while self._pending and self._pending[0][0] <= frame.acted:
            self._pending.popleft()

    def act(self, action: Heads) -> Act:
        """The message for this tick's action."""
        self._number += 1
        self._pending.append((self._number, action))
        return Act(step=self.newest.step, action=list(action), number=self._number)

    def forget(self) -> None:
        """Gives up the actions that were on their way."""
        self._pending.clear()

    def tick(self) -> View:
        """The view for this tick. After a late frame, the buffer stays one frame longer."""
        held = self._buffer
        self._surplus = self._surplus + len(held) - 2 if len(held) > 2 else 0
        if self._surplus > _SURPLUS_TICKS:
            held.popleft()
            self._surplus = 0
        if held:
            self._view = held.popleft()
        if self._prediction is None or self.newest.view is None:
            return self._view
        pending = [action for _, action in self._pending][:MOST_PENDING]
        return self._prediction.shown(self._view, self.newest.view, pending)
