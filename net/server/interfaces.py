"""This machine's addresses on its networks. Finding them sends no packet."""

import contextlib
import ipaddress
import os
import socket
import struct
import sys
from pathlib import Path
from typing import NamedTuple

_LINUX = sys.platform == "linux"
_GET_ADDRESS, _GET_FLAGS = (0x8915, 0x8913) if _LINUX else (0xC0206921, 0xC0206911)
_UP_AND_RUNNING = 0x41
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun", "wg")
_ROUTES = Path("/proc/net/route")
_FAR_AWAY = "192.0.2.1", 9  # kept for documentation, so only the default route leads there


class Interface(NamedTuple):
    name: str  # empty on Windows
    address: str  # IPv4
    default: bool  # whether the default route goes through it

    @property
    def virtual(self) -> bool:
        """Whether its name says that it is a container's, a virtual machine's or a VPN's."""
        return self.name.startswith(_VIRTUAL) and not self.default

    def __str__(self) -> str:
        notes = ", ".join(filter(None, (self.name, "the default route" * self.default)))
        return f"{self.address} ({notes})" if notes else self.address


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
        return _default_in_table() if _LINUX else _default_by_socket()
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
    if sys.platform == "win32":  # which answers for its own name from its own interfaces
        with contextlib.suppress(OSError):
            return [("", text) for text in socket.gethostbyname_ex(socket.gethostname())[2]]
        return []
    import fcntl

    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            request = struct.pack("256s", os.fsencode(name))
            with contextlib.suppress(OSError):  # it has no IPv4 address
                (flags,) = struct.unpack_from("H", fcntl.ioctl(handle, _GET_FLAGS, request), 16)
                address = socket.inet_ntoa(fcntl.ioctl(handle, _GET_ADDRESS, request)[20:24])
                if flags & _UP_AND_RUNNING == _UP_AND_RUNNING:
                    found.append((name, address))
    return found
