"""A lobby's code: its address, its port and its secret, as letters that survive being retyped.

It is Crockford's base 32 of one byte for its version and kind of address, the address, the port,
the secret, and two bytes of SHA-256 over those.
"""

import base64
import binascii
import hashlib
import ipaddress
import re
import secrets
import unicodedata
from dataclasses import dataclass, field

from ..core.errors import InputError

FORMAT_VERSION = 1
SECRET_BYTES = 11
LONGEST = 600  # characters of a code, with its dashes
ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, with no I, L, O or U

_IPV4, _IPV6, _NAME = range(3)
_CHECK_BYTES = 2
_STANDARD = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
_WRITING = str.maketrans(_STANDARD, ALPHABET, "=")
_DIGITS = {letter: digit for digit, letter in enumerate(ALPHABET)} | {"I": 1, "L": 1, "O": 0}
_HOST_NAME = re.compile(r"(?=.{1,253}\Z)([a-z0-9_-]{1,63}\.)*[a-z][a-z0-9_-]{0,62}")
_WRAPPING = "\"'`.,<>()‘’“”«»−"  # what a chat or a sentence puts round a code


@dataclass(frozen=True)
class Code:
    host: str
    port: int
    secret: bytes = field(default_factory=lambda: secrets.token_bytes(SECRET_BYTES), repr=False)

    @property
    def place(self) -> str:
        return place_of(self.host, self.port)

    def __str__(self) -> str:
        try:
            address = ipaddress.ip_address(self.host)
            kind, packed = _IPV4 if address.version == 4 else _IPV6, address.packed
        except ValueError:
            kind, packed = _NAME, self.host.encode("ascii")
        body = bytes([FORMAT_VERSION << 4 | kind]) + packed + self.port.to_bytes(2) + self.secret
        letters = base64.b32encode(body + _check_of(body)).decode().translate(_WRITING)
        return "-".join(letters[at : at + 4] for at in range(0, len(letters), 4))

    @classmethod
    def parse(cls, text: str) -> "Code":
        """A typing mistake is caught here, so that it never leads to a stranger's address."""
        data = _decode(text)
        body, check = data[:-_CHECK_BYTES], data[-_CHECK_BYTES:]
        if len(body) < 4 + SECRET_BYTES or check != _check_of(body):
            raise mistyped()
        version, kind = divmod(body[0], 16)
        if version != FORMAT_VERSION:
            raise InputError("This code is from another version of Playfield. Use the host's.")
        packed, port = body[1 : -2 - SECRET_BYTES], body[-2 - SECRET_BYTES : -SECRET_BYTES]
        try:
            host = packed.decode("ascii") if kind == _NAME else str(ipaddress.ip_address(packed))
            return cls(check_host(host), int.from_bytes(port), body[-SECRET_BYTES:])
        except ValueError:
            raise mistyped() from None


def place_of(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def check_host(host: str) -> str:
    """An IP address or a host name that a player could connect to, in its usual form."""
    host = host.strip().lower()
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        if _HOST_NAME.fullmatch(host.removesuffix(".")):
            return host.removesuffix(".")
        raise InputError(f"{host!r:.60} is neither an IP address nor a host name.") from None
    if address.is_unspecified or address.is_multicast or "%" in host:
        raise InputError(f"Other players cannot connect to {host!r:.60}. Give this machine's own.")
    return str(address)


def _check_of(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()[:_CHECK_BYTES]


def digits_of(text: str) -> list[int]:
    """The value of each character of a code, however it was spaced or quoted."""
    plain = unicodedata.normalize("NFKC", text[: 4 * LONGEST]).upper()
    letters = "".join(letter for letter in plain if not _is_filler(letter))
    if not letters:
        raise InputError("The code is empty. Ask the host for it.")
    if stray := next((letter for letter in letters if letter not in _DIGITS), None):
        raise InputError(f"A lobby's code has no {stray!r} in it. Check it, or copy it again.")
    return [_DIGITS[letter] for letter in letters]


def _decode(text: str) -> bytes:
    letters = "".join(_STANDARD[digit] for digit in digits_of(text))
    try:
        return base64.b32decode(letters + "=" * (-len(letters) % 8))
    except binascii.Error:
        raise mistyped() from None


def _is_filler(letter: str) -> bool:
    invisible_or_dash = unicodedata.category(letter) in ("Cf", "Pd")
    return invisible_or_dash or letter.isspace() or letter in _WRAPPING


def mistyped() -> InputError:
    return InputError("This code is wrong or incomplete. Check it, or copy it again.")
