"""Lets through only the clicks that a person can have meant."""

from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from pygame import MOUSEBUTTONDOWN, MOUSEBUTTONUP, MOUSEMOTION, Vector2
from pygame.event import Event

from .canvas import Canvas
from .widgets import NOWHERE, Hotspot

REACTION = 0.25  # seconds; nobody aims at a thing sooner than this after it appears
REPEAT = 0.7  # seconds; presses that are closer than this, in one place, are one run
SAME_PLACE = 24  # canvas units
CALM = 1.0  # seconds with no press, before a card that interrupts play takes one
HOLD = 0.4  # seconds; a finger that stays this long is reading a tip


class Layout(NamedTuple):
    """What can be clicked in one frame."""

    ground: Hashable  # whatever takes a click that hits no widget: a page, a card or a board
    hotspots: Sequence[Hotspot]  # later ones lie on top
    interrupts: bool = False  # whether it comes unasked, while the person may be clicking away

    def widget_at(self, point: Vector2) -> Hotspot | None:
        hits = (it for it in reversed(self.hotspots) if it.on_click and it.box.collidepoint(point))
        return next(hits, None)

    def target_at(self, point: Vector2) -> Hashable:
        widget = self.widget_at(point)
        return self.ground, widget and widget.name


class ClickGuard:
    """Drops a press on a thing that has only just appeared there, or moved there.

    A double click, or steady clicking in one place, reaches only what its first press met.
    Widgets are told apart by name, so name a row's button after what the row holds.
    A finger presses a button when it lifts, and only if it was not held there to read a tip.
    """

    def __init__(self) -> None:
        self.time = 0.0  # seconds. The owner of the loop advances it
        self.touching = False  # whether the last press was a finger's
        self.layout = Layout(None, ())
        self._frames: deque[tuple[float, Layout]] = deque()
        self._canvas: Canvas | None = None
        self._pressed_at, self._place = -CALM, Vector2(NOWHERE)
        self._aim: Hashable = None  # what the first press of this run met
        self._held = False  # whether a finger's press waits for it to lift

    def note(self, canvas: Canvas, layout: Layout) -> None:
        """Call it for each frame that is drawn."""
        self._canvas, self.layout = canvas, layout
        self._frames.append((self.time, layout))
        self._forget_old_frames()

    def meant(self, event: Event) -> list[Event]:
        """The events to act on, in the place of `event`."""
        if self._canvas is None or event.type not in (MOUSEBUTTONDOWN, MOUSEBUTTONUP):
            return [event]
        point = self._canvas.units(event.pos)
        if event.type == MOUSEBUTTONDOWN:
            return self._press(event, point)
        tapped, self._held = self._held and self.time - self._pressed_at < HOLD, False
        if tapped and self.layout.target_at(point) == self._aim:
            return [Event(MOUSEBUTTONDOWN, event.dict), event]
        return [event]

    def _press(self, event: Event, point: Vector2) -> list[Event]:
        pause, near = self.time - self._pressed_at, point.distance_to(self._place) <= SAME_PLACE
        if not (pause < CALM if self.layout.interrupts else near and pause < REPEAT):
            self._forget_old_frames()
            self._aim = self._frames[0][1].target_at(point)
        self._pressed_at, self._place, self._held = self.time, point, False
        self.touching = bool(getattr(event, "touch", False))
        if self.layout.target_at(point) != self._aim:
            return []
        widget = self.layout.widget_at(point)
        if self.touching and widget and not widget.drags:
            self._held = True
            return [Event(MOUSEMOTION, pos=event.pos, touch=True)]
        return [event]

    def _forget_old_frames(self) -> None:
        """Leaves first the frame that a person who presses now has reacted to."""
        while len(self._frames) > 1 and self._frames[1][0] <= self.time - REACTION:
            self._frames.popleft()
