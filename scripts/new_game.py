"""`playfield new-game`"""

import importlib.util
import keyword
import re
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from ..core.files.disk import check_writable, rename
from ..core.registry import GAMES
from ..core.terminal import command_line
from ..envs.entry_file import check_game_name
from .common.output import say

_TEMPLATE = Path(__file__).parents[1] / "template"


def new_game(
    name: Annotated[Path, typer.Argument(metavar="NAME", help="The new folder, such as my-game.")],
) -> None:
    """Write a small working game, as a package that pip installs, to change into your own."""
    folder = name.expanduser().resolve()
    game = _name_for(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{name} already exists. Choose another name.")
    check_writable(folder.with_name(f".{game}"))
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The files are made elsewhere first, so that a failure leaves no half of a game.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        _copy_template(Path(scratch, game), game)
        if folder.exists():
            shutil.copytree(Path(scratch, game), folder, dirs_exist_ok=True)
        else:
            rename(Path(scratch, game), folder)
    say(f"Wrote {name}. Its README.md says what each file is for. Next:\n")
    say(f"  {command_line(['cd', str(name)])}")
    say(f'  pip install --editable ".[test]"\n  playfield play {game}\n  pytest')


def _name_for(folder: Path) -> str:
    """`My Game`, `MyGame` and `my_game` all give `my-game`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[ _]+", "-", folder.name.strip())
    game = check_game_name(words.lower())
    package = game.replace("-", "_")
    if any(entry.name == game for entry in GAMES.values()):
        raise InputError(f"There is already a game called {game}. Choose another name.")
    spec = importlib.util.find_spec(package)
    if keyword.iskeyword(package) or (spec is not None and spec.origin is not None):
        raise InputError(f"Python already uses the name {package}. Choose another name.")
    return game


def _copy_template(target: Path, game: str) -> None:
    title = game.replace("-", " ").title()
    names = {
        "coin-run": game,
        "coin_run": game.replace("-", "_"),
        "Coin Run": title,
        "CoinRun": title.replace(" ", ""),
    }

    def renamed(text: str) -> str:
        return re.sub("|".join(names), lambda found: names[found[0]], text)

    for file in _TEMPLATE.rglob("*"):
        if file.suffix in (".py", ".toml", ".md", ".txt"):
            copy = target / renamed(file.relative_to(_TEMPLATE).as_posix())
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(renamed(file.read_text("utf-8")), "utf-8")
