"""Keeps a network symmetric: if its view is mirrored or turned, so are its moves.

A square has eight symmetries, so each sample then teaches eight. The hidden units come in groups of
eight, which trade places under them (Cohen and Welling, 2016). That only ties weights together, so
the network stays an ordinary one, and play needs to know nothing of it.
"""

from collections.abc import Mapping

import numpy as np
import torch

from ....core.errors import InputError
from ....core.grids import Direction
from ...networks.mirrors import MIRRORS, MOVES, Swap, observation_swap, point_swap
from ...networks.network import Network, VectorNetwork
from .torch_ops import TorchOps

GROUP = 8

_UNITS = np.array([(x * a, y * b) for x, y in ((1, 2), (2, 1)) for a in (1, -1) for b in (1, -1)])


class Symmetry:
    def __init__(self, network: VectorNetwork) -> None:
        recipe = network.recipe
        if network.choices != (len(Direction),):
            raise InputError("ppo.symmetric is for a game whose actions are the four directions.")
        if any(width % GROUP for width in (*recipe.hidden, recipe.traits)):
            raise InputError(
                f"ppo.symmetric needs multiples of {GROUP} in network.hidden and network.traits."
            )
        if any(len(network.layout[it].shape) > 2 for it in recipe.entities):
            raise InputError("ppo.symmetric cannot read network.entities that have kinds of rows.")
        self._swaps = [_weight_swaps(network, mirror) for mirror in MIRRORS]

    @torch.no_grad()
    def impose(self, ops: TorchOps, tensors: Mapping[str, torch.Tensor]) -> None:
        """Makes each weight, or each gradient, the mean of those that it is tied to."""
        for swaps in self._swaps:
            for name in swaps.keys() & tensors.keys():
                flat, (sources, signs) = tensors[name].view(-1), swaps[name]
                flat.lerp_(ops.take(flat, sources) * ops.array(signs), 0.5)


def symmetry_of(network: Network) -> Symmetry | None:
    """None for a network that cannot be kept symmetric. `unused_keys` tells the user."""
    if isinstance(network, VectorNetwork) and network.recipe.is_plain:
        return Symmetry(network)
    return None


def _weight_swaps(network: VectorNetwork, mirror: np.ndarray) -> dict[str, Swap]:
    """For each of the network's arrays, as a flat vector."""
    layout, seen = network.layout, observation_swap(network.layout, mirror)
    inputs = {"trunk": seen.within(network.reader.places)}
    for name in network.recipe.entities:
        inputs[f"entities.{name}"] = seen.within(layout.take(np.arange(layout.size), name)[0])
    outputs = {"actor": point_swap(MOVES, mirror), "critic": Swap(np.zeros(1, int), np.ones(1))}
    swaps = {}
    for name, slot in network.slots.items():
        layer, _, kind = name.rpartition(".")
        units = [point_swap(_UNITS, mirror, size // GROUP) for size in slot.shape]
        if not slot.learned:  # the mean or the variance of some inputs
            sources, signs = inputs[layer]
            signs = signs if kind == "mean" else abs(signs)
        elif kind == "bias":
            sources, signs = outputs.get(layer, units[0])
        else:
            rows = outputs.get(layer, units[0])
            columns = inputs.get(layer.removesuffix(".first"), units[1])
            sources = rows.sources[:, None] * slot.shape[1] + columns.sources
            signs = np.outer(rows.signs, columns.signs)
        swaps[name] = Swap(sources.ravel(), signs.ravel().astype(np.float32))
    return swaps
