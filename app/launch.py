"""Opens the app."""

import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import starts, waiting
from .shell import App
from .title import Title

SWITCH_SECONDS = 0.0005  # how soon a compiling thread must give way to the window's


def open_app() -> App:
    app = App()
    app.on_drop = partial(_open_replay, app)
    app.push(Title(app))
    return app


def main(first: Callable[[App], object] | None = None) -> None:
    """Runs the app as the whole of this process. `first` may open a page over the main menu."""
    app = open_app()
    if first:
        first(app)
    sys.setswitchinterval(SWITCH_SECONDS)
    for ending in (signal.SIGINT, signal.SIGTERM):  # between frames, so that the game is saved
        signal.signal(ending, lambda *_: setattr(app.window, "close_asked", True))
    for trouble in app.run():
        print(trouble, file=sys.stderr, flush=True)
    if waiting.busy():  # all is saved, and a normal exit would pull LLVM from under the compiler
        os._exit(0)


def _open_replay(app: App, file: Path) -> None:
    if isinstance(app.page, Title) or getattr(
        app.page, "title", ""
    ):  # in a menu, and not in a game
        starts.view_file(app, file)
