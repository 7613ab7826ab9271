"""Where frames are drawn and input comes from: a window on the desktop, or a page in a browser."""

import contextlib
import os
import sys
import time
import warnings
import weakref
from abc import ABC, abstractmethod

import pygame

from ...core import providers
from ...core.errors import InputError, MissingExtraError
from ..canvas import HEIGHT, WIDTH
from ..sound import speaker

LONGEST_FRAME = 0.1  # seconds; after a stall the game resumes, and does not leap ahead
WEB_VARIABLE = "PLAYFIELD_WEB"

_UNSEEN_DRIVERS = ("dummy", "offscreen")
_open: weakref.WeakSet["Window"] = weakref.WeakSet()


class BaseWindow(ABC):
    """Each frame: `wait`, take the `events`, draw on `surface`, and `flip`."""

    frame_rate: float = 60
    current: "BaseWindow | None" = None  # the one whose frame is being made
    in_browser = False  # whether `use_browser` was called

    def __init__(self) -> None:
        self.close_asked = False
        self.attended = True  # whether somebody can see it
        self.pauses = False  # whether `wait` blocks while nobody can
        self.has_player = False  # whether a person plays a seat in it
        self._fullscreen = self._captures_mouse = False
        self._takes_text = True  # as SDL starts
        self._last_frame = self._due = time.perf_counter()

    @property
    def fullscreen(self) -> bool:
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, wanted: bool) -> None:
        self._fullscreen = wanted
        self._apply_fullscreen()

    @property
    def captures_mouse(self) -> bool:
        """Whether the pointer is hidden and held. `rel` of a motion event says how far it moved."""
        return self._captures_mouse

    @captures_mouse.setter
    def captures_mouse(self, wanted: bool) -> None:
        if wanted != self._captures_mouse:
            self._captures_mouse = wanted
            self._apply_capture()

    @property
    def takes_text(self) -> bool:
        """Whether text events come. While they do, an input method may take the keys."""
        return self._takes_text

    @takes_text.setter
    def takes_text(self, wanted: bool) -> None:
        if wanted != self._takes_text:
            self._takes_text = wanted
            self._apply_text_input()

    @property
    def frame_due(self) -> bool:
        return time.perf_counter() - self._last_frame >= 1 / self.frame_rate

    def wait(self) -> float:
        """Sleeps until the next frame is due, and returns the seconds since the last."""
        self._due = max(self._due + 1 / self.frame_rate, time.perf_counter())
        time.sleep(max(0.0, self._due - time.perf_counter()))
        before, self._last_frame = self._last_frame, time.perf_counter()
        return min(LONGEST_FRAME, self._last_frame - before)

    def close(self) -> None:
        if BaseWindow.current is self:
            BaseWindow.current = speaker.remote = None

    @property
    @abstractmethod
    def surface(self) -> pygame.Surface:
        """Ask each frame: resizing replaces it."""

    @abstractmethod
    def events(self) -> list[pygame.event.Event]:
        """This window's new events, with positions in pixels of `surface`."""

    @abstractmethod
    def flip(self) -> None:
        """Shows what was drawn."""

    def copy_text(self, text: str) -> None:
        """Puts `text` on the viewer's clipboard."""
        with contextlib.suppress(pygame.error):  # some desktops have no clipboard
            pygame.scrap.put_text(text)

    def pasted_text(self) -> str:
        try:
            return pygame.scrap.get_text()
        except (pygame.error, UnicodeError):
            return ""

    def place_text_input(self, box: pygame.Rect) -> None:
        """Says where text is being typed, so that an input method can open beside it."""
        pygame.key.set_text_input_rect(box)

    @abstractmethod
    def _apply_fullscreen(self) -> None: ...

    @abstractmethod
    def _apply_capture(self) -> None: ...

    @abstractmethod
    def _apply_text_input(self) -> None: ...


class Window(BaseWindow):
    """A resizable window on the desktop, with events of its own. A process may have several."""

    def __init__(self, title: str) -> None:
        super().__init__()
        _start_video()
        width, height = pygame.display.get_desktop_sizes()[0]
        fit = min(1, 0.95 * width / WIDTH, 0.9 * height / HEIGHT)
        if pygame.display.get_driver() in _UNSEEN_DRIVERS:
            fit = 1
        size = round(WIDTH * fit), round(HEIGHT * fit)
        self.native = pygame.Window(title, size, resizable=True, allow_high_dpi=True)
        self.native.minimum_size = WIDTH // 2, HEIGHT // 2
        self._events: list[pygame.event.Event] = []
        _open.add(self)

    @property
    def surface(self) -> pygame.Surface:
        return self.native.get_surface()

    def events(self) -> list[pygame.event.Event]:
        BaseWindow.current, speaker.remote = self, None
        for event in pygame.event.get():
            source = getattr(event, "window", None)
            for window in _open:
                if event.type == pygame.QUIT or window.native is (source or self.native):
                    window._take(event)
        events, self._events = self._events, []
        return events

    def flip(self) -> None:
        self.native.flip()

    def close(self) -> None:
        super().close()
        if self in _open:
            self.captures_mouse, self.takes_text = False, True
            _open.discard(self)
            self.native.destroy()

    def _apply_fullscreen(self) -> None:
        if self.fullscreen:
            self.native.set_fullscreen(desktop=True)
        else:
            self.native.set_windowed()

    def _apply_capture(self) -> None:
        self.native.grab_mouse = self.captures_mouse
        # pygame warns unless there is a `set_mode` window, and offers a `Window` no other way.
        quiet = warnings.catch_warnings(action="ignore", category=DeprecationWarning)
        with quiet, contextlib.suppress(pygame.error):  # some video drivers have no such mode
            pygame.mouse.set_relative_mode(self.captures_mouse)

    def _apply_text_input(self) -> None:
        if self.takes_text:
            pygame.key.start_text_input()
        else:
            pygame.key.stop_text_input()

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


def open_window(title: str) -> BaseWindow:
    """A page in a browser if the user asked for that, or is in a notebook. Otherwise a window."""
    setting = os.environ.get(WEB_VARIABLE, "").strip()
    if BaseWindow.in_browser or setting not in ("", "0"):
        return providers.open_page(title)
    if not setting and in_notebook():
        try:
            return providers.open_page(title)
        except MissingExtraError as missing:
            try:
                return Window(title)
            except InputError:
                raise missing from None
    return Window(title)


def in_notebook() -> bool:
    """Whether this is a Jupyter kernel. Spyder's console runs one too, but shows no pages."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and "spyder" not in type(shell).__module__


def copy_text(text: str) -> None:
    if BaseWindow.current:
        BaseWindow.current.copy_text(text)


def pasted_text() -> str:
    """The clipboard's text. A browser gives none here, and sends it as a text event instead."""
    return BaseWindow.current.pasted_text() if BaseWindow.current else ""


def place_text_input(box: pygame.Rect) -> None:
    if BaseWindow.current:
        BaseWindow.current.place_text_input(box)


def _start_video() -> None:
    advice = (
        "There is no display to open a window on. To use a browser, add --web to the command, or "
        f"call playfield.use_browser() in a script, or set {WEB_VARIABLE}=1. A script can also "
        'use render_mode="rgb_array" for pictures, or render_mode="ansi" for text.'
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
