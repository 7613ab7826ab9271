"""The choice of game."""

from functools import partial

from pygame import FRect

from ..core.setup import level_names
from ..envs.table import load_game
from ..render import fonts, icons
from ..render.canvas import WIDTH, Canvas
from ..render.palette import GOLD, MUTED
from . import starts
from .campaign import Campaign, CampaignPage
from .catalogue import MENU_ENTRIES, MenuEntry
from .page import Page
from .posters import draw_poster
from .setups import SetupPage

CARD = FRect(0, 136, 228, 420)
GAP = 12


class GamesPage(Page):
    title = "Choose a game"

    def enter(self) -> None:
        self.app.progress.refresh()
        self._unfinished = self.app.library.unfinished()

    def draw(self, canvas: Canvas) -> None:
        pitch = CARD.width + GAP
        for n, offer in enumerate(MENU_ENTRIES.values()):
            left = (WIDTH - pitch * len(MENU_ENTRIES) + GAP) / 2 + n * pitch
            self._draw_card(canvas, offer, CARD.move(left, 0))

    def _draw_card(self, canvas: Canvas, offer: MenuEntry, box: FRect) -> None:
        self.ui.button(canvas, offer.title, box, partial(self._open, offer), label="")
        side = box.width - 20
        draw_poster(canvas, offer.name, (box.left + 10, box.top + 10, side, side))
        y = box.top + side + 40
        canvas.text(offer.title, (box.centerx, y), fonts.HEADING, anchor="center", room=side)
        canvas.text(offer.kind, (box.centerx, y + 28), fonts.SMALL, GOLD, "center")
        canvas.paragraph(offer.summary, (box.left + 14, y + 50), side - 8, 15, MUTED, centred=True)
        if stars := sum(self.app.progress.value.stars.get(offer.name, {}).values()):
            canvas.sprite(icons.star, (box.centerx - 14, box.bottom - 26), 22)
            canvas.text(stars, (box.centerx + 2, box.bottom - 25), 18)
        if saved := self._unfinished.get(offer.name):
            below = box.left, box.bottom + GAP, box.width, 46
            resume, name = partial(starts.resume, self.app, saved), f"Continue {offer.title}"
            face = {"label": "Continue", "tip": saved.card.label, "primary": True, "size": 18}
            self.ui.button(canvas, name, below, resume, **face)

    def _open(self, offer: MenuEntry) -> None:
        app = self.app

        def load() -> partial[Page]:
            game = load_game(offer.name)
            if offer.campaign and level_names(game):
                return partial(CampaignPage, app, Campaign(game))
            return partial(SetupPage, app, game)

        app.work(f"Loading {offer.title}", load, lambda page: app.push(page()))
