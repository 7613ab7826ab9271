"""Playfield's networks as ordinary torch modules, for a trainer of your own."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.observe.kinds import INT8_SCALE
from ...core.setup import role_of
from ..networks.features import Features
from ..networks.network import Network, Output
from ..networks.ops import Weights
from ..networks.weights import network_for, trained_kind
from ..train.learning.model import Model
from ..train.learning.optimizer import Muon, hidden_matrices
from ..train.learning.torch_ops import TorchOps
from ..train.recipe_files import load_recipe
from ..train.recipes import RoleRecipe

MASKED = -1e8  # the logit of an illegal action. With -inf, an entropy would be NaN

_STANDARDISING_SAMPLE = 512
_LEAST_SHARE = 0.012  # of a sample in the scale, which must follow the policy as it changes


class BoardEncoder(nn.Module):
    """Convolutions that keep the board's size, so that each cell can score its own action.

    It takes (rows, planes, height, width), and gives (rows, filters, height, width).

    Args:
        planes: How many the board has.
        filters: The width of each 3 x 3 layer.
        dilations: One for each layer. A larger one sees further, at the same cost.
    """

    def __init__(self, planes: int, filters: int = 16, dilations: Sequence[int] = (1, 2)) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Conv2d(filters if index else planes, filters, 3, padding=it, dilation=it)
            for index, it in enumerate(dilations)
        )

    def forward(self, boards: Tensor) -> Tensor:
        hidden = boards.contiguous(memory_format=torch.channels_last)  # twice as fast on a CPU
        for index, layer in enumerate(self.layers):
            hidden = (layer(hidden) + hidden if index else layer(hidden)).relu()
        return hidden


class EntityEncoder(nn.Module):
    """Encodes each entity of a table with the same weights, and pools them.

    It takes (rows, entities, columns), and gives (rows, width). The order of the entities does not
    matter, and those that are all zeros do not count.
    """

    def __init__(self, columns: int, width: int = 32) -> None:
        super().__init__()
        self.layer = nn.Linear(columns, width)

    def forward(self, tables: Tensor) -> Tensor:
        present = tables.ne(0).any(-1, keepdim=True)
        total = (self.layer(tables).relu() * present).sum(-2)
        return total / present.sum(-2).clamp(min=1).sqrt()  # tells both how many and what kind


class NetworkModule(nn.Module):
    """Holds the weights of one of our networks as parameters."""

    def __init__(self, network: Network, prior: Sequence[float], optimizer: str) -> None:
        super().__init__()
        model = Model(network, None, np.random.default_rng(int(torch.randint(1 << 62, ()))))
        model.add_prior(prior)
        self.network, self.hidden = network, hidden_matrices(network.slots, optimizer)
        self._names = {name: name.replace(".", "/") for name in network.slots}
        for name, tensor in model.tensors.items():
            if network.slots[name].learned:
                self.register_parameter(self._names[name], nn.Parameter(tensor.detach()))
            else:
                self.register_buffer(self._names[name], tensor)
        self.adaptations: Tensor
        self.register_buffer("adaptations", torch.zeros(()))

    @property
    def ops(self) -> TorchOps:
        return TorchOps(self.adaptations.device)

    @property
    def weights(self) -> Weights:
        tensors = {name: getattr(self, it) for name, it in self._names.items()}
        return Weights(tensors, self.ops)

    def run(self, observations: Any, masks: np.ndarray) -> Output:
        weights = self.weights
        return self.network(weights, self._read(observations, masks).map(weights.ops.array))

    @torch.no_grad()
    def standardise(self, observations: Any, masks: Any) -> None:
        """Fits the scale of the inputs to these. Call it after each update, with some of its rows.

        Without it, the network learns more slowly.
        """
        self.adaptations += 1
        weights, rows = self.weights, torch.randint(len(masks), (_STANDARDISING_SAMPLE,)).numpy()
        features = self._read(observations[rows], self.legal(masks[rows], len(rows)))
        share = max(1 / int(self.adaptations), _LEAST_SHARE)
        self.network.adapt(weights, features.map(weights.ops.array), share)

    def legal(self, masks: Any, rows: int) -> np.ndarray:
        """As the compiled code takes them. Without `masks`, every action is legal."""
        shape = rows, sum(self.network.choices)
        if masks is None:
            return np.ones(shape, np.int8)
        legal = np.not_equal(_in_numpy(masks), 0, order="C").view(np.int8)
        if legal.size != shape[0] * shape[1]:
            raise InputError(f"The masks must have the shape {shape}, not {legal.shape}.")
        return legal.reshape(shape)

    def _read(self, observations: Any, masks: np.ndarray) -> Features:
        network, given = self.network, _in_numpy(observations)
        if given.size != len(masks) * network.layout.size:
            raise InputError(
                f"This network takes rows of {network.layout.size:,} numbers, and was given an "
                f"array of shape {given.shape}."
            )
        rows = given * np.float32(1 / INT8_SCALE) if given.dtype == np.int8 else given
        rows = np.require(rows, network.input_dtype, ["C", "W"])
        return network.read(rows.reshape(len(masks), network.layout.size), masks)


class ActorCritic(NetworkModule):
    """The network that `playfield train` would train on this env, with its boards and entities.

    `logits, values = network(observations, masks)` takes arrays or tensors, with a row for each
    seat. An illegal action gets a very low logit.

    Args:
        env: Any Playfield env whose observation is a vector or a picture.
    """

    def __init__(self, env: Any) -> None:
        engine, recipe = engine_of(env), tuned_recipe(env)
        network = network_for(engine.setup, trained_kind(engine.kind), recipe.network)
        super().__init__(network, recipe.ppo.prior_logits(network.choices), recipe.ppo.optimizer)

    def forward(self, observations: Any, masks: Any = None) -> tuple[Tensor, Tensor]:
        legal = self.legal(masks, len(observations))
        logits, values, *_ = self.run(observations, legal)
        return logits.masked_fill(torch.as_tensor(legal == 0, device=logits.device), MASKED), values

    def optimizer(self, learning_rate: float) -> torch.optim.Optimizer:
        """The one that `playfield train` would use: Adam, or Muon where that learns faster."""
        return Muon(self.parameters(), learning_rate, self.hidden)


def engine_of(env: Any) -> Engine:
    """Of a Playfield env under any wrappers, or of the first env in one of SB3's `VecEnv`s."""
    inner: Any = getattr(env, "unwrapped", env)
    if hasattr(inner, "has_attr") and not hasattr(inner, "engine") and inner.has_attr("match"):
        return inner.get_attr("match", 0)[0].engine
    engine = getattr(getattr(inner, "match", inner), "engine", None)
    if not isinstance(engine, Engine):
        raise InputError(f"This needs a Playfield env, not {env!r:.60}.")
    return engine


def tuned_recipe(env: Any, algo: str | None = None) -> RoleRecipe:
    """The game's own, for the env's observation and role."""
    engine, role = engine_of(env), getattr(getattr(env, "unwrapped", env), "role", None)
    role = role or role_of(engine.setup.plan.seats[engine.seat or 0])
    return load_recipe(engine.setup, trained_kind(engine.kind), algo=algo).for_role(role)


def _in_numpy(array: Any) -> np.ndarray:
    return array.detach().cpu().numpy() if isinstance(array, Tensor) else np.asarray(array)
