"""Where the web server listens, the links that lead there, and which requests it answers."""

import contextlib
import ipaddress
import os
import socket
from dataclasses import dataclass
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from ..core.arguments import whole_number
from ..core.errors import InputError
from ..net.codes import place_of
from ..net.server import addresses

USUAL_PORT = 8642  # tried first, so that one forwarded port serves run after run


@dataclass(frozen=True)
class Place:
    bind: str = addresses.LOOPBACK
    port: int | None = None  # None for the usual one if it is free, and 0 for any
    address: str | None = None  # where browsers reach the server: a host name or a URL

    @classmethod
    def chosen(
        cls, port: int | None = None, bind: str | None = None, address: str | None = None
    ) -> "Place":
        """What is not given comes from the environment's variables."""
        if port is None and (text := os.environ.get("PLAYFIELD_WEB_PORT", "").strip()):
            if not (text.isdecimal() and len(text) <= 5):
                raise InputError(f"PLAYFIELD_WEB_PORT must be a port's number, not {text!r:.40}.")
            port = int(text)
        return cls(
            bind or os.environ.get("PLAYFIELD_WEB_BIND") or addresses.LOOPBACK,
            None if port is None else whole_number("The web port", port, 0, 65535),
            address or os.environ.get("PLAYFIELD_WEB_ADDRESS") or None,
        )

    def listen(self) -> socket.socket:
        ports = [USUAL_PORT, 0] if self.port is None else [self.port]
        return addresses.listen_first(self.bind, ports)

    def base_url(self, port: int) -> str:
        """What a link has before its secret. A URL in `address` may have `{port}` in it."""
        if self.address is None or "://" not in self.address:
            host, public_port = addresses.advertised(self.bind, self.address)
            return f"http://{place_of(host, public_port or port)}"
        url = self.address.replace("{port}", str(port)).rstrip("/")
        with contextlib.suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.hostname and url.isprintable():
                return url
        raise InputError(f"The web address must be a host name or an http URL, not {url!r:.80}.")


def objection(headers: Headers, base_url: str, is_socket: bool) -> str | None:
    """Why a request that has the secret is still refused, if it is."""
    hosts, origins, base = headers.get_all("Host"), headers.get_all("Origin"), urlsplit(base_url)
    if len(hosts) != 1 or not _is_ours(hosts[0], base.hostname):
        return (
            "This server does not know the name in the link. Use its IP address or localhost, "
            "or start it with that name in PLAYFIELD_WEB_ADDRESS."
        )
    own = {f"http://{hosts[0]}", f"https://{hosts[0]}", f"{base.scheme}://{base.netloc}".lower()}
    if not own.issuperset(origins) or (is_socket and not origins):
        return "Another site's page may not use this link."
    return None


def _is_ours(host: str, own_name: str | None) -> bool:
    """Another's name could be pointed at this machine. The port may be any, as when forwarded."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", own_name) or bool(ipaddress.ip_address(name))
    except ValueError:
        return False
