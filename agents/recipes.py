"""Training recipes: these defaults, then the game's `train.toml`, then the user's own file."""

from typing import Annotated, Any, Literal

from pydantic import Field

from ..core.config import Settings, check_version, merged, validate
from ..core.errors import InputError, hint
from ..core.files import PathLike, read_table
from ..core.game import Game

SELF = "self"  # as an opponent: the network that is being trained, as it is now
PAST = "past"  # ... and one of its earlier selves

MAX_STEPS = 10**12

_Share = Annotated[float, Field(ge=0, le=1)]
_Names = Annotated[list[str], Field(min_length=1, max_length=64)]


class NetworkRecipe(Settings):
    kind: Literal["mlp", "cells"] = "mlp"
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


def load_recipe(game: Game, roles: list[str], changes: PathLike | None = None) -> Recipe:
    """The recipe of a game with these `roles`, under the file of `changes`."""
    shipped = game.folder / "train.toml"
    table: dict[str, Any] = {}
    recipe = Recipe()
    for file in (shipped if shipped.is_file() else None, changes):
        if file is None:
            continue
        table = merged(table, check_version(read_table(file), file))
        recipe = validate(Recipe, table, file)
        for role in recipe.roles:
            if role not in roles:
                raise InputError(f"{file}: roles.{role}: unknown role. {hint(role, roles)}")
    return recipe
