"""Weights files: a network for each role, with all that is needed to rebuild and check it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import numpy as np
from pydantic import BaseModel, Field

from ...core.config import validate
from ...core.errors import InputError, import_part
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup
from ...envs.seating.roles import check_role
from ..train.recipes import OWN, NetworkRecipe, SB3Algo
from .network import ConvolutionalNetwork, Network, VectorNetwork
from .ops import Weights
from .policy import TrainedPolicy
from .sb3_networks import SB3Network
from .tensor_files import check_tensors, prefixed, read_tensors, under, write_tensors

_VERSION_1_KEYS = {"kind", "hidden", "cell_reach", "rows", "traits", "temperature"}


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


def trained_kind(kind: ObservationKind) -> ObservationKind:
    """What a network is shown. `masked` and `dict` hold the same numbers as the vector."""
    return ObservationKind("pixels" if kind.pixels else "vector", kind.hints)


def _tensors_by_role(policies: Mapping[str, TrainedPolicy]) -> dict[str, np.ndarray]:
    tensors: dict[str, np.ndarray] = {}
    for role, policy in policies.items():
        tensors |= prefixed(role, {name: np.float32(it) for name, it in policy.weights.items()})
    return tensors


def save_weights(path: Path, setup: Setup, policies: Mapping[str, TrainedPolicy]) -> None:
    """One file with each role's policy. It has version 1 unless it needs what version 2 added."""
    kind = next(iter(policies.values())).observation_kind or DEFAULT_KIND
    recipes = {role: policy.network.recipe for role, policy in policies.items()}
    plain = _about(setup, recipes, kind).model_dump(mode="json", exclude_none=True)
    is_first = kind == DEFAULT_KIND and all(
        it.kind in ("mlp", "cells")
        and it.model_dump(exclude_defaults=True).keys() <= _VERSION_1_KEYS
        for it in recipes.values()
    )
    if is_first:
        for role, recipe in recipes.items():
            plain["networks"][role] = recipe.model_dump(mode="json", include=_VERSION_1_KEYS)
    write_tensors(path, "weights", _tensors_by_role(policies), plain, 1 if is_first else 2)


def holds_policies(path: Path, policies: Mapping[str, TrainedPolicy]) -> bool:
    """Whether `path` is a whole weights file of just these policies."""
    try:
        stored, ours = read_tensors(path, "weights")[0], _tensors_by_role(policies)
    except InputError:
        return False
    return stored.keys() == ours.keys() and all(np.array_equal(stored[it], ours[it]) for it in ours)


def _read_weights(
    path: Path, setup: Setup
) -> tuple[dict[str, np.ndarray], _About, ObservationKind]:
    tensors, plain = read_tensors(path, "weights")
    about = validate(_About, plain, path)
    _check_game(about, setup, path)
    kind = trained_kind(ObservationKind.from_plain(about.observation_kind, path))
    _check_spaces(about, _about(setup, about.networks, kind), path)
    return tensors, about, kind


def trained_roles(path: Path, setup: Setup) -> list[str]:
    """The roles for which the file holds a network."""
    return [check_role(setup, role) for role in _read_weights(path, setup)[1].networks]


def load_trained(path: Path, setup: Setup, role: str | None, module: Any = None) -> TrainedPolicy:
    """The policy for `role`, which may be None if the file holds only one.

    `module` is the user's torch network, if one was trained.
    """
    tensors, about, kind = _read_weights(path, setup)
    trained = " and ".join(about.networks)
    if role is None and len(about.networks) > 1:
        raise InputError(f"{path} holds a network for each of {trained}. Say which role it plays.")
    role = role or next(iter(about.networks))
    if role not in about.networks:
        raise InputError(f"{path} was trained to play {trained}, not {role}.")
    network = network_for(setup, kind, about.networks[role], module)
    arrays = checked_weights(under(role, tensors), network.slots.shapes, path)
    if isinstance(network, VectorNetwork):
        # In 64 bits, the machine's rounding is far too small to change a draw. So a score
        # can be repeated on another machine.
        arrays = {name: array.astype(np.float64) for name, array in arrays.items()}
    return TrainedPolicy(network, Weights(arrays), kind, path)


def network_for(
    setup: Setup, kind: ObservationKind, recipe: NetworkRecipe, module: Any = None
) -> Network:
    """The network of `recipe`, or the one around the user's torch `module`."""
    parts = kind.layout(setup), setup.plan.choices, recipe
    if recipe.kind == OWN and module is None:
        raise InputError(
            "This run has a torch network of your own, which no file holds. Give it as `network=` "
            "to `playfield.train` or `playfield.load_agent`."
        )
    if recipe.kind == OWN:
        return import_part("agents.train.learning.own_network").OwnNetwork(*parts, module)
    if module is not None:
        raise InputError(f'The network of this run is our "{recipe.kind}". Leave out `network`.')
    if recipe.kind in get_args(SB3Algo):
        return SB3Network(*parts)
    if kind.pixels != (recipe.kind == "cnn"):
        raise InputError(
            'network.kind = "cnn" and --observation pixels go together, and here the kind is '
            f'"{recipe.kind}" and the observation is {"pixels" if kind.pixels else "a vector"}.'
        )
    return (ConvolutionalNetwork if kind.pixels else VectorNetwork)(*parts)


def checked_weights(
    tensors: Mapping[str, np.ndarray], shapes: Mapping[str, tuple[int, ...]], source: object
) -> dict[str, np.ndarray]:
    """A file's `tensors` as float32, if they are sound and have these names and shapes."""
    check_tensors(tensors, shapes, source)
    if any((it < 0).any() for name, it in tensors.items() if name.endswith(".variance")):
        raise InputError(f"{source} is damaged: it holds a negative variance.")
    return {name: tensors[name].astype(np.float32) for name in shapes}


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
    """A table that every network only pools, or ignores, may have any number of rows."""
    networks = theirs.networks.values()
    pooled = set.intersection(*({*it.entities, *it.ignored} - {*it.rows} for it in networks))
    then, now = (
        [(name, shape[name in pooled :]) for name, shape in it.observation] for it in (theirs, ours)
    )
    if (then, theirs.choices) != (now, ours.choices):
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
