"""Trains with the options that the tracks' rows leave out, to show what each is worth.

    python benchmarks/studies.py [NAME ...]

Stopped, it goes on where it was. To start afresh, delete runs/studies.
"""

import shutil
import sys
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from tasks import (
    BY_NAME,
    ON_EXPERT,
    ROOT,
    RUNS,
    chosen,
    paired_gain,
    read_results,
    train,
    write_results,
)

import playfield
from playfield.agents.evaluate.tracks import EXPERT, STANDARD

# In four episodes of five, the monsters are far too weak or far too strong to teach anything.
_MOSTLY_DULL = (
    *("--set", "variety.share=0.8"),
    *("--set", "variety.configs=[{generator.health=0.05}, {generator.health=10}]"),
)


class Study(NamedTuple):
    title: str
    task: str  # on the standard track
    tried: tuple[str, ...]  # options of `playfield train`, which are tried with and without
    steps: int
    seeds: int
    shared: tuple[str, ...] = ()  # options of both


_REPLAY = "--curriculum", "replay"
STUDIES = {
    "replay": Study("Gem Defense", "gem-defense", _REPLAY, 2_000_000, 5),
    "replay-dull": Study(
        "The same, dull levels", "gem-defense", _REPLAY, 2_000_000, 5, _MOSTLY_DULL
    ),
    "critic": Study("Survival in teams", "teams", ("--set", "ppo.critic=state"), 4_000_000, 3),
}
SEARCH = "search"
_PIXELS = "--observation", "pixels"
_LONG = *ON_EXPERT, "--steps", 100_000_000, "--set", "ppo.batch=8192", "--set", "ppo.horizon=128"
# Single runs, each with its task, its track and its options. They are scored on the test split.
SINGLE = {
    "pixels": ("gem-defense", STANDARD, _PIXELS),
    "pixels-imitate": (
        *("gem-defense", STANDARD),
        (*_PIXELS, "--imitate", 600_000, "--steps", 600_000),
    ),
    "long-gem-defense": ("gem-defense", EXPERT, _LONG),
    "long-squad-defense": ("squad-defense", EXPERT, _LONG),
}


def run(name: str, task: str, options: Sequence[object], **scored: Any) -> dict[str, Any]:
    """Its steps and CPU seconds, and its score. `scored` are arguments of `evaluate`."""
    folder, own = RUNS / "studies" / name, BY_NAME[task]
    report = train(own, folder, *options, "--set", "validation_episodes=0")
    found = playfield.evaluate(own.game, folder, **own.arguments, **scored)
    print(name, f"{found['score']:.3f}", flush=True)
    return report | {key: found[key] for key in ("score", "ci95")}


def compare(name: str, study: Study) -> dict[str, Any]:
    arms = {}
    for arm, tried in (("without", ()), ("with", study.tried)):
        options = *study.shared, *tried, "--steps", study.steps, "--seed"
        seeds = range(study.seeds)
        arms[arm] = [
            run(f"{name}-{arm}-{it}", study.task, (*options, it), episodes=1000, split="validation")
            for it in seeds
        ]
    scores, seconds = (
        {arm: [it[key] for it in runs] for arm, runs in arms.items()}
        for key in ("score", "seconds")
    )
    gain, ci95 = paired_gain(scores["with"], scores["without"])
    return {
        "title": study.title,
        "option": " ".join(study.tried),
        "steps": study.steps,
        "scores": scores,
        "gain": {"score": gain, "ci95": ci95},
        "cost": fmean(seconds["with"]) / fmean(seconds["without"]),
    }


def run_single(name: str) -> dict[str, Any]:
    task, track, options = SINGLE[name]
    scored = {"track": track} if track == EXPERT else {"episodes": 1000, "split": "test"}
    return run(name, task, (*options, "--seed", 0), **scored)


def learn_from_search() -> dict[str, Any]:
    """Survival from random weights, with no bot's label and no PPO."""
    folder, steps = RUNS / "studies" / SEARCH, 10_000_000
    options = "--teacher", "search:4:self", "--imitate", steps, "--steps", steps, "--seed", 0
    keys = "imitation.batch=2048", "ppo.optimizer=muon", "ppo.entropy=0.002"
    keys += 'opponents.training=["scripted"]', "validation_episodes=2000"
    report = train(BY_NAME["survival"], folder, *options, *(f"--set={it}" for it in keys))
    shutil.copy(folder / "curve.png", ROOT / "docs" / "images" / "curve-search.png")
    ours, bot = playfield.evaluate("survival", [folder, "scripted"], track=STANDARD)
    gain, ci95 = paired_gain(ours["scores"], bot["scores"])
    found = {key: ours[key] for key in ("score", "ci95")}
    return report | found | {"above_bot": {"score": gain, "ci95": ci95}}


def measure(name: str) -> dict[str, Any]:
    if name in STUDIES:
        return compare(name, STUDIES[name])
    return run_single(name) if name in SINGLE else learn_from_search()


def main(words: list[str]) -> None:
    for (name,) in chosen(words, [*STUDIES, *SINGLE, SEARCH]):
        found = measure(name)
        write_results("studies", read_results("studies") | {name: found})


if __name__ == "__main__":
    main(sys.argv[1:])
