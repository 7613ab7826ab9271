"""Shows a replay in a window, in the terminal or as a GIF."""

import math
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.live import Live
from rich.text import Text

from ..core.errors import InputError, MissingExtraError, import_part
from ..envs.adapters.display import Display
from ..envs.table import find_entry
from .output import remark

if TYPE_CHECKING:
    from ..core.replays import Replay

Terminal = Annotated[bool, typer.Option("--terminal", help="Show it as text, not in a window.")]
Gif = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a GIF, not to a window.")]
Speed = Annotated[
    float | None,
    typer.Option(
        metavar="N",
        min=0.1,
        max=1000,
        help="Times the normal speed.",
        show_default="1; a GIF is fitted to half a minute",
    ),
]
Viewer = Annotated[
    str | None, typer.Option("--seat", metavar="NAME", help="Show only what this seat sees.")
]

_TEXT_RATE = 8  # pictures a second
_GIF_RATE = 12
_GIF_SECONDS = 30


@dataclass(frozen=True)
class Showing:
    terminal: bool = False
    gif: Path | None = None
    speed: float | None = None
    seat: str | None = None
    quiet: bool = False  # opens no window and prints nothing

    def __post_init__(self) -> None:
        if self.terminal and (self.gif or self.quiet):
            raise InputError("--terminal does not go with --gif, --json or --check.")
        if self.speed is not None and math.isnan(self.speed):
            raise InputError("--speed must be a number from 0.1 to 1000.")
        if self.gif:
            import_part("render.gif")

    def show(self, replay: "Replay") -> None:
        if self.seat is not None:
            replay.setup.seat_index(self.seat)
        if self.gif:
            self._film(replay, self.gif)
        elif self.terminal or not (self.quiet or self._in_window(replay)):
            self._in_terminal(replay)

    def _views(
        self, replay: "Replay", every: int = 1, each_tick: bool = False
    ) -> Iterator[dict[str, Any]]:
        follower = import_part("envs.adapters.follower").Follower()
        seats = replay.setup.plan.seats
        seat = self.seat or (seats[0] if len(seats) == 1 else None)
        for index, match in enumerate(replay.play()):
            if index % every == 0 or index == len(replay.steps):
                yield from follower.views(match, seat) if each_tick else [match.describe(seat)]

    def _in_window(self, replay: "Replay") -> bool:
        """Returns False, having said why, if there can be no window."""
        display = Display(find_entry(replay.setup.game), "human")
        speed = self.speed or 1
        try:
            display.screen.window  # noqa: B018  (opens it)
        except (MissingExtraError, InputError) as error:
            reason = "There is no display." if isinstance(error, InputError) else error
            remark(f"{reason}\nShowing the game in the terminal instead.")
            return False
        try:
            display.screen.stage.speed = int(speed) if speed == int(speed) else speed
            for view in self._views(replay, each_tick=display.screen.stage.kind.real_time):
                display.show(view)
        finally:
            display.close()
        return True

    def _in_terminal(self, replay: "Replay") -> None:
        """Draws over the last picture. Into a pipe or a file, it prints them all at once."""
        display = Display(find_entry(replay.setup.game), "ansi")
        pictures = map(display.show, self._views(replay))
        if not sys.stdout.isatty():
            for picture in pictures:
                print(picture, end="\n\n")
            return
        with Live(console=Console(), auto_refresh=False, vertical_overflow="crop") as live:
            for picture in pictures:
                live.update(Text.from_ansi(picture, no_wrap=True, overflow="crop"), refresh=True)
                time.sleep(1 / _TEXT_RATE / (self.speed or 1))

    def _film(self, replay: "Replay", path: Path) -> None:
        package = find_entry(replay.setup.game).render_package
        screen = import_part("render.screen").Screen(package, window=False)
        ends, kind = list(self._views(replay, every=len(replay.steps) + 1)), screen.stage.kind
        ticks = ends[-1]["tick"] - ends[0]["tick"] if kind.real_time else len(replay.steps)
        seconds = ticks / kind.tick_rate
        speed = self.speed or max(1, seconds / _GIF_SECONDS)
        frames = (
            frame
            for view in self._views(replay, each_tick=kind.real_time)
            for frame in screen.film(view, _GIF_RATE, speed)
        )
        import_part("render.gif").write_gif(path, frames, _GIF_RATE)
        remark(f"Wrote {path}.")


def outcome_of(replay: "Replay") -> dict[str, Any]:
    setup = replay.setup
    return {
        "game": setup.game.name,
        "game_version": setup.game.version,
        "seed": replay.origin if isinstance(replay.origin, int) else None,
        "steps": len(replay.steps),
        "final_hash": replay.final_hash,
        "seats": dict(zip(setup.plan.seats, replay.reports, strict=True)),
    }


def in_words(outcome: dict[str, Any], most_seats: int = 8) -> str:
    start = "from a snapshot" if outcome["seed"] is None else f"seed {outcome['seed']}"
    ended = {seat: report["score"] for seat, report in outcome["seats"].items() if report}
    best = sorted(ended, key=lambda seat: -ended[seat])[:most_seats]
    several = len(outcome["seats"]) > 1
    scores = ", ".join(f"{seat if several else 'score'} {ended[seat]:.3f}" for seat in best)
    unfinished = ["unfinished"] if len(ended) < len(outcome["seats"]) else []
    result = ", ".join(filter(None, [scores, *unfinished]))
    return f"{outcome['game']}, {start}, {outcome['steps']:,} steps: {result}"
