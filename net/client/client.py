"""A guest's end of a lobby. A thread keeps the connection up, and checks all that comes over it."""

import contextlib
import queue
import socket
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from ...core.config import validate
from ...core.errors import InputError
from ...core.registry import GAMES
from .. import messages
from ..codes import Code
from ..folders import Tickets
from ..messages import Begin, Frame, Hello, News, Refusal, RefusedError, Request, Welcome
from ..patches import Mirror
from ..wire import TIMEOUT_SECONDS, WIRE

RETURN_SECONDS = 15.0  # how long a broken connection is tried again

_MOST_UNREAD = 64  # messages. Past this the server is made to skip frames
_RETRY_SECONDS = 0.5
_BREAKS = (OSError, EOFError, ValueError, WebSocketException)  # ValueError is for a redirect
_BROKEN_RULES = (CloseCode.PROTOCOL_ERROR, CloseCode.INVALID_DATA, CloseCode.MESSAGE_TOO_BIG)


class Interrupted(NamedTuple):
    """The connection broke. A `Welcome` follows if it can be made again."""


class Ended(NamedTuple):
    """The last event."""

    reason: str
    text: str


Event = News | Interrupted | Ended


class Client:
    """Its events are the server's messages, each frame with its whole `view`."""

    def __init__(
        self,
        code: Code,
        name: str,
        role: str | None = None,
        *,
        program: bool = False,
        observations: bool = False,
        ticket: str | None = None,
        tickets_folder: Path | None = None,
    ) -> None:
        """`program` and `observations` are as in `Hello`.

        A `ticket` takes its seat from any connection. Without one, it shows the tickets that
        this nickname has left in `tickets_folder`, which by default is in the data folder.
        """
        self.code, name = code, messages.check_nickname(name)
        self.bytes_in = self.bytes_out = 0  # of messages, without their framing
        self._tickets = Tickets(code, tickets_folder)
        fields = {"protocol": messages.PROTOCOL, "secret": code.secret.hex(), "name": name}
        fields |= {"role": role, "program": program, "observations": observations}
        fields["tickets"] = [ticket] if ticket else self._tickets.recall(name)
        fields["takeover"] = bool(ticket)
        self._hello = validate(Hello, fields, "Cannot join")
        self._events: queue.Queue[Event] = queue.Queue(_MOST_UNREAD)
        self._connection: ClientConnection | None = None  # once it has been welcomed
        self._welcome: Welcome | None = None
        self._mirror: Mirror | None = None  # during a match
        self._closed = threading.Event()
        threading.Thread(target=self._run, name="lobby client", daemon=True).start()

    def send(self, request: Request) -> None:
        """While the connection is down, this does nothing."""
        if connection := self._connection:
            text = request.encode()
            self.bytes_out += len(text)
            with contextlib.suppress(ConnectionClosed):
                connection.send(text)

    def events(self, wait: float = 0) -> Iterator[Event]:
        """The events that have come so far. It waits up to `wait` seconds for the first."""
        with contextlib.suppress(queue.Empty):
            yield self._events.get(wait > 0, wait)
            for _ in range(self._events.qsize()):
                yield self._events.get_nowait()

    def close(self) -> None:
        self._closed.set()
        if connection := self._connection:
            connection.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        try:
            self._stay_connected()
        except InputError as error:
            self._queue(Ended(getattr(error, "reason", "malformed"), str(error)))
        except Exception as error:  # or the reader of the events would wait for ever
            self._queue(Ended("failed", messages.plain(f"The connection failed: {error!r}.")))

    def _stay_connected(self) -> None:
        give_up = 0.0
        while not self._closed.is_set():
            try:
                self._run_connection()
            except _BREAKS as error:
                _check_cause(error, self.code, first=self._welcome is None)
                if self._connection is not None:
                    self._connection, give_up = None, time.monotonic() + RETURN_SECONDS
                    if _is_restart(error):
                        continue
                    self._queue(Interrupted())
                if isinstance(error, ConnectionRefusedError) or time.monotonic() > give_up:
                    raise RefusedError("gone", "The host has gone.") from None
                self._closed.wait(_RETRY_SECONDS)

    def _run_connection(self) -> None:
        options = {**WIRE, "max_size": messages.MAX_NEWS, "user_agent_header": None}
        # With a socket of our own, the library follows no redirect and asks no proxy.
        with socket.create_connection((self.code.host, self.code.port), TIMEOUT_SECONDS) as wire:
            wire.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            with connect(f"ws://{self.code.place}/", sock=wire, **options) as connection:
                connection.send(self._hello.encode())
                news = self._read(connection.recv(TIMEOUT_SECONDS), welcomed=False)
                self._connection = connection
                while self._queue(news):
                    news = self._read(connection.recv(), welcomed=True)

    def _read(self, data: str | bytes, welcomed: bool) -> News:
        self.bytes_in += len(data)
        try:
            news = messages.parse_news(data)
            if not isinstance(news, Refusal):
                return self._checked(news, len(data), welcomed)
        except RefusedError as error:
            blame = "" if error.reason == "version" else "The host sent nonsense. "
            raise RefusedError(error.reason, f"{blame}{error}") from None
        if news.final or not welcomed:
            raise RefusedError(news.reason, news.text)
        return news

    def _checked(self, news: News, size: int, welcomed: bool) -> News:
        if isinstance(news, Welcome) == welcomed:
            raise RefusedError("malformed", "A welcome must come first, and once.")
        if isinstance(news, Welcome):
            self._take_welcome(news)
        elif isinstance(news, Begin):
            seats = len(self._welcome.seats) if self._welcome else 0
            if len(news.names) != seats or (news.seat or 0) >= seats:
                raise RefusedError("malformed", "The match's seats are not the lobby's.")
            self._mirror = Mirror()
        elif isinstance(news, Frame):
            if self._mirror is None:
                raise RefusedError("malformed", "A frame came before its match.")
            if news.observation is None:
                view = self._mirror.update(news.view, news.patch, size)
                return news.model_copy(update={"view": view, "patch": None})
        return news

    def _take_welcome(self, welcome: Welcome) -> None:
        known = {(it.name, it.version) for it in GAMES.values() if it.multi_agent}
        if (welcome.game, welcome.game_version) not in known:
            raise RefusedError(
                "version",
                f"The host plays version {welcome.game_version!r:.20} of {welcome.game}, which "
                "this Playfield does not have. Install the same Playfield on both machines.",
            )
        if self._welcome and (welcome.game, welcome.game_version) != (
            self._welcome.game,
            self._welcome.game_version,
        ):
            raise RefusedError("malformed", "The game has changed.")
        self._welcome, self._mirror = welcome, None
        for name in {self._hello.name, welcome.name}:
            self._tickets.keep(name, welcome.ticket)
        self._hello = self._hello.model_copy(update={"tickets": [welcome.ticket], "takeover": True})

    def _queue(self, event: Event) -> bool:
        """Queues an event. Returns False once the client is closed."""
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                self._events.put(event, timeout=_RETRY_SECONDS)
                return True
        return False


def _is_restart(error: Exception) -> bool:
    """Whether the host asked for a new connection, as it does when the options change."""
    received = error.rcvd if isinstance(error, ConnectionClosed) else None
    return received is not None and received.code == CloseCode.SERVICE_RESTART


def _check_cause(error: Exception, code: Code, first: bool) -> None:
    """Raises unless it is worth connecting again."""
    if isinstance(error, RefusedError):
        raise error
    if isinstance(error, ConnectionClosed):
        if error.sent and error.sent.code in _BROKEN_RULES and not error.rcvd_then_sent:
            raise RefusedError("malformed", f"The host sent nonsense: {error.sent.reason}.")
        if error.rcvd and error.rcvd.code in _BROKEN_RULES:
            raise RefusedError("malformed", f"The host refused a message: {error.rcvd.reason}.")
    if first and isinstance(error, OSError):
        raise RefusedError(
            "unreachable",
            f"No lobby answers at {code.place} ({error.strerror or 'timed out'}). The host may "
            "have closed it, or may not be reachable from this machine.",
        )
    if first:
        raise RefusedError("unreachable", f"What answers at {code.place} is not a lobby.")
