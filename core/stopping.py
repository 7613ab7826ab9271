"""Lets a long command finish its step and save when it is asked to stop."""

import os
import signal
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Options for a child process, so that Ctrl-C reaches only its parent. The second is for Windows.
NO_CTRL_C: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Gives an event that is set by Ctrl-C, by `kill`, or by a terminal that closes (SIGHUP).

    After that, a Ctrl-C does not wait. The others do: a shell sends two SIGHUPs, and a wrapper such
    as `timeout` passes on a SIGTERM that the whole group has already had.
    """
    asked = threading.Event()
    if threading.current_thread() is not threading.main_thread():  # which alone gets signals
        yield asked
        return
    terminals = [number for number in (1, 2) if os.isatty(number)]
    hang_up = getattr(signal, "SIGHUP", None)
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hang_up and signal.getsignal(hang_up) != signal.SIG_IGN:  # `nohup` ignores it
        numbers.append(hang_up)
    before = {number: signal.getsignal(number) for number in numbers}

    def ask(*_: object) -> None:
        asked.set()
        signal.signal(signal.SIGINT, before[signal.SIGINT])
        for number in terminals:
            if not os.isatty(number):  # it has closed, and printing to it would fail
                os.dup2(os.open(os.devnull, os.O_WRONLY), number)

    for number in numbers:
        signal.signal(number, ask)
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
