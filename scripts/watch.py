"""`playfield watch`"""

from pathlib import Path
from typing import Annotated

import typer

from ..envs.table import load_game
from . import options, showing
from .output import print_json, remark


def watch(
    game: options.GameName,
    agent: Annotated[
        str,
        typer.Option(
            metavar="AGENT",
            help="random, scripted, another style or a run folder. "
            "It takes every seat, unless --role or --opponents is given.",
        ),
    ] = "scripted",
    terminal: showing.Terminal = False,
    gif: showing.Gif = None,
    speed: showing.Speed = None,
    seat: showing.Viewer = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the game as a replay.")
    ] = None,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "test",
    seed: options.Seed = None,
    json: options.Json = False,
) -> None:
    """Watch an agent play. A trained one plays under the benchmark preset, as it trained."""
    from ..agents.evaluation import record_game
    from ..agents.lineups import Cast
    from ..agents.policies import built_in_names

    way = showing.Showing(terminal, gif, speed, seat, quiet=json)
    if agent not in built_in_names(load_game(game)):
        preset = options.benchmark_unless(game, preset)
    setup = options.make_setup(game, preset, config, level, split)
    if role is None and not opponents:
        cast = Cast.everywhere(agent, setup)
    else:
        cast = Cast.named(agent, setup, role, opponents)
    replay = record_game(cast, seed)
    if record:
        replay.save(record)
        remark(f"Saved the replay to {record}.")
    way.show(replay)
    outcome = showing.outcome_of(replay)
    print_json(outcome) if json else print(showing.in_words(outcome))
