"""The strip along the top: lives, money, and the waves."""

import math
from collections import Counter
from collections.abc import Callable

from pygame import FRect

from ...envs.defense.view import WavesView
from .. import fonts
from ..canvas import Box, Canvas, Spot
from ..palette import GOLD, MUTED, TEXT
from ..widgets import Widgets, panel

HURRY_SECONDS = 5  # the countdown turns gold


def draw_counter(
    canvas: Canvas, ui: Widgets, box: Box, icon: Callable[..., None], value: object, tip: str
) -> None:
    box = FRect(*box)
    panel(canvas, box)
    canvas.sprite(icon, (box.left + 22, box.centery), 24)
    canvas.text(value, (box.left + 42, box.centery), 20, room=box.width - 46)
    ui.area(tip, box, tip=tip)


def draw_waves(
    canvas: Canvas,
    ui: Widgets,
    box: Box,
    waves: WavesView,
    portrait: Callable[[Canvas, str, Spot, float], None],
    about: Callable[[str], str],
) -> None:
    """One row: the wave's number, then who comes next and when.

    `portrait(canvas, enemy, centre, size)` draws an enemy, and `about(enemy)` is its tooltip.
    """
    box = FRect(*box)
    panel(canvas, box)
    y = box.centery
    title = f"Wave {waves['begun']} / {waves['count']}"
    x = max(canvas.text(title, (box.left + 14, y), 18).right + 16, box.left + 136)
    seconds = waves["next_in"]
    if not waves["next"]:
        canvas.text("The last wave", (x, y), colour=GOLD)
        return
    label = "Next" if seconds is None else f"Next in {math.ceil(seconds)} s"
    soon = seconds is not None and seconds <= HURRY_SECONDS
    canvas.text(label, (x + 100, y), fonts.BODY, GOLD if soon else MUTED, "midright")
    x += 108
    counts: Counter[str] = Counter()
    for group in waves["next"]:
        counts[group["enemy"]] += group["count"]
    room = min(74, (box.right - 6 - x) / len(counts))
    for enemy, count in counts.items():
        portrait(canvas, enemy, (x + 17, y), 34)
        if room >= 66:
            canvas.text(f"×{count}", (x + 35, y), fonts.SMALL, TEXT)
        else:
            canvas.text(count, (x + room, y + 11), 12, TEXT, "midright", outline=True)
        ui.area(f"Next: {enemy}", (x, box.top, room, box.height), tip=about(enemy))
        x += room
