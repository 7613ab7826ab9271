"""`playfield bench --scaling`: threads, large batches, snapshots, resets and bare writes.

It compares the best rounds, since other programs can only slow a round down.

Figures:
    of_bare_writes: The rate with 256 envs, as a share of that of only making and zeroing their
        observations and masks.
    two_threads: The speed-up on 1,024 envs.
    two_processes: That of two processes that never wait for each other, which is all that a second
        core can give. `threads_of_processes` is the threads' rate as a share of theirs.
    compact_growth: One env's step with `int8` and `copy=False`, at 4,096 envs over 256.
    snapshot_steps: `get_state` and `set_state` together, in steps of a single env.
    time_growth, memory_growth: From 1,024 envs to 10,240.
    resets_kib: What a process's peak memory gains over a million resets.
"""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import gymnasium
import numpy as np

from ..common.output import print_json, print_table, remark
from .features import COMPACT
from .games import RECORDED, Recording, Subject, record, replaying, single_game_trial
from .trials import Trial, peak_memory, run_rounds

FEW, SOME, MANY = 1024, 4096, 10_240  # envs
_SNAPSHOTS = 2000

_FIGURES = {
    "of_bare_writes": ("rate, as a share of just writing the observations", "{:.0%}"),
    "two_threads": ("speed-up on two threads", "{:.2f}"),
    "two_processes": ("speed-up on two processes", "{:.2f}"),
    "threads_of_processes": ("rate on two threads, as a share of two processes'", "{:.0%}"),
    "compact_growth": (f"time of a compact env's step, {SOME:,} envs over {RECORDED}", "{:.2f}"),
    "snapshot_steps": ("a snapshot and a restore, in single-env steps", "{:.2f}"),
    "time_growth": (f"time of a step, {MANY:,} envs over {FEW:,}", "{:.1f}"),
    "memory_growth": ("memory, likewise", "{:.1f}"),
    "resets_kib": ("KiB gained over all the resets", "{:,}"),
}


def bench_scaling(
    subjects: list[Subject], rounds: int, seconds: float, resets: int, machine: str, json: bool
) -> None:
    results = {}
    for subject in subjects:
        remark(f"Measuring {subject.entry.key}.")
        results[subject.entry.key] = _measure(subject, rounds, seconds, resets)
    if json:
        return print_json({"machine": machine, "resets": resets, "scaling": results})
    print(f"{machine}\n")
    rows = [
        (label, *(form.format(it[key]) for it in results.values()))
        for key, (label, form) in _FIGURES.items()
    ]
    return print_table(("", *results), rows)


def _measure(subject: Subject, rounds: int, seconds: float, resets: int) -> dict[str, Any]:
    usual = subject.make(RECORDED)
    bot = usual.engine.setup.game.best_bot
    recording, few, many = record(usual, bot), subject.make(FEW), subject.make(MANY)
    single = gymnasium.make(subject.entry.env_id, **subject.options)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        trials = {
            "usual": replaying(usual, recording),
            "writes": _bare_writes(usual.engine, recording),
            "few": replaying(few, recording),
            "half": replaying(subject.make(FEW // 2), recording),
            "compact": replaying(subject.make(RECORDED, **COMPACT), recording),
            "more compact": replaying(subject.make(SOME, **COMPACT), recording),
            "many": replaying(many, recording),
            "threads": replaying(subject.make(FEW, threads=2), recording),
            "processes": InTwoProcesses(pool, subject, recording),
            "single": single_game_trial(single, bot),
            "snapshots": _snapshots(single.unwrapped),
        }
        list(run_rounds(list(trials.values()), rounds, seconds, time.perf_counter))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        gained = pool.submit(_gain_over_resets, subject, resets).result()

    def ratio(one: str, other: str) -> float:
        # Other programs can only slow a round down, so the best one is the least disturbed.
        return max(trials[one].rates) / max(trials[other].rates)

    return {
        "of_bare_writes": ratio("usual", "writes"),
        "two_threads": ratio("threads", "few"),
        "two_processes": ratio("processes", "half"),
        "threads_of_processes": ratio("threads", "processes"),
        "compact_growth": ratio("compact", "more compact"),
        "snapshot_steps": ratio("single", "snapshots"),
        "time_growth": ratio("few", "many") * MANY / FEW,
        "memory_growth": many.engine.bytes_held / few.engine.bytes_held,
        "resets_kib": gained,
    }


def _bare_writes(engine: Any, recording: Recording) -> Trial:
    def play() -> int:
        for _ in recording.actions:
            for array in engine.new_arrays():
                array.view(np.uint8).fill(0)
        return recording.steps

    return Trial(play)


def _snapshots(env: Any) -> Trial:
    def play() -> int:
        for _ in range(_SNAPSHOTS):
            env.set_state(env.get_state())
        return _SNAPSHOTS

    return Trial(play)


class InTwoProcesses(Trial):
    """Each has half of the envs, and neither ever waits for the other."""

    def __init__(self, pool: ProcessPoolExecutor, subject: Subject, recording: Recording) -> None:
        super().__init__(int)
        self._pool, self._job = pool, (subject, recording)
        self._gate = multiprocessing.get_context("spawn").Manager().Barrier(2)

    def measure(self, seconds: float, clock: Callable[[], float]) -> float:
        halves = [self._pool.submit(_time_half, *self._job, self._gate, seconds) for _ in range(2)]
        return sum(half.result() for half in halves)


def _time_half(subject: Subject, recording: Recording, gate: Any, seconds: float) -> float:
    trial = replaying(subject.make(FEW // 2), recording)
    gate.wait()
    return trial.measure(seconds, time.perf_counter)


def _gain_over_resets(subject: Subject, resets: int) -> int:
    """In a process of its own, whose peak is its own."""
    env = subject.make(RECORDED)
    for _ in range(4):
        env.reset()
    before = peak_memory()
    for _ in range(-(-resets // RECORDED)):
        env.reset()
    return (peak_memory() - before) >> 10
