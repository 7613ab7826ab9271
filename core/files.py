"""Reads files as people save them, and writes them so that a crash loses nothing."""

import codecs
import json
import os
import re
import tomllib
import uuid
from pathlib import Path
from typing import Any

from .errors import InputError

PathLike = str | os.PathLike[str]

MAX_BYTES = 4 << 20
MAX_NESTING = 32

_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark starts the same
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: PathLike, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with any line endings made `\\n`."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes >> 20} MiB.")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(_encoding_of(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8."
        ) from None


def _encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    if 0 in data[:2]:  # UTF-16 with no mark: our formats all start with an ASCII character
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8-sig"


def read_table(path: PathLike, max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """A TOML or JSON file as a dict. JSON is told by its name or by its opening brace."""
    text = read_text(path, max_bytes)
    try:
        return _parse(text, path)
    except InputError:
        # What comes of pasting from a web page or a chat. Lines keep their numbers.
        tidied = _FENCE.sub("", text).replace("\N{NO-BREAK SPACE}", " ")
        if tidied == text:
            raise
        return _parse(tidied, path)


def _parse(text: str, path: PathLike) -> dict[str, Any]:
    is_json = Path(path).suffix.lower() == ".json" or text.lstrip().startswith("{")
    too_deep = InputError(f"{path} is nested deeper than the limit of {MAX_NESTING}.")
    try:
        data = json.loads(text, object_pairs_hook=_once_each) if is_json else tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON. {_cause(error)}."
        ) from None
    except ValueError as error:
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'TOML'}. {error}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold one JSON object, in braces.")
    if _depth(data) > MAX_NESTING:
        raise too_deep
    return data


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "The file is empty"
    if after.startswith(("//", "/*", "#")):
        return "JSON cannot have comments"
    if before.endswith(",") and after.startswith(("]", "}")):
        return "Remove the comma after the last item"
    return error.msg


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"The key {key!r} appears twice in one object")
        table[key] = value
    return table


def _depth(data: Any) -> int:
    depth, layer = 0, [data]
    while layer := [item for item in layer if isinstance(item, dict | list)]:
        layer = [x for item in layer for x in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def write_atomically(path: PathLike, content: str | bytes) -> None:
    """Replaces the file at `path` whole or not at all, making its folder if need be."""
    target = Path(path).expanduser().resolve()
    draft = target.parent / f".{target.name}.{uuid.uuid4().hex[:8]}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
