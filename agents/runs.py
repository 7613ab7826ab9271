"""A run folder, and the `run.json` in it that says what is trained and how."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ..core.checks import check_seed
from ..core.config import Settings, merged, read_overrides, validate
from ..core.documents import MAX_BYTES
from ..core.errors import InputError
from ..core.files import PathLike, check_format_version, read_table, write_atomically
from ..core.observations import DEFAULT_KIND, ObservationKind
from ..core.setup import LevelSource, Setup
from ..core.setup_files import Seed, SetupFile, setup_keys
from ..envs.table import load_game
from .lineups import check_opponents
from .policies import agent_names, check_role, roles_of
from .recipes import MAX_STEPS, PAST, SELF, Recipe, RoleRecipe, fit_recipe, load_recipe

RUN_FILE = "run.json"
CHECKPOINT = "checkpoint.safetensors"
_FORMAT = "playfield-run"
_NEWEST_VERSION = 2  # for another observation than the default. Any other run is version 1


class Budget(Settings):
    """Training ends at whichever limit comes first."""

    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] | None = None
    minutes: Annotated[float, Field(gt=0, le=1_000_000)] | None = None

    @model_validator(mode="after")
    def _check_limit(self) -> Self:
        if self.steps is None and self.minutes is None:
            raise ValueError("needs steps or minutes")
        return self

    def spent(self, steps: int, seconds: float) -> float:
        """The share of the budget, from 0 to 1."""
        by_steps = steps / self.steps if self.steps else 0.0
        return min(1.0, max(by_steps, seconds / 60 / self.minutes if self.minutes else 0.0))


class _RunFile(SetupFile):
    roles: list[str] = Field(min_length=1)
    seed: Seed
    budget: Budget
    recipe: Recipe
    command: str
    backend: Literal["local", "ray"]
    observation: dict[str, Any] | None = None


@dataclass(frozen=True)
class Run:
    """All that decides how a run trains."""

    setup: Setup
    recipe: Recipe
    roles: list[str]  # those that are trained
    seed: int
    budget: Budget
    command: str = ""
    backend: str = "local"
    kind: ObservationKind = DEFAULT_KIND  # what the networks observe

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
            **setup_keys(self.setup),
        }
        if self.kind != DEFAULT_KIND:
            body |= {"version": 2, "observation": self.kind.to_plain()}
        write_atomically(folder / RUN_FILE, json.dumps(body, indent=2, ensure_ascii=False) + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Run":
        path = folder / RUN_FILE
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {RUN_FILE}.")
        body = read_table(path, MAX_BYTES)
        if body.get("format") != _FORMAT:
            raise InputError(f"{path} is not a Playfield run.")
        check_format_version(body.get("version", 1), _NEWEST_VERSION, path)
        file = validate(_RunFile, body, path)
        setup = file.to_setup(path)
        if unknown := [role for role in file.roles if role not in roles_of(setup)]:
            raise InputError(f"{path}: roles: {setup.game.title} has no role {unknown[0]!r:.60}.")
        kind = trained_kind(ObservationKind.from_plain(file.observation, path))
        roles = list(dict.fromkeys(file.roles))
        return cls(
            setup, file.recipe, roles, file.seed, file.budget, file.command, file.backend, kind
        )


def trained_kind(kind: ObservationKind) -> ObservationKind:
    """What a network is shown. `masked` and `dict` hold the same numbers as the vector."""
    return ObservationKind("pixels" if kind.pixels else "vector", kind.hints)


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
    kind: ObservationKind = DEFAULT_KIND,
) -> Run:
    """A new run of one role, or of all. The user's `config` goes over the recipe's."""
    setup = Setup.create(load_game(game), preset, config, level, split)
    every_role = roles_of(setup)
    roles = every_role if role is None else [check_role(setup, role)]
    kind = trained_kind(kind)
    chosen = load_recipe(setup.game, every_role, recipe, partial(fit_recipe, setup, kind))
    if chosen.config:
        changes = merged(chosen.config, read_overrides(setup.game.folder, config)[0])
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
    budget = Budget(steps=chosen.steps)
    return Run(setup, chosen, roles, check_seed(seed), budget, command, kind=kind)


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
