"""`playfield verify`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.terminal import printable
from .common import options
from .common.output import print_json


def verify(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="What `playfield eval --submit` wrote."),
    ],
    seed: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The first new seed, to repeat a check.", show_default="random"
        ),
    ] = None,
    json: options.Json = False,
) -> None:
    """Run a submitted agent again, with none of its own code. Exits 2 if its claim fails."""
    from ..agents.submissions.verify import verify_submission

    results = []
    for file in files:
        results.append(verify_submission(file, seed))
        for line in () if json else _lines(file, results[-1]):
            print(printable(line), flush=True)
    if json:
        print_json(results if len(results) > 1 else results[0])


def _lines(file: Path, result: dict[str, Any]) -> list[str]:
    """The submitter's own words come last, so that they cannot pass for ours."""
    from ..agents.evaluate.evaluate import caption
    from ..agents.submissions.file import RERUN

    score = f"{result['score']:.3f}" + (
        "" if result["ci95"] is None else f" ± {result['ci95']:.3f}"
    )
    if result["evidence"] == RERUN:
        first = (
            f"holds: run again on new seeds, it scores {score}. It claims {result['claimed']:.3f}."
        )
    else:
        first = (
            f"holds as a replay only: these moves earn {score}. That cannot show how they were "
            "chosen, or in how many tries."
        )
    no_row = (
        [f"  It gets no row on the scoreboard: {result['no_row']}."] if result["no_row"] else []
    )
    budget = f", with the budget {result['budget']}" if result["budget"] else ""
    return [
        f"{file} {first}",
        f"  {caption([result])}.",
        *no_row,
        f"  Class: {result['class']}{budget}. Name: {result['agent']}",
    ]
