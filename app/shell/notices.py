"""Draws the app's notices, in the place that the page keeps for them."""

from collections.abc import Iterable

from pygame import FRect

from ...render import fonts
from ...render.canvas import Canvas
from ...render.palette import GOLD, INK
from ...render.widgets import panel

_SIZE = 14
_PITCH = 16


def draw_notices(canvas: Canvas, notices: Iterable[str], area: FRect) -> list[str]:
    """Draws as many as fit, and at least the first. Returns them, since the rest must wait."""
    shown, lines = [], []
    for text in notices:
        more = fonts.wrap(text, _SIZE, area.width - 24)
        if shown and _PITCH * (len(lines) + len(more)) > area.height:
            break
        shown.append(text)
        lines += more
    if lines:
        box = FRect(0, 0, area.width, max(area.height, _PITCH * len(lines) + 3))
        box.bottomleft = area.bottomleft
        panel(canvas, box, INK, GOLD)
        for row, line in enumerate(lines):
            y = box.centery + _PITCH * (row - (len(lines) - 1) / 2)
            canvas.text(line, (box.centerx, y), _SIZE, GOLD, "center")
    return shown
