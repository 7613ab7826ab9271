"""`playfield train`"""

import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..agents.evaluate.backends import Backend
from ..core.errors import import_part
from ..core.registry import find_entry
from ..core.terminal import command_line, printable
from .common import options
from .common import web as browser
from .common.output import print_json, progress_bar, remark, say

if TYPE_CHECKING:
    from ..agents.train.trainer import Trainer

INTERRUPTED = 130  # as a shell reports Ctrl-C

_ALGOS = "ppo, sb3-maskable-ppo, sb3-ppo, sb3-dqn or sb3-recurrent-ppo."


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
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A key of the recipe. Repeat it for more."),
    ] = None,
    algo: Annotated[
        str | None, typer.Option(metavar="NAME", help=_ALGOS, show_default="ppo")
    ] = None,
    memory: Annotated[bool, typer.Option("--memory", help="Train a recurrent network.")] = False,
    curriculum: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="replay plays again the levels that teach the most."),
    ] = None,
    league: Annotated[
        bool,
        typer.Option("--league", help="Add past selves and an exploiter, and prefer who wins."),
    ] = False,
    imitate: Annotated[
        int | None,
        typer.Option(metavar="STEPS", help="Spend the budget's first steps copying the teacher."),
    ] = None,
    teacher: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="Whom to copy, such as search.", show_default="the bot"),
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
        int | None,
        typer.Option(metavar="N", help="The seed of the whole run.", show_default="drawn"),
    ] = None,
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", help="Train each task with N seeds, into runs/TASK-SEED."),
    ] = None,
    workers: options.Workers = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Threads for each worker.")
    ] = None,
    device: Annotated[str, typer.Option(metavar="NAME", help="cpu, cuda, mps or auto.")] = "cpu",
    backend: Annotated[
        Backend | None, typer.Option(help="Where the workers run.", show_default="local")
    ] = None,
    address: options.Address = None,
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
    json: options.Json = False,
) -> None:
    """Train an agent, by default with PPO and under the game's benchmark preset."""
    import_part("agents.train.train")
    from ..agents.train import train as training
    from ..agents.train.options import RunOptions

    chosen = RunOptions(
        preset=preset,
        config=config,
        level=level,
        split=split,
        role=role,
        opponents=opponents or None,
        observation=observation,
        hints=not no_hints,
        seed=seed,
        recipe=recipe,
        set=settings or None,
        algo=algo,
        memory=memory,
        curriculum=curriculum,
        league=league,
        imitate=imitate,
        teacher=teacher,
        backend=backend and str(backend),
    )
    budget, command = (
        {"steps": steps, "minutes": minutes},
        command_line(["playfield", *sys.argv[1:]]),
    )
    hardware = {"workers": workers, "threads": threads, "device": device, "address": address}
    warnings.formatwarning = lambda message, *_, **__: f"{printable(message)}\n"
    results, is_finished = [], True
    runs = training.prepare(game, chosen, out, resume, seeds, budget, hardware, command)
    for trainer, folder in runs:
        run = trainer.run
        with browser.training_page(trainer, web, web_port, web_bind, json) as publish:
            folder = folder or training.new_folder(run, role)
            remark(
                f"Training {run.setup.game.title} into {folder}, with seed {run.seed}. "
                "Ctrl-C stops and keeps the work."
            )
            with progress_bar() as show:
                is_interrupted = training.carry_out(
                    trainer, folder, show, lambda _, publish=publish: publish(), remark
                )
        results.append(training.result_of(trainer, folder))
        if not json and trainer.spent >= 1:
            scores = trainer.latest_scores
            print(f"Trained for {trainer.steps:,} steps in {trainer.seconds:.0f} s{scores}.")
            _say_what_next(trainer, results[-1]["run"])
        if is_interrupted and (trainer.spent < 1 or seeds is not None):
            again = command if seeds else command_line(["playfield", "train", "--resume", folder])
            remark(f"Stopped at {trainer.steps:,} steps. Go on with: {again}")
            is_finished = False
            break
    if json:
        print_json(results[0] if seeds is None else results)
    if not is_finished:
        raise typer.Exit(INTERRUPTED)


def _say_what_next(trainer: "Trainer", agent: str) -> None:
    from ..envs.seating.roles import roles_of

    run = trainer.run
    entry = find_entry(run.setup.game)
    game = entry.name if find_entry(entry.name) is entry else entry.env_id
    role = ["--role", run.roles[0]] if len(roles_of(run.setup)) > 1 else []
    for verb in ("eval", "watch"):
        say(f"  {command_line(['playfield', verb, game, '--agent', agent, *role])}")
