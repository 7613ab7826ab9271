"""A match with a person or an agent in each seat."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from ..agents.players import HUMAN, make_agent
from ..core.match import Match
from ..core.replays import Replay
from ..core.setup import Setup
from ..envs.table import find_entry
from ..render.scene import Action, View

SEED_DIGITS = 6  # of a seed that the app draws, so that it can be noted down and typed again


def new_seed() -> int:
    return secrets.randbelow(10**SEED_DIGITS)


def view_of(match: Match, seat: int | None) -> View:
    """What the picture shows of `match` to `seat`, or with None to an onlooker."""
    if len(match.playing) == 1:
        return match.describe(0)
    if find_entry(match.setup.game.name).open_board:
        return match.describe(None) | {"focus": seat}
    return match.describe(seat)


class LocalMatch:
    """Making one may compile the game and load networks, so do it through `App.work`."""

    def __init__(self, match: Match, players: Sequence[str]) -> None:
        self.match = match
        self.people = [seat for seat, name in enumerate(players) if name == HUMAN]
        self._agents = {
            seat: make_agent(name, self, seat) for seat, name in enumerate(players) if name != HUMAN
        }
        self._observations: Any = match.observe()[0]
        self._choose()  # compiles the bots now, and not in the first frame
        self.view()

    @classmethod
    def deal(cls, setup: Setup, seed: int, players: Sequence[str]) -> "LocalMatch":
        match = Match(setup)
        match.reset(seed)
        return cls(match, players)

    @property
    def waited_for(self) -> list[int]:
        """The people who are still in the game."""
        return [seat for seat in self.people if self.match.playing[seat]]

    def view(self) -> View:
        return view_of(self.match, self.people[0] if len(self.people) == 1 else None)

    def step(self, actions: Mapping[int, Action], ticks: int | None = None) -> None:
        """`actions` are the people's, by seat. With no `ticks`, the step is an agent's."""
        match = self.match
        match.ticks = match.setup.plan.ticks if ticks is None else ticks
        match.engine.actions[:] = 0
        for seat, action in {**self._choose(), **actions}.items():
            match.engine.actions[0, seat] = match.engine.checked(action, ())
        self._observations = match.step()[0]

    def play_out(self) -> Replay:
        """The whole game, where agents have every seat."""
        while not self.match.ended:
            self.step({})
        return Replay.of(self.match)

    def _choose(self) -> dict[int, Any]:
        playing = (seat for seat in self._agents if self.match.playing[seat])
        return {seat: self._agents[seat](self._observations[seat]) for seat in playing}
