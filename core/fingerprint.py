"""A hash of the source that a kernel is built from, so that edited rules are never served stale."""

import hashlib
import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_PACKAGE = __name__.partition(".")[0]
# Parsing every file would add a tenth of a second to each start.
_FROM_IMPORT = re.compile(r"^from +([.\w]+) +import +(\([^)]*\)|.*)", re.MULTILINE)
_IMPORT = re.compile(r"^import +([.\w]+)", re.MULTILINE)


def fingerprint(function: Any, *settings: object) -> str:
    """Covers `function`'s module, those of what it closes over, and all that they import.

    Imports are followed within Playfield and within the folders of those modules, so a game
    that lives in another project is covered too.
    """
    closed = [function, *(cell.cell_contents for cell in function.__closure__ or ())]
    waiting = [item.__module__ for item in closed if hasattr(item, "__qualname__")]
    folders = {file.parent for name in waiting if (file := _file_of(name))}
    sources: dict[str, bytes] = {}
    while waiting:
        name = waiting.pop()
        file = _file_of(name)
        if name in sources or file is None:
            continue
        if name.startswith(f"{_PACKAGE}.") or not folders.isdisjoint(file.parents):
            sources[name] = file.read_bytes()
            waiting.extend(_imports(name, sources[name].decode(errors="replace")))
    names = [getattr(item, "__name__", None) or repr(item) for item in closed]
    return hashlib.sha256(repr((sorted(sources.items()), names, settings)).encode()).hexdigest()[
        :16
    ]


def _file_of(module: str) -> Path | None:
    file = getattr(sys.modules.get(module), "__file__", None)
    return Path(file) if file and Path(file).is_file() else None


def _imports(module: str, source: str) -> Iterator[str]:
    yield from _IMPORT.findall(source)
    for origin, names in _FROM_IMPORT.findall(source):
        base = importlib.util.resolve_name(origin, sys.modules[module].__package__)
        yield base
        yield from (f"{base}.{name}" for name in re.findall(r"\w+", names))
