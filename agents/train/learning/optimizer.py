"""Takes gradient steps, with Adam alone or with Muon for the hidden matrices."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor

from ...networks.layers import Slots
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


class Muon(torch.optim.Adam):
    """Muon for the parameters whose indexes are in `hidden`, and Adam for the rest."""

    def __init__(
        self, parameters: Iterable[Tensor], lr: float = 1e-3, hidden: Sequence[int] = ()
    ) -> None:
        parameters = list(parameters)
        super().__init__(parameters, lr, eps=1e-5, fused=parameters[0].is_cpu or None)
        # A group's keys are saved with the optimizer. Adam would take `state` for its own.
        self.param_groups[0]["momenta"] = {at: torch.zeros_like(parameters[at]) for at in hidden}

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        group = self.param_groups[0]
        for index, momentum in group["momenta"].items():
            parameter = group["params"][index]
            gradient, parameter.grad = parameter.grad, None  # so that Adam passes over it
            if gradient is not None:
                momentum = group["momenta"][index] = momentum.to(gradient.device)
                momentum.lerp_(gradient, 1 - _MOMENTUM)
                direction = orthogonalised(gradient.lerp(momentum, _MOMENTUM).flatten(1))
                size = group["lr"] * _ADAMS_STEP * math.sqrt(max(direction.shape))
                parameter.sub_(direction.reshape(parameter.shape), alpha=size)
        super().step()


def hidden_matrices(slots: Slots, optimizer: str) -> list[int]:
    """Which of the learned arrays Muon trains, under this `ppo.optimizer`."""
    learned = [slot for slot in slots.values() if slot.learned]
    return [at for at, slot in enumerate(learned) if slot.hidden and optimizer == "muon"]


class Optimizer:
    """Make it once `model` is on its device."""

    def __init__(self, model: Model, recipe: PpoRecipe) -> None:
        self._most_norm, self._tie = recipe.max_grad_norm, model.tie
        self._names = [name for name, slot in model.slots.items() if slot.learned]
        self._parameters = [model.tensors[name] for name in self._names]
        # All gradients share one tensor, so that each is clipped and shared in one operation.
        sizes = [it.numel() for it in self._parameters]
        self._gradient = self._parameters[0].new_zeros(sum(sizes))
        self._gradients = [
            piece.view(it.shape)
            for piece, it in zip(self._gradient.split(sizes), self._parameters, strict=True)
        ]
        self._muon = Muon(self._parameters, hidden=hidden_matrices(model.slots, recipe.optimizer))

    def step(self, loss: Tensor, rate: float, group: WorkerGroup) -> None:
        gradients = torch.autograd.grad(loss, self._parameters, materialize_grads=True)
        with torch.no_grad():
            torch.cat([it.reshape(-1) for it in gradients], out=self._gradient)
            group.average(self._gradient)
            self._tie(dict(zip(self._names, self._gradients, strict=True)))
            self._gradient *= (self._most_norm / (self._gradient.norm() + 1e-6)).clamp(max=1)
        for parameter, gradient in zip(self._parameters, self._gradients, strict=True):
            parameter.grad = gradient
        self._muon.param_groups[0]["lr"] = rate
        self._muon.step()

    def to_tensors(self) -> dict[str, np.ndarray]:
        return optimizer_tensors(self._muon)

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        restore_optimizer(self._muon, tensors, source)


def optimizer_tensors(adam: torch.optim.Optimizer) -> dict[str, np.ndarray]:
    """The state of an `Adam` or a `Muon`."""
    tensors = {f"muon/{at}": it for at, it in adam.param_groups[0].get("momenta", {}).items()}
    for index, state in adam.state_dict()["state"].items():
        tensors |= prefixed(f"adam/{index}", state)
    return {name: tensor.cpu().numpy().copy() for name, tensor in tensors.items()}


def restore_optimizer(
    adam: torch.optim.Optimizer, tensors: Mapping[str, np.ndarray], source: object
) -> None:
    """What `tensors` lacks starts afresh."""
    saved = adam.state_dict()
    for index, parameter in enumerate(adam.param_groups[0]["params"]):
        if state := under(f"adam/{index}", tensors):
            shape = tuple(parameter.shape)  # the fused optimizer checks none
            check_tensors(state, {"step": (), "exp_avg": shape, "exp_avg_sq": shape}, source)
            saved["state"][index] = {name: torch.tensor(it).float() for name, it in state.items()}
    adam.load_state_dict(saved)
    for index, momentum in adam.param_groups[0].get("momenta", {}).items():
        if (name := f"muon/{index}") in tensors:
            check_tensors({name: tensors[name]}, {name: tuple(momentum.shape)}, source)
            momentum.copy_(torch.tensor(tensors[name]))
