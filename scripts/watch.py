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
            help=f"{options.AGENTS} It takes every seat, unless --role or --opponents is given.",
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
    from ..agents.policies import built_in_names, imported_if_dotted

    way = showing.Showing(terminal, gif, speed, seat, quiet=json)
    if agent not in built_in_names(load_game(game)):
        preset = options.benchmark_unless(game, preset)
    setup = options.make_setup(game, preset, config, level, split)
    player, rivals = imported_if_dotted(agent), [*map(imported_if_dotted, opponents or ())]
    if role is None and not rivals:
        cast = Cast.everywhere(player, setup)
    else:
        cast = Cast.named(player, setup, role, rivals)
    replay = record_game(cast, seed)
    if record:
        replay.save(record)
        remark(f"Saved the replay to {record}.")
    way.show(replay)
    outcome = showing.outcome_of(replay)
    print_json(outcome) if json else print(showing.in_words(outcome))
