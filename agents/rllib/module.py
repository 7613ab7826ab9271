"""Playfield's networks as an RLlib module."""

# pyright: reportMissingImports=false

from typing import Any

import torch
from ray.rllib.core.columns import Columns
from ray.rllib.core.distribution.torch.torch_distribution import TorchMultiCategorical
from ray.rllib.core.rl_module.apis import ValueFunctionAPI
from ray.rllib.core.rl_module.torch import TorchRLModule
from torch import Tensor

from ..networks import build_network, plan_for


class MaskedModule(TorchRLModule, ValueFunctionAPI):
    def setup(self) -> None:
        given = self.model_config
        self.network = build_network(plan_for(given["setup"], given["kind"]), given["recipe"])
        if len(self.network.choices) > 1:
            self.action_dist_cls = TorchMultiCategorical.get_partial_dist_cls(
                input_lens=self.network.choices
            )

    def _run(self, batch: dict[str, Any]) -> tuple[list[Tensor], Tensor]:
        seen, width = batch[Columns.OBS], sum(self.network.choices)
        legal = seen[:, -width:] > 0
        return self.network(self.network.extract_features(seen[:, :-width], legal), legal)

    def _forward(self, batch: dict[str, Any], **_: Any) -> dict[str, Tensor]:
        return {Columns.ACTION_DIST_INPUTS: torch.cat(self._run(batch)[0], 1)}

    def _forward_train(self, batch: dict[str, Any], **_: Any) -> dict[str, Tensor]:
        heads, values = self._run(batch)
        return {Columns.ACTION_DIST_INPUTS: torch.cat(heads, 1), Columns.EMBEDDINGS: values}

    def compute_values(self, batch: dict[str, Any], embeddings: Tensor | None = None) -> Tensor:
        return self._run(batch)[1] if embeddings is None else embeddings
