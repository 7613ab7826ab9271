"""This machine's addresses on its networks. Finding them sends no packet."""

import contextlib
import ipaddress
import os
import socket
import sys
from pathlib import Path
from typing import NamedTuple

import psutil

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun", "wg")
_ROUTES = Path("/proc/net/route")
_FAR_AWAY = "192.0.2.1", 9  # kept for documentation, so only the default route leads there


class Interface(NamedTuple):
    name: str
    address: str  # IPv4
    default: bool  # whether the default route goes through it

    @property
    def virtual(self) -> bool:
        """Whether its name says that it is a container's, a virtual machine's or a VPN's."""
        return self.name.startswith(_VIRTUAL) and not self.default

    def __str__(self) -> str:
        return f"{self.address} ({self.name}{', the default route' * self.default})"


def local_interfaces() -> list[Interface]:
    """The default route's comes first, and then the others that are likeliest to be reached."""
    default = _default_route()
    found = [
        Interface(name, text, default in (name, text))
        for name, text in _all_that_are_up()
        if not ((address := ipaddress.ip_address(text)).is_loopback or address.is_link_local)
    ]
    return sorted(
        found, key=lambda it: (not it.default, it.virtual, not it.address.startswith("192.168."))
    )


def _default_route() -> str | None:
    """The name or the address of its interface."""
    with contextlib.suppress(OSError):
        return _default_in_table() if sys.platform == "linux" else _default_by_socket()
    return None


def _default_in_table() -> str | None:
    """A VPN usually leaves this route alone, and adds narrower ones or a table of its own."""
    rows = [line.split() for line in _ROUTES.read_bytes().splitlines()[1:]]
    defaults = [(int(row[6]), row[0]) for row in rows if row[1] == row[7] == b"00000000"]
    return os.fsdecode(min(defaults)[1]) if defaults else None  # the lowest metric wins


def _default_by_socket() -> str:
    """Connecting a UDP socket only chooses its route."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(_FAR_AWAY)
        return probe.getsockname()[0]


def _all_that_are_up() -> list[tuple[str, str]]:
    """The name and address of each."""
    up = {name for name, it in psutil.net_if_stats().items() if it.isup}
    return [
        (name, it.address)
        for name, addresses in psutil.net_if_addrs().items()
        for it in addresses
        if it.family == socket.AF_INET and name.partition(":")[0] in up  # `eth0:1` is an alias
    ]
