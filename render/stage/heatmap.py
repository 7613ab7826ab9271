"""Draws the chances that an agent gives its actions, at the place of each action on screen."""

from collections.abc import Iterable

from pygame import FRect

from .. import fonts
from ..canvas import Canvas
from ..palette import PINK, WHITE, faded, mix

FAINTEST = 0.004  # a smaller chance is not drawn
LABELLED = 0.03  # a smaller chance has no number
_COLD, _HOT = (190, 70, 255), (255, 40, 120)
_SHADES = 12  # each shade is a cached picture, so there are few


def draw_heat(canvas: Canvas, places: Iterable[tuple[FRect, float]]) -> None:
    """Tints each box by its chance. The chances of actions with the same box add up."""
    totals: dict[tuple[float, ...], float] = {}
    for box, chance in places:
        totals[tuple(box)] = totals.get(tuple(box), 0) + chance
    shown = sorted((it for it in totals.items() if it[1] >= FAINTEST), key=lambda it: it[1])
    for sides, chance in shown:
        # The square root keeps small chances visible when they are spread over many cells.
        box, heat = FRect(*sides), round(_SHADES * min(1, chance) ** 0.5) / _SHADES
        corner = min(8, box.height / 2)
        canvas.box(faded(mix(_COLD, _HOT, heat), 0.3 + 0.4 * heat), box, corner)
        if chance >= LABELLED:
            canvas.box(mix(PINK, WHITE, heat), box, corner, rim=2)
    for sides, chance in shown:
        box = FRect(*sides)
        if chance >= LABELLED and box.width >= 24:
            size = fonts.SMALL if box.width >= 40 else 11
            wide = box.width > 1.5 * box.height  # a button, whose label is in the middle
            spot, anchor = (box.topright, "topright") if wide else (box.center, "center")
            canvas.text(f"{min(1, chance):.0%}", spot, size, WHITE, anchor, outline=True)
