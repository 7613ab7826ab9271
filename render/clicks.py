"""Lets through only the clicks that a person can have meant."""

from collections import deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import pygame
from pygame import Vector2

from .canvas import Canvas
from .widgets import NOWHERE, Hotspot

REACTION = 0.25  # seconds; nobody aims at a thing sooner than this after it appears
REPEAT = 0.7  # seconds; presses that are closer than this, in one place, are one run
SAME_PLACE = 24  # canvas units


class Layout(NamedTuple):
    """What can be clicked in one frame."""

    ground: Hashable  # whatever takes a click that hits no widget: a page, a card or a board
    hotspots: Sequence[Hotspot]  # later ones lie on top

    def at(self, point: Vector2) -> tuple[Hashable, str]:
        hits = (it for it in reversed(self.hotspots) if it.on_click and it.box.collidepoint(point))
        return self.ground, next((it.name for it in hits), "")


class ClickGuard:
    """Drops a press on a thing that has only just appeared there, or moved there.

    A double click, or steady clicking in one place, reaches only what its first press met.
    Widgets are told apart by name, so name a row's button after what the row holds.
    """

    def __init__(self) -> None:
        self.time = 0.0  # seconds. The owner of the loop advances it
        self._frames: deque[tuple[float, Layout]] = deque()
        self._canvas: Canvas | None = None
        self._pressed_at, self._place = 0.0, Vector2(NOWHERE)
        self._aim: object = None  # what the first press of this run met

    def note(self, canvas: Canvas, layout: Layout) -> None:
        """Call it for each frame that is drawn."""
        self._canvas = canvas
        self._frames.append((self.time, layout))
        while len(self._frames) > 1 and self._frames[1][0] <= self.time - REACTION:
            self._frames.popleft()

    def allows(self, event: pygame.event.Event) -> bool:
        if event.type != pygame.MOUSEBUTTONDOWN or self._canvas is None:
            return True
        point = self._canvas.units(event.pos)
        if self.time - self._pressed_at > REPEAT or point.distance_to(self._place) > SAME_PLACE:
            seen = [layout for time, layout in self._frames if time <= self.time - REACTION]
            self._aim = (seen[-1] if seen else self._frames[0][1]).at(point)
        self._pressed_at, self._place = self.time, point
        return self._frames[-1][1].at(point) == self._aim
