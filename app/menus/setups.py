"""The page on which a game is set up."""

import string
from functools import partial
from typing import Any

from pygame import FRect

from ...core.engine.engine import SEED_LIMIT
from ...core.errors import InputError
from ...core.registry import find_entry
from ...render import fonts
from ...render.canvas import Canvas
from ...render.menus import NAMES, GameOptions, Practice, SeatNames
from ...render.palette import GOLD, MUTED
from ...render.stage.overlays import Choice
from ...render.widgets import panel
from ..editor.level_list import LevelListPage
from ..play import starts
from ..play.local_match import new_seed
from ..play.new_game import NewGame
from ..shell.page import Page
from ..shell.shell import App
from ..shell.store import LONGEST_NAME
from ..widgets.form import GAP, PADDING, PITCH, Form
from ..widgets.textfield import TextField
from .choices import GameChoices
from .posters import draw_poster

_TOP, _LEAST_HEIGHT, _MOST_HEIGHT = 110, 344, 480
_NAMES_PER_COLUMN = 8


class SetupPage(Page):
    def __init__(self, app: App, choices: GameChoices) -> None:
        self._choices, self._game = choices, choices.key
        self.title, self.subtitle = choices.menu.title, find_entry(choices.key).summary
        self._seed = TextField("", len(str(SEED_LIMIT)), "Random", string.digits)
        most, names = (
            choices.menu.names.most if choices.menu.names else 0,
            choices.chosen.get(NAMES),
        )
        names = [*(names if isinstance(names, list) else ()), *[""] * most][:most]
        self._names = [TextField(str(name)[:LONGEST_NAME], LONGEST_NAME) for name in names]
        super().__init__(app)

    def enter(self) -> None:
        self._unfinished = self.app.library.unfinished().get(self._game)
        self._choices.refresh_levels()

    def draw(self, canvas: Canvas) -> None:
        choices = self._choices
        shown, values = choices.settle()
        options, rows = choices.options(values), len(shown) + 1
        pitch = min(PITCH, (_MOST_HEIGHT - 2 * PADDING + GAP) / rows)
        needed = 2 * PADDING + rows * pitch - GAP
        height = _MOST_HEIGHT if self._names else max(_LEAST_HEIGHT, needed)
        left = FRect(88, _TOP + (_MOST_HEIGHT - height) / 2, 620, height)
        form = Form(canvas, self.ui, left, pitch)
        form.y += (height - needed) / 2
        for option in shown:
            choose = partial(choices.chosen.__setitem__, option.label)
            form.pick(option.label, option.values, choices.value_of(option), choose)
        form.text("Seed", self._seed, self._play)
        self._draw_side(canvas, FRect(left.right + 16, left.top, 468, height), values, options)
        note = options.note or (choices.menu.practice.summary if choices.menu.practice else "")
        canvas.text(note, (640, 609), fonts.BODY, GOLD, "center", room=1100, outline=True)
        self.footer(canvas, *self._buttons(options))

    def _buttons(self, options: GameOptions) -> list[Choice]:
        buttons = [Choice("Play", self._play), Choice("Watch an agent", self._watch)]
        if options.agent:  # the game is the agents', so watching it comes first
            buttons = [Choice("Watch", self._watch), buttons[0]]
        if practice := self._choices.menu.practice:
            buttons.insert(1, Choice("Practice", partial(self._practise, practice)))
        buttons.append(Choice("Your levels", self._edit))
        if self._unfinished:
            buttons.append(Choice("Continue", partial(starts.resume, self.app, self._unfinished)))
        return buttons

    def _draw_side(
        self, canvas: Canvas, box: FRect, values: dict[str, Any], options: GameOptions
    ) -> None:
        panel(canvas, box)
        names = self._choices.menu.names
        if names and (count := names.seats(values)):
            self._draw_names(canvas, box.inflate(-40, -36), names, count, options.people)
        else:
            draw_poster(canvas, self._game, box.inflate(-24, -24))

    def _draw_names(
        self, canvas: Canvas, area: FRect, names: SeatNames, count: int, people: int
    ) -> None:
        canvas.text(names.heading, (area.left, area.top + 14), 18)
        hint = f"People play the first {people if people > 1 else 'one'}"
        canvas.text(hint, (area.right, area.top + 14), fonts.SMALL, MUTED, "midright")
        width = area.width / -(-count // _NAMES_PER_COLUMN)
        for seat, field in enumerate(self._names[:count]):
            column, row = divmod(seat, _NAMES_PER_COLUMN)
            x, y = area.left + width * column, area.top + 42 + 51 * row
            painter, *args = names.figure(seat)
            canvas.sprite(painter, (x + 20, y + 20), 38, *args)
            field.placeholder = self.app.settings.nickname if seat == 0 else "Any name"
            self.ui.text_field(canvas, f"Name {seat + 1}", (x + 42, y, width - 46, 40), field)
            if seat < people:
                canvas.box(GOLD, (x - 6, y + 6, 4, 28), 2)

    def keep(self) -> None:
        names, chosen = [field.text for field in self._names], dict(self._choices.chosen)
        if any(names) or NAMES in chosen:
            chosen[NAMES] = names
        if chosen != self.app.settings.choices.get(self._game, {}):
            self.app.remember_choices(self._game, chosen)

    def _practise(self, practice: Practice) -> None:
        starts.play(self.app, self._choices.practice_game(practice))

    def _edit(self) -> None:
        self.app.push(LevelListPage(self.app, self._choices))

    def _play(self) -> None:
        starts.play(self.app, self._new_game(watched=False))

    def _watch(self) -> None:
        starts.watch(self.app, self._new_game(watched=True))

    def _new_game(self, watched: bool) -> NewGame:
        seed = int(self._seed.text) if self._seed.text else new_seed()
        if seed >= SEED_LIMIT:
            raise InputError(f"The largest seed is {SEED_LIMIT - 1}.")
        self.keep()
        first, *others = [field.text.strip() for field in self._names] or [""]
        self._choices.names = [first or ("" if watched else self.app.settings.nickname), *others]
        return self._choices.new_game(seed, watched)
