"""The app as a guest in a browser has it: a nickname, the lobby and its matches, and no more."""

import time
from pathlib import Path

from ...net.client.client import Client
from ...net.codes import Code
from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD
from ...render.preferences import preferences
from ...render.stage.overlays import Choice
from ...web.window import BrowserWindow
from ...web.worker import is_abandoned
from ..shell.page import Page
from ..shell.shell import App
from ..widgets.form import Form
from .room import RoomPage
from .visit import Visit, nickname_field, settle_nickname

RELOAD_SECONDS = 5.0  # a tab that is closed for longer leaves the lobby

_UNSEEN_SECONDS = 0.2  # between frames that nobody sees


class NicknamePage(Page):
    def __init__(self, app: App, code: Code, tickets: Path) -> None:
        self._code, self._tickets, self._nickname = code, tickets, nickname_field(app)
        self._visit: Visit | None = None  # the latest
        self._interrupted = False  # whether the tab's closing ended it
        self._nickname.select_all()
        super().__init__(app)
        self.ui.focus = "Nickname"

    def draw(self, canvas: Canvas) -> None:
        window = self.app.window
        canvas.text("Playfield", (WIDTH / 2, 150), 72, GOLD, "center")
        form = Form(canvas, self.ui, (290, 240, 700, 210))
        form.text("Nickname", self._nickname, self._join)
        form.switch("Full screen", window.fullscreen, lambda on: setattr(window, "fullscreen", on))
        form.note("To return to your seat in a match, give the nickname that you had.")
        self.footer(canvas, Choice("Join", self._join))

    def back(self) -> None:
        """There is no page below this one."""

    def step_out(self) -> None:
        """Leaves the lobby until the tab is back."""
        if any(isinstance(page, RoomPage) for page in self.app.pages):
            self._interrupted = True
            self.app.home()

    def update(self, seconds: float) -> None:
        if self._interrupted and self.app.window.attended:
            self._join()

    def _join(self) -> None:
        name, before = (
            settle_nickname(self.app, self._nickname),
            self._visit and self._visit.welcome,
        )
        own = before.ticket if before and (self._interrupted or name == before.name) else None
        client = Client(self._code, name, ticket=own, tickets_folder=self._tickets)
        self._visit, self._interrupted = Visit(self.app, client, by_link=True), False
        self.app.push(RoomPage(self.app, self._visit))


def run(window: BrowserWindow, code: str, tickets: str) -> None:
    """The whole of a guest's process. `tickets` is a folder."""
    app = App(window)
    preferences.first_person = False  # the server draws for every guest, and this view costs less
    app.push(first := NicknamePage(app, Code.parse(code), Path(tickets)))
    try:
        while not (window.close_asked or is_abandoned(window)):
            if is_abandoned(window, RELOAD_SECONDS):
                first.step_out()
            app.frame()
            time.sleep(0 if window.attended else _UNSEEN_SECONDS)
    finally:
        app.quit()
