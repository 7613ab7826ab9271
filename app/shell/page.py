"""What the app's screens subclass."""

from pathlib import Path

import pygame

from ...render import icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD, MUTED
from ...render.stage.overlays import Choice
from .layer import Layer
from .shell import App

FOOTER = 628  # the top of the row of buttons


class Page(Layer):
    title = ""  # with one, the page gets a heading and a Back button
    subtitle = ""

    def __init__(self, app: App) -> None:
        super().__init__()
        self.app = app
        self.begin()

    def begin(self) -> None:
        """Sets up whatever the page remembers."""

    def back(self) -> None:
        self.app.pop()

    def on_drop(self, file: Path, copied: bool) -> None:
        if self.title:  # a menu, and not a game
            self.app.on_drop(file)
        else:
            self.app.notify("To open a file, leave this page first.")

    def draw_heading(self, canvas: Canvas) -> None:
        if self.title:
            y = 46 if self.subtitle else 58
            canvas.text(self.title, (WIDTH / 2, y), 36, GOLD, "center", room=900)
            canvas.text(self.subtitle, (WIDTH / 2, 86), 16, MUTED, "center", room=1100)
            self.ui.button(canvas, "Back", (40, 30, 116, 44), self.back, label="    Back", size=18)
            canvas.sprite(icons.chevron, (64, 52), 18, flip=True)

    def footer(self, canvas: Canvas, *choices: Choice) -> None:
        """A row of buttons along the bottom. The first is the main one, and Enter presses it."""
        for n, choice in enumerate(choices):
            box = WIDTH / 2 + 236 * (n - len(choices) / 2) + 8, FOOTER, 220, 52
            key = choice.key or (None if n else pygame.K_RETURN)
            self.ui.button(
                canvas, choice.label, box, choice.on_click, key=key, primary=n == 0, size=20
            )
