"""Squad Defense's keys."""

import pygame

from ..defense.scene import PREPARATION_KEYS
from ..keys import KeyAction, KeyMap

KEYS = KeyMap(
    "squad-defense",
    "Squad Defense",
    KeyAction("ability", "Use the ability", (pygame.K_a,)),
    KeyAction("withdraw", "Withdraw", (pygame.K_w,)),
    KeyAction("up", "Face up", (pygame.K_UP,)),
    KeyAction("left", "Face left", (pygame.K_LEFT,)),
    KeyAction("right", "Face right", (pygame.K_RIGHT,)),
    KeyAction("down", "Face down", (pygame.K_DOWN,)),
    *PREPARATION_KEYS,
)
HELP = (
    ("Click a card", "Then click a cell, and then the way to face"),
    ("Green bolt", "An ability is ready: click the bolt to use it"),
    ("Click an ally", "Select it, to move it a cell or to withdraw it"),
    ("{ability} {withdraw}", "Use its ability, withdraw it"),
    ("Right click", "Cancel"),
    ("{undo}", "Undo an order, before the start"),
)
TOUCH_HELP = (
    ("Tap a card", "Then tap a cell, and then the way to face"),
    ("Green bolt", "An ability is ready: tap the bolt to use it"),
    ("Tap an ally", "Select it, to move it a cell or to withdraw it"),
    ("Hold", "See what a thing is"),
)
