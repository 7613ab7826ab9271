"""The tasks of the protocol, and how these scripts run the `playfield` command."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, product
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from playfield.agents.evaluate.intervals import student_t
from playfield.core.errors import check_choice
from playfield.core.files.disk import write_atomically
from playfield.core.registry import GAMES

ROOT = Path(__file__).resolve().parent.parent
RUNS = Path("runs")
ON_EXPERT = ("--preset", "expert", "--no-hints")  # how to train for the expert track


class Task(NamedTuple):
    name: str
    title: str
    game: str
    role: str | None = None
    has_opponents: bool = False
    preset: str | None = None  # its own, on both tracks

    @property
    def options(self) -> list[str]:
        return [self.game, *(("--role", self.role) if self.role else ())]

    @property
    def arguments(self) -> dict[str, Any]:
        """What tells `playfield.evaluate` which of the game's tasks this is."""
        return {"role": self.role, "preset": self.preset}


TASKS = [
    Task(task.name, task.title, entry.key, task.role, bool(task.held_out), task.preset)
    for entry in GAMES.values()
    for task in entry.tasks
    if entry.home is None
]
BY_NAME = {task.name: task for task in TASKS}


def chosen(words: list[str], *axes: Sequence[str]) -> list[tuple[str, ...]]:
    """Each way to take a name from each axis. Where `words` has names of an axis, only those."""
    for word in words:
        check_choice("name", word, chain(*axes))
    return list(product(*([it for it in axis if it in words] or axis for axis in axes)))


def playfield(*arguments: object) -> Any:
    return timed(*arguments)[0]


def timed(*arguments: object) -> tuple[Any, float]:
    """The command's JSON, and its CPU seconds, which other work disturbs less than the clock."""
    words = [*map(str, arguments), "--json"]
    print("playfield", shlex.join(words), file=sys.stderr, flush=True)
    command = [sys.executable, "-m", "playfield", *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return json.loads(printed), usage.ru_utime + usage.ru_stime


def submission(track: str, task: str, row: str) -> Path:
    """The file of one row of the scoreboard."""
    return ROOT / "benchmarks" / "submissions" / f"{track}-{task}-{row}.json"


def read_results(name: str) -> dict[str, Any]:
    """What `write_results` last wrote, or nothing."""
    file = ROOT / "benchmarks" / "results" / f"{name}.json"
    return json.loads(file.read_text()) if file.exists() else {}


def write_results(name: str, results: Any) -> None:
    rounded = json.loads(json.dumps(results), parse_float=lambda text: round(float(text), 6))
    file = ROOT / "benchmarks" / "results" / f"{name}.json"
    write_atomically(file, json.dumps(rounded, indent=1) + "\n")


def train(task: Task, folder: Path, *options: object) -> dict[str, Any]:
    """Trains on one core, or finishes a run that was stopped. A finished one is left alone."""
    report = folder / "report.json"
    if not report.exists():
        own = ("--preset", task.preset) if task.preset else ()  # the last --preset counts
        fresh = [*task.options, *options, *own, "--out", folder]
        how = ["--resume", folder] if (folder / "run.json").exists() else fresh
        result, seconds = timed("train", *how, "--workers", 1, "--threads", 1)
        seconds = result["seconds"] if how is not fresh else seconds  # only the clock saw it all
        write_atomically(report, json.dumps({"steps": result["steps"], "seconds": round(seconds)}))
    return json.loads(report.read_text())


def paired_gain(ours: Iterable[float], theirs: Iterable[float]) -> tuple[float, float]:
    """The mean of the differences between pairs of scores, and half the width of its interval."""
    gains = [one - other for one, other in zip(ours, theirs, strict=True)]
    return fmean(gains), student_t(len(gains) - 1) * stdev(gains) / len(gains) ** 0.5
