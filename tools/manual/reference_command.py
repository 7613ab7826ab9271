"""The reference's page of the `playfield` command, made from its help texts."""

import inspect
from collections.abc import Iterator
from typing import Any

import typer.main
from source_text import page

from playfield.scripts.main import app


def _line(parameter: Any) -> str:
    flags = " / ".join([*parameter.opts, *parameter.secondary_opts])
    usage = f"{flags} {parameter.metavar or ''}".strip()
    if parameter.param_type_name == "argument":
        usage = parameter.metavar or flags.upper()
    default = parameter.show_default
    if not isinstance(default, str):
        shown = default and not isinstance(parameter.default, bool | None)
        default = f"`{parameter.default}`" if shown else ""
    return f"- `{usage}`: {parameter.help}" + f" Default: {default}." * bool(default)


def _verbs(root: Any) -> Iterator[str]:
    for name, verb in root.commands.items():
        yield f"## {name}"
        yield inspect.cleandoc(verb.help)
        yield "\n".join(map(_line, verb.params))


def command() -> str:
    root = typer.main.get_command(app)
    return page(
        "The command `playfield`", inspect.cleandoc(root.help).partition("\n\n")[2], *_verbs(root)
    )
