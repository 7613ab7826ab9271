"""Turns the options of `playfield train` into a `Run`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from ...core.arguments import check_flag, check_seed
from ...core.config import Overrides, merged, read_overrides, validate
from ...core.errors import InputError, check_choice
from ...core.observe.kinds import ObservationKind
from ...core.registry import split_track
from ...core.setup import LevelSource, Setup
from ...envs.seating.opponents import read_opponents
from ...envs.seating.roles import check_role, roles_of
from ..evaluate.backends import Backend
from ..lookup import PRETRAINED, WEIGHTS, built_in_names, parse_search, pretrained_for
from ..networks.weights import trained_kind
from ..setups import make_setup
from .recipe_files import Changes, check_stock, load_recipe
from .recipes import EXPLOITER, OUR_PPO, OWN, PAST, SELF, Curriculum, Recipe, RoleRecipe, SB3Algo
from .run import Budget, Run

MEMORY = 64  # the width of the GRU under --memory, unless the recipe gives one

# A search labels a few steps a second, so each label is kept and is learned from many times.
# With many games side by side, its labels would cover only their openings.
_FOR_SEARCH = {"envs": 8, "horizon": 32, "rollouts": 32, "batch": 256}


@dataclass(frozen=True)
class RunOptions:
    """The options that decide what a run is. `playfield.train` describes them."""

    preset: str | None = None
    config: Overrides = None
    level: LevelSource = None
    split: str = "train"
    role: str | None = None
    opponents: Sequence[str] | None = None
    observation: str | None = None
    hints: bool = True
    seed: int | None = None
    recipe: Changes = None
    algo: str | None = None
    memory: bool = False
    curriculum: str | None = None
    league: bool = False
    imitate: int | None = None
    teacher: str | None = None
    backend: str | None = None


def plan_run(game: str, options: RunOptions, command: str = "", own_network: bool = False) -> Run:
    """A new run of one role, or of all."""
    setup = make_setup(game, options.preset, options.config, options.level, options.split)
    hints = options.hints and not split_track(game)[1]
    kind = trained_kind(ObservationKind(options.observation or "vector", hints))
    recipe = load_recipe(setup, kind, options.recipe, options.algo)
    if recipe.config:  # the user's config goes over it
        changes = merged(recipe.config, read_overrides(setup.game.folder, options.config)[0])
        try:
            setup = setup.changed(config=changes, level=options.level)
        except InputError as error:
            source = options.recipe if isinstance(options.recipe, str | Path) else "The recipe"
            raise InputError(f"{source}: {error}") from None
    roles = roles_of(setup) if options.role is None else [check_role(setup, options.role)]
    _check_opponents(setup, options, roles)
    changes = {"roles": {it: _role_recipe(setup, recipe, it, options, own_network) for it in roles}}
    backend = check_choice("backend", options.backend or "local", map(str, Backend))
    seed, budget = check_seed(options.seed or 0), Budget(steps=recipe.steps)
    return Run(
        setup, recipe.model_copy(update=changes), roles, seed, budget, command, backend, kind
    )


def _check_opponents(setup: Setup, options: RunOptions, roles: list[str]) -> None:
    opponents = options.opponents
    if isinstance(opponents, str):
        raise InputError(f"opponents must be a list of agents' names, such as [{opponents!r:.60}].")
    read_opponents(opponents or None, setup, [0])
    if check_flag("league", options.league) and len(setup.plan.seats) == 1:
        raise InputError(f"{setup.game.title} is for one player, so it has no league.")
    if roles != roles_of(setup) and {SELF, PAST} & set(opponents or ()):
        raise InputError(
            f"With --role {roles[0]} the other side is not trained, so it has no {SELF} or {PAST}. "
            "Leave out --role to train both."
        )


def _role_recipe(
    setup: Setup, recipe: Recipe, role: str, options: RunOptions, own_network: bool
) -> RoleRecipe:
    """The role's recipe, under the options."""
    table = recipe.for_role(role).model_dump()
    network, opponents = table["network"], table["opponents"]
    if check_flag("memory", options.memory):
        network["memory"] = network["memory"] or MEMORY
    if own_network:
        network["kind"] = OWN
    if options.curriculum is not None:
        kinds = get_args(Curriculum)
        table["curriculum"]["kind"] = check_choice("curriculum", options.curriculum, kinds)
    opponents["training"] = list(options.opponents or opponents["training"])
    if options.league:
        opponents["by_record"] = True
        opponents["training"] += [it for it in (PAST, EXPLOITER) if it not in opponents["training"]]
    for use in ("training", "validation"):
        opponents[use] = [_from_anywhere(setup, name) for name in opponents[use]]
    _set_imitation(setup, table["imitation"], options)
    checked = validate(RoleRecipe, table, "The options")
    if recipe.algo != OUR_PPO:
        check_stock(recipe.algo, checked)
    elif checked.network.kind in get_args(SB3Algo):
        raise InputError(f"network.kind: for {checked.network.kind}, give it as --algo.")
    return checked


def _set_imitation(setup: Setup, imitation: dict[str, Any], options: RunOptions) -> None:
    if options.imitate is not None:
        imitation["steps"] = options.imitate
    if options.teacher is not None:
        if not imitation["steps"]:
            raise InputError("--teacher needs --imitate STEPS: for how many steps it teaches.")
        imitation["teacher"] = options.teacher
    teacher = imitation["teacher"] = _from_anywhere(setup, imitation["teacher"])
    if isinstance(teacher, str) and parse_search(teacher, setup.game):
        usual = RoleRecipe().imitation.model_dump()
        imitation |= {key: it for key, it in _FOR_SEARCH.items() if imitation[key] == usual[key]}


def _from_anywhere(setup: Setup, agent: Any) -> Any:
    """An agent's name, with a run folder's made absolute so that `--resume` finds it."""
    if not isinstance(agent, str | Path):
        return agent  # the recipe's check refuses it
    if agent == PRETRAINED:
        return pretrained_for(setup)  # a resumed run has the rules, and not the preset's name
    words = {SELF, PAST, EXPLOITER, *built_in_names(setup.game)}
    is_run = Path(agent).is_file() or Path(agent, WEIGHTS).is_file()
    return str(Path(agent).resolve() if is_run and agent not in words else agent)
