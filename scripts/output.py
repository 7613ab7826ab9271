"""Results go to stdout, as a table or as JSON. Progress and remarks go to stderr."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

_UNFOLDED = 1000  # columns for a pipe or a file, where a row should stay one line


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """The first `text_columns` are set to the left, and the numbers after them to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        justify = "left" if index < text_columns else "right"
        table.add_column(Text(heading), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNFOLDED).print(table)


def remark(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
