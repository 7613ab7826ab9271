"""A window whose pictures and sounds go to a page in a browser."""

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from ..render.sound import Sound, speaker, wav_of
from ..render.stage.window import BaseWindow
from . import messages
from .events import Translator
from .messages import Kind, command
from .pictures import SETTLE_SECONDS, Resolution, TileEncoder

MOST_IN_FLIGHT = 3  # pictures that the page has not yet drawn. Past this, frames are dropped
MOST_INPUTS = 512  # that wait for the next frame

_IDLE_SECONDS = 0.1  # between looks at whether a viewer has come


class BrowserWindow(BaseWindow):
    """The game's thread draws. A thread of its own encodes the newest picture, when there is room.

    `send` takes a message for the page, from any thread. `receive` takes one from it.
    """

    frame_rate = 32

    def __init__(self, title: str, send: Callable[[bytes], None], pauses: bool = True) -> None:
        """With `pauses`, the game stands still while nobody can see it."""
        super().__init__()
        self.title, self.pauses = title, pauses
        self.attended = False
        self.gone_at: float | None = time.monotonic()  # None while a page is connected
        self._send = send
        self.resolution = Resolution()
        self._surface = pygame.Surface(self.resolution.size, 0, 32)
        self._inputs: deque[messages.Input] = deque(maxlen=MOST_INPUTS)
        self._dropped: deque[Path] = deque(maxlen=1)
        self._translator = Translator()
        self._sounds: dict[Sound, int] = {}  # those that the page has, and their numbers
        self._text_box: list[float] | None = None
        self._began = 0.0  # the work on this frame
        self._changed = threading.Condition()  # guards the rest
        self._encoder = TileEncoder()
        self._picture: np.ndarray | None = None
        self._unsent = self._closed = False
        self._in_flight = 0
        self._sender = threading.Thread(
            target=_send_pictures, args=[weakref.ref(self)], daemon=True
        )
        self._sender.start()

    # For the game's thread.

    @property
    def surface(self) -> pygame.Surface:
        return self._surface

    def wait(self) -> float:
        while self.pauses and not (self.attended or self._inputs or self.close_asked):
            time.sleep(_IDLE_SECONDS)
        return super().wait()

    def events(self) -> list[pygame.event.Event]:
        BaseWindow.current, speaker.remote = self, self._play
        self._began = time.perf_counter()
        inputs = [self._inputs.popleft() for _ in range(len(self._inputs))]
        inputs = [it for it in inputs if self.takes_text or not isinstance(it, messages.Text)]
        events = [self._translator.event_of(it, self._surface.size) for it in inputs]
        if self._dropped:
            file = str(self._dropped.pop())
            events.append(pygame.event.Event(pygame.DROPFILE, file=file, copied=True))
        clicked = any(isinstance(it, messages.Pointer) and it.action != "move" for it in inputs)
        if self._surface.size != self.resolution.size and not clicked:
            self._surface = pygame.Surface(self.resolution.size, 0, 32)
        return [event for event in events if event is not None]

    def flip(self) -> None:
        pixels = np.frombuffer(self._surface.get_buffer().raw, np.uint32)
        with self._changed:
            if self.attended:
                load = (time.perf_counter() - self._began) * self.frame_rate
                self.resolution.note(2 if self._unsent else load)
            self._picture, self._unsent = pixels.reshape(self._surface.height, -1), True
            self._changed.notify()

    def close(self) -> None:
        super().close()
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._sender.join()

    def copy_text(self, text: str) -> None:
        self._send(command("copy", text=text))

    def pasted_text(self) -> str:
        self._send(command("paste"))
        return ""

    def place_text_input(self, box: pygame.Rect) -> None:
        width, height = self._surface.size
        shares = [box.x / width, box.y / height, box.width / width, box.height / height]
        if shares != self._text_box:
            self._text_box = shares
            self._send_state()

    def _send_state(self) -> None:
        typing = self._text_box if self.takes_text else None
        state = {"fullscreen": self.fullscreen, "capture": self.captures_mouse, "typing": typing}
        self._send(command("state", title=self.title, **state))

    _apply_fullscreen = _apply_capture = _apply_text_input = _send_state

    def _play(self, sound: Sound, gain: float) -> None:
        sounds = self._sounds
        if not self.attended:
            return
        if sound not in sounds:
            sounds[sound] = len(sounds)
            self._send(bytes([Kind.SOUND]) + sounds[sound].to_bytes(2) + wav_of(sound))
        self._send(command("play", sound=sounds[sound], gain=gain))

    # For the connection's thread.

    def receive(self, message: messages.Input) -> None:
        with self._changed:
            match message:
                case messages.Hello():
                    self._encoder, self._sounds, self._in_flight = TileEncoder(), {}, 0
                    self.gone_at, self._unsent = None, self._picture is not None
                    self._send_state()
                case messages.Viewport():
                    self._attend(message.visible)
                    self.resolution.wanted = message.width or self.resolution.wanted
                case messages.Gone():
                    self._attend(False)
                    self.gone_at = time.monotonic()
                case messages.Seen():
                    self._in_flight = max(0, self._in_flight - 1)
                case messages.Fullscreen():
                    self._fullscreen = message.on
                case _:
                    self._inputs.append(message)
                    return
            self._changed.notify()

    def drop(self, file: Path) -> None:
        self._dropped.append(file)

    def _attend(self, attended: bool) -> None:
        if self.attended and not attended:  # one more frame takes these, to pause and to save
            self._inputs.extend([messages.Blur(), messages.Gone()])
        self.attended = attended

    # The window's own thread.

    def _send_next(self) -> bool:
        """Waits a moment for a picture that can go. Returns False once the window has closed."""
        with self._changed:
            self._changed.wait_for(self._has_work, SETTLE_SECONDS)
            closed, encoder, picture = self._closed, self._encoder, self._picture
            wanted = self._unsent or not encoder.settled
            if picture is None or not wanted or not (closed or self._has_room()):
                return not closed
            self._unsent = False
        message = encoder.encode(picture, time.monotonic())
        with self._changed:
            if message and encoder is self._encoder:  # or else a new page needs it whole
                self._in_flight += 1
                self._send(message)
        return not closed

    def _has_work(self) -> bool:
        return self._closed or (self._unsent and self._has_room())

    def _has_room(self) -> bool:
        return self.attended and self._in_flight < MOST_IN_FLIGHT


def _send_pictures(find: weakref.ref[BrowserWindow]) -> None:
    """Holds the window weakly, since a notebook's cell that is run again drops its env unclosed."""
    while (window := find()) and window._send_next():
        del window
