"""The main menu."""

from collections.abc import Callable, Sequence
from functools import partial

from pygame import FRect

from ..render.canvas import WIDTH, Canvas
from ..render.palette import GOLD, MUTED
from .page import Page
from .settings import SettingsPage
from .shell import App

Entry = tuple[str, Callable[[App], Page]]  # a button's label, and the page that it opens

ONLINE: Sequence[Entry] = ()  # play over the network: these share one row, below Start


class Title(Page):
    def draw(self, canvas: Canvas) -> None:
        canvas.text("Playfield", (WIDTH / 2, 104), 92, GOLD, "center")
        canvas.text("Five games for people and agents", (WIDTH / 2, 172), 20, MUTED, "center")
        rows = [ONLINE, [("Settings", SettingsPage)]]
        box = FRect(WIDTH / 2 - 170, 224, 340, 52)
        for row in filter(None, rows):
            width = (box.width + 12) / len(row)
            for n, (label, page) in enumerate(row):
                part = box.left + n * width, box.top, width - 12, box.height
                self.ui.button(canvas, label, part, partial(self._open, page), size=20)
            box.y += 64
        self.ui.button(canvas, "Exit", box, self.app.quit, size=20)

    def back(self) -> None:
        """One Escape too many must not close the app."""

    def _open(self, page: Callable[[App], Page]) -> None:
        self.app.push(page(self.app))
