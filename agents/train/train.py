"""`playfield.train`, and all that it shares with the command."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ...core.arguments import whole_number
from ...core.config import Overrides, validate
from ...core.errors import InputError, check_choice
from ...core.files.disk import PathLike
from ...core.registry import find_entry, split_track
from ...core.setup import LevelSource
from ...core.stopping import stop_requests
from ..evaluate.backends import Backend
from ..networks.threads import usable_cores
from ..plots import TRAINING, VALIDATION
from .learning.torch_ops import DEVICES, find_device
from .options import RunOptions, plan_run
from .recipe_files import Changes
from .recipes import OUR_PPO
from .run import Budget, Run
from .run_folders import check_unused, claim_folder
from .trainer import Trainer, Warn
from .workers.workers import Hardware

_MOST_WORKERS = 4  # by default. With more, each has too few games to be worth its start
_FEWEST_ENVS = 32  # of each worker, by default
_FEWEST_STEPS = 500_000  # for which more processes repay the seconds that they take to start
_THREADS_FOR_A_GPU = 8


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
    workers: int | None = None,
    threads: int | None = None,
    device: str = "cpu",
    backend: str | None = None,
    address: str | None = None,
    progress: Callable[[float, str], None] | None = None,
) -> dict[str, Any]:
    """Trains an agent into a run folder, as `playfield train` does. Ctrl-C stops and saves.

    Args:
        game: A name from `playfield list`. With `resume` it may be left out.
        out: The new run's folder. The default is `runs/GAME`.
        resume: A run folder to go on with. It takes only a budget, `network` and the hardware.
        steps, minutes: The budget. The default is the recipe's steps.
        network: Your own `torch.nn.Module`. It takes float32 observations: (rows, size), or
            (rows, 3, height, width) for pixels. It returns features (rows, N), to which we add the
            heads, or else logits (rows, mask width) and values (rows,). A copy of it is trained.
        recipe: Changes to the game's recipe: a TOML file, or a dict.
        algo: `ppo`, or one of Stable-Baselines3's, such as `sb3-maskable-ppo`.
        memory: Adds a GRU to the network.
        curriculum: `replay` plays again the levels that teach the most.
        league: Adds earlier selves and an exploiter, and prefers the opponents that win.
        imitate: How many of the first steps copy `teacher`.
        teacher: An agent's name, such as `search`. The default is the bot.
        role, opponents: The side to train, and the names of those who take the other seats.
        preset, config, level, split, observation, hints: As in `evaluate`.
        seed: Of the whole run. The default is 0.
        workers: Processes that share the games. The default suits the machine and the budget.
        threads: Of each worker.
        device: `cpu`, `cuda`, `mps` or `auto`.
        backend, address: `ray` trains on Ray: on the cluster at `address`, or on a local one.
        progress: Called after each update, with the share that is done and a line of text.

    Returns:
        The dict that `playfield train --json` prints. Its `run` is the folder.
    """
    given = locals()
    options = RunOptions(**{field.name: given[field.name] for field in fields(RunOptions)})
    hardware = {"workers": workers, "threads": threads, "device": device, "address": address}
    budget = {"steps": steps, "minutes": minutes}
    trainer = prepare(game, options, out, resume, budget, hardware, "playfield.train", network)
    folder = folder_for(trainer, resume or out, role)
    carry_out(trainer, folder, progress or (lambda *_: None))
    return result_of(trainer, folder)


def prepare(
    game: str | None,
    options: RunOptions,
    out: PathLike | None,
    resume: PathLike | None,
    budget: dict[str, Any],
    hardware: dict[str, Any],
    command: str,
    module: Any = None,
) -> Trainer:
    """A trainer for a new run or a resumed one. It checks everything, and writes nothing."""
    limits = None
    if any(it is not None for it in budget.values()):
        limits = validate(Budget, budget, "The budget")
    if resume is not None:
        run = _resumed(Path(resume).expanduser(), game, options, out)
    elif game is None:
        raise InputError("Name a game from `playfield list`, or a run to go on with --resume.")
    else:
        run = plan_run(game, options, command, own_network=module is not None)
    if out is not None:
        check_unused(Path(out).expanduser())
    run = replace(run, budget=limits or run.budget)
    trainer = Trainer(run, choose_hardware(run, **hardware), module)
    if resume is not None:
        trainer.restore(folder := Path(resume).expanduser())
        if trainer.spent >= 1 and trainer.is_saved_in(folder):
            raise InputError(
                f"{resume} has spent its budget, at {trainer.steps:,} steps and "
                f"{trainer.seconds / 60:.1f} minutes. Raise the total with --steps or --minutes."
            )
    return trainer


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
    return max(1, min(cores, _MOST_WORKERS, envs // _FEWEST_ENVS))


def folder_for(trainer: Trainer, given: PathLike | None, role: str | None) -> Path:
    """The folder that was given, or else a new one under `runs/`."""
    if given is not None:
        return Path(given).expanduser()
    name = "-".join(filter(None, (find_entry(trainer.run.setup.game).key, role)))
    return claim_folder(Path("runs") / name)


def carry_out(
    trainer: Trainer, folder: Path, progress: Callable[[float, str], None], *warn: Warn
) -> None:
    """Trains until the budget is spent, or until the process is asked to stop."""
    with stop_requests() as stop, closing(trainer.train(folder, *warn)) as updates:
        for _ in updates:
            progress(trainer.spent, f"{trainer.steps:,} steps{latest_scores(trainer)}")
            if stop.is_set():
                break


def latest_scores(trainer: Trainer) -> str:
    """On validation levels where there are any, since self-play scores the same for ever."""
    words = ""
    for role in trainer.run.roles:
        if point := trainer.latest(role, VALIDATION) or trainer.latest(role, TRAINING):
            words += f", {role if len(trainer.run.roles) > 1 else 'score'} {point.score:.3f}"
    return words


def result_of(trainer: Trainer, folder: Path) -> dict[str, Any]:
    points = {role: trainer.latest(role, VALIDATION) for role in trainer.run.roles}
    return {
        "run": str(folder),
        "game": trainer.run.setup.game.name,
        "finished": trainer.spent >= 1,
        "steps": trainer.steps,
        "seconds": trainer.seconds,
        "validation": {
            role: point and {"score": point.score, "ci95": point.ci95}
            for role, point in points.items()
        },
    }
