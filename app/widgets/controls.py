"""Widgets for menus: sliders, pickers and text fields, all of which a keyboard can reach."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import pygame
from pygame import FRect, Vector2

from ...render import fonts, icons, sound
from ...render.canvas import Box, Canvas
from ...render.keys import key_of
from ...render.palette import EDGE, FAINT, GOLD, INK, MUTED, RAISED, TEXT, lighter
from ...render.sound import speaker
from ...render.stage.window import place_text_input
from ...render.widgets import NOWHERE, Hotspot, Widgets
from .textfield import TextField

T = TypeVar("T")

REPEAT_DELAY, REPEAT_GAP = 0.4, 0.05  # seconds, for a key that is held
_WAYS = {
    pygame.K_UP: Vector2(0, -1),
    pygame.K_DOWN: Vector2(0, 1),
    pygame.K_LEFT: Vector2(-1, 0),
    pygame.K_RIGHT: Vector2(1, 0),
}
_REPEATING = {*_WAYS, pygame.K_BACKSPACE, pygame.K_DELETE}
_ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)


class Menu(Widgets):
    """Declare the widgets in each frame, between `begin_frame` and `end_frame`, by unique names."""

    def __init__(self) -> None:
        super().__init__()
        self.focus: str | None = None  # the name of the widget that has the keyboard
        self.dragging: str | None = None
        self.time = 0.0
        self._canvas = Canvas(pygame.Surface((1280, 720)))
        self._ringed = False  # whether the keyboard, and not the mouse, moved the focus
        self._held: tuple[pygame.event.Event, float] | None = None
        self._fields: dict[str, tuple[TextField, Callable[[], object] | None]] = {}
        self._steps: dict[str, Callable[[int], object]] = {}  # what left and right do
        self._drags: dict[str, Callable[[], object]] = {}

    @property
    def typing(self) -> bool:
        """Whether a text field has the keyboard."""
        return self.focus in self._fields

    def under(self, pixel: tuple[float, float]) -> Hotspot | None:
        """Moves the pointer to a position of an event, and returns what is there."""
        self.pointer = self._canvas.units(pixel)
        return self.under_pointer()

    def begin_frame(self, canvas: Canvas) -> None:
        self._canvas, self.hotspots = canvas, []
        self._fields, self._steps, self._drags = {}, {}, {}

    def end_frame(self, canvas: Canvas) -> None:
        spot = self.find(self.focus or "")
        if spot and self._ringed and spot.name not in self._fields:
            canvas.box(TEXT, spot.box.inflate(8, 8), 12, rim=2)
        self.draw_tip(canvas)

    def text_field(
        self,
        canvas: Canvas,
        name: str,
        box: Box,
        field: TextField,
        on_enter: Callable[[], object] | None = None,
    ) -> None:
        box = FRect(*box)
        self._fields[name] = field, on_enter
        self.area(name, box, lambda: field.point_at(self.pointer.x - box.left), drags=True)
        if self.focus != name:
            field.composing = ""
        field.draw(canvas, box, self.focus == name, self.time)
        if self.focus == name:
            place_text_input(canvas.pixels(box))

    def slider(
        self,
        canvas: Canvas,
        name: str,
        box: Box,
        value: int,
        most: int,
        on_change: Callable[[int], object],
    ) -> None:
        """Whole positions from 0 to `most`. A short scale shows a mark at each."""
        box = FRect(*box)
        track = FRect(box.left + 12, box.centery - 4, box.width - 24, 8)

        def move(to: int) -> None:
            if (to := min(most, max(0, to))) != value:
                on_change(to)

        def drag() -> None:
            move(round(most * (self.pointer.x - track.left) / track.width))

        self._drags[name], self._steps[name] = drag, lambda by: move(value + by)
        lit = self.area(name, box, drag, drags=True) or self.dragging == name
        canvas.bar(track, value / max(1, most), GOLD)
        for mark in range(most + 1) if 0 < most <= 10 else ():
            canvas.circle(MUTED, (track.left + track.width * mark / most, track.bottom + 9), 1.5)
        knob = track.left + track.width * value / max(1, most), track.centery
        canvas.circle(INK, knob, 12)
        canvas.circle(lighter(GOLD, 0.4) if lit else GOLD, knob, 10)

    def picker(
        self,
        canvas: Canvas,
        name: str,
        box: Box,
        options: Sequence[tuple[T, str]],
        value: T,
        on_change: Callable[[T], object],
    ) -> None:
        """One of `options`, each a value and its label. The arrows are `NAME <` and `NAME >`."""
        box, values = FRect(*box), [option for option, _ in options]
        at = values.index(value) if value in values else 0

        def step(by: int) -> None:
            on_change(values[(at + by) % len(values)])

        several, side = len(values) > 1, box.height
        self._steps[name] = step
        self.area(name, box, partial(step, 1), enabled=several)
        canvas.box(INK, box, 8)
        size, room = 18 if side > 34 else 15, box.width - 2 * side - 8
        canvas.text(options[at][1], box.center, size, anchor="center", room=room)
        for by, sign, left in ((-1, "<", box.left), (1, ">", box.right - side)):
            end = FRect(left, box.top, side, side)
            self.button(canvas, f"{name} {sign}", end, partial(step, by), label="", enabled=several)
            canvas.sprite(icons.chevron, end.center, 18, TEXT if several else FAINT, flip=by < 0)

    def switch(
        self, canvas: Canvas, name: str, box: Box, on: bool, on_change: Callable[[bool], object]
    ) -> None:
        box = FRect(*box)
        self.area(name, box, lambda: on_change(not on))
        pill = FRect(box.left + 4, box.centery - 15, 58, 30)
        canvas.box(GOLD if on else RAISED, pill, 15)
        canvas.box(GOLD if on else EDGE, pill, 15, rim=1)
        canvas.circle(INK if on else MUTED, (pill.centerx + (14 if on else -14), pill.centery), 11)
        canvas.text("On" if on else "Off", (pill.right + 14, pill.centery), fonts.BODY + 2)

    def advance(self, seconds: float) -> None:
        self.time += seconds
        if self._held and self.time >= self._held[1]:
            event = self._held[0]
            self._held = event, self.time + REPEAT_GAP
            self._on_key(event)

    def release(self) -> None:
        """Forgets what is held down, for when its release will be heard elsewhere."""
        self._held = self.dragging = None

    def handle(self, event: pygame.event.Event) -> bool:
        """Returns whether a widget took the event."""
        field = self._fields.get(self.focus or "", (None,))[0]
        if hasattr(event, "pos"):
            self.pointer = self._canvas.units(event.pos)
        if event.type == pygame.KEYDOWN:
            self._held = (event, self.time + REPEAT_DELAY) if event.key in _REPEATING else None
            return self._on_key(event)
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._on_press(event.button)
        if event.type == pygame.MOUSEMOTION and self.dragging in self._drags:
            self._drags[self.dragging]()
        elif event.type == pygame.TEXTINPUT and field:
            field.insert(event.text)
        elif event.type == pygame.TEXTEDITING and field:
            field.composing = event.text
        else:
            if event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP, pygame.WINDOWFOCUSLOST):
                self.release()
            elif event.type == pygame.WINDOWLEAVE and not self.dragging:
                self.pointer = Vector2(NOWHERE)
            return False
        return True

    def _on_press(self, button: int) -> bool:
        spot = self.under_pointer()
        name = spot.name if spot else ""
        if button == pygame.BUTTON_RIGHT and name in self._fields:
            self.focus = name
            self._fields[name][0].paste()
            return True
        if button != pygame.BUTTON_LEFT:
            return False
        self._ringed, self.focus = False, name if name in self._fields else None
        self.dragging = name if name in self._drags else None
        return self._activate(spot)

    def _on_key(self, event: pygame.event.Event) -> bool:
        key, spot = key_of(event), self.find(self.focus or "")
        name = spot.name if spot else ""
        field, on_enter = self._fields.get(name, (None, None))
        if field and field.on_key(event):
            return True
        if key == pygame.K_TAB:
            self._cycle(-1 if getattr(event, "mod", 0) & pygame.KMOD_SHIFT else 1)
        elif key in _ENTER and field:
            (on_enter or partial(self._cycle, 1))()
        elif key in _WAYS and _WAYS[key].x and name in self._steps:
            self._steps[name](int(_WAYS[key].x))
        elif key in (*_ENTER, pygame.K_SPACE) and spot and name not in self._steps:
            self._activate(spot)
        elif hot := self.with_key(pygame.K_RETURN if key in _ENTER else key):
            self._activate(hot)
        elif key in _WAYS:
            self._move(spot, _WAYS[key])
        else:
            return False
        return True

    def _activate(self, spot: Hotspot | None) -> bool:
        if spot is None or spot.on_click is None:
            return False
        speaker.play(sound.CLICK if spot.enabled else sound.REFUSE)
        if spot.enabled:
            spot.on_click()
        return True

    def _stops(self) -> list[Hotspot]:
        """Where the focus can rest: a picker is one stop, arrows and all."""
        return [s for s in self.hotspots if s.on_click and s.enabled and s.name[-1] not in "<>"]

    def _cycle(self, by: int) -> None:
        if names := [spot.name for spot in self._stops()]:
            at = names.index(self.focus) + by if self.focus in names else min(0, by)
            self._focus_on(names[at % len(names)])

    def _move(self, start: Hotspot | None, way: Vector2) -> None:
        """To the nearest stop that lies that way. One in line counts as nearer."""
        if start is None:
            self._cycle(1)
            return
        costs = {}
        for spot in self._stops():
            gap = Vector2(spot.box.center) - start.box.center
            reach = (Vector2(spot.box.size) + start.box.size) / 2
            aside = abs(gap.cross(way)) - (reach.y if way.x else reach.x)
            if gap.dot(way) >= 0.9 * (reach.x if way.x else reach.y):
                costs[spot.name] = gap.dot(way) + 3 * max(0, aside) + abs(gap.cross(way)) / 100
        if costs:
            self._focus_on(min(costs, key=costs.__getitem__))

    def _focus_on(self, name: str) -> None:
        self.focus, self._ringed = name, True
        if name in self._fields:
            self._fields[name][0].select_all()
