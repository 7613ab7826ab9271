"""Times this checkout beside another one, such as the last release, against the speed targets.

    git worktree add ../release b9c1134
    python benchmarks/against_release.py ../release [GAME ...] [--first-use]

Both play the same recorded actions from the same states. It takes about two minutes once both are
compiled. `--first-use` times compiling instead. The results go to benchmarks/results/.
"""

import argparse
import hashlib
import importlib
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from tasks import ROOT, read_results, write_results

from playfield.core.registry import GAMES
from playfield.scripts.common.output import print_table
from playfield.scripts.timing.features import COMPACT, bot_trial
from playfield.scripts.timing.games import RECORDED, Recording, Subject, record, replaying
from playfield.scripts.timing.scaling import FEW, SOME, InTwoProcesses
from playfield.scripts.timing.trials import Trial, run_rounds

OTHER = "playfield_other"  # Playfield's own imports are relative, so it works under any name
BATCH_GAMES, ROUNDS, SECONDS = 256, 7, 0.15

Pairs = dict[str, tuple[Trial, Trial]]  # by figure: it is the first rate over the second

# By figure: its heading, whether more is better, and its target.
FIGURES = {
    "default": ("Default", True, 1.2),
    "compact": ("int8, no copy", True, 1.5),
    "bot": ("Bot", True, None),
    "one_seat": ("One-seat env", True, None),
    "growth": ("Compact x 16", False, 1.15),
    "threads": ("Threads of processes", True, 0.85),
    "first_use": ("First use", False, None),
}
OWN_TARGETS = {
    "gem-defense": {"default": 1.6, "compact": 2.5, "bot": 8, "first_use": 0.5},
    "squad-defense": {"default": 1.3, "compact": 2, "bot": 3, "first_use": 0.5},
    "plague-doctor": {"one_seat": 2.5, "first_use": 0.5},
}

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


def compile_ours(subject: Subject) -> None:
    """Once the other checkout has registered its types with Numba, our cache no longer fits."""
    for env in (subject.make(1), subject.make(1, **COMPACT), subject.make(1, "vector")):
        env.reset(seed=0)
        env.engine.suggest(env.engine.setup.game.best_bot)
        env.step(env.action_space.sample())


def make_other(subject: Subject, envs: int, api: str) -> Any:
    module = importlib.import_module(f"{OTHER}.envs.adapters.{api}")
    make = module.make_batch if api == "batch" else module.GameVectorEnv
    return make(subject.entry.name, envs, **subject.options)


def pairs_with_other(subject: Subject, recording: Recording) -> Pairs:
    api = subject.main_api
    count = BATCH_GAMES if api == "batch" else FEW
    envs = subject.make(count), make_other(subject, count, api)
    ours, theirs = (replaying(env, recording) for env in envs)
    for trial in (ours, theirs):
        trial.rewind()
        trial.play()
    if not np.array_equal(*(env.engine.observe()[0] for env in envs)):
        sys.exit(f"{subject.entry.name}: the two checkouts do not play the same game.")
    small = subject.make(RECORDED), make_other(subject, RECORDED, api)
    pairs = {
        "default": (ours, theirs),
        "compact": (replaying(subject.make(count, **COMPACT), recording), theirs),
        "bot": (bot_trial(small[0], recording), bot_trial(small[1], recording)),
    }
    if api == "batch":
        one_seat = record(subject.make(RECORDED // 4, "vector"), "scripted")
        envs = subject.make(RECORDED, "vector"), make_other(subject, RECORDED, "vector")
        pairs["one_seat"] = replaying(envs[0], one_seat), replaying(envs[1], one_seat)
    return pairs


def ratios(pairs: Pairs, clock: Any) -> dict[str, float]:
    """The median over the rounds."""
    trials = list({id(trial): trial for pair in pairs.values() for trial in pair}.values())
    list(run_rounds(trials, ROUNDS, SECONDS, clock))
    return {name: median(one.ratio_to(other)) for name, (one, other) in pairs.items()}


def measure(subject: Subject, pool: ProcessPoolExecutor) -> dict[str, float]:
    recording = record(subject.make(RECORDED // 2), "scripted")
    pairs = pairs_with_other(subject, recording)
    few, many = (replaying(subject.make(envs, **COMPACT), recording) for envs in (RECORDED, SOME))
    threads = replaying(subject.make(FEW, threads=2), recording)
    parallel = {"threads": (threads, InTwoProcesses(pool, subject, recording))}
    alone = ratios(pairs | {"growth": (few, many)}, time.thread_time)
    return alone | ratios(parallel, time.perf_counter)


def first_use_seconds(package: str, game: str, folder: Path) -> float:
    with tempfile.TemporaryDirectory() as cache:
        began, code = time.perf_counter(), _FIRST_USE.format(package=package, game=game)
        variables = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", code], cwd=folder, env=variables, check=True)
        return time.perf_counter() - began


def measure_first_use(game: str, folder: Path) -> dict[str, float]:
    ours, theirs = (first_use_seconds(package, game, folder) for package in ("playfield", OTHER))
    return {"first_use": ours / theirs}


def judged(game: str, figure: str, ratio: float) -> dict[str, Any]:
    heading, more_is_better, usual = FIGURES[figure]
    target = OWN_TARGETS.get(game, {}).get(figure, usual)
    met = target and (ratio >= target if more_is_better else ratio <= target)
    note = f" ({'meets' if met else 'misses'} {target})" if target else ""
    return {"heading": heading, "ratio": ratio, "target": target, "text": f"{ratio:.2f}{note}"}


def save(game: str, figures: dict[str, float]) -> None:
    results = read_results("against-release")
    new = {figure: judged(game, figure, ratio) for figure, ratio in figures.items()}
    write_results("against-release", results | {game: results.get(game, {}) | new})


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
        for game in games:
            save(game, measure_first_use(game, folder))
    else:
        subjects = {game: Subject(GAMES[game], {"preset": GAMES[game].benchmark}) for game in games}
        for subject in subjects.values():
            compile_ours(subject)
        sys.path.append(str(folder))
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            for game, subject in subjects.items():
                save(game, measure(subject, pool))
    results = read_results("against-release")
    rows = [
        (heading, *(results[game].get(figure, {}).get("text", "-") for game in games))
        for figure, (heading, *_) in FIGURES.items()
    ]
    print_table(("", *games), rows)


if __name__ == "__main__":
    main()
