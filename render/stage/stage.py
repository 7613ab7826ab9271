"""Runs a scene: its clock, input and overlays. The caller owns the window and the loop."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import pygame

from .. import fonts, sound
from ..canvas import HEIGHT, WIDTH, Canvas
from ..clicks import Layout
from ..keys import STAGE_KEYS, key_of
from ..palette import GOLD
from ..scene import Action, Chances, Preview, Result, Scene
from ..sound import MAX_VOLUME, speaker
from ..widgets import NOWHERE, Hotspot, Widgets
from .corner import Corner
from .overlays import Choice, draw_help, draw_result

ONLOOKER_SPEEDS = (1, 2, 4, 8)
MOST_LAG = 0.1  # seconds; after a slow frame the game catches up by at most this
HURRY = 4  # how much faster a turn is shown when the next move is already queued
RESULT_DELAY = 0.5  # seconds, so that the last blow is seen before the card covers it


class Move(NamedTuple):
    action: Action
    ticks: int  # for `Match.ticks`


def scene_class(render_package: str) -> type[Scene[Any]]:
    """The `Scene` subclass of a game, given its `render_package`."""
    return importlib.import_module(f"{render_package}.scene").SCENE


class Stage:
    """Each frame: `handle` the events, `advance`, `poll` for moves, `show` new views, `draw`.

    A stage runs a scene and owns no window, so a program with a loop of its own can use one.
    `Screen` and `HumanAgent` do.

    Args:
        render_package: The dotted name of the package that has the game's `scene.py`.
        seats: Those played from this keyboard. With none, the person only watches.
        preview: Answers `Scene.ask`, as `Match.preview` does.
        audible: Whether sounds are played.
        shared_clock: Whether others play too, as over a network. Then there is no pause or speed.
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
        self.kind = scene_class(render_package)
        self.seats, self.preview = tuple(seats), preview
        self.audible, self.shared_clock = audible, shared_clock
        self.paused = False
        self.speed: float = 1
        self.helping = False
        self.buttons = True  # whether the corner has its buttons
        self.on_menu: Callable[[], object] | None = None  # its button takes the volume's place
        self.own_controls: Sequence[tuple[str, str]] = ()  # for the help, in place of the usual
        self.on_advice: Callable[[], object] | None = None  # gives the advice key and button
        self.undo: Callable[[int], object] | None = None  # takes back steps, and shows the view
        self.guided = False  # whether new scenes show their guide, if they have one
        self.assisted = False  # whether an agent helped, so that the result has no stars
        self.chances: Chances | None = None  # drawn as a heat map
        self.choices: Sequence[Choice] = ()  # buttons on the result card
        self.result_rows: Sequence[tuple[str, str]] = ()  # a table on the result card
        self.since_end = 0.0  # seconds since the last move of a finished game played out
        self.ui = Widgets()
        self._scene: Scene[Any] | None = None
        self._canvas = Canvas(pygame.Surface((WIDTH, HEIGHT)))  # the last one drawn on
        self._elapsed = self._duration = 0.0
        self._finger_down = False

    @property
    def started(self) -> bool:
        return self._scene is not None

    @property
    def scene(self) -> Scene[Any]:
        if self._scene is None:
            raise RuntimeError("The stage has no view yet: call show(view) first.")
        return self._scene

    @property
    def result(self) -> Result | None:
        """How the game ended. If there are `choices`, there is a card even with no result."""
        result = self.scene.result() or (Result("Game over") if self.choices else None)
        return result._replace(stars=0) if result and result.stars and self.assisted else result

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

    @property
    def captures_mouse(self) -> bool:
        """Whether the window should hide the pointer and hold it, for looking about."""
        return self.started and self._live and not self.halted and self.scene.captures_mouse

    @property
    def takes_text(self) -> bool:
        """Whether the window should turn text input on. An input method then swallows keys."""
        return self.kind.on_text is not Scene.on_text

    @property
    def layout(self) -> Layout:
        """What could be clicked when it was last drawn."""
        if self.helping or self.captures_mouse:
            return Layout("help" if self.helping else "board", ())
        if self.result:
            return Layout("result", self.ui.hotspots, interrupts=True)
        return Layout("board", [*self.scene.ui.hotspots, *self.ui.hotspots])

    @property
    def can_watch_on(self) -> bool:
        """Whether the people here are out of a game that goes on. See `watch_on`."""
        return self.started and self.scene.can_watch_on

    def watch_on(self) -> None:
        """Removes the result card until the whole game is over."""
        self.scene.watching_on = True
        self.choices, self.since_end = (), 0.0

    def clear(self) -> None:
        """Makes the next view the first of a new scene."""
        self._scene = None

    def show(
        self, view: Mapping[str, Any], cut: bool = False, seconds: float | None = None
    ) -> None:
        """Moves on to `view`. With `cut`, as after a seek, it starts afresh from there.

        With `seconds` the change takes that long, whatever the views' own ticks say.
        """
        scene = self._scene
        if scene and not (cut or seconds) and (view is scene.view or view == scene.view):
            return
        if scene is None or cut or not scene.continues(view):
            guide = {"guided": True} if self.guided else {}
            self._scene = self.kind(view, self.seats, self.preview, **guide)
            self._scene.ui.pointer = self.ui.pointer.copy()
            if scene is not None:
                self._scene.inherit(scene)
            self._elapsed = self._duration = self.since_end = 0.0
            return
        before, was_over = scene.view, scene.result()
        duration = seconds or scene.duration(before, view)
        if duration > 0:  # an order takes no time, so what is moving keeps moving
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
        scene.undo, scene.ui.touching = self.undo, self.ui.touching
        canvas.clear()
        with canvas.clipped((0, 0, WIDTH, HEIGHT)):
            scene.draw(canvas)
            if self.chances is not None and not self.result:
                scene.draw_chances(canvas, self.chances)
        result, tips = self.result, self._finger_down or not self.ui.touching
        if self.helping:
            draw_help(canvas, scene, self._controls())
        elif result and (seconds := self.since_end - RESULT_DELAY) >= 0:
            draw_result(canvas, self.ui, result, self.choices, seconds, self.result_rows)
        elif tips:
            scene.ui.draw_tip(canvas)
        if self.buttons:
            self._draw_buttons(canvas)
            if tips:
                self.ui.draw_tip(canvas)

    def handle(self, event: pygame.event.Event) -> bool:
        """Takes an event whose position is in pixels of the surface last drawn on.

        Returns False for a key that means nothing here, such as Escape with nothing to cancel.
        """
        scene = self.scene
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._move_pointer(event)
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
    def _watching(self) -> bool:
        return not self.seats or self.scene.watching_on

    @property
    def _pausable(self) -> bool:
        return not self.shared_clock and (self.kind.real_time or self._watching)

    @property
    def _speeds(self) -> Sequence[int]:
        if not self._pausable:
            return (1,)
        return ONLOOKER_SPEEDS if self._watching else self.kind.speeds

    @property
    def _corner(self) -> Corner:
        return Corner(
            help=self._open_help,
            volume=self._next_volume,
            menu=self.on_menu,
            speed=self._next_speed if len(self._speeds) > 1 else None,
            pause=self._toggle_pause if self._pausable else None,
            advice=None if self._watching or self.result else self.on_advice,
        )

    def _move_pointer(self, event: pygame.event.Event) -> None:
        scene, touching = self.scene, bool(getattr(event, "touch", False))
        self.ui.touching = scene.ui.touching = touching
        self._finger_down = touching and event.type != pygame.MOUSEBUTTONUP
        if self.captures_mouse and not touching:
            self.ui.pointer = pygame.Vector2(NOWHERE)  # so that a click reaches no button
            if event.type == pygame.MOUSEMOTION:
                scene.on_look(*getattr(event, "rel", (0, 0)))
        else:
            self.ui.pointer = self._canvas.units(event.pos)
        scene.ui.pointer = self.ui.pointer.copy()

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
        scene, action = self.scene, STAGE_KEYS.action(key)
        if self.helping:
            self.helping = False
            if action in ("help", "pause") or key in (pygame.K_ESCAPE, pygame.K_RETURN):
                return True  # these only close the card; any other key also acts
        if self._live and (scene.on_key(key) or self._activate(scene.ui.with_key(key))):
            return True
        if action in ("quieter", "louder"):
            self._set_volume(speaker.volume + (1 if action == "louder" else -1))
            return True
        if self.buttons and action and (click := getattr(self._corner, action)):
            scene.play(sound.CLICK)
            click()
            return True
        return self._activate(
            self.ui.with_key(pygame.K_RETURN if key == pygame.K_KP_ENTER else key)
        )

    def _activate(self, spot: Hotspot | None) -> bool:
        if spot is None or spot.on_click is None:
            return False
        self.scene.play(sound.CLICK if spot.enabled else sound.REFUSE)
        if spot.enabled:
            spot.on_click()
        return True

    def _set_volume(self, volume: int) -> None:
        speaker.volume = min(MAX_VOLUME, max(0, volume))
        self.scene.play(sound.COIN)

    def _next_volume(self) -> None:
        self._set_volume(0 if speaker.volume == MAX_VOLUME else speaker.volume + 2)

    def _next_speed(self) -> None:
        self.speed = next((speed for speed in self._speeds if speed > self.speed), 1)

    def _open_help(self) -> None:
        self.helping = True

    def _toggle_pause(self) -> None:
        self.paused = not self.paused

    def _controls(self) -> list[tuple[str, str]]:
        scene = self.scene
        if self.ui.touching:
            return [] if self._watching else list(scene.touch_controls)
        if self.own_controls:
            return list(self.own_controls)
        rows = [] if self._watching else scene.controls
        rows = [row for row in rows if self.undo or "{undo}" not in row[0]]
        return [(scene.keys.fill(keys), does) for keys, does in rows] + self._corner.help_rows()

    def _draw_buttons(self, canvas: Canvas) -> None:
        self._corner.draw(canvas, self.ui, self.speed, self.paused)
        if self.paused and self._live:
            canvas.text("Paused", (640, 96), fonts.HEADING + 6, GOLD, "center", outline=True)
            how = "Tap the gold button above" if self.ui.touching else "Press {pause}"
            words = STAGE_KEYS.fill(f"{how} to go on")
            canvas.text(words, (640, 124), anchor="center", outline=True)
