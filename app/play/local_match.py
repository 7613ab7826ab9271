"""A match with a person or an agent in each seat."""

import secrets
from collections.abc import Mapping, Sequence

from ...agents.lookup import Agent, find_players
from ...agents.make_agent import HUMAN
from ...agents.networks.policy import TrainedPolicy
from ...core.engine.match import Match
from ...core.files.replays import Replay
from ...core.registry import find_entry
from ...core.setup import Setup
from ...envs.seating.seating import Seating, has_move
from ...render.scene import Action, View

SEED_DIGITS = 6  # of a seed that the app draws, so that it can be noted down and typed again


def new_seed() -> int:
    return secrets.randbelow(10**SEED_DIGITS)


def view_of(match: Match, seat: int | None) -> View:
    """What the picture shows of `match` to `seat`, or with None to an onlooker."""
    if len(match.playing) == 1:
        return match.describe(0)
    if find_entry(match.setup.game).open_board:
        return match.describe(None) | {"focus": seat}
    return match.describe(seat)


class LocalMatch:
    """Making one may compile the game and load networks, so do it through `App.work`."""

    def __init__(self, match: Match, players: Sequence[Agent]) -> None:
        """`players` has `HUMAN` or an agent for each seat."""
        self.match = match
        self.people = [seat for seat, it in enumerate(players) if it == HUMAN]
        agents = [None if it == HUMAN else it for it in players]
        self.players = find_players(agents, match.setup)
        self._seating = Seating(match.engine, [[it] for it in self.players])
        match.engine.choose()  # compiles the bots now, and not in the first frame
        for seat, player in enumerate(self.players):
            if isinstance(player, TrainedPolicy):
                player.warm_up(match.engine, seat)
        self.view()

    @classmethod
    def deal(cls, setup: Setup, seed: int, players: Sequence[Agent]) -> "LocalMatch":
        match = Match(setup)
        match.reset(seed)
        return cls(match, players)

    @property
    def waited_for(self) -> list[int]:
        """The people who are still in the game."""
        return [seat for seat in self.people if has_move(self.match.engine, 0, seat)]

    def view(self) -> View:
        return view_of(self.match, self.people[0] if len(self.people) == 1 else None)

    def step(self, actions: Mapping[int, Action], ticks: int | None = None) -> None:
        """`actions` are the people's, by seat. With no `ticks`, the step is an agent's."""
        match, engine = self.match, self.match.engine
        match.ticks = match.setup.plan.ticks if ticks is None else ticks
        for seat in self.people:
            engine.actions[0, seat] = engine.checked(actions[seat], ()) if seat in actions else 0
        self._seating.act(engine)
        match.step_unseen()
        if match.ended:
            self._seating.finish()

    def take_back(self, steps: int) -> None:
        """Undoes the last steps, by playing the others again."""
        match, replay = self.match, Replay.of(self.match)
        if isinstance(replay.origin, int):
            match.reset(replay.origin)
        else:
            match.set_state(replay.origin)
        for index in range(len(replay.steps) - steps):
            replay.apply(match, index)

    def play_out(self) -> Replay:
        """The whole game, where agents have every seat."""
        while not self.match.ended:
            self.step({})
        return Replay.of(self.match)
