"""Lets Ctrl-C end the command quietly while Python is still importing it."""

import os
import signal
import sys
from pathlib import PurePath

INTERRUPTED = 130  # the exit status


def guard_imports() -> None:
    """Does nothing in a user's own program, which keeps its usual Ctrl-C."""
    arguments = getattr(sys, "argv", None) or [""]
    as_module = arguments[0] == "-m" and sys.orig_argv[-len(arguments)].endswith("playfield")
    is_command = as_module or PurePath(arguments[0]).stem == "playfield"
    if is_command and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _leave)


def end_guard() -> None:
    if signal.getsignal(signal.SIGINT) is _leave:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _leave(*_: object) -> None:
    os._exit(INTERRUPTED)  # an exception inside an import could come out as any other error
