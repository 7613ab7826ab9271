"""Prints this checkout's speeds as ratios to those of the last release.

    git worktree add ../release c4c5fc2
    python benchmarks/against_release.py ../release [GAME ...] [--first-use]

Both play the same recorded actions from the same states, in turns, on one thread. A ratio is the
median over the rounds, and the brackets are its range. `--first-use` times compiling instead.
"""

import argparse
import hashlib
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tasks import ROOT

from playfield.core.registry import EXPERT_ARGUMENTS, GAMES, NO_PRESET, Entry
from playfield.scripts.common.output import print_table
from playfield.scripts.timing.features import COMPACT, bot_trial
from playfield.scripts.timing.games import RECORDED, Subject, record, replaying
from playfield.scripts.timing.trials import Trial, run_rounds

OTHER = "playfield_other"  # Playfield's own imports are relative, so it works under any name
VECTOR_ENVS, BATCH_GAMES, ROUNDS, SECONDS = 1024, 256, 7, 0.1

# The release learns of its games here, without taking their ids in Gymnasium from ours.
_LIST_GAMES = f"""
from pathlib import Path
from {OTHER}.envs import entry_file, table
files = list(Path(table.__file__).parents[1].glob("configs/*/entry.toml"))
table.GAMES.update((entry.key, entry) for entry in entry_file.read_entries(files))
"""
_FIRST_USE = """
from {package}.envs.adapters.vector import GameVectorEnv
env = GameVectorEnv("{game}", 1)
env.reset(seed=0)
env.step(env.action_space.sample())
"""


def install(checkout: Path) -> Path:
    """Copies the other checkout into build/. Its compiled code stays there for the next run."""
    sources = sorted(file for part in ("core", "envs") for file in (checkout / part).rglob("*.py"))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    folder = ROOT / "build" / f"checkout-{digest}"
    for part in ("core", "envs", "configs"):
        for file in (checkout / part).rglob("*"):
            copy = folder / OTHER / file.relative_to(checkout)
            if file.is_file() and "__pycache__" not in file.parts and not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    return folder


def tasks_of(entry: Entry) -> dict[str, Subject]:
    tasks = {"Standard": {"preset": entry.benchmark}, "Expert": EXPERT_ARGUMENTS}
    return {name: Subject(entry, options) for name, options in tasks.items()}


def compile_ours(subject: Subject) -> None:
    """Once the other checkout has registered its types with Numba, our cache no longer fits."""
    for env in (subject.make(1), subject.make(1, **COMPACT)):
        env.reset(seed=0)
        env.engine.suggest(env.engine.setup.game.best_bot)


def make_other(subject: Subject, envs: int, **more: Any) -> Any:
    module = importlib.import_module(f"{OTHER}.envs.adapters.{subject.main_api}")
    make = module.make_batch if subject.entry.multi_agent else module.GameVectorEnv
    return make(subject.entry.name, envs, **subject.options, **more)


def ratio(ours: Trial, theirs: Trial) -> str:
    list(run_rounds([ours, theirs], ROUNDS, SECONDS, time.thread_time))
    ratios = ours.ratio_to(theirs)
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def measure(entry: Entry) -> Iterator[tuple[str, str]]:
    count = BATCH_GAMES if entry.multi_agent else VECTOR_ENVS
    for task, theirs in tasks_of(entry).items():
        config = make_other(theirs, 1).engine.setup.to_plain()["config"]  # a preset may change
        ours = Subject(entry, theirs.options | {"preset": NO_PRESET, "config": config})
        recording = record(ours.make(RECORDED), "scripted")
        for name, more in ((task, {}), (f"{task}, int8, no copy", COMPACT)):
            envs = ours.make(count, **more), make_other(theirs, count, **more)
            yield name, ratio(*(replaying(env, recording) for env in envs))
            if not np.array_equal(*(env.engine.observe()[0] for env in envs)):
                sys.exit(f"{entry.name}: the two checkouts do not play the same game.")
        envs = ours.make(RECORDED), make_other(theirs, RECORDED)
        bots = (bot_trial(env, recording, "scripted") for env in envs)
        yield f"{task}, bot's moves", ratio(*bots)


def first_use_seconds(package: str, game: str, folder: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        began, code = time.perf_counter(), _FIRST_USE.format(package=package, game=game)
        code = _LIST_GAMES + code if package == OTHER else code
        variables = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", code], cwd=folder, env=variables, check=True)
        return time.perf_counter() - began


def measure_first_use(game: str, folder: Path) -> dict[str, str]:
    ours, theirs = (first_use_seconds(package, game, folder) for package in ("playfield", OTHER))
    return {"First use": f"{theirs / ours:.2f}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("games", nargs="*", metavar="game")
    parser.add_argument("--first-use", action="store_true")
    arguments = parser.parse_args()
    games = arguments.games or [entry.name for entry in GAMES.values() if entry.home is None]
    if not (arguments.checkout / "core").is_dir():
        parser.error(f"{arguments.checkout} is not a checkout of Playfield")
    if unknown := set(games) - set(GAMES):
        parser.error(f"unknown game {min(unknown)!r}")
    folder = install(arguments.checkout)
    if arguments.first_use:
        results = [measure_first_use(game, folder) for game in games]
    else:
        for game in games:
            for subject in tasks_of(GAMES[game]).values():
                compile_ours(subject)
        sys.path.append(str(folder))
        exec(_LIST_GAMES, {})
        results = [dict(measure(GAMES[game])) for game in games]
    print_table(("", *games), [(name, *(it[name] for it in results)) for name in results[0]])


if __name__ == "__main__":
    main()
