"""What a game's `words` module is given, and what it gives back."""

import importlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...core.match import Match
from ..table import find_entry

Action = int | Sequence[int]  # a sequence has the heads of a MultiDiscrete


class Command(NamedTuple):
    """A legal command, or a family of them, such as `build KIND X Y`."""

    usage: str
    meaning: str = ""
    example: str | None = None  # for a family: one that is legal now

    @property
    def typed(self) -> str:
        return self.example or self.usage


class Situation:
    """What one seat knows at one moment. It is good until the game moves on."""

    def __init__(self, match: Match, seat: int, before: dict[str, Any] | None = None) -> None:
        self._match = match
        self._masks: dict[tuple[int, ...], np.ndarray] = {}
        self.seat = seat
        self.config: Any = match.setup.config
        self.view = match.describe(seat)
        self.before = before  # the view in which the last command was given

    @cached_property
    def mask(self) -> np.ndarray:
        """Flat, with the heads of a MultiDiscrete end to end."""
        return self._match.engine.observe_seats(self.seat, 1)[1][0, 0]

    @cached_property
    def picture(self) -> str:
        """The view as the `ansi` render mode draws it."""
        package = find_entry(self._match.setup.game.name).render_package
        return importlib.import_module(f"{package}.text").draw(self.view)

    def mask_after(self, *clicks: int) -> np.ndarray:
        """What would be legal after the first clicks of an order. They are tried on a copy."""
        if clicks not in self._masks:
            spare = self._spare
            spare.set_state(self._match.get_state())
            mask = self.mask
            for click in clicks:
                spare.actions[self.seat] = click
                mask = spare.step()[1]
            self._masks[clicks] = mask
        return self._masks[clicks]

    @cached_property
    def _spare(self) -> Match:
        return Match(self._match.setup, self.seat)


class Words(Protocol):
    """The module `envs/<game>/words.py`."""

    def rules(self, config: Any, seat: int, /) -> str:
        """A short statement of the rules, with the numbers of `config`."""
        ...

    def narrate(self, now: Situation, /) -> str:
        """The view in words. It is also called once the seat's game is over."""
        ...

    def commands(self, now: Situation, /) -> list[Command]:
        """What the seat may do now."""
        ...

    def parse(self, words: list[str], now: Situation, /) -> Sequence[Action]:
        """The actions, one a step, for a command of one or more lower-case words.

        Raises `InputError` with the reply if it cannot be read or cannot be done.
        """
        ...
