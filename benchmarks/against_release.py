"""Times this checkout beside another one, such as the last release, in one process.

    git worktree add ../release b9c1134
    python benchmarks/against_release.py ../release [GAME ...]

Both play the same recorded actions from the same states, on one thread. Each figure is this
checkout's rate over the other's: the median over the rounds, by CPU time.
"""

import importlib
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from playfield.envs.table import GAMES
from playfield.scripts.output import print_table
from playfield.scripts.timing.features import COMPACT, bot_trial
from playfield.scripts.timing.games import Subject, record, replaying
from playfield.scripts.timing.trials import Trial, run_rounds

OTHER = "playfield_other"  # Playfield's own imports are relative, so it works under any name
VECTOR_ENVS, BATCH_GAMES, RECORDED = 1024, 256, 128
ROUNDS, SECONDS = 5, 0.1
HEADINGS = ("default", "int8, no copy", "bot", "one-seat env")


def make_other(subject: Subject, envs: int, api: str) -> Any:
    module = importlib.import_module(f"{OTHER}.envs.adapters.{api}")
    make = module.make_batch if api == "batch" else module.GameVectorEnv
    return make(subject.entry.name, envs, **subject.options)


def pairs_of(subject: Subject) -> list[tuple[Trial, Trial]]:
    """Ours and the other's, for each of the headings that applies."""
    api = subject.main_api
    count = BATCH_GAMES if api == "batch" else VECTOR_ENVS
    recording = record(subject.make(RECORDED), "scripted")
    envs = subject.make(count), make_other(subject, count, api)
    ours, theirs = (replaying(env, recording) for env in envs)
    for trial in (ours, theirs):
        trial.rewind()
        trial.play()
    if not np.array_equal(*(env.engine.observe()[0] for env in envs)):
        sys.exit(f"{subject.entry.name}: the two checkouts do not play the same game.")
    small = subject.make(RECORDED), make_other(subject, RECORDED, api)
    pairs = [
        (ours, theirs),
        (replaying(subject.make(count, **COMPACT), recording), theirs),
        (bot_trial(small[0], recording), bot_trial(small[1], recording)),
    ]
    if api == "batch":
        one_seat = record(subject.make(RECORDED, "vector"), "scripted")
        envs = subject.make(RECORDED, "vector"), make_other(subject, RECORDED, "vector")
        pairs.append((replaying(envs[0], one_seat), replaying(envs[1], one_seat)))
    return pairs


def row_of(name: str) -> list[str]:
    pairs = pairs_of(Subject(GAMES[name], {"preset": GAMES[name].benchmark}))
    trials = list({id(trial): trial for pair in pairs for trial in pair}.values())
    for trial in trials:
        trial.measure(1e-9, time.thread_time)  # compiles what has not run yet
    list(run_rounds(trials, ROUNDS, SECONDS, time.thread_time))
    ratios = [f"{median(ours.ratio_to(theirs)):.2f}" for ours, theirs in pairs]
    return [name, *ratios, *["-"] * (len(HEADINGS) - len(ratios))]


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        for part in ("core", "envs", "configs"):
            shutil.copytree(Path(sys.argv[1], part), Path(folder, OTHER, part))
        sys.path.append(folder)
        print_table(("game", *HEADINGS), [row_of(name) for name in sys.argv[2:] or GAMES])
