"""The keys of a recipe that would have no effect on a run."""

from collections.abc import Iterator
from typing import get_args

from ..lookup import self_search
from ..networks.recipe import DQN, OWN, RECURRENT_PPO, SB3Algo
from ..networks.training import EXPLOITER, PAST
from .recipes import RoleRecipe
from .run import Run

_FOR_ANY_SB3 = {
    *("network.hidden", "network.temperature", "opponents.training", "opponents.validation"),
    *(
        f"ppo.{it}"
        for it in ("envs", "horizon", "batch", "learning_rate", "gamma", "max_grad_norm")
    ),
}
_FOR_SB3_PPO = {f"ppo.{it}" for it in ("epochs", "gae_lambda", "clip", "entropy", "value_weight")}
_MEMORIES = ("memory", "navigation", "room_map")
_FOR_CELLS = ("cell_reach", "routes", "placed")
_FOR_VECTORS = ("rows", "entities", "ignored", "windows", "traits", "scorer_layers")
_FOR_VECTORS += ("board_convolutions", "compasses", "navigation", "room_map")


def flat(recipe: RoleRecipe) -> dict[str, object]:
    """By dotted key."""
    tables = recipe.model_dump().items()
    return {f"{table}.{key}": value for table, keys in tables for key, value in keys.items()}


def unused_keys(run: Run, role: str) -> dict[str, str]:
    """The dotted keys that have no effect on `role`, each with the reason."""
    reasons: dict[str, str] = {}
    for keys, reason in _reasons(run, run.recipe.for_role(role)):
        reasons = dict.fromkeys(keys, reason) | reasons
    return reasons


def _keys_of(table: str, but: str = "") -> list[str]:
    return [
        it for it in flat(RoleRecipe()) if it.startswith(f"{table}.") and it != f"{table}.{but}"
    ]


def _reasons(run: Run, own: RoleRecipe) -> Iterator[tuple[list[str], str]]:
    recipe, network = run.recipe, own.network
    if recipe.algo in get_args(SB3Algo):
        used = _FOR_ANY_SB3 | (set() if recipe.algo == DQN else _FOR_SB3_PPO)
        used |= {"network.memory"} if recipe.algo == RECURRENT_PPO and network.memory else set()
        if network.kind not in get_args(SB3Algo):  # one of our networks
            used |= {*_keys_of("network")} - {f"network.{it}" for it in _MEMORIES}
            used |= {"ppo.optimizer", "ppo.prior", "ppo.final_entropy"}
        yield [it for it in flat(own) if it not in used], f"with --algo {recipe.algo}"
    if network.kind == OWN:
        ours = ("hidden", "convolutions", "picture_board", *_FOR_CELLS, *_FOR_VECTORS)
        yield ["ppo.optimizer", *(f"network.{it}" for it in ours)], "with a network of your own"
    if network.kind == "cnn":
        yield [f"network.{it}" for it in _FOR_VECTORS], "on pixels"
    else:
        yield ["network.convolutions", "network.picture_board"], "without --observation pixels"
    if network.kind == "window":
        unread = {*_FOR_VECTORS} - {"entities", "traits", "board_convolutions"}
        yield [f"network.{it}" for it in unread], 'where network.kind is "window"'
    elif network.kind != "cells":
        yield ["network.board_convolutions"], 'unless network.kind is "cells" or "window"'
    if network.kind != "cells":
        yield [f"network.{it}" for it in _FOR_CELLS], 'unless network.kind is "cells"'
        if not network.rows:
            yield ["network.scorer_layers"], "without cells or network.rows"
            if not network.entities:
                yield ["network.traits"], "without cells, network.rows or network.entities"
    if not network.is_plain:
        yield ["ppo.symmetric"], "unless the network is an mlp with no memory, rows or compasses"
    elif own.ppo.symmetric:
        yield ["ppo.prior"], "with ppo.symmetric, under which no move may be favoured"
    if not own.imitation.steps:
        yield _keys_of("imitation", but="steps"), "without --imitate STEPS or imitation.steps"
    elif self_search(own.imitation.teacher or "", run.setup.game):
        yield ["imitation.weight"], "with a search for the teacher"
    else:
        yield ["imitation.depth"], "unless the teacher is search:N:self"
    if own.curriculum.kind == "none":
        yield _keys_of("curriculum", but="kind"), 'unless curriculum.kind is "replay"'
    if not own.variety.configs:
        yield ["variety.share"], "without variety.configs"
    if len(run.setup.plan.seats) == 1:
        yield _keys_of("opponents"), "in a game for one player"
    if not recipe.validation_episodes:
        yield ["opponents.validation"], "while validation_episodes is 0"
    for name, keys in ((PAST, ["past_selves", "past_every"]), (EXPLOITER, ["exploiter_share"])):
        if not any(name in recipe.for_role(it).opponents.training for it in run.roles):
            yield [f"opponents.{it}" for it in keys], f"unless `{name}` is among the opponents"
