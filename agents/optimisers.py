"""Muon for a network's hidden layers, and Adam for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from .networks import Network
from .weights import prefixed, under

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.775, 2.0315)  # drives every singular value toward 1
_ADAM_SIZE = 0.2  # of a typical Adam step, so that one learning rate serves both


class _Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal. Torch's own does that in bfloat16, which most CPUs emulate."""

    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            size = group["lr"] * _ADAM_SIZE * max(matrix.shape) ** 0.5
            matrix.sub_(_orthogonal(matrix.grad.lerp(momentum, _MOMENTUM)), alpha=size)


def _orthogonal(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    (a, b, c), matrix = _POLYNOMIAL, matrix / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=b, alpha=c), matrix, beta=a)
    return matrix


class Optimiser:
    """Both as one, with as much of torch's interface as SB3 uses."""

    def __init__(self, network: Network) -> None:
        hidden = network.hidden_matrices()
        import os

        if os.environ.get("ADAM"):
            hidden = []
        rest = [it for it in network.parameters() if not any(it is matrix for matrix in hidden)]
        self._parts = {"adam": torch.optim.Adam(rest, eps=1e-5, fused=True)} | (
            {"muon": _Muon(hidden)} if hidden else {}
        )

    @property
    def param_groups(self) -> list[dict[str, Any]]:
        return [group for part in self._parts.values() for group in part.param_groups]

    def zero_grad(self) -> None:
        for part in self._parts.values():
            part.zero_grad()

    def step(self) -> None:
        for part in self._parts.values():
            part.step()

    def to_tensors(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {}
        for name, part in self._parts.items():
            for index, state in part.state_dict()["state"].items():
                tensors |= prefixed(f"{name}/{index}", state)
        return tensors

    def restore(self, tensors: dict[str, Tensor]) -> None:
        for name, part in self._parts.items():
            saved = part.state_dict()
            for index in saved["param_groups"][0]["params"]:
                if state := under(f"{name}/{index}", tensors):
                    saved["state"][index] = state
            part.load_state_dict(saved)
