"""The two picture modes of an env: a stage in a window of its own, or drawn to an array."""

import io
from collections.abc import Callable, Iterator

import numpy as np
import pygame

from ..canvas import Canvas
from ..clicks import ClickGuard
from ..scene import View
from .stage import RESULT_DELAY, Stage
from .window import BaseWindow, open_window

FRAME_SIZE = (960, 540)
RESULT_SECONDS = 2.5  # how long the result stays up before the script goes on
STILL_AGE = 0.12  # seconds; how far a still frame lets new effects run


class WindowClosed(SystemExit):
    """The person closed the window. Uncaught, it ends a script quietly with status 0."""

    def __init__(self) -> None:
        super().__init__(0)


class Screen:
    def __init__(
        self, render_package: str, window: bool, size: tuple[int, int] = FRAME_SIZE
    ) -> None:
        """`size` is that of the arrays, when there is no window."""
        self.stage = Stage(render_package, audible=window)
        self.stage.buttons = self._windowed = window
        # While people play, this gives what their seats may see, in place of the env's own view.
        self.viewpoint: Callable[[], View] | None = None
        self.guard = ClickGuard()
        self._size = size
        self._until_frame = 0.0  # of a film, in the game's seconds
        self._window: BaseWindow | None = None
        self._dismissed = False  # closed while the result was up. The next frame ends the script

    @property
    def window(self) -> BaseWindow:
        if self._window is None:
            self._window = open_window(f"{self.stage.kind.title} - Playfield")
        return self._window

    def show(self, view: View) -> np.ndarray | None:
        """Returns a frame, or plays the change out in the window at the game's own pace."""
        stage = self.stage
        if not self._windowed:
            return self._still(view)
        first = self._window is None or not stage.started
        stage.show(self.viewpoint() if self.viewpoint else view)
        if stage.result:
            self._hold_result()
            return None
        midway = stage.kind.instant_orders and any(stage.scene.orders.values())
        if first or (self.window.frame_due and not midway):  # half an order is never drawn
            self.frame()
        # If a person pauses, `HumanAgent` does the waiting, so that reset() returns.
        while not stage.due and (stage.remaining or not stage.seats):
            self.frame()
        return None

    def film(self, view: View, frame_rate: float, speed: float = 1) -> Iterator[np.ndarray]:
        """The frames that lead to `view`, evenly spaced across calls. There may be none."""
        stage, gap = self.stage, speed / frame_rate
        first = not stage.started
        stage.show(view)
        if first:
            self._until_frame = gap
            yield self._picture()
        while stage.remaining or (stage.result and stage.since_end < RESULT_DELAY + 0.3):
            seconds = min(self._until_frame, stage.remaining or gap)
            stage.advance(seconds)
            self._until_frame -= seconds
            if self._until_frame < 1e-9:
                self._until_frame = gap
                yield self._picture()

    def png(self, view: View) -> bytes:
        """A still picture of `view`, as a PNG file."""
        frame = self._still(view)
        return png_of(pygame.image.frombuffer(frame.tobytes(), self._size, "RGB"))

    def frame(self) -> None:
        """Waits for the window's next frame, takes its input and draws."""
        if self._dismissed:
            self._dismissed = False
            raise WindowClosed
        window, stage = self.window, self.stage
        window.has_player = bool(stage.seats)
        seconds = window.wait()
        self.guard.time += seconds
        for event in window.events():
            for meant in self.guard.meant(event):
                stage.handle(meant)
        if window.close_asked:
            self.close()
            raise WindowClosed
        stage.advance(seconds)
        window.captures_mouse, window.takes_text = stage.captures_mouse, stage.takes_text
        stage.draw(window.surface)
        self.guard.note(Canvas(window.surface), stage.layout)
        window.flip()

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def _hold_result(self) -> None:
        """Keeps the result up for a moment, since a script's next call may close the window."""
        stage = self.stage
        stage.helping = False
        try:
            self.frame()
            while stage.since_end < RESULT_SECONDS:
                self.frame()
        except WindowClosed:
            self._dismissed = True  # the last step still returns its score

    def _still(self, view: View) -> np.ndarray:
        stage = self.stage
        stage.show(view)
        if seconds := stage.remaining:
            stage.advance(min(seconds, STILL_AGE))
            stage.scene.blend = 1.0
            frame = self._picture()
            stage.advance(stage.remaining)
            return frame
        stage.advance(0)
        return self._picture()

    def _picture(self) -> np.ndarray:
        surface = pygame.Surface(self._size, 0, 32)
        self.stage.draw(surface)
        data = bytearray(pygame.image.tobytes(surface, "RGB"))
        return np.frombuffer(data, np.uint8).reshape(surface.height, surface.width, 3)


def png_of(surface: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(surface, file, "png")
    return file.getvalue()
