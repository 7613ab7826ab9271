"""The page that keeps the window alive while something slow is done."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any

from pygame import Vector2

from ...render import fonts
from ...render.canvas import WIDTH, Canvas
from ...render.palette import GOLD, MUTED, faded
from .layer import Layer

THREAD_NAME = "playfield-work"
QUICK = 0.1  # seconds; a job that is done by then shows no page at all
PATIENCE = 0.03  # seconds that each frame leaves to the job, which shares the interpreter
EXPLAIN_AFTER = 2.0

_one_at_a_time = threading.Lock()


def start(job: Callable[[], Any]) -> Future[Any]:
    """Runs `job` in a thread that cannot hold up the exit, as an executor's would."""
    future: Future[Any] = Future()

    def run() -> None:
        try:
            with _one_at_a_time:
                future.set_result(job())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name=THREAD_NAME, daemon=True).start()
    return future


def busy() -> bool:
    return _one_at_a_time.locked()


class Waiting(Layer):
    """Once `future` is done it calls `close`, and gives the result to `then`."""

    def __init__(
        self,
        label: str,
        why: str,
        future: Future[Any],
        then: Callable[[Any], object],
        close: Callable[[], object],
    ) -> None:
        super().__init__()
        self._label, self._why, self._future = label, why, future
        self._then, self._close = then, close

    def back(self) -> None:
        self._close()

    def update(self, seconds: float) -> None:
        if wait([self._future], PATIENCE).done:
            self._close()
            self._then(self._future.result())

    def draw(self, canvas: Canvas) -> None:
        time, centre = self.ui.time, Vector2(WIDTH / 2, 240)
        for dot in range(10):
            glow = (dot / 10 - time) % 1
            spot = centre + Vector2(38, 0).rotate_rad(math.tau * dot / 10)
            canvas.circle(faded(GOLD, 0.15 + 0.85 * glow), spot, 3 + 4 * glow)
        canvas.text(self._label, (WIDTH / 2, 330), fonts.HEADING + 6, anchor="center", room=1100)
        if time > EXPLAIN_AFTER:
            canvas.paragraph(self._why, (WIDTH / 2 - 320, 366), 640, 18, MUTED, centred=True)
        self.ui.button(canvas, "Cancel", (WIDTH / 2 - 80, 448, 160, 44), self.back)
