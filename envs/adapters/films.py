"""A replay as a series of views, and as a GIF."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.errors import import_part
from ...core.files.replays import Replay
from ..registry import find_entry
from .follower import Follower

_FRAME_RATE = 12


def replay_views(
    replay: Replay, seat: str | None = None, every: int = 1, each_tick: bool = False
) -> Iterator[Any]:
    """What `seat` saw, or else the whole game.

    Args:
        every: Gives only every so many steps, and the last.
        each_tick: Also gives the ticks within each step.
    """
    follower, seats = Follower(), replay.setup.plan.seats
    seat = seat or (seats[0] if len(seats) == 1 else None)
    for index, match in enumerate(replay.play()):
        if index % every == 0 or index == len(replay.steps):
            yield from follower.views(match, seat) if each_tick else [match.describe(seat)]


def write_film(
    replay: Replay,
    path: Path,
    seat: str | None = None,
    speed: float | None = None,
    most_seconds: float = 30,
) -> None:
    """Writes a GIF. With no `speed`, a long game is sped up to last `most_seconds`."""
    package = find_entry(replay.setup.game).render_package
    screen = import_part("render.stage.screen").Screen(package, window=False)
    ends, kind = list(replay_views(replay, seat, every=len(replay.steps) + 1)), screen.stage.kind
    ticks = ends[-1]["tick"] - ends[0]["tick"] if kind.real_time else len(replay.steps)
    speed = speed or max(1, ticks / kind.tick_rate / most_seconds)
    frames = (
        frame
        for view in replay_views(replay, seat, each_tick=kind.real_time)
        for frame in screen.film(view, _FRAME_RATE, speed)
    )
    import_part("render.stage.gif").write_gif(path, frames, _FRAME_RATE)
