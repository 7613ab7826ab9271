"""The page on which a level is drawn."""

import copy
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from ...core.errors import InputError
from ...render import fonts, icons
from ...render.canvas import Canvas
from ...render.defense.board import Cell
from ...render.keys import key_of
from ...render.level_editor import Data
from ...render.palette import GOLD, GREEN, MUTED, ORANGE, RED, TEXT, WHITE
from ...render.widgets import panel
from ..menus.levels import remember_level, user_folder
from ..play import starts
from ..play.local_match import new_seed
from ..shell.page import Page
from ..shell.shell import App
from ..widgets.textfield import TextField
from .document import Document, free_path
from .opening import NEW_NAME, Opener
from .side_panel import SidePanel
from .stroke import Stroke
from .trial import GAMES, Trial, try_level

TOOLS = FRect(12, 66, 178, 570)
BOARD = FRect(198, 66, 726, 570)
STATUS = FRect(12, 644, 912, 64)
SIDE = FRect(932, 66, 336, 642)
DRAFT_DELAY = 1.0  # seconds after a change

_HOW = "Drag to paint. Shift and drag fills a box. The right button erases."
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|]')


class EditorPage(Page):
    notice_area = STATUS

    def __init__(self, app: App, opener: Opener, document: Document) -> None:
        super().__init__(app)
        self.document, self.editor, self._choices = document, opener.editor, opener.choices
        self.tool = self.editor.tools[0].name if self.editor.tools else ""
        self.problem = ""  # what is wrong with the level
        self.trial: Trial | None = None
        self._side = SidePanel(self.ui, SIDE)
        self._name = TextField(Path(document.name).stem, 60, NEW_NAME)
        self._stroke: Stroke | None = None
        self._shift = False
        self._checked: Data | None = None
        self._drafted = document.committed
        self._draft_due: float | None = None
        self._check()
        if document.unsaved:
            app.notify("Your unsaved changes are back.")

    def keep(self) -> None:
        try:
            self._finish_typing()
        finally:
            self._write_draft()

    def leave(self) -> None:
        if self.document.unsaved:
            self.app.notify("Your changes are not saved. They are kept as a draft, in Your levels.")

    def back(self) -> None:
        if self.ui.typing:
            self.ui.focus = None
        else:
            super().back()

    def update(self, seconds: float) -> None:
        self._side.take_text()
        self._commit()
        if self._draft_due is not None and self.ui.time >= self._draft_due:
            self._write_draft()

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            if event.key in (pygame.K_LSHIFT, pygame.K_RSHIFT):
                self._shift = event.type == pygame.KEYDOWN
        elif event.type == pygame.WINDOWFOCUSLOST:
            self._shift, self._stroke = False, None
        elif event.type == pygame.MOUSEBUTTONDOWN and self._leaves_field(event):
            self._finish_typing()
        if event.type == pygame.KEYDOWN and (shortcut := self._shortcut(event)):
            shortcut()
            return
        self._side.handle(event)
        super().handle(event)
        self._paint_with(event)
        self._side.take_text()
        self._commit()

    def _leaves_field(self, event: pygame.event.Event) -> bool:
        spot = self.ui.under(event.pos)
        return spot is None or spot.name != self.ui.focus

    def _shortcut(self, event: pygame.event.Event) -> Callable[[], object] | None:
        mod = getattr(event, "mod", 0)
        if not mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) or mod & pygame.KMOD_ALT:
            return None
        undo = self._redo if mod & pygame.KMOD_SHIFT else self._undo
        return {pygame.K_z: undo, pygame.K_y: self._redo, pygame.K_s: self._save}.get(key_of(event))

    def _paint_with(self, event: pygame.event.Event) -> None:
        cell = self._cell_under_pointer()
        if event.type == pygame.MOUSEBUTTONUP:
            self._stroke = None
        elif event.type == pygame.MOUSEBUTTONDOWN and cell:
            tools = {pygame.BUTTON_LEFT: self.tool, pygame.BUTTON_RIGHT: self.editor.eraser}
            if tool := tools.get(event.button):
                self._stroke = Stroke(tool, self.document.committed, self._shift)
        if self._stroke and cell and self._stroke.reach(cell):
            self.document.data = copy.deepcopy(self._stroke.before)
            self.editor.paint(self.document.data, self._stroke.tool, self._stroke.cells)

    def _cell_under_pointer(self) -> Cell | None:
        return self.editor.board.cell_at(self.ui.pointer) if self.editor.tools else None

    def _commit(self) -> None:
        self.document.commit(self._stroke or (self.ui.focus if self.ui.typing else None))
        if self.document.committed is not self._drafted:
            self._draft_due = self._draft_due or self.ui.time + DRAFT_DELAY

    def _check(self) -> None:
        if self.document.committed is self._checked:
            return
        self._checked, self.problem, self.trial = self.document.committed, "", None
        try:
            self._choices.parse_level(copy.deepcopy(self._checked), "")
        except InputError as error:
            self.problem = _in_editor_words(str(error))
            self.app.notices.clear()  # they would cover it

    def _finish_typing(self) -> None:
        self._side.take_text(finished=True)
        self._commit()

    def _write_draft(self) -> None:
        self._draft_due, self._drafted = None, self.document.committed
        if self.document.path is None:
            self.document.name = self._file_name()
        self.document.write_draft()

    def _undo(self) -> None:
        self._finish_typing()
        self._stroke = None
        self.document.undo()

    def _redo(self) -> None:
        self._finish_typing()
        self._stroke = None
        self.document.redo()

    def _file_name(self) -> str:
        suffix = self.document.suffix
        stem = _NOT_IN_FILE_NAMES.sub("-", self._name.text).removesuffix(suffix).strip(" .")
        return (stem or NEW_NAME) + suffix

    def _save(self) -> None:
        self._finish_typing()
        self._check()
        game = self._choices.key
        path = self.document.path or free_path(user_folder(self.app, game) / self._file_name())
        backup = self.document.save(path)
        remember_level(self.app, game, path)
        words = f"Saved to {path}."
        if backup:
            words += f" The file had been changed by something else: that is now {backup.name}."
        if self.problem:
            words += " It cannot be played until its fault is mended."
        self.app.notify(words)

    def _play(self, watched: bool) -> None:
        self._write_draft()
        name = Path(self.document.name).stem
        game = self._choices.new_game(new_seed(), watched, self.document.committed, name)
        (starts.watch if watched else starts.play)(self.app, game)

    def _try(self) -> None:
        self._write_draft()
        self.app.notices.clear()
        job = partial(
            try_level, self._choices.key, self._choices.benchmark, self.document.committed
        )
        self.app.work("The bot is playing your level", job, partial(setattr, self, "trial"))

    def paint(self, canvas: Canvas) -> None:
        self._check()
        self.ui.begin_frame(canvas)
        canvas.clear()
        self._draw_tools(canvas)
        self._draw_board(canvas)
        self._side.draw(canvas, self.editor.tabs(self.document.data))
        self._draw_status(canvas)
        self._draw_top(canvas)
        self.ui.end_frame(canvas)

    def _draw_top(self, canvas: Canvas) -> None:
        document, valid = self.document, not self.problem
        self.ui.button(canvas, "Back", (12, 12, 92, 44), self.app.pop, label="    Back", size=18)
        canvas.sprite(icons.chevron, (30, 34), 16, flip=True)
        if document.path is None:
            self.ui.text_field(canvas, "File name", (198, 14, 250, 40), self._name, self._save)
            canvas.text("File name", (190, 34), colour=MUTED, anchor="midright")
        else:
            canvas.text(document.name, (120, 34), fonts.HEADING, room=330)
        if document.unsaved:
            canvas.text("Not saved", (460, 34), fonts.SMALL, ORANGE)
        buttons = (
            ("Undo", 84, self._undo, document.can_undo, "Ctrl+Z"),
            ("Redo", 84, self._redo, document.can_redo, "Ctrl+Y"),
            ("How hard?", 124, self._try, valid, f"The bot plays it {GAMES} times"),
            ("Watch", 96, partial(self._play, True), valid, "Watch an agent play it"),
            ("Play", 96, partial(self._play, False), valid, "Play it now"),
            ("Save", 120, self._save, True, "Ctrl+S"),
        )
        x = SIDE.right - sum(button[1] + 8 for button in buttons) + 8
        for label, width, press, enabled, tip in buttons:
            face = {"enabled": enabled, "tip": tip, "primary": label == "Save", "size": 18}
            self.ui.button(canvas, label, (x, 12, width, 44), press, **face)
            x += width + 8

    def _draw_tools(self, canvas: Canvas) -> None:
        tools = self.editor.tools
        pitch = min(48, (TOOLS.height + 3) / max(1, len(tools)))
        for n, tool in enumerate(tools):
            box = FRect(TOOLS.left, TOOLS.top + n * pitch, TOOLS.width, pitch - 3)
            choose = partial(setattr, self, "tool", tool.name)
            face = {"label": "", "tip": tool.tip, "chosen": tool.name == self.tool}
            self.ui.button(canvas, tool.name, box, choose, **face)
            side = min(30, box.height - 10)
            tool.draw(canvas, FRect(box.left + 7, box.centery - side / 2, side, side))
            canvas.text(tool.name, (box.left + side + 14, box.centery), 14, room=box.width - 46)

    def _draw_board(self, canvas: Canvas) -> None:
        editor, data = self.editor, self.document.data
        area = BOARD if editor.tools else BOARD.union(TOOLS)
        panel(canvas, area)
        if self._stroke is None:
            editor.arrange(data, area.inflate(-16, -16))
        editor.draw(canvas, data, self.ui.time)
        if not editor.tools:
            return
        if place := re.search(r"row (\d+), column (\d+)", self.problem, re.IGNORECASE):
            tile = editor.board.tile((int(place[2]) - 1, int(place[1]) - 1))
            canvas.circle(RED, tile.center, max(18, tile.width * 0.7), rim=3)
        if cell := self._cell_under_pointer():
            canvas.box(WHITE, editor.board.tile(cell), rim=2)

    def _draw_status(self, canvas: Canvas) -> None:
        panel(canvas, STATUS, rim=RED if self.problem else GOLD if self.trial else GREEN)
        mark = (icons.cross, RED) if self.problem else (icons.tick, GREEN)
        canvas.sprite(mark[0], (STATUS.left + 28, STATUS.centery), 22, mark[1])
        tip = "".join(
            f"{it.name}: {it.tip}" for it in self.editor.tools if it.name == self.tool and it.tip
        )
        ready = f"Ready to play. {tip}\n{_HOW}" if self.editor.tools else "Ready to play."
        words, room = self.problem or str(self.trial or ready), STATUS.width - 72
        lines = fonts.wrap(words, fonts.BODY, room)[:2]
        for n, line in enumerate(lines):
            spot = STATUS.left + 56, STATUS.centery + 22 * (n - (len(lines) - 1) / 2)
            canvas.text(line, spot, colour=TEXT if self.problem or self.trial else MUTED)


def _in_editor_words(message: str) -> str:
    """`waves[2].groups[0].gate` becomes `Wave 3, group 1, gate`: the editor counts from 1."""

    def counted(found: re.Match[str]) -> str:
        return f"{found[1]} {int(found[2]) + 1}{', ' * bool(found[3])}"

    words = re.sub(r"(\w+?)(?:(?<=o)e)?s\[(\d+)\](\.(?=\w))?", counted, message)
    words = " ".join(words.lstrip(":").split())
    return words[:1].upper() + words[1:]
