"""Turns the options of `playfield train` into a `Run`."""

import secrets
import warnings
from collections.abc import Mapping, Sequence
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
from ..lookup import PRETRAINED, WEIGHTS, built_in_names, parse_search, pretrained_for, self_search
from ..networks.recipe import OWN, SB3Algo
from ..networks.training import EXPLOITER, PAST, SELF
from ..networks.weights import trained_kind
from ..setups import make_setup
from .recipe_files import Changes, load_recipe
from .recipes import OUR_PPO, Curriculum, Recipe, RoleRecipe
from .run import Budget, Run
from .unused_keys import flat, unused_keys

MEMORY = 64  # the width of the GRU under --memory, unless the recipe gives one
_DRAWN_SEEDS = 10**9  # short enough to type again

# A search that plays to the end labels a few steps a second, so each label is kept and is learned
# from many times. With many games side by side, its labels would cover only their openings.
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
    set: Sequence[str] | None = None
    algo: str | None = None
    memory: bool = False
    curriculum: str | None = None
    league: bool = False
    imitate: int | None = None
    teacher: str | None = None
    backend: str | None = None


def plan_run(game: str, options: RunOptions, command: str = "", own_network: bool = False) -> Run:
    """A new run of one role, or of all."""
    hints = check_flag("hints", options.hints) and not split_track(game)[1]
    setup = make_setup(game, options.preset, options.config, options.level, options.split, hints)
    kind = trained_kind(ObservationKind(options.observation or "vector", hints))
    backend = check_choice("backend", options.backend or "local", map(str, Backend))
    layers = options.recipe, options.algo, options.set or (), backend == Backend.RAY
    recipe = load_recipe(setup, kind, *layers)
    if recipe.config:  # the user's config goes over it
        changes = merged(recipe.config, read_overrides(setup.game.folder, options.config)[0])
        try:
            setup = setup.changed(config=changes, level=options.level)
        except InputError as error:
            source = options.recipe if isinstance(options.recipe, str | Path) else "The recipe"
            raise InputError(f"{source}: {error}") from None
    roles = roles_of(setup) if options.role is None else [check_role(setup, options.role)]
    _check_opponents(setup, options)
    # A role that is not trained may still be played by an exploiter.
    tables = {
        it: _role_recipe(setup, recipe, it, options if it in roles else RunOptions(), own_network)
        for it in roles_of(setup)
    }
    planned = recipe.model_copy(update={"roles": tables})
    seed = secrets.randbelow(_DRAWN_SEEDS) if options.seed is None else check_seed(options.seed)
    run = Run(setup, planned, roles, seed, Budget(steps=recipe.steps), command, backend, kind)
    _check_changes(run, recipe, options)
    return run


def _check_changes(run: Run, given: Recipe, options: RunOptions) -> None:
    """Refuses a key that the user has changed to no effect. `given` is without the options.

    One recipe file may serve several runs, with `--imitate` and without, so it gets a warning.
    """
    shipped, idle, used = load_recipe(run.setup, run.kind, algo=given.algo), {}, set()
    is_file = not isinstance(options.recipe, Mapping | None) and given.algo == OUR_PPO
    typed = " ".join(["imitation.teacher", *(options.set or ())])  # a teacher is always meant
    for role in run.roles:
        usual, final = (flat(it.for_role(role)) for it in (shipped, run.recipe))
        changed, unused = {it for it in usual if final[it] != usual[it]}, unused_keys(run, role)
        used |= changed - unused.keys()
        idle |= {key: unused[key] for key in changed & unused.keys()}
        asked = given.for_role(role).opponents.training
        if options.opponents or asked != usual["opponents.training"]:
            _check_selves(run, options.opponents or asked)
    for key in sorted(idle.keys() - used):
        if not is_file or key in typed:
            raise InputError(f"{key} has no effect {idle[key]}.")
        warnings.warn(f"{options.recipe}: {key} has no effect {idle[key]}.", stacklevel=1)


def _check_selves(run: Run, opponents: Sequence[str]) -> None:
    if run.recipe.algo != OUR_PPO and (own := {SELF, PAST, EXPLOITER} & {*opponents}):
        raise InputError(
            f"--algo {run.recipe.algo} trains against fixed opponents, and not against {min(own)}."
        )
    if run.roles != roles_of(run.setup) and {SELF, PAST} & {*opponents}:
        raise InputError(
            f"With --role {run.roles[0]} the other side is not trained, so it has no {SELF} or "
            f"{PAST}. Leave out --role to train both."
        )


def _check_opponents(setup: Setup, options: RunOptions) -> None:
    opponents = options.opponents
    if isinstance(opponents, str | Mapping):
        raise InputError(f"opponents must be a list of agents' names, not {opponents!r:.60}.")
    read_opponents(opponents, setup, [0])
    if check_flag("league", options.league) and len(setup.plan.seats) == 1:
        raise InputError(f"{setup.game.title} is for one player, so it has no league.")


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
    named = (
        recipe.imitation.model_fields_set
        | recipe.roles.get(role, recipe).imitation.model_fields_set
    )
    _set_imitation(setup, table["imitation"], named, options)
    checked = validate(RoleRecipe, table, "The options")
    if recipe.algo == OUR_PPO and checked.network.kind in get_args(SB3Algo):
        raise InputError(f"network.kind: for {checked.network.kind}, give it as --algo.")
    return checked


def _set_imitation(
    setup: Setup, imitation: dict[str, Any], named: set[str], options: RunOptions
) -> None:
    """`named` are the keys that a recipe gave."""
    if options.imitate is not None:
        imitation["steps"] = options.imitate
    teacher = imitation["teacher"] if options.teacher is None else options.teacher
    teacher = imitation["teacher"] = _from_anywhere(setup, teacher)
    if not (isinstance(teacher, str) and parse_search(teacher, setup.game) and imitation["steps"]):
        return
    if (candidates := self_search(teacher, setup.game)) == 1:
        raise InputError("search:N:self compares N actions, so N must be at least 2.")
    if not candidates:
        imitation |= {key: it for key, it in _FOR_SEARCH.items() if key not in named}


def _from_anywhere(setup: Setup, agent: Any) -> Any:
    """An agent's name, with a run folder's made absolute so that `--resume` finds it."""
    if not isinstance(agent, str | Path):
        return agent  # the recipe's check refuses it
    if agent == PRETRAINED:
        return pretrained_for(setup)  # a resumed run has the rules, and not the preset's name
    if (search := parse_search(agent, setup.game)) and str(agent).endswith(f":{search[1]}"):
        return str(agent).removesuffix(search[1]) + _from_anywhere(setup, search[1])
    words = {SELF, PAST, EXPLOITER, *built_in_names(setup.game)}
    is_run = Path(agent).is_file() or Path(agent, WEIGHTS).is_file()
    return str(Path(agent).resolve() if is_run and agent not in words else agent)
