"""The web server. It serves one page and one WebSocket under each secret, and nothing else."""

import asyncio
import base64
import contextlib
import secrets
import threading
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

from websockets.asyncio.server import broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from ..net.guards import Connections, LimitedConnection
from ..net.messages import RefusedError
from ..net.wire import WIRE
from . import messages
from .access import Place, objection
from .messages import Gone, Hello, Input, Viewport, command

SECRET_BYTES = 10
GREETING_SECONDS = 5.0  # for the request, and again for the hello
FAREWELL_SECONDS = 1.0
STALL_SECONDS = 1.0  # of silence either way, after which nobody counts as seeing the game
MOST_UNREAD = 8 << 20  # bytes for one page

_SOCKET = "socket"
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Connection": "close",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",  # the path is the secret
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
}


class Tab(LimitedConnection):
    """One page's connection."""

    message_rate, message_burst = 200, 600

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.site: Site | None = None  # once it has shown a secret
        self.leaving: asyncio.Task[None] | None = None
        self._stall: asyncio.TimerHandle | None = None

    def answer_beat(self, beat: Viewport, deliver: Callable[[Input], object]) -> None:
        """Has the page count as hidden for as long as the line is stalled."""
        if self._stall:
            self._stall.cancel()
        hidden = Viewport(width=beat.width, visible=False)
        self._stall = self.loop.call_later(STALL_SECONDS, deliver, hidden)
        self.post(command("beat"))
        deliver(hidden if (beat.unanswered or 0) > STALL_SECONDS else beat)

    def ask_for_piece(self) -> None:
        """A piece that was asked for does not count against the limits."""
        self._bytes.add(messages.MAX_INPUT)
        self.allow_an_answer()
        self.post(command("more"))

    def post(self, data: bytes) -> None:
        """Never waits."""
        if self.transport.get_write_buffer_size() > MOST_UNREAD:
            self.transport.abort()
        elif not self.leaving:
            broadcast([self], data)

    def expel(self, error: RefusedError) -> None:
        if not self.leaving:
            self.post(command("refusal", reason=error.reason, text=str(error)))
            self.leaving = self.loop.create_task(self.close())
            self.loop.call_later(FAREWELL_SECONDS, self.transport.abort)


class Session:
    """One window, and the tab that shows it now. Use it only on the server's thread."""

    tab: Tab | None = None

    def deliver(self, message: Input) -> None:
        """Gives a page's message to the window."""
        raise NotImplementedError

    def post(self, data: bytes) -> None:
        if self.tab:
            self.tab.post(data)

    def attach(self, tab: Tab, hello: Hello) -> None:
        if self.tab:
            self.tab.expel(RefusedError("replaced", "The game is now open in another tab."))
            self.detach(self.tab)
        self.tab = tab
        self.deliver(hello)

    def detach(self, tab: Tab) -> None:
        if self.tab is tab:
            self.tab = None
            self.deliver(Gone())


# What a link leads to. It finds a page's session, or raises `RefusedError`.
Site = Callable[[Hello], Awaitable[Session]]


class WebServer:
    """Listens from now until `close`, on a thread of its own."""

    def __init__(self, place: Place) -> None:
        self.place, self._listener = place, place.listen()
        self.port: int = self._listener.getsockname()[1]
        try:
            self.base_url = place.base_url(self.port)
        except BaseException:
            self._listener.close()
            raise
        folder = Path(__file__).with_name("page")
        self._files = {it.name: it.read_bytes() for it in folder.iterdir() if it.is_file()}
        self._sites: dict[str, Site] = {}  # by secret
        self._tabs = Connections(Tab, lambda tab: tab.site is not None)
        self.loop = asyncio.new_event_loop()
        self._farewell: asyncio.Future[str] = self.loop.create_future()
        self._thread = threading.Thread(target=self._run, name="web server", daemon=True)
        self._thread.start()

    def add(self, site: Site) -> str:
        """Returns a new link that leads to `site`."""
        secret = base64.b32encode(secrets.token_bytes(SECRET_BYTES)).decode().lower()
        self._sites = self._sites | {secret: site}
        return f"{self.base_url}/{secret}/"

    def remove(self, site: Site) -> None:
        self._sites = {secret: it for secret, it in self._sites.items() if it != site}

    def call_soon(self, function: Callable[..., object], *arguments: Any) -> None:
        """Runs `function` on the server's thread, unless the server has closed."""
        with contextlib.suppress(RuntimeError):
            self.loop.call_soon_threadsafe(function, *arguments)

    def close(self, farewell: str = "The program has ended.") -> None:
        self.call_soon(lambda: self._farewell.done() or self._farewell.set_result(farewell))
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self.loop) as runner, self._listener:
            runner.run(self._serve())

    async def _serve(self) -> None:
        options: dict[str, Any] = {
            **WIRE,
            "max_size": messages.MAX_INPUT,
            "open_timeout": GREETING_SECONDS,
            "server_header": None,
            "process_request": self._answer,
            "create_connection": self._tabs.open,
        }
        async with serve(self._attend, sock=self._listener, **options):
            farewell = RefusedError("closed", await self._farewell)
            await self._tabs.dismiss(farewell, FAREWELL_SECONDS)

    def _answer(self, tab: Tab, request: Request) -> Response | None:
        """Returns None to let a WebSocket open."""
        given, slash, name = request.path.partition("?")[0].removeprefix("/").partition("/")
        found = [it for it in self._sites.items() if _is_secret(given, it[0])]
        if not found:
            return _text(HTTPStatus.NOT_FOUND, "This link is wrong, or its game has ended.")
        if reason := objection(request.headers, self.base_url, name == _SOCKET):
            return _text(HTTPStatus.FORBIDDEN, reason)
        secret, site = found[0]
        if name == _SOCKET:
            tab.site = site
            return None
        if not slash:  # without it, the page's own files would be looked for one level up
            return _response(HTTPStatus.FOUND, b"", "text/plain", Location=f"{secret}/")
        name = name or "index.html"
        if name not in self._files or (kind := _TYPES.get(name.rpartition(".")[2])) is None:
            return _text(HTTPStatus.NOT_FOUND, "There is no such file.")
        return _response(HTTPStatus.OK, self._files[name], kind)

    async def _attend(self, tab: Any) -> None:
        session = None

        def deliver(message: Input) -> None:
            if session and session.tab is tab and not tab.leaving:
                session.deliver(message)

        try:
            hello = await tab.first_message(messages.parse_input, Hello, GREETING_SECONDS)
            session = await tab.site(hello)
            session.attach(tab, hello)
            async for data in tab:
                tab.charge(1)
                if isinstance(message := messages.parse_input(data), Hello | Gone):
                    raise RefusedError("malformed", f"A page may not say {message.type} now.")
                if isinstance(message, Viewport) and message.unanswered is not None:
                    tab.answer_beat(message, deliver)
                else:
                    deliver(message)
        except ConnectionClosed:
            pass
        except RefusedError as error:
            tab.expel(error)
        finally:
            if session:
                session.detach(tab)


def _is_secret(given: str, secret: str) -> bool:
    return given.isascii() and secrets.compare_digest(given.lower(), secret)


def _text(status: HTTPStatus, text: str) -> Response:
    return _response(status, f"{text}\n".encode(), "text/plain")


def _response(status: HTTPStatus, body: bytes, kind: str, **more: str) -> Response:
    content = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
    return Response(status, status.phrase, Headers(_HEADERS | content | more), body)
