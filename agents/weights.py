"""Weights files, and the policy that one holds."""

import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from ..core.config import validate
from ..core.errors import InputError
from ..core.observations import DEFAULT_KIND, ObservationKind
from ..core.setup import Setup
from ..envs.adapters.policies import Assessment, Policy, Request
from .networks import Network, build_network, draw, plan_for
from .policies import check_role
from .recipes import NetworkRecipe
from .runs import trained_kind
from .tensor_files import check_tensors, prefixed, read_tensors, under, write_tensors

_LEAST_TEMPERATURE = 1e-4  # stands for 0: the likeliest action


def _stored_name(name: str) -> str:
    """A tensor's name in files, which keep the layers' first names."""
    return name.replace(".encoder.", ".traits.").replace(".query.", ".tastes.")


def tensors_of(network: Network) -> dict[str, Tensor]:
    """The network's tensors, by the names that they have in files."""
    return {_stored_name(name): tensor for name, tensor in network.state_dict().items()}


def fill_network(network: Network, tensors: Mapping[str, Tensor], source: object) -> None:
    """The reverse of `tensors_of`. An error names `source`."""
    shapes = {name: tuple(tensor.shape) for name, tensor in tensors_of(network).items()}
    check_tensors(tensors, shapes, source)
    state = {name: tensors[_stored_name(name)].float() for name in network.state_dict()}
    if any((tensor < 0).any() for name, tensor in state.items() if name.endswith(".variance")):
        raise InputError(f"{source} is damaged: it holds a negative variance.")
    network.load_state_dict(state, assign=next(network.parameters()).is_meta)


class _About(BaseModel):
    game: str
    game_version: int
    observation: list[tuple[str, list[int]]]  # the name and shape of each part
    choices: list[int]
    networks: dict[str, NetworkRecipe] = Field(min_length=1)  # by role
    observation_kind: dict[str, Any] | None = None  # from version 2


def _about(setup: Setup, networks: dict[str, NetworkRecipe], kind: ObservationKind) -> _About:
    return _About(
        game=setup.game.name,
        game_version=setup.game.version,
        observation=[(name, list(part.shape)) for name, part in kind.layout(setup).items()],
        choices=list(setup.plan.choices),
        networks=networks,
        observation_kind=None if kind == DEFAULT_KIND else kind.to_plain(),
    )


def _tensors_by_role(networks: Mapping[str, Network]) -> dict[str, Tensor]:
    tensors: dict[str, Tensor] = {}
    for role, network in networks.items():
        tensors |= prefixed(role, tensors_of(network))
    return tensors


def save_weights(
    path: Path, setup: Setup, networks: Mapping[str, Network], kind: ObservationKind = DEFAULT_KIND
) -> None:
    """One file with each role's network, and all that is needed to rebuild and check them."""
    about = _about(setup, {role: network.recipe for role, network in networks.items()}, kind)
    plain, version = about.model_dump(mode="json", exclude_none=True), 1 + (kind != DEFAULT_KIND)
    write_tensors(path, "weights", _tensors_by_role(networks), plain, version)


def holds_networks(path: Path, networks: Mapping[str, Network]) -> bool:
    """Whether `path` is a whole weights file of just these networks."""
    try:
        stored, ours = read_tensors(path, "weights")[0], _tensors_by_role(networks)
    except InputError:
        return False
    return stored.keys() == ours.keys() and all(stored[it].equal(ours[it]) for it in ours)


def _read_weights(path: Path, setup: Setup) -> tuple[dict[str, Tensor], _About, ObservationKind]:
    tensors, plain = read_tensors(path, "weights")
    about = validate(_About, plain, path)
    _check_game(about, setup, path)
    kind = trained_kind(ObservationKind.from_plain(about.observation_kind, path))
    _check_spaces(about, _about(setup, about.networks, kind), path)
    return tensors, about, kind


def trained_roles(path: Path, setup: Setup) -> list[str]:
    """The roles for which the file holds a network."""
    return [check_role(setup, role) for role in _read_weights(path, setup)[1].networks]


def load_trained(path: Path, setup: Setup, role: str | None) -> "TrainedPolicy":
    """The policy for `role`, which may be None if the file holds only one."""
    tensors, about, kind = _read_weights(path, setup)
    trained = " and ".join(about.networks)
    if role is None and len(about.networks) > 1:
        raise InputError(f"{path} holds a network for each of {trained}. Say which role it plays.")
    role = role or next(iter(about.networks))
    if role not in about.networks:
        raise InputError(f"{path} was trained to play {trained}, not {role}.")
    with torch.device("meta"):  # allocates nothing, and leaves the user's random stream alone
        network = build_network(plan_for(setup, kind), about.networks[role])
    fill_network(network, under(role, tensors), path)
    return TrainedPolicy(network, kind, path)


def _check_game(about: _About, setup: Setup, path: Path) -> None:
    game = setup.game
    if about.game != game.name:
        raise InputError(f"{path} was trained on {about.game}, not {game.name}.")
    if about.game_version != game.version:
        raise InputError(
            f"{path} was trained on version {about.game_version} of {game.name}, "
            f"and this Playfield has version {game.version}."
        )


def _check_spaces(theirs: _About, ours: _About, path: Path) -> None:
    if (theirs.observation, theirs.choices) != (ours.observation, ours.choices):
        then, now = ({**dict(it.observation), "actions": it.choices} for it in (theirs, ours))
        changes = [
            f"{name} was {then.get(name)} and is {now.get(name)}"
            for name in then | now
            if then.get(name) != now.get(name)
        ]
        raise InputError(
            f"{path} was trained on other spaces: {', '.join(changes) or 'the order differs'}. "
            "Use the preset and config that it was trained with."
        )


class TrainedPolicy(Policy):
    """A network that plays. It is always shown the kind of observation that it was trained on."""

    def __init__(
        self, network: Network, kind: ObservationKind = DEFAULT_KIND, source: object = "The network"
    ) -> None:
        self.network, self.observation_kind, self._source = network, kind, source

    def __call__(
        self, observations: np.ndarray, masks: np.ndarray, seeds: np.ndarray | None = None
    ) -> np.ndarray:
        """Draws an action for each row: int64 (rows,), or (rows, heads) for several heads.

        Args:
            observations: float32 (rows, size), or uint8 (rows, height, width, 3) for pixels.
            masks: (rows, width), not zero where an action is legal.
            seeds: int64 (rows,), for the draws. By default, a hash of each observation.
        """
        rows = self._as_rows(observations)
        if seeds is None:
            seeds = np.array([zlib.crc32(row) for row in rows], np.int64)
        heads, _ = self._run(rows, masks)
        actions = draw(heads, torch.from_numpy(_chances(seeds, len(heads)))).numpy()
        return actions if len(heads) > 1 else actions[:, 0]

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        return self(observations, masks)

    def act_on(self, request: Request) -> Any:
        return self(*request.observe(self.observation_kind), request.seeds)

    def assess(self, observations: Any, masks: np.ndarray) -> Assessment:
        """The chances are those of play. The values are in the scaled rewards of training."""
        heads, values = self._run(self._as_rows(observations), masks)
        return Assessment(torch.cat(heads, 1).exp().numpy(), values.numpy())

    def _as_rows(self, observations: np.ndarray) -> np.ndarray:
        rows = np.require(observations, self.network.input_dtype, ["C", "W"])
        size = math.prod(rows.shape[1:])
        if size != self.network.observation_size:  # compiled code would read past the end
            raise InputError(
                f"{self._source} was trained on {self.observation_kind}, with "
                f"{self.network.observation_size:,} numbers in each observation, and was given "
                f"an array of shape {rows.shape}."
            )
        return rows.reshape(len(rows), size)

    @torch.inference_mode()
    def _run(self, rows: np.ndarray, masks: np.ndarray) -> tuple[list[Tensor], Tensor]:
        network, legal = self.network, torch.from_numpy(np.not_equal(masks, 0))
        if legal.shape != (wanted := (len(rows), sum(network.choices))):
            raise InputError(f"The masks must have the shape {wanted}, not {tuple(legal.shape)}.")
        features = network.extract_features(torch.from_numpy(rows), legal)
        heads, values = network(
            features, legal, max(network.recipe.temperature, _LEAST_TEMPERATURE)
        )
        network.check_finite(values, *heads, source=self._source)
        return heads, values


def _chances(seeds: np.ndarray, heads: int) -> np.ndarray:
    """A number in [0, 1) for each row and head: SplitMix64, as in `core.streams`, over arrays."""
    steps = np.arange(1, heads + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = seeds.astype(np.uint64)[:, None] + steps
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return (bits >> 40).astype(np.float32) / (1 << 24)
