"""`playfield edit`"""

from typing import Annotated

import typer

from ..core.errors import import_part
from ..core.registry import load_game
from .common import options
from .common import web as browser

File = Annotated[
    str | None,
    typer.Argument(
        metavar="[FILE]",
        help="A level file to open or to make, or the name of a shipped level to copy.",
        show_default="a list of the game's levels",
    ),
]


def edit(
    game: options.GameName,
    file: File = None,
    web: browser.Web = False,
    web_port: browser.Port = None,
    web_bind: browser.Bind = None,
) -> None:
    """Draw a level, play it, and have the bot try it."""
    editor, edited = import_part("app.editor.launch"), load_game(game)
    browser.serve(web, web_port, web_bind)
    editor.edit(edited, file)
