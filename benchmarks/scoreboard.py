"""Writes Playfield's own rows of the scoreboard, as submissions.

    python benchmarks/scoreboard.py [TASK ...]

A row that exists is kept, unless the track's rules or opponents have changed since.
It also scores every fixed policy in `trivial/`. The best of them for each task gets a row.
"""

import runpy
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from tasks import ROOT, TASKS, Task, read_results, write_results

import playfield
from playfield.agents.evaluate.conditions import Conditions, describe_seats
from playfield.agents.lookup import agent_names
from playfield.core.files.documents import read_document
from playfield.core.registry import load_game

FOLDER = ROOT / "benchmarks" / "submissions"
NOISY_EPISODES = {"survivor": 100}  # for `random` and `trivial`, whose actions do not compress
SEARCH_EPISODES = 30  # it takes seconds for each


def is_current(task: Task, file: Path) -> bool:
    if not file.exists():
        return False
    track, body = Conditions(task.game, track="expert"), read_document(file, "submission", 2)
    seats = describe_seats(track.lineup("random", task.role))
    return body["rules"] == track.setup.to_plain() and body["result"] | seats == body["result"]


def submit(task: Task, row: str, agent: Any, episodes: int | None = None) -> None:
    file = FOLDER / f"expert-{task.name}-{row}.json"
    if not is_current(task, file):
        options = {"track": "expert", "role": task.role, "episodes": episodes, "submit": file}
        print(file.name, playfield.evaluate(task.game, agent, **options)["score"], flush=True)


def trivial_policies(task: Task) -> dict[str, Any]:
    file = ROOT / "benchmarks" / "trivial" / f"{task.game.replace('-', '_')}.py"
    return runpy.run_path(str(file))["POLICIES"][task.name]


def score_trivial(task: Task, file: Path) -> None:
    """Scores each policy, and keeps the best one's submission in `file`."""
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, policy in trivial_policies(task).items():
            options = {"track": "expert", "role": task.role, "submit": Path(scratch, name)}
            result = playfield.evaluate(
                task.game, policy, episodes=NOISY_EPISODES.get(task.name), **options
            )
            scores[name] = {"score": result["score"], "ci95": result["ci95"]}
            print(task.name, name, result["score"], flush=True)
        write_results("trivial", read_results("trivial") | {task.name: scores})
        shutil.copy(Path(scratch, max(scores, key=lambda name: scores[name]["score"])), file)


def main(names: list[str]) -> None:
    tasks = [task for task in TASKS if task.name in names or not names]
    for task in tasks:
        submit(task, "random", "random", NOISY_EPISODES.get(task.name))
        submit(task, "scripted", "scripted")
        if not is_current(task, file := FOLDER / f"expert-{task.name}-trivial.json"):
            score_trivial(task, file)
    for task in tasks:
        if "search" in agent_names(load_game(task.game)):
            submit(task, "search", "search", SEARCH_EPISODES)


if __name__ == "__main__":
    main(sys.argv[1:])
