"""Labelled rows of widgets, one below another."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from pygame import FRect

from ...render import fonts
from ...render.canvas import Box, Canvas
from ...render.palette import MUTED, Colour
from ...render.widgets import panel
from .controls import Menu
from .textfield import TextField

T = TypeVar("T")

MIDDLE = FRect(290, 116, 700, 484)
PADDING = 28
ROW, GAP = 42, 14
PITCH = ROW + GAP
LABEL_SHARE = 0.33


class Form:
    """Make one in each frame. It draws a panel, and each call adds a row named by its label."""

    def __init__(self, canvas: Canvas, ui: Menu, box: Box = MIDDLE, pitch: float = PITCH) -> None:
        """`pitch` is the distance from one row to the next."""
        self.canvas, self.ui, self._pitch = canvas, ui, pitch
        panel(canvas, box)
        self.inside = FRect(*box).inflate(-2 * PADDING, -2 * PADDING)
        self.y = self.inside.top

    def row(self, label: str) -> FRect:
        """Writes a label, and returns the box beside it."""
        inside, indent = self.inside, self.inside.width * LABEL_SHARE
        box = FRect(inside.left + indent, self.y, inside.width - indent, min(ROW, self._pitch - 5))
        self.canvas.text(label, (inside.left, box.centery), 18, room=indent - 8)
        self.y += self._pitch
        return box

    def text(
        self, label: str, field: TextField, on_enter: Callable[[], object] | None = None
    ) -> None:
        self.ui.text_field(self.canvas, label, self.row(label), field, on_enter)

    def pick(
        self,
        label: str,
        options: Sequence[tuple[T, str]],
        value: T,
        on_change: Callable[[T], object],
    ) -> None:
        self.ui.picker(self.canvas, label, self.row(label), options, value, on_change)

    def switch(self, label: str, on: bool, on_change: Callable[[bool], object]) -> None:
        self.ui.switch(self.canvas, label, self.row(label), on, on_change)

    def slider(self, label: str, value: int, most: int, on_change: Callable[[int], object]) -> None:
        box = self.row(label)
        self.canvas.text(value, box.midright, fonts.HEADING, anchor="midright")
        box.width -= 36
        self.ui.slider(self.canvas, label, box, value, most, on_change)

    def note(self, text: str, colour: Colour = MUTED) -> None:
        spot = self.inside.left, self.y
        self.y = self.canvas.paragraph(text, spot, self.inside.width, fonts.BODY, colour) + GAP
