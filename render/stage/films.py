"""A replay as a GIF."""

import base64
import tempfile
from pathlib import Path

from ...core.files.replays import Replay
from ...core.registry import find_entry
from .gif import write_gif
from .screen import Screen

_FRAME_RATE = 12
_NOTEBOOK_SECONDS = 12


def write_film(
    replay: Replay,
    path: Path,
    seat: str | None = None,
    speed: float | None = None,
    most_seconds: float = 30,
) -> None:
    """Writes a GIF. With no `speed`, a long game is sped up to last `most_seconds`."""
    package = find_entry(replay.setup.game).render_package
    screen = Screen(package, window=False)
    ends, kind = list(replay.views(seat, every=len(replay.steps) + 1)), screen.stage.kind
    ticks = ends[-1]["tick"] - ends[0]["tick"] if kind.real_time else len(replay.steps)
    pace = speed or max(1, ticks / kind.tick_rate / most_seconds)
    frames = (
        frame
        for view in replay.views(seat, each_tick=kind.real_time)
        for frame in screen.film(view, _FRAME_RATE, pace)
    )
    write_gif(path, frames, _FRAME_RATE)


def film_html(replay: Replay) -> str:
    """A short film for a notebook, which keeps it when saved."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "film.gif")
        write_film(replay, path, most_seconds=_NOTEBOOK_SECONDS)
        data = base64.b64encode(path.read_bytes()).decode()
    return f'<img src="data:image/gif;base64,{data}" alt="A replay">'
