"""Results go to stdout, as a table or as JSON. Progress and remarks go to stderr."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from ...core.terminal import printable

_UNFOLDED = 1000  # columns for a pipe or a file, where a row should stay one line


def print_json(data: Any) -> None:
    print(json.dumps(data, indent=2, allow_nan=False), flush=True)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1
) -> None:
    """The first `text_columns` are set to the left, and the numbers after them to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(headings):
        justify = "left" if index < text_columns else "right"
        table.add_column(Text(printable(heading, lines=True)), justify=justify, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else _UNFOLDED).print(table)


def say(message: str) -> None:
    """Prints a result that may hold a user's text."""
    print(printable(message, lines=True), flush=True)


def remark(message: str) -> None:
    print(printable(message, lines=True), file=sys.stderr, flush=True)


@contextmanager
def keeping_result(show: Callable[[Any], None]) -> Iterator[None]:
    """Shows the result of work that was done, even if its files could not be written."""
    from ...agents.evaluate.outputs import NotSavedError

    try:
        yield
    except NotSavedError as error:
        show(error.result)
        raise


@contextmanager
def progress_bar(quiet_when_piped: bool = False) -> Iterator[Callable[[float, str], None]]:
    """Gives `show(share done, words)`: a bar on a terminal, and elsewhere a line for each tenth."""
    console, tenths = Console(stderr=True), 0

    def write_line(share: float, words: str) -> None:
        nonlocal tenths
        if int(share * 10) > tenths and not quiet_when_piped:
            tenths = int(share * 10)
            remark(f"{share:4.0%}  {words}")

    if not console.is_terminal:
        yield write_line
        return
    words = TextColumn("{task.description}", markup=False)
    columns = BarColumn(30), TaskProgressColumn(), TimeRemainingColumn(), words
    with Progress(*columns, console=console, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, words: bar.update(task, completed=share, description=printable(words))
