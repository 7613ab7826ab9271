"""From the keys and buttons that are down to the heads of an action."""

from collections import deque

import pygame
from pygame import Vector2

from ...envs.plague_doctor.state import HEADINGS, Act, Aim, Move
from ..scene import View
from .reading import aimed_prop, is_doctor

KEYS = {
    pygame.K_e: Act.PICK_UP,
    pygame.K_g: Act.DROP,
    pygame.K_1: Act.SLOT_1,
    pygame.K_2: Act.SLOT_2,
    pygame.K_3: Act.SLOT_3,
}
BUTTONS = {pygame.BUTTON_LEFT: Act.PRIMARY, pygame.BUTTON_RIGHT: Act.USE}
HELP = (
    ("W A S D", "Move"),
    ("Shift", "Sprint"),
    ("Mouse", "Look and aim"),
    ("Tab or M", "Map"),
)
SURVIVOR_HELP = (
    ("Left click", "Light or put out what is in hand"),
    ("Right click", "Use the thing in front; hold at a coffin"),
    ("E", "Pick up"),
    ("G", "Drop"),
    ("1 2 3", "Choose a slot"),
)
DOCTOR_HELP = (("Left click", "Strike"),)

_WAYS = (
    ((pygame.K_d, pygame.K_RIGHT), (1, 0)),
    ((pygame.K_s, pygame.K_DOWN), (0, 1)),
    ((pygame.K_a, pygame.K_LEFT), (-1, 0)),
    ((pygame.K_w, pygame.K_UP), (0, -1)),
)
_PATIENCE = 4  # ticks that a press waits for the aim to catch up with the pointer
_REPEAT = 10  # ticks between uses while the button is held


def is_open(view: View, act: Act) -> bool:
    return act.name.lower() in view["you"]["acts"]


class Controls:
    """One person's presses, handed on one a tick."""

    def __init__(self) -> None:
        self._presses: deque[tuple[Act, int]] = deque(maxlen=4)
        self._used = -_REPEAT
        self.refused: Act | None = None  # the last press that came to nothing

    def press(self, view: View, act: Act) -> None:
        self._presses.append((act, view["tick"]))

    def action(
        self, view: View, keys: set[int], buttons: set[int], degrees: float | None
    ) -> tuple[int, int, int, int]:
        """`degrees` is where the pointer lies from the player, if it is in the window."""
        way = sum((Vector2(step) for some, step in _WAYS if keys.intersection(some)), Vector2())
        move = Move.EAST + round(way.as_polar()[1] / 45) % 8 if way else Move.STAND
        aim = Aim.AHEAD
        if degrees is not None:
            aim = Aim.HEADING + round(degrees * HEADINGS / 360) % HEADINGS
        sprint = not keys.isdisjoint((pygame.K_LSHIFT, pygame.K_RSHIFT))
        act = self._pressed(view) or self._held(view, buttons)
        if act == Act.USE:
            self._used = view["tick"]
        return int(move), int(aim), int(sprint), int(act)

    def _pressed(self, view: View) -> Act:
        while self._presses:
            act, tick = self._presses[0]
            if not is_open(view, act) and act < Act.DROP and view["tick"] - tick < _PATIENCE:
                break
            self._presses.popleft()
            if is_open(view, act):
                return act
            self.refused = act
        return Act.NOTHING

    def _held(self, view: View, buttons: set[int]) -> Act:
        if is_doctor(view, view["seat"]):
            striking = pygame.BUTTON_LEFT in buttons and is_open(view, Act.PRIMARY)
            return Act.PRIMARY if striking else Act.NOTHING
        prop = aimed_prop(view)
        if not (pygame.BUTTON_RIGHT in buttons and prop and is_open(view, Act.USE)):
            return Act.NOTHING
        due = prop["kind"] == "coffin" or view["tick"] - self._used >= _REPEAT
        return Act.USE if due else Act.NOTHING
