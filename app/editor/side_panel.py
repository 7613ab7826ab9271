"""Shows the fields that a game's editor asks for, in tabs."""

from collections.abc import Mapping, Sequence
from functools import partial

import pygame
from pygame import FRect

from ...core.errors import InputError
from ...render import icons
from ...render.canvas import Canvas
from ...render.level_editor import Button, Field, Number, Pick, Row, Text
from ...render.palette import MUTED
from ...render.widgets import panel
from ..widgets.controls import Menu
from ..widgets.pager import Pager
from ..widgets.textfield import TextField

_ROWS_PER_PAGE = 9
_PITCH, _LABEL_HEIGHT, _FIELD_HEIGHT, _GAP = 59, 19, 32, 6
_ARROW_WIDTH = 18


class SidePanel:
    """A widget's name is its label. A label that comes again gets a number: `Count`, `Count 2`."""

    def __init__(self, ui: Menu, box: FRect) -> None:
        self._ui, self._box = ui, box
        self._tab = ""
        self._pager = Pager(_ROWS_PER_PAGE)
        self._typed: dict[str, TextField] = {}
        self._editing: tuple[str, Number | Text] | None = None  # the field that has the keyboard

    def handle(self, event: pygame.event.Event) -> None:
        if self._box.collidepoint(self._ui.pointer) and not self._editing:
            self._pager.handle(event)

    def take_text(self, finished: bool = False) -> None:
        """Gives the game what was typed: a text at once, and a number once its field is left."""
        if self._editing is None:
            return
        name, field = self._editing
        text, finished = self._typed[name].text, finished or self._ui.focus != name
        if finished:
            self._editing = None
            self._ui.focus = None if self._ui.focus == name else self._ui.focus
        if text == _shown(field):
            return
        if isinstance(field, Text) and (field.live or finished):
            field.set(text)
        elif isinstance(field, Number) and finished:
            field.set(_number_in(text, field))

    def draw(self, canvas: Canvas, tabs: Mapping[str, Sequence[Row]]) -> None:
        panel(canvas, self._box)
        if not tabs:
            return
        inside = self._box.inflate(-20, -20)
        self._tab = self._tab if self._tab in tabs else next(iter(tabs))
        for name, box in zip(tabs, _split(inside, inside.top, 36, len(tabs)), strict=True):
            face = {"label": name, "chosen": name == self._tab and len(tabs) > 1}
            self._ui.button(canvas, f"{name} tab", box, partial(self._open, name), **face)
        labels: list[str] = []
        for line, row in enumerate(self._pager.shown(tabs[self._tab])):
            top = inside.top + 46 + _LABEL_HEIGHT + line * _PITCH
            for field, box in zip(row, _split(inside, top, _FIELD_HEIGHT, len(row)), strict=True):
                labels.append(field.label)
                count = labels.count(field.label)
                name = field.label if count == 1 else f"{field.label} {count}"
                self._draw_field(canvas, name, field, box)
        self._pager.draw(canvas, self._ui, (inside.left, inside.bottom - 34, inside.width, 34))

    def _open(self, tab: str) -> None:
        self._tab = tab
        self._pager.turn_to(0)

    def _draw_field(self, canvas: Canvas, name: str, field: Field, box: FRect) -> None:
        ui = self._ui
        if isinstance(field, Button):
            face = {"label": field.label, "enabled": field.enabled, "chosen": field.chosen}
            ui.button(canvas, name, box, field.press, size=14, **face)
            return
        canvas.text(field.label, (box.left + 2, box.top - 10), 13, MUTED, room=box.width)
        if isinstance(field, Pick):
            ui.picker(canvas, name, box, field.values, field.value, field.set)
            return
        if isinstance(field, Number):
            box.width -= _ARROW_WIDTH + 1
            self._draw_arrows(canvas, name, field, box)
        if self._editing is None or self._editing[0] != name:
            limit = field.limit if isinstance(field, Text) else 12
            self._typed[name] = TextField(_shown(field), limit, field.blank, size=15)
            if isinstance(field, Number):
                self._typed[name].select_all()
        if ui.focus == name:
            self._editing = name, field
        ui.text_field(canvas, name, box, self._typed[name], partial(self.take_text, True))

    def _draw_arrows(self, canvas: Canvas, name: str, field: Number, beside: FRect) -> None:
        box = FRect(beside.right + 1, beside.top, _ARROW_WIDTH, beside.height / 2)
        for way, sign in ((1, ">"), (-1, "<")):
            step = partial(_step, field, way)
            self._ui.button(canvas, f"{name} {sign}", box, step, label="")
            canvas.sprite(icons.chevron, box.center, 10, turn=-90 * way)
            box.y += box.height


def _step(field: Number, way: int) -> None:
    start = field.value if isinstance(field.value, int | float) else field.low - field.step
    field.set(_tidy(min(field.high, max(field.low, start + way * field.step))))


def _split(area: FRect, top: float, height: float, count: int) -> list[FRect]:
    width = (area.width + _GAP) / count
    return [FRect(area.left + n * width, top, width - _GAP, height) for n in range(count)]


def _shown(field: Number | Text) -> str:
    return "" if field.value is None else str(field.value)


def _tidy(number: float) -> float:
    number = round(number, 3)
    return int(number) if number % 1 == 0 else number


def _number_in(text: str, field: Number) -> float | None:
    if not text.strip() and field.blank:
        return None
    whole = field.step % 1 == 0
    try:
        number = float(text if whole else text.replace(",", "."))
    except ValueError:
        number = float("nan")
    if not field.low <= number <= field.high or (whole and number % 1):
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{field.label}: give {kind} from {field.low:,} to {field.high:,}.")
    return _tidy(number)
