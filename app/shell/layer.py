"""What the app's stack holds. Most screens subclass `page.Page`, which adds the app itself."""

from pathlib import Path

import pygame
from pygame import FRect

from ...render.canvas import Canvas
from ...render.clicks import Layout
from ...render.scene import NOTICE_AREA
from ..widgets.backdrop import draw_backdrop
from ..widgets.controls import Menu


class Layer:
    """Only the top layer of the stack is drawn and gets input. Positions are in canvas units."""

    notice_area: FRect = NOTICE_AREA  # where the app's notices hide nothing that is needed

    def __init__(self) -> None:
        self.ui = Menu()

    @property
    def captures_mouse(self) -> bool:
        """Whether the pointer is hidden and held, as for looking around."""
        return False

    @property
    def takes_text(self) -> bool:
        """Whether keys go through the system's input method. It would swallow a game's keys."""
        return self.ui.typing

    @property
    def layout(self) -> Layout:
        """What could be clicked when it was last drawn."""
        return Layout(self, self.ui.hotspots)

    def enter(self) -> None:
        """Called when it comes to the top: when pushed, and each time that it is returned to."""

    def update(self, seconds: float) -> None:
        """Called before each frame, while on top."""

    def draw(self, canvas: Canvas) -> None:
        """Draws over the backdrop, and declares the widgets through `ui`."""

    def keep(self) -> None:
        """Writes its work to disk before it returns, and stays usable.

        Every page of the stack is asked when the tab closes or hides, or drawing fails. It is also
        called just before `leave`, which covers a closed window and a signal.
        """

    def leave(self) -> None:
        """Called when it is taken off the stack, perhaps because the window is closing."""

    def on_drop(self, file: Path, copied: bool) -> None:
        """A file was dropped on it. From a browser it is `copied`, and the copy does not last."""

    def back(self) -> None:
        """Called for Escape, or the Back button."""

    def handle(self, event: pygame.event.Event) -> None:
        taken = self.ui.handle(event)
        if not taken and event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.back()

    def paint(self, canvas: Canvas) -> None:
        """Draws the whole frame."""
        self.ui.begin_frame(canvas)
        draw_backdrop(canvas)
        self.draw(canvas)
        self.draw_heading(canvas)
        self.ui.end_frame(canvas)

    def draw_heading(self, canvas: Canvas) -> None:
        """Draws last, so that Tab reaches the Back button after the page's own widgets."""
