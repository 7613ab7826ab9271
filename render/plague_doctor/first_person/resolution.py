"""Chooses how many pixels to draw, so that a slow CPU still gives 60 frames a second."""

import statistics

from .records import WIDEST

WIDTHS = (400, 512, 640, 800, 1024, WIDEST)  # pixels; the picture is then stretched to the window
BUDGET = 0.009  # seconds of a frame's 0.0167. The rest is for the game, the panels and the window
_FRAMES = 40  # between two changes
_STEP_COST = 1.55  # how much longer the next width takes, at most


class Resolution:
    def __init__(self) -> None:
        self.width = WIDTHS[2]
        self._times: list[float] = []

    def note(self, seconds: float) -> None:
        """Takes the time that one picture of this width took."""
        self._times.append(seconds)
        if len(self._times) < _FRAMES:
            return
        usual, self._times = statistics.median(self._times), []
        step = WIDTHS.index(self.width) + (usual * _STEP_COST < BUDGET) - (usual > BUDGET)
        self.width = WIDTHS[min(len(WIDTHS) - 1, max(0, step))]
