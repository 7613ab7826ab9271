"""The page on which a code is entered."""

from ...net.client.client import Client
from ...net.codes import LONGEST, Code
from ...net.short_codes import read_code
from ...render.canvas import Canvas
from ...render.stage.overlays import Choice
from ..shell.page import Page
from ..shell.shell import App
from ..widgets.form import Form
from ..widgets.textfield import TextField
from .room import RoomPage
from .visit import Visit, nickname_field, settle_nickname


class JoinPage(Page):
    title = "Join lobby"
    subtitle = "Ask the lobby's creator for its code."
    last_code = ""  # so that whoever left a match can go straight back

    def begin(self) -> None:
        self._code = TextField(JoinPage.last_code, LONGEST, "Paste or type the code")
        self._code.select_all()
        self._nickname = nickname_field(self.app)
        self.ui.focus = "Code"

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (190, 210, 900, 232))
        form.text("Code", self._code, self._join)
        form.text("Nickname", self._nickname, self._join)
        form.note(
            "Case, spaces and dashes in the code do not matter. To return to your seat in a match, "
            "join again with the same code and nickname."
        )
        self.footer(canvas, Choice("Join", self._join), Choice("Paste", self._paste))

    def _paste(self) -> None:
        self.ui.focus = "Code"  # a browser sends the text a moment later, as if it were typed
        self._code.select_all()
        self._code.paste()

    def _join(self) -> None:
        enter(self.app, read_code(self._code.text), settle_nickname(self.app, self._nickname))


def enter(app: App, code: Code, name: str, role: str | None = None) -> None:
    JoinPage.last_code = str(code)
    app.push(RoomPage(app, Visit(app, Client(code, name, role))))
