"""Writes Playfield's own rows of the scoreboard, as submissions. A row that exists is kept.

    python benchmarks/scoreboard.py [TASK ...]

It also scores every fixed policy in `trivial/`. The best of them for each task gets a row.
"""

import runpy
import sys
from typing import Any

from tasks import ROOT, TASKS, Task, read_results, write_results

import playfield
from playfield.agents.policies import agent_names
from playfield.envs.table import load_game

FOLDER = ROOT / "benchmarks" / "submissions"
SEARCH_EPISODES = 50  # it takes seconds for each


def submit(task: Task, row: str, agent: Any, episodes: int | None = None) -> None:
    file = FOLDER / f"expert-{task.name}-{row}.json"
    if not file.exists():
        options = {"track": "expert", "role": task.role, "episodes": episodes, "submit": file}
        print(file.name, playfield.evaluate(task.game, agent, **options)["score"], flush=True)


def trivial_policies(task: Task) -> dict[str, Any]:
    file = ROOT / "benchmarks" / "trivial" / f"{task.game.replace('-', '_')}.py"
    return runpy.run_path(str(file))["POLICIES"][task.name]


def score_trivial(task: Task) -> dict[str, Any]:
    scores = {}
    for name, policy in trivial_policies(task).items():
        result = playfield.evaluate(task.game, policy, track="expert", role=task.role)
        scores[name] = {"score": result["score"], "ci95": result["ci95"]}
    return scores


def main(names: list[str]) -> None:
    for task in (it for it in TASKS if it.name in names or not names):
        submit(task, "random", "random")
        submit(task, "scripted", "scripted")
        if not (FOLDER / f"expert-{task.name}-trivial.json").exists():
            scores = score_trivial(task)
            write_results("trivial", read_results("trivial") | {task.name: scores})
            best = max(scores, key=lambda name: scores[name]["score"])
            submit(task, "trivial", trivial_policies(task)[best])
        if "search" in agent_names(load_game(task.game)):
            submit(task, "search", "search", SEARCH_EPISODES)


if __name__ == "__main__":
    main(sys.argv[1:])
