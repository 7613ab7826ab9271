"""`playfield dataset`"""

from dataclasses import replace
from typing import Annotated

import typer

from ..core.errors import import_part
from .common import options
from .common.output import print_json, progress_bar, say


def dataset(
    game: options.GameName,
    minari: Annotated[
        str, typer.Option(metavar="ID", help="The dataset's id, such as me/games-v0.")
    ],
    agent: Annotated[
        str | None, typer.Option(metavar="AGENT", help=options.AGENTS, show_default="scripted")
    ] = None,
    steps: Annotated[int, typer.Option(metavar="N", help="How many transitions.")] = 100_000,
    role: options.Role = None,
    opponents: options.Opponents = None,
    preset: options.Preset = None,
    config: options.Config = None,
    level: options.Level = None,
    split: options.Split = "train",
    observation: options.Observation = None,
    no_hints: options.NoHints = False,
    seed: options.FirstSeed = 0,
    json: options.Json = False,
) -> None:
    """Write an agent's play in one seat as a Minari dataset."""
    from ..agents.evaluate.conditions import Conditions
    from ..agents.lookup import player_finder
    from ..agents.networks.threads import limited_threads
    from ..envs.seating.lineup import Lineup
    from ..envs.seating.roles import seat_for

    datasets = import_part("agents.integrations.datasets")
    conditions = Conditions(
        game,
        [agent] if agent else [],
        preset=preset,
        config=config,
        level=level,
        split=split,
        observation=observation,
        hints=False if no_hints else None,
    )
    setup = conditions.setup
    agent = agent or setup.game.best_bot
    seat = seat_for(setup, role or conditions.role_for([agent]))
    find = player_finder(setup, typed=True)
    lineup = Lineup.around(agent, setup, [seat], opponents or None, find)
    # A trained agent always sees its own kind. That is also stored, unless another is asked for.
    kind = conditions.kind if conditions.asked else lineup.agent_kind
    with progress_bar() as progress, limited_threads(1):
        result = datasets.collect_minari(
            minari, replace(lineup, kind=kind), agent, steps, seed, progress
        )
    if json:
        return print_json(result)
    return say(
        f"Wrote the dataset {minari} to {result['folder']}: {result['steps']:,} steps in "
        f"{result['episodes']:,} episodes, {result['megabytes']:,} MB."
    )
