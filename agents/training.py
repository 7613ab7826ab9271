"""Carries out a run: the roles learn in turn, and the work is kept in the run folder."""

import time
import warnings
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import torch
from pydantic import BaseModel, Field
from stable_baselines3.common.logger import Logger

from ..core.config import validate
from ..core.errors import InputError
from ..core.setup import Setup
from .curves import TRAINING, VALIDATION, Point, csv_of, draw_curves, thinned, write_points
from .evaluation import mean_score, play_episodes
from .event_logs import EventLog
from .lineups import Cast
from .networks import Network, NotFiniteError, build_network, plan_for
from .policies import WEIGHTS
from .ppo import Learner
from .recipes import PAST, SELF
from .run_folders import check_unused, sole_writer
from .runs import CHECKPOINT, Run
from .selfplay import SelfPlayPool, training_cast
from .tensor_files import prefixed, read_tensors, under, write_tensors
from .weights import holds_networks, save_weights

VALIDATIONS = 10  # in a whole budget
SECONDS_BETWEEN_SAVES = 60

Warn = Callable[[str], None]


class _Progress(BaseModel):
    seconds: Annotated[float, Field(ge=0, le=1e12)]
    points: list[Point]


class Trainer:
    """Making one checks all of the run and writes nothing.

    `points` is the learning curve. `anchors` has, by role, the validation scores of `random` and
    of the bot, once training has started.
    """

    def __init__(self, run: Run) -> None:
        self.run = run
        self.seconds = 0.0
        self.points: list[Point] = []
        self.anchors: dict[str, dict[str, float]] = {role: {} for role in run.roles}
        self._restored: tuple[Path, object] | None = None  # a folder, and its checkpoint's stamp
        setup, recipes = run.setup, {role: run.recipe.for_role(role) for role in run.roles}
        plan = plan_for(setup, run.kind)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(run.seed)
            self.self_play_pools = {
                role: SelfPlayPool(build_network(plan, recipe.network), recipe.opponents, run.kind)
                for role, recipe in recipes.items()
            }
        self.learners = {role: self._make_learner(role) for role in run.roles}
        self._validation: dict[str, Cast] = {}
        unseen = Setup(setup.game, setup.config, setup.level, VALIDATION)
        for role, recipe in recipes.items():
            rivals = recipe.opponents.validation if len(setup.plan.seats) > 1 else None
            self._validation[role] = Cast.named("random", unseen, role, rivals)

    def _make_learner(self, role: str) -> Learner:
        run, recipe = self.run, self.run.recipe.for_role(role)
        selves = {
            other: {SELF: [None if other == role else pool.present], PAST: pool.past}
            for other, pool in self.self_play_pools.items()
        }
        cast = training_cast(run.setup, role, recipe.opponents.training, selves)
        return Learner(self.networks[role], cast, recipe, run.kind)

    def _session(self) -> AbstractContextManager[None]:
        """Holds whatever `_update` needs to have running."""
        return nullcontext()

    def _update(self, remaining: float) -> dict[str, np.ndarray]:
        """Trains the role that has had the fewest steps, and returns its endings."""
        role, learner = min(self.learners.items(), key=lambda item: item[1].steps)
        endings = learner.update(remaining)
        self.self_play_pools[role].refresh(learner.updates)
        return {role: endings}

    @property
    def networks(self) -> dict[str, Network]:
        """By role."""
        return {role: pool.network for role, pool in self.self_play_pools.items()}

    @property
    def steps(self) -> int:
        return sum(learner.steps for learner in self.learners.values())

    @property
    def spent(self) -> float:
        """The share of the budget, from 0 to 1."""
        return self.run.budget.spent(self.steps, self.seconds)

    def latest(self, role: str, kind: str) -> Point | None:
        """The last point of `role`'s curve of this kind: `training` or `validation`."""
        return next((p for p in reversed(self.points) if (p.role, p.kind) == (role, kind)), None)

    def train(self, folder: Path, warn: Warn = warnings.warn) -> Generator[None]:
        """Yields after each update, until the budget is spent. Closing it early saves the work.

        Args:
            folder: A new or empty folder, or the one that was given to `restore`.
            warn: Is told of a file that cannot be written, if training can go on without it.
        """
        with sole_writer(folder):
            self._start(folder, warn)
            saved_at = self.seconds
            try:
                with self._session() if self.spent < 1 else nullcontext():
                    while self.spent < 1:
                        self._advance()
                        if self.seconds - saved_at > SECONDS_BETWEEN_SAVES:
                            self._save(folder, warn, is_last=False)
                            saved_at = self.seconds
                        yield
            except GeneratorExit:
                pass  # between updates, so all is in order; after any other error it may not be
            except NotFiniteError as error:
                if error.network not in self._own_networks():
                    raise  # an opponent's file is at fault
                raise InputError(
                    f"Training has diverged after {self.steps:,} steps: the network gives numbers "
                    "that are not finite. Start again with a lower learning_rate."
                ) from None
            self._save(folder, warn, is_last=True)

    def _own_networks(self) -> list[Network]:
        pools = self.self_play_pools.values()
        return [policy.network for pool in pools for policy in (pool.present, *pool.past)]

    def _start(self, folder: Path, warn: Warn) -> None:
        if self._restored is None or self._restored[0] != folder.resolve():
            check_unused(folder)
        elif self._restored[1] != _stamp(folder / CHECKPOINT):
            raise InputError(f"Another process has trained {folder} meanwhile. Resume it again.")
        self.run.save(folder)
        if not (folder / CHECKPOINT).exists():  # so that weights never lack a checkpoint
            self._save_checkpoint(folder)
        for role, learner in self.learners.items():
            learner.start(self.run.seed)
            self._measure_anchors(role)
            logs = folder / "tensorboard" / (role if len(self.learners) > 1 else "")
            learner.logger = Logger(None, [EventLog(logs, warn)])

    def _advance(self) -> None:
        before, began = self.spent, time.monotonic()
        by_role = self._update(1 - before)
        self.seconds += time.monotonic() - began
        for role, endings in by_role.items():
            self.networks[role].check_finite(*self.networks[role].state_dict().values())
            logger = self.learners[role].logger
            if len(endings):
                score, reward = np.mean(endings, 0).tolist()
                self._add_point(role, TRAINING, len(endings), score, None)
                logger.record("training/reward", reward)
            logger.record("time/steps_per_second", self.steps / max(self.seconds, 1e-3))
        if int(self.spent * VALIDATIONS) > int(before * VALIDATIONS):
            self._validate()
        for learner in self.learners.values():
            learner.logger.dump(learner.steps)

    def _validate(self) -> None:
        if episodes := self.run.recipe.validation_episodes:
            for role, others in self._validation.items():
                cast = replace(others, agent=self.self_play_pools[role].present)
                outcomes = play_episodes(cast, episodes)
                self._add_point(role, VALIDATION, episodes, *mean_score(outcomes))

    def _measure_anchors(self, role: str) -> None:
        if episodes := self.run.recipe.validation_episodes:
            for name in ("random", self.run.setup.game.styles[0]):
                outcomes = play_episodes(replace(self._validation[role], agent=name), episodes)
                self.anchors[role][name] = mean_score(outcomes)[0]

    def _add_point(
        self, role: str, kind: str, episodes: int, score: float, ci95: float | None
    ) -> None:
        learner, seconds = self.learners[role], round(self.seconds, 2)
        self.points.append(Point(role, kind, learner.steps, seconds, episodes, score, ci95))
        learner.logger.record(f"{kind}/score", score)

    def save_weights(self, path: Path) -> None:
        """Writes the networks, as they are now, as an ordinary weights file."""
        save_weights(path, self.run.setup, self.networks, self.run.kind)

    def _save(self, folder: Path, warn: Warn, is_last: bool) -> None:
        """The weights come first, so that a run whose checkpoint is finished always plays."""
        self.points = thinned(self.points)
        no_weights = _error_of(self.save_weights, folder / WEIGHTS)
        self._save_checkpoint(folder)
        title = self.run.setup.game.title
        errors = [
            _error_of(draw_curves, folder / "curve.png", title, self.points, self.anchors),
            _error_of(write_points, folder / "curve.csv", self.points),
        ]
        advice = (
            f"The checkpoint is saved, and {'--resume' if is_last else 'each save'} tries again."
        )
        if is_last and no_weights:
            raise InputError(f"{no_weights} {advice}")
        for error in filter(None, [no_weights, *errors]):
            warn(f"{error} {advice}")

    def _save_checkpoint(self, folder: Path) -> None:
        tensors: dict[str, torch.Tensor] = {}
        for role, learner in self.learners.items():
            pool = self.self_play_pools[role]
            tensors |= prefixed(role, learner.to_tensors() | pool.to_tensors())
        progress = _Progress(seconds=self.seconds, points=self.points)
        write_tensors(folder / CHECKPOINT, "checkpoint", tensors, progress.model_dump(mode="json"))
        self._restored = folder.resolve(), _stamp(folder / CHECKPOINT)

    def restore(self, folder: Path) -> None:
        """Goes back to the run's last checkpoint. One that was killed before its first has none."""
        path = folder / CHECKPOINT
        self._restored = folder.resolve(), _stamp(path)
        if not path.exists() and not (folder / WEIGHTS).exists():
            return
        tensors, plain = read_tensors(path, "checkpoint")
        progress = validate(_Progress, plain, path)
        self.seconds, self.points = progress.seconds, progress.points
        for role, learner in self.learners.items():
            learner.restore(under(role, tensors), path)
            self.self_play_pools[role].restore(under(role, tensors), path)

    def is_saved_in(self, folder: Path) -> bool:
        """Whether the weights and curves in `folder` are this trainer's. A kill can leave older."""
        try:
            is_listed = (folder / "curve.csv").read_bytes() == csv_of(self.points).encode()
        except OSError:
            return False
        is_drawn = (folder / "curve.png").is_file()
        return is_listed and is_drawn and holds_networks(folder / WEIGHTS, self.networks)


def _stamp(file: Path) -> object:
    """Changes whenever the file is replaced."""
    status = file.stat() if file.exists() else None
    return status and (status.st_ino, status.st_mtime_ns, status.st_size)


def _error_of(write: Callable[..., None], *arguments: Any) -> InputError | None:
    try:
        write(*arguments)
    except InputError as error:
        return error
    return None
