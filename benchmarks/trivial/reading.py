"""Hands a short policy its observation by the manual's names, and keeps its memory.

Nothing here knows a game. All that a policy works out counts towards its 25 lines.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

import playfield
from playfield.core.observe.layout import Layout


class Channels:
    """One part of an observation. Each attribute is a channel, and an index picks rows."""

    def __init__(self, values: np.ndarray, names: tuple[str, ...]) -> None:
        self.values, self._names = values, names  # the channels are the last axis

    def __getattr__(self, name: str) -> np.ndarray:
        return self.values[..., self._names.index(name)]

    def __getitem__(self, index: Any) -> "Channels":
        return Channels(self.values[index], self._names)


class Seen:
    """An observation, or a batch of them. Each attribute is a part: `seen.body.stamina`."""

    def __init__(self, layout: Layout, observations: np.ndarray) -> None:
        self._layout, self._observations = layout, observations

    def __getattr__(self, name: str) -> Channels:
        axes, values = self._layout[name].axes, self._layout.take(self._observations, name)
        if axes[-1]:
            return Channels(values, axes[-1])
        return Channels(values.swapaxes(-3, -2).swapaxes(-2, -1), axes[0])  # planes


class OneByOne(playfield.Policy):
    """Calls `play(seen, mask, memory)` for each seat. Its memory is a dict."""

    def __init__(self, play: Callable[..., Any], layout: Layout) -> None:
        self.play, self._layout, self._memories = play, layout, {}

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return [
            self.play(Seen(self._layout, row), mask, self._memories.setdefault(seat, {}))
            for row, mask, seat in zip(observations, masks, ids.tolist(), strict=True)
        ]

    def end(self, ids: np.ndarray) -> None:
        for seat in ids.tolist():
            self._memories.pop(seat, None)


class AllAtOnce(OneByOne):
    """Calls `play(seen, memory, rng)` for all seats. Each has one complex number as its memory.

    `play` returns the heads of the actions, and then the new memory.
    """

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        memory = np.array([self._memories.get(seat, 0j) for seat in ids.tolist()])
        *heads, memory = self.play(Seen(self._layout, observations), memory, self.rng)
        self._memories.update(zip(ids.tolist(), memory.tolist(), strict=True))
        return np.stack(heads, 1).astype(int)
