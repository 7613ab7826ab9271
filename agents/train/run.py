"""A run folder, and the `run.json` in it that says what is trained and how."""

import json
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from ...core.config import Settings, validate
from ...core.errors import InputError
from ...core.files.disk import PathLike, check_format_version, read_table, write_atomically
from ...core.files.documents import MAX_BYTES
from ...core.files.setup_files import Seed, SetupFile, setup_keys
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup
from ...envs.seating.policy import Policy
from ...envs.seating.roles import roles_of
from ..lookup import load_policy
from ..migrations import with_ray_keys
from ..networks.training import RUN_FILE
from ..networks.weights import trained_kind
from .recipes import MAX_STEPS, Recipe

_FORMAT = "playfield-run"
_VERSION = 3  # 2 added `observation`, and 3 dropped the recipe's table `ray`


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

    def to_plain(self) -> dict[str, Any]:
        recipe = self.recipe.model_dump(mode="json")
        recipe["roles"] = {
            role: self.recipe.for_role(role).model_dump()
            for role in dict.fromkeys([*self.roles, *self.recipe.roles])
        }
        return {
            "format": _FORMAT,
            "version": _VERSION,
            "playfield": version("playfield"),
            "command": self.command,
            "backend": self.backend,
            "roles": self.roles,
            "seed": self.seed,
            "budget": self.budget.model_dump(),
            "recipe": recipe,
            "observation": self.kind.to_plain(),
            **setup_keys(self.setup),
        }

    def save(self, folder: Path) -> None:
        text = json.dumps(self.to_plain(), indent=2, ensure_ascii=False)
        write_atomically(folder / RUN_FILE, text + "\n")

    @classmethod
    def load(cls, folder: Path) -> "Run":
        path = folder / RUN_FILE
        if not path.is_file():
            raise InputError(f"{folder} is not a run folder: it has no {RUN_FILE}.")
        body = read_table(path, MAX_BYTES)
        if body.get("format") != _FORMAT:
            raise InputError(f"{path} is not a Playfield run.")
        check_format_version(body.get("version", 1), _VERSION, path)
        ray = body["recipe"].pop("ray", {}) if isinstance(body.get("recipe"), dict) else {}
        file = validate(_RunFile, body, path)
        setup = file.to_setup(path)
        if unknown := [role for role in file.roles if role not in roles_of(setup)]:
            raise InputError(f"{path}: roles: {setup.game.title} has no role {unknown[0]!r:.60}.")
        kind = trained_kind(ObservationKind.from_plain(file.observation, path))
        roles = list(dict.fromkeys(file.roles))
        recipe = (
            with_ray_keys(file.recipe, ray, setup, path) if file.backend == "ray" else file.recipe
        )
        return cls(setup, recipe, roles, file.seed, file.budget, file.command, file.backend, kind)


def load_agent(run: PathLike, role: str | None = None, network: Any = None) -> Policy:
    """The trained agent of a run folder, for `evaluate`, `make_agent` or `tournament`.

    Args:
        run: The folder.
        role: Which side, if the run trained several.
        network: A torch module like the one that the run was given, if it was given one.
    """
    folder = Path(run).expanduser()
    return load_policy(folder, Run.load(folder).setup, role, network)
