"""Puts a recipe together: the defaults, the game's own files, and then the user's changes."""

import os
import tomllib
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

from ...core.config import check_version, merged, validate
from ...core.errors import InputError, check_choice, hint
from ...core.files.disk import PathLike, read_table
from ...core.observe.kinds import DEFAULT_KIND, ObservationKind
from ...core.setup import Setup
from ...envs.seating.roles import roles_of, task_of
from ..migrations import with_ray_keys
from ..networks.boards import has_board
from ..networks.recipe import DQN, MASKABLE_PPO, RECURRENT_PPO
from .recipes import OUR_PPO, Algo, Recipe, RoleRecipe, laid_over

Changes = PathLike | Mapping[str, Any] | None

# Under --observation pixels, these go over the game's recipe, which is made for a small MLP.
_FOR_PIXELS = {
    "network": {"kind": "cnn", "hidden": [128], "entities": []},
    "ppo": {"envs": 128, "horizon": 32, "batch": 512, "learning_rate": 1e-3},
    "imitation": {"batch": 256, "learning_rate": 1e-3},
}
_STEPS_FOR_PIXELS = 1_000_000

_FOR_ANY_ALGO = ("steps", "validation_episodes", "config")  # the rest suits only our own PPO
# By table: a key, and one that is made to fit it. Giving only the first clears the other.
_GO_TOGETHER = ("ppo", "entropy", "final_entropy"), ("network", "convolutions", "picture_board")


def load_recipe(
    setup: Setup,
    kind: ObservationKind,
    changes: Changes = None,
    algo: str | None = None,
    settings: Sequence[str] = (),
    on_ray: bool = False,
) -> Recipe:
    """The game's recipe for this kind of observation and `algo`, under the user's `changes`, and
    then under `settings`, which are each `KEY=VALUE`."""
    table = _under_shipped(setup, {}, "train.toml")
    if preset := task_of(setup).preset:
        table = _under_shipped(setup, table, f"train-{preset}.toml")
    if kind != DEFAULT_KIND:
        roles = {role: _fitted(setup, kind, own) for role, own in table.get("roles", {}).items()}
        table = _fitted(setup, kind, table) | {"roles": roles}
        table |= {"steps": _STEPS_FOR_PIXELS} if kind.pixels else {}
        name = "train-pixels.toml" if kind.pixels else "train-no-hints.toml"
        table = _under_shipped(setup, table, name)
    if not isinstance(changes, str | os.PathLike | Mapping | None):
        raise InputError(f"recipe must be a path or a dict, not {type(changes).__name__}.")
    if isinstance(changes, Mapping | None):
        given, source = _nested((changes or {}).items()), "recipe"
    else:
        given, source = _nested(read_table(changes).items()), changes
    last, ray = _nested(map(_parse_setting, settings)), given.pop("ray", {})
    algo = check_choice("algo", algo or (given | last).get("algo", OUR_PPO), get_args(Algo))
    if algo == MASKABLE_PPO:  # it has our networks, and so the game's own recipe
        table = _under_shipped(setup, table, "train-sb3.toml")
        table = _under(setup, table, {"opponents": {"training": ["scripted"]}}, algo)
    elif algo != OUR_PPO:
        table = {key: table[key] for key in _FOR_ANY_ALGO if key in table} | _sb3_table(algo)
    table = _under(setup, table, given, source)
    if ray:
        use = "They are taken as keys of `ppo`" if on_ray else "They are left out here"
        warnings.warn(f"{source}: the keys under `ray` are out of date. {use}.", stacklevel=1)
        recipe = with_ray_keys(Recipe.model_validate(table), ray, setup, source)
        table = recipe.model_dump() if on_ray else table
    return Recipe.model_validate(_under(setup, table, last, "--set") | {"algo": algo})


def _parse_setting(text: str) -> tuple[str, Any]:
    """The value is TOML. One that is not, such as a bare word, is text."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not (key and equals):
        raise InputError(f"--set takes KEY=VALUE, such as ppo.entropy=0.02, not {text!r:.60}.")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value


def _nested(items: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """A table in which `{"ppo.envs": 8}` has become `{"ppo": {"envs": 8}}`."""
    table: dict[str, Any] = {}
    for key, value in items:
        value = _nested(value.items()) if isinstance(value, Mapping) else value
        for name in reversed(str(key).split(".")):
            value = {name: value}
        table = merged(table, value)
    return table


def _sb3_table(algo: str) -> dict[str, Any]:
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


def _under_shipped(setup: Setup, base: dict[str, Any], name: str) -> dict[str, Any]:
    file = setup.game.folder / name
    return _under(setup, base, read_table(file), file) if file.is_file() else base


def _under(setup: Setup, base: dict[str, Any], changes: dict[str, Any], source: object) -> Any:
    """`base` under `changes`, if those are valid. What they give for all roles counts for each."""
    changes, roles = check_version(changes, source), roles_of(setup)
    for role in validate(Recipe, changes, source).roles:
        if role not in roles:
            raise InputError(f"{source}: roles.{role}: unknown role. {hint(role, roles)}")
    for_all = {key: it for key, it in changes.items() if key in RoleRecipe.model_fields}
    own, tables = changes.get("roles", {}), {}
    for role in {*base.get("roles", {}), *own}:
        layer = laid_over(for_all, own.get(role, {}))
        tables[role] = _with_layer(base.get("roles", {}).get(role, {}), layer)
    return _with_layer(base, changes) | {"roles": dict(sorted(tables.items()))}


def _with_layer(base: dict[str, Any], layer: dict[str, Any]) -> dict[str, Any]:
    for table, key, cleared in _GO_TOGETHER:
        if key in layer.get(table, {}):
            layer = layer | {table: {cleared: None} | layer[table]}
    return laid_over(base, layer)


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
