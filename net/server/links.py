"""The server's end of one connection. Its input and its output queue are bounded."""

import asyncio
import contextlib
import socket
from collections import deque
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from ..guards import LimitedConnection
from ..messages import Begin, Frame, Lobby, Message, Refusal, RefusedError
from ..patches import View, difference

MOST_WAITING = 32  # messages for one client. A newer frame or lobby replaces an older one
FAREWELL_SECONDS = 1.0

_SOCKET_BUFFER = 64 << 10  # a larger one would hold minutes of stale frames for a stalled client


class Link(LimitedConnection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.waiting: deque[Message | dict[str, Any]] = deque()  # a dict is a frame's fields
        self.parting = False
        self._close_code = CloseCode.NORMAL_CLOSURE
        self._posted = asyncio.Event()
        self._view: View | None = None  # the last one sent

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        with contextlib.suppress(OSError):  # it may be gone already
            wire = transport.get_extra_info("socket")
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
                wire.setsockopt(socket.SOL_SOCKET, buffer, _SOCKET_BUFFER)

    def post(self, item: Message | dict[str, Any]) -> None:
        """Never waits."""
        if self.parting:
            return
        if isinstance(item, dict | Lobby):
            self.waiting = deque(it for it in self.waiting if type(it) is not type(item))
        if len(self.waiting) < MOST_WAITING:
            self.waiting.append(item)
            self._posted.set()
        else:
            self.waiting.clear()
            self.expel(RefusedError("stalled", "Too many messages went unread."))

    def refuse(self, error: RefusedError) -> None:
        self.post(Refusal(reason=error.reason, text=str(error)))

    def expel(self, error: RefusedError) -> None:
        if not self.parting:
            self.waiting.append(Refusal(reason=error.reason, text=str(error), final=True))
            self._part()

    def restart(self) -> None:
        """Closes with no refusal, so that the client connects again."""
        self._close_code = CloseCode.SERVICE_RESTART
        self._part()

    async def deliver(self) -> None:
        """Sends what is posted, until the connection ends or the last refusal has gone."""
        with contextlib.suppress(ConnectionClosed):
            while self.waiting or not self.parting:
                if self.waiting:
                    await self.send(self._encode(self.waiting.popleft()))
                else:
                    self._posted.clear()
                    await self._posted.wait()
            await self.close(self._close_code)

    def _part(self) -> None:
        self.parting = True
        self._posted.set()
        self.loop.call_later(FAREWELL_SECONDS, self.transport.abort)

    def _encode(self, item: Message | dict[str, Any]) -> str:
        """Makes each patch against the view that was last sent, so any frame may be skipped."""
        if isinstance(item, Message):
            self._view = None if isinstance(item, Begin) else self._view
            return item.encode()
        self.allow_an_answer()
        before, self._view = self._view, item.get("view")
        if before is not None and isinstance(patch := difference(before, self._view), dict):
            item = item | {"view": None, "patch": patch}
        return Frame.model_construct(**item).encode()
