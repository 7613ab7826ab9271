"""The arguments and options that several verbs share."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.errors import InputError, import_part
from ..envs.table import find_entry, load_game

if TYPE_CHECKING:
    from ..agents.cluster import Cluster
    from ..core.setup import Setup

NO_PRESET = "none"
AGENTS = "random, scripted, another style, pretrained, a run folder, or module:policy."

GameName = Annotated[
    str, typer.Argument(metavar="GAME", help="A game from `playfield list`.", show_default=False)
]
Preset = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"A preset of the game, or {NO_PRESET} for its plain rules."),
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
Json = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else on stdout.")]
Address = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT", help="A Ray cluster.", show_default="a local Ray"),
]
Workers = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=4096, help="Ray's workers.", show_default="one a core"),
]


class Backend(StrEnum):
    LOCAL = "local"
    RAY = "ray"


def check_backend(backend: str, address: str | None, workers: int | None) -> None:
    if backend != Backend.RAY and (address or workers):
        raise InputError("--address and --workers go with --backend ray.")


def ray_cluster(address: str | None, workers: int | None) -> "Cluster":
    # Ray reads these as it is imported. A user who has set one keeps that choice.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    if address is None:  # on Linux too, this is what keeps a local Ray on loopback
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    return import_part("agents.cluster").Cluster(address, workers)


def make_setup(
    game: str,
    preset: str | None = None,
    config: Path | None = None,
    level: str | None = None,
    split: str = "train",
) -> "Setup":
    from ..core.setup import Setup

    preset = None if preset == NO_PRESET else preset
    return Setup.create(load_game(game), preset, config, level, split)


def benchmark_unless(game: str, preset: str | None) -> str | None:
    """The preset that was asked for, or else the one that the game's scores are reported under."""
    if preset is None:
        return find_entry(game).benchmark
    return None if preset == NO_PRESET else preset
