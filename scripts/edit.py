"""`playfield edit`"""

from typing import Annotated

import typer

from ..core.errors import import_part
from ..core.registry import load_game
from .common import options

File = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE]",
        help="A level file to open or to make, or the name of a shipped level to copy.",
        show_default="a list of the game's levels",
    ),
]


def edit(game: options.GameName, file: File = None) -> None:
    """Draw a level, play it, and have the bot try it."""
    import_part("app.editor.launch").edit(load_game(game), file)
