"""Draws what an agent observes: its picture, or one named part of its vector."""

import math

import numpy as np
import pygame
from pygame import FRect

from ...core.observe.layout import Part
from ...render.canvas import Canvas
from ...render.palette import BLUE, GOLD, INK, MUTED, RAISED
from ..widgets.controls import Menu

_ROW = 17  # of a named number
_LEAST_COLUMN = 136
_NAME_WIDTH = 110  # beside a table
_LABELLED = 70  # a narrower plane has its name only in a tooltip


def draw_picture(canvas: Canvas, pixels: np.ndarray, area: FRect) -> FRect:
    """Draws uint8 (height, width, 3) as large as fits, with sharp pixels. Returns where."""
    height, width = pixels.shape[:2]
    scale = min(area.width / width, area.height / height)
    box = FRect(0, 0, width * scale, height * scale).move_to(center=area.center)
    _stretch(canvas, pixels, box)
    return box


def _stretch(canvas: Canvas, pixels: np.ndarray, box: FRect) -> None:
    target = canvas.pixels(box)
    picture = pygame.surfarray.make_surface(pixels.swapaxes(0, 1))
    canvas.surface.blit(pygame.transform.scale(picture, target.size), target)


def draw_part(canvas: Canvas, ui: Menu, part: Part, values: np.ndarray, area: FRect) -> None:
    """`values` has the part's shape, and lies from -1 to 1. Gold is above 0, and blue below."""
    if values.ndim >= 3:
        _draw_planes(canvas, ui, part, values.reshape(-1, *values.shape[-2:]), area)
    elif values.ndim == 1 and len(values) <= _numbers_that_fit(area):
        _draw_numbers(canvas, part, values, area)
    else:
        _draw_table(canvas, ui, part, values, area)


def _colours(values: np.ndarray) -> np.ndarray:
    """The square root keeps small values visible."""
    strength = np.sqrt(np.minimum(1, np.abs(values)))[..., None]
    full = np.where(values[..., None] < 0, BLUE, GOLD)
    return (np.array(INK) + (full - np.array(INK)) * strength).astype(np.uint8)


def _name(part: Part, axis: int, index: int) -> str:
    names = part.axes[axis]
    return names[index].replace("_", " ") if index < len(names) else str(index)


def _cell_under(ui: Menu, box: FRect, values: np.ndarray) -> tuple[int, int] | None:
    """The row and the column under the pointer."""
    if not box.collidepoint(ui.pointer):
        return None
    row = int((ui.pointer.y - box.top) / box.height * values.shape[0])
    column = int((ui.pointer.x - box.left) / box.width * values.shape[1])
    return min(row, values.shape[0] - 1), min(column, values.shape[1] - 1)


def _draw_planes(canvas: Canvas, ui: Menu, part: Part, planes: np.ndarray, area: FRect) -> None:
    count, height, width = planes.shape

    def scale(columns: int) -> float:
        return min(area.width / columns / width, area.height / -(-count // columns) / height / 1.2)

    columns = max(range(1, count + 1), key=scale)
    across, down = area.width / columns, area.height / -(-count // columns)
    labelled = across >= _LABELLED and down >= _LABELLED * 0.7
    for index, plane in enumerate(planes):
        row, column = divmod(index, columns)
        cell = FRect(area.left + column * across, area.top + row * down, across - 3, down - 3)
        name = _name(part, 0, index) if len(part.shape) == 3 else str(index)
        if labelled:
            canvas.text(name, (cell.centerx, cell.top + 7), 12, MUTED, "center", room=cell.width)
            cell = FRect(cell.left, cell.top + 15, cell.width, cell.height - 15)
        box = draw_picture(canvas, _colours(plane), cell)
        if at := _cell_under(ui, box, plane):
            ui.area(f"Plane {index}", box, tip=f"{name}\nx {at[1]}, y {at[0]}: {plane[at]:.2f}")


def _numbers_that_fit(area: FRect) -> int:
    return int(area.width // _LEAST_COLUMN) * int(area.height // _ROW)


def _draw_numbers(canvas: Canvas, part: Part, values: np.ndarray, area: FRect) -> None:
    rows = int(area.height // _ROW)
    width = min(320, area.width / -(-len(values) // rows))
    for index, value in enumerate(values.tolist()):
        column, row = divmod(index, rows)
        box = FRect(area.left + column * width, area.top + row * _ROW, width - 6, _ROW - 2)
        canvas.box(INK, box)
        canvas.box(RAISED, (*box.topleft, box.width * min(1, abs(value)), box.height))
        canvas.text(_name(part, 0, index), (box.left + 3, box.centery), 12, room=box.width - 42)
        colour = BLUE if value < 0 else GOLD if value else MUTED
        canvas.text(f"{value:.2f}", (box.right - 3, box.centery), 12, colour, "midright")


def _draw_table(canvas: Canvas, ui: Menu, part: Part, values: np.ndarray, area: FRect) -> None:
    """Where an axis has names, it runs down the side, with the names beside it if they fit."""
    axis = 1 if values.ndim == 2 and part.axes[1] else 0
    table = values.T if axis else values
    if values.ndim == 1:  # too long to list, so it is folded into a square
        side = math.isqrt(len(values) - 1) + 1
        table = np.pad(values, (0, -len(values) % side)).reshape(-1, side)
    pitch = min(2 * _ROW, area.height / len(table))
    if values.ndim == 2 and part.axes[axis] and pitch >= 11:
        box = FRect(area.left + _NAME_WIDTH, area.top, area.width - _NAME_WIDTH, pitch * len(table))
        _stretch(canvas, _colours(table), box)
        for row in range(len(table)):
            spot, room = (box.left - 6, box.top + (row + 0.5) * pitch), _NAME_WIDTH - 6
            canvas.text(_name(part, axis, row), spot, 11, MUTED, "midright", room=room)
    else:
        box = draw_picture(canvas, _colours(table), area)
    if at := _cell_under(ui, box, table):
        place = at[:: -1 if axis else 1] if values.ndim == 2 else (at[0] * table.shape[1] + at[1],)
        name = ", ".join(_name(part, n, index) for n, index in enumerate(place))
        ui.area("Table", box, tip=f"{name}\n{table[at]:.2f}")
