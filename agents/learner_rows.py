"""The seats in which a network is being trained, as rows of an engine's arrays."""

import numpy as np

from ..core.engine import Engine, ObservationsAndMasks
from .lineups import Cast


class LearnerRows:
    """The seats that a cast leaves to a learner. Rows are counted game by game."""

    def __init__(self, cast: Cast, engine: Engine) -> None:
        self.cast, self.engine = cast, engine
        self.seating = cast.seat(engine)
        self._own = self.seating.seats_of(None)
        self._seen = slice(None) if engine.seat is None else slice(engine.seat, engine.seat + 1)

    def draw_opponents(self) -> None:
        """Seats the opponents of the games that have started."""
        self.seating.draw(self.engine)
        self._own = self.seating.seats_of(None)

    def by_row(self, array: np.ndarray) -> np.ndarray:
        """One of the engine's arrays, shaped (envs, seats, ...), as a view shaped (rows, ...)."""
        return array[:, self._seen].reshape(-1, *array.shape[2:])

    def playing(self) -> np.ndarray:
        """The indexes of the rows in which the learner is still in the game."""
        return np.flatnonzero(self.by_row(self._own & self.engine.playing))

    def finished(self) -> np.ndarray:
        """bool (envs,): whether the learner has no seat left in each game."""
        return (self._own & self.engine.playing).sum(1) == 0

    def ask_opponents(self, observed: ObservationsAndMasks) -> None:
        """Chooses the opponents' actions for the next step."""
        self.seating.act(self.engine, observed)
