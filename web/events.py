"""Turns a page's input into the events that a desktop window would give."""

import string

import pygame
from pygame.event import Event

from . import messages

# By KeyboardEvent.code: the end of pygame's names for the key and for its place.
_NAMES = {
    **{f"Key{letter}": (letter.lower(), letter) for letter in string.ascii_uppercase},
    **{f"Digit{digit}": (digit, digit) for digit in string.digits},
    **{f"Numpad{digit}": (f"KP_{digit}",) * 2 for digit in string.digits},
    **{f"F{number}": (f"F{number}",) * 2 for number in range(1, 13)},
    **{f"Arrow{way}": (way.upper(),) * 2 for way in ("Up", "Down", "Left", "Right")},
    **{
        f"{name}{side}": (f"{side[0]}{short}",) * 2
        for name, short in {"Shift": "SHIFT", "Control": "CTRL", "Alt": "ALT"}.items()
        for side in ("Left", "Right")
    },
    **{
        name: (name.upper(),) * 2
        for names in (
            ("Escape", "Space", "Tab", "Backspace", "Delete", "Insert", "Home", "End"),
            ("PageUp", "PageDown", "Minus", "Comma", "Period", "Slash", "Backslash", "Semicolon"),
        )
        for name in names
    },
    "Enter": ("RETURN", "RETURN"),
    "Equal": ("EQUALS", "EQUALS"),
    "Quote": ("QUOTE", "APOSTROPHE"),
    "Backquote": ("BACKQUOTE", "GRAVE"),
    "BracketLeft": ("LEFTBRACKET", "LEFTBRACKET"),
    "BracketRight": ("RIGHTBRACKET", "RIGHTBRACKET"),
    "NumpadEnter": ("KP_ENTER", "KP_ENTER"),
    "NumpadAdd": ("KP_PLUS", "KP_PLUS"),
    "NumpadSubtract": ("KP_MINUS", "KP_MINUS"),
}
_US_KEYS = {
    code: (getattr(pygame, f"K_{key}"), getattr(pygame, f"KSCAN_{place}"))
    for code, (key, place) in _NAMES.items()
}
_MODIFIERS = {
    "Shift": pygame.KMOD_LSHIFT,
    "Control": pygame.KMOD_LCTRL,
    "Alt": pygame.KMOD_LALT,
    "Meta": pygame.KMOD_LGUI,
}


class Translator:
    """Remembers what is held down, so that each release matches its press."""

    def __init__(self) -> None:
        self._keys: dict[str, int] = {}
        self._buttons: set[int] = set()

    def event_of(self, message: messages.Input, size: tuple[int, int]) -> Event | None:
        """`size` is that of the surface on which the window draws."""
        match message:
            case messages.Pointer():
                return self._of_pointer(message, (message.x * size[0], message.y * size[1]))
            case messages.Key() if message.code in _US_KEYS:
                return self._of_key(message)
            case messages.Wheel():
                return Event(pygame.MOUSEWHEEL, x=0, y=message.notches, flipped=False, touch=False)
            case messages.Text(composing=True):
                return Event(pygame.TEXTEDITING, text=message.text, start=0, length=0)
            case messages.Text():
                return Event(pygame.TEXTINPUT, text=message.text)
            case messages.Blur():
                self._keys.clear()
                self._buttons.clear()
                return Event(pygame.WINDOWFOCUSLOST)
            case messages.Gone():
                return Event(pygame.WINDOWHIDDEN)
        return None

    def _of_pointer(self, pointer: messages.Pointer, pos: tuple[float, float]) -> Event:
        if pointer.action == "leave":
            return Event(pygame.WINDOWLEAVE)
        if pointer.action == "move":
            buttons = tuple(int(button in self._buttons) for button in (1, 2, 3))
            rel = pointer.dx, pointer.dy
            return Event(pygame.MOUSEMOTION, pos=pos, rel=rel, buttons=buttons, touch=pointer.touch)
        down = pointer.action == "down"
        (self._buttons.add if down else self._buttons.discard)(pointer.button)
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        return Event(kind, pos=pos, button=pointer.button, touch=pointer.touch)

    def _of_key(self, press: messages.Key) -> Event:
        key = self._keys.pop(press.code, None) or _key_of(press)
        if press.down:
            self._keys[press.code] = key
        return Event(
            pygame.KEYDOWN if press.down else pygame.KEYUP,
            key=key,
            scancode=_US_KEYS[press.code][1],
            mod=sum(_MODIFIERS[name] for name in set(press.held)),
            unicode=press.key if len(press.key) == 1 else "",
        )


def _key_of(press: messages.Key) -> int:
    """As SDL does, this goes by the sign on the key in the viewer's layout, without Shift."""
    sign = press.key.lower()
    if len(sign) != 1 or press.code.startswith("Numpad"):
        return _US_KEYS[press.code][0]
    if press.code.startswith("Digit"):  # a French keyboard has its digits under Shift
        return pygame.K_MINUS if sign == "-" else _US_KEYS[press.code][0]
    return ord(sign) if sign.isalpha() or "Shift" not in press.held else _US_KEYS[press.code][0]
