"""The opponents that a role trains against: fixed ones, itself, and its earlier selves."""

import copy
from collections.abc import Mapping, Sequence

from torch import Tensor

from ..core.setup import Setup
from ..envs.adapters.seating import Player
from .lineups import Cast, default_opponents
from .networks import Network
from .policies import find_player
from .recipes import PAST, SELF, OpponentsRecipe
from .weights import TrainedPolicy, fill_network, prefixed, under


class SelfPlayPool:
    """One role's network, with a ring of frozen copies of what it was."""

    def __init__(self, network: Network, recipe: OpponentsRecipe) -> None:
        self.network, self._every = network, recipe.past_every
        self.present = TrainedPolicy(network)
        self.past = [TrainedPolicy(copy.deepcopy(network)) for _ in range(recipe.past_selves)]

    def age(self, updates: int) -> None:
        """Every so many updates, a copy of the network takes the place of the oldest copy."""
        if updates % self._every == 0:
            oldest = self.past[updates // self._every % len(self.past)]
            oldest.network.load_state_dict(self.network.state_dict())

    def to_tensors(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for index, policy in enumerate(self.past):
            tensors |= prefixed(f"past/{index}", policy.network.state_dict())
        return tensors

    def restore(self, tensors: dict[str, Tensor], source: object) -> None:
        for index, policy in enumerate(self.past):
            fill_network(policy.network, under(f"past/{index}", tensors), source)


def training_cast(
    setup: Setup, role: str, names: Sequence[str], self_play_pools: Mapping[str, SelfPlayPool]
) -> Cast:
    """`role`'s seats are left to the learner. Each name is as likely as another for the rest.

    `self` and `past` mean the other seat's own role, and are passed over if it is not trained.
    """

    def pool(other: str) -> list[Player]:
        self_play = self_play_pools.get(other)
        copies = len(self_play.past) if self_play else 1  # gives each name the weight of all `past`
        players: list[Player] = []
        for name in names:
            if name not in (SELF, PAST):
                players += [find_player(name, setup, other)] * copies
            elif self_play and name == PAST:
                players += self_play.past
            elif self_play:
                players += [None if other == role else self_play.present] * copies
        return players or [*default_opponents(setup)]

    return Cast.around(None, setup, role, pool)
