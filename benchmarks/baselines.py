"""Trains and submits the rows of both tracks that `verify` can run again, and draws their curves.

    python benchmarks/baselines.py [TRACK ...] [TASK ...] [ROW ...]

Stopped, it goes on where it was. To start afresh, delete runs/baselines.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tasks import (
    BY_NAME,
    ON_EXPERT,
    ROOT,
    RUNS,
    TASKS,
    chosen,
    paired_gain,
    read_results,
    submission,
    train,
    write_results,
)

import playfield
from playfield.agents.comparing import published
from playfield.agents.comparing.groups import Panel, curve_of
from playfield.agents.comparing.picture import draw_comparison
from playfield.agents.evaluate.tracks import EXPERT, STANDARD, TRACKS
from playfield.core.registry import load_game

Result = dict[str, Any]


class Row(NamedTuple):
    seeds: int = 0  # how many runs are trained. With none, the row's name is an agent's
    options: tuple[object, ...] = ()  # of `playfield train`


_AGENTS = {"random": Row(), "scripted": Row(), "pretrained": Row()}
ROWS = {
    STANDARD: _AGENTS | {"ppo": Row(3)},
    EXPERT: _AGENTS | {"ppo": Row(3, ON_EXPERT), "ppo-memory": Row(3, (*ON_EXPERT, "--memory"))},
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
    return train(BY_NAME[job.task], job.folder(seed), *job.row.options, "--seed", seed)


@cache
def submitted(job: Job) -> list[Result]:
    """A result for each seed, and then their mean."""
    task, runs = BY_NAME[job.task], [job.folder(seed) for seed in range(job.row.seeds)]
    options = task.arguments | {"track": job.track, "submit": submission(*job)}
    return playfield.evaluate(task.game, runs or [job.name], across_seeds=bool(runs), **options)


def measure(job: Job) -> Result:
    """What is published of a row beside its submission."""
    row, task = job.row, BY_NAME[job.task]
    found: Result = {"runs": [train_seed(job, seed) for seed in range(row.seeds)]}
    if job.name == "pretrained":
        (bot,) = submitted(job._replace(name="scripted"))
        gain, ci95 = paired_gain(submitted(job)[0]["scores"], bot["scores"])
        found["gain"] = {"score": gain, "ci95": ci95}
    if job.track == STANDARD and task.has_opponents and job.name in ("scripted", "pretrained"):
        options = task.arguments | {"opponents": "held-out", "episodes": 1000}
        found["held_out"] = playfield.evaluate(task.game, job.name, **options)["by_opponent"]
    return found


def publish(job: Job) -> None:
    """Puts the row's score and curves into its game's folder, for `playfield compare`."""
    game, result = load_game(BY_NAME[job.task].game), submitted(job)[-1]
    folders = map(job.folder, range(job.row.seeds))
    curves = [curve_of(it, result.get("role", "player")) for it in folders]
    method = published.Method(
        score=round(result["score"], 4), ci95=round(result["ci95"], 4), curves=curves
    )
    file = published.read_published(game)
    file.tracks.setdefault(job.track, {}).setdefault(job.task, {})[job.name] = method
    (game.folder / published.FILE).write_text(file.model_dump_json() + "\n")


def main(words: list[str]) -> None:
    jobs = [Job(*it) for it in chosen(words, TRACKS, list(BY_NAME), list(ROWS[EXPERT]))]
    jobs = [job for job in jobs if job.name in ROWS[job.track]]
    runs = [(job, seed) for job in jobs for seed in range(job.row.seeds)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda run: train_seed(*run), runs))
    for job in jobs:
        found, results = measure(job), read_results("baselines")
        results.setdefault(job.track, {}).setdefault(job.task, {})[job.name] = found
        write_results("baselines", results)
        publish(job)
        print(*job, f"{submitted(job)[-1]['score']:.3f}", flush=True)
    for track in TRACKS:
        panels = [
            Panel(it.title, {}, published.published(load_game(it.game), track, it.name))
            for it in TASKS
        ]
        trained = [it for it in panels if any(row.curves for row in it.published.values())]
        draw_comparison(ROOT / "docs" / "images" / f"curves-{track}.png", trained)


if __name__ == "__main__":
    main(sys.argv[1:])
