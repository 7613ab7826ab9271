"""One viewer's process. Input comes as lines on stdin, and the page's messages go to stdout."""

import contextlib
import json
import os
import sys
import threading
import time
from typing import BinaryIO

from ..core.errors import import_part
from .messages import parse_input
from .window import BrowserWindow

NICENESS = 5  # the lobby's clock and the training come first
ABSENCE_SECONDS = 60.0  # after which a viewer counts as gone for good


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    inputs, outputs = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing printed is taken for a message
    # SciPy's libraries inspect stdin as they load. On Windows that waits while a thread reads it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    orders, writing = json.loads(inputs.readline()), threading.Lock()

    def send(data: bytes) -> None:
        with writing, contextlib.suppress(OSError):
            outputs.write(len(data).to_bytes(4) + data)
            outputs.flush()

    window = BrowserWindow("Playfield", send, pauses=False)
    threading.Thread(target=_listen, args=(inputs, window), daemon=True).start()
    import_part(orders["module"]).run(window, **orders["settings"])
    window.close()
    sys.stderr.flush()
    os._exit(0)  # a thread may still be compiling, and a normal exit would crash under it


def is_abandoned(window: BrowserWindow, seconds: float = ABSENCE_SECONDS) -> bool:
    gone_at = window.gone_at
    return gone_at is not None and time.monotonic() - gone_at > seconds


def _listen(inputs: BinaryIO, window: BrowserWindow) -> None:
    try:
        for line in inputs:
            window.receive(parse_input(line.decode()))
    finally:
        window.close_asked = True


if __name__ == "__main__":
    main()
