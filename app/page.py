"""What every screen of the app subclasses."""

from typing import TYPE_CHECKING

import pygame

from ..render import icons
from ..render.canvas import WIDTH, Canvas
from ..render.overlays import Choice
from ..render.palette import GOLD, MUTED
from .backdrop import draw_backdrop
from .menu import Menu

if TYPE_CHECKING:
    from .shell import App

FOOTER = 628  # the top of the row of buttons


class Page:
    """Only the top page of the stack is drawn and gets input. Positions are in canvas units."""

    title = ""  # with one, the page gets a heading and a Back button
    subtitle = ""
    notices_top = 100.0

    def __init__(self, app: "App") -> None:
        self.app = app
        self.ui = Menu()
        self.begin()

    def begin(self) -> None:
        """Sets up whatever the page remembers."""

    def enter(self) -> None:
        """It has come to the top: when pushed, and each time that it is returned to."""

    def update(self, seconds: float) -> None:
        """Called before each frame, while on top."""

    def draw(self, canvas: Canvas) -> None:
        """Draws over the backdrop, and declares the widgets through `ui`."""

    def leave(self) -> None:
        """It is off the stack for good, perhaps because the window is closing."""

    def back(self) -> None:
        """Escape, or the Back button."""
        self.app.pop()

    def handle(self, event: pygame.event.Event) -> None:
        taken = self.ui.handle(event)
        if not taken and event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.back()

    def paint(self, canvas: Canvas) -> None:
        """The whole frame."""
        self.ui.begin_frame(canvas)
        draw_backdrop(canvas)
        if self.title:
            y = 46 if self.subtitle else 58
            canvas.text(self.title, (WIDTH / 2, y), 36, GOLD, "center", room=900)
            canvas.text(self.subtitle, (WIDTH / 2, 86), 16, MUTED, "center", room=1100)
        self.draw(canvas)
        if self.title:
            self.ui.button(canvas, "Back", (40, 30, 116, 44), self.back, label="    Back", size=18)
            canvas.sprite(icons.chevron, (64, 52), 18, flip=True)
        self.ui.end_frame(canvas)

    def footer(self, canvas: Canvas, *choices: Choice) -> None:
        """A row of buttons along the bottom. The first is the main one, and Enter presses it."""
        for n, choice in enumerate(choices):
            box = WIDTH / 2 + 236 * (n - len(choices) / 2) + 8, FOOTER, 220, 52
            key = choice.key or (None if n else pygame.K_RETURN)
            self.ui.button(
                canvas, choice.label, box, choice.on_click, key=key, primary=n == 0, size=20
            )
