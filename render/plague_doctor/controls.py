"""From the keys and buttons that are down to the heads of an action."""

from collections import deque

import pygame
from pygame import Vector2

from ...envs.plague_doctor.state import HEADINGS, Act, Aim, Move
from ...envs.plague_doctor.view import PrivateView, View
from ..keys import KeyAction, KeyMap
from ..preferences import preferences
from .queries import aimed_prop, is_doctor

KEYS = KeyMap(
    "plague-doctor",
    "Plague Doctor",
    KeyAction("forward", "Forward", (pygame.K_w, pygame.K_UP)),
    KeyAction("left", "Left", (pygame.K_a,)),
    KeyAction("back", "Back", (pygame.K_s, pygame.K_DOWN)),
    KeyAction("right", "Right", (pygame.K_d,)),
    KeyAction("turn_left", "Turn left", (pygame.K_LEFT,)),
    KeyAction("turn_right", "Turn right", (pygame.K_RIGHT,)),
    KeyAction("sprint", "Sprint (hold)", (pygame.K_LSHIFT, pygame.K_RSHIFT)),
    KeyAction("primary", "Light or strike (as left click)", (pygame.K_q,)),
    KeyAction("use", "Use (as right click)", (pygame.K_r,)),
    KeyAction("pick_up", "Pick up", (pygame.K_e,)),
    KeyAction("drop", "Drop", (pygame.K_g,)),
    *(KeyAction(f"slot_{n}", f"Slot {n}", (pygame.K_0 + n,)) for n in (1, 2, 3)),
    KeyAction("map", "Map", (pygame.K_TAB, pygame.K_m)),
    KeyAction("camera", "First person, or from above", (pygame.K_c,)),
)
ACTS = {act.name.lower(): act for act in Act if act != Act.NOTHING}  # by their names in `KEYS`
BUTTONS = {pygame.BUTTON_LEFT: Act.PRIMARY, pygame.BUTTON_RIGHT: Act.USE}
HELP = (
    ("{forward} {left} {back} {right}", "Move"),
    ("{sprint}", "Sprint"),
    ("Mouse", "Look and aim"),
    ("{map}", "Map"),
    ("{camera}", "First person, or from above"),
)
SURVIVOR_HELP = (
    ("Left click", "Light or put out what is in hand"),
    ("Right click", "Use your own prop; hold at a coffin"),
    ("{pick_up}", "Pick up"),
    ("{drop}", "Drop"),
    ("{slot_1} {slot_2} {slot_3}", "Choose a slot"),
)
DOCTOR_HELP = (("Left click", "Strike"),)

_WAYS = {"right": (1, 0), "back": (0, 1), "left": (-1, 0), "forward": (0, -1)}  # as seen from above
_TURNS = {"turn_right": (1, 0), "turn_left": (-1, 0)}  # from above, these keys move too
_PATIENCE = 4  # ticks that a press waits for the aim to catch up with the pointer
_REPEAT = 10  # ticks between uses while the button is held
_DEGREES_A_POINT = 0.12  # at the middle mouse speed
_KEY_TURN = 130  # degrees a second
_LOWEST, _HIGHEST = -70, 50  # degrees of pitch


def is_open(you: PrivateView, act: Act) -> bool:
    return act.name.lower() in you["acts"]


class Look:
    """Where a person looks in the first person, in degrees. The rules know only 32 headings."""

    def __init__(self, yaw: float, pitch: float) -> None:
        self.yaw, self.pitch = yaw, pitch

    def move_mouse(self, right: float, down: float) -> None:
        speed = _DEGREES_A_POINT * 1.28 ** (preferences.mouse_speed - 5)
        self.yaw = (self.yaw + right * speed) % 360
        self.pitch = min(_HIGHEST, max(_LOWEST, self.pitch - down * speed))

    def turn_by_keys(self, held: set[int], seconds: float) -> None:
        way = KEYS.is_held("turn_right", held) - KEYS.is_held("turn_left", held)
        self.yaw = (self.yaw + way * _KEY_TURN * seconds) % 360


class Controls:
    """One person's presses, handed on one a tick."""

    def __init__(self) -> None:
        self._presses: deque[tuple[Act, int]] = deque(maxlen=4)
        self._used = -_REPEAT
        self._drift = 0.0  # degrees by which the steps so far have missed the way that was wanted
        self.refused: Act | None = None  # the last press that came to nothing

    def press(self, view: View, act: Act) -> None:
        self._presses.append((act, view["tick"]))

    def action(
        self,
        view: View,
        you: PrivateView,
        keys: set[int],
        buttons: set[int],
        degrees: float | None,
        first_person: bool,
    ) -> tuple[int, int, int, int]:
        """`degrees` is where the player aims, if anywhere. In the first person it is forward."""
        ways = _WAYS if first_person else _WAYS | _TURNS
        way = sum(
            map(Vector2, {it for name, it in ways.items() if KEYS.is_held(name, keys)}), Vector2()
        )
        turn = degrees + 90 if first_person and degrees is not None else 0
        move = self._step(way.as_polar()[1] + turn) if way else Move.STAND
        aim = Aim.AHEAD
        if degrees is not None:
            aim = Aim.HEADING + round(degrees * HEADINGS / 360) % HEADINGS
        held = {act for button, act in BUTTONS.items() if button in buttons}
        held |= {act for name, act in ACTS.items() if KEYS.is_held(name, keys)}
        act = self._pressed(view, you) or self._repeated(view, you, held)
        if act == Act.USE:
            self._used = view["tick"]
        return int(move), int(aim), int(KEYS.is_held("sprint", keys)), int(act)

    def _step(self, degrees: float) -> int:
        """The rules have 8 moves. Taking the two nearest in turn walks along any line."""
        if abs((degrees + 22.5) % 45 - 22.5) < 1:
            self._drift = 0
        eighths = round((degrees + self._drift) / 45)
        self._drift += degrees - 45 * eighths
        return Move.EAST + eighths % 8

    def _pressed(self, view: View, you: PrivateView) -> Act:
        while self._presses:
            act, tick = self._presses[0]
            if not is_open(you, act) and act < Act.DROP and view["tick"] - tick < _PATIENCE:
                break
            self._presses.popleft()
            if is_open(you, act):
                return act
            self.refused = act
        return Act.NOTHING

    def _repeated(self, view: View, you: PrivateView, held: set[Act]) -> Act:
        if is_doctor(view, you["seat"]):
            striking = Act.PRIMARY in held and is_open(you, Act.PRIMARY)
            return Act.PRIMARY if striking else Act.NOTHING
        prop = aimed_prop(view, you)
        if not (Act.USE in held and prop and is_open(you, Act.USE)):
            return Act.NOTHING
        due = prop["kind"] == "coffin" or view["tick"] - self._used >= _REPEAT
        return Act.USE if due else Act.NOTHING
