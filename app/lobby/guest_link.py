"""The link by which guests join a lobby in a browser."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from ...net.server.host import Host
from ...render.stage.window import BaseWindow
from ...web.access import Place
from ...web.pages import PageWindow
from ...web.server import WebServer
from ...web.workers import Workers

MOST_GUESTS = 12  # each costs the host a process
RESULT_SECONDS = 4.0

_FAREWELL = "The host closed the lobby."


class GuestLink:
    """Each guest's process is an ordinary client of the lobby, and is sent only its seat's view."""

    def __init__(
        self, host: Host, port: int | None = None, window: BaseWindow | None = None
    ) -> None:
        """`window` is the host's own. If that is in a browser, the port may be taken by it."""
        place = Place.chosen(port, host.bind)
        place = replace(place, address=place.address or host.code.host)
        own = window.page.server if isinstance(window, PageWindow) else None
        self._shared = own if own and own.place.port and own.place.bind == place.bind else None
        if own and own.port == place.port:
            place = replace(place, port=0)
        self.server = self._shared or WebServer(place)
        self._tickets = tempfile.TemporaryDirectory(prefix="playfield-", ignore_cleanup_errors=True)
        settings = {"code": str(host.own_code)}
        self._workers = Workers("app.lobby.guest", settings, MOST_GUESTS, self._tickets_of)
        self.url = self.server.add(self._workers)

    def _tickets_of(self, address: str) -> dict[str, str]:
        """One machine's tabs share their tickets, as its windows and programs do."""
        return {"tickets": str(Path(self._tickets.name, address.encode().hex()))}

    def linger(self) -> None:
        """Gives the last result time to be drawn. A page keeps its last picture."""
        if self._workers.sessions:
            time.sleep(RESULT_SECONDS)

    def close(self) -> None:
        if self._shared:
            self.server.remove(self._workers)
            self.server.call_soon(self._workers.close, _FAREWELL)
        else:
            self.server.close(_FAREWELL)
        self._tickets.cleanup()

    def __enter__(self) -> "GuestLink":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
