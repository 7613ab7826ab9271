"""Times the trainer on Gem Defense.

    python benchmarks/training.py [PART ...]

The parts are `rates`, `ray` and `race`. Run it on an idle machine, and `ray` through
tests/on_ray/isolated. Rates leave out starting up and validation.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tasks import read_results, write_results

import playfield

GAME = "gem-defense"
ROUNDS, STEPS = 3, 1_000_000
MINUTES, SCORES = 1, (0.2, 0.4, 0.6, 0.7)


def train(*options: object) -> dict[str, Any]:
    """The command's JSON, with the training games' scores as `curve`."""
    with tempfile.TemporaryDirectory() as scratch:
        words = [*map(str, options), "--seed", "0", "--out", scratch, "--json"]
        words += ["--set", "validation_episodes=0"]
        command = [sys.executable, "-m", "playfield", "train", GAME, *words]
        result = json.loads(subprocess.check_output(command))
        with Path(scratch, "curve.csv").open() as file:
            rows = [
                [float(it[key]) for key in ("seconds", "score", "episodes", "steps")]
                for it in csv.DictReader(file)
            ]
        tested = playfield.evaluate(GAME, scratch, episodes=1000) if "--minutes" in words else {}
    print(*options, round(result["steps"] / result["seconds"]), file=sys.stderr)
    return result | {"curve": rows, "test": {key: tested.get(key) for key in ("score", "ci95")}}


def median_rates(cases: dict[str, tuple[Any, ...]]) -> dict[str, float]:
    """The cases take turns, so that a slow minute costs all of them alike."""
    rates: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(ROUNDS):
        for name, case in cases.items():
            result = train(*case, "--steps", STEPS)
            rates[name].append(result["steps"] / result["seconds"])
    return {name: median(found) for name, found in rates.items()}


def rates() -> dict[str, float]:
    return median_rates({"One worker": ("--workers", 1), "Two workers": ("--workers", 2)})


def ray() -> dict[str, float]:
    """Each worker takes the same steps. Ray is still starting during the first update."""

    def rate(*options: object) -> float:
        (began, *_, first), *_, (ended, *_, last) = train(*options)["curve"]
        return (last - first) / (ended - began)

    alone = "--workers", 1, "--steps", STEPS
    before = rate(*alone)
    twice = "--steps", 2 * STEPS, "--set", "ppo.envs=512", "--set", "ppo.batch=4096"
    on_ray = rate("--backend", "ray", "--workers", 2, *twice)
    return {"One worker": (before + rate(*alone)) / 2, "Two workers on Ray": on_ray}


def seconds_to(curve: list[list[float]], score: float) -> float | None:
    """When the mean of the last 256 training games first reached `score`."""
    seconds, scores = (np.repeat(it, np.int64(curve)[:, 2]) for it in np.transpose(curve)[:2])
    reached = np.convolve(scores, np.ones(256) / 256, "valid") >= score
    return float(seconds[255:][reached.argmax()]) if reached.any() else None


def race() -> dict[str, Any]:
    results = {}
    for name, options in (("ppo", ()), ("sb3-maskable-ppo", ("--threads", 2))):
        run = train("--algo", name, "--minutes", MINUTES, *options)
        times = {str(score): seconds_to(run["curve"], score) for score in SCORES}
        results[name] = {"steps": run["steps"], "seconds_to": times, "test": run["test"]}
    return results


def main(names: list[str]) -> None:
    parts = {part.__name__: part for part in (rates, ray, race)}
    for name in names or parts:
        write_results("training", read_results("training") | {name: parts[name]()})


if __name__ == "__main__":
    main(sys.argv[1:])
