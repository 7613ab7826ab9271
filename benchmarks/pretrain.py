"""Trains the agents that ship as `pretrained`, by each game's pretrained.toml.

Stopped, it goes on where it was. To start afresh, delete runs/pretrained.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tasks import RUNS, TASKS, Task, train, write_results

from playfield.agents.policies import WEIGHTS
from playfield.agents.runs import Run
from playfield.agents.weights import load_trained, save_weights
from playfield.envs.table import load_game


def folder_of(task: Task) -> Path:
    return RUNS / "pretrained" / task.name


def pretrain(task: Task) -> dict[str, Any]:
    recipe = load_game(task.game).folder / "pretrained.toml"
    report = train(task, folder_of(task), "--recipe", os.path.relpath(recipe))
    run = Run.load(folder_of(task))
    imitated = run.recipe.for_role(run.roles[0]).imitation.steps
    return report | {"imitated": imitated}


def ship(game: str) -> None:
    """One file for a game, with a network for each of its roles."""
    runs = {folder_of(task): Run.load(folder_of(task)) for task in TASKS if task.game == game}
    networks = {
        role: load_trained(folder / WEIGHTS, run.setup, role).network
        for folder, run in runs.items()
        for role in run.roles
    }
    setup = next(iter(runs.values())).setup
    save_weights(setup.game.folder / "pretrained.safetensors", setup, networks)


def main() -> None:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = dict(zip((task.name for task in TASKS), pool.map(pretrain, TASKS), strict=True))
    for game in {task.game for task in TASKS}:
        ship(game)
    write_results("pretrained", results)


if __name__ == "__main__":
    main()
