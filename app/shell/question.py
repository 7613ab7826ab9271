"""The card that asks before something is done that cannot be undone."""

from collections.abc import Callable, Sequence
from functools import partial

from ...render import fonts
from ...render.canvas import Canvas
from ...render.palette import GOLD, MUTED
from ...render.stage.overlays import Choice, draw_card
from .layer import Layer

BUTTON_PITCH = 212


class Question(Layer):
    """It lies over the top page and takes the input. No key but Escape answers it unaimed."""

    def __init__(
        self, text: str, detail: str, answers: Sequence[Choice], close: Callable[[], object]
    ) -> None:
        super().__init__()
        self.text, self._detail, self._close = text, detail, close
        self._answers = [*answers, Choice("Cancel", lambda: None)]

    def back(self) -> None:
        self._close()

    def paint(self, canvas: Canvas) -> None:
        self.ui.begin_frame(canvas)
        width = max(600, BUTTON_PITCH * len(self._answers) + 48)
        room = width - 72
        lines = len(fonts.wrap(self._detail, 18, room))
        card = draw_card(canvas, width, 180 + lines * 18 * fonts.LEADING)
        canvas.text(self.text, (card.centerx, card.top + 48), 28, GOLD, "center", room=room)
        canvas.paragraph(self._detail, (card.left + 36, card.top + 84), room, 18, MUTED, True)
        for n, answer in enumerate(self._answers):
            left = card.centerx + BUTTON_PITCH * (n - len(self._answers) / 2) + 6
            box = left, card.bottom - 74, BUTTON_PITCH - 12, 46
            press = partial(self._answer, answer)
            self.ui.button(canvas, answer.label, box, press, primary=n == 0, size=18)
        self.ui.end_frame(canvas)

    def _answer(self, answer: Choice) -> None:
        self._close()
        answer.on_click()
