"""Weights files: a network for each role, with all that is needed to rebuild and check it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import numpy as np
from pydantic import BaseModel, Field

from ...core.config import validate
from ...core.errors import InputError, import_part
from ...core.files.disk import PathLike, read_table
from ...core.files.documents import MAX_BYTES
from ...core.files.setup_files import SetupFile
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.observe.layout import Layout
from ...core.setup import Setup
from ...envs.seating.roles import check_role
from ..migrations import steps_in, with_all_buffers
from .layers import Slots
from .network import PIXELS, Network, VectorNetwork
from .ops import Weights
from .pictures import ConvolutionalNetwork
from .policy import TrainedPolicy
from .recipe import OWN, OWN_PREFIX, NetworkRecipe, SB3Algo
from .sb3_networks import SB3Network
from .tensor_files import check_tensors, prefixed, read_tensors, under, write_tensors
from .training import CHECKPOINT, RUN_FILE, WEIGHTS, Training, describe_run
from .windows import WindowNetwork


class _About(BaseModel):
    game: str
    game_version: int
    observation: list[tuple[str, list[int]]]  # the name and shape of each part
    choices: list[int]
    networks: dict[str, NetworkRecipe] = Field(min_length=1)  # by role
    observation_kind: dict[str, Any] | None = None  # None is the default
    training: Training | None = None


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
        constants = policy.network.slots.constants
        tensors |= prefixed(
            role,
            {
                name: it if name in constants else np.float32(it)
                for name, it in policy.weights.items()
            },
        )
    return tensors


def save_weights(
    path: Path, setup: Setup, policies: Mapping[str, TrainedPolicy], training: Training
) -> None:
    """One file with each role's policy."""
    kind = next(iter(policies.values())).observation_kind or DEFAULT_KIND
    about = _about(setup, {role: it.network.recipe for role, it in policies.items()}, kind)
    about.training = training
    write_tensors(path, "weights", _tensors_by_role(policies), about.model_dump(mode="json"))


def training_of(path: PathLike) -> Training | None:
    """How a weights file, or the one in a run folder, was trained.

    A file from before version 3 does not say. Then the run folder does, if the file is in one.
    """
    file = Path(path).expanduser()
    return _training_of(file / WEIGHTS if file.is_dir() else file, ())


def _training_of(file: Path, pupils: tuple[Path, ...]) -> Training | None:
    """`pupils` have learned from `file`. Folders that were renamed can form a circle."""
    about, source = validate(_About, read_tensors(file, "weights")[1], file), file.parent / RUN_FILE
    if about.training or file.name != WEIGHTS or not source.is_file() or file in pupils:
        return about.training
    run, checkpoint = read_table(source, MAX_BYTES), file.parent / CHECKPOINT
    setup = validate(SetupFile, run, source).to_setup(source)
    try:
        training = describe_run(run, setup, lambda it: _training_of(it, (*pupils, file)))
        steps = steps_in(read_tensors(checkpoint, "checkpoint")[0]) if checkpoint.exists() else None
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise InputError(f"The run in {file.parent} is damaged: {error!r:.200}.") from None
    return training.model_copy(update={"steps": steps})


def holds_policies(path: Path, policies: Mapping[str, TrainedPolicy]) -> bool:
    """Whether `path` is a whole weights file of just these policies."""
    try:
        stored, ours = read_tensors(path, "weights")[0], _tensors_by_role(policies)
    except InputError:
        return False
    return stored.keys() == ours.keys() and all(
        stored[it].tobytes() == ours[it].tobytes() for it in ours
    )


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
    tensors = under(role, tensors)
    if about.training is None:
        tensors = with_all_buffers(tensors, network.slots.constants)
    arrays = checked_weights(tensors, network.slots, path)
    if isinstance(network, VectorNetwork | WindowNetwork):
        # So that a score can be repeated on another machine. In 64 bits, NumPy's rounding is far
        # too small to change a draw, and compiled code rounds alike everywhere.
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
        return import_part("agents.integrations.own_network").OwnNetwork(*parts, module)
    if module is not None:
        raise InputError(f'The network of this run is our "{recipe.kind}". Leave out `network`.')
    if recipe.kind in get_args(SB3Algo):
        return SB3Network(*parts)
    return build_network(*parts)


def build_network(layout: Layout, choices: tuple[int, ...], recipe: NetworkRecipe) -> Network:
    """One of our own kinds."""
    pixels = list(layout) == [PIXELS]
    if pixels != (recipe.kind == "cnn"):
        raise InputError(
            'network.kind = "cnn" and --observation pixels go together, and here the kind is '
            f'"{recipe.kind}" and the observation is {"pixels" if pixels else "a vector"}.'
        )
    kinds = {"cnn": ConvolutionalNetwork, "window": WindowNetwork}
    return kinds.get(recipe.kind, VectorNetwork)(layout, choices, recipe)


def checked_weights(
    tensors: Mapping[str, np.ndarray], slots: Slots, source: object
) -> dict[str, np.ndarray]:
    """A file's `tensors` in the dtypes of `slots`, if they are sound and fit them."""
    shapes = {name: it.shape for name, it in tensors.items()}
    if any(name.startswith(OWN_PREFIX) for name in slots) and shapes != slots.shapes:
        name = next(it for it in [*slots, *shapes] if shapes.get(it) != slots.shapes.get(it))
        raise InputError(
            f"{source} was trained with another network. Its {name.removeprefix(OWN_PREFIX)} has "
            f"the shape {shapes.get(name)}, and yours has {slots.shapes.get(name)}."
        )
    constants = slots.constants
    floats = {name: it for name, it in tensors.items() if name not in constants}
    check_tensors(
        floats, {name: it.shape for name, it in slots.items() if name not in constants}, source
    )
    if any((it < 0).any() for name, it in floats.items() if name.endswith(".variance")):
        raise InputError(f"{source} is damaged: it holds a negative variance.")
    return {
        name: tensors[name].astype(getattr(it.constant, "dtype", np.float32))
        for name, it in slots.items()
    }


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
