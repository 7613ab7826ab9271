"""The window, its loop, the stack of pages and the notices over them."""

import concurrent.futures
import contextlib
import copy
import gc
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

import pygame

from ...agents.lookup import Agent
from ...core.errors import InputError, MissingExtraError
from ...core.files.folders import data_folder
from ...render.canvas import Canvas
from ...render.clicks import ClickGuard
from ...render.preferences import preferences
from ...render.sound import speaker
from ...render.stage.overlays import Choice
from ...render.stage.window import BaseWindow, open_window
from ..play.library import Library
from ..play.local_match import LocalMatch
from . import waiting
from .layer import Layer
from .notices import draw_notices
from .question import Question
from .store import Progress, SavedFile, Settings

T = TypeVar("T")

COMPILING = (
    "The first time, a game is compiled for this computer, which can take a minute. "
    "After that it starts at once."
)
LOADING = "The first time, an agent takes some seconds to load."
MOST_NOTICES = 6


class App:
    def __init__(self, window: BaseWindow | None = None, folder: Path | None = None) -> None:
        """By default it opens a window of its own, and saves in the user's data folder."""
        self.window = window or open_window("Playfield")
        self.pages: list[Layer] = []
        self.question: Question | None = None
        self.guard = ClickGuard()
        self.notices: dict[str, float] = {}  # each with the seconds that it has left
        self.folder = folder or data_folder()
        self._settings = SavedFile(Settings, self.folder / "settings.json", self.notify)
        self.progress = SavedFile(Progress, self.folder / "progress.json", self.notify)
        self.library = Library(self.folder)
        self.on_drop: Callable[[Path], object] = lambda file: None
        self.on_game_left: Callable[[LocalMatch, bool], object] = lambda local_match, saved: None
        self.on_fault: Callable[[Exception], object] = traceback.print_exception
        self.agents: Mapping[str, Agent] = {}  # the policies that a user named on the command line
        self._shown: list[str] = []  # the notices that there was room for
        self._painted: Layer | None = None
        self._owns_preferences = folder is None  # they are the process's, and a guest shares them
        for field in fields(preferences) if self._owns_preferences else ():
            setattr(preferences, field.name, copy.deepcopy(getattr(self.settings, field.name)))
        speaker.volume = self.settings.volume
        if self.settings.fullscreen:
            self.window.fullscreen = True
        self._saved_switches = self._switches()

    @property
    def settings(self) -> Settings:
        """Some are set on `speaker`, `window` and `preferences`, and are saved from there."""
        return self._settings.value

    def agents_for(self, names: Sequence[str]) -> list[Agent]:
        """A name in a file never imports code: only `agents` can make it a user's policy."""
        return [self.agents.get(name, name) for name in names]

    def edit_settings(self, edit: Callable[[Settings], object]) -> None:
        self._settings.change(edit)

    def change_settings(self, **values: Any) -> None:
        self.edit_settings(lambda settings: vars(settings).update(values))

    def remember_choices(self, game: str, choices: dict[str, Any]) -> None:
        self.edit_settings(lambda settings: settings.choices.update({game: choices}))

    @property
    def page(self) -> Layer:
        return self.pages[-1]

    @property
    def front(self) -> Layer:
        """What takes the input."""
        return self.question or self.page

    def push(self, page: Layer) -> None:
        self.question = None
        if self.pages:
            self.page.ui.release()
            page.ui.pointer = self.page.ui.pointer.copy()
        self.pages.append(page)
        page.enter()
        gc.freeze()  # a full collection over all of Numba's objects would stall several frames

    def pop(self) -> None:
        """Leaving the last page ends the app."""
        self.unwind(len(self.pages) - 1)

    def replace(self, page: Layer) -> None:
        notices = self.notices
        self.pop()
        self.notices = notices | self.notices
        self.push(page)

    def home(self) -> None:
        self.unwind(1)

    def quit(self) -> None:
        self.unwind(0)

    def unwind(self, depth: int) -> None:
        """Leaves every page but the lowest `depth`."""
        gc.unfreeze()
        self.question = None
        if self.pages and depth == 0:
            self.notices = {}  # they have been seen, so `run` need not return them
        with contextlib.ExitStack() as steps:  # a fault in one page must not cost another its work
            for page in self.pages[depth:]:
                steps.callback(self._take_off, page)
        if self.pages:
            self.page.enter()

    def _take_off(self, page: Layer) -> None:
        self.pages.remove(page)
        if self.pages:
            self.page.ui.pointer = page.ui.pointer.copy()
        try:
            self._tell_errors(page.keep)
        finally:
            self._tell_errors(page.leave)

    def keep(self) -> None:
        """Has every page write its work to disk."""
        with contextlib.ExitStack() as steps:
            for page in self.pages:
                steps.callback(self._tell_errors, page.keep)

    def ask(self, question: str, detail: str, *answers: Choice) -> None:
        """Asks before what cannot be undone. Cancel is added, and a change of page cancels too.

        The page still gets its `update` meanwhile, so that a lobby goes on.
        """
        pointer = self.front.ui.pointer.copy()
        for kind in (pygame.WINDOWFOCUSLOST, pygame.WINDOWLEAVE):
            self.page.handle(pygame.event.Event(kind))
        self.question = Question(question, detail, answers, lambda: setattr(self, "question", None))
        self.question.ui.pointer = pointer

    def notify(self, text: str) -> None:
        """Shows `text` over whatever page is up, for long enough to read it."""
        self.notices.pop(text, None)  # so that it comes last, as the newest
        self.notices[text] = 3 + len(text) / 14
        self.notices = dict(list(self.notices.items())[-MOST_NOTICES:])

    def work(
        self, label: str, job: Callable[[], T], then: Callable[[T], object], why: str = COMPILING
    ) -> None:
        """Runs `job` off the window's thread, then gives its result to `then`, unless cancelled."""
        future = waiting.start(job)
        if concurrent.futures.wait([future], waiting.QUICK).done:
            then(future.result())
        else:
            self.push(waiting.Waiting(label, why, future, then, self.pop))

    def run(self) -> list[str]:
        """Until the last page is left or the window closes. Returns any last notices, unseen."""
        try:
            while self.pages and not self.window.close_asked:
                self.frame()
        finally:
            self.quit()
            self._save_switches()
            self.window.close()
        return list(self.notices)

    def frame(self) -> None:
        seconds = self.window.wait()
        self.guard.time += seconds
        for event in self.window.events():
            if event.type in _ACTS and self.pages:
                self._paint(stale_only=True)
            for meant in self.guard.meant(event):
                self._tell_errors(self._handle, meant)
        if self.pages:
            self._tell_errors(self.front.ui.advance, seconds)
        if self.pages:
            self._tell_errors(self.page.update, seconds)
        self.notices = {
            text: left - seconds * (text in self._shown and self.window.attended)
            for text, left in self.notices.items()
            if left > 0
        }
        if self.pages:
            if not self.page.ui.dragging:
                self._save_switches()
            self._paint()
            self.window.captures_mouse = self.front.captures_mouse
            self.window.takes_text = self.front.takes_text
            self.window.flip()

    def _handle(self, event: pygame.event.Event) -> None:
        if not self.pages:
            return
        if event.type in _ACTS:
            self._painted = None  # the next event must meet the widgets as this one leaves them
        if event.type in (pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED):
            self.keep()
        elif event.type == pygame.DROPFILE:
            self.front.on_drop(Path(event.file), getattr(event, "copied", False))
        else:
            self.front.handle(event)

    def _paint(self, stale_only: bool = False) -> None:
        if stale_only and self._painted is self.front:
            return
        canvas = Canvas(self.window.surface)
        try:
            self.page.paint(canvas)
        except Exception as fault:
            canvas.clear()
            if self.question is None:
                self.keep()
                self.on_fault(fault)
                detail = f"This is a fault in Playfield: {fault!r:.200}. Your work has been kept."
                self.ask("This page cannot be drawn", detail, Choice("Leave the page", self.pop))
        if self.question:
            self.question.paint(canvas)
        self._painted = self.front
        self.guard.note(canvas, self.front.layout)
        self._shown = draw_notices(canvas, reversed(self.notices), self.page.notice_area)

    def _switches(self) -> dict[str, Any]:
        shared = asdict(preferences) if self._owns_preferences else {}
        return shared | {"volume": speaker.volume, "fullscreen": self.window.fullscreen}

    def _save_switches(self) -> None:
        """Keys change these in any game, so they are saved by watching them."""
        before, self._saved_switches = self._saved_switches, self._switches()
        if changed := {key: it for key, it in self._saved_switches.items() if it != before[key]}:
            self.change_settings(**changed)

    def _tell_errors(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except (InputError, MissingExtraError) as error:
            self.notify(str(error))


_ACTS = (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
