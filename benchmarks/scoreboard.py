"""Submits the expert track's rows that are only moves: the best short policy, and `search`.

    python benchmarks/scoreboard.py [TASK ...] [short] [search]

Every policy in `trivial/` is scored. `search` takes some seconds for each of its episodes.
"""

import importlib
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from tasks import BY_NAME, Task, chosen, read_results, submission, write_results

import playfield
from playfield.agents.evaluate.tracks import EXPERT
from playfield.agents.lookup import SEARCH, agent_names
from playfield.core.registry import load_game

SHORT = "short"


def submit(task: Task, agent: Any, file: Path) -> dict[str, Any]:
    result = playfield.evaluate(task.game, agent, track=EXPERT, submit=file, **task.arguments)
    print(task.name, file.stem, result["score"], flush=True)
    return {key: result[key] for key in ("score", "ci95")}


def submit_short_policies(task: Task) -> None:
    """Scores each, and keeps the best one's submission."""
    policies = importlib.import_module(f"trivial.{task.game.replace('-', '_')}").POLICIES[task.name]
    with tempfile.TemporaryDirectory() as scratch:
        scores = {name: submit(task, it, Path(scratch, name)) for name, it in policies.items()}
        write_results("trivial", read_results("trivial") | {task.name: scores})
        best = max(scores, key=lambda name: scores[name]["score"])
        shutil.copy(Path(scratch, best), submission(EXPERT, task.name, SHORT))


def main(words: list[str]) -> None:
    for row, name in chosen(words, (SHORT, SEARCH), list(BY_NAME)):
        task = BY_NAME[name]
        if row == SHORT:
            submit_short_policies(task)
        elif SEARCH in agent_names(load_game(task.game)):
            submit(task, SEARCH, submission(EXPERT, name, SEARCH))


if __name__ == "__main__":
    main(sys.argv[1:])
