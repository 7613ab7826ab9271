"""How a visit ends: with a question for the host, or with a reason that stays until it is read."""

from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD
from ...render.stage.overlays import Choice
from ..shell.page import Page
from ..shell.shell import App


class ReasonPage(Page):
    def __init__(self, app: App, reason: str) -> None:
        self._reason = reason
        super().__init__(app)

    def draw(self, canvas: Canvas) -> None:
        canvas.text("You are not in the lobby", (WIDTH / 2, 240), 36, GOLD, "center")
        canvas.paragraph(self._reason, (WIDTH / 2 - 400, 290), 800, 22, centred=True)
        self.footer(canvas, Choice("OK", self.back))


def send_away(app: App, reason: str) -> None:
    app.home()
    app.push(ReasonPage(app, reason))


def ask_to_close(app: App, playing: bool = False) -> None:
    detail = (
        "The match ends. " * playing + "Everyone in it is sent away, and its code stops working."
    )
    app.ask("Close the lobby?", detail, Choice("Close it", app.home))
