"""The keys of a training recipe, and their defaults. The manual shows the comments."""

import operator
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Annotated, Any, Literal, cast

from pydantic import Field

from ...core.config import Settings, merged
from ...core.errors import InputError
from ..networks.recipe import NetworkRecipe, SB3Algo
from ..networks.training import PAST, SELF

OUR_PPO = "ppo"
MAX_STEPS = 10**12

Algo = Literal["ppo", SB3Algo]
Curriculum = Literal["none", "replay"]

_Share = Annotated[float, Field(ge=0, le=1)]
_Logits = list[Annotated[float, Field(ge=-20, le=20)]]
_Names = Annotated[list[str], Field(min_length=1, max_length=64)]


class PpoRecipe(Settings):
    # Games played side by side, over all workers.
    envs: Annotated[int, Field(ge=1, le=1 << 24)] = 256
    horizon: Annotated[int, Field(ge=2, le=4096)] = 32  # steps of each game between updates
    # The first episodes are cut off, evenly over so many steps. Where episodes have one length,
    # each rollout would otherwise show only one stage of the game.
    stagger: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    # About how many samples make a gradient step, over all workers.
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 1024
    epochs: Annotated[int, Field(ge=1, le=100)] = 2  # passes over a rollout
    # At the start. It falls evenly to 0 over the budget.
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 2e-3
    gamma: _Share = 0.99  # the discount for each step
    gae_lambda: _Share = 0.9  # the trace for each step
    clip: Annotated[float, Field(gt=0, le=1)] = 0.2  # the clip range
    entropy: _Share = 0.01  # the weight of the entropy bonus
    # If given, `entropy` goes evenly to it. An `entropy` that comes without it clears it.
    final_entropy: _Share | None = None
    # Logits of the first actions, which a new network starts with and the entropy bonus pulls
    # toward. With several heads, give a list for each, as in `[[], [0, 3]]`.
    prior: _Logits | list[_Logits] = []
    value_weight: Annotated[float, Field(ge=0, le=100)] = 0.5  # the weight of the value loss
    max_grad_norm: Annotated[float, Field(gt=0, le=1000)] = 0.5  # gradients are clipped to it
    # `muon` trains the hidden layers with Muon, and the rest with Adam.
    optimizer: Literal["adam", "muon"] = "adam"
    # `state` adds a critic that also sees the game's `state()`. Play does not use it.
    critic: Literal["shared", "state"] = "shared"
    # Ties the weights, so that a mirrored or turned view gives the mirrored or turned move.
    symmetric: bool = False

    def prior_logits(self, choices: Sequence[int]) -> list[float]:
        """`prior`, with the heads end to end. It may stop short of the last actions."""
        if not (heads := [it for it in self.prior if isinstance(it, list)]):
            return cast(list[float], self.prior)
        if len(heads) > len(choices) or any(map(operator.gt, map(len, heads), choices)):
            sizes = [len(it) for it in heads]
            raise InputError(f"ppo.prior has lists of {sizes}, and the heads are {list(choices)}.")
        padded = (
            it + [0.0] * (size - len(it)) for it, size in zip(heads[:-1], choices, strict=False)
        )
        return [*chain(*padded), *heads[-1]]


class ImitationRecipe(Settings):
    # So many of the first steps copy the teacher.
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0
    # It falls evenly to 0 over those steps.
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-3
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 512  # samples in a gradient step
    epochs: Annotated[int, Field(ge=1, le=100)] = 1  # passes over the rollouts
    teacher: str | None = None  # by default, the bot
    # For `search:N:self`: the steps that a simulation plays, before the value stands for the rest.
    depth: Annotated[int, Field(ge=1, le=4096)] = 4
    envs: Annotated[int, Field(ge=1, le=16_384)] | None = None  # by default, `ppo.envs`
    horizon: Annotated[int, Field(ge=1, le=4096)] | None = None  # by default, `ppo.horizon`
    # An update learns from so many of the latest.
    rollouts: Annotated[int, Field(ge=1, le=1024)] = 1
    # The weight of the teacher's labels in PPO's loss, which stops PPO undoing what was copied. It
    # falls to a tenth by the end. A search teaches only in the first steps.
    weight: Annotated[float, Field(ge=0, le=100)] = 0.2


class VarietyRecipe(Settings):
    # Changes to the game's config, such as a smaller squad. An episode is played under one.
    configs: Annotated[list[dict[str, Any]], Field(max_length=256)] = []
    share: _Share = 0.25  # of episodes. The others keep the run's own rules


class CurriculumRecipe(Settings):
    kind: Curriculum = "none"  # `replay` is prioritised level replay
    levels: Annotated[int, Field(ge=1, le=1_000_000)] = 2000  # how many seeds each worker keeps
    share: _Share = 0.5  # of episodes that replay a seed, once the store is full
    # A seed's chance is 1 / rank, to the power 1 / temperature.
    temperature: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    staleness: _Share = 0.3  # this share of the draws goes by how long ago a seed was played


class OpponentsRecipe(Settings):
    training: _Names = [SELF, PAST, "scripted"]  # the pool from which each other seat draws
    validation: _Names = ["scripted"]  # the opponents of the validation games
    past_selves: Annotated[int, Field(ge=1, le=64)] = 4  # the size of the pool of earlier selves
    # Updates between additions to that pool.
    past_every: Annotated[int, Field(ge=1, le=1_000_000)] = 20
    by_record: bool = False  # draws more often those who beat the learner
    # Of a role's steps, for its exploiter.
    exploiter_share: Annotated[float, Field(gt=0, lt=1)] = 0.15


class RoleRecipe(Settings):
    """How one role is trained."""

    network: NetworkRecipe = NetworkRecipe()
    ppo: PpoRecipe = PpoRecipe()
    imitation: ImitationRecipe = ImitationRecipe()
    curriculum: CurriculumRecipe = CurriculumRecipe()
    variety: VarietyRecipe = VarietyRecipe()
    opponents: OpponentsRecipe = OpponentsRecipe()

    @property
    def fewest_envs(self) -> int:
        """In any part of the run. Each worker needs one."""
        imitating = self.imitation.envs if self.imitation.steps else None
        return min(self.ppo.envs, imitating or self.ppo.envs)


class Recipe(RoleRecipe):
    # The budget, in actions of the trained seats. The last update may pass it.
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] = 5_000_000
    algo: Algo = OUR_PPO  # our PPO, or an algorithm of Stable-Baselines3
    # Played at each validation, outside the run's clock. 0 for none.
    validation_episodes: Annotated[int, Field(ge=0, le=100_000)] = 64
    # Overrides of the game's config, such as reward weights. `--config` goes over them.
    config: dict[str, Any] = {}
    # By role: the keys of the tables above that differ.
    roles: dict[str, RoleRecipe] = {}

    def for_role(self, role: str) -> RoleRecipe:
        shared = self.model_dump(include=set(RoleRecipe.model_fields))
        own = self.roles.get(role, RoleRecipe()).model_dump(exclude_unset=True)
        return RoleRecipe.model_validate(laid_over(shared, own))


def laid_over(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, but `network.rows` and `network.windows` are replaced like lists."""
    table = merged(base, changes)
    if isinstance(network := changes.get("network"), Mapping):
        table["network"] |= {key: network[key] for key in ("rows", "windows") if key in network}
    return table
