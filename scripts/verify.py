"""`playfield verify`"""

from pathlib import Path
from typing import Annotated

import typer

from ..core.terminal import printable
from .common import options
from .common.output import print_json, say


def verify(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="What `playfield eval --submit` wrote."),
    ],
    json: options.Json = False,
) -> None:
    """Play a submitted result again, with none of the agent's code. Exits 2 if it does not hold."""
    from ..agents.evaluate.evaluate import caption
    from ..agents.evaluate.submissions import verify_submission
    from ..agents.evaluate.tracks import TRACK_EPISODES

    results = []
    for file in files:
        results.append(result := verify_submission(file))
        if not json:
            interval = f" ± {result['ci95']:.3f}" if result["ci95"] is not None else ""
            say(
                printable(
                    f"{file} holds: {result['agent']} scores {result['score']:.3f}{interval}."
                )
            )
            say(printable(f"  {caption([result])}."))
            if result["episodes"] < TRACK_EPISODES:
                say(f"  The whole track has {TRACK_EPISODES:,} episodes.")
    if json:
        print_json(results if len(results) > 1 else results[0])
