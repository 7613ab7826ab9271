"""Trains and scores the learning agents of both tracks, and draws their curves.

    python benchmarks/baselines.py [TRACK ...] [TASK ...] [ROW ...]

Stopped, it goes on where it was. To start afresh, delete runs/baselines.
"""

import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

from learning_curves import draw_curves
from tasks import BY_NAME, ON_EXPERT, RUNS, chosen, read_results, train, write_results

import playfield
from playfield.agents.evaluate.populations import HELD_OUT, across_seeds
from playfield.agents.evaluate.tracks import EXPERT, STANDARD, TRACKS

Result = dict[str, Any]

KEPT = ("score", "ci95", "ceiling", "milestones", "worst", "worst_opponent", "by_opponent")


class Row(NamedTuple):
    beside: str | None = None  # the row that it should be above
    seeds: int = 0  # how many runs are trained. With none, the row's name is an agent's
    options: tuple[object, ...] = ()  # of `playfield train`
    tasks: tuple[str, ...] = tuple(BY_NAME)


ROWS = {
    STANDARD: {
        "random": Row(),
        "scripted": Row(),
        "pretrained": Row("scripted"),
        "pretrained-0.1": Row("scripted"),
        "ppo": Row("random", 3),
        "sb3": Row("random", 1, ("--algo", "sb3-maskable-ppo", "--steps", 300_000)),
        "pixels": Row(
            "random",
            1,
            ("--observation", "pixels", "--steps", 400_000),
            ("gem-defense", "survival"),
        ),
    },
    EXPERT: {
        "random": Row(),
        "scripted": Row(),
        "pretrained": Row("scripted"),
        "ppo": Row("random", 3, ON_EXPERT),
        "ppo-memory": Row("ppo", 3, (*ON_EXPERT, "--memory")),
    },
}


class Job(NamedTuple):
    track: str
    task: str
    name: str  # of the row

    @property
    def row(self) -> Row:
        return ROWS[self.track][self.name]

    def folder(self, seed: int) -> Path:
        return RUNS / "baselines" / "-".join([*self, str(seed)])


def train_seed(job: Job, seed: int) -> Result:
    report = train(BY_NAME[job.task], job.folder(seed), *job.row.options, "--seed", seed)
    with (job.folder(seed) / "curve.csv").open(newline="") as file:
        points = [row for row in csv.DictReader(file) if row["kind"] == "validation"]
    return report | {"validation": [[int(it["steps"]), float(it["score"])] for it in points]}


@cache
def scored(job: Job, opponents: str | None = None) -> list[Result]:
    """A result for each seed. With `opponents`, it is on the track's rules, but off the track."""
    task = BY_NAME[job.task]
    for seed in range(job.row.seeds):
        train_seed(job, seed)
    agents = [job.folder(seed) for seed in range(job.row.seeds)] or [job.name]
    options = {"opponents": opponents, "episodes": 1000} if opponents else {"track": job.track}
    return [playfield.evaluate(task.game, it, role=task.role, **options) for it in agents]


def summary(results: list[Result]) -> Result:
    kept = [{key: it[key] for key in KEPT if key in it} for it in results]
    return across_seeds(kept) if len(kept) > 1 else kept[0]


def gain(ours: list[Result], theirs: list[Result]) -> Result:
    """The difference, paired by the seed of training if there are several, or else by episode."""
    if len(ours) > 1:
        pairs = zip((it["score"] for it in ours), cycle(it["score"] for it in theirs))
    else:
        pairs = zip(ours[0]["scores"], theirs[0]["scores"], strict=True)
    return across_seeds([{"score": one - other} for one, other in pairs])


def measure(job: Job) -> Result:
    row, results = job.row, scored(job)
    found = summary(results)
    if row.beside:
        found["gain"] = {"over": row.beside} | gain(results, scored(job._replace(name=row.beside)))
    if row.seeds:
        runs = enumerate(results)
        found["runs"] = [train_seed(job, seed) | {"score": it["score"]} for seed, it in runs]
    elif job.track == STANDARD and BY_NAME[job.task].has_opponents and job.name != "random":
        found["held_out"] = summary(scored(job, HELD_OUT))["by_opponent"]
    return found


def main(words: list[str]) -> None:
    names = list(ROWS[STANDARD] | ROWS[EXPERT])
    jobs = [Job(*it) for it in chosen(words, TRACKS, list(BY_NAME), names)]
    jobs = [job for job in jobs if job.name in ROWS[job.track] and job.task in job.row.tasks]
    runs = [(job, seed) for job in jobs for seed in range(job.row.seeds)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda run: train_seed(*run), runs))
    for job in jobs:
        found, results = measure(job), read_results("baselines")
        results.setdefault(job.track, {}).setdefault(job.task, {})[job.name] = found
        write_results("baselines", results)
        print(*job, f"{found['score']:.3f} ± {found['ci95']:.3f}", flush=True)
    for track, results in read_results("baselines").items():
        draw_curves(track, results)


if __name__ == "__main__":
    main(sys.argv[1:])
