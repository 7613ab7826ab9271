"""Reads files as people save them, and writes them so that a crash loses nothing."""

import io
import json
import os
import platform
import re
import shutil
import stat
import time
import tomllib
import uuid
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError

PathLike = str | os.PathLike[str]

MAX_BYTES = 4 << 20
MAX_NESTING = 32

# A draft's name has the machine and the process that write it.
_DRAFT = f".playfield-{zlib.crc32(ascii(platform.node()).encode()):08x}-"
_RENAME_WAITS = (0.01, 0.03, 0.1, 0.3, 0.5, 1.0)  # seconds
_CURLY_QUOTE = re.compile("[\u2018-\u201f]")
_STRAIGHT_QUOTES = 'Use straight ones ("), and turn off smart quotes in your editor'
_NO_BREAK = "\N{NO-BREAK SPACE}"
# Its group is a string or a comment, whose spaces are the user's own.
_STRING_OR_NO_BREAK = re.compile(
    rf"""(?s)("{{3}}.*?"{{3}}|'{{3}}.*?'{{3}}|"(?:\\.|[^"\\])*"?|'[^']*'?|#[^\n]*)|{_NO_BREAK}"""
)
_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)


def read_text(path: PathLike, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with any line endings made `\\n`."""
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError, RuntimeError) as error:  # the last two are for odd names
        raise InputError(f"Cannot read {path}: {_reason(error)}.") from error
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes >> 20} MiB.")
    try:
        return re.sub(r"\r\n?", "\n", data.decode(json.detect_encoding(data)))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8."
        ) from None


def read_table(path: PathLike, max_bytes: int = MAX_BYTES) -> dict[str, Any]:
    """A TOML or JSON file as a dict. JSON is told by its name or by its opening brace."""
    text = read_text(path, max_bytes)
    # What comes of pasting from a chat or a web page. Lines keep their numbers.
    if text.lstrip().startswith("```"):
        text = _FENCE.sub("", text)
    if _NO_BREAK in text:
        text = _STRING_OR_NO_BREAK.sub(lambda found: found[1] or " ", text)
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
        cause = error if is_json else _toml_cause(error, text)
        raise InputError(f"{path}: not valid {'JSON' if is_json else 'TOML'}. {cause}.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} must hold one JSON object, in braces.")
    if _depth(data) > MAX_NESTING:
        raise too_deep
    return data


def _toml_cause(error: ValueError, text: str) -> str:
    lines = text.split("\n")
    place = re.search(r"at line (\d+), column (\d+)", str(error))
    number, column = (int(place[1]), int(place[2])) if place else (len(lines), 0)
    line = lines[number - 1]
    # The parser stops at a quote that opens a value, or at the end of a line that one closes.
    is_unclosed = line.count('"') % 2 or not place
    if _CURLY_QUOTE.match(line, column - 1) or (is_unclosed and _CURLY_QUOTE.search(line)):
        return f"Line {number} has curly quotes. {_STRAIGHT_QUOTES}"
    return str(error)


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "The file is empty"
    line = error.doc.split("\n")[error.lineno - 1]
    if _CURLY_QUOTE.match(after) or (line.count('"') % 2 and _CURLY_QUOTE.search(line)):
        return f"This line has curly quotes. {_STRAIGHT_QUOTES}"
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


def check_format_version(found: object, newest: int, source: object) -> None:
    """Raises unless `found` is a version from 1 to `newest`. It may be spelt 1, 1.0 or "1"."""
    spelt = re.fullmatch(r"([1-9]\d{0,8})(\.\d+)?", str(found).strip())
    if spelt and int(spelt[1]) > newest:
        raise InputError(
            f"{source} has format version {found}, and this Playfield reads version {newest}. "
            "A newer Playfield may read it."
        )
    if not spelt or not float(spelt[0]).is_integer():
        raise InputError(
            f"{source}: version is the version of the file's format. It should be {newest}, "
            f"not {found!r:.60}."
        )


def write_atomically(path: PathLike, content: str | bytes | BinaryIO) -> None:
    """Replaces the file at `path` whole or not at all, making its folder if need be.

    The file keeps its permissions, and a link to it stays a link. A pipe or a device, such as
    /dev/null, is written to and never replaced. An open file is copied from where it stands.
    """
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    source = io.BytesIO(data) if isinstance(data, bytes) else data
    try:
        target = Path(path).expanduser()
        old = target.stat() if target.exists() else None
        if old and not stat.S_ISREG(old.st_mode):
            with target.open("wb") as file:
                shutil.copyfileobj(source, file)
        else:
            _replace(target.resolve(), source, old)
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot write {path}: {_reason(error)}.") from error


def _replace(target: Path, source: BinaryIO, old: os.stat_result | None) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(target.parent)
    draft = _draft_in(target.parent)
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        if old:
            _copy_permissions(old, draft)
        rename(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.chmod(stat.S_IWRITE)  # Windows does not delete a read-only file
        draft.unlink(missing_ok=True)
        raise


def _draft_in(folder: Path) -> Path:
    return folder / f"{_DRAFT}{os.getpid()}-{uuid.uuid4().hex[:8]}.tmp"


def rename(source: Path, target: Path) -> Path:
    """Windows refuses while a reader or a virus scanner has either file open, so this waits."""
    for seconds in _RENAME_WAITS:
        with suppress(PermissionError):
            return source.replace(target)
        time.sleep(seconds)
    return source.replace(target)


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    # Only root may give a file away, and some file systems have no permissions.
    for owner in (old.st_uid, -1) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(draft, owner, old.st_gid)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _remove_abandoned_drafts(folder: Path) -> None:
    """Removes what killed writers on this machine left behind."""
    with suppress(OSError):
        for name in os.listdir(folder):  # noqa: PTH208 (a Path for each of 10,000 replays is slow)
            if name.startswith(_DRAFT) and name.endswith(".tmp"):
                process = name.removeprefix(_DRAFT).partition("-")[0]
                if process.isdecimal() and _is_abandoned(folder / name, int(process)):
                    (folder / name).unlink()


def _is_abandoned(draft: Path, process: int) -> bool:
    if os.name == "nt":  # where `os.kill` cannot only ask
        return time.time() - draft.stat().st_mtime > 600
    try:
        os.kill(process, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, ProcessLookupError)
    return False


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")


def check_writable(path: PathLike) -> None:
    """Raises what `write_atomically` would, so that long work need not be done in vain."""
    try:
        target = Path(path).expanduser()
        if target.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        if target.exists() and not target.is_file():
            return
        # Not `tempfile`, which on Windows goes on trying new names in a folder that it may not use.
        draft = _draft_in(next(it for it in target.resolve().parents if it.exists()))
        draft.touch()
        draft.unlink()
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"Cannot write {path}: {_reason(error)}.") from error
