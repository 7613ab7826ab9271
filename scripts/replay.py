"""`playfield replay`"""

from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from . import options, showing
from .output import print_json


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay.", show_default=False)],
    check: Annotated[bool, typer.Option("--check", help="Only check it.")] = False,
    terminal: showing.Terminal = False,
    gif: showing.Gif = None,
    speed: showing.Speed = None,
    seat: showing.Viewer = None,
    json: options.Json = False,
) -> None:
    """Check that a replay reaches its recorded end, and show it."""
    from ..core.replays import Replay

    way = showing.Showing(terminal, gif, speed, seat, quiet=json or check)
    loaded = Replay.load(file)
    try:
        loaded.verify()
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    outcome = showing.outcome_of(loaded)
    if not json:
        print(f"{file} reaches its recorded end.\n{showing.in_words(outcome)}", flush=True)
    way.show(loaded)
    if json:
        print_json({"verified": True, **outcome})
