"""A scene with its clock, input and overlays. Its holder owns the window and the loop."""

import importlib
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame
from pygame import FRect

from . import fonts, icons, sound
from .canvas import Canvas
from .overlays import Choice, draw_help, draw_result
from .palette import GOLD, INK, TEXT
from .scene import CORNER, Action, Preview, Result, Scene, View
from .sound import MAX_VOLUME, speaker
from .widgets import NOWHERE, Hotspot, Widgets

ONLOOKER_SPEEDS = (1, 2, 4, 8)
MOST_LAG = 0.1  # seconds that a slow frame may make up afterwards
HURRY = 4  # how much faster a turn plays out when the next is already ordered
RESULT_DELAY = 0.5  # seconds, so that the last blow is seen before the card covers it


class Move(NamedTuple):
    action: Action
    ticks: int  # for `Match.ticks`


class Stage:
    """Each frame: `handle` the events, `advance`, `poll` for moves, `show` new views, `draw`.

    `seats` are played from this keyboard. With `shared_clock`, as over a network, nothing here
    pauses or hurries the game.
    """

    def __init__(
        self,
        render_package: str,
        seats: Sequence[int] = (),
        preview: Preview | None = None,
        *,
        audible: bool = True,
        shared_clock: bool = False,
    ) -> None:
        self.kind: type[Scene] = importlib.import_module(f"{render_package}.scene").SCENE
        self.seats, self.preview = tuple(seats), preview
        self.audible, self.shared_clock = audible, shared_clock
        self.paused = False
        self.speed: float = 1
        self.helping = False
        self.buttons = True  # whether the corner has its buttons
        self.on_menu: Callable[[], object] | None = None  # its button takes the volume's place
        self.own_controls: Sequence[tuple[str, str]] = ()  # for the help, in place of the usual
        self.choices: Sequence[Choice] = ()
        self.since_end = 0.0  # seconds since the last move of a finished game played out
        self.ui = Widgets()
        self._scene: Scene | None = None
        self._canvas = Canvas(pygame.Surface((1280, 720)))  # the last one drawn on
        self._elapsed = self._duration = 0.0

    @property
    def started(self) -> bool:
        return self._scene is not None

    @property
    def scene(self) -> Scene:
        if self._scene is None:
            raise RuntimeError("The stage has no view yet: call show(view) first.")
        return self._scene

    @property
    def result(self) -> Result | None:
        """How the game ended. Buttons on offer get a card even if the scene has no result."""
        return self.scene.result() or (Result("Game over") if self.choices else None)

    @property
    def halted(self) -> bool:
        return (self.paused or self.helping) and not self.shared_clock

    @property
    def remaining(self) -> float:
        """The seconds, at normal speed, until the picture has caught up with the last view."""
        left = self._duration - self._elapsed
        return left if left > 1e-9 else 0.0

    @property
    def due(self) -> bool:
        """Whether it is time for the next view."""
        if self.scene.instant_orders and any(self.scene.orders.values()):
            return True
        return not self.remaining and not self.halted

    def clear(self) -> None:
        """Makes the next view the first of a new scene."""
        self._scene = None

    def show(self, view: View, cut: bool = False, seconds: float | None = None) -> None:
        """Moves on to `view`. With `cut`, as after a seek, it starts afresh from there.

        With `seconds` the change takes that long, whatever the views' own ticks say.
        """
        scene = self._scene
        if scene and not (cut or seconds) and (view is scene.view or view == scene.view):
            return
        if scene is None or cut or not scene.continues(view):
            self._scene = self.kind(view, self.seats, self.preview)
            self._scene.ui.pointer = self.ui.pointer.copy()
            self._elapsed = self._duration = self.since_end = 0.0
            return
        before, was_over = scene.view, scene.result()
        duration = seconds or scene.duration(before, view)
        if duration > 0:  # an order leaves the clock, and so the motion, as it was
            lag = max(0.0, self._elapsed - self._duration) if scene.real_time else 0.0
            self._elapsed, self._duration = min(lag, MOST_LAG * self.speed), duration
            scene.previous, scene.blend = before, min(1.0, self._elapsed / duration)
        scene.view = view
        scene.changed(before, view)
        if not was_over and (result := scene.result()):
            scene.play(sound.LOSE if result.won is False else sound.WIN)

    def advance(self, seconds: float) -> None:
        """Lets real time pass, and plays the sounds that are waiting."""
        scene = self.scene
        over = self.result is not None
        scene.paused = self.halted and not over
        scene.time += seconds
        scene.effects.advance(seconds * (1 if scene.paused else min(self.speed, 2)))
        if over:
            self.since_end += max(0.0, seconds - self.remaining)
        if not scene.paused:
            hurried = not scene.real_time and any(scene.orders.values())
            self._elapsed += seconds * self.speed * (HURRY if hurried else 1)
        scene.blend = self._elapsed / self._duration if self.remaining else 1.0
        for waiting in scene.sounds if self.audible else ():
            speaker.play(waiting)
        scene.sounds.clear()

    def poll(self, seat: int) -> Move | None:
        """What `seat` does now, or None if the game should not step yet."""
        scene = self.scene
        orders = scene.orders[seat]
        if orders and scene.instant_orders:
            return Move(orders.popleft(), 0)
        if self.remaining or self.halted:
            return None
        action = orders.popleft() if orders else scene.steer(seat)
        return None if action is None else Move(action, 1)

    def draw(self, surface: pygame.Surface) -> None:
        scene, canvas = self.scene, Canvas(surface)
        self._canvas = canvas
        scene.ui.hotspots, self.ui.hotspots = [], []
        canvas.clear()
        with canvas.clipped((0, 0, 1280, 720)):
            scene.draw(canvas)
        result = self.result
        if self.helping:
            draw_help(canvas, scene, self.own_controls or self._controls())
        elif result and self.since_end >= RESULT_DELAY:
            draw_result(canvas, self.ui, result, self.choices, self.since_end - RESULT_DELAY)
        else:
            scene.ui.draw_tip(canvas)
        if self.buttons:
            self._draw_buttons(canvas)
            self.ui.draw_tip(canvas)

    def handle(self, event: pygame.event.Event) -> bool:
        """Takes an event whose position is in pixels of the surface last drawn on.

        Returns False for a key that means nothing here, such as Escape with nothing to cancel.
        """
        scene = self.scene
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.ui.pointer = self._canvas.units(event.pos)
            scene.ui.pointer = self.ui.pointer.copy()
        if event.type == pygame.KEYDOWN:
            scene.held.add(key_of(event, scene.keys_by_place))
            return self._on_key(key_of(event, scene.keys_by_place))
        if event.type == pygame.KEYUP:
            scene.held.discard(key_of(event, scene.keys_by_place))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT:
            self._on_press(event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button <= pygame.BUTTON_RIGHT:
            scene.held_buttons.discard(event.button)
            scene.on_release(event.button)
        elif event.type == pygame.MOUSEWHEEL and self._live:
            scene.on_scroll(event.y)
        elif event.type == pygame.TEXTINPUT and self._live:
            scene.on_text(event.text)
        elif event.type == pygame.WINDOWLEAVE:
            self.ui.pointer, scene.ui.pointer = pygame.Vector2(NOWHERE), pygame.Vector2(NOWHERE)
        elif event.type == pygame.WINDOWFOCUSLOST:
            scene.held.clear()
            scene.held_buttons.clear()
        return True

    @property
    def _live(self) -> bool:
        """Whether input reaches the scene."""
        return not self.helping and self.result is None

    @property
    def _pausable(self) -> bool:
        return not self.shared_clock and (self.kind.real_time or not self.seats)

    @property
    def _speeds(self) -> Sequence[int]:
        if not self._pausable:
            return (1,)
        return self.kind.speeds if self.seats else ONLOOKER_SPEEDS

    def _on_press(self, button: int) -> None:
        scene, left = self.scene, button == pygame.BUTTON_LEFT
        if self.helping:
            self.helping = False
        elif left and self._activate(self.ui.under_pointer()):
            return
        elif self._live and not (left and self._activate(scene.ui.under_pointer())):
            scene.held_buttons.add(button)
            scene.on_press(button)

    def _on_key(self, key: int) -> bool:
        if self.helping:
            self.helping = False
            if key in _ONLY_CLOSE_HELP:
                return True
        scene = self.scene
        if self._live and (scene.on_key(key) or self._activate(scene.ui.with_key(key))):
            return True
        if key in (pygame.K_MINUS, pygame.K_KP_MINUS):
            self._turn_volume(max(0, speaker.volume - 1))
        elif key in (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS):
            self._turn_volume(min(MAX_VOLUME, speaker.volume + 1))
        else:
            return self._activate(self.ui.with_key(_SAME_AS.get(key, key)))
        return True

    def _activate(self, spot: Hotspot | None) -> bool:
        if spot is None or spot.on_click is None:
            return False
        self.scene.play(sound.CLICK if spot.enabled else sound.REFUSE)
        if spot.enabled:
            spot.on_click()
        return True

    def _turn_volume(self, volume: int) -> None:
        speaker.volume = volume
        self.scene.play(sound.COIN)

    def _next_speed(self) -> None:
        self.speed = next((speed for speed in self._speeds if speed > self.speed), 1)

    def _controls(self) -> list[tuple[str, str]]:
        rows = list(self.scene.controls) if self.seats else []
        if self._pausable:
            rows.append(("Space", "Pause"))
        if len(self._speeds) > 1:
            rows.append(("F", "Change speed"))
        if self.on_menu:
            rows.append(("Esc", "Menu"))
        return [*rows, ("- +", "Volume"), ("F1", "This help")]

    def _draw_buttons(self, canvas: Canvas) -> None:
        boxes = (FRect(CORNER.right - 42 - 47 * n, CORNER.top + 2, 42, 36) for n in range(4))
        button, volume = self.ui.button, speaker.volume

        def helped() -> None:
            self.helping = True

        def paused() -> None:
            self.paused = not self.paused

        def louder() -> None:
            self._turn_volume(0 if volume == MAX_VOLUME else min(MAX_VOLUME, volume + 2))

        if self.on_menu:
            button(canvas, "Menu", box := next(boxes), self.on_menu, label="", tip="Menu (Esc)")
            canvas.sprite(icons.menu, box.center, 20)
        else:
            tip = f"Volume {volume} of {MAX_VOLUME} (- and +)"
            button(canvas, "Volume", box := next(boxes), louder, label="", tip=tip)
            canvas.sprite(icons.speaker, box.center, 20, (volume + 4) // 5)
        button(canvas, "Help", next(boxes), helped, label="?", key=pygame.K_F1, tip="Help (F1)")
        if len(self._speeds) > 1:
            box, fast = next(boxes), self.speed > 1
            face = {"label": f"{self.speed}×", "tip": "Speed (F)", "primary": fast}
            button(canvas, "Speed", box, self._next_speed, key=pygame.K_f, **face)
        if self._pausable:
            face = {"label": "", "tip": "Pause (Space)", "primary": self.paused}
            button(canvas, "Pause", box := next(boxes), paused, key=pygame.K_SPACE, **face)
            icon, colour = (icons.play, INK) if self.paused else (icons.pause, TEXT)
            canvas.sprite(icon, box.center, 18, colour)
        if self.paused and self._live:
            canvas.text("Paused", (640, 96), fonts.HEADING + 6, GOLD, "center", outline=True)
            canvas.text("Press Space to go on", (640, 124), anchor="center", outline=True)


_SAME_AS = {pygame.K_p: pygame.K_SPACE, pygame.K_h: pygame.K_F1, pygame.K_KP_ENTER: pygame.K_RETURN}
_ONLY_CLOSE_HELP = {pygame.K_F1, pygame.K_h, pygame.K_ESCAPE, pygame.K_SPACE, pygame.K_RETURN}


def key_of(event: pygame.event.Event, by_place: bool = False) -> int:
    """In a layout with no Latin letters, a letter key always goes by its place on the keyboard."""
    scancode = getattr(event, "scancode", 0)
    letter, digit = scancode - pygame.KSCAN_A, scancode - pygame.KSCAN_1
    if 0 <= letter < 26 and (by_place or event.key > 127):
        return pygame.K_a + letter
    if 0 <= digit < 10 and by_place and event.key != pygame.K_MINUS:
        return pygame.K_0 + (digit + 1) % 10
    return event.key
