"""The envelope of the JSON files that Playfield writes: a format name, a version, a checksum."""

import hashlib
import json
from typing import Any

from .errors import InputError
from .files import PathLike, read_table, write_atomically

MAX_BYTES = 64 << 20


def _checksum(body: dict[str, Any]) -> str:
    # Of the data rather than the text, so that a file saved again by an editor still opens.
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()[:32]


def write_document(path: PathLike, kind: str, version: int, body: dict[str, Any]) -> None:
    body = {"format": f"playfield-{kind}", "version": version, **body}
    text = json.dumps({**body, "checksum": _checksum(body)}, separators=(",", ":"))
    write_atomically(path, text + "\n")


def read_document(path: PathLike, kind: str, version: int) -> dict[str, Any]:
    """The body of a file of this `kind`, if it is whole and of a version that we read."""
    body = read_table(path, MAX_BYTES)
    if body.get("format") != f"playfield-{kind}":
        found = f" It is a {body['format']}." if "playfield-" in str(body.get("format")) else ""
        raise InputError(f"{path} is not a Playfield {kind}.{found}")
    if body.get("version") != version:
        raise InputError(
            f"{path} is a {kind} of format version {body.get('version')!r}, and this Playfield "
            f"reads version {version}. A newer Playfield may read it."
        )
    if body.pop("checksum", None) != _checksum(body):
        raise InputError(f"{path} is damaged or was edited: its checksum does not match.")
    return body
