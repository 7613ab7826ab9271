"""Tracks: the fixed conditions under which published scores can be compared."""

from typing import Any, NamedTuple

from ...core.config import preset_names
from ...core.errors import InputError, check_choice
from ...core.files.setup_files import SetupFile
from ...core.game import Game
from ...core.registry import EXPERT, benchmark_of, find_entry
from ...core.setup import Setup
from ...envs.seating.opponents import HELD_OUT
from ..migrations import were_expert_rules

STANDARD = "standard"
TRACKS = (STANDARD, EXPERT)
TRACK_EPISODES = 1000
TEST = "test"  # the split that they are of

_EXPERT_VERSION = 2


class Track(NamedTuple):
    """One track of one task."""

    name: str
    preset: str
    hints: bool | None  # None leaves it to the agent
    version: int = 1
    earlier_rules: Setup | None = None  # of an earlier version, in place of the preset's

    @classmethod
    def of(cls, game: Game, name: str, preset: str | None = None) -> "Track":
        """A `preset` that is a task's own gives that task's track. Any other is passed over."""
        own = find_entry(game).task_for(preset, None).preset
        if check_choice("track", name, TRACKS) == STANDARD:
            return cls(name, own or benchmark_of(game), None)
        if not own and EXPERT not in preset_names(game.folder):
            raise InputError(f"{game.title} has no expert track: it has no preset {EXPERT!r}.")
        return cls(name, own or EXPERT, False, _EXPERT_VERSION)

    def in_version(self, version: int, stored: SetupFile) -> "Track":
        """This track as it was when a submission was made, which `stored` its rules."""
        if not 1 <= version <= self.version:
            raise InputError(f"The {self.name} track has no version {version}.")
        is_earlier = version < self.version and were_expert_rules(stored)
        rules = stored.to_setup("its rules") if is_earlier else None
        return self._replace(version=version, earlier_rules=rules)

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
