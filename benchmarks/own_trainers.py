"""Trains as a user would, with Stable-Baselines3 and with the trainers in one file.

    python benchmarks/own_trainers.py [TASK ...] [EXAMPLE ...]

A model that is already in runs/own-trainers is scored, and not trained again.
"""

import json
import os
import re
import resource
import subprocess
import sys
import time
from statistics import fmean
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from sb3_contrib import MaskablePPO
from tasks import BY_NAME, ROOT, RUNS, Task, chosen, read_results, write_results

import playfield
from playfield.agents.networks.threads import limited_threads

FOLDER = RUNS / "own-trainers"
STEPS = {"gem-defense": 4_000_000}  # the others have 10 million
WHOLE_SIDES = {"survivor": 64, "teams": 32}  # games, where one policy plays several seats
EXAMPLES = {
    "ppo_tower_placement": "score in training",
    "ppo_teams_self_play": "score against the bot",
}

Result = dict[str, Any]


def train(task: Task) -> Result:
    """The README's lines, on one thread. The curve is the mean score of the training games."""
    options = {key: it for key, it in task.arguments.items() if it}
    games, steps = WHOLE_SIDES.get(task.name, 256), STEPS.get(task.name, 10_000_000)
    options |= {"opponents": "self"} if task.name in WHOLE_SIDES else {}
    envs = playfield.make_sb3(task.game, games, **options)
    model, scores, curve = MaskablePPO(env=envs, seed=0, **playfield.sb3_settings(envs)), [], []

    def note(variables: dict[str, Any], _: object) -> bool:
        scores.extend(it["score"] for it in variables["infos"] if "score" in it)
        if model.num_timesteps >= (len(curve) + 1) * steps / 20:
            curve.append((model.num_timesteps, fmean(scores)))
            scores.clear()
            print(task.name, *curve[-1], file=sys.stderr, flush=True)
        return True

    began = time.process_time()
    with limited_threads(1):
        model.learn(steps, note)
    model.save(FOLDER / task.name)
    return {"steps": steps, "seconds": round(time.process_time() - began), "curve": curve}


def trained(task: Task) -> Result:
    if not (report := FOLDER / f"{task.name}.json").exists():
        report.write_text(json.dumps(train(task)))
    return json.loads(report.read_text())


def measure_sb3(task: Task) -> Result:
    run, model = trained(task), FOLDER / f"{task.name}.zip"
    result = playfield.evaluate(task.game, model, track="standard", **task.arguments)
    return run | {"score": result["score"], "ci95": result["ci95"]}


def measure_example(name: str) -> Result:
    """From what it prints, on one thread. The seconds include its start and its scoring."""
    command, one_thread = (
        [sys.executable, ROOT / "examples" / f"{name}.py"],
        {"OMP_NUM_THREADS": "1"},
    )
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with (log := FOLDER / f"{name}.txt").open("w") as file:
        subprocess.run(command, stdout=file, env=os.environ | one_thread, check=True)
    printed = log.read_text()
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    points = re.findall(r"^(\d+) steps, .* (\S+)$", printed, re.MULTILINE)
    ((score, ci95),) = re.findall(r"^score (\S+) ± (\S+)", printed, re.MULTILINE)
    curve = [(int(steps), float(it)) for steps, it in points]
    run = {"steps": curve[-1][0], "seconds": round(seconds), "curve": curve}
    return run | {"score": float(score), "ci95": float(ci95)}


def draw(results: dict[str, Result]) -> None:
    figure = Figure(figsize=(12, 3.6), layout="constrained")
    first, *others = figure.subplots(1, 3, width_ratios=(2, 1, 1), sharey=True)
    for name in (it for it in BY_NAME if it in results):
        first.plot(*zip(*results[name]["curve"], strict=True), label=BY_NAME[name].title)
    first.set(title="MaskablePPO with sb3_settings", ylabel="score in training", ylim=(0, 1))
    first.legend(fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    for axes, (name, label) in zip(others, EXAMPLES.items(), strict=True):
        axes.plot(*zip(*results.get(name, {}).get("curve", []), strict=True))
        axes.set(title=f"{name}.py", ylabel=label)
    for axes in (first, *others):
        axes.set(xlabel="steps")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(ROOT / "docs" / "images" / "curves-own-trainers.png", dpi=90)


def main(words: list[str]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for (name,) in chosen(words, [*BY_NAME, *EXAMPLES]):
        found = measure_example(name) if name in EXAMPLES else measure_sb3(BY_NAME[name])
        write_results("own_trainers", read_results("own_trainers") | {name: found})
        print(name, f"{found['score']:.3f}", flush=True)
    draw(read_results("own_trainers"))


if __name__ == "__main__":
    main(sys.argv[1:])
