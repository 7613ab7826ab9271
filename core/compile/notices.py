"""Explains the pause while a kernel compiles."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from ..terminal import printable

_SECONDS_BETWEEN_REDRAWS = 0.5

_told: set[str] = set()


class _Notice(event.Listener):
    """Numba tells it when compiling starts, which it does only if the cache has no such kernel."""

    def __init__(self, title: str) -> None:
        self._line = f"Compiling {printable(title)}. This happens once."
        self._done = threading.Event()
        self._clock: threading.Thread | None = None

    def on_start(self, event: Any) -> None:
        if self._line in _told:
            return
        _told.add(self._line)
        # A progress bar replaces `sys.stderr`, and would show each redraw as a new line.
        if sys.stderr and sys.stderr is sys.__stderr__ and sys.stderr.isatty():
            self._clock = threading.Thread(target=self._show_seconds, daemon=True)
            self._clock.start()
        else:
            print(self._line, file=sys.stderr, flush=True)

    def on_end(self, event: Any) -> None:
        """Functions inside the kernel end too, so `close` marks the real end."""

    def close(self) -> None:
        self._done.set()
        if self._clock:
            self._clock.join()

    def _show_seconds(self) -> None:
        began, is_done = time.monotonic(), False
        while not is_done:
            is_done = self._done.wait(_SECONDS_BETWEEN_REDRAWS)
            line = f"\r{self._line} {time.monotonic() - began:.0f} s"
            print(line, end="\n" if is_done else "", file=sys.stderr, flush=True)


@contextmanager
def compile_notice(title: str) -> Iterator[None]:
    """Says so, once for each title, if Numba compiles. On a terminal it counts the seconds."""
    notice = _Notice(title)
    try:
        with event.install_listener("numba:compile", notice):
            yield
    finally:
        notice.close()
