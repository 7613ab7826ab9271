"""Writes a level's data into its file's text, and keeps the file's comments and layout."""

import contextlib
import difflib
import json
import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Table, Whitespace

from ...render.level_editor import Data


def is_json(text: str, suffix: str) -> bool:
    return suffix.lower() == ".json" or text.lstrip().startswith("{")


def parsed(text: str) -> Data:
    """The data in what `rewritten` gave."""
    return json.loads(text) if is_json(text, "") else tomllib.loads(text)


def rewritten(text: str, data: Data, suffix: str) -> str:
    """`text`, changed only where it differs from `data`. It is empty for a new file."""
    if is_json(text, suffix):
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    with contextlib.suppress(TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(text)
        _update_table(document, document.unwrap(), data)
        if tomllib.loads(result := document.as_string()) == data:
            return result
    # Such as a file pasted from a web page, which is not quite TOML. Its comments go on top.
    comments = (line[line.index("#") :] for line in text.splitlines() if "# " in line)
    document = tomlkit.document()
    _update_table(document, {}, data)
    return "".join(f"{line}\n" for line in comments if line.isprintable()) + document.as_string()


def _update_table(table: Any, old: Data, new: Data) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    for key, value in new.items():
        before = old.get(key)
        if key in old and before == value:
            continue
        if isinstance(value, dict) and isinstance(before, dict):
            _update_table(table[key], before, value)
        elif isinstance(value, list) and isinstance(before, list) and value and before:
            _update_list(table[key], before, value)
        else:
            table[key] = _item(value)


def _update_list(items: Array | AoT, old: list[Any], new: list[Any]) -> None:
    """Items that are the same stay as they are, with their comments."""
    keys = ([json.dumps(it, sort_keys=True, default=str) for it in side] for side in (old, new))
    changes = difflib.SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in reversed(changes):
        paired = min(end - start, new_end - new_start)
        for at, value in enumerate(new[new_start : new_start + paired], start):
            if isinstance(value, dict) and isinstance(old[at], dict):
                _update_table(items[at], old[at], value)
            elif value != old[at]:
                items[at] = _inline(value)
        for at in reversed(range(start + paired, end)):
            _delete(items, at)
        for at, value in enumerate(new[new_start + paired : new_end], start + paired):
            items.insert(at, _table(value) if isinstance(items, AoT) else _inline(value))
    grown = len(new) > len(old) and isinstance(new[0], dict)
    if grown and isinstance(items, Array) and "\n" not in items.as_string():
        items.multiline(True)


def _delete(items: Array | AoT, index: int) -> None:
    """A comment above `[[name]]` belongs, for tomlkit, to the table before. It must not go too."""
    if isinstance(items, AoT) and index + 1 < len(items):
        below = ""
        for _, item in reversed(items[index].value.body):
            if not isinstance(item, Comment | Whitespace):
                break
            below = item.as_string() + below
        items[index + 1].trivia.indent = below.lstrip("\n") + items[index + 1].trivia.indent
    del items[index]


def _item(value: Any) -> Any:
    """A value as the shipped files write it."""
    if isinstance(value, str) and "\n" in value:
        return tomlkit.value(f'"""\n{tomlkit.string(value, multiline=True).as_string()[3:]}')
    if not (isinstance(value, list) and value and all(isinstance(it, dict) for it in value)):
        return _inline(value)
    if any(isinstance(inner, list) for it in value for inner in it.values()):
        tables = tomlkit.aot()
        tables.extend(map(_table, value))
        return tables
    return _inline(value).multiline(len(value) > 1)


def _table(value: Data) -> Table:
    table = tomlkit.table()
    for key, inner in value.items():
        nested = isinstance(inner, list) and len(inner) > 1
        table[key] = _inline(inner).multiline(True) if nested else _inline(inner)
    return table


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        pairs = (f"{tomlkit.key(key).as_string()} = {value_text(it)}" for key, it in value.items())
        return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")
    if isinstance(value, list):
        return tomlkit.value(f"[{', '.join(map(value_text, value))}]")
    return tomlkit.item(value)


def value_text(value: Any) -> str:
    """A value as one line of TOML."""
    return _inline(value).as_string()
