"""Carries out a run: its learners train, and the work is kept in the run folder."""

import threading
import time
import warnings
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...core.config import validate
from ...core.errors import InputError, import_part
from ..evaluate.backends import Backend, ray_cluster
from ..migrations import migrate_checkpoint
from ..networks.sampling import NotFiniteError
from ..networks.tensor_files import prefixed, read_tensors, write_tensors
from ..networks.threads import limited_threads
from ..networks.training import CHECKPOINT, WEIGHTS, Training, describe_run
from ..networks.weights import holds_policies, save_weights, training_of
from ..plots import RATING, TRAINING, VALIDATION, Point, csv_of, draw_curves, thinned, write_points
from .event_logs import EventLog
from .learning.learners import Learners, Report
from .run import Run
from .run_folders import check_unused, sole_writer
from .unused_keys import flat
from .validation import Validation
from .workers.processes import local_workers
from .workers.workers import Advance, Hardware, Job, StoppedError

# The shares of the budget at which the networks are scored. Most is learned early.
VALIDATIONS = (0.003, 0.01, 0.02, 0.05, *(tenth / 10 for tenth in range(1, 11)))
SECONDS_BETWEEN_SAVES = 60

Warn = Callable[[str], None]


class _Progress(BaseModel):
    seconds: Annotated[float, Field(ge=0, le=1e12)]
    points: list[Point]
    training: Training | None = None  # from version 3


class Trainer:
    """Making one checks all of the run and writes nothing.

    `points` is the learning curve. `anchors` has, by role, the validation scores of `random` and
    of the bot, once training has started. `module` is the user's torch network, if there is one.
    `figures` are those of the last update, by their names in TensorBoard.
    """

    def __init__(self, run: Run, hardware: Hardware | None = None, module: Any = None) -> None:
        self.run, self._job = run, Job(run, hardware or Hardware(), module)
        self.seconds = 0.0
        self.points: list[Point] = []
        self.figures: dict[str, float] = {}
        self.anchors: dict[str, dict[str, float]] = {role: {} for role in run.roles}
        self._restored: tuple[Path, object] | None = None  # a folder, and its checkpoint's stamp
        self.learners = Learners(run, module)
        self._validation = {role: Validation(run, role) for role in run.roles}
        hardware, self._cluster = self._job.hardware, None
        if run.backend == Backend.RAY:
            self._cluster = ray_cluster(hardware.address, hardware.workers, hardware.threads)
        if hardware.workers:  # or else Ray chooses, and checks
            self.learners.check_size(hardware.workers, hardware.workers if hardware.address else 1)
        self._training = describe_run(run.to_plain(), run.setup, training_of)

    @property
    def training(self) -> Training:
        return self._training.model_copy(update={"steps": self.steps})

    @property
    def steps(self) -> int:
        return self.learners.steps

    @property
    def spent(self) -> float:
        """The share of the budget, from 0 to 1."""
        return self.run.budget.spent(self.steps, self.seconds)

    def latest(self, role: str, kind: str) -> Point | None:
        """The last point of `role`'s curve of this kind: `training`, `validation` or `rating`."""
        return next((p for p in reversed(self.points) if (p.role, p.kind) == (role, kind)), None)

    @property
    def validation_scores(self) -> dict[str, dict[str, float | None] | None]:
        """The latest, by role."""
        points = {role: self.latest(role, VALIDATION) for role in self.run.roles}
        return {role: it and {"score": it.score, "ci95": it.ci95} for role, it in points.items()}

    @property
    def latest_scores(self) -> str:
        """On validation levels where there are any, since self-play scores the same for ever."""
        words = ""
        for role in self.run.roles:
            if point := self.latest(role, VALIDATION) or self.latest(role, TRAINING):
                words += f", {role if len(self.run.roles) > 1 else 'score'} {point.score:.3f}"
        return words

    def train(
        self, folder: Path, warn: Warn = warnings.warn, stop: threading.Event | None = None
    ) -> Generator[None]:
        """Yields after each update, until the budget is spent. Closing it early saves the work.

        Args:
            folder: A new or empty folder, or the one that was given to `restore`.
            warn: Is told of a file that cannot be written, if training can go on without it.
            stop: Once it is set, no update starts, and none on Ray is waited for.
        """
        stop = stop or threading.Event()
        with sole_writer(folder), limited_threads(self._job.hardware.threads), ExitStack() as stack:
            self._start(folder, warn, stack)
            try:
                if self.spent < 1:
                    advance = stack.enter_context(self._workers(stop))
                    yield from self._updates(advance, folder, warn, stop)
            except (GeneratorExit, StoppedError):
                pass  # between updates, so all is in order; after any other error it may not be
            except NotFiniteError as error:
                if error.source:
                    raise  # an opponent's file is at fault
                raise InputError(
                    f"Training has diverged after {self.steps:,} steps: the network gives numbers "
                    "that are not finite. Start again with a lower learning_rate."
                ) from None
            self._save(folder, warn, is_last=True)

    def _workers(self, stop: threading.Event) -> AbstractContextManager[Advance]:
        if self._cluster is None:
            return local_workers(self._job, self.learners)
        ray_workers = import_part("agents.train.workers.on_ray").ray_workers
        return ray_workers(self._job, self.learners, self._cluster, stop)

    def _start(self, folder: Path, warn: Warn, stack: ExitStack) -> None:
        if self._restored is None or self._restored[0] != folder.resolve():
            check_unused(folder)
        elif self._restored[1] != _stamp(folder / CHECKPOINT):
            raise InputError(f"Another process has trained {folder} meanwhile. Resume it again.")
        self.run.save(folder)
        if not (folder / CHECKPOINT).exists():  # so that weights never lack a checkpoint
            self._save_checkpoint(folder)
        self.anchors = {role: it.anchors() for role, it in self._validation.items()}
        run, learners = self.run, self.learners.by_name
        self._logs: dict[str, EventLog] = {}
        for name, learner in learners.items():
            settings = {"game": run.setup.game.name, "role": learner.role, "seed": run.seed}
            settings |= {"algo": run.recipe.algo, **run.kind.to_plain(), **run.budget.model_dump()}
            settings |= flat(learner.recipe) | {"config": run.recipe.config}
            place = folder / "tensorboard" / (name if len(learners) > 1 else "")
            self._logs[name] = stack.enter_context(closing(EventLog(place, settings, warn)))

    def _updates(
        self, advance: Advance, folder: Path, warn: Warn, stop: threading.Event
    ) -> Generator[None]:
        saved_at = self.seconds
        while (before := self.spent) < 1 and not stop.is_set():
            began = time.monotonic()
            report = advance(1 - before)
            self.seconds += time.monotonic() - began
            self.figures = {"seed": self.run.seed, "steps": self.steps, "seconds": self.seconds}
            self._record(report)
            if any(before < share <= self.spent for share in VALIDATIONS):
                self._validate()
            if self.seconds - saved_at > SECONDS_BETWEEN_SAVES:
                self._save(folder, warn, is_last=False)
                saved_at = self.seconds
            yield

    def _record(self, report: Report) -> None:
        name, (endings, found) = report
        figures = {f"train/{key}": figure for key, figure in found.items()}
        figures["time/steps_per_second"] = self.steps / max(self.seconds, 1e-3)
        if len(endings):
            score, reward = endings.mean(0).tolist()
            figures |= {"training/score": score, "training/reward": reward}
            if name in self.run.roles:
                self._add_point(name, TRAINING, len(endings), score, None)
        self._log(name, figures)

    def _validate(self) -> None:
        for role, policy in self.learners.policies.items():
            validation = self._validation[role]
            if episodes := validation.episodes:
                score, margin = validation.score(policy)
                self._add_point(role, VALIDATION, episodes, score, margin)
                figures = {"validation/score": score}
                if validation.is_rated:
                    figures["validation/rating"], margin = validation.rating(policy)
                    self._add_point(role, RATING, episodes, figures["validation/rating"], margin)
                self._log(role, figures)

    def _add_point(
        self, role: str, kind: str, episodes: int, score: float, ci95: float | None
    ) -> None:
        steps, seconds = self.learners.by_name[role].steps, round(self.seconds, 2)
        self.points.append(Point(role, kind, steps, seconds, episodes, score, ci95))

    def _log(self, name: str, figures: dict[str, float]) -> None:
        self._logs[name].write(figures, self.learners.by_name[name].steps)
        self.figures |= figures if [name] == self.run.roles else prefixed(name, figures)

    def save_weights(self, path: Path) -> None:
        """Writes the networks, as they are now, as an ordinary weights file."""
        save_weights(path, self.run.setup, self.learners.policies, self.training)

    def _save(self, folder: Path, warn: Warn, is_last: bool) -> None:
        """The weights come first, so that a run whose checkpoint is finished always plays."""
        self.points = thinned(self.points)
        no_weights = _error_of(self.save_weights, folder / WEIGHTS)
        if error := _error_of(self._save_checkpoint, folder):
            if is_last or not isinstance(error.__cause__, PermissionError):
                raise error
            warn(f"{error} Training goes on, and each save tries again.")
            return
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
        progress = _Progress(seconds=self.seconds, points=self.points, training=self.training)
        tensors = self.learners.to_tensors()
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
        if progress.training:  # an opponent's folder, or run.json, may have changed since
            self._training = self._training.including(progress.training)
        else:
            tensors = migrate_checkpoint(tensors, self.learners.to_tensors())
        self.learners.restore(tensors, path)

    def is_saved_in(self, folder: Path) -> bool:
        """Whether the weights and curves in `folder` are this trainer's. A kill can leave older."""
        try:
            is_listed = (folder / "curve.csv").read_bytes() == csv_of(self.points).encode()
        except OSError:
            return False
        is_drawn = (folder / "curve.png").is_file()
        return is_listed and is_drawn and holds_policies(folder / WEIGHTS, self.learners.policies)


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
