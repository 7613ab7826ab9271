"""Panels, buttons and tooltips. They are declared while drawing, and last until the next frame."""

from collections.abc import Callable
from typing import NamedTuple

from pygame import FRect, Vector2

from . import fonts
from .canvas import HEIGHT, WIDTH, Box, Canvas, Spot
from .palette import EDGE, FAINT, GOLD, INK, MUTED, PANEL, RAISED, TEXT, Colour, faded, lighter

NOWHERE = (-1e4, -1e4)  # the pointer, while it is outside the window
TIP_WIDTH = 280


class Hotspot(NamedTuple):
    name: str
    box: FRect
    on_click: Callable[[], object] | None
    key: int | None
    tip: str  # the first of several lines is a heading
    enabled: bool
    drags: bool  # whether a finger's press acts at once, since a drag may follow


def panel(canvas: Canvas, box: Box, fill: Colour = PANEL, rim: Colour = RAISED) -> None:
    canvas.box(fill, box, 10)
    canvas.box(rim, box, 10, rim=1)


def keycap(canvas: Canvas, label: str, at: Spot, anchor: str = "center", size: float = 12) -> FRect:
    box = FRect(0, 0, max(size + 6, fonts.width(label, size) + 10), size + 6)
    box = box.move_to(**{anchor: (at[0], at[1])})
    canvas.box(INK, box, 4)
    canvas.box(EDGE, box, 4, rim=1)
    canvas.text(label, box.center, size, MUTED if size < fonts.SMALL else TEXT, "center")
    return box


def tooltip(canvas: Canvas, text: str, beside: Box) -> None:
    """Above `beside` if it fits there, and otherwise below."""
    heading, _, body = text.partition("\n") if "\n" in text else ("", "", text)
    rows = [(line, fonts.BODY, GOLD) for line in fonts.wrap(heading, fonts.BODY, TIP_WIDTH) if line]
    rows += [(line, fonts.SMALL, TEXT) for line in fonts.wrap(body, fonts.SMALL, TIP_WIDTH)]
    width = max(fonts.width(line, size) for line, size, _ in rows) + 24
    box = FRect(0, 0, width, sum(size * fonts.LEADING for _, size, _ in rows) + 18)
    target = FRect(*beside)
    box.midbottom = target.centerx, target.top - 8
    if box.top < 4:
        box.top = target.bottom + 8
    box.clamp_ip((4, 4, WIDTH - 8, HEIGHT - 8))
    panel(canvas, box, faded(INK, 0.96), EDGE)
    y = box.top + 9
    for line, size, colour in rows:
        canvas.text(line, (box.left + 12, y + size * fonts.LEADING / 2), size, colour)
        y += size * fonts.LEADING


class Widgets:
    """The hotspots of the last frame, and the pointer over them. Later ones lie on top."""

    def __init__(self) -> None:
        self.pointer = Vector2(NOWHERE)
        self.hotspots: list[Hotspot] = []
        self.touching = False  # whether the pointer is a finger, which cannot hover

    def area(
        self,
        name: str,
        box: Box,
        on_click: Callable[[], object] | None = None,
        *,
        key: int | None = None,
        tip: str = "",
        enabled: bool = True,
        drags: bool = False,
    ) -> bool:
        """Gives a box a click, a hotkey or a tooltip. Returns whether the pointer is over it."""
        spot = Hotspot(name, FRect(*box), on_click, key, tip, enabled, drags)
        self.hotspots.append(spot)
        return spot.box.collidepoint(self.pointer)

    def button(
        self,
        canvas: Canvas,
        name: str,
        box: Box,
        on_click: Callable[[], object],
        *,
        label: str | None = None,
        key: int | None = None,
        tip: str = "",
        enabled: bool = True,
        chosen: bool = False,
        primary: bool = False,
        size: float = fonts.BODY,
    ) -> None:
        """Shows `label`, or else `name`. Give an empty label to draw a face of your own on top."""
        box = FRect(*box)
        hovered = self.area(name, box, on_click, key=key, tip=tip, enabled=enabled)
        fill = PANEL if not enabled else GOLD if primary else RAISED
        canvas.box(lighter(fill, 0.13) if hovered and enabled else fill, box, 8)
        if chosen:
            canvas.box(GOLD, box, 8, rim=3)
        elif not (primary and enabled):
            canvas.box(EDGE if enabled else RAISED, box, 8, rim=1)
        ink = FAINT if not enabled else INK if primary else TEXT
        label = name if label is None else label
        canvas.text(label, box.center, size, ink, "center", room=box.width - 8)

    def find(self, name: str) -> Hotspot | None:
        return next((spot for spot in self.hotspots if spot.name == name), None)

    def box_of(self, name: str) -> FRect | None:
        spot = self.find(name)
        return spot.box if spot else None

    def under_pointer(self) -> Hotspot | None:
        return next((s for s in reversed(self.hotspots) if s.box.collidepoint(self.pointer)), None)

    def with_key(self, key: int) -> Hotspot | None:
        return next((spot for spot in reversed(self.hotspots) if spot.key == key), None)

    def draw_tip(self, canvas: Canvas) -> None:
        spot = self.under_pointer()
        if spot and spot.tip:
            tooltip(canvas, spot.tip, spot.box)
