"""Opens the app."""

import atexit
import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial

from ..render.stage.window import BaseWindow
from .menus.title import Title
from .play import starts
from .shell import waiting
from .shell.shell import App

SWITCH_SECONDS = 0.0005  # how soon a compiling thread must give way to the window's
_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


def open_app(menu: bool = True, window: BaseWindow | None = None) -> App:
    app = App(window)
    app.on_drop = partial(starts.view_file, app)
    if menu:
        app.push(Title(app))
    return app


def main(
    first: Callable[[App], object] | None = None,
    menu: bool = True,
    window: BaseWindow | None = None,
) -> None:
    """Runs the app until it is closed. `first` may open a page.

    Without `menu` there is no main menu under that page, so leaving the page ends the app.
    Stopped by a signal, it saves and then exits with 128 plus the signal's number: 130 for Ctrl-C.
    """
    app = open_app(menu, window)
    try:
        if first:
            first(app)
    except BaseException:
        app.window.close()
        raise
    with _stopping_between_frames(app) as signals:
        for trouble in app.run():
            print(trouble, file=sys.stderr, flush=True)
    status = 128 + signals[0] if signals else 0
    if waiting.busy():
        atexit.register(_exit_at_once_if_busy, status)
    if status:
        sys.exit(status)


def _exit_at_once_if_busy(status: int) -> None:
    """All is saved, and a normal exit would pull LLVM from under a thread that is compiling."""
    if waiting.busy():
        sys.stdout.flush()
        os._exit(status)


@contextlib.contextmanager
def _stopping_between_frames(app: App) -> Iterator[list[int]]:
    """A signal closes the window as a click would, so the game is saved. Yields those received."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        app.window.close_asked = True

    interval = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    wanted = [it for it in _STOP_SIGNALS if signal.getsignal(it) != signal.SIG_IGN]  # as by nohup
    handlers = {number: signal.signal(number, stop) for number in wanted}
    try:
        yield received
    finally:
        sys.setswitchinterval(interval)
        for number, handler in handlers.items():
            signal.signal(number, handler)
