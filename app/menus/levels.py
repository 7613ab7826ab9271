"""Finds the level files that the menus offer."""

from pathlib import Path

from ...core.game import Game
from ..shell.shell import App
from .catalogue import key_of_game

_SUFFIXES = (".toml", ".json")


def shipped_levels(game: Game) -> list[Path]:
    return sorted((game.folder / "levels").glob("*.*"))


def user_folder(app: App, game: str) -> Path:
    return app.folder.resolve() / "levels" / game


def user_levels(app: App, game: str) -> list[Path]:
    """Those in the data folder, and then those that the editor saved anywhere else."""
    kept = sorted(it for it in user_folder(app, game).glob("[!.]*") if it.suffix in _SUFFIXES)
    files = dict.fromkeys([*kept, *map(Path, app.settings.level_files.get(game, []))])
    return [file for file in files if file.is_file()]


def remember_level(app: App, game: str, file: Path) -> None:
    """Makes the menus offer `file`, wherever it is."""
    if file not in user_levels(app, game):
        app.edit_settings(lambda it: it.level_files.setdefault(game, []).append(str(file)))


def find_level(app: App, game: Game, name: str) -> Path | None:
    """A level of the menus, by a name with no suffix. `03-fork` also answers to `fork` and `3`."""
    for file in [*user_levels(app, key_of_game(game)), *shipped_levels(game)]:
        number, _, word = file.stem.partition("-")
        short = (word, number, number.lstrip("0")) if number.isdecimal() else ()
        if name in (file.stem, *short):
            return file
    return None
