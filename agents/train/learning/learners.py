"""All the learners of a run, as one worker holds them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from ....core.errors import InputError, import_part
from ....envs.seating.roles import other_seats, roles_of
from ....envs.seating.seating import Player
from ...lookup import player_finder
from ...networks.policy import TrainedPolicy
from ...networks.tensor_files import prefixed, under
from ...networks.training import EXPLOITER, PAST, SELF
from ..recipes import OUR_PPO, RoleRecipe
from ..run import Run
from ..workers.group import WorkerGroup
from .league import League
from .learner import Learner, Update


class Report(NamedTuple):
    name: str  # of the learner that was updated: a role, or an exploiter's name
    update: Update


class Learners:
    """A learner for each trained role, and an exploiter for each role whose recipe names one.

    An exploiter plays the other side, and trains only against that role's present network.
    """

    def __init__(self, run: Run, module: Any = None) -> None:
        """`module` is the user's torch network. Each learner trains a copy of its own."""
        self.run, self._find = run, player_finder(run.setup)
        self.by_name: dict[str, Learner] = {}
        self._shares: dict[str, float] = {}  # of the steps
        every_role = roles_of(run.setup)
        for role in run.roles:
            self._add(role, role, run.recipe.for_role(role), 1.0, module)
        for role in run.roles:
            opponents = run.recipe.for_role(role).opponents
            if EXPLOITER in opponents.training and len(run.setup.plan.seats) > 1:
                side = next((other for other in every_role if other != role), role)
                share = opponents.exploiter_share / (1 - opponents.exploiter_share)
                exploiter = self._add(
                    _exploiter(role), side, run.recipe.for_role(side), share, module
                )
                pools = {other: [[self.by_name[role].policy]] for other in every_role}
                exploiter.league = League(run.setup, side, pools)
        for role in run.roles:
            learner = self.by_name[role]
            pools = {other: self._pool(role, other) for other in other_seats(run.setup, role)}
            learner.league = League(run.setup, role, pools, learner.recipe.opponents.by_record)

    def _add(self, name: str, role: str, recipe: RoleRecipe, share: float, module: Any) -> Learner:
        kind = Learner
        if self.run.recipe.algo != OUR_PPO:
            kind = import_part("agents.train.learning.sb3_learner").SB3Learner
        self.by_name[name] = kind(self.run, role, recipe, len(self.by_name), module)
        self._shares[name] = share
        return self.by_name[name]

    def _pool(self, role: str, other: str) -> list[Sequence[Player]]:
        """For each of `role`'s opponents, who may play for that name in a seat of `other`."""
        setup, pool = self.run.setup, []
        trained, exploiter = self.by_name.get(other), self.by_name.get(_exploiter(role))
        for name in self.by_name[role].recipe.opponents.training:
            if name not in (SELF, PAST, EXPLOITER):
                pool.append([self._find(name, other)])
            elif name == SELF and trained:
                pool.append([None if other == role else trained.policy])
            elif name == PAST and trained:
                pool.append(trained.selves.past)
            elif name == EXPLOITER and exploiter and exploiter.role == other:
                pool.append([exploiter.policy])
        return pool or [[setup.game.best_bot]]

    @property
    def policies(self) -> dict[str, TrainedPolicy]:
        """By role."""
        return {role: self.by_name[role].policy for role in self.run.roles}

    @property
    def steps(self) -> int:
        return sum(learner.steps for learner in self.by_name.values())

    @property
    def most_workers(self) -> int:
        return min(learner.recipe.fewest_envs for learner in self.by_name.values())

    def check_size(self, workers: int, machines: int) -> None:
        for learner in self.by_name.values():
            learner.check_size(workers, machines)

    def start(self, group: WorkerGroup, device: torch.device, threads: int) -> None:
        self._group = group
        for learner in self.by_name.values():
            learner.start(group, device, threads)
        group.gather(None)  # so that no clock starts before every worker is ready

    def lead(self, remaining: float) -> Report:
        """One update, by the worker of rank 0, with this share of the budget left."""
        self._group.gather(remaining)
        return self._update(remaining)

    def dismiss(self) -> None:
        """Ends the others' `follow`."""
        self._group.gather(None)

    def follow(self) -> None:
        """What every other worker does."""
        while (remaining := self._group.gather(None)[0]) is not None:
            self._update(remaining)

    def _update(self, remaining: float) -> Report:
        """Trains the learner that is furthest behind its share of the steps."""
        name = min(self.by_name, key=lambda it: self.by_name[it].steps / self._shares[it])
        learner = self.by_name[name]
        try:
            update = learner.update(remaining)
        except torch.OutOfMemoryError:
            raise InputError(
                "The GPU has run out of memory. Lower ppo.envs, ppo.horizon or ppo.batch."
            ) from None
        if replaced := learner.selves.refresh(learner.updates):
            for other in self.by_name.values():
                other.league.forget(replaced)
        return Report(name, update)

    def to_tensors(self) -> dict[str, np.ndarray]:
        tensors: dict[str, np.ndarray] = {}
        for name, learner in self.by_name.items():
            tensors |= prefixed(name, learner.to_tensors())
        return tensors

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        for name, learner in self.by_name.items():
            learner.restore(under(name, tensors), source)


def _exploiter(role: str) -> str:
    return f"{EXPLOITER} of {role}"
