"""Who labels the steps that a network imitates."""

import numpy as np

from ....core.engine.engine import Engine
from ....core.setup import Setup
from ....envs.seating.policy import Policy, Request, ask
from ....envs.seating.seat_ids import SeatIds
from ...lookup import find_player
from ...search.simulator import Planner


class Teacher:
    """A bot, a trained agent, or a search that one of those guides."""

    candidates = 1  # in a label

    def __init__(self, name: str, setup: Setup, role: str) -> None:
        self._player = find_player(name, setup, role)
        # A planner's order may take several clicks, so it must also be the one who plays them.
        self.must_play = isinstance(self._player, Planner)
        self.is_bot = not isinstance(self._player, Policy)  # and so has no memory to keep up
        self._ids: tuple[Engine, SeatIds] | None = None

    def label(self, engine: Engine, envs: np.ndarray, seats: np.ndarray) -> np.ndarray:
        """What it would do in each of these seats: int (rows, heads)."""
        player = self._player
        if not isinstance(player, Policy):
            return engine.suggest_rows(str(player), envs, seats)[envs, seats]
        if self._ids is None or self._ids[0] is not engine:  # PPO may play in a larger engine
            self._ids = engine, SeatIds(*engine.playing.shape)
        for _, finished in self._ids[1].update(engine):
            player.end(finished)
        ids, starts = self._ids[1].take(0, envs, seats)
        return ask(player, Request(engine, envs, seats, ids, starts, engine.kind))
