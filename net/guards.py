"""Limits on what others can make a WebSocket server do. The lobby and the browser share them."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES
from websockets.frames import Frame as WireFrame
from websockets.protocol import State

from .messages import Message, RefusedError

MOST_STRANGERS = 64  # connections that have not yet shown the secret
BYTES_A_MESSAGE = 160  # on average

M = TypeVar("M", bound=Message)


class RateLimit:
    """A token bucket that fills at `rate` a second, up to `most`."""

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


class LimitedConnection(ServerConnection):
    """A connection that is ended if it sends too many messages or bytes."""

    message_rate, message_burst = 60, 400

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        rate, burst = self.message_rate, self.message_burst
        self._messages = RateLimit(rate, burst)
        self._bytes = RateLimit(rate * BYTES_A_MESSAGE, burst * BYTES_A_MESSAGE)
        self._ignored = False

    @property
    def peer(self) -> str:
        """The other end's IP address."""
        return (self.remote_address or ("",))[0]

    def expel(self, error: RefusedError) -> None:
        """Tells the other end why, and then closes."""
        raise NotImplementedError

    async def first_message(
        self, parse: Callable[[str | bytes], Message], kind: type[M], seconds: float
    ) -> M:
        try:
            async with asyncio.timeout(seconds):
                message = parse(await self.recv())
        except TimeoutError:
            raise RefusedError("idle", f"No {kind.type} came in time.") from None
        if not isinstance(message, kind):
            raise RefusedError("malformed", f"The first message must be a {kind.type}.")
        return message

    def charge(self, messages: int) -> None:
        if self._messages.take(messages) < messages:
            self._stop_reading(self._too_frequent())

    def allow_an_answer(self) -> None:
        self._messages.add(1)
        self._bytes.add(BYTES_A_MESSAGE)

    def data_received(self, data: bytes) -> None:
        """Counts bytes before they are parsed, since pings and fragments are not messages."""
        if self._ignored:
            return
        allowed = int(self._bytes.take(len(data)))
        super().data_received(data[:allowed])
        if allowed < len(data):
            self._stop_reading(self._too_frequent())

    def process_event(self, event: Any) -> None:
        piece = isinstance(event, WireFrame) and event.opcode in DATA_OPCODES and not event.fin
        if piece and not event.data:  # these would add up for ever within the limit of size
            self._stop_reading(RefusedError("malformed", "A message has an empty fragment."))
        super().process_event(event)

    def _stop_reading(self, error: RefusedError) -> None:
        self._ignored = True
        if self.protocol.state is State.CONNECTING:
            self.transport.abort()
        self.expel(error)

    def _too_frequent(self) -> RefusedError:
        limit = f"a client may send {self.message_rate} a second, and answer each frame"
        return RefusedError("too-frequent", f"Too many messages: {limit}.")


C = TypeVar("C", bound=LimitedConnection)


class Connections(Generic[C]):
    """All of a server's connections. Give `open` to `serve` as its `create_connection`."""

    def __init__(self, kind: type[C], is_known: Callable[[C], bool]) -> None:
        self._kind, self._is_known = kind, is_known
        self._all: list[C] = []

    def open(self, *arguments: Any, **options: Any) -> C:
        connection = self._kind(*arguments, **options)
        self._all.append(connection)
        connection.connection_lost_waiter.add_done_callback(lambda _: self._all.remove(connection))
        connection.loop.call_soon(self._evict)
        return connection

    def live(self) -> list[C]:
        made = (it for it in self._all if hasattr(it, "transport"))
        return [it for it in made if not it.transport.is_closing()]

    async def dismiss(self, error: RefusedError, seconds: float) -> None:
        """Ends them all, and waits up to `seconds` for the known ones to hear why."""
        for connection in self.live():
            if self._is_known(connection):
                connection.expel(error)
            else:
                connection.transport.abort()
        if leaving := [it.connection_lost_waiter for it in self._all]:
            await asyncio.wait(leaving, timeout=seconds)

    def _evict(self) -> None:
        """Makes room at the cost of the busiest address, so that idle strangers bar nobody."""
        strangers = [it for it in self.live() if not self._is_known(it)]
        if len(strangers) > MOST_STRANGERS:
            busiest = Counter(it.peer for it in strangers).most_common(1)[0][0]
            next(it for it in strangers if it.peer == busiest).transport.abort()
