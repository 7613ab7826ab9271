"""The server's end of one connection. Input is rationed, and the output queue is bounded."""

import asyncio
import contextlib
import socket
import time
from collections import deque
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import DATA_OPCODES
from websockets.frames import Frame as WireFrame
from websockets.protocol import State

from .messages import Begin, Frame, Lobby, Message, Refusal, RefusedError
from .patches import View, difference

MOST_WAITING = 32  # messages for one client. A newer frame or lobby replaces an older one
MESSAGE_RATE, MESSAGE_BURST = 60, 400  # and one more for each frame sent, which needs an answer
BYTES_A_MESSAGE = 160
FAREWELL_SECONDS = 1.0

_SOCKET_BUFFER = 64 << 10  # a larger one would hold minutes of stale frames for a stalled client


class Allowance:
    """A bucket that fills at `rate` a second, up to `most`."""

    def __init__(self, rate: float, most: float) -> None:
        self._rate, self._most = rate, most
        self._level, self._filled = most, time.monotonic()

    def add(self, amount: float) -> None:
        self._level = min(self._most, self._level + amount)

    def take(self, amount: float) -> float:
        """Takes as much of `amount` as there is, and returns that."""
        before, self._filled = self._filled, time.monotonic()
        self.add(self._rate * (self._filled - before))
        taken = min(amount, self._level)
        self._level -= taken
        return taken


class Link(ServerConnection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.waiting: deque[Message | dict[str, Any]] = deque()  # a dict is a frame's fields
        self.parting = False
        self._messages = Allowance(MESSAGE_RATE, MESSAGE_BURST)
        self._bytes = Allowance(MESSAGE_RATE * BYTES_A_MESSAGE, MESSAGE_BURST * BYTES_A_MESSAGE)
        self._deaf = False
        self._posted = asyncio.Event()
        self._view: View | None = None  # the last one sent

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        with contextlib.suppress(OSError):  # it may be gone already
            wire = transport.get_extra_info("socket")
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            for buffer in (socket.SO_SNDBUF, socket.SO_RCVBUF):
                wire.setsockopt(socket.SOL_SOCKET, buffer, _SOCKET_BUFFER)

    def data_received(self, data: bytes) -> None:
        """Rations bytes before they are parsed, since pings and fragments are not messages."""
        if self._deaf:
            return
        allowed = int(self._bytes.take(len(data)))
        super().data_received(data[:allowed])
        if allowed < len(data):
            self._stop_listening(_too_frequent())

    def process_event(self, event: Any) -> None:
        piece = isinstance(event, WireFrame) and event.opcode in DATA_OPCODES and not event.fin
        if piece and not event.data:  # these would add up for ever within the limit of size
            self._stop_listening(RefusedError("malformed", "A message has an empty fragment."))
        super().process_event(event)

    def charge(self, messages: int) -> None:
        if self._messages.take(messages) < messages:
            self._stop_listening(_too_frequent())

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
            self.refuse(RefusedError("stalled", "Too many messages went unread."), final=True)

    def refuse(self, error: RefusedError, final: bool = False) -> None:
        refusal = Refusal(reason=error.reason, text=str(error), final=final)
        if not final:
            self.post(refusal)
        elif not self.parting:
            self.parting = True
            self.waiting.append(refusal)
            self._posted.set()
            self.loop.call_later(FAREWELL_SECONDS, self.transport.abort)

    async def deliver(self) -> None:
        """Sends what is posted, until the connection ends or the last refusal has gone."""
        with contextlib.suppress(ConnectionClosed):
            while self.waiting or not self.parting:
                if self.waiting:
                    await self.send(self._encode(self.waiting.popleft()))
                else:
                    self._posted.clear()
                    await self._posted.wait()
            await self.close()

    def _encode(self, item: Message | dict[str, Any]) -> str:
        """A patch is made only now, against what really went, so any frame may be skipped."""
        if isinstance(item, Message):
            self._view = None if isinstance(item, Begin) else self._view
            return item.encode()
        self._messages.add(1)
        self._bytes.add(BYTES_A_MESSAGE)
        before, self._view = self._view, item.get("view")
        if before is not None and isinstance(patch := difference(before, self._view), dict):
            item = item | {"view": None, "patch": patch}
        return Frame.model_construct(**item).encode()

    def _stop_listening(self, error: RefusedError) -> None:
        self._deaf = True
        if self.protocol.state is State.CONNECTING:
            self.transport.abort()
        self.refuse(error, final=True)


def _too_frequent() -> RefusedError:
    text = f"Too many messages: a client may send {MESSAGE_RATE} a second, and answer each frame."
    return RefusedError("too-frequent", text)
