"""The `playfield` command.

Each verb is a function in a file of its own. Whatever loads Numba, torch or pygame is imported
inside that function, so that `--help` is quick.
"""

import contextlib
import errno
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import Annotated

import typer

from ..core.errors import InputError, MissingExtraError
from .bench import bench
from .common.output import remark
from .common.start_up import INTERRUPTED, end_guard
from .compare import compare
from .compile import compile_games
from .dataset import dataset
from .edit import edit
from .evaluate import evaluate
from .host import host
from .join import join
from .listing import list_games
from .new_game import new_game
from .play import play
from .replay import replay
from .tournament import tournament
from .train import train
from .transcripts import transcripts
from .verify import verify
from .watch import watch

app = typer.Typer(
    name="playfield", add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False
)
app.command("list")(list_games)
app.command()(play)
app.command()(watch)
app.command()(edit)
app.command()(train)
app.command("eval")(evaluate)
app.command()(verify)
app.command()(compare)
app.command()(tournament)
app.command()(transcripts)
app.command()(replay)
app.command()(dataset)
app.command()(bench)
app.command("compile")(compile_games)
app.command()(host)
app.command()(join)
app.command()(new_game)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"playfield {version('playfield')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    """Fast, deterministic games for reinforcement learning that people can play too.

    Progress and errors go to stderr. The exit status is 0 when done, and 1 if an extra is missing.
    It is 2 for bad input, a file that cannot be written, or a replay or submission that does not
    hold. It is 130 after Ctrl-C, and after another signal 128 plus its number.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs the command and exits: with 2 for bad input, and with 1 for a missing extra."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would spoil --json
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # boards and names are not all ASCII
    try:
        try:
            end_guard()
            app(arguments, prog_name="playfield")
        finally:
            sys.stdout.flush()
    except (InputError, MissingExtraError) as error:
        remark(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except OSError as error:
        if error.filename is None and error.errno not in (errno.ENOSPC, errno.EPIPE, errno.EDQUOT):
            raise  # not a file's fault, so the traceback is needed
        remark(f"Error: Cannot use {error.filename or 'the output'}: {error.strerror}.")
        _drop_output()
        sys.exit(2)


def _drop_output() -> None:
    """Python flushes stdout again as it exits, which would fail again."""
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
