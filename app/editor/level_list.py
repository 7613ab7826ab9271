"""The list of a game's levels: the person's drafts and files, and then the shipped ones."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from ...core.errors import InputError
from ...core.files.disk import read_table
from ...render import fonts, icons
from ...render.canvas import WIDTH, Canvas
from ...render.palette import FAINT, MUTED, ORANGE
from ...render.stage.overlays import Choice
from ...render.widgets import panel
from ..menus.choices import GameChoices
from ..menus.levels import shipped_levels, user_levels
from ..play import starts
from ..play.local_match import new_seed
from ..play.new_game import title_of_file
from ..shell.page import FOOTER, Page
from ..shell.shell import App
from ..widgets.pager import Pager
from .document import Document
from .opening import Opener
from .page import EditorPage

ROWS = 7
FIRST_ROW = FRect(160, 116, 960, 64)
PITCH = 71


class _Line(NamedTuple):
    name: str
    note: str
    file: Path
    kind: str  # "draft", "own" or "shipped"
    open: Callable[[], Document]


class LevelListPage(Page):
    title = "Your levels"

    def __init__(self, app: App, choices: GameChoices) -> None:
        self._choices, self.opener = choices, Opener(choices, app.folder)
        self._pager = Pager(ROWS)
        self.subtitle = f"Draw a level for {choices.menu.title}, or change a copy of one of ours."
        super().__init__(app)

    def enter(self) -> None:
        opener = self.opener
        self._lines = [
            _Line(
                it.name, "Changes that are not saved", it.file, "draft", partial(opener.draft, it)
            )
            for it in opener.drafts()
        ]
        self._lines += [
            _Line(file.name, str(file.parent), file, "own", partial(opener.file, file))
            for file in user_levels(self.app, self._choices.key)
        ]
        self._lines += [
            _Line(
                title_of_file(file.stem),
                "Comes with the game",
                file,
                "shipped",
                partial(opener.file, file),
            )
            for file in shipped_levels(self._choices.game)
        ]

    def handle(self, event: pygame.event.Event) -> None:
        self._pager.handle(event)
        super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        if not self._lines:
            canvas.text("No levels yet", (WIDTH / 2, 300), fonts.HEADING + 6, anchor="center")
        for row, line in enumerate(self._pager.shown(self._lines)):
            self._draw_line(canvas, line, FIRST_ROW.move(0, row * PITCH), row + 1)
        self.footer(canvas, Choice("New level", partial(self.edit, self.opener.new)))
        self._pager.draw(canvas, self.ui, (FIRST_ROW.right - 240, FOOTER + 4, 240, 44))

    def edit(self, open_document: Callable[[], Document]) -> None:
        self.app.push(EditorPage(self.app, self.opener, open_document()))

    def _draw_line(self, canvas: Canvas, line: _Line, box: FRect, number: int) -> None:
        def button(label: str, place: int, on_click: Callable[[], object]) -> None:
            spot = FRect(box.right - 310 + 126 * place, box.centery - 21, 120, 42)
            self.ui.button(canvas, f"{label} {number}", spot, on_click, label=label)

        panel(canvas, box)
        canvas.text(line.name, (box.left + 20, box.centery - 11), 18, room=610)
        colour = ORANGE if line.kind == "draft" else MUTED
        canvas.text(line.note, (box.left + 20, box.centery + 13), fonts.SMALL, colour, room=610)
        button(
            "Edit a copy" if line.kind == "shipped" else "Edit", 1, partial(self.edit, line.open)
        )
        if line.kind == "own":
            button("Play", 0, partial(self._play, line.file))
        if line.kind != "shipped":
            corner = FRect(box.right - 56, box.centery - 21, 42, 42)
            ask = partial(self._ask_to_delete, line)
            self.ui.button(canvas, f"Remove {number}", corner, ask, label="", tip="Delete the file")
            canvas.sprite(icons.cross, corner.center, 16, FAINT)

    def _play(self, file: Path) -> None:
        self._choices.parse_level(level := read_table(file), file)
        starts.play(self.app, self._choices.new_game(new_seed(), False, level, file.stem))

    def _ask_to_delete(self, line: _Line) -> None:
        what = f"the unsaved changes to {line.name}" if line.kind == "draft" else line.file
        delete = Choice("Delete", partial(self._delete, line.file))
        self.app.ask("Delete it?", f"This deletes {what} for good.", delete)

    def _delete(self, file: Path) -> None:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {file}: {error.strerror}.") from error
        self.enter()
