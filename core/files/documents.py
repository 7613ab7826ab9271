"""The envelope of the JSON files that Playfield writes: a format name, a version, a checksum."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..errors import InputError
from .disk import PathLike, check_format_version, read_table, write_atomically

MAX_BYTES = 64 << 20  # of a file that does not start as ours do

_START = b'{"format":"playfield-'


def _checksum(body: dict[str, Any]) -> str:
    # Of the data rather than the text, so that a file saved again by an editor still opens.
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]


def document_text(kind: str, version: int, body: dict[str, Any]) -> str:
    body = {"format": f"playfield-{kind}", "version": version, **body}
    return json.dumps({**body, "checksum": _checksum(body)}, separators=(",", ":")) + "\n"


def write_document(path: PathLike, kind: str, version: int, body: dict[str, Any]) -> None:
    write_atomically(path, document_text(kind, version, body))


def read_document(path: PathLike, kind: str, version: int) -> dict[str, Any]:
    """The body of a file of this `kind`, if it is whole and of a version that we read."""
    body = read_table(path, _size_limit(path))
    if body.get("format") != f"playfield-{kind}":
        found = str(body.get("format"))
        other = f" It is a {found:.60}." if found.startswith("playfield-") else ""
        raise InputError(f"{path} is not a Playfield {kind}.{other}")
    check_format_version(body.get("version"), version, path)
    if body.pop("checksum", None) != _checksum(body):
        raise InputError(f"{path} is damaged or was edited: its checksum does not match.")
    return body


def _size_limit(path: PathLike) -> int:
    """What Playfield wrote opens at any size. The limit stops a film that was named by mistake."""
    with suppress(OSError, ValueError, RuntimeError):  # reading it will name the cause
        file = Path(path).expanduser()
        if (size := file.stat().st_size) > MAX_BYTES:
            with file.open("rb") as opened:
                return size if opened.read(len(_START)) == _START else MAX_BYTES
    return MAX_BYTES
