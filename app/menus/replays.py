"""The list of the games that were played."""

from functools import partial

import pygame
from pygame import FRect

from ...core.registry import GAMES
from ...render import fonts, icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import FAINT, GOLD, MUTED, TEXT
from ...render.stage.overlays import Choice
from ...render.widgets import panel
from ..play import starts
from ..play.library import Saved
from ..shell.page import FOOTER, Page
from ..widgets.pager import Pager
from ..widgets.symbols import draw_stars
from .catalogue import title_of
from .posters import draw_poster

ROWS = 7
FIRST_ROW = FRect(120, 116, 1040, 64)
PITCH = 71


class ReplaysPage(Page):
    title = "Replays"
    subtitle = "Every game that you play is kept. Drop a replay file on the window to open it."

    def begin(self) -> None:
        self._pager = Pager(ROWS)

    def enter(self) -> None:
        self._games = self.app.library.games()

    def handle(self, event: pygame.event.Event) -> None:
        self._pager.handle(event)
        super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        if not self._games:
            canvas.text("No games yet", (WIDTH / 2, 300), fonts.HEADING + 6, anchor="center")
        for row, saved in enumerate(self._pager.shown(self._games)):
            self._draw_row(canvas, saved, FIRST_ROW.move(0, row * PITCH), row + 1)
        self._pager.draw(canvas, self.ui, (WIDTH / 2 - 150, FOOTER + 4, 300, 44))

    def _draw_row(self, canvas: Canvas, saved: Saved, box: FRect, number: int) -> None:
        card, x, y = saved.card, box.left, box.centery
        panel(canvas, box)
        if card.game in GAMES:
            draw_poster(canvas, card.game, (x + 6, y - 26, 52, 52))
        canvas.text(title_of(card.game), (x + 72, y - 11), 18, room=300)
        canvas.text(card.label, (x + 72, y + 13), fonts.SMALL, MUTED, room=300)
        outcome = card.outcome or ("Left midway" if card.players else "")
        colour = GOLD if card.unfinished else TEXT
        canvas.text(outcome, (x + 390, y - 11), fonts.BODY, colour, room=250)
        if saved.when:
            canvas.text(f"{saved.when:%Y-%m-%d %H:%M}", (x + 390, y + 13), fonts.SMALL, MUTED)
        if card.stars is not None:
            draw_stars(canvas, card.stars, (x + 700, y), 24)
        self._draw_buttons(canvas, saved, FRect(box.right - 278, y - 21, 108, 42), number)

    def _draw_buttons(self, canvas: Canvas, saved: Saved, box: FRect, number: int) -> None:
        def button(label: str, place: int, on_click: partial[None], primary: bool = False) -> None:
            name, spot = f"{label} {number}", box.move(114 * place, 0)
            self.ui.button(canvas, name, spot, on_click, label=label, primary=primary)

        if saved.card.unfinished:
            button("Continue", 0, partial(starts.resume, self.app, saved), primary=True)
        button("Watch", 1, partial(starts.view, self.app, saved))
        corner, ask = FRect(box.left + 228, box.top, 42, 42), partial(self._ask_to_delete, saved)
        self.ui.button(canvas, f"Remove {number}", corner, ask, label="", tip="Delete")
        canvas.sprite(icons.cross, corner.center, 16, FAINT)

    def _ask_to_delete(self, saved: Saved) -> None:
        detail = f"{title_of(saved.card.game)}: {saved.card.label}. It cannot be brought back."
        self.app.ask("Delete this replay?", detail, Choice("Delete", partial(self._delete, saved)))

    def _delete(self, saved: Saved) -> None:
        self.app.library.delete(saved)
        self.enter()
