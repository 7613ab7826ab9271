"""A model of Stable-Baselines3 as an agent."""

import inspect
import zipfile
import zlib
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.save_util import load_from_zip_file

from ...core.errors import InputError
from ...core.observe.kinds import DTYPES, ObservationKind
from ...core.setup import Setup
from ...envs.adapters.spaces import action_space, observation_space
from ...envs.seating.policy import Policy, Request


class SB3Agent(Policy):
    """It calls `predict` as a user's own loop would, with the masks and a memory for each seat."""

    def __init__(self, model: Any, setup: Setup) -> None:
        """`model` is an algorithm, or its `policy`."""
        self._policy = policy = getattr(model, "policy", model)
        self._normaliser = model.get_vec_normalize_env() if model is not policy else None
        self._takes_masks = "action_masks" in inspect.signature(policy.predict).parameters
        self._memories: dict[int, tuple[np.ndarray, ...]] = {}  # by id
        fitting = _kinds_that_fit(policy.observation_space, setup)
        if not fitting or policy.action_space != action_space(setup.plan):
            raise InputError(
                f"This model was trained on other spaces than those of {setup.game.title} under "
                "these rules. Use the preset and config that it was trained with, and no wrapper "
                "that changes the observation."
            )
        self._kind = fitting[0]
        # A picture has the same shape with hints and without, so then the caller must say which.
        only = fitting[0] if len(fitting) == 1 else None
        self.observation_kind = getattr(policy, "kind", only)

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        if isinstance(observations, dict):  # `make_sb3` adds "_" to a name that torch has taken
            names = self._policy.observation_space
            observations = {it: observations[it.removesuffix("_")] for it in names}
        if self._normaliser:
            observations = self._normaliser.normalize_obs(observations)
        given = {"action_masks": masks} if self._takes_masks else {}
        actions, states = self._policy.predict(observations, self._recall(ids), starts, **given)
        for row, seat in enumerate(ids.tolist() if states else ()):
            self._memories[seat] = tuple(it[:, row] for it in states)
        return actions

    def act_on(self, request: Request) -> Any:
        kind = self.observation_kind or replace(self._kind, hints=request.kind.hints)
        # SB3 draws from torch's global generator. So a score repeats, and a training is not upset.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(zlib.crc32(request.seeds.tobytes()))
            return self.act(*request.observe(kind), request.ids, request.starts)

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._memories.pop(finished, None)

    def _recall(self, ids: np.ndarray) -> tuple[np.ndarray, ...] | None:
        """An LSTM's states. A new seat's may be anything, since SB3 clears it at a start."""
        if not self._memories:
            return None
        filler = next(iter(self._memories.values()))
        known = [self._memories.get(it, filler) for it in ids.tolist()]
        return tuple(np.stack(it, 1) for it in zip(*known, strict=True))


def load_policy(path: Path) -> Any:
    """The policy in a file from `model.save`. SB3 unpickles it, which can run code."""
    if not zipfile.is_zipfile(path):
        raise InputError(f"{path} is not a model that Stable-Baselines3 saved.")
    data, tensors, _ = load_from_zip_file(path, device="cpu")
    if not data or "policy" not in tensors:
        raise InputError(f"{path} is not a model that Stable-Baselines3 saved.")
    given = data["observation_space"], data["action_space"], lambda _: 0.0
    policy = data["policy_class"](*given, **data["policy_kwargs"])
    policy.load_state_dict(tensors["policy"])
    return policy


def has_same_arrays(theirs: spaces.Space[Any], ours: spaces.Space[Any]) -> bool:
    """SB3 puts a picture's channels first, and `make_sb3` renames some parts."""
    return _arrays_of(theirs) == _arrays_of(ours)


def _arrays_of(space: spaces.Space[Any]) -> Any:
    if isinstance(space, spaces.Dict):
        return {name.removesuffix("_"): _arrays_of(it) for name, it in space.items()}
    return sorted(space.shape or ()), space.dtype


def _kinds_that_fit(space: spaces.Space[Any], setup: Setup) -> list[ObservationKind]:
    game, with_hints = setup.game, [True, *[False] * (setup.game.unassisted is not None)]
    vectors = product(("vector", "masked", "dict"), with_hints, DTYPES)
    kinds = [ObservationKind(*it) for it in vectors]
    kinds += [ObservationKind("pixels", it) for it in with_hints if game.pixels]
    return [it for it in kinds if has_same_arrays(space, observation_space(setup, it))]
