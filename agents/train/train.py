"""`playfield.train`, and all that it shares with the command."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arguments import check_seed, whole_number
from ...core.config import Overrides, validate
from ...core.errors import InputError, check_choice
from ...core.files.disk import PathLike
from ...core.registry import find_entry, id_arguments, split_track
from ...core.setup import LevelSource
from ...core.stopping import stop_requests
from ...envs.seating.roles import task_of
from ..evaluate.backends import Backend
from ..networks.threads import usable_cores
from ..networks.training import RUN_FILE
from .learning.torch_ops import DEVICES, find_device
from .options import RunOptions, plan_run
from .recipe_files import Changes
from .recipes import OUR_PPO
from .run import Budget, Run
from .run_folders import agent_name, check_unused, claim_folder
from .trainer import Trainer, Warn
from .workers.workers import Hardware

_MOST_WORKERS = 4  # by default. With more, each has too few games to be worth its start
_FEWEST_ENVS = 32  # of each worker, by default
_FEWEST_STEPS = 500_000  # for which more processes repay the seconds that they take to start
_THREADS_FOR_A_GPU = 8
_SEEDS_FOLDER = "{task}-{seed}"

Callback = Callable[[dict[str, float]], object]


def train(
    game: str | None = None,
    *,
    out: PathLike | None = None,
    resume: PathLike | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    network: Any = None,
    recipe: Changes = None,
    algo: str | None = None,
    memory: bool = False,
    curriculum: str | None = None,
    league: bool = False,
    imitate: int | None = None,
    teacher: str | None = None,
    role: str | None = None,
    opponents: Sequence[str] | None = None,
    preset: str | None = None,
    config: Overrides = None,
    level: LevelSource = None,
    split: str = "train",
    observation: str | None = None,
    hints: bool = True,
    seed: int | None = None,
    seeds: int | None = None,
    workers: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    backend: str | None = None,
    address: str | None = None,
    progress: Callable[[float, str], None] | None = None,
    callback: Callback | None = None,
) -> Any:
    """Trains an agent into a run folder, as `playfield train` does. Ctrl-C stops and saves.

    Args:
        game: A name from `playfield list`. With `resume` it may be left out.
        out: The new run's folder. The default is `runs/GAME`.
        resume: A run folder to go on with. It takes only a budget, `network` and the hardware.
        steps, minutes: The budget. The default is the recipe's steps.
        network: Your own `torch.nn.Module`. It takes float32 observations: (rows, size), or
            (rows, 3, height, width) for pixels. It returns features (rows, N), to which we add the
            heads, or else logits (rows, mask width) and values (rows,). A copy of it is trained.
        recipe: Changes to the game's recipe: a TOML file, or a dict. A key may be dotted.
        algo: `ppo`, or one of Stable-Baselines3's, such as `sb3-maskable-ppo`.
        memory: Adds a GRU to the network.
        curriculum: `replay` plays again the levels that teach the most.
        league: Adds earlier selves and an exploiter, and prefers the opponents that win.
        imitate: How many of the first steps copy `teacher`.
        teacher: An agent's name, such as `search`. The default is the bot.
        role, opponents: The side to train, and the names of those who take the other seats.
        preset, config, level, split, observation, hints: As in `evaluate`.
        seed: Of the whole run. By default one is drawn.
        seeds: Trains each of the game's tasks, or that of `role`, with so many seeds, from `seed`
            or from 0. The folders are `{task}-{seed}` under `out` or `runs`, unless `out` has
            `{seed}` in it. Runs that are already there go on.
        workers: Processes that share the games. The default suits the machine and the budget.
        threads: Of each worker.
        device: `cpu`, `cuda`, `mps` or `auto`.
        backend, address: `ray` trains on Ray: on the cluster at `address`, or on a local one.
        progress: Called after each update, with the share that is done and a line of text.
        callback: Called after each update, with its figures by name. If it returns False or raises,
            the run stops and is saved.

    Returns:
        The dict that `playfield train --json` prints. Its `run` is the folder. With `seeds`, a
        list of them.
    """
    given = locals()
    options = RunOptions(
        **{it.name: given[it.name] for it in fields(RunOptions) if it.name in given}
    )
    hardware = {"workers": workers, "threads": threads, "device": device, "address": address}
    budget, results = {"steps": steps, "minutes": minutes}, []
    if callback is not None and not callable(callback):
        raise InputError(f"callback must be a function, not {callback!r:.60}.")
    for trainer, folder in prepare(
        game, options, out, resume, seeds, budget, hardware, "playfield.train", network
    ):
        folder = folder or new_folder(trainer.run, role)
        is_interrupted = carry_out(trainer, folder, progress or (lambda *_: None), callback)
        results.append(result_of(trainer, folder))
        if is_interrupted:
            break
    return results[0] if seeds is None else results


def prepare(
    game: str | None,
    options: RunOptions,
    out: PathLike | None,
    resume: PathLike | None,
    seeds: int | None,
    budget: dict[str, Any],
    hardware: dict[str, Any],
    command: str,
    module: Any = None,
) -> Iterator[tuple[Trainer, Path | None]]:
    """A trainer for each run, with its folder if that is known. It writes nothing."""
    limits = None
    if any(it is not None for it in budget.values()):
        limits = validate(Budget, budget, "The budget")
    if resume is not None:
        if seeds is not None:
            raise InputError(
                "To go on with --seeds, give the same command again, with no --resume."
            )
        runs = {Path(resume).expanduser(): _resumed(Path(resume).expanduser(), game, options, out)}
    elif game is None:
        raise InputError("Name a game from `playfield list`, or a run to go on with --resume.")
    elif seeds is not None:
        runs = _runs_for_seeds(game, options, out, seeds, command, module is not None)
    else:
        folder = None if out is None else Path(out).expanduser()
        runs = {folder: plan_run(game, options, command, module is not None)}
        if folder:
            check_unused(folder)
    for folder, run in runs.items():
        run = replace(run, budget=limits or run.budget)
        trainer = Trainer(run, choose_hardware(run, **hardware), module)
        if folder and (resume is not None or seeds is not None) and (folder / RUN_FILE).exists():
            trainer.restore(folder)
            if resume is not None and trainer.spent >= 1 and trainer.is_saved_in(folder):
                raise InputError(
                    f"{resume} has spent its budget, at {trainer.steps:,} steps and "
                    f"{trainer.seconds / 60:.1f} minutes. Raise it with --steps or --minutes."
                )
        yield trainer, folder


def new_folder(run: Run, role: str | None) -> Path:
    """Makes the default folder, for a run that was given none."""
    words = find_entry(run.setup.game).key, task_of(run.setup).preset, role
    return claim_folder(Path("runs", "-".join(filter(None, words))))


def _runs_for_seeds(
    game: str,
    options: RunOptions,
    out: PathLike | None,
    seeds: int,
    command: str,
    own_network: bool,
) -> dict[Path, Run]:
    """By folder. Each folder is free, or holds that very run."""
    first = 0 if options.seed is None else check_seed(options.seed)
    pattern = str(out if "{seed}" in str(out) else Path(out or "runs", _SEEDS_FOLDER))
    entry, runs = find_entry(split_track(game)[0]), {}
    preset = options.preset or id_arguments(game).get("preset")
    tasks = {it.name: it.role for it in entry.tasks_under(preset)} or {entry.name: None}
    if options.role is not None:
        named = (name for name, role in tasks.items() if role in (None, options.role))
        tasks = {next(named, options.role): options.role}
    if len(tasks) > 1 and "{task}" not in pattern:
        raise InputError(f"{entry.name} has several tasks. Put {{task}} in --out, or give --role.")
    for seed in range(first, first + whole_number("seeds", seeds, 1, 1000)):
        for task, role in tasks.items():
            folder = Path(pattern.replace("{task}", task).replace("{seed}", str(seed))).expanduser()
            run = plan_run(game, replace(options, seed=seed, role=role), command, own_network)
            if not ((folder / RUN_FILE).exists() and _is_same(run, Run.load(folder))):
                check_unused(folder)
            runs[folder] = run
    return runs


def _is_same(run: Run, other: Run) -> bool:
    """But for the budget, which may be raised."""
    return run.to_plain() == replace(other, command=run.command, budget=run.budget).to_plain()


def _resumed(folder: Path, game: str | None, options: RunOptions, out: PathLike | None) -> Run:
    changed = [it.name for it in fields(options) if getattr(options, it.name) != it.default]
    if changed or out is not None:
        flag = changed[0].replace("hints", "no-hints") if changed else "out"
        raise InputError(f"A run goes on as it began, so --resume takes no --{flag}.")
    run = Run.load(folder)
    own = find_entry(run.setup.game)
    if game is not None and find_entry(split_track(game)[0]).name != own.name:
        raise InputError(f"{folder} is a run of {own.key}, not of {game}.")
    return run


def choose_hardware(
    run: Run, workers: int | None, threads: int | None, device: str, address: str | None
) -> Hardware:
    """Checks the choices, and makes those that were left open."""
    workers = None if workers is None else whole_number("workers", workers, 1, 4096)
    threads = None if threads is None else whole_number("threads", threads, 1, 256)
    check_choice("device", device, DEVICES)
    if run.recipe.algo != OUR_PPO and (run.backend == Backend.RAY or (workers or 1) > 1):
        raise InputError(
            f"--algo {run.recipe.algo} runs in one process: not on Ray, and with no more workers."
        )
    if run.backend == Backend.RAY:  # the workers' machines decide which devices there are
        return Hardware(workers, threads or 1, device, address)
    if address is not None:
        raise InputError("--address goes with --backend ray.")
    is_cpu, cores = find_device(device).type == "cpu", usable_cores()
    if (workers or 1) > (most := max(cores, _MOST_WORKERS)):
        raise InputError(f"This machine has {cores} cores, so it takes at most {most} workers.")
    is_portable = find_entry(run.setup.game).game is None  # or else no other process has it
    if (workers or 1) > 1 and not is_cpu:
        raise InputError(
            "A GPU takes one worker, with --threads. For several GPUs, use --backend ray."
        )
    if (workers or 1) > 1 and not is_portable:
        raise InputError("A game that a script made trains with one worker. Use threads instead.")
    if not is_cpu:
        return Hardware(1, threads or min(cores, _THREADS_FOR_A_GPU), device)
    if workers is None and threads is None and is_portable and run.recipe.algo == OUR_PPO:
        workers = _default_workers(run, cores)
    return Hardware(workers or 1, threads or 1, device)


def _default_workers(run: Run, cores: int) -> int:
    budget, envs = run.budget, min(run.recipe.for_role(role).ppo.envs for role in run.roles)
    if (budget.steps or _FEWEST_STEPS) < _FEWEST_STEPS or (budget.minutes or 1) < 0.25:
        return 1
    fewest = min(run.recipe.for_role(role).fewest_envs for role in run.roles)
    return max(1, min(cores, _MOST_WORKERS, envs // _FEWEST_ENVS, fewest))


def carry_out(
    trainer: Trainer,
    folder: Path,
    progress: Callable[[float, str], None],
    callback: Callback | None = None,
    warn: Warn = warnings.warn,
) -> bool:
    """Trains until the budget is spent or `callback` stops it. Returns whether a signal did."""
    with stop_requests() as stop, closing(trainer.train(folder, warn, stop)) as updates:
        for _ in updates:
            progress(trainer.spent, f"{trainer.steps:,} steps{trainer.latest_scores}")
            answer = callback and callback(trainer.figures)
            if isinstance(answer, bool | np.bool_) and not answer:
                break
    return stop.is_set()


def result_of(trainer: Trainer, folder: Path) -> dict[str, Any]:
    return {
        "run": agent_name(folder, trainer.run.setup.game),
        "game": trainer.run.setup.game.name,
        "seed": trainer.run.seed,
        "finished": trainer.spent >= 1,
        "steps": trainer.steps,
        "seconds": trainer.seconds,
        "validation": trainer.validation_scores,
    }
