"""The app as a guest in a browser has it: a nickname, the lobby and its matches, and no more."""

import time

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
from .match import MatchPage
from .room import RoomPage
from .visit import Visit, nickname_field, settle_nickname

_UNSEEN_SECONDS = 0.2  # between frames that nobody sees


class NicknamePage(Page):
    def __init__(self, app: App, code: Code) -> None:
        self._code, self._nickname = code, nickname_field(app)
        self._nickname.select_all()
        super().__init__(app)
        self.ui.focus = "Nickname"

    def draw(self, canvas: Canvas) -> None:
        window = self.app.window
        canvas.text("Playfield", (WIDTH / 2, 150), 72, GOLD, "center")
        form = Form(canvas, self.ui, (290, 240, 700, 210))
        form.text("Nickname", self._nickname, self._join)
        form.switch("Full screen", window.fullscreen, lambda on: setattr(window, "fullscreen", on))
        form.note("If you reload this page during a match, you return to your seat.")
        self.footer(canvas, Choice("Join", self._join))

    def back(self) -> None:
        """There is no page below this one."""

    def _join(self) -> None:
        client = Client(self._code, settle_nickname(self.app, self._nickname))
        self.app.push(RoomPage(self.app, Visit(self.app, client, by_link=True)))


def run(window: BrowserWindow, code: str) -> None:
    """The whole of a guest's process."""
    app = App(window)
    preferences.first_person = False  # the server draws for every guest, and this view costs less
    app.push(NicknamePage(app, Code.parse(code)))
    try:
        while not (window.close_asked or (is_abandoned(window) and not _is_playing(app))):
            app.frame()
            time.sleep(0 if window.attended else _UNSEEN_SECONDS)
    finally:
        app.quit()


def _is_playing(app: App) -> bool:
    return isinstance(app.page, MatchPage) and not app.page.finished
