"""Training recipes: these defaults, then the game's `train.toml`, then the user's own file."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from ..core.config import Settings, check_version, merged, validate
from ..core.errors import InputError, hint
from ..core.files import PathLike, read_table
from ..core.game import Game
from ..core.observations import DEFAULT_KIND, ObservationKind
from ..core.setup import Setup
from .boards import has_board

SELF = "self"  # as an opponent: the network that is being trained, as it is now
PAST = "past"  # ... and one of its earlier selves

MAX_STEPS = 10**12

# Under --observation pixels, these go over the game's recipe, which is made for a small MLP.
_FOR_PIXELS = {
    "network": {"kind": "cnn", "hidden": [256]},
    "ppo": {"envs": 64, "batch": 256, "learning_rate": 5e-4},
    "imitation": {"batch": 256, "learning_rate": 1e-3},
}
_RUN_FOR_PIXELS = {"steps": 1_000_000, "ray": {"batch": 256, "learning_rate": 5e-4}}

Fit = Callable[[dict[str, Any]], dict[str, Any]]

_Share = Annotated[float, Field(ge=0, le=1)]
_Names = Annotated[list[str], Field(min_length=1, max_length=64)]


class NetworkRecipe(Settings):
    kind: Literal["mlp", "cells", "cnn"] = "mlp"
    hidden: Annotated[
        list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)
    ] = [128, 64]
    cell_reach: Annotated[int, Field(ge=0, le=8)] = 2
    # Parts of the observation with a row for each of a run of actions, and the first of the run.
    rows: Annotated[dict[str, Annotated[int, Field(ge=0)]], Field(max_length=8)] = {}
    traits: Annotated[int, Field(ge=1, le=256)] = 16
    temperature: Annotated[float, Field(ge=0, le=10)] = 1.0  # of play, never of training


class PpoRecipe(Settings):
    envs: Annotated[int, Field(ge=1, le=16_384)] = 256
    horizon: Annotated[int, Field(ge=2, le=4096)] = 32
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 1024
    epochs: Annotated[int, Field(ge=1, le=100)] = 2
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 2e-3
    gamma: _Share = 0.99
    gae_lambda: _Share = 0.9
    clip: Annotated[float, Field(gt=0, le=1)] = 0.2
    entropy: _Share = 0.01
    value_weight: Annotated[float, Field(ge=0, le=100)] = 0.5
    max_grad_norm: Annotated[float, Field(gt=0, le=1000)] = 0.5


class ImitationRecipe(Settings):
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0  # the first of the budget
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-3
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 512
    epochs: Annotated[int, Field(ge=1, le=100)] = 1


class OpponentsRecipe(Settings):
    training: _Names = [SELF, PAST, "scripted"]
    validation: _Names = ["scripted"]
    past_selves: Annotated[int, Field(ge=1, le=64)] = 4
    past_every: Annotated[int, Field(ge=1, le=1_000_000)] = 20  # updates


class RayRecipe(Settings):
    """RLlib samples far more slowly, so it takes smaller rollouts and goes over them more."""

    envs: Annotated[int, Field(ge=1, le=4096)] = 16  # on each worker
    samples: Annotated[int, Field(ge=2, le=1 << 24)] = 4096
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 512
    epochs: Annotated[int, Field(ge=1, le=100)] = 3
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 1.5e-3


class RoleRecipe(Settings):
    """How one role is trained."""

    network: NetworkRecipe = NetworkRecipe()
    ppo: PpoRecipe = PpoRecipe()
    imitation: ImitationRecipe = ImitationRecipe()
    opponents: OpponentsRecipe = OpponentsRecipe()


class Recipe(RoleRecipe):
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] = 5_000_000
    validation_episodes: Annotated[int, Field(ge=0, le=100_000)] = 64
    ray: RayRecipe = RayRecipe()
    config: dict[str, Any] = {}  # overrides of the game's config, such as reward weights
    roles: dict[str, RoleRecipe] = {}  # what differs for a role

    def for_role(self, role: str) -> RoleRecipe:
        shared = self.model_dump(include=set(RoleRecipe.model_fields))
        own = self.roles.get(role, RoleRecipe()).model_dump(exclude_unset=True)
        return RoleRecipe.model_validate(merged(shared, own))


def load_recipe(
    game: Game, roles: list[str], changes: PathLike | None = None, fit: Fit | None = None
) -> Recipe:
    """The recipe of a game with these `roles`, after `fit`, under the file of `changes`."""
    shipped = game.folder / "train.toml"
    table = _checked({}, shipped, roles) if shipped.is_file() else {}
    table = fit(table) if fit else table
    return Recipe.model_validate(table if changes is None else _checked(table, changes, roles))


def _checked(base: dict[str, Any], file: PathLike, roles: list[str]) -> dict[str, Any]:
    """`base` under the recipe in `file`, if the result is valid."""
    table = merged(base, check_version(read_table(file), file))
    for role in validate(Recipe, table, file).roles:
        if role not in roles:
            raise InputError(f"{file}: roles.{role}: unknown role. {hint(role, roles)}")
    return table


def fit_recipe(setup: Setup, kind: ObservationKind, table: dict[str, Any]) -> dict[str, Any]:
    """A game's recipe, which is made for the default observation, fitted to `kind`."""
    if kind == DEFAULT_KIND:
        return table
    roles = {role: _fit_role(setup, kind, own) for role, own in table.get("roles", {}).items()}
    table = _fit_role(setup, kind, table) | {"roles": roles}
    return merged(table, _RUN_FOR_PIXELS if kind.pixels else {})


def _fit_role(setup: Setup, kind: ObservationKind, table: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what needs a part of the observation that `kind` lacks."""
    usual, layout = setup.plan.layout, kind.layout(setup)
    network = dict(table.get("network", {}))
    if "rows" in network:
        shared = [
            it for it in usual if it in layout and layout[it].shape[:-1] == usual[it].shape[:1]
        ]
        network["rows"] = {name: at for name, at in network["rows"].items() if name in shared}
    if network.get("kind") == "cells" and not has_board(layout, setup.plan.choices):
        network["kind"] = "mlp"
    return merged(table | {"network": network}, _FOR_PIXELS if kind.pixels else {})
