"""Prints this checkout's speeds as ratios to those of the last release.

    git worktree add ../release c4c5fc2
    python benchmarks/against_release.py ../release [GAME ...] [--first-use]

Both play the same recorded actions from the same states, in turns, on one thread. A ratio is the
median over the rounds, and the brackets are its range. `--first-use` times compiling instead.
"""

import argparse
import hashlib
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tasks import ROOT

from playfield.core.registry import GAMES, NO_PRESET, Entry
from playfield.scripts.common.output import print_table
from playfield.scripts.timing.features import COMPACT, EXPERT_TASK, bot_trial
from playfield.scripts.timing.games import RECORDED, Subject, record, replaying
from playfield.scripts.timing.trials import Trial

VECTOR_ENVS, BATCH_GAMES, ROUNDS, SECONDS = 1024, 256, 7, 0.05

_PARTS = ("core", "envs", "agents", "scripts", "configs")  # of the package, beside api/
_FIRST_USE = """
import gymnasium, playfield
env = gymnasium.make_vec("{env_id}", 1)
env.reset(seed=0)
env.step(env.action_space.sample())
"""

Ask = Callable[..., Any]  # calls a method of release_worker.py's `Worker`, by its name


def install(checkout: Path) -> dict[str, str]:
    """Copies the release into build/, where its compiled code stays. Returns its environment."""
    sources = sorted(file for part in _PARTS for file in (checkout / part).rglob("*.py"))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    package = ROOT / "build" / f"release-{digest}" / "playfield"
    for part, place in (("api", package), *((it, package / it) for it in _PARTS)):
        skip = shutil.ignore_patterns("__pycache__")
        shutil.copytree(checkout / part, place, ignore=skip, dirs_exist_ok=True)
    return {"PYTHONPATH": str(package.parent)}


def ask_of(worker: Any, name: str, *arguments: Any) -> Any:
    pickle.dump((name, arguments), worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def ratio(ours: Trial, ask: Ask) -> str:
    rounds = range(ROUNDS + 1)  # the first may compile
    _, *ratios = (ours.measure(SECONDS, time.thread_time) / ask("measure", SECONDS) for _ in rounds)
    return f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def measure(entry: Entry, ask: Ask) -> Iterator[tuple[str, str]]:
    count = BATCH_GAMES if entry.multi_agent else VECTOR_ENVS
    make_theirs = partial(ask, "make", entry.env_id, entry.multi_agent)
    for task, options in (("Standard", {"preset": entry.benchmark}), ("Expert", EXPERT_TASK)):
        config = make_theirs(RECORDED, options)  # our preset of this name may differ
        ours = Subject(entry, options | {"preset": NO_PRESET, "config": config})
        recording = record(ours.make(RECORDED), "scripted")
        ask("prepare", tuple(recording), True)
        bots = bot_trial(ours.make(RECORDED), recording, "scripted")
        yield f"{task}, bot's moves", ratio(bots, ask)
        for name, more in ((task, {}), (f"{task}, int8, no copy", COMPACT)):
            env = ours.make(count, **more)
            make_theirs(count, options | more)
            ask("prepare", tuple(recording), False)
            yield name, ratio(replaying(env, recording), ask)
            if not np.array_equal(env.engine.observe()[0], ask("observe")):
                sys.exit(f"{entry.name}: the two checkouts do not play the same game.")


def first_use_seconds(entry: Entry, variables: dict[str, str]) -> float:
    """Of CPU time, from an empty cache to the first step."""
    with tempfile.TemporaryDirectory() as cache:
        began, code = os.times().children_user, _FIRST_USE.format(env_id=entry.env_id)
        variables = os.environ | variables | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", code], env=variables, check=True)
        return os.times().children_user - began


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
    if sys.platform == "linux":  # one core for both, since two virtual cores may differ in speed
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    release, entries = install(arguments.checkout), [GAMES[game] for game in games]
    if arguments.first_use:
        gains = (first_use_seconds(it, release) / first_use_seconds(it, {}) for it in entries)
        results = [{"First use": f"{gain:.2f}"} for gain in gains]
    else:
        command = [sys.executable, Path(__file__).with_name("release_worker.py")]
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, env=os.environ | release, **pipes) as worker:
            results = [dict(measure(entry, partial(ask_of, worker))) for entry in entries]
    print_table(("", *games), [(name, *(it[name] for it in results)) for name in results[0]])


if __name__ == "__main__":
    main()
