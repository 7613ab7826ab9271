"""Reads a game's `entry.toml`, which lets Playfield list the game without importing it."""

import re
from pathlib import Path
from typing import Any

from ..core.errors import InputError, hint
from ..core.files.disk import read_table
from ..core.registry import Entry, Task, split_version

ENTRY_FILE = "entry.toml"
FORMAT_VERSION = 1

# `import playfield` reads these files, so they are checked without pydantic, which loads slowly.
_ENTRY_KEYS = {
    "version": int,
    "name": str,
    "id": str,
    "expert_id": str,
    "summary": str,
    "benchmark": str,
    "multi_agent": bool,
    "open_board": bool,
    "text_first": bool,
    "order": int,
    "tasks": list,
}
_TASK_KEYS = dict.fromkeys(("name", "title", "role", "preset", "id", "expert_id"), str) | {
    "held_out": list
}
_ID_KEYS = ("id", "expert_id")
_KINDS = {int: "a whole number", str: "text", bool: "true or false", list: "a list"}
_NAME = re.compile(r"[a-z][a-z0-9]*(-[a-z0-9]+)*")
_ENV_ID = re.compile(r"[\w-]+/[\w.-]+-v\d+")


def read_entries(files: list[Path]) -> list[Entry]:
    """The entries of Playfield's own games, by their `order`."""
    tables = {file: read_table(file) for file in files}
    in_order = sorted(files, key=lambda file: (tables[file].get("order", len(files)), file))
    return [parse_entry(tables[file], file, None) for file in in_order]


def parse_entry(table: dict[str, Any], source: object, home: str | None) -> Entry:
    """The entry in a file's table. `home` is the package that holds the game."""
    _check_keys(table, _ENTRY_KEYS, ("name", "id"), source)
    if table.get("version", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(
            f"{source} has format version {table['version']}, and this Playfield reads version "
            f"{FORMAT_VERSION}. The game's own version is the end of its `id`."
        )
    name = check_game_name(table["name"])
    return Entry(
        name,
        table["id"],
        table.get("summary", ""),
        table.get("benchmark"),
        table.get("multi_agent", False),
        home,
        table.get("open_board", False),
        table.get("text_first", False),
        tuple(_parse_task(task, name, source) for task in table.get("tasks", [{}])),
        table.get("expert_id"),
    )


def check_game_name(name: str) -> str:
    if not _NAME.fullmatch(name) or split_version(name)[1] is not None:
        raise InputError(
            f"A game's name is like my-game: small letters, digits and hyphens, with a letter "
            f"first and no version. {name!r} is not."
        )
    return name


def _parse_task(table: Any, game: str, source: object) -> Task:
    if not isinstance(table, dict):
        raise InputError(f"{source}: each of `tasks` must be a [[tasks]] table.")
    required = ("preset",) if table.keys() & _ID_KEYS else ()
    _check_keys(table, _TASK_KEYS, required, f"{source}: tasks")
    name = table.get("name", table.get("role", table.get("preset", game)))
    held_out = tuple(map(str, table.get("held_out", ())))
    return Task(
        name,
        table.get("title", name),
        table.get("role"),
        held_out,
        *map(table.get, ("preset", *_ID_KEYS)),
    )


def _check_keys(
    table: dict[str, Any], kinds: dict[str, type], required: tuple[str, ...], source: object
) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"{source}: unknown key {key!r}. {hint(key, kinds)}")
        if type(value) is not kinds[key]:
            raise InputError(f"{source}: `{key}` must be {_KINDS[kinds[key]]}, not {value!r}.")
        if key in _ID_KEYS and not _ENV_ID.fullmatch(value):
            raise InputError(f"{source}: `{key}` must look like maker/MyGame-v0, not {value!r}.")
    for key in required:
        if key not in table:
            raise InputError(f"{source} needs `{key}`.")
