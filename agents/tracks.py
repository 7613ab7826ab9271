"""Tracks: the fixed conditions under which published scores can be compared."""

from typing import Any, NamedTuple

from ..core.config import preset_names
from ..core.errors import InputError, check_choice
from ..core.game import Game
from ..envs.table import find_entry

STANDARD, EXPERT = "standard", "expert"
TRACKS = (STANDARD, EXPERT)
TRACK_EPISODES = 1000


class Track(NamedTuple):
    """One track of one game."""

    name: str
    preset: str | None
    hints: bool | None  # None leaves it to the agent

    @classmethod
    def of(cls, game: Game, name: str) -> "Track":
        if check_choice("track", name, TRACKS) == STANDARD:
            return cls(name, find_entry(game).benchmark, None)
        if EXPERT not in preset_names(game.folder):
            raise InputError(f"{game.title} has no expert track: it has no preset {EXPERT!r}.")
        return cls(name, EXPERT, False)

    def opponents(self, game: Game, role: str) -> list[str]:
        """The pool for the other seats. On the expert track, training must not meet them."""
        tasks = (task for task in find_entry(game).tasks if task.role in (None, role))
        held_out = next((task.held_out for task in tasks), ()) if self.name == EXPERT else ()
        return list(held_out or game.styles[:1])

    def refuse_changes(self, **given: Any) -> None:
        """`given` are options that a track fixes. Each must be None, or what the track has."""
        fixed = {"preset": self.preset, "hints": self.hints}
        for name, value in given.items():
            if value is None or value == fixed.get(name) or (name, self.hints) == ("hints", None):
                continue
            raise InputError(f"The {self.name} track fixes `{name}`. Leave out one or the other.")
