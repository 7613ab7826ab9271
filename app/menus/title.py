"""The main menu."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD, MUTED
from ...render.stage.overlays import Choice
from .. import lobby
from ..play import starts
from ..play.new_game import continue_label
from ..shell.page import Page
from ..shell.shell import App
from .catalogue import title_of
from .games import GamesPage
from .posters import draw_parade
from .replays import ReplaysPage
from .settings import SettingsPage

Entry = tuple[str, Callable[[App], Page]]  # a button's label, and the page that it opens

# Play over the network: these share one row, below Start.
ONLINE: Sequence[Entry] = (("Create lobby", lobby.create_page), ("Join lobby", lobby.join_page))


class Title(Page):
    def enter(self) -> None:
        self._unfinished = next(iter(self.app.library.unfinished().values()), None)

    def draw(self, canvas: Canvas) -> None:
        canvas.text("Playfield", (WIDTH / 2, 104), 92, GOLD, "center")
        canvas.text("Games for people and agents", (WIDTH / 2, 172), 20, MUTED, "center")
        draw_parade(canvas, self.ui.time)
        box = FRect(WIDTH / 2 - 170, 224, 340, 52)
        start = partial(self._open, GamesPage)
        self.ui.button(canvas, "Start", box, start, key=pygame.K_RETURN, primary=True, size=22)
        box.y += 64
        if saved := self._unfinished:
            label, tip = continue_label(saved.card, title_of(saved.card.game)), saved.card.label
            resume = partial(starts.resume, self.app, saved)
            self.ui.button(canvas, "Continue", box, resume, size=20, label=label, tip=tip)
            box.y += 64
        rows = [ONLINE, [("Replays", ReplaysPage), ("Settings", SettingsPage)]]
        for row in filter(None, rows):
            width = (box.width + 12) / len(row)
            for n, (label, page) in enumerate(row):
                part = box.left + n * width, box.top, width - 12, box.height
                self.ui.button(canvas, label, part, partial(self._open, page), size=20)
            box.y += 64
        self.ui.button(canvas, "Exit", box, self._exit, size=20)

    def on_drop(self, file: Path, copied: bool) -> None:
        self.app.on_drop(file)

    def back(self) -> None:
        """One Escape too many must not close the app."""

    def _exit(self) -> None:
        detail = "Your games are saved. To play again, you must start the program again."
        self.app.ask("Exit Playfield?", detail, Choice("Exit", self.app.quit))

    def _open(self, page: Callable[[App], Page]) -> None:
        self.app.push(page(self.app))
