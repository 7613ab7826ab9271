"""The base of the envs that hold one game: Gymnasium's, and PettingZoo's two forms."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from ...core.arguments import check_seed
from ...core.engine.engine import Engine, ObservationsAndMasks
from ...core.engine.level_pools import LevelPool
from ...core.engine.match import Match
from ...core.files.disk import PathLike
from ...core.files.replays import Replay
from ...core.files.snapshots import Snapshot
from .arguments import setup_changes
from .base import EnvBase, Info


class SingleGameBase(EnvBase):
    match: Match

    def get_state(self) -> Snapshot:
        """This moment of the game, random streams included."""
        return self.match.get_state()

    def set_state(
        self, state: Snapshot, reseed: int | None = None, redraw_hidden: bool | str | None = None
    ) -> None:
        """Returns to a moment.

        Args:
            state: From `get_state` or `Snapshot.load`.
            reseed: With a seed, the rolls still to come are new ones.
            redraw_hidden: Whether `reseed` also draws anew all that the seat cannot know. It does
                by default. A PettingZoo env does not, unless this names an agent.
        """
        self.match.set_state(state, reseed, redraw_hidden)
        self.display.cut()
        self._restored()

    def state_hash(self) -> str:
        """Equal for two games exactly when their states are equal."""
        return self.match.state_hash()

    def describe(self, seat: str | int | None = None) -> dict[str, Any]:
        """The game as plain JSON data: whole, or as one seat sees it."""
        return self.match.describe(seat)

    def save_replay(self, path: PathLike) -> None:
        """Writes the episode so far, for `playfield replay` or `playfield.Replay.load`."""
        players = self._lineup.named_pools if self._lineup else None
        Replay.of(self.match, players=players).save(path)

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing: make the env with a render_mode.")
            return None
        return self.display.follow(self.match, self.match.engine.seat)

    def close(self) -> None:
        self.display.close()

    def _repr_png_(self) -> bytes | None:
        """In a notebook, a picture of the game as it stands."""
        return self.display.png(self.match)

    @property
    def _engine(self) -> Engine:
        return self.match.engine

    def _set_pool(self, pool: LevelPool) -> None:
        self.match.set_pool(pool)

    def _restored(self) -> None:
        """Updates what the env remembers, after a state was set."""

    def _start(self, seed: int | None, options: Mapping[str, Any] | None) -> ObservationsAndMasks:
        """Resets the match. A bad seed or option leaves the game in progress as it was."""
        seed = None if seed is None else check_seed(seed)
        if changes := setup_changes(options):
            self._change(changes)
        self.display.cut()
        return self.match.reset(seed)

    def _results(self, seat: int) -> Info:
        """What an info gains as a seat ends. Until then, the score and milestones are 0."""
        return self.seat_report(0, seat) | self._level_info(0)
