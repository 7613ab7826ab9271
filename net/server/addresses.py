"""Where a lobby listens, and the address that goes into its code. Nothing here sends a packet."""

import contextlib
import ipaddress
import os
import socket
from collections.abc import Sequence

from ...core.errors import InputError
from ..codes import check_host
from . import interfaces

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"


def advertised(bind: str, address: str | None) -> tuple[str, int | None]:
    """The host for the code, and the port if `address` names one, as behind a router."""
    listening = _ip_of(bind)
    if address is not None:
        return _host_and_port(address.strip())
    if not listening.is_unspecified:
        return check_host(str(listening)), None
    if found := interfaces.local_interfaces():
        return found[0].address, None
    raise InputError(
        "This machine has no network address that could be found. "
        "Give the address at which the other players reach it."
    )


def is_open(bind: str) -> bool:
    """Whether other machines can connect."""
    return not _ip_of(bind).is_loopback


def listen(bind: str, port: int) -> socket.socket:
    address = _ip_of(bind)
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    both = address.version == 6 and address.is_unspecified and socket.has_dualstack_ipv6()
    try:
        return socket.create_server((str(address), port), family=family, dualstack_ipv6=both)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot listen on {address}, port {port}: {cause}.") from None


def listen_first(bind: str, ports: Sequence[int]) -> socket.socket:
    """Listens on the first of `ports` that is free."""
    for port in ports[:-1]:
        with contextlib.suppress(InputError):
            return listen(bind, port)
    return listen(bind, ports[-1])


def own_place(listener: socket.socket) -> tuple[str, int]:
    """Where this machine reaches its own listener."""
    host, port = listener.getsockname()[:2]
    return {EVERYWHERE: LOOPBACK, "::": "::1"}.get(host, str(host)), port


def _ip_of(bind: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    try:
        return ipaddress.ip_address(LOOPBACK if bind == "localhost" else bind.strip("[] "))
    except ValueError:
        raise InputError(
            f"Cannot listen on {bind!r:.60}: give one of this machine's IP addresses, "
            f"or {EVERYWHERE} for all of them."
        ) from None


def _host_and_port(address: str) -> tuple[str, int | None]:
    host, _, port = address.rpartition(":")
    if address.count(":") != 1 and not host.endswith("]"):
        return check_host(address.strip("[]")), None
    if not (port.isdecimal() and len(port) <= 5 and 0 < int(port) < 1 << 16):
        raise InputError(f"The port in {address!r:.60} must be a number from 1 to 65535.")
    return check_host(host.strip("[]")), int(port)
