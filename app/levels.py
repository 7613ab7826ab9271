"""Finds the level files that the menus offer."""

from pathlib import Path

from ..core.game import Game
from .shell import App

_SUFFIXES = (".toml", ".json")


def shipped_levels(game: Game) -> list[Path]:
    return sorted((game.folder / "levels").glob("*.*"))


def levels_folder(app: App, game: str) -> Path:
    return app.folder / "levels" / game


def user_levels(app: App, game: str) -> list[Path]:
    """Those in the data folder, and then those that the editor saved anywhere else."""
    kept = sorted(levels_folder(app, game).glob("[!.]*"))
    files = dict.fromkeys([*kept, *map(Path, app.settings.level_files.get(game, []))])
    return [file for file in files if file.is_file() and (file not in kept or _is_level(file))]


def _is_level(file: Path) -> bool:
    return file.suffix.lower() in _SUFFIXES
