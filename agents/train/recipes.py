"""The keys of a training recipe, and their defaults. docs/recipes.md explains each."""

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
    envs: Annotated[int, Field(ge=1, le=1 << 24)] = 256
    horizon: Annotated[int, Field(ge=2, le=4096)] = 32
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 1024
    epochs: Annotated[int, Field(ge=1, le=100)] = 2
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 2e-3
    gamma: _Share = 0.99
    gae_lambda: _Share = 0.9
    clip: Annotated[float, Field(gt=0, le=1)] = 0.2
    entropy: _Share = 0.01
    final_entropy: _Share | None = None  # if given, `entropy` falls evenly to it
    # The logits of the first actions: at the start, and where the entropy bonus is highest.
    # With several heads, there may be a list for each.
    prior: _Logits | list[_Logits] = []
    value_weight: Annotated[float, Field(ge=0, le=100)] = 0.5
    max_grad_norm: Annotated[float, Field(gt=0, le=1000)] = 0.5
    optimizer: Literal["adam", "muon"] = "adam"
    critic: Literal["shared", "state"] = "shared"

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
    steps: Annotated[int, Field(ge=0, le=MAX_STEPS)] = 0  # the first of the budget
    learning_rate: Annotated[float, Field(gt=0, le=1)] = 5e-3
    batch: Annotated[int, Field(ge=2, le=1 << 20)] = 512
    epochs: Annotated[int, Field(ge=1, le=100)] = 1
    teacher: str | None = None  # by default, the bot
    envs: Annotated[int, Field(ge=1, le=16_384)] | None = None  # by default, PPO's
    horizon: Annotated[int, Field(ge=1, le=4096)] | None = None  # by default, PPO's
    rollouts: Annotated[int, Field(ge=1, le=1024)] = 1  # the latest so many are learned from
    # Of the teacher's labels in PPO's loss, afterwards. It falls to a tenth by the end.
    weight: Annotated[float, Field(ge=0, le=100)] = 0.2


class VarietyRecipe(Settings):
    # Changes to the game's config, such as a smaller squad. An episode is played under one.
    configs: Annotated[list[dict[str, Any]], Field(max_length=256)] = []
    share: _Share = 0.25  # of episodes. The others keep the run's own rules


class CurriculumRecipe(Settings):
    kind: Curriculum = "none"
    levels: Annotated[int, Field(ge=1, le=1_000_000)] = 2000  # kept by each worker
    share: _Share = 0.5  # of episodes that replay one
    temperature: Annotated[float, Field(ge=0.01, le=100)] = 1.0
    staleness: _Share = 0.3


class OpponentsRecipe(Settings):
    training: _Names = [SELF, PAST, "scripted"]
    validation: _Names = ["scripted"]
    past_selves: Annotated[int, Field(ge=1, le=64)] = 4
    past_every: Annotated[int, Field(ge=1, le=1_000_000)] = 20  # updates
    by_record: bool = False  # prefers those who beat the learner
    exploiter_share: Annotated[float, Field(gt=0, lt=1)] = 0.15  # of the steps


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
    steps: Annotated[int, Field(ge=1, le=MAX_STEPS)] = 5_000_000
    algo: Algo = OUR_PPO
    validation_episodes: Annotated[int, Field(ge=0, le=100_000)] = 64
    config: dict[str, Any] = {}  # overrides of the game's config, such as reward weights
    roles: dict[str, RoleRecipe] = {}  # what differs for a role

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
