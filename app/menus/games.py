"""The choice of game."""

from functools import partial

import pygame
from pygame import FRect

from ...core.registry import find_entry, load_game
from ...core.setup import level_names
from ...render import fonts, icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD, MUTED
from ..play import starts
from ..play.new_game import continue_label
from ..shell.page import FOOTER, Page
from ..widgets.pager import Pager
from .campaign import Campaign, CampaignPage
from .catalogue import menu_of, playable_games, title_of
from .choices import GameChoices
from .posters import draw_poster
from .setups import SetupPage

CARD = FRect(0, 136, 228, 420)
GAP = 12
CARDS_PER_PAGE = 5


class GamesPage(Page):
    title = "Choose a game"

    def begin(self) -> None:
        self._pager = Pager(CARDS_PER_PAGE)

    def enter(self) -> None:
        self.app.progress.refresh()
        self._unfinished = self.app.library.unfinished()

    def handle(self, event: pygame.event.Event) -> None:
        self._pager.handle(event)
        super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        games, pitch = self._pager.shown(playable_games()), CARD.width + GAP
        for n, game in enumerate(games):
            left = (WIDTH - pitch * len(games) + GAP) / 2 + n * pitch
            self._draw_card(canvas, game, CARD.move(left, 0))
        self._pager.draw(canvas, self.ui, (WIDTH / 2 - 150, FOOTER + 8, 300, 44))

    def _draw_card(self, canvas: Canvas, game: str, box: FRect) -> None:
        menu, side = menu_of(game), box.width - 20
        twins = [other for other in playable_games() if title_of(other) == menu.title]
        name = menu.title if twins[0] == game else game  # such as two versions of one game
        self.ui.button(canvas, name, box, partial(self._open, game), label="")
        draw_poster(canvas, game, (box.left + 10, box.top + 10, side, side))
        y = box.top + side + 40
        canvas.text(name, (box.centerx, y), fonts.HEADING, anchor="center", room=side)
        canvas.text(menu.genre, (box.centerx, y + 28), fonts.SMALL, GOLD, "center", room=side)
        with canvas.clipped(box.inflate(0, -80)):
            summary = find_entry(game).summary
            canvas.paragraph(summary, (box.left + 14, y + 50), side - 8, 15, MUTED, centred=True)
        if stars := sum(self.app.progress.value.stars.get(game, {}).values()):
            canvas.sprite(icons.star, (box.centerx - 14, box.bottom - 26), 22)
            canvas.text(stars, (box.centerx + 2, box.bottom - 25), 18)
        if saved := self._unfinished.get(game):
            below = box.left, box.bottom + GAP, box.width, 46
            resume = partial(starts.resume, self.app, saved)
            face = {
                "label": continue_label(saved.card),
                "tip": saved.card.label,
                "primary": True,
                "size": 18,
            }
            self.ui.button(canvas, f"Continue {name}", below, resume, **face)

    def _open(self, name: str) -> None:
        app = self.app

        def load() -> partial[Page]:
            choices = GameChoices(app, game := load_game(name))
            if choices.menu.campaign and level_names(game):
                return partial(CampaignPage, app, Campaign(game), choices)
            return partial(SetupPage, app, choices)

        app.work(f"Loading {title_of(name)}", load, lambda page: app.push(page()))
