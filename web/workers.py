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
from collections.abc import Callable
from typing import Any

from ..core.files.folders import FOLDER_VARIABLE
from ..core.stopping import NO_CTRL_C
from ..net.messages import RefusedError
from .messages import Hello, Input
from .server import FAREWELL_SECONDS, Session, Tab

_MOST_UNREAD = 1 << 20  # bytes of input for one process


class WorkerSession(Session):
    def __init__(
        self, name: str, process: asyncio.subprocess.Process, orders: Callable[[str], str]
    ) -> None:
        """`name` is the tab's own. `orders` gives the process's first line, from its address."""
        self.name, self.process = name, process
        self._orders: Callable[[str], str] | None = orders

    def attach(self, tab: Tab, hello: Hello) -> None:
        if self._orders:
            self.write(self._orders(tab.peer))
            self._orders = None
        super().attach(tab, hello)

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

    def __init__(
        self,
        module: str,
        settings: dict[str, Any],
        most: int,
        by_address: Callable[[str], dict[str, Any]] = lambda address: {},
    ) -> None:
        """`by_address` gives more settings, for the viewer at an IP address."""
        self._module, self._settings, self._by_address = module, settings, by_address
        self._most = most
        self.sessions: dict[WorkerSession, asyncio.Task[None]] = {}
        self._starting = asyncio.Lock()

    async def __call__(self, hello: Hello) -> Session:
        """Only a reloaded tab gets an earlier process, so none is ever given another's."""
        async with self._starting:
            earlier = next((it for it in self.sessions if it.name == hello.tab), None)
            return earlier or await self._start(hello)

    def close(self, farewell: str) -> None:
        """Tells every process to end. Call it on the server's thread."""
        for session in self.sessions:
            if session.tab:
                session.tab.expel(RefusedError("closed", farewell))
            if session.process.stdin:
                session.process.stdin.close()

    def _orders(self, address: str) -> str:
        settings = self._settings | self._by_address(address)
        return json.dumps({"module": self._module, "settings": settings})

    async def _start(self, hello: Hello) -> WorkerSession:
        closed = [task for session, task in self.sessions.items() if session.tab is None]
        if closed and len(self.sessions) >= self._most:
            closed[0].cancel()
            await asyncio.wait(closed[:1])
        if len(self.sessions) >= self._most:
            raise RefusedError("full", f"This link is full: it takes {self._most} browsers.")
        folder = tempfile.TemporaryDirectory(prefix="playfield-viewer-", ignore_cleanup_errors=True)
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {FOLDER_VARIABLE: folder.name, "OMP_NUM_THREADS": "1"},
            **NO_CTRL_C,
        )
        session = WorkerSession(hello.tab, process, self._orders)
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
