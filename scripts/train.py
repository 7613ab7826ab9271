"""`playfield train`"""

import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, import_part
from ..core.terminal import command_line
from ..envs.table import find_entry
from . import options
from . import web as browser
from .output import print_json, progress_bar, remark, say
from .stopping import stop_requests

if TYPE_CHECKING:
    from ..agents.runs import Run
    from ..agents.training import Trainer

INTERRUPTED = 130  # as a shell reports Ctrl-C

_MOST_THREADS = 4  # by default: these networks are too small to gain from more


def train(
    game: Annotated[
        str | None, typer.Argument(metavar="GAME", help="A game from `playfield list`.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="The new run's folder.", show_default="runs/GAME"),
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Go on with this run.")
    ] = None,
    steps: Annotated[
        int | None, typer.Option(metavar="N", help="The budget.", show_default="the recipe's")
    ] = None,
    minutes: Annotated[float | None, typer.Option(metavar="N", help="A budget of time.")] = None,
    recipe: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Changes to the game's recipe, in TOML.")
    ] = None,
    imitate: Annotated[
        int | None,
        typer.Option(metavar="STEPS", help="Spend the budget's first steps copying the bot."),
    ] = None,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "train",
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The seed of the whole run.", show_default="0")
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Threads for the network.")
    ] = None,
    backend: Annotated[
        options.Backend | None,
        typer.Option(help="local is MaskablePPO, and ray is RLlib.", show_default="local"),
    ] = None,
    address: options.Address = None,
    workers: options.Workers = None,
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
    json: options.Json = False,
) -> None:
    """Train an agent with PPO, by default under the game's benchmark preset."""
    import_part("agents.training")
    import torch

    from ..agents import run_folders, runs
    from ..core.config import validate
    from ..core.observations import ObservationKind

    torch.set_num_threads(threads or min(torch.get_num_threads(), _MOST_THREADS))
    budget = None
    if steps is not None or minutes is not None:
        budget = validate(runs.Budget, {"steps": steps, "minutes": minutes}, "The budget")
    fixed = {"preset": preset, "config": config, "level": level, "role": role, "recipe": recipe}
    if resume is not None:
        others = {
            "out": out,
            "opponents": opponents,
            "seed": seed is not None,
            "imitate": imitate is not None,
            "backend": backend,
            "split": split != "train",
            "observation": observation,
            "no-hints": no_hints,
        }
        run = _resumed(resume, game, [name for name, given in (fixed | others).items() if given])
    elif game is None:
        raise InputError("Name a game from `playfield list`, or a run to go on with --resume.")
    else:
        fixed["preset"] = options.benchmark_unless(game, preset)
        command = command_line(["playfield", *sys.argv[1:]])
        kind = ObservationKind("vector" if observation is None else observation, not no_hints)
        run = runs.plan_run(
            game, opponents, split, seed or 0, command, imitate=imitate, kind=kind, **fixed
        )
        run = replace(run, backend=str(backend or options.Backend.LOCAL))
    options.check_backend(run.backend, address, workers)
    if out is not None:
        run_folders.check_unused(out)
    trainer = _trainer_for(replace(run, budget=budget or run.budget), address, workers)
    if resume is not None:
        trainer.restore(resume)
        if trainer.spent >= 1 and trainer.is_saved_in(resume):
            raise InputError(
                f"{resume} has spent its budget, at {trainer.steps:,} steps and "
                f"{trainer.seconds / 60:.1f} minutes. Raise the total with --steps or --minutes."
            )
    name = "-".join(filter(None, (find_entry(run.setup.game).key, role)))
    with browser.training_page(trainer, web, web_port, web_bind, json) as publish:
        folder = resume or out or run_folders.claim_folder(Path("runs") / name)
        _show_training(trainer, folder, publish)
    _report(trainer, folder, json)


def _trainer_for(run: "Run", address: str | None, workers: int | None) -> "Trainer":
    if run.backend == options.Backend.LOCAL:
        return import_part("agents.training").Trainer(run)
    cluster = options.ray_cluster(address, workers)
    return import_part("agents.rllib.training").RayTrainer(run, cluster)


def _resumed(folder: Path, game: str | None, changed: list[str]) -> "Run":
    from ..agents.runs import Run

    if changed:
        raise InputError(f"A run goes on as it began, so --resume takes no --{changed[0]}.")
    run = Run.load(folder)
    own = find_entry(run.setup.game)
    if game is not None and find_entry(game).name != own.name:
        raise InputError(f"{folder} is a run of {own.key}, not of {game}.")
    return run


def _show_training(trainer: "Trainer", folder: Path, publish: Callable[[], None]) -> None:
    remark(
        f"Training {trainer.run.setup.game.title} into {folder}. Ctrl-C stops and keeps the work."
    )
    with (
        stop_requests() as stop,
        closing(trainer.train(folder, remark)) as updates,
        progress_bar() as show,
    ):
        for _ in updates:
            show(trainer.spent, f"{trainer.steps:,} steps{_scores(trainer)}")
            publish()
            if stop.is_set():
                break


def _scores(trainer: "Trainer") -> str:
    """On validation levels where there are any, since self-play scores the same for ever."""
    words = ""
    for role in trainer.run.roles:
        if point := trainer.latest(role, "validation") or trainer.latest(role, "training"):
            words += f", {role if len(trainer.run.roles) > 1 else 'score'} {point.score:.3f}"
    return words


def _report(trainer: "Trainer", folder: Path, json: bool) -> None:
    run, finished = trainer.run, trainer.spent >= 1
    if json:
        points = {role: trainer.latest(role, "validation") for role in run.roles}
        result = {"run": str(folder), "game": run.setup.game.name, "finished": finished}
        scores = {role: p and {"score": p.score, "ci95": p.ci95} for role, p in points.items()}
        print_json(
            result | {"steps": trainer.steps, "seconds": trainer.seconds, "validation": scores}
        )
    elif finished:
        from ..agents.policies import roles_of

        print(f"Trained for {trainer.steps:,} steps in {trainer.seconds:.0f} s{_scores(trainer)}.")
        role = ["--role", run.roles[0]] if len(roles_of(run.setup)) > 1 else []
        for verb in ("eval", "watch"):
            words = ["playfield", verb, find_entry(run.setup.game).key, "--agent", folder, *role]
            say(f"  {command_line(words)}")
    if not finished:
        resume = command_line(["playfield", "train", "--resume", folder])
        remark(f"Stopped at {trainer.steps:,} steps. Go on with: {resume}")
        raise typer.Exit(INTERRUPTED)
