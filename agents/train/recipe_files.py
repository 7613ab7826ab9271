"""Puts a recipe together: the defaults, the game's own files, and then the user's changes."""

from collections.abc import Mapping
from typing import Any, get_args

from ...core.config import check_version, merged, validate
from ...core.errors import InputError, check_choice, hint
from ...core.files.disk import PathLike, read_table
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup
from ...envs.seating.roles import roles_of
from ..networks.boards import has_board
from .recipes import DQN, EXPLOITER, OUR_PPO, PAST, RECURRENT_PPO, SELF, Algo, Recipe, RoleRecipe

Changes = PathLike | Mapping[str, Any] | None

# Under --observation pixels, these go over the game's recipe, which is made for a small MLP.
_FOR_PIXELS = {
    "network": {"kind": "cnn", "hidden": [128], "entities": []},
    "ppo": {"envs": 128, "horizon": 32, "batch": 512, "learning_rate": 1e-3},
    "imitation": {"batch": 256, "learning_rate": 1e-3},
}
_STEPS_FOR_PIXELS = 1_000_000

_FOR_ANY_ALGO = ("steps", "validation_episodes", "config")  # the rest suits only our own PPO
_STOCK_TAKES = {
    *("network.hidden", "network.temperature", "opponents.training", "opponents.validation"),
    *(
        f"ppo.{it}"
        for it in ("envs", "horizon", "batch", "learning_rate", "gamma", "max_grad_norm")
    ),
}
_STOCK_PPO_TAKES = {
    f"ppo.{it}" for it in ("epochs", "gae_lambda", "clip", "entropy", "value_weight")
}


def load_recipe(
    setup: Setup, kind: ObservationKind, changes: Changes = None, algo: str | None = None
) -> Recipe:
    """The game's recipe for this kind of observation and `algo`, under the user's `changes`."""
    table = _under_shipped(setup, {}, "train.toml")
    if kind != DEFAULT_KIND:
        roles = {role: _fitted(setup, kind, own) for role, own in table.get("roles", {}).items()}
        table = _fitted(setup, kind, table) | {"roles": roles}
        table |= {"steps": _STEPS_FOR_PIXELS} if kind.pixels else {}
        name = "train-pixels.toml" if kind.pixels else "train-no-hints.toml"
        table = _under_shipped(setup, table, name)
    if isinstance(changes, Mapping | None):
        given, source = dict(changes or {}), "recipe"
    else:
        given, source = read_table(changes), changes
    algo = check_choice("algo", algo or given.get("algo", OUR_PPO), get_args(Algo))
    if algo != OUR_PPO:
        table = {key: table[key] for key in _FOR_ANY_ALGO if key in table} | _stock_table(algo)
    return Recipe.model_validate(_under(setup, table, given, source) | {"algo": algo})


def _stock_table(algo: str) -> dict[str, Any]:
    """SB3's defaults, but with more games, and so shorter rollouts and larger batches."""
    network = {"kind": algo, "hidden": [64, 64]}
    ppo = {"envs": 32, "horizon": 64, "batch": 256, "epochs": 10, "learning_rate": 3e-4}
    ppo |= {"gae_lambda": 0.95, "entropy": 0.0}
    if algo == DQN:
        network["temperature"] = 0
        ppo |= {"learning_rate": 1e-4, "max_grad_norm": 10}
    if algo == RECURRENT_PPO:
        network["memory"] = 256
    return {"network": network, "ppo": ppo, "opponents": {"training": ["scripted"]}}


def check_stock(algo: str, recipe: RoleRecipe) -> None:
    """Raises if `recipe` changes a key that SB3's `algo` has no use for."""
    usual = RoleRecipe.model_validate(_stock_table(algo)).model_dump()
    takes = _STOCK_TAKES | (set() if algo == DQN else _STOCK_PPO_TAKES)
    takes |= {"network.memory"} if algo == RECURRENT_PPO and recipe.network.memory else set()
    for table, keys in recipe.model_dump().items():
        for key, value in keys.items():
            if value != usual[table][key] and f"{table}.{key}" not in takes:
                raise InputError(
                    f"--algo {algo} takes no {table}.{key}, and no option that sets it."
                )
    if own := {SELF, PAST, EXPLOITER} & set(recipe.opponents.training):
        raise InputError(
            f"--algo {algo} trains against fixed opponents, and not against {min(own)}."
        )


def _under_shipped(setup: Setup, base: dict[str, Any], name: str) -> dict[str, Any]:
    file = setup.game.folder / name
    return _under(setup, base, read_table(file), file) if file.is_file() else base


def _under(setup: Setup, base: dict[str, Any], changes: dict[str, Any], source: object) -> Any:
    """`base` under `changes`, if the result is valid."""
    table, roles = merged(base, check_version(changes, source)), roles_of(setup)
    for role in validate(Recipe, table, source).roles:
        if role not in roles:
            raise InputError(f"{source}: roles.{role}: unknown role. {hint(role, roles)}")
    return table


def _fitted(setup: Setup, kind: ObservationKind, table: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what needs a part of the default observation that `kind` lacks."""
    usual, layout = setup.plan.layout, kind.layout(setup)
    shared = [it for it in usual if it in layout and layout[it].shape[:-1] == usual[it].shape[:1]]
    network = dict(table.get("network", {}))
    if "rows" in network:
        network["rows"] = {name: at for name, at in network["rows"].items() if name in shared}
    for key in {"entities", "ignored"} & network.keys():
        network[key] = [name for name in network[key] if name in layout]
    if "windows" in network:
        network["windows"] = {name: it for name, it in network["windows"].items() if name in layout}
    if network.get("kind") == "cells" and not has_board(layout, setup.plan.choices):
        network["kind"] = "mlp"
    return merged(table | {"network": network}, _FOR_PIXELS if kind.pixels else {})
