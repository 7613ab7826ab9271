"""Reads docstrings and the comments on fields, and writes them as Markdown."""

import ast
import inspect
import io
import re
import textwrap
import tokenize
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

_SECTION = re.compile(r"^(\S.*):\n((?: {4}.*\n?)+)", re.M)
_ITEM = re.compile(r"([\w.*]+(?:, \w+)*): (.*)")


class Field(NamedTuple):
    name: str
    type: str  # as the source has it, or empty
    default: str  # likewise
    comment: str


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    headings = list(headings)
    first, *rest = (f"| {' | '.join(map(str, row))} |\n" for row in (headings, *rows))
    return "".join([first, "|---" * len(headings) + "|\n", *rest])


def names(items: Iterable[object]) -> str:
    return ", ".join(f"`{it}`" for it in items)


def items_of(section: str) -> Iterator[tuple[str, str]]:
    """The `name: text` items of an indented section. Other text comes with an empty name."""
    for item in re.split(r"\n(?! )", textwrap.dedent(section).strip()):
        text = " ".join(item.split())
        found = _ITEM.fullmatch(text)
        yield (found[1], found[2]) if found else ("", text)


def split_docstring(thing: Any) -> tuple[str, dict[str, str]]:
    """The prose of a docstring, and its indented sections by title, such as `Args`."""
    text = inspect.cleandoc(thing.__doc__ or "")
    if re.fullmatch(r"\w+\(.*\)", text):  # Python wrote it, for a class that has none
        text = ""
    return _SECTION.sub("", text).strip(), dict(_SECTION.findall(text))


def docstring(thing: Any) -> str:
    prose, sections = split_docstring(thing)
    blocks = [prose]
    for title, section in sections.items():
        items = list(items_of(section))
        blocks.append(" ".join([f"**{title}**:", *(text for name, text in items if not name)]))
        lines = (f"- {names(name.split(', '))}: {text}" for name, text in items if name)
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, blocks))


def fields_of(kind: type) -> list[Field]:
    """A class's own public fields. A comment ends its field's line, or stands just above it."""
    source = textwrap.dedent(inspect.getsource(kind))
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = {it.start[0]: it for it in tokens if it.type == tokenize.COMMENT}
    fields = []
    for node in ast.parse(source).body[0].body:
        if not isinstance(node, ast.Assign | ast.AnnAssign):
            continue
        name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
        first = node.lineno
        while first - 1 in comments and comments[first - 1].line.lstrip().startswith("#"):
            first -= 1
        rows = (at for at in (*range(first, node.lineno), node.end_lineno) if at in comments)
        comment = " ".join(comments[at].string[2:] for at in rows)
        hint = ast.unparse(node.annotation) if isinstance(node, ast.AnnAssign) else ""
        hint = re.sub(r"Annotated\[(.*), Field\(.*\)\]", r"\1", hint)
        if not name.startswith("_"):
            fields.append(Field(name, hint, ast.unparse(node.value) if node.value else "", comment))
    return fields


def field_list(fields: Iterable[Field]) -> str:
    def line(it: Field) -> str:
        head = it.name + f": {it.type}" * bool(it.type) + f" = {it.default}" * bool(it.default)
        return f"- `{head}`" + f": {it.comment}" * bool(it.comment)

    lines = "\n".join(map(line, fields))
    return lines and f"**Fields**:\n\n{lines}"


def call_of(name: str, function: Any) -> str:
    """How it is called. Types are left out, since each Python prints them differently."""
    signature = inspect.signature(function)
    parameters = [it for it in signature.parameters.values() if it.name not in ("self", "cls")]
    plain = inspect.Signature([it.replace(annotation=it.empty) for it in parameters])
    return name + re.sub(r"<[^<>]*>", "...", str(plain))


def page(title: str, *blocks: str) -> str:
    notice = "<!-- `make tables` writes this page from the code. Do not edit it. -->"
    return "\n\n".join(it.strip() for it in (f"# {title}", notice, *blocks) if it) + "\n"
