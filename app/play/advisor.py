"""Asks any agent what it would do in a seat, without letting it act."""

import contextlib

import numpy as np

from ...agents.lookup import PRETRAINED, Agent, agent_names, find_player, load_policy
from ...agents.make_agent import HUMAN
from ...agents.networks.policy import TrainedPolicy
from ...core.engine.match import Match
from ...core.errors import InputError
from ...core.files.snapshots import Snapshot
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup, role_of
from ...envs.seating.policy import Assessment, Policy
from .local_match import LocalMatch


class Advisor:
    """Making one may load a network, so do it through `App.work`."""

    def __init__(
        self, name: str, agent: Agent, setup: Setup, seat: int, kind: ObservationKind = DEFAULT_KIND
    ) -> None:
        """`kind` is what the agent observes, unless it has a kind of its own."""
        self.name, self.seat = name, seat
        self._player = player = find_player(agent, setup, role_of(setup.plan.seats[seat]))
        self.is_bot = isinstance(player, str)
        self.kind = (player.observation_kind if isinstance(player, Policy) else None) or kind
        self.wins: bool | None = None  # whether its advice won, if `best` tried it
        self._head_sizes = setup.plan.choices

    @classmethod
    def best(cls, now: Snapshot, seat: int) -> "Advisor":
        """The pretrained agent if its advice wins from `now`, and then the bot if its advice does.

        Failing that, the one that scores more. One with a memory cannot advise, since it has not
        seen the game so far.
        """
        setup, bot = now.setup, now.setup.game.best_bot
        advisors = [cls(bot, bot, setup, seat)]
        if PRETRAINED in agent_names(setup.game):
            with contextlib.suppress(InputError):
                policy = load_policy(PRETRAINED, setup, role_of(setup.plan.seats[seat]))
                if isinstance(policy, TrainedPolicy) and not policy.network.has_memory:
                    advisors.insert(0, cls(PRETRAINED, policy, setup, seat))
        scores = {}
        for advisor in advisors:
            report = advisor._follow(now)
            advisor.wins = bool(report["won"]) if "won" in report else None
            if advisor.wins:
                return advisor
            scores[advisor] = report["score"]
        return max(advisors, key=scores.__getitem__)

    def _follow(self, now: Snapshot) -> dict[str, float]:
        """The seat's report, after taking all of this agent's advice. Bots play the other seats."""
        match = Match(now.setup)
        match.set_state(now)
        bot = now.setup.game.best_bot
        seats = range(len(match.playing))
        game = LocalMatch(match, [HUMAN if seat == self.seat else bot for seat in seats])
        while game.waited_for and (assessment := self.assess(match)):
            action = [int(head.argmax()) for head in self.heads(assessment.chances[0])]
            game.step({self.seat: action if action[1:] else action[0]})
        while match.playing[self.seat] and not game.waited_for:  # its side plays on without it
            game.step({})
        return match.report(self.seat)

    def assess(self, match: Match) -> Assessment | None:
        """One row. A bot is sure of its choice, and has no value. None if a policy does not say."""
        observations, masks = match.engine.observe_rows([0], [self.seat], self.kind)
        if isinstance(self._player, Policy):
            shown = self.kind.present(self.kind.layout(match.setup), observations, masks)
            return self._player.assess(shown, masks)
        if self._player == "random":
            shares = [head / max(1, head.sum()) for head in self.heads(masks[0].astype(float))]
            return Assessment(np.concatenate(shares)[None], None)
        return Assessment(self.certain(match.suggest(str(self._player), self.seat))[None], None)

    def heads(self, flat: np.ndarray) -> list[np.ndarray]:
        """Splits an array that is laid out like the mask."""
        return np.split(flat, np.cumsum(self._head_sizes)[:-1])

    def certain(self, action: np.ndarray) -> np.ndarray:
        """The chances, laid out like the mask, of an agent that is sure to take `action`."""
        pairs = zip(self._head_sizes, action, strict=True)
        return np.concatenate([np.arange(size) == value for size, value in pairs]).astype(float)
