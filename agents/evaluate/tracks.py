"""Tracks: the fixed conditions under which published scores can be compared."""

from typing import Any, NamedTuple

from ...core.config import preset_names
from ...core.errors import InputError, check_choice
from ...core.game import Game
from ...core.registry import EXPERT, benchmark_of, find_entry
from ...core.setup import Setup
from ...envs.seating.opponents import HELD_OUT

STANDARD = "standard"
TRACKS = (STANDARD, EXPERT)
TRACK_EPISODES = 1000
TEST = "test"  # the split that they are of


class Track(NamedTuple):
    """One track of one task."""

    name: str
    preset: str
    hints: bool | None  # None leaves it to the agent
    version: int = 1

    @classmethod
    def of(cls, game: Game, name: str, preset: str | None = None) -> "Track":
        """A `preset` that is a task's own gives that task's track. Any other is passed over."""
        own = find_entry(game).task_for(preset, None).preset
        if check_choice("track", name, TRACKS) == STANDARD:
            return cls(name, own or benchmark_of(game), None)
        if not own and EXPERT not in preset_names(game.folder):
            raise InputError(f"{game.title} has no expert track: it has no preset {EXPERT!r}.")
        return cls(name, own or EXPERT, False)

    def in_version(self, version: int, stored: Setup) -> "Track":
        """This track as it was when a submission was made under the rules `stored`."""
        if version != self.version:
            raise InputError(f"The {self.name} track has no version {version}.")
        return self

    @property
    def opponents(self) -> str | None:
        """As `opponents=`. None is the bot, which a task with nobody held out gets too."""
        return HELD_OUT if self.name == EXPERT else None

    def refuse_changes(self, **given: Any) -> None:
        """`given` are options that a track fixes. Each must be None, or what the track has."""
        fixed = {"preset": self.preset, "hints": self.hints, "opponents": self.opponents}
        for name, value in given.items():
            if value is None or value == fixed.get(name) or (name, self.hints) == ("hints", None):
                continue
            raise InputError(f"The {self.name} track fixes `{name}`. Leave out one or the other.")
