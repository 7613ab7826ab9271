"""Carries out a run: the roles learn in turn, and the work is kept in the run folder."""

import time
from collections.abc import Generator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
import tensorboard  # noqa: F401  (SB3 would only miss it once training had begun)
import torch
from pydantic import BaseModel
from stable_baselines3.common.logger import Logger, TensorBoardOutputFormat

from ..core.config import validate
from ..core.setup import Setup
from .curves import TRAINING, VALIDATION, Point, draw_curves, write_points
from .evaluation import mean_score, play_episodes
from .lineups import Cast
from .networks import build_network
from .policies import WEIGHTS
from .ppo import Learner
from .runs import CHECKPOINT, Run
from .selfplay import SelfPlayPool, training_cast
from .weights import prefixed, read_tensors, save_weights, under, write_tensors

VALIDATIONS = 10  # in a whole budget
SECONDS_BETWEEN_SAVES = 60


class _Progress(BaseModel):
    seconds: float
    points: list[Point]


class Trainer:
    """Making one checks all of the run and writes nothing."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.seconds = 0.0
        self.points: list[Point] = []
        setup, role_recipes = run.setup, {role: run.recipe.for_role(role) for role in run.roles}
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(run.seed)
            self.self_play_pools = {
                role: SelfPlayPool(
                    build_network(setup.plan, role_recipe.network), role_recipe.opponents
                )
                for role, role_recipe in role_recipes.items()
            }
        self.learners = {role: self._recruit(role) for role in run.roles}
        self._validation: dict[str, Cast] = {}
        unseen = Setup(setup.game, setup.config, setup.level, VALIDATION)
        for role, role_recipe in role_recipes.items():
            rivals = role_recipe.opponents.validation if len(setup.plan.seats) > 1 else None
            self._validation[role] = Cast.named("random", unseen, role, rivals)
        self._anchors: dict[str, dict[str, float]] = {role: {} for role in run.roles}

    def _recruit(self, role: str) -> Learner:
        role_recipe = self.run.recipe.for_role(role)
        cast = training_cast(
            self.run.setup, role, role_recipe.opponents.training, self.self_play_pools
        )
        return Learner(self.self_play_pools[role].network, cast, role_recipe)

    def _session(self) -> AbstractContextManager[None]:
        """Holds whatever `_update` needs to have running."""
        return nullcontext()

    def _update(self, remaining: float) -> dict[str, np.ndarray]:
        """Trains the role that has had the fewest steps, and returns its endings."""
        role, learner = min(self.learners.items(), key=lambda item: item[1].steps)
        endings = learner.update(remaining)
        self.self_play_pools[role].age(learner.updates)
        return {role: endings}

    @property
    def steps(self) -> int:
        return sum(learner.steps for learner in self.learners.values())

    @property
    def spent(self) -> float:
        """The share of the budget."""
        return self.run.budget.spent(self.steps, self.seconds)

    def latest(self, role: str, kind: str) -> Point | None:
        return next((p for p in reversed(self.points) if (p.role, p.kind) == (role, kind)), None)

    def train(self, folder: Path) -> Generator[None]:
        """Yields after each update, until the budget is spent. Closing it early saves the work."""
        self.run.save(folder)
        for role, learner in self.learners.items():
            learner.start(self.run.seed)
            self._measure_anchors(role)
            logs = folder / "tensorboard" / (role if len(self.learners) > 1 else "")
            learner.logger = Logger(None, [TensorBoardOutputFormat(str(logs))])
        saved_at = self.seconds
        try:
            with self._session():
                while self.spent < 1:
                    self._advance()
                    if self.seconds - saved_at > SECONDS_BETWEEN_SAVES:
                        self._save(folder)
                        saved_at = self.seconds
                    yield
        except GeneratorExit:
            pass  # between updates, so all is in order; after any other error it may not be
        finally:
            for learner in self.learners.values():
                learner.logger.close()
        self._save(folder)

    def _advance(self) -> None:
        before, began = self.spent, time.monotonic()
        by_role = self._update(1 - before)
        self.seconds += time.monotonic() - began
        for role, endings in by_role.items():
            logger = self.learners[role].logger
            if len(endings):
                score, reward = np.mean(endings, 0).tolist()
                self._mark(role, TRAINING, len(endings), score, None)
                logger.record("training/reward", reward)
            logger.record("time/steps_per_second", self.steps / self.seconds)
        if int(self.spent * VALIDATIONS) > int(before * VALIDATIONS):
            self._validate()
        for learner in self.learners.values():
            learner.logger.dump(learner.steps)

    def _validate(self) -> None:
        if episodes := self.run.recipe.validation_episodes:
            for role, seating in self._validation.items():
                cast = replace(seating, agent=self.self_play_pools[role].present)
                self._mark(role, VALIDATION, episodes, *mean_score(play_episodes(cast, episodes)))

    def _measure_anchors(self, role: str) -> None:
        if episodes := self.run.recipe.validation_episodes:
            for name in ("random", self.run.setup.game.styles[0]):
                outcomes = play_episodes(replace(self._validation[role], agent=name), episodes)
                self._anchors[role][name] = mean_score(outcomes)[0]

    def _mark(self, role: str, kind: str, episodes: int, score: float, ci95: float | None) -> None:
        learner, seconds = self.learners[role], round(self.seconds, 2)
        self.points.append(Point(role, kind, learner.steps, seconds, episodes, score, ci95))
        learner.logger.record(f"{kind}/score", score)

    def _save(self, folder: Path) -> None:
        tensors: dict[str, torch.Tensor] = {}
        for role, learner in self.learners.items():
            tensors |= prefixed(
                role, learner.to_tensors() | self.self_play_pools[role].to_tensors()
            )
        progress = _Progress(seconds=self.seconds, points=self.points)
        write_tensors(folder / CHECKPOINT, "checkpoint", tensors, progress.model_dump(mode="json"))
        networks = {role: self_play.network for role, self_play in self.self_play_pools.items()}
        save_weights(folder / WEIGHTS, self.run.setup, networks)
        write_points(folder / "curve.csv", self.points)
        draw_curves(folder / "curve.png", self.run.setup.game.title, self.points, self._anchors)

    def restore(self, folder: Path) -> None:
        """Goes back to the run's last checkpoint. One that was killed before its first has none."""
        path = folder / CHECKPOINT
        if not path.exists() and not (folder / WEIGHTS).exists():
            return
        tensors, plain = read_tensors(path, "checkpoint")
        progress = validate(_Progress, plain, path)
        self.seconds, self.points = progress.seconds, progress.points
        for role, learner in self.learners.items():
            learner.restore(under(role, tensors), path)
            self.self_play_pools[role].restore(under(role, tensors), path)
