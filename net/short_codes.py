"""A code of ten characters, for guests on the host's own network.

Its 50 bits are the version (2), the last two bytes of the host's address (16), the port (3), the
secret (24) and a check (5). A guest takes the first two bytes from its own address, so nothing is
broadcast.
"""

import contextlib
import ipaddress
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from ..core.errors import InputError
from .codes import ALPHABET, Code, digits_of, mistyped
from .messages import RefusedError
from .server import interfaces

FORMAT_VERSION = 1
LENGTH = 10
SECRET_BYTES = 3
PORTS = range(28510, 28518)
MOST_GUESSES = 10  # wrong ones, from everybody together. Then the short code stops working


@dataclass(frozen=True)
class ShortCode(Code):
    @classmethod
    def beside(cls, code: Code) -> "ShortCode | None":
        """A new one for the same lobby, if ten characters can say where that is."""
        is_own = any(it.address == code.host for it in interfaces.local_interfaces())
        if not is_own or code.port not in PORTS:
            return None
        return cls(code.host, code.port, secrets.token_bytes(SECRET_BYTES))

    def __str__(self) -> str:
        number = FORMAT_VERSION << 16 | int(ipaddress.ip_address(self.host)) & 0xFFFF
        number = (number << 3 | PORTS.index(self.port)) << 24 | int.from_bytes(self.secret)
        digits = [number >> shift & 31 for shift in range(40, -1, -5)]
        text = "".join(ALPHABET[digit] for digit in (*digits, _remainder([*digits, 0])))
        return f"{text[:5]}-{text[5:]}"


def read_code(text: str) -> Code:
    """A long code or a short one."""
    digits = digits_of(text)
    if len(digits) != LENGTH:
        return Code.parse(text)
    number = sum(digit << 5 * place for place, digit in enumerate(reversed(digits[:-1])))
    if _remainder(digits):
        raise mistyped()
    if number >> 43 != FORMAT_VERSION:
        raise InputError("This code is wrong, or is from another version of Playfield.")
    secret = (number & 0xFFFFFF).to_bytes(SECRET_BYTES)
    return ShortCode(
        _neighbour((number >> 27 & 0xFFFF).to_bytes(2)), PORTS[number >> 24 & 7], secret
    )


class Guesses:
    """Takes the short secret only from the host's network, and only until too many are wrong."""

    def __init__(self, code: ShortCode, warn: Callable[[str], object]) -> None:
        self.left = MOST_GUESSES
        self._secret, self._warn = code.secret.hex(), warn
        self._network = ipaddress.ip_network(f"{code.host}/16", strict=False)

    def is_short(self, secret: str) -> bool:
        return len(secret) == len(self._secret)

    def check(self, secret: str, peer: str) -> None:
        """Raises unless `secret` lets in the guest at the address `peer`."""
        if not self.left or not self._is_near(peer):
            raise RefusedError("code", "A short code does not work here. Ask for the long one.")
        if not secrets.compare_digest(secret, self._secret):
            self.left -= 1
            if not self.left:
                self._warn(
                    f"The short code was given wrongly {MOST_GUESSES} times, last from {peer}, so "
                    "it no longer works. The long code still does."
                )
            raise RefusedError("code", "This is not the lobby's code. Ask the host for it again.")

    def _is_near(self, peer: str) -> bool:
        with contextlib.suppress(ValueError):
            address = ipaddress.ip_address(peer)
            return (getattr(address, "ipv4_mapped", None) or address) in self._network
        return False


def _neighbour(ending: bytes) -> str:
    """The address with this ending, on the likeliest of this machine's networks."""
    places = []
    for interface in interfaces.local_interfaces():
        own = ipaddress.ip_address(interface.address)
        place = ipaddress.ip_address(own.packed[:2] + ending)
        same_subnet = own.packed[2] == ending[0]
        if same_subnet or place.is_private:  # never a stranger's machine on the internet
            places.append((interface.virtual, not same_subnet, len(places), str(place)))
    if not places:
        raise InputError("A short code works only on the host's own network. Ask for the long one.")
    return min(places)[-1]


def _remainder(digits: list[int]) -> int:
    """A polynomial over GF(32). One wrong character, or two that changed places, always shows."""
    remainder = 0
    for digit in digits:
        remainder = remainder << 1 ^ (0b100101 if remainder & 16 else 0) ^ digit
    return remainder
