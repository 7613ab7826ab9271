"""Runs the protocol of docs/baselines.md, and writes its raw results and its picture.

Stopped, it goes on where it was. To start afresh, delete runs/baselines.
"""

import csv
import os
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from tasks import ROOT, RUNS, TASKS, Task, playfield, train, write_results

from playfield.agents.curves import save_figure
from playfield.agents.evaluation import across_seeds

SEEDS = (0, 1, 2)
EPISODES = 1000


def folder_of(task: Task, seed: int) -> Path:
    return RUNS / "baselines" / f"{task.name}-{seed}"


def train_seed(task: Task, seed: int) -> dict[str, Any]:
    report = train(task, folder_of(task, seed), "--seed", seed)
    with (folder_of(task, seed) / "curve.csv").open(newline="") as file:
        points = [row for row in csv.DictReader(file) if row["kind"] == "validation"]
    curve = [[int(point["steps"]), round(float(point["score"]), 4)] for point in points]
    return report | {"validation": curve}


def score(task: Task, opponents: str | None) -> dict[str, Any]:
    agents = {name: name for name in ("random", "scripted", "pretrained")}
    agents |= {f"ppo-{seed}": str(folder_of(task, seed)) for seed in SEEDS}
    options = [word for agent in agents.values() for word in ("--agent", agent)]
    options += ["--opponents", opponents] if opponents else []
    results = playfield("eval", *task.options, *options, "--episodes", EPISODES)
    asked = {"agent", "game", "game_version", "preset", "config", "level", "split", "seed"}
    asked |= {"episodes", "role", "opponents"}
    scores = {
        name: {key: value for key, value in result.items() if key not in asked}
        for name, result in zip(agents, results, strict=True)
    }
    return scores | {"ppo": across_seeds([scores[f"ppo-{seed}"] for seed in SEEDS])}


def measure(task: Task) -> dict[str, Any]:
    return {
        "runs": [train_seed(task, seed) for seed in SEEDS],
        "scores": score(task, None),
        "stranger": task.held_out,
        "against_stranger": task.held_out and score(task, task.held_out),
    }


def draw(results: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(10.5, 5.6), layout="constrained")
    for axes, task in zip(figure.subplots(2, 3, sharey=True).flat, TASKS, strict=True):
        for seed, run in enumerate(results[task.name]["runs"]):
            label = None if seed else "PPO, each seed"
            axes.plot(*np.array(run["validation"]).T, color="#1f4e8c", alpha=0.7, label=label)
        for agent, colour, dashes in (
            ("pretrained", "#2a7f62", "-."),
            ("scripted", "#c8642d", "--"),
            ("random", "#777777", ":"),
        ):
            level = results[task.name]["scores"][agent]["score"]
            axes.axhline(level, color=colour, linestyle=dashes, linewidth=1.2, label=agent)
        axes.set(title=task.title, xlim=(0, None), ylim=(-0.02, 1.02))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supylabel("score")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda job: train_seed(*job), product(TASKS, SEEDS)))
        results = dict(zip((task.name for task in TASKS), pool.map(measure, TASKS), strict=True))
    write_results("baselines", results)
    save_figure(ROOT / "docs" / "images" / "baselines.png", draw(results))


if __name__ == "__main__":
    main()
