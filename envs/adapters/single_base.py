"""What every env of one game offers beside its library's own interface."""

from collections.abc import Mapping
from typing import Any

import gymnasium

from ...core.engine import check_seed
from ...core.files import PathLike
from ...core.layout import Layout
from ...core.match import Match
from ...core.replays import Replay
from ...core.snapshots import Snapshot
from .display import Display


class SingleGameBase:
    match: Match
    display: Display
    render_mode: str | None

    @property
    def layout(self) -> Layout:
        """Names the slices of an observation, and their shapes."""
        return self.match.setup.plan.layout

    def get_state(self) -> Snapshot:
        """This moment of the game, random streams included."""
        return self.match.get_state()

    def set_state(self, state: Snapshot, reseed: int | None = None) -> None:
        """Returns to a moment. With `reseed`, the rolls still to come are new ones."""
        self.match.set_state(state, reseed)
        self.display.cut()
        self._restored()

    def state_hash(self) -> str:
        return self.match.state_hash()

    def describe(self, seat: str | int | None = None) -> dict[str, Any]:
        """The game as plain JSON data: whole, or as one seat sees it."""
        return self.match.describe(seat)

    def save_replay(self, path: PathLike) -> None:
        """Writes the episode so far, for `playfield replay` or `playfield.Replay.load`."""
        Replay.of(self.match).save(path)

    def render(self) -> Any:
        if self.render_mode is None:
            gymnasium.logger.warn("render() does nothing: make the env with a render_mode.")
            return None
        return self.display.follow(self.match, self.match.engine.seat)

    def close(self) -> None:
        self.display.close()

    def _restored(self) -> None:
        """Brings whatever the adapter remembers in line with a state that was just set."""

    def _start(self, seed: int | None, options: Mapping[str, Any] | None) -> tuple[Any, Any]:
        """Resets the match. A bad seed or level leaves the game in progress as it was."""
        seed = None if seed is None else check_seed(seed)
        if options and "level" in options:
            pool = self.match.engine.pool
            self.match.set_pool(pool.with_setup(pool.setup.with_level(options["level"])))
        self.display.cut()
        return self.match.reset(seed)
