"""Shows a replay in a window, in the terminal or as a GIF."""

import math
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.live import Live
from rich.text import Text

from ...core.errors import InputError, MissingExtraError, import_part
from ...core.files.folders import data_folder
from ...core.registry import find_entry
from .output import remark

if TYPE_CHECKING:
    from ...app.direct import Players
    from ...core.files.replays import Replay
    from ...core.observe.kinds import ObservationKind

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
_PIXELS_RATE, _PIXELS_ZOOM = 8, 4  # of a GIF of observations


@dataclass(frozen=True)
class Showing:
    terminal: bool = False
    gif: Path | None = None
    speed: float | None = None
    seat: str | None = None
    quiet: bool = False  # opens no window and prints nothing
    web: bool = False

    def __post_init__(self) -> None:
        if self.web and (self.terminal or self.gif or self.quiet):
            raise InputError("--web does not go with --terminal, --gif, --check or --minari.")
        if self.terminal and (self.gif or self.quiet):
            raise InputError("--terminal does not go with --gif, --json or --check.")
        if self.speed is not None and math.isnan(self.speed):
            raise InputError("--speed must be a number from 0.1 to 1000.")
        if self.gif:
            import_part("render.stage.gif")

    def show(
        self,
        replay: "Replay",
        file: Path | None = None,
        players: "Callable[[], Players] | None" = None,
        kind: "ObservationKind | None" = None,
    ) -> None:
        """Shows `replay`, which came from `file` or has just been played by `players`.

        With `kind`, a window shows that observation in place of the game. So does a GIF, of pixels.
        """
        seat = None if self.seat is None else replay.setup.seat_index(self.seat)
        if self.gif:
            self._film(replay, self.gif, seat, kind)
        elif self.terminal or not (
            self.quiet or self._in_window(replay, file, players, seat, kind)
        ):
            if kind:
                remark("The terminal shows the game. Only a window shows what the agent observes.")
            self._in_terminal(replay)

    def _in_window(
        self,
        replay: "Replay",
        file: Path | None,
        players: "Callable[[], Players] | None",
        seat: int | None,
        kind: "ObservationKind | None",
    ) -> bool:
        """Returns False, having said why, if there can be no window."""
        try:
            direct = import_part("app.direct")
            window = import_part("render.stage.window").open_window("Playfield")
        except (MissingExtraError, InputError) as error:
            if self.web:
                raise
            no_display = "There is no display. Add --web to use a browser."
            remark(no_display if isinstance(error, InputError) else str(error))
            remark("Showing the game in the terminal instead.")
            return False
        from ...app.play.library import Library

        saved = file and Library(data_folder()).read(file)
        card = saved.card if saved and saved.card.players else None
        direct.view(window, replay, players and players(), card, seat, self.speed or 1, kind)
        return True

    def _in_terminal(self, replay: "Replay") -> None:
        """Draws over the last picture. Into a pipe or a file, it prints them all at once."""
        from ...envs.adapters.display import Display

        display = Display(find_entry(replay.setup.game), "ansi")
        pictures = map(display.show, replay.views(self.seat))
        if not sys.stdout.isatty():
            for picture in pictures:
                print(picture, end="\n\n")
            return
        with Live(console=Console(), auto_refresh=False, vertical_overflow="crop") as live:
            for picture in pictures:
                live.update(Text.from_ansi(picture, no_wrap=True, overflow="crop"), refresh=True)
                time.sleep(1 / _TEXT_RATE / (self.speed or 1))

    def _film(
        self, replay: "Replay", path: Path, seat: int | None, kind: "ObservationKind | None"
    ) -> None:
        if kind and kind.pixels:
            seen = (it.engine.observe_rows(0, seat or 0, kind)[0] for it in replay.play())
            frames = (it.repeat(_PIXELS_ZOOM, 0).repeat(_PIXELS_ZOOM, 1) for it in seen)
            import_part("render.stage.gif").write_gif(
                path, frames, _PIXELS_RATE * (self.speed or 1)
            )
        else:
            if kind:
                remark("The GIF shows the game. Only a window shows a vector observation.")
            import_part("render.stage.films").write_film(replay, path, self.seat, self.speed)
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
