"""The networks of Stable-Baselines3, under its own names, so that they play without it.

So the base install plays and checks such a run. Through SB3 itself, that takes torch, seconds to
start, and several times as long for each call.
"""

import math
from itertools import pairwise

import numpy as np

from ...core.observe.layout import Layout
from .features import Features
from .layers import Convolution, Linear, Past, Slot
from .network import PIXELS, Network, Output
from .ops import NUMPY, Weights
from .recipe import DQN, NetworkRecipe

_NATURE_CNN = ((32, 8, 4), (64, 4, 2), (64, 3, 1))  # filters, size and stride
_NATURE_WIDTH = 512


class SB3Network(Network):
    """It runs only in NumPy. SB3 trains its own copy."""

    def __init__(self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> None:
        super().__init__(layout, choices, recipe)
        self._is_dqn, self.memory_size = recipe.kind == DQN, 2 * recipe.memory  # an LSTM's h and c
        self._convolutions: list[Convolution] = []
        width = self._add_nature_cnn() if list(layout) == [PIXELS] else layout.size
        if recipe.memory:
            for source, size in (("ih", width), ("hh", recipe.memory)):
                self.slots[f"lstm_actor.weight_{source}_l0"] = Slot((4 * recipe.memory, size))
                self.slots[f"lstm_actor.bias_{source}_l0"] = Slot((4 * recipe.memory,))
            width = recipe.memory
        sizes = [width, *recipe.hidden]
        if self._is_dqn:
            last = f"q_net.q_net.{2 * len(recipe.hidden)}"
            self._policy = self._mlp("q_net.q_net", sizes, last, sum(choices))
        else:
            self._policy = self._mlp("mlp_extractor.policy_net", sizes, "action_net", sum(choices))
        has_value = not self._is_dqn and not recipe.memory  # the app shows none with a memory
        self._value = (
            self._mlp("mlp_extractor.value_net", sizes, "value_net", 1) if has_value else []
        )

    def _add_nature_cnn(self) -> int:
        name = "q_net.features_extractor" if self._is_dqn else "features_extractor"
        shape = self.layout[PIXELS].shape
        for index, sizes in enumerate(_NATURE_CNN):
            own = f"{name}.cnn.{2 * index}"
            layer = Convolution(self.slots, own, shape, *sizes, padding=(0, 0))
            self._convolutions.append(layer)
            shape = layer.shape
        self._flatten = Linear(self.slots, f"{name}.linear.0", math.prod(shape), _NATURE_WIDTH)
        return _NATURE_WIDTH

    def _mlp(self, name: str, sizes: list[int], last: str, outputs: int) -> list[Linear]:
        pairs = enumerate(pairwise(sizes))
        layers = [Linear(self.slots, f"{name}.{2 * index}", *pair) for index, pair in pairs]
        return [*layers, Linear(self.slots, last, sizes[-1], outputs)]

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        hidden, state = self._encode(weights, features), None
        if past is not None:
            state = self._lstm(weights, hidden, past.state)
            hidden = state[:, : self.recipe.memory]
        logits = self._through(self._policy, weights, hidden)
        values = self._through(self._value, weights, hidden)[:, 0] if self._value else logits.max(1)
        return Output(logits, values, state=state)

    def _encode(self, weights: Weights, features: Features) -> np.ndarray:
        if not self._convolutions:
            return features.inputs
        hidden = NUMPY.floats(features.inputs).reshape(-1, *self.layout[PIXELS].shape) / 255
        for layer in self._convolutions:
            hidden = layer(weights, hidden)
        flat = hidden.transpose(0, 3, 1, 2).reshape(len(hidden), math.prod(hidden.shape[1:]))
        return NUMPY.relu(self._flatten(weights, flat))

    def _through(self, layers: list[Linear], weights: Weights, hidden: np.ndarray) -> np.ndarray:
        activation = NUMPY.relu if self._is_dqn else np.tanh
        for layer in layers[:-1]:
            hidden = activation(layer(weights, hidden))
        return layers[-1](weights, hidden)

    @staticmethod
    def _lstm(weights: Weights, inputs: np.ndarray, state: np.ndarray) -> np.ndarray:
        (hidden, cell), sigmoid = np.split(state, 2, 1), NUMPY.sigmoid
        gates = sum(
            NUMPY.linear(
                it, *(weights[f"lstm_actor.{kind}_{source}_l0"] for kind in ("weight", "bias"))
            )
            for source, it in (("ih", inputs), ("hh", hidden))
        )
        let_in, keep, new, let_out = np.split(np.asarray(gates), 4, 1)
        cell = sigmoid(keep) * cell + sigmoid(let_in) * np.tanh(new)
        return np.concatenate([sigmoid(let_out) * np.tanh(cell), cell], 1)
