"""A run folder, and the `run.json` in it that says what is trained and how."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from ..core.config import Settings, check_version, merged, validate
from ..core.engine import SEED_LIMIT, check_seed
from ..core.errors import InputError
from ..core.files import PathLike, read_table, write_atomically
from ..core.setup import LevelSource, Setup
from ..envs.table import load_game
from .lineups import check_opponents
from .policies import agent_names, check_role, roles_of
from .recipes import MAX_STEPS, PAST, SELF, Recipe, RoleRecipe, load_recipe

RUN_FILE = "run.json"
CHECKPOINT = "checkpoint.safetensors"
_FORMAT = "playfield-run"


class Budget(Settings):
    """Training ends at whichever limit comes first."""

    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    minutes: Annotated[float, Field(gt=0, le=1_000_000)] | None = None

    def spent(self, steps: int, seconds: float) -> float:
        """From 0 to 1."""
        by_steps = steps / self.steps if self.steps else 0.0
        return min(1.0, max(by_steps, seconds / 60 / self.minutes if self.minutes else 0.0))


class _RunFile(BaseModel):
    game: str
    game_version: int
    config: dict[str, Any]
    level: dict[str, Any] | None
    split: str
    roles: list[str] = Field(min_length=1)
    seed: Annotated[int, Field(ge=0, lt=SEED_LIMIT)]
    budget: Budget
    recipe: Recipe
    command: str
    backend: Literal["local", "ray"]


@dataclass(frozen=True)
class Run:
    setup: Setup
    recipe: Recipe
    roles: list[str]  # those that are trained
    seed: int
    budget: Budget
    command: str = ""
    backend: str = "local"

    def save(self, folder: Path) -> None:
        recipe = self.recipe.model_dump(mode="json")
        recipe["roles"] = {
            role: self.recipe.for_role(role).model_dump() for role in self.recipe.roles
        }
        body = {
            "format": _FORMAT,
            "version": 1,
            "playfield": version("playfield"),
            "command": self.command,
            "backend": self.backend,
            "roles": self.roles,
            "seed": self.seed,
            "budget": self.budget.model_dump(),
            "recipe": recipe,
            **self.setup.to_plain(),
        }
        write_atomically(folder / RUN_FILE, json.dumps(body, indent=2, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Run":
        path = folder / RUN_FILE
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {RUN_FILE}.")
        body = read_table(path)
        if body.get("format") != _FORMAT:
            raise InputError(f"{path} is not a Playfield run.")
        file = validate(_RunFile, check_version(body, path), path)
        setup = Setup.from_plain(body, path)
        return cls(
            setup, file.recipe, file.roles, file.seed, file.budget, file.command, file.backend
        )


def check_unused(folder: Path) -> None:
    if (folder / RUN_FILE).exists():
        raise InputError(
            f"{folder} already holds a run. Go on with it by `playfield train --resume {folder}`, "
            "or choose another folder."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use. A run needs a new or empty folder.")


def claim_folder(wanted: Path) -> Path:
    """Makes `wanted`, or else the first of `wanted-2`, `wanted-3`, ... that does not exist."""
    for number in count(1):
        folder = wanted.with_name(f"{wanted.name}-{number}") if number > 1 else wanted
        try:
            folder.mkdir(parents=True)
        except OSError as error:
            if not folder.exists():
                raise InputError(f"Cannot make {folder}: {error.strerror}.") from error
        else:
            return folder
    raise AssertionError


def plan_run(
    game: str,
    opponents: Sequence[str] | None = None,
    split: str = "train",
    seed: int = 0,
    command: str = "",
    *,
    preset: str | None = None,
    config: PathLike | None = None,
    level: LevelSource = None,
    role: str | None = None,
    recipe: PathLike | None = None,
    imitate: int | None = None,
) -> Run:
    """A new run of one role, or of all. The user's `config` goes over the recipe's."""
    setup = Setup.create(load_game(game), preset, config, level, split)
    every_role = roles_of(setup)
    roles = every_role if role is None else [check_role(setup, role)]
    chosen = load_recipe(setup.game, every_role, recipe)
    if chosen.config:
        changes = merged(chosen.config, read_table(config) if config else {})
        try:
            setup = Setup.create(setup.game, preset, changes, level, split)
        except InputError as error:
            raise InputError(f"{recipe or 'train.toml'}: {error}") from None
    check_opponents(setup, opponents)
    if roles != every_role and {SELF, PAST} & set(opponents or ()):
        raise InputError(
            f"With --role {role} the other side is not trained, so it has no {SELF} or {PAST}. "
            "Leave out --role to train both."
        )
    role_recipes = {role: _against(chosen.for_role(role), opponents, setup) for role in roles}
    if imitate is not None:
        role_recipes = {
            role: _imitating(role_recipe, imitate) for role, role_recipe in role_recipes.items()
        }
    chosen = chosen.model_copy(update={"roles": role_recipes})
    return Run(setup, chosen, roles, check_seed(seed), Budget(steps=chosen.steps), command)


def _imitating(role_recipe: RoleRecipe, steps: int) -> RoleRecipe:
    table = merged(role_recipe.model_dump(), {"imitation": {"steps": steps}})
    return validate(RoleRecipe, table, "--imitate")


def _against(role_recipe: RoleRecipe, opponents: Sequence[str] | None, setup: Setup) -> RoleRecipe:
    """With these opponents, and with run folders named so that any working folder finds them."""
    table, words = role_recipe.model_dump(), {SELF, PAST, *agent_names(setup.game)}
    pools = table["opponents"]
    pools["training"] = opponents or pools["training"]
    for use in ("training", "validation"):
        pools[use] = [
            name if name in words or not Path(name).exists() else str(Path(name).resolve())
            for name in pools[use]
        ]
    return validate(RoleRecipe, table, "--opponents")
