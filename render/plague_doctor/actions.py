"""The names of the actions, and a dial that shows an agent's chances of each."""

import itertools

import numpy as np
from pygame import FRect, Vector2

from ...envs.plague_doctor.state import CHOICES, HEADINGS, Act, Aim, Head, Move
from .. import fonts
from ..canvas import WIDTH, Canvas
from ..palette import EDGE, MUTED, PINK
from ..stage.heatmap import draw_heat
from ..widgets import panel
from .hud import GLASS

_STARTS = (0, *itertools.accumulate(CHOICES))  # of each head in the flat mask
_BOX = FRect(WIDTH - 216, 300, 208, 290)
_DIAL = Vector2(_BOX.centerx, _BOX.top + 124)
_CELL, _RING = 36, 78
_ACTS = ("Nothing", "Light or put out", "Use", "Pick up", "Drop", "Slot 1", "Slot 2", "Slot 3")


def action_name(index: int, doctor: bool) -> str:
    head = next(head for head in Head if index < _STARTS[head + 1])
    value = index - _STARTS[head]
    if head == Head.MOVE:
        return f"Move {Move(value).name.lower().replace('_', '-')}" if value else "Stand"
    if head == Head.AIM and value >= Aim.HEADING:
        return f"Face {round((value - Aim.HEADING) * 360 / HEADINGS + 90) % 360}° from north"
    if head == Head.AIM:
        return "Keep facing" if value == Aim.KEEP else "Face the way of the move"
    if head == Head.SPRINT:
        return "Sprint" if value else "Walk"
    return "Strike" if doctor and value == Act.PRIMARY else _ACTS[value]


def draw_dial(canvas: Canvas, chances: np.ndarray, doctor: bool, up: float) -> None:
    """Moves are squares, and aims are spokes around them. `up` is the heading at the top."""
    moves, aims, sprints, acts = np.split(chances, _STARTS[1:-1])
    panel(canvas, _BOX, GLASS)
    canvas.text("Chances: move and aim", (_BOX.centerx, _BOX.top + 16), 12, MUTED, "center")
    canvas.circle(EDGE, _DIAL, _RING, rim=1)
    for heading, chance in enumerate(aims[Aim.HEADING :]):
        way = Vector2(1, 0).rotate(heading * 360 / HEADINGS - up - 90)
        if chance > 0.01:
            canvas.line(PINK, [_DIAL + way * _RING, _DIAL + way * (_RING + 18 * chance**0.5)], 5)
    spots = [_DIAL, *(_DIAL + Vector2(54, 0).rotate(45 * n - up - 90) for n in range(8))]
    boxes = [FRect(0, 0, _CELL, _CELL).move_to(center=spot) for spot in spots]
    for box in boxes:
        canvas.box(EDGE, box, 8, rim=1)
    draw_heat(canvas, zip(boxes, moves, strict=True))
    best = int(acts.argmax())
    rows = (action_name(_STARTS[Head.ACT] + best, doctor), acts[best]), ("Sprint", sprints[1])
    for row, (name, chance) in enumerate(rows):
        y = _BOX.bottom - 44 + 24 * row
        canvas.text(name, (_BOX.left + 14, y), fonts.SMALL)
        canvas.text(f"{chance:.0%}", (_BOX.right - 14, y), fonts.SMALL, PINK, "midright")
