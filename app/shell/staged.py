"""A page that a game fills, with the menu that Escape lays over it."""

from collections.abc import Sequence

import pygame
from pygame import FRect

from ...render import fonts
from ...render.canvas import Canvas
from ...render.clicks import Layout
from ...render.palette import GOLD, MUTED
from ...render.scene import Scene
from ...render.sound import MAX_VOLUME, speaker
from ...render.stage.overlays import Choice, draw_card
from ...render.stage.stage import Stage
from ..menus.settings import preference_sliders, turn_volume
from .page import Page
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
        stage.ui.touching, self.notice_area = app.guard.touching, stage.kind.notice_area
        super().__init__(app)

    @property
    def captures_mouse(self) -> bool:
        return self.stage.captures_mouse and not self.menu_open

    @property
    def takes_text(self) -> bool:
        return self.stage.takes_text and not self.menu_open

    @property
    def layout(self) -> Layout:
        if self.menu_open:
            return super().layout
        ground, hotspots, interrupts = self.stage.layout
        return Layout((self, ground), [*hotspots, *self.ui.hotspots], interrupts)

    def menu_choices(self) -> Sequence[Choice]:
        """The buttons below Resume."""
        return [Choice("Leave", self.app.pop)]

    def back(self) -> None:
        self.menu_open, self.ui.focus = not self.menu_open, None
        self.let_go()

    def let_go(self) -> None:
        """Makes the stage forget held keys and the pointer, before input goes elsewhere."""
        self.stage.handle(pygame.event.Event(pygame.WINDOWFOCUSLOST))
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
        sliders = [("Volume", speaker.volume, MAX_VOLUME, turn_volume)]
        if type(self.stage.scene).on_look is not Scene.on_look:  # a game in the first person
            sliders += preference_sliders()
        height = 132 + 58 * len(choices) + 48 * len(sliders) + 30 * bool(self.menu_note)
        card = draw_card(canvas, 440, height)
        canvas.text(self.menu_title, (card.centerx, card.top + 52), 36, GOLD, "center", room=400)
        box = FRect(card.left + 40, card.top + 98, card.width - 80, 46)
        for n, (label, on_click, key) in enumerate(choices):
            self.ui.button(canvas, label, box, on_click, key=key, primary=n == 0, size=18)
            box.y += 58
        indent = max(fonts.width(slider[0], 18) for slider in sliders) + 12
        for label, value, most, on_change in sliders:
            canvas.text(label, box.midleft, 18)
            canvas.text(value, box.midright, 18, anchor="midright")
            track = box.left + indent, box.top, box.width - indent - 28, box.height
            self.ui.slider(canvas, label, track, value, most, on_change)
            box.y += 48
        spot = card.centerx, card.bottom - 36
        canvas.text(self.menu_note, spot, fonts.SMALL, MUTED, "center", room=card.width - 32)
