"""A game's levels, in order. A win unlocks the next, and each shows its best stars."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from ...agents.make_agent import HUMAN
from ...core.game import Game
from ...core.setup import Setup, level_names
from ...render import fonts
from ...render.canvas import WIDTH, Canvas
from ...render.palette import FAINT, GOLD, INK, TEXT, faded
from ...render.stage.overlays import Choice
from ..editor.level_list import LevelListPage
from ..play import starts
from ..play.new_game import NewGame, continue_label, level_title
from ..shell.page import Page
from ..shell.shell import App
from ..widgets.pager import Pager
from ..widgets.symbols import draw_stars, eye, padlock
from .choices import GameChoices
from .setups import SetupPage

AREA = FRect(48, 116, WIDTH - 96, 496)
GAP = 12
COLUMNS, ROWS = 5, 2


class Campaign:
    """Reads every level, so make it through `App.work`."""

    def __init__(self, game: Game) -> None:
        self.setup = Setup.create(game)
        self.levels = {name: self.setup.with_level(name) for name in level_names(game)}


class CampaignPage(Page):
    def __init__(self, app: App, campaign: Campaign, choices: GameChoices) -> None:
        self._setup, self._levels = campaign.setup, campaign.levels
        self._choices, self._game = choices, choices.key
        self._pager = Pager(COLUMNS * ROWS)
        self.title = choices.menu.title
        super().__init__(app)

    def enter(self) -> None:
        self.app.progress.refresh()
        best = self.app.progress.value.stars.get(self._game, {})
        self._stars = [best.get(name, 0) for name in self._levels]
        self._won = [name in best for name in self._levels]  # with advice, a win has no stars
        self._saved = self.app.library.left_midway(self._game)
        count = f"{sum(self._stars)} of {3 * len(self._stars)} stars"
        self.subtitle = f"{count}. A win unlocks the next level, and lives kept earn stars."

    def handle(self, event: pygame.event.Event) -> None:
        self._pager.handle(event)
        super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        width, height = (AREA.width + GAP) / COLUMNS, (AREA.height + GAP) / ROWS
        for index, name in self._pager.shown(list(enumerate(self._levels))):
            row, column = divmod(index % (COLUMNS * ROWS), COLUMNS)
            corner = AREA.left + column * width, AREA.top + row * height
            self._draw_level(canvas, index, name, FRect(corner, (width - GAP, height - GAP)))
        self._pager.draw(canvas, self.ui, (WIDTH - 280, 30, 240, 44))
        pages = {"Random map": SetupPage, "Your levels": LevelListPage}
        buttons = [Choice(label, partial(self._open, page)) for label, page in pages.items()]
        if self._saved:
            resume = partial(starts.resume, self.app, self._saved[0])
            buttons.insert(0, Choice(continue_label(self._saved[0].card), resume))
        elif False in self._won:
            index = self._won.index(False)
            play = partial(self._play, list(self._levels)[index])
            buttons.insert(0, Choice(f"Play level {index + 1}", play))
        self.footer(canvas, *buttons)

    def _draw_level(self, canvas: Canvas, index: int, name: str, box: FRect) -> None:
        setup, stars = self._levels[name], self._stars[index]
        unlocked = index == 0 or self._won[index] or self._won[index - 1]
        self.ui.button(
            canvas,
            f"Level {index + 1}",
            box,
            partial(self._play, name),
            label="",
            enabled=unlocked,
            chosen=unlocked and not self._won[index],
        )
        chart = FRect(box.left + 10, box.top + 10, box.width - 20, box.height - 92)
        paint = partial(self._draw_chart, setup, chart, unlocked)
        canvas.layer((self._game, name, unlocked), chart, paint)
        if any(saved.card.level == name for saved in self._saved):
            canvas.text("Saved game", (chart.left + 6, chart.top + 14), colour=GOLD, outline=True)
        label, colour = f"{index + 1}. {level_title(setup, name)}", TEXT if unlocked else FAINT
        spot = box.centerx, chart.bottom + 21
        canvas.text(label, spot, fonts.BODY, colour, "center", room=box.width - 16)
        if not unlocked:
            spot = box.centerx, box.bottom - 26
            canvas.text(f"Win level {index} first", spot, fonts.SMALL, FAINT, "center")
        else:
            draw_stars(canvas, stars, (box.centerx, box.bottom - 26), 26)
            corner, watch = (
                FRect(box.right - 46, box.bottom - 42, 36, 32),
                partial(self._watch, name),
            )
            tip = "Watch the bot play it"
            self.ui.button(canvas, f"Watch {index + 1}", corner, watch, label="", tip=tip)
            canvas.sprite(eye, corner.center, 20)

    def _draw_chart(self, setup: Setup, area: FRect, unlocked: bool, canvas: Canvas) -> None:
        if draw_map := self._choices.menu.campaign:
            draw_map(canvas, setup.level, area)
        if not unlocked:
            canvas.clear(faded(INK, 0.72))
            canvas.sprite(padlock, area.center, 46)

    def _open(self, page: Callable[[App, GameChoices], Page]) -> None:
        self.app.push(page(self.app, self._choices))

    def _play(self, name: str) -> None:
        starts.play(self.app, self._new_game(name, HUMAN))

    def _watch(self, name: str) -> None:
        starts.watch(self.app, self._new_game(name, self._setup.game.best_bot))

    def _new_game(self, name: str, player: str) -> NewGame:
        bots = [self._setup.game.best_bot] * (len(self._setup.plan.seats) - 1)
        return NewGame.in_campaign(self._setup, name, [player, *bots])
