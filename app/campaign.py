"""A tower defence's levels. A win unlocks the next, and each shows its best stars."""

from functools import partial
from typing import TYPE_CHECKING, Any

from pygame import FRect

from ..agents.players import HUMAN
from ..core.game import Game
from ..core.setup import Setup, level_names
from ..render import fonts
from ..render.canvas import WIDTH, Canvas
from ..render.defense import landmarks
from ..render.defense.board import Board
from ..render.overlays import Choice
from ..render.palette import EARTH, FAINT, GRASS, INK, STONE, TEXT, darker, faded, lighter
from . import starts
from .page import Page
from .playing import campaign_level
from .posters import draw_stars, eye, padlock
from .setups import SetupPage

if TYPE_CHECKING:
    from .shell import App

AREA = FRect(48, 116, WIDTH - 96, 496)
GAP = 12
WILD = darker(GRASS, 0.5)
_GROUND = {"=": EARTH, "S": EARTH, "B": EARTH, "o": darker(STONE, 0.25), "^": STONE}
_OPEN = {"gem-defense": lighter(GRASS, 0.08), "squad-defense": darker(EARTH, 0.16)}
_LANDMARKS = {"S": landmarks.gate, "B": landmarks.base}


class Campaign:
    """Reads every level, so make it through `App.work`."""

    def __init__(self, game: Game) -> None:
        self.setup = Setup.create(game)
        self.levels: dict[str, Any] = {
            name: self.setup.with_level(name).level for name in level_names(game)
        }


class CampaignPage(Page):
    def __init__(self, app: "App", campaign: Campaign) -> None:
        self._setup, self._levels = campaign.setup, campaign.levels
        self._game = campaign.setup.game
        self.title = self._game.title
        super().__init__(app)

    def enter(self) -> None:
        self.app.progress.refresh()
        best = self.app.progress.value.stars.get(self._game.name, {})
        self._stars = [best.get(name, 0) for name in self._levels]
        self._unfinished = self.app.library.unfinished().get(self._game.name)
        count = f"{sum(self._stars)} of {3 * len(self._stars)} stars"
        self.subtitle = f"{count}. A win unlocks the next level, and lives kept earn stars."

    def draw(self, canvas: Canvas) -> None:
        rows = 2 if len(self._levels) <= 12 else 3
        columns = max(4, -(-len(self._levels) // rows))
        width, height = (AREA.width + GAP) / columns, (AREA.height + GAP) / rows
        for index, name in enumerate(self._levels):
            corner = AREA.left + index % columns * width, AREA.top + index // columns * height
            self._draw_level(canvas, index, name, FRect(corner, (width - GAP, height - GAP)))
        buttons = [Choice("Random map", lambda: self.app.push(SetupPage(self.app, self._game)))]
        if self._unfinished:
            resume = partial(starts.resume, self.app, self._unfinished)
            buttons.insert(0, Choice("Continue", resume))
        elif 0 in self._stars:
            index = self._stars.index(0)
            play = partial(self._play, list(self._levels)[index])
            buttons.insert(0, Choice(f"Play level {index + 1}", play))
        self.footer(canvas, *buttons)

    def _draw_level(self, canvas: Canvas, index: int, name: str, box: FRect) -> None:
        level, stars = self._levels[name], self._stars[index]
        unlocked = index == 0 or stars > 0 or self._stars[index - 1] > 0
        self.ui.button(
            canvas,
            f"Level {index + 1}",
            box,
            partial(self._play, name),
            label="",
            enabled=unlocked,
            chosen=unlocked and not stars,
        )
        chart = FRect(box.left + 10, box.top + 10, box.width - 20, box.height - 92)
        paint = partial(self._draw_chart, level.rows, chart, unlocked)
        canvas.layer((self._game.name, name, unlocked), chart, paint)
        label, colour = f"{index + 1}. {level.name}", TEXT if unlocked else FAINT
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

    def _draw_chart(self, rows: list[str], area: FRect, unlocked: bool, canvas: Canvas) -> None:
        canvas.clear(WILD)
        board = Board(len(rows[0]), len(rows), area.inflate(-8, -8))
        colours = {".": _OPEN[self._game.name], **_GROUND}
        for x, y in board.cells():
            if (mark := rows[y][x]) in colours:
                raised = mark in "o^"
                tile = board.tile((x, y)).inflate(-2 * raised, -2 * raised)
                canvas.box(colours[mark], tile, 2 * raised)
        for x, y in board.cells():
            if rows[y][x] in _LANDMARKS:
                canvas.sprite(_LANDMARKS[rows[y][x]], board.centre((x, y)), board.side * 1.5)
        if not unlocked:
            canvas.clear(faded(INK, 0.72))
            canvas.sprite(padlock, area.center, 46)

    def _play(self, name: str) -> None:
        starts.play(self.app, *campaign_level(self._setup, name, [HUMAN]))

    def _watch(self, name: str) -> None:
        starts.watch(self.app, *campaign_level(self._setup, name, [starts.STAND_IN]))
