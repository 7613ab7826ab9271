"""Shows this process's own windows in a browser: each has a link, and one tab at a time."""

import atexit
import sys
import weakref
from collections.abc import Callable

from ..net.server import addresses
from ..render.stage.window import BaseWindow
from .access import Place
from .messages import Hello, Input, Piece, Viewport, command
from .server import Session, WebServer
from .uploads import Upload
from .window import BrowserWindow

_server: WebServer | None = None
_pages: list["Page"] = []


class Page(Session):
    """A link. When its window closes, the process's next window takes it over."""

    def __init__(self, server: WebServer) -> None:
        self.server, self.url = server, server.add(self.find)
        self._window: Callable[[], BrowserWindow | None] = lambda: None  # a weak reference
        self._greeting: dict[str, Input] = {}  # what a later window must be told
        self._upload = Upload()

    @property
    def in_use(self) -> bool:
        return self._window() is not None

    async def find(self, hello: Hello) -> Session:
        return self

    def deliver(self, message: Input) -> None:
        if isinstance(message, Hello | Viewport):
            self._greeting[message.type] = message
        window = self._window()
        if window and self.tab and isinstance(message, Piece):
            self.tab.ask_for_piece()
            if file := self._upload.add(message):
                window.drop(file)
        elif window:
            window.receive(message)

    def send(self, data: bytes) -> None:
        self.server.call_soon(self.post, data)

    def show(self, window: BrowserWindow | None) -> None:
        self._window = weakref.ref(window) if window else lambda: None
        self.server.call_soon(self._greet, window)

    def _greet(self, window: BrowserWindow | None) -> None:
        if window is None:
            self.post(command("idle", text="The game has ended."))
        elif self.tab:
            for message in self._greeting.values():
                window.receive(message)


class PageWindow(BrowserWindow):
    def __init__(self, title: str, page: Page) -> None:
        super().__init__(title, page.send)
        self.page, self._open = page, True
        page.show(self)

    def close(self) -> None:
        super().close()
        if self._open:
            self._open = False
            self.page.show(None)


def use_browser(
    port: int | None = None, bind: str | None = None, address: str | None = None
) -> None:
    """From now on, `render_mode="human"` shows games in a browser, and prints their link.

    Args:
        port: Where to listen. By default 8642, or any free port if that one is taken.
        bind: The IP address to listen on. By default loopback; "0.0.0.0" opens it to the network.
        address: Where browsers reach this machine, if that differs: `HOST[:PORT]`, or a URL.
    """
    _server_at(Place.chosen(port, bind, address))
    BaseWindow.in_browser = True


def running_server() -> WebServer:
    return _server or _server_at(Place.chosen())


def free_page(announce: Callable[[str], object] | None = None) -> Page:
    """A page with no window. A new one's link goes to `announce`, or else to stderr."""
    server = running_server()
    page = next((it for it in _pages if it.server is server and not it.in_use), None)
    if page is None:
        _pages.append(page := Page(server))
        if announce:
            announce(page.url)
        else:
            print(f"Open {page.url} in a browser.", file=sys.stderr)
        print(advice_for(server), file=sys.stderr, flush=True)
    return page


def advice_for(server: WebServer) -> str:
    if addresses.is_open(server.place.bind):
        return "Anyone on the network who has the link can use it. The traffic is not encrypted."
    port = server.port
    return f"From another machine, first forward the port: ssh -L {port}:localhost:{port} HOST"


def _server_at(place: Place) -> WebServer:
    global _server
    if _server is None or _server.place != place:
        _server = WebServer(place)
        atexit.register(_server.close)
    return _server
