"""Asks any agent what it would do in a seat, without letting it act."""

import contextlib

import numpy as np

from ...agents.lookup import PRETRAINED, Agent, agent_names, find_player, load_policy
from ...agents.networks.policy import TrainedPolicy
from ...core.engine.match import Match
from ...core.errors import InputError
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup, role_of
from ...envs.seating.policy import Assessment, Policy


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
        self._head_sizes = setup.plan.choices

    @classmethod
    def best(cls, setup: Setup, seat: int) -> "Advisor":
        """The pretrained agent if it can play here, and otherwise the bot.

        One with a memory cannot advise, since it has not seen the game so far.
        """
        if PRETRAINED in agent_names(setup.game):
            with contextlib.suppress(InputError):
                policy = load_policy(PRETRAINED, setup, role_of(setup.plan.seats[seat]))
                if isinstance(policy, TrainedPolicy) and not policy.network.memory_size:
                    return cls(PRETRAINED, policy, setup, seat)
        return cls(setup.game.best_bot, setup.game.best_bot, setup, seat)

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
