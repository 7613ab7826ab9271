"""The link by which guests join a lobby in a browser."""

import time

from ...net.server.host import Host
from ...web.access import Place
from ...web.server import WebServer
from ...web.workers import Workers

MOST_GUESTS = 12  # each costs the host a process
RESULT_SECONDS = 4.0


class GuestLink:
    """Each guest's process is an ordinary client of the lobby, and is sent only its seat's view."""

    def __init__(self, host: Host, port: int | None = None) -> None:
        place = Place.chosen(port, host.bind)
        self.server = WebServer(Place(place.bind, place.port, place.address or host.code.host))
        self._workers = Workers("app.lobby.guest", {"code": str(host.own_code)}, MOST_GUESTS)
        self.url = self.server.add(self._workers)

    def linger(self) -> None:
        """Gives the last result time to be drawn. A page keeps its last picture."""
        if self._workers.sessions:
            time.sleep(RESULT_SECONDS)

    def close(self) -> None:
        self.server.close("The host closed the lobby.")

    def __enter__(self) -> "GuestLink":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
