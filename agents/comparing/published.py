"""The published baselines, which ship with each game in its `baselines.json`."""

from typing import Literal

from pydantic import BaseModel

from ...core.config import validate
from ...core.files.disk import read_table
from ...core.game import Game

FILE = "baselines.json"

Curve = list[tuple[int, float]]  # steps, and the score on validation levels


class Method(BaseModel):
    """One agent, or the runs of one way to train."""

    score: float  # on test levels
    ci95: float | None
    curves: list[Curve] = []  # one for each run


class Published(BaseModel):
    version: Literal[1] = 1
    tracks: dict[str, dict[str, dict[str, Method]]] = {}  # by track, task and name


def read_published(game: Game) -> Published:
    file = game.folder / FILE
    return validate(Published, read_table(file), file) if file.is_file() else Published()


def published(game: Game, track: str | None, task: str) -> dict[str, Method]:
    """By name. There are none off the tracks."""
    return read_published(game).tracks.get(track or "", {}).get(task, {})
