"""A link that gives each viewer a process of their own.

Drawing then never competes with a lobby or with training for the interpreter, and a viewer's
process holds nothing but what that viewer may see. Its data folder is a new, empty one.
"""

import asyncio
import contextlib
import json
import os
import sys
import tempfile
from typing import Any

from ..core.files.folders import FOLDER_VARIABLE
from ..net.messages import RefusedError
from .messages import Hello, Input
from .server import FAREWELL_SECONDS, Session

_MOST_UNREAD = 1 << 20  # bytes of input for one process


class WorkerSession(Session):
    def __init__(self, hello: Hello, process: asyncio.subprocess.Process) -> None:
        self.hello, self.process = hello, process

    def deliver(self, message: Input) -> None:
        self.write(message.encode())

    def write(self, line: str) -> None:
        pipe = self.process.stdin
        if pipe is None or pipe.is_closing():
            return
        if pipe.transport.get_write_buffer_size() < _MOST_UNREAD:
            pipe.write(f"{line}\n".encode())

    async def relay(self) -> None:
        """Passes the process's messages to its tab, until either it or the server ends."""
        process = self.process
        assert process.stdin and process.stdout
        try:
            with contextlib.suppress(asyncio.IncompleteReadError):
                while True:
                    size = int.from_bytes(await process.stdout.readexactly(4))
                    self.post(await process.stdout.readexactly(size))
        finally:
            process.stdin.close()
            try:
                await asyncio.wait_for(process.communicate(), FAREWELL_SECONDS)
            except TimeoutError:
                process.kill()
                await process.communicate()


class Workers:
    """A `Site`. Each process calls `run(window, **settings)` in the module `playfield.<module>`."""

    def __init__(self, module: str, settings: dict[str, Any], most: int) -> None:
        self._orders, self._most = json.dumps({"module": module, "settings": settings}), most
        self.sessions: dict[WorkerSession, asyncio.Task[None]] = {}
        self._starting = asyncio.Lock()

    async def __call__(self, hello: Hello) -> Session:
        async with self._starting:
            session = self._earlier(hello) or await self._start(hello)
            session.hello = hello
            return session

    def _earlier(self, hello: Hello) -> WorkerSession | None:
        """That of a reloaded tab, or else one that the same browser has left."""
        own = [it for it in self.sessions if it.hello.browser == hello.browser]
        reloaded = [it for it in self.sessions if it.hello.tab == hello.tab]
        return next(iter(reloaded or [it for it in own if it.tab is None]), None)

    async def _start(self, hello: Hello) -> WorkerSession:
        if len(self.sessions) >= self._most:
            raise RefusedError("full", f"This link is full: it takes {self._most} browsers.")
        folder = tempfile.TemporaryDirectory(prefix="playfield-viewer-")
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {FOLDER_VARIABLE: folder.name, "OMP_NUM_THREADS": "1"},
            start_new_session=True,  # so that Ctrl-C reaches only the parent
        )
        session = WorkerSession(hello, process)
        session.write(self._orders)
        self.sessions[session] = asyncio.create_task(self._follow(session, folder))
        return session

    async def _follow(self, session: WorkerSession, folder: tempfile.TemporaryDirectory) -> None:
        try:
            with folder:
                await session.relay()
        finally:
            del self.sessions[session]
            if session.tab:
                failed = session.process.returncode
                text = "Something went wrong on the server." if failed else "You have left."
                session.tab.expel(RefusedError("left", text))
