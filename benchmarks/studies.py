"""Trains with the options that the tracks' rows leave out, to show what each is worth.

    python benchmarks/studies.py [NAME ...]

Stopped, it goes on where it was. To start afresh, delete runs/studies.
"""

import sys
from statistics import fmean
from typing import Any, NamedTuple

from tasks import BY_NAME, RUNS, chosen, paired_gain, read_results, train, write_results

import playfield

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
PIXELS = {"pixels": (), "pixels-imitate": ("--imitate", 600_000, "--steps", 600_000)}


def run(name: str, task: str, split: str, *options: object) -> dict[str, Any]:
    """Its steps and CPU seconds, and its score on 1,000 episodes."""
    folder, own = RUNS / "studies" / name, BY_NAME[task]
    report = train(own, folder, *options, "--set", "validation_episodes=0")
    found = playfield.evaluate(own.game, folder, episodes=1000, split=split, **own.arguments)
    print(name, f"{found['score']:.3f}", flush=True)
    return report | {key: found[key] for key in ("score", "ci95")}


def compare(name: str, study: Study) -> dict[str, Any]:
    arms = {}
    for arm, tried in (("without", ()), ("with", study.tried)):
        options = *study.shared, *tried, "--steps", study.steps, "--seed"
        seeds = range(study.seeds)
        arms[arm] = [
            run(f"{name}-{arm}-{it}", study.task, "validation", *options, it) for it in seeds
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


def on_pixels(name: str) -> dict[str, Any]:
    options = "--observation", "pixels", *PIXELS[name], "--seed", 0
    return run(name, "gem-defense", "test", *options)


def main(words: list[str]) -> None:
    for (name,) in chosen(words, [*STUDIES, *PIXELS]):
        found = compare(name, STUDIES[name]) if name in STUDIES else on_pixels(name)
        write_results("studies", read_results("studies") | {name: found})


if __name__ == "__main__":
    main(sys.argv[1:])
