"""Writes a level's data into its file's text, and keeps the file's comments and layout."""

import contextlib
import difflib
import json
import tomllib
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Table

from ...render.level_editor import Data
from .comments import Comments


def is_json(text: str, suffix: str) -> bool:
    return suffix.lower() == ".json" or text.lstrip().startswith("{")


def parsed(text: str) -> Data:
    """The data in what `rewritten` gave."""
    return json.loads(text) if is_json(text, "") else tomllib.loads(text)


def rewritten(text: str, data: Data, suffix: str) -> str:
    """`text`, changed only where it differs from `data`. It is empty for a new file."""
    if is_json(text, suffix):
        return _json_text(data) + "\n"
    comments = Comments(text)
    with contextlib.suppress(TOMLKitError, tomllib.TOMLDecodeError):
        document = tomlkit.parse(comments.replaced_by_numbers())
        _update_table(document, document.unwrap(), data)
        if tomllib.loads(result := comments.put_into(document.as_string())) == data:
            return result
    # Such as a file pasted from a web page, which is not quite TOML. Its comments go on top.
    document = tomlkit.document()
    _update_table(document, {}, data)
    lines = (line.strip() for line in comments.put_into("").split("\n"))
    return "".join(f"{line}\n" for line in lines if line) + document.as_string()


def _json_text(value: Any, indent: str = "") -> str:
    """A line for each key, and for each room, wave or row of a map."""
    if not (isinstance(value, dict | list) and value and len(indent) < 4):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(value, dict):
        ends, items = "{}", [f"{_json_text(k)}: {_json_text(v, inner)}" for k, v in value.items()]
    else:
        ends, items = "[]", [_json_text(item, inner) for item in value]
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"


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
        elif isinstance(table, InlineTable):
            table[key] = _inline(value)
        elif isinstance(value, dict) and key not in old and _holds_tables(table):
            table[key] = _table(value)
        else:
            table[key] = _item(value)


def _holds_tables(table: Any) -> bool:
    """Whether it is written as `[rooms.1]`, `[rooms.2]` and so on."""
    return bool(table) and all(isinstance(it, Table) for it in table.values())


def _update_list(items: Array | AoT, old: list[Any], new: list[Any]) -> None:
    """An item that is the same, or has the same id, stays where it is, with its comments."""
    keys = (list(map(_identity, side)) for side in (old, new))
    changes = difflib.SequenceMatcher(None, *keys, autojunk=False).get_opcodes()
    for _, start, end, new_start, new_end in reversed(changes):
        paired = min(end - start, new_end - new_start)
        for at, value in enumerate(new[new_start : new_start + paired], start):
            if isinstance(value, dict) and isinstance(old[at], dict):
                _update_table(items[at], old[at], value)
            elif value != old[at]:
                items[at] = _inline(value)
        for at in reversed(range(start + paired, end)):
            del items[at]
        for at, value in enumerate(new[new_start + paired : new_end], start + paired):
            items.insert(at, _table(value) if isinstance(items, AoT) else _inline(value))
    grown = len(new) > len(old) and isinstance(new[0], dict)
    if grown and isinstance(items, Array) and "\n" not in items.as_string():
        items.multiline(True)


def _identity(item: Any) -> str:
    ids = [it for key, it in item.items() if key.lower() == "id"] if isinstance(item, dict) else []
    return json.dumps(ids or item, sort_keys=True, default=str)


def _item(value: Any) -> Any:
    """A value as the shipped files write it."""
    if isinstance(value, str) and "\n" in value:
        return tomlkit.value(f'"""\n{tomlkit.string(value, multiline=True).as_string()[3:]}')
    if isinstance(value, dict) and value and all(isinstance(it, dict) for it in value.values()):
        group = tomlkit.table(is_super_table=True)
        group.update({key: _table(it) for key, it in value.items()})
        return group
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
        nested = isinstance(inner, list) and len(inner) > 1 and isinstance(inner[0], dict)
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
