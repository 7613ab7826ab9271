"""A resizable window with events of its own. A process may have several."""

import os
import time
import weakref

import pygame

from ..core.errors import InputError
from .canvas import HEIGHT, WIDTH

FRAME_RATE = 60
LONGEST_FRAME = 0.1  # seconds; after a stall the game resumes, and does not leap ahead

_UNSEEN_DRIVERS = ("dummy", "offscreen")
_open: weakref.WeakSet["Window"] = weakref.WeakSet()


class Window:
    def __init__(self, title: str) -> None:
        _start_video()
        width, height = pygame.display.get_desktop_sizes()[0]
        fit = min(1, 0.95 * width / WIDTH, 0.9 * height / HEIGHT)
        if pygame.display.get_driver() in _UNSEEN_DRIVERS:
            fit = 1
        size = round(WIDTH * fit), round(HEIGHT * fit)
        self.native = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self.native.minimum_size = WIDTH // 2, HEIGHT // 2
        self.close_asked = False
        self._fullscreen = False
        self._captured, self._typing = False, True  # as SDL starts
        self._events: list[pygame.event.Event] = []
        self._last_frame = time.perf_counter()
        _open.add(self)

    @property
    def surface(self) -> pygame.Surface:
        """Ask each frame: resizing replaces it."""
        return self.native.get_surface()

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, wanted: bool) -> None:
        self._fullscreen = wanted
        if wanted:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()

    @property
    def frame_due(self) -> bool:
        return time.perf_counter() - self._last_frame >= 1 / FRAME_RATE

    @property
    def captures_mouse(self) -> bool:
        """Whether the pointer is hidden and held. `rel` of a motion event says how far it moved."""
        return self._captured

    @captures_mouse.setter
    def captures_mouse(self, wanted: bool) -> None:
        if wanted != self._captured:
            self._captured = self.native.grab_mouse = wanted
            pygame.mouse.set_relative_mode(wanted)

    @property
    def takes_text(self) -> bool:
        """Whether text events come. While they do, an input method may take the keys."""
        return self._typing

    @takes_text.setter
    def takes_text(self, wanted: bool) -> None:
        if wanted != self._typing:
            self._typing = wanted
            pygame.key.start_text_input() if wanted else pygame.key.stop_text_input()

    def events(self) -> list[pygame.event.Event]:
        """This window's new events, with positions in pixels of `surface`."""
        for event in pygame.event.get():
            source = getattr(event, "window", None)
            for window in _open:
                if event.type == pygame.QUIT or window.native is (source or self.native):
                    window._take(event)
        events, self._events = self._events, []
        return events

    def wait(self) -> float:
        """Sleeps until the next frame is due, and returns the seconds since the last."""
        time.sleep(max(0.0, self._last_frame + 1 / FRAME_RATE - time.perf_counter()))
        before, self._last_frame = self._last_frame, time.perf_counter()
        return min(LONGEST_FRAME, self._last_frame - before)

    def flip(self) -> None:
        self.native.flip()

    def close(self) -> None:
        if self in _open:
            self.captures_mouse, self.takes_text = False, True
            _open.discard(self)
            self.native.destroy()

    def _take(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.close_asked = True
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self.fullscreen = not self.fullscreen
        else:
            if hasattr(event, "pos"):  # a dense screen has more pixels than points
                density = self.surface.width / self.native.size[0]
                event.pos = event.pos[0] * density, event.pos[1] * density
            self._events.append(event)


def _start_video() -> None:
    advice = (
        'There is no display to open a window on. Use render_mode="rgb_array" for pictures, '
        'or render_mode="ansi" for text.'
    )
    was_started = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error as error:
        raise InputError(f"{advice} ({error})") from None
    # With no display SDL falls back on a driver that shows nothing. Only a user may choose that.
    driver = pygame.display.get_driver()
    if driver in _UNSEEN_DRIVERS and driver not in os.environ.get("SDL_VIDEODRIVER", "").lower():
        if not was_started:
            pygame.display.quit()
        raise InputError(advice)
    if not _open:  # left over from the last window, they would close the new one
        pygame.event.clear((pygame.QUIT, pygame.WINDOWCLOSE))
