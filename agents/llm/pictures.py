"""The frame that a model which takes pictures is shown."""

import io
from typing import Any

from ...core.engine.match import Match
from ...core.errors import import_part, missing_extra
from ...core.observe.kinds import ObservationKind
from ...core.registry import find_entry

_ENLARGED = 5  # times, for a pixel observation


class Camera:
    """Draws what one seat sees, and nothing that is hidden from it."""

    def __init__(self) -> None:
        self._screens: dict[str, Any] = {}  # by the game's key

    def png(self, match: Match) -> bytes:
        """The window's frame. That shows hints, so without them it is the pixel observation."""
        if not match.engine.kind.hints:
            return _pixels(match)
        entry = find_entry(match.setup.game)
        if entry.key not in self._screens:
            screen = import_part("render.stage.screen").Screen(entry.render_package, window=False)
            self._screens[entry.key] = screen
        self._screens[entry.key].stage.clear()  # the last frame may have been of another game
        return self._screens[entry.key].png(match.describe(match.engine.seat))

    def __getstate__(self) -> dict[str, Any]:
        return {"_screens": {}}


def _pixels(match: Match) -> bytes:
    try:
        from PIL import Image
    except ModuleNotFoundError as error:
        raise missing_extra("PIL", "render") from error

    kind = ObservationKind("pixels", hints=False)
    image = Image.fromarray(match.engine.observe_rows(0, match.engine.seat, kind)[0])
    size = image.width * _ENLARGED, image.height * _ENLARGED
    file = io.BytesIO()
    image.resize(size, Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()
