"""Takes gradient steps, with Adam alone or with Muon for the hidden matrices."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from ...networks.tensor_files import check_tensors, prefixed, under
from ..recipes import PpoRecipe
from ..workers.group import WorkerGroup
from .model import Model

_MOMENTUM = 0.9
_ADAMS_STEP = 0.2  # its usual root mean square. Muon's is scaled to it, so one rate suits both
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # from Jordan et al., 2024
_ITERATIONS = 4


def orthogonalised(matrix: Tensor) -> Tensor:
    """`matrix` with its singular values brought near 1.

    `torch.optim.Muon` does this in bfloat16, which is very slow on most CPUs.
    """
    if len(matrix) > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    (a, b, c), matrix = _NEWTON_SCHULZ, matrix / (matrix.norm() + 1e-12)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Optimizer:
    """Make it once `model` is on its device."""

    def __init__(self, model: Model, recipe: PpoRecipe) -> None:
        self._ops, self._most_norm = model.ops, recipe.max_grad_norm
        slots = {name: slot for name, slot in model.slots.items() if slot.learned}
        self._parameters = [model.tensors[name] for name in slots]
        # All gradients share one tensor, so that each is clipped and shared in one operation.
        sizes = [it.numel() for it in self._parameters]
        self._gradient = self._parameters[0].new_zeros(sum(sizes))
        self._gradients = [
            piece.view(it.shape)
            for piece, it in zip(self._gradient.split(sizes), self._parameters, strict=True)
        ]
        self._momenta = {
            index: torch.zeros_like(self._gradients[index])
            for index, slot in enumerate(slots.values())
            if slot.hidden and recipe.optimizer == "muon"
        }
        for index, parameter in enumerate(self._parameters):  # Adam passes over one with no `grad`
            parameter.grad = None if index in self._momenta else self._gradients[index]
        self._adam = torch.optim.Adam(self._parameters, eps=1e-5, fused=self._ops.is_cpu or None)

    def step(self, loss: Tensor, rate: float, group: WorkerGroup) -> None:
        gradients = torch.autograd.grad(loss, self._parameters, materialize_grads=True)
        with torch.no_grad():
            torch.cat([it.reshape(-1) for it in gradients], out=self._gradient)
            group.average(self._gradient)
            self._gradient *= (self._most_norm / (self._gradient.norm() + 1e-6)).clamp(max=1)
            for index, momentum in self._momenta.items():
                self._muon_step(self._parameters[index], self._gradients[index], momentum, rate)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()

    @staticmethod
    def _muon_step(parameter: Tensor, gradient: Tensor, momentum: Tensor, rate: float) -> None:
        momentum.lerp_(gradient, 1 - _MOMENTUM)
        direction = orthogonalised(gradient.lerp(momentum, _MOMENTUM).flatten(1))
        size = rate * _ADAMS_STEP * math.sqrt(max(direction.shape))
        parameter.sub_(direction.reshape(parameter.shape), alpha=size)

    def to_tensors(self) -> dict[str, np.ndarray]:
        momenta = {f"muon/{at}": self._ops.numpy(it).copy() for at, it in self._momenta.items()}
        return momenta | adam_tensors(self._adam)

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        """What `tensors` lacks starts afresh."""
        restore_adam(self._adam, tensors, source)
        for index, momentum in self._momenta.items():
            if (name := f"muon/{index}") in tensors:
                check_tensors({name: tensors[name]}, {name: tuple(momentum.shape)}, source)
                momentum.copy_(self._ops.array(tensors[name].astype(np.float32)))


def adam_tensors(adam: torch.optim.Optimizer) -> dict[str, np.ndarray]:
    tensors: dict[str, Tensor] = {}
    for index, state in adam.state_dict()["state"].items():
        tensors |= prefixed(f"adam/{index}", state)
    return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}


def restore_adam(
    adam: torch.optim.Optimizer, tensors: Mapping[str, np.ndarray], source: object
) -> None:
    saved = adam.state_dict()
    for index, parameter in enumerate(adam.param_groups[0]["params"]):
        if state := under(f"adam/{index}", tensors):
            shape = tuple(parameter.shape)  # the fused optimizer checks none
            check_tensors(state, {"step": (), "exp_avg": shape, "exp_avg_sq": shape}, source)
            saved["state"][index] = {name: torch.tensor(it).float() for name, it in state.items()}
    adam.load_state_dict(saved)
