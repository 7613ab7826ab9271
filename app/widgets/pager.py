"""Shows a long list one page at a time."""

from collections.abc import Sequence
from typing import TypeVar

import pygame

from ...render.canvas import Box, Canvas
from .controls import Menu

T = TypeVar("T")


class Pager:
    def __init__(self, per_page: int) -> None:
        self.per_page, self.page, self._count = per_page, 0, 1

    def shown(self, items: Sequence[T]) -> Sequence[T]:
        """The items on the current page."""
        self._count = max(1, -(-len(items) // self.per_page))
        self.turn_to(self.page)
        return items[self.page * self.per_page :][: self.per_page]

    def turn_to(self, page: int) -> None:
        self.page = min(self._count - 1, max(0, page))

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self.turn_to(self.page - event.y)

    def draw(self, canvas: Canvas, ui: Menu, box: Box) -> None:
        """The widget that turns the pages, if there is more than one."""
        if self._count > 1:
            pages = [(n, f"Page {n + 1} of {self._count}") for n in range(self._count)]
            ui.picker(canvas, "Page", box, pages, self.page, self.turn_to)
