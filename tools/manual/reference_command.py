"""The reference's page of the `playfield` command, made from its help texts."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer.main
from source_text import page, table

from playfield.scripts.main import app


def _prose(text: str) -> str:
    return inspect.cleandoc(text).replace("|", "&#124;")


def _row(parameter: Any) -> list[str]:
    flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
    usage = f"{flags} {parameter.metavar or ''}".strip()
    if parameter.param_type_name == "argument":
        usage = parameter.metavar or flags.upper()
    default = parameter.show_default
    if not isinstance(default, str):
        shown = default and not isinstance(parameter.default, bool | None)
        default = f"`{parameter.default}`" if shown else ""
    return [f"`{usage.replace('|', ' or ')}`", _prose(parameter.help or ""), default]


def _verbs(root: Any) -> Iterator[str]:
    for name, verb in root.commands.items():
        yield f"## {name}"
        yield _prose(verb.help)
        yield table(["Argument", "Meaning", "Default"], map(_row, verb.params))


def command() -> str:
    root = typer.main.get_command(app)
    return page("The command `playfield`", _prose(root.help).partition("\n\n")[2], *_verbs(root))
