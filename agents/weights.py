"""Weights files, which are safetensors and never pickles, and the policy that one holds."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from ..core.config import validate
from ..core.errors import InputError
from ..core.files import write_atomically
from ..core.setup import Setup
from ..envs.adapters.policies import DrawingPolicy
from .networks import Network, build_network, draw
from .policies import check_role
from .recipes import NetworkRecipe

FORMAT_VERSION = 1

_COLDEST = 1e-4  # stands for a temperature of 0: the likeliest action


def write_tensors(path: Path, kind: str, tensors: dict[str, Tensor], about: dict[str, Any]) -> None:
    header = {"format": f"playfield-{kind}", "version": str(FORMAT_VERSION)}
    content = safetensors.torch.save(tensors, {**header, "about": json.dumps(about)})
    write_atomically(path, content)


def read_tensors(path: Path, kind: str) -> tuple[dict[str, Tensor], Any]:
    """The tensors of a file of this `kind`, and the JSON data that was written with them."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = file.metadata() or {}
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        about = json.loads(header.get("about", "null"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (safetensors.SafetensorError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not a safetensors file: {error}.") from None
    if header.get("format") != f"playfield-{kind}":
        raise InputError(f"{path} is not a Playfield {kind} file.")
    if header.get("version") != str(FORMAT_VERSION):
        raise InputError(
            f"{path} has format version {header.get('version')}, and this Playfield reads version "
            f"{FORMAT_VERSION}. A newer Playfield may read it."
        )
    return tensors, about


def prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}/{name}": tensor for name, tensor in tensors.items()}


def under(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Undoes `prefixed`."""
    start = f"{prefix}/"
    return {name.removeprefix(start): tensors[name] for name in tensors if name.startswith(start)}


def fill_network(network: Network, tensors: Mapping[str, Tensor], source: object) -> None:
    shapes = {name: tensor.shape for name, tensor in network.state_dict().items()}
    if shapes != {name: tensor.shape for name, tensor in tensors.items()}:
        raise InputError(f"{source} is damaged: its tensors do not fit the network it describes.")
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(f"{source} is damaged: it holds numbers that are not finite.")
    network.load_state_dict(tensors, assign=next(network.parameters()).is_meta)


class _About(BaseModel):
    game: str
    game_version: int
    observation: list[tuple[str, list[int]]]
    choices: list[int]
    networks: dict[str, NetworkRecipe] = Field(min_length=1)  # by role


def _about(setup: Setup, networks: dict[str, NetworkRecipe]) -> _About:
    return _About(
        game=setup.game.name,
        game_version=setup.game.version,
        observation=[(name, list(part.shape)) for name, part in setup.plan.layout.items()],
        choices=list(setup.plan.choices),
        networks=networks,
    )


def save_weights(path: Path, setup: Setup, networks: Mapping[str, Network]) -> None:
    """One file with each role's network, and all that is needed to rebuild and check them."""
    tensors: dict[str, Tensor] = {}
    for role, network in networks.items():
        tensors |= prefixed(role, network.state_dict())
    about = _about(setup, {role: network.recipe for role, network in networks.items()})
    write_tensors(path, "weights", tensors, about.model_dump(mode="json"))


def _read_weights(path: Path, setup: Setup) -> tuple[dict[str, Tensor], _About]:
    tensors, plain = read_tensors(path, "weights")
    about = validate(_About, plain, path)
    _check_fit(about, _about(setup, about.networks), path)
    return tensors, about


def trained_roles(path: Path, setup: Setup) -> list[str]:
    return [check_role(setup, role) for role in _read_weights(path, setup)[1].networks]


def load_trained(path: Path, setup: Setup, role: str | None) -> "TrainedPolicy":
    tensors, about = _read_weights(path, setup)
    trained = " and ".join(about.networks)
    if role is None and len(about.networks) > 1:
        raise InputError(f"{path} holds a network for each of {trained}. Say which role it plays.")
    role = role or next(iter(about.networks))
    if role not in about.networks:
        raise InputError(f"{path} was trained to play {trained}, not {role}.")
    with torch.device("meta"):  # allocates nothing, and leaves the user's random stream alone
        network = build_network(setup.plan, about.networks[role])
    fill_network(network, {name: t.float() for name, t in under(role, tensors).items()}, path)
    return TrainedPolicy(network)


def _check_fit(theirs: _About, ours: _About, path: Path) -> None:
    if theirs.game != ours.game:
        raise InputError(f"{path} was trained on {theirs.game}, not {ours.game}.")
    if theirs.game_version != ours.game_version:
        raise InputError(
            f"{path} was trained on version {theirs.game_version} of {ours.game}, "
            f"and this Playfield has version {ours.game_version}."
        )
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


class TrainedPolicy(DrawingPolicy):
    def __init__(self, network: Network) -> None:
        self.network = network

    def __call__(
        self, observations: np.ndarray, masks: np.ndarray, seeds: np.ndarray | None = None
    ) -> np.ndarray:
        observations = np.require(observations, np.float32, ["C", "W"])
        if seeds is None:
            seeds = np.array([zlib.crc32(row) for row in observations], np.int64)
        with torch.inference_mode():
            legal = torch.from_numpy(np.not_equal(masks, 0))
            percept = self.network.perceive(torch.from_numpy(observations), legal)
            heads, _ = self.network(percept, legal, max(self.network.recipe.temperature, _COLDEST))
            actions = draw(heads, torch.from_numpy(_chances(seeds, len(heads)))).numpy()
        return actions if len(heads) > 1 else actions[:, 0]


def _chances(seeds: np.ndarray, heads: int) -> np.ndarray:
    """A number in [0, 1) for each row and head: SplitMix64, as in `core.streams`, over arrays."""
    steps = np.arange(1, heads + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = seeds.astype(np.uint64)[:, None] + steps
    bits = (bits ^ bits >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> 27) * np.uint64(0x94D049BB133111EB)
    return (bits >> 40).astype(np.float32) / (1 << 24)
