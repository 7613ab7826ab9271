"""Opens the app at the editor, for `playfield edit`."""

from pathlib import Path

from ...core.errors import InputError
from ...core.game import Game
from .. import launch
from ..menus.choices import GameChoices
from ..menus.levels import find_level
from ..shell.shell import App
from .level_list import LevelListPage


def edit(game: Game, file: str | None) -> None:
    """With no `file` it opens the list of levels. A file that does not exist is made on Save."""

    def open_pages(app: App) -> None:
        app.push(levels := LevelListPage(app, GameChoices(app, game)))
        if file is None:
            return
        path = find_level(app, game, file) or Path(file).expanduser()
        if path.is_dir() or not (path.exists() or path.suffix.lower() in (".toml", ".json")):
            raise InputError(f"{file} is not a level. Give a file that ends in .toml or .json.")
        levels.edit(lambda: levels.opener.file(path))

    launch.main(open_pages, menu=False)
