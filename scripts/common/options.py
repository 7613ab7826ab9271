"""The arguments and options that several verbs share."""

from pathlib import Path
from typing import Annotated

import typer

from ...core.registry import NO_PRESET, id_arguments, split_track

AGENTS = (
    "random, scripted, pretrained, search, a run folder, NAME.onnx, module:policy, or llm:MODEL."
)


def exact_name(game: str) -> str:
    """The env id that a typed name stands for. An id stays as it is."""
    return game if id_arguments(game) else split_track(game)[0]


GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME",
        help="A game from `playfield list`.",
        show_default=False,
        callback=exact_name,
    ),
]
Preset = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help=f"A preset of the game, or {NO_PRESET} for its plain rules.",
        show_default="the benchmark preset",
    ),
]
Config = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML or JSON file of config overrides.")
]
Level = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="A level's name or file.", show_default="generated"),
]
Split = Annotated[
    str, typer.Option(metavar="NAME", help="Which generated levels: train, validation or test.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The seed.", show_default="random")]
FirstSeed = Annotated[int, typer.Option("--seed", metavar="N", help="The first game's seed.")]
Role = Annotated[
    str | None, typer.Option(metavar="NAME", help="The side to take, in a game that has several.")
]
Opponents = Annotated[
    list[str] | None,
    typer.Option(metavar="AGENT", help="Who takes the other seats. Repeat it for a pool."),
]
Observation = Annotated[
    str | None,
    typer.Option(
        metavar="KIND",
        help="What an agent observes: vector, masked, dict or pixels.",
        show_default="vector, or what it was trained on",
    ),
]
NoHints = Annotated[
    bool, typer.Option("--no-hints", help="Observe only what the seat perceives now.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else on stdout.")]
Address = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="A Ray cluster.", show_default="a local Ray"),
]
Workers = Annotated[
    int | None,
    typer.Option(
        metavar="N", min=1, max=4096, help="How many processes.", show_default="one a core"
    ),
]
