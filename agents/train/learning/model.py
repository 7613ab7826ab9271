"""All that one learner trains: its network, its critic, and their weights on a device."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch

from ....core.engine.engine import Engine
from ....core.errors import InputError
from ...networks.features import Features
from ...networks.layers import Past, Slots
from ...networks.network import Network, Output
from ...networks.ops import Tensor, Weights
from ...networks.sampling import check_finite
from .critic import StateCritic
from .symmetry import GROUP, Symmetry
from .torch_ops import TorchOps


class Look(NamedTuple):
    """What the network makes of some seats, with a row for each."""

    envs: np.ndarray
    seats: np.ndarray
    features: Features
    masks: np.ndarray
    logits: np.ndarray
    values: np.ndarray
    memories: np.ndarray | None  # with this step in them, as are the notes
    notes: np.ndarray


class Model:
    def __init__(
        self,
        network: Network,
        critic: StateCritic | None,
        rng: np.random.Generator,
        symmetry: Symmetry | None = None,
    ) -> None:
        self.network, self.critic, self._symmetry = network, critic, symmetry
        self.slots = Slots(network.slots | (critic.slots if critic else {}))
        arrays = network.initial_weights(rng) | (critic.slots.initial(rng) if critic else {})
        for name, slot in network.slots.items():
            if symmetry and slot.learned:  # a mean of so many draws has less spread than one
                arrays[name] *= GROUP**0.5
        self.tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        self.move_to(torch.device("cpu"))
        self.tie(self.tensors)

    def tie(self, tensors: Mapping[str, torch.Tensor]) -> None:
        """Makes weights or gradients symmetric, if the network is to be."""
        if self._symmetry:
            self._symmetry.impose(self.ops, tensors)

    @torch.no_grad()
    def add_prior(self, logits: Sequence[float]) -> None:
        """Makes a new network lean toward some of the first actions."""
        bias = self.tensors.get("actor.bias")  # a user's network may have heads of its own
        most = sum(self.network.choices) if bias is None else len(bias)
        if len(logits) > most:
            raise InputError(f"ppo.prior has {len(logits)} numbers, and may have at most {most}.")
        if bias is not None:
            bias[: len(logits)] += torch.tensor(logits)

    def move_to(self, device: torch.device) -> None:
        self.ops = TorchOps(device)
        self.tensors = {
            name: tensor.detach().to(device).requires_grad_(self.slots[name].learned)
            for name, tensor in self.tensors.items()
        }

    def __call__(
        self, weights: Weights, features: Features, past: Past | None
    ) -> tuple[Output, Tensor]:
        """The network's output, and the values from which advantages are worked out."""
        output = self.network(weights, features, past)
        return output, self._values(weights, features, output)

    def look(
        self,
        weights: Weights,
        engine: Engine,
        envs: np.ndarray,
        seats: np.ndarray,
        memories: np.ndarray | None,
        notes: np.ndarray,
    ) -> Look:
        """Observes these seats, and runs on them. It adds to `notes`."""
        ops, (observations, masks) = weights.ops, engine.observe_rows(envs, seats)
        rows = observations.reshape(len(envs), -1)
        features, output = self.network.act(weights, rows, masks, memories, notes)
        if self.critic:
            self.critic.read(ops, features, engine, envs, seats)
        logits, values = map(ops.numpy, (output.logits, self._values(weights, features, output)))
        check_finite(logits, values)
        memories = None if memories is None else ops.numpy(output.state)
        return Look(envs, seats, features, masks, logits, values, memories, notes)

    def _values(self, weights: Weights, features: Features, output: Output) -> Tensor:
        return self.critic(weights, features, output) if self.critic else output.values

    def for_learning(self) -> Weights:
        return Weights(self.tensors, self.ops)

    def for_acting(self) -> Weights:
        """The present weights, with no gradients, in whichever library is quicker here."""
        if self.ops.is_cpu and self.network.is_quick_in_numpy:
            return Weights({name: self.ops.numpy(it) for name, it in self.tensors.items()})
        return Weights({name: it.detach() for name, it in self.tensors.items()}, self.ops)

    def arrays(self) -> dict[str, np.ndarray]:
        """A copy of every weight."""
        return {name: self.ops.numpy(tensor).copy() for name, tensor in self.tensors.items()}

    @torch.no_grad()
    def load(self, arrays: Mapping[str, np.ndarray]) -> None:
        for name, array in arrays.items():
            self.tensors[name].copy_(self.ops.array(array))

    @torch.no_grad()
    def adapt(self, features: Features, share: float) -> None:
        """Moves the standardisation of the inputs this share of the way to a sample's."""
        for part in filter(None, (self.network, self.critic)):
            part.adapt(self.for_learning(), features, share)
        self.tie(self.tensors)
