"""A centralised critic: a value that also sees the game's whole `state()`, as in MAPPO."""

from typing import Any

import numpy as np

from ....core.engine.engine import Engine
from ....core.errors import InputError
from ....core.setup import Setup
from ...networks.features import Features
from ...networks.layers import Linear, Slots, Trunk
from ...networks.network import Network, Output
from ...networks.ops import Items, Ops, Tensor, Weights

_STATE = "state()"  # its name among a sample's features


class StateCritic:
    """Only training uses it, so the checkpoint holds it and the weights file does not."""

    def __init__(self, setup: Setup, network: Network) -> None:
        if setup.plan.overview is None:
            raise InputError(
                f'ppo.critic = "state" needs a state(), and {setup.game.title} has none.'
            )
        hidden, self.slots = network.recipe.hidden, Slots()
        self._seats = np.eye(len(setup.plan.seats), dtype=np.float32)
        self.input_size = setup.plan.overview.size + len(self._seats)
        self._trunk = Trunk(self.slots, "state.trunk", self.input_size, hidden)
        self._seen = Linear(self.slots, "state.seen", network.context_size, hidden[0], gain=1.0)
        self._value = Linear(self.slots, "state.value", hidden[-1], 1, gain=0.1)

    def read(self, ops: Ops, features: Features, engine: Engine, envs: Any, seats: Any) -> None:
        """Adds the state of each row's game, and which seat it is, to `features`."""
        inputs = np.concatenate([engine.overview()[envs], self._seats[seats]], 1)
        features.items[_STATE] = Items(np.ones(len(envs), np.int64), seats, *ops.upload([inputs]))

    def __call__(self, weights: Weights, features: Features, output: Output) -> Tensor:
        """The values, from the state and from what the policy's network made of its own view."""
        state = weights.ops.floats(features.items[_STATE].inputs)
        hidden = self._trunk(weights, state, self._seen(weights, output.context))
        return self._value(weights, hidden)[:, 0]

    def adapt(self, weights: Weights, features: Features, share: float) -> None:
        self._trunk.adapt(weights, weights.ops.floats(features.items[_STATE].inputs), share)
