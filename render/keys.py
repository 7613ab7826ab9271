"""Named keyboard actions, whose keys a player can change."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pygame

from ..core.errors import InputError
from .preferences import preferences

FIXED_KEYS = (pygame.K_ESCAPE, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_F11)

_CAPS = {
    pygame.K_ESCAPE: "Esc",
    pygame.K_RETURN: "Enter",
    pygame.K_LSHIFT: "Shift",
    pygame.K_LCTRL: "Ctrl",
    pygame.K_LALT: "Alt",
    pygame.K_SPACE: "Space",
}


class KeyAction(NamedTuple):
    name: str
    label: str  # for the page on which keys are changed
    defaults: tuple[int, ...]  # the first is the one that key caps show


class KeyMap:
    """The actions of the stage, or of one scene. No two of them share a key.

    Args:
        name: Under which changed keys are stored in `preferences.keys`.
        title: The heading for a list of these actions.
    """

    def __init__(self, name: str, title: str, *actions: KeyAction) -> None:
        self.name, self.title, self.actions = name, title, actions
        self._defaults = {action.name: action.defaults for action in actions}

    def keys(self, action: str) -> tuple[int, ...]:
        """Every key that does `action`."""
        return tuple(preferences.keys.get(f"{self.name}.{action}") or self._defaults[action])

    def key(self, action: str) -> int:
        """The main key of `action`."""
        return self.keys(action)[0]

    def action(self, key: int) -> str | None:
        """The action that `key` does, if any."""
        return next((name for name in self._defaults if key in self.keys(name)), None)

    def is_held(self, action: str, held: Collection[int]) -> bool:
        return any(key in held for key in self.keys(action))

    def cap(self, action: str) -> str:
        """What is written on the main key of `action`."""
        return key_name(self.key(action))

    def fill(self, text: str) -> str:
        """`text`, with each `{action}` replaced by the name of its key."""
        return re.sub(
            r"\{(\w+)\}", lambda it: self.cap(it[1]) if it[1] in self._defaults else it[0], text
        )

    def bind(self, action: str, key: int) -> None:
        """Makes `key` the only key of `action`. An action left with no key gets the old one."""
        if key in FIXED_KEYS or key == pygame.K_UNKNOWN:
            raise InputError(f"{key_name(key)} cannot be given to an action. Choose another key.")
        old, other = self.key(action), self.action(key)
        if other not in (None, action):
            self._store(other, [it for it in self.keys(other) if it != key] or [old])
        self._store(action, [key])

    def reset(self) -> None:
        for action in self._defaults:
            preferences.keys.pop(f"{self.name}.{action}", None)

    def _store(self, action: str, keys: list[int]) -> None:
        preferences.keys[f"{self.name}.{action}"] = keys
        if tuple(keys) == self._defaults[action]:
            del preferences.keys[f"{self.name}.{action}"]


STAGE_KEYS = KeyMap(
    "stage",
    "Every game",
    KeyAction("pause", "Pause", (pygame.K_SPACE, pygame.K_p)),
    KeyAction("speed", "Change speed", (pygame.K_f,)),
    KeyAction("help", "Help", (pygame.K_F1, pygame.K_h)),
    KeyAction("advice", "Ask the agent for advice", (pygame.K_n,)),
    KeyAction("quieter", "Volume down", (pygame.K_MINUS, pygame.K_KP_MINUS)),
    KeyAction("louder", "Volume up", (pygame.K_PLUS, pygame.K_EQUALS, pygame.K_KP_PLUS)),
)


def key_name(key: int) -> str:
    """The short text for a key cap, such as "E", "Space" or "Num 8"."""
    if key in _CAPS:
        return _CAPS[key]
    if 0 < key < 0x110000 and chr(key).isprintable():
        return chr(key).upper()
    name = pygame.key.name(key) if 0 <= key < 1 << 31 else ""
    return re.sub(r"^\[(.+)\]$", r"Num \1", name).title() or "That key"


def key_of(event: pygame.event.Event, by_place: bool = False) -> int:
    """The key of a keyboard event.

    With `by_place`, letters and digits are those at the same place on a US keyboard. In a layout
    with no Latin letters, letters always are.
    """
    scancode = getattr(event, "scancode", 0)
    letter, digit = scancode - pygame.KSCAN_A, scancode - pygame.KSCAN_1
    if 0 <= letter < 26 and (by_place or event.key > 127):
        return pygame.K_a + letter
    if 0 <= digit < 10 and by_place and event.key != pygame.K_MINUS:
        return pygame.K_0 + (digit + 1) % 10
    return event.key
