"""A line of text that a person edits."""

import unicodedata

import pygame
from pygame import FRect

from ...render import fonts
from ...render.canvas import Canvas
from ...render.keys import key_of
from ...render.palette import BLUE, EDGE, FAINT, GOLD, INK, TEXT, faded
from ...render.stage.window import copy_text, pasted_text

SIZE = 18
PADDING = 9


class TextField:
    """Takes any script, an input method's text, and the clipboard. `Menu.text_field` shows one."""

    def __init__(
        self,
        text: str = "",
        limit: int = 64,
        placeholder: str = "",
        allowed: str = "",
        size: float = SIZE,
    ) -> None:
        """With `allowed`, no other character is taken."""
        self.limit, self.placeholder, self.allowed = limit, placeholder, allowed
        self.text, self._size = text, size
        self.composing = ""  # what an input method has not settled yet
        self.caret = self._anchor = len(text)  # between them lies the selection
        self._scroll = 0.0

    @property
    def _selection(self) -> tuple[int, int]:
        start, end = sorted(min(len(self.text), at) for at in (self.caret, self._anchor))
        return start, end

    def select_all(self) -> None:
        self._anchor, self.caret = 0, len(self.text)

    def insert(self, text: str) -> None:
        """Puts `text` in place of the selection, as far as there is room."""
        text = "".join(" " if letter.isspace() else letter for letter in text[: 64 * self.limit])
        kept = [x for x in text if x.isprintable() or x in fonts.JOINERS]
        kept = [x for x in kept if not self.allowed or x in self.allowed]
        if text and not kept:
            return
        start, end = self._selection
        tail = self.text[end:]
        head = unicodedata.normalize("NFC", self.text[:start] + "".join(kept))
        head = head[: self.limit - len(tail)]
        self.text, self.composing = head + tail, ""
        self.caret = self._anchor = len(head)

    def paste(self) -> None:
        if text := pasted_text().strip():
            self.insert(text)

    def on_key(self, event: pygame.event.Event) -> bool:
        """Returns whether the key is the field's."""
        key, mod = key_of(event), getattr(event, "mod", 0)
        shift, (start, end) = mod & pygame.KMOD_SHIFT, self._selection
        # Windows reports AltGr, which types letters, as Ctrl and Alt.
        if mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not mod & pygame.KMOD_ALT:
            return self._on_shortcut(key)
        back, forth = _ARROWS[::-1] if fonts.is_right_to_left(self.text) else _ARROWS
        places = {
            back: max(0, self.caret - 1) if shift or start == end else start,
            forth: min(len(self.text), self.caret + 1) if shift or start == end else end,
            pygame.K_HOME: 0,
            pygame.K_END: len(self.text),
        }
        if key in places:
            self.caret = places[key]
            self._anchor = self._anchor if shift else self.caret
        elif key in (pygame.K_BACKSPACE, pygame.K_DELETE):
            if start == end:
                self._anchor = max(0, start - 1) if key == pygame.K_BACKSPACE else start + 1
            self.insert("")
        elif key == pygame.K_INSERT and shift:
            self.paste()
        else:
            return bool(self.composing) or key not in _LEAVING
        return True

    def _on_shortcut(self, key: int) -> bool:
        start, end = self._selection
        if key == pygame.K_a:
            self.select_all()
        elif key == pygame.K_v:
            self.paste()
        elif key in (pygame.K_c, pygame.K_x):
            copy_text(self.text[start:end] or self.text)
            if key == pygame.K_x:
                self.insert("")
        elif key == pygame.K_BACKSPACE:
            self._anchor = 0
            self.insert("")
        return True

    def point_at(self, x: float) -> None:
        """Moves the caret to `x`, measured from the box's left."""
        x += self._scroll - PADDING
        gaps = range(len(self.text) + 1)
        self.caret = self._anchor = min(gaps, key=lambda at: abs(self._x(at) - x))

    def draw(self, canvas: Canvas, box: FRect, focused: bool, time: float) -> None:
        canvas.box(INK, box, 8)
        canvas.box(GOLD if focused else EDGE, box, 8, rim=2 if focused else 1)
        shown = self.text[: self.caret] + self.composing + self.text[self.caret :]
        caret = self._x(self.caret) + fonts.width(self.composing, self._size)
        self._scroll = max(0.0, caret - box.width + 2 * PADDING) if focused else 0.0
        left = box.left + PADDING - self._scroll
        with canvas.clipped(box.inflate(-8, 0)):
            start, end = sorted(map(self._x, self._selection))
            if focused and end > start:
                canvas.box(faded(BLUE, 0.5), (left + start, box.centery - 12, end - start, 24))
            room = None if focused and shown else box.width - 2 * PADDING
            words, colour = (shown, TEXT) if shown else (self.placeholder, FAINT)
            canvas.text(words, (left, box.centery), self._size, colour, room=room)
            if focused and time % 1 < 0.6:
                canvas.box(GOLD, (left + caret, box.centery - 11, 2, 22))

    def _x(self, at: int) -> float:
        to_the_left = self.text[at:] if fonts.is_right_to_left(self.text) else self.text[:at]
        return fonts.width(to_the_left, self._size)


_ARROWS = pygame.K_LEFT, pygame.K_RIGHT
_LEAVING = {
    *(pygame.K_TAB, pygame.K_UP, pygame.K_DOWN),
    *(pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_ESCAPE),
}
