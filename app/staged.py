"""A page that a game fills, with the menu that Escape lays over it."""

from collections.abc import Sequence

import pygame
from pygame import FRect

from ..render import fonts
from ..render.canvas import Canvas
from ..render.overlays import Choice, draw_card
from ..render.palette import GOLD, MUTED
from ..render.sound import MAX_VOLUME, speaker
from ..render.stage import Stage
from .page import Page
from .settings import turn_volume
from .shell import App


class StagedPage(Page):
    """Hands input to `stage` and draws it. A subclass's `update` advances it and shows it views.

    The stage must have its first view before the page is pushed.
    """

    menu_title = "Paused"
    menu_note = ""

    def __init__(self, app: App, stage: Stage) -> None:
        self.stage = stage
        self.menu_open = False  # a game with a clock of its own should stand still meanwhile
        stage.on_menu = self.back
        super().__init__(app)

    def menu_choices(self) -> Sequence[Choice]:
        """The buttons below Resume."""
        return [Choice("Leave", self.app.pop)]

    def back(self) -> None:
        self.menu_open, self.ui.focus = not self.menu_open, None
        self.stage.handle(pygame.event.Event(pygame.WINDOWFOCUSLOST))  # lets go of held keys
        self.stage.handle(pygame.event.Event(pygame.WINDOWLEAVE))

    def handle(self, event: pygame.event.Event) -> None:
        if self.menu_open:
            super().handle(event)
            return
        if event.type == pygame.MOUSEMOTION:
            self.ui.handle(event)  # so that the menu opens knowing where the pointer is
        if not self.stage.handle(event) and event.key == pygame.K_ESCAPE:
            self.back()

    def paint(self, canvas: Canvas) -> None:
        self.ui.begin_frame(canvas)
        self.draw(canvas)
        if self.menu_open:
            self.ui.begin_frame(canvas)  # nothing under the menu can be reached
            self._draw_menu(canvas)
        self.ui.end_frame(canvas)

    def draw(self, canvas: Canvas) -> None:
        self.stage.draw(canvas.surface)

    def _draw_menu(self, canvas: Canvas) -> None:
        choices = [Choice("Resume", self.back, pygame.K_RETURN), *self.menu_choices()]
        card = draw_card(canvas, 440, 180 + 58 * len(choices) + 30 * bool(self.menu_note))
        canvas.text(self.menu_title, (card.centerx, card.top + 52), 36, GOLD, "center", room=400)
        box = FRect(card.left + 40, card.top + 98, card.width - 80, 46)
        for n, (label, on_click, key) in enumerate(choices):
            self.ui.button(canvas, label, box, on_click, key=key, primary=n == 0, size=18)
            box.y += 58
        canvas.text("Volume", box.midleft, 18)
        canvas.text(speaker.volume, box.midright, 18, anchor="midright")
        track = box.left + 78, box.top, box.width - 106, box.height
        self.ui.slider(canvas, "Volume", track, speaker.volume, MAX_VOLUME, turn_volume)
        spot = card.centerx, card.bottom - 36
        canvas.text(self.menu_note, spot, fonts.SMALL, MUTED, "center", room=card.width - 32)
