"""The opponents that a role trains against: fixed ones, itself, and its earlier selves."""

import copy
from collections.abc import Mapping, Sequence

from torch import Tensor

from ..core.observations import ObservationKind
from ..core.setup import Setup
from ..envs.adapters.seating import Player
from .lineups import Cast, default_opponents
from .networks import Network
from .policies import find_player
from .recipes import PAST, SELF, OpponentsRecipe
from .tensor_files import prefixed, under
from .weights import TrainedPolicy, fill_network, tensors_of

Selves = Mapping[str, Sequence[Player]]  # who plays for the names `self` and `past`


class SelfPlayPool:
    """One role's network, with a ring of frozen copies of what it was."""

    def __init__(self, network: Network, recipe: OpponentsRecipe, kind: ObservationKind) -> None:
        self.network, self._every = network, recipe.past_every
        self.present = TrainedPolicy(network, kind)
        self.past = [TrainedPolicy(copy.deepcopy(network), kind) for _ in range(recipe.past_selves)]

    def refresh(self, updates: int) -> None:
        """Every so many updates, a copy of the network takes the place of the oldest copy."""
        if updates % self._every == 0:
            oldest = self.past[updates // self._every % len(self.past)]
            oldest.network.load_state_dict(self.network.state_dict())

    def to_tensors(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for index, policy in enumerate(self.past):
            tensors |= prefixed(f"past/{index}", tensors_of(policy.network))
        return tensors

    def restore(self, tensors: dict[str, Tensor], source: object) -> None:
        for index, policy in enumerate(self.past):
            fill_network(policy.network, under(f"past/{index}", tensors), source)


def training_cast(
    setup: Setup, role: str, names: Sequence[str], selves: Mapping[str, Selves]
) -> Cast:
    """`role`'s seats are left to the learner. Each name is as likely as another for the rest.

    `selves` has an item for each role that is trained. In another role's seats, `self` and `past`
    are passed over.
    """

    def pool(other: str) -> list[Player]:
        own = selves.get(other, {})
        size = len(own[PAST]) if own else 1  # each name gets as many places as `past` needs
        players: list[Player] = []
        for name in names:
            if name not in (SELF, PAST):
                players += [find_player(name, setup, other)] * size
            elif own:
                players += [*own[name]] * (size // len(own[name]))
        return players or [*default_opponents(setup)]

    return Cast.around(None, setup, role, pool)
