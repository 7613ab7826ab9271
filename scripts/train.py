"""`playfield train`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..agents.evaluate.backends import Backend
from ..core.errors import import_part
from ..core.registry import find_entry
from ..core.terminal import command_line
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
        int | None, typer.Option(metavar="N", help="The seed of the whole run.", show_default="0")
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
    trainer = training.prepare(game, chosen, out, resume, budget, hardware, command)
    with browser.training_page(trainer, web, web_port, web_bind, json) as publish:
        folder, title = (
            training.folder_for(trainer, resume or out, role),
            trainer.run.setup.game.title,
        )
        remark(f"Training {title} into {folder}. Ctrl-C stops and keeps the work.")
        with progress_bar() as show:

            def progress(share: float, text: str) -> None:
                show(share, text)
                publish()

            training.carry_out(trainer, folder, progress, remark)
    if json:
        print_json(training.result_of(trainer, folder))
    elif trainer.spent >= 1:
        scores = training.latest_scores(trainer)
        print(f"Trained for {trainer.steps:,} steps in {trainer.seconds:.0f} s{scores}.")
        _say_what_next(trainer, folder, {"--preset": preset, "--config": config, "--level": level})
    if trainer.spent < 1:
        again = command_line(["playfield", "train", "--resume", folder])
        remark(f"Stopped at {trainer.steps:,} steps. Go on with: {again}")
        raise typer.Exit(INTERRUPTED)


def _say_what_next(trainer: "Trainer", folder: Path, rules: dict[str, object]) -> None:
    """`rules` has the options that chose the game's rules. A resumed run was given none."""
    from ..envs.seating.roles import roles_of

    run = trainer.run
    given = rules | {"--role": run.roles[0] if len(roles_of(run.setup)) > 1 else None}
    more = [word for option in given.items() if option[1] is not None for word in option]
    for verb in ("eval", "watch"):
        words = ["playfield", verb, find_entry(run.setup.game).key, "--agent", folder, *more]
        say(f"  {command_line(words)}")
    if earlier := [it for it in rules if rules[it] is None and f" {it}" in run.command]:
        say(f"Add the {' and '.join(earlier)} that it began with: {run.command}")
