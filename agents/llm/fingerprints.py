"""Tells whether a user's function is still the one that a stored run was played by."""

import ast
import dis
import hashlib
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_LIBRARIES = (sysconfig.get_path("stdlib"), "<frozen")
_STORES = ("STORE_GLOBAL", "STORE_DEREF", "STORE_ATTR")


def fingerprint(function: Any) -> str:
    """A hash of the user's code that `function` reaches, and of the constants that this reads.

    Lists, dicts and variables that the code sets may be its memory, so their values do not count.
    """
    facts: list[tuple[str, str]] = []
    variables: set[str] = set()
    seen: dict[int, Any] = {}
    waiting: list[tuple[str, Any]] = [("", function)]
    while waiting:
        name, it = waiting.pop()
        if isinstance(it, str | bytes | int | float | Path):
            facts.append((name, repr(it)))
        elif id(it) not in seen:
            seen[id(it)] = it
            waiting += _parts(name, it)
            if isinstance(it, CodeType) and it.co_name != "__init__":
                variables |= {op.argval for op in dis.get_instructions(it) if op.opname in _STORES}
    kept = sorted(fact for fact in facts if fact[0] not in variables)
    return hashlib.sha256(repr(kept).encode()).hexdigest()[:16]


def _parts(name: str, it: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(it, tuple | frozenset):
        ordered = it if isinstance(it, tuple) else sorted(it, key=repr)
        yield from ((f"{name}[{index}]", item) for index, item in enumerate(ordered))
    elif isinstance(it, partial):
        yield "partial", (it.func, it.args, *it.keywords.items())
    elif isinstance(it, MethodType):
        yield "method", (it.__func__, it.__self__)
    elif isinstance(it, CodeType):
        yield it.co_qualname, (it.co_code, it.co_names, it.co_consts)
    elif isinstance(it, FunctionType):
        yield "function", (it.__code__, getattr(it, "__wrapped__", None))
        if _is_users(it.__code__.co_filename):
            yield from _reached_by(it)
    elif isinstance(it, ModuleType):
        if _is_users(file := getattr(it, "__file__", None) or "<frozen"):
            yield "file", _source(file)
    else:
        kind = it if isinstance(it, type) else type(it)
        yield "wrapped", getattr(it, "__dict__", {}).get("__wrapped__")
        members = [pair for base in kind.__mro__ for pair in vars(base).items()]
        codes = [one.__code__ for _, one in members if isinstance(one, FunctionType)]
        if any(_is_users(code.co_filename) for code in codes):
            yield from (pair for pair in members if isinstance(pair[1], FunctionType))
            yield from getattr(it, "__dict__", {}).items()


def _reached_by(function: FunctionType) -> Iterator[tuple[str, Any]]:
    code, shared = function.__code__, function.__globals__
    yield "file", _source(code.co_filename)
    yield code.co_qualname, (function.__defaults__, *(function.__kwdefaults__ or {}).items())
    codes = [code]
    for inner in codes:
        codes += [it for it in inner.co_consts if isinstance(it, CodeType)]
        yield from ((name, shared[name]) for name in inner.co_names if name in shared)
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            yield name, cell.cell_contents


def _is_users(file: str) -> bool:
    return not (file.startswith(_LIBRARIES) or "-packages" in file)


def _source(file: str) -> str | None:
    """Without comments and layout. A notebook's cell has no file."""
    with suppress(OSError, SyntaxError, ValueError):
        return ast.dump(ast.parse(Path(file).read_bytes()))
    return None
