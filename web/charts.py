"""A role's learning curve, drawn on a canvas."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pygame import FRect

from ..render import fonts
from ..render.canvas import Canvas
from ..render.palette import BLUE, FAINT, GOLD, MUTED, ORANGE, RAISED, faded
from ..render.widgets import panel

_MOST_POINTS = 60


def short_number(number: float) -> str:
    for unit, sign in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= 0.9995 * unit:
            return f"{number / unit:.3g}{sign}"
    return f"{number:.0f}"


def draw_curve(
    canvas: Canvas,
    box: FRect,
    heading: str,
    points: Sequence[Mapping[str, Any]],
    anchors: Mapping[str, float],
) -> None:
    """`points` are rows of `curve.csv`, and `anchors` are scores of agents to compare with."""
    panel(canvas, box)
    canvas.text(heading, (box.left + 16, box.top + 24), 18, room=box.width - 32)
    plot = FRect(box.left + 44, box.top + 50, box.width - 66, box.height - 112)
    last = max((it["steps"] for it in points), default=0) or 1

    def spot(steps: float, score: float) -> tuple[float, float]:
        height = plot.height * min(1, max(0, score))
        return plot.left + plot.width * steps / last, plot.bottom - height

    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = spot(share * last, share)
        canvas.line(RAISED, [(plot.left, y), (plot.right, y)], 1)
        canvas.text(f"{share:g}", (plot.left - 6, y), 12, MUTED, "midright")
        if points:
            canvas.text(short_number(share * last), (x, plot.bottom + 14), 12, MUTED, "center")
    for (name, score), colour in zip(anchors.items(), (FAINT, ORANGE), strict=False):
        y = spot(0, score)[1]
        for x in np.arange(plot.left, plot.right - 6, 12).tolist():
            canvas.line(colour, [(x, y), (x + 6, y)], 1.5)
        canvas.text(name, (plot.right, y - 10), 12, colour, "midright")
    training = _smoothed([it for it in points if it["kind"] == "training"])
    canvas.line(faded(BLUE, 0.9), [spot(*it) for it in training] or [plot.bottomleft], 2)
    validation = [spot(it["steps"], it["score"]) for it in points if it["kind"] == "validation"]
    canvas.line(GOLD, validation or [plot.bottomleft], 2)
    for place in validation:
        canvas.circle(GOLD, place, 4)
    _draw_legend(canvas, box)


def _smoothed(points: Sequence[Mapping[str, Any]]) -> list[list[float]]:
    """Steps and scores, averaged over runs of points by their episodes."""
    rows = np.array([(it["steps"], it["score"], it["episodes"]) for it in points])
    groups = np.array_split(rows, min(len(rows), _MOST_POINTS)) if len(rows) else []
    return [np.average(group[:, :2], 0, group[:, 2]).tolist() for group in groups]


def _draw_legend(canvas: Canvas, box: FRect) -> None:
    x, y = box.left + 20, box.bottom - 20
    for words, colour in (("training games", BLUE), ("validation levels", GOLD)):
        canvas.line(colour, [(x, y), (x + 16, y)], 3)
        x = canvas.text(words, (x + 24, y), fonts.SMALL, MUTED).right + 20
