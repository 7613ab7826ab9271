"""Trains the agents that ship. Each has a recipe of its own name in the game's folder.

    python benchmarks/pretrain.py [AGENT ...] [TASK ...]

Stopped, it goes on where it was. To start afresh, delete runs/shipped.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tasks import BY_NAME, ON_EXPERT, RUNS, Task, chosen, read_results, train, write_results

from playfield.agents.lookup import load_policy, roles_played
from playfield.agents.networks.weights import save_weights, training_of
from playfield.agents.train.run import Run
from playfield.core.registry import load_game

OPTIONS = {
    "pretrained": ("--seed", 0),
    "pretrained-expert": (*ON_EXPERT, "--seed", 0),
    "pretrained-teams": ("--no-hints", "--seed", 0),
    "rival": ("--seed", 100),
}


def recipe_of(agent: str, task: Task) -> Path:
    return load_game(task.game).folder / f"{agent}.toml"


def is_for(agent: str, task: Task) -> bool:
    """A task with a preset of its own has one agent, which plays no other task."""
    own = {f"pretrained-{it.preset}": it for it in BY_NAME.values() if it.preset}
    fits = own[agent] == task if agent in own else not task.preset
    return fits and recipe_of(agent, task).exists()


def folder_of(agent: str, task: Task) -> Path:
    return RUNS / "shipped" / f"{agent}-{task.name}"


def pretrain(agent: str, task: Task) -> dict[str, int]:
    recipe = os.path.relpath(recipe_of(agent, task))
    return train(task, folder_of(agent, task), *OPTIONS[agent], "--recipe", recipe)


def ship(agent: str, task: Task) -> None:
    """A game's file has a network for each role. Those of its other tasks are kept."""
    run = Run.load(folder_of(agent, task))
    file, setup = recipe_of(agent, task).with_suffix(".safetensors"), run.setup
    sources = dict.fromkeys(roles_played(file, setup) if file.exists() else (), file)
    sources |= dict.fromkeys(run.roles, folder_of(agent, task))
    training = training_of(folder_of(agent, task))
    if file in sources.values():
        training = training.including(training_of(file))
    policies = {role: load_policy(it, setup, role) for role, it in sources.items()}
    save_weights(file, setup, policies, training)


def main(words: list[str]) -> None:
    jobs = [(agent, BY_NAME[task]) for agent, task in chosen(words, list(OPTIONS), list(BY_NAME))]
    jobs = [job for job in jobs if is_for(*job)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = list(pool.map(lambda job: pretrain(*job), jobs))
    results = read_results("pretrained")
    for (agent, task), report in zip(jobs, reports, strict=True):
        ship(agent, task)
        results.setdefault(agent, {})[task.name] = report
    write_results("pretrained", results)


if __name__ == "__main__":
    main(sys.argv[1:])
