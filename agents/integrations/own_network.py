"""A user's own torch network, in the place of one of ours."""

import copy
from typing import Any

import numpy as np
import torch
from torch import nn

from ...core.errors import InputError
from ...core.observe.layout import Layout
from ..networks.features import Features
from ..networks.layers import Past, Slot
from ..networks.network import PIXELS, Network, Output
from ..networks.ops import NUMPY, Tensor, Weights
from ..networks.recipe import OWN_PREFIX, NetworkRecipe


class OwnNetwork(Network):
    """`module` returns features, to which we add the heads, or else `(logits, values)`.

    It is called with our copy of its weights, so the user's module is never changed. It always
    runs in `eval()` mode: PPO needs the same output when it acts and when it learns.
    """

    is_quick_in_numpy = False

    def __init__(
        self, layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe, module: Any
    ) -> None:
        super().__init__(layout, choices, recipe)
        if not isinstance(module, nn.Module):
            raise InputError(f"network must be a torch.nn.Module, not {module!r:.60}.")
        self._module = copy.deepcopy(module).cpu().float().eval()
        for part in self._module.modules():
            if isinstance(part, nn.RNNBase):  # on a GPU, it gives no gradients in `eval()` mode
                part.train().dropout = 0.0
        given = self._try_module()
        self._has_heads = isinstance(given, tuple)
        tensors = [*self._module.named_parameters(), *self._module.named_buffers()]
        self._own = {OWN_PREFIX + name: it for name, it in tensors}
        for name, tensor in self._own.items():
            array = _as_array(tensor)
            constant = None if tensor.requires_grad else array
            self.slots[name] = Slot(array.shape, learned=tensor.requires_grad, constant=constant)
        self.context_size = 1 if self._has_heads else given.shape[1]
        if not self._has_heads:
            self._add_heads(self.context_size, sum(choices))
        elif recipe.memory:
            raise InputError(
                "With memory, your network must return features, not (logits, values)."
            )

    def _try_module(self) -> Any:
        blank = self._as_given(NUMPY, np.zeros((2, self.layout.size), self.input_dtype))
        takes = f"float32 observations of shape (rows, {', '.join(map(str, blank.shape[1:]))})"
        try:
            given = self._module(blank)
        except (RuntimeError, TypeError, ValueError, IndexError, AssertionError) as error:
            raise InputError(f"Your network must take {takes}. It raised: {error}") from error
        outputs = given if isinstance(given, tuple) else (given,)
        shapes = [tuple(getattr(it, "shape", ())) for it in outputs]
        width = sum(self.choices)
        is_features = not isinstance(given, tuple) and len(shapes[0]) == 2 and shapes[0][0] == 2
        if not is_features and shapes not in ([(2, width), (2,)], [(2, width), (2, 1)]):
            raise InputError(
                f"Your network must return features (rows, N), or logits (rows, {width}) and "
                f"values (rows,). For 2 rows it returned the shapes {shapes}."
            )
        return given

    def initial_weights(self, rng: np.random.Generator) -> dict[str, np.ndarray]:
        own = {name: _as_array(tensor) for name, tensor in self._own.items()}
        return super().initial_weights(rng) | own

    def __call__(self, weights: Weights, features: Features, past: Past | None = None) -> Output:
        if not self._has_heads:
            return super().__call__(weights, features, past)
        logits, values = self._encode(weights, features)
        return Output(logits, values.reshape(-1), values.reshape(-1, 1))

    def _encode(self, weights: Weights, features: Features) -> Any:
        inputs = self._as_given(weights.ops, features.inputs)
        tensors = {}
        for name, own in self._own.items():
            tensor = torch.as_tensor(weights[name])
            tensor = torch.view_as_complex(tensor).to(own.dtype) if own.is_complex() else tensor
            tensors[name.removeprefix(OWN_PREFIX)] = tensor
        outputs = torch.func.functional_call(self._module, tensors, inputs)
        if isinstance(features.inputs, torch.Tensor):
            return outputs
        return tuple(it.numpy() for it in outputs) if self._has_heads else outputs.numpy()

    def _as_given(self, ops: Any, inputs: Tensor) -> torch.Tensor:
        """Vectors are (rows, size). Pictures are (rows, 3, height, width), from 0 to 1."""
        floats = torch.as_tensor(ops.floats(inputs))
        if list(self.layout) != [PIXELS]:
            return floats
        return floats.reshape(-1, *self.layout[PIXELS].shape).permute(0, 3, 1, 2) / 255


def _as_array(tensor: torch.Tensor) -> np.ndarray:
    """A copy. A complex number becomes two floats, which a file and an optimizer can take."""
    tensor = tensor.detach()
    return (torch.view_as_real(tensor) if tensor.is_complex() else tensor).numpy().copy()
