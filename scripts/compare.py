"""`playfield compare`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic_core import to_jsonable_python

from ..core.errors import import_part
from .common import options
from .common.output import print_json, print_table, progress_bar, remark, say

if TYPE_CHECKING:
    from ..agents.comparing.groups import Panel


def compare(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUNS...", help="Run folders, or names like 'runs/{task}-{seed}'."),
    ],
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw them, as PNG, SVG or PDF.")
    ] = None,
    episodes: Annotated[int, typer.Option(metavar="N", help="For each run.")] = 1000,
    json: options.Json = False,
) -> None:
    """Compare runs with the published baselines. Runs that differ only in seed form a group.

    A group is scored on a track if it trained under that track's rules. Its validation curves are
    drawn beside the published ones, with a band from the lowest seed to the highest.
    """
    if plot:
        import_part("agents.plots").check_picture_name(plot)
    with progress_bar(quiet_when_piped=True) as progress:
        panels = import_part("agents.comparing.groups").compare(runs, episodes, progress)
    if json:
        print_json([to_jsonable_python(it._asdict()) for it in panels])
    else:
        for panel in panels:
            _print_panel(panel)
    if plot:
        import_part("agents.comparing.picture").draw_comparison(plot, panels)
        remark(f"Wrote {plot}.")


def _print_panel(panel: "Panel") -> None:
    methods = [
        *panel.groups.items(),
        *((f"{it} (published)", m) for it, m in panel.published.items()),
    ]
    rows = [
        (
            name,
            f"{it.score:.3f}",
            "-" if it.ci95 is None else f"± {it.ci95:.3f}",
            len(it.curves) or "",
        )
        for name, it in methods
    ]
    say(f"{panel.title}\n")
    print_table(("", "test score", "95% interval", "runs"), rows)
    say("")
