"""What a game's `words` module is given, and what it gives back."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ...core.engine.match import Match
from ...core.game import Game
from ...core.observe.kinds import DEFAULT_KIND
from ...core.registry import find_entry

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
    """What one seat knows at one moment. It is good until the game moves on.

    Attributes:
        view, before: `describe(seat)` now, and when the last command was given, or None.
        seat, config: The seat's index, and the game's config.
        hints, compact: Whether to work things out for the player, and whether to be brief.
    """

    def __init__(
        self,
        match: Match,
        seat: int,
        before: Any = None,
        compact: bool = False,
        earlier: "Situation | None" = None,
    ) -> None:
        """`earlier` hands on its spare copy of the game, which is slow to make."""
        self.state = match.get_state()
        self._match, self._masks = match, dict[tuple[int, ...], np.ndarray]()
        is_alike = earlier is not None and earlier.state.setup is match.setup
        self._spare: Match | None = earlier._spare if earlier and is_alike else None
        self._spare_clicks: Sequence[int] | None = None  # what leads from here to the spare
        self.seat = seat
        self.config: Any = match.setup.config
        self.hints = match.engine.kind.hints  # False: work nothing out for the player
        self.compact = compact
        self.view: Any = match.describe(seat)
        self.before = before  # the view in which the last command was given

    def is_of(self, match: Match) -> bool:
        """Whether `match` is still at this moment."""
        return match.setup is self.state.setup and match.get_state().data == self.state.data

    @cached_property
    def mask(self) -> np.ndarray:
        """Flat, with the heads of a MultiDiscrete end to end."""
        return mask_of(self._match, self.seat)

    @cached_property
    def picture(self) -> str:
        """The view as the `ansi` render mode draws it."""
        return _drawing(self.state.setup.game)(self.view)

    def mask_after(self, *clicks: int) -> np.ndarray:
        """What would be legal after the first clicks of an order. They are tried on a copy."""
        if not clicks:
            return self.mask
        if clicks not in self._masks:
            spare = self._copy_after(clicks[:-1])
            spare.actions[self.seat] = clicks[-1]
            self._masks[clicks], self._spare_clicks = spare.step()[1], clicks
        return self._masks[clicks]

    def views_after(self, clicks: Sequence[int], repeated: int) -> Iterator[Any]:
        """The view after `clicks`, then after each step of `repeated`, until the game ends.

        They are played on a copy, so this is for games of one seat. It shows the future: use it
        to find when a wait should stop, and never to tell the player anything.
        """
        spare = self._copy_after(clicks)
        yield spare.describe(self.seat)
        while not spare.ended:
            spare.actions[self.seat] = repeated
            spare.step_unseen()
            yield spare.describe(self.seat)

    def _copy_after(self, clicks: Sequence[int]) -> Match:
        spare = self._spare = self._spare or Match(self.state.setup, self.seat)
        if clicks != self._spare_clicks:
            spare.set_state(self.state)
            for click in clicks:
                spare.actions[self.seat] = click
                spare.step_unseen()
        self._spare_clicks = None  # the caller plays on
        return spare


@cache
def _drawing(game: Game) -> Callable[[Any], str]:
    return importlib.import_module(f"{find_entry(game).render_package}.text").draw


def mask_of(match: Match, seat: int) -> np.ndarray:
    return match.engine.observe_rows(0, seat, DEFAULT_KIND)[1]


class View(Protocol):
    """What a seat is told."""

    def narrate(self, now: Situation, /) -> str:
        """The view in words. It is also called once the seat's game is over."""
        ...

    def commands(self, now: Situation, /) -> list[Command]:
        """What the seat may do now."""
        ...


class Words(View, Protocol):
    """The module `envs/<game>/words.py`. These functions are optional:

    - `briefing(now)`: as in `Compact`. `narrate` and `commands` must then follow `now.compact`.
      A compact menu shows no meanings, so the briefing must explain the commands.
    - `rules_without_hints(config, seat)`, where `rules` names a hint.
    - `view_without_hints(view)`: what `now.view` and `now.picture` are made from, without hints.
    - `lost_turn(now)`: the actions of a seat that has lost its turn. The default is a random move.
    - `say(now, actions)`: a command for the first of a game's coming actions, and how many of
      them it stands for. The default looks among the listed commands.
    """

    def rules(self, config: Any, seat: int, /) -> str:
        """A short statement of the rules, with the numbers of `config`."""
        ...

    def parse(self, words: list[str], now: Situation, /) -> Sequence[Action]:
        """The actions, one a step, for a command of one or more lower-case words.

        Raises `InputError` with the reply if it cannot be read or cannot be done.
        """
        ...


class Compact(View, Protocol):
    """The same facts in fewer tokens: `words` if it has a briefing, or a module `compact`."""

    def briefing(self, now: Situation, /) -> str:
        """All that stays the same through an episode, such as the map. `narrate` leaves it out."""
        ...
