"""Draws groups of runs beside the published baselines: their curves, and their test scores."""

import math
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullFormatter

from ..plots import as_label, save_figure
from .groups import Panel
from .published import Method

# Okabe and Ito's colours, which colour-blind readers can tell apart. Published rows are grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_DASHES = ("--", "-.", (0, (1, 1)), (0, (6, 2, 1, 2, 1, 2)))
_GREY, _LEVELS = "#555555", ("scripted", "random")  # these two are level lines


def draw_comparison(path: Path, panels: Sequence[Panel]) -> None:
    columns = min(2, len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(figsize=(6.8 * columns, 3.1 * rows), layout="constrained")
    for place, panel in zip(
        figure.subfigures(rows, columns, squeeze=False).flat, panels, strict=False
    ):
        curves, scores = place.subplots(1, 2, width_ratios=(3, 1.5))
        place.suptitle(as_label(panel.title), fontsize=11)
        _draw_panel(curves, scores, panel)
    save_figure(path, figure)


def _draw_panel(curves: Axes, scores: Axes, panel: Panel) -> None:
    styles: list[dict[str, Any]] = [
        {"color": it} for it, _ in zip(cycle(_COLOURS), panel.groups, strict=False)
    ]
    dashes, methods = cycle(_DASHES), [*panel.groups.items(), *panel.published.items()]
    for name, method in panel.published.items():
        own = {"linestyle": next(dashes)} if method.curves else {}
        styles.append({"color": _GREY if panel.groups else _COLOURS[len(styles) % 6], **own})
        if name in _LEVELS:
            curves.axhline(method.score, color="#999999", linewidth=0.7)
            at = curves.get_yaxis_transform()
            curves.text(0.01, method.score + 0.01, name, color=_GREY, fontsize=8, transform=at)
    for row, ((name, method), style) in enumerate(zip(methods, styles, strict=True)):
        is_ours = panel.groups and row >= len(panel.groups)
        _draw_curves(curves, f"{name}, published" if is_ours else name, method, style)
        margin = method.ci95 or 0
        scores.errorbar(
            method.score, row, xerr=margin, fmt="o", ms=4, color=style["color"], capsize=2
        )
        scores.annotate(
            f"{method.score:.2f}",
            (method.score, row),
            (0, 5),
            textcoords="offset points",
            ha="center",
            fontsize=7,
        )
    curves.set(xscale="log", xlabel="steps", ylabel="validation score", ylim=(-0.02, 1.02))
    curves.xaxis.set(major_formatter=EngFormatter(sep=""), minor_formatter=NullFormatter())
    if curves.get_legend_handles_labels()[0]:
        curves.legend(fontsize=8, handlelength=2.6, edgecolor="none", framealpha=0.85)
    scores.set_yticks(
        range(len(methods)), [as_label(fill(name, 14)) for name, _ in methods], fontsize=8
    )
    scores.set(xlabel="test score", xlim=(-0.08, 1.08), ylim=(len(methods) - 0.5, -0.7))
    for axes in (curves, scores):
        axes.spines[["top", "right"]].set_visible(False)
    scores.grid(axis="x", alpha=0.25)


def _draw_curves(axes: Axes, name: str, method: Method, style: dict[str, Any]) -> None:
    """The mean of the runs, in a band from the lowest run to the highest."""
    runs = [np.array(it, float).T for it in method.curves if it]
    if not runs:
        return
    steps = min(runs, key=lambda it: it[0][-1])[0]
    values = np.array([np.interp(steps, *it) for it in runs])
    label = as_label(name) + (f" ({len(runs)} seeds)" if runs[1:] else "")
    axes.plot(steps, values.mean(0), linewidth=1.5, label=f" {label}", **style)
    axes.fill_between(steps, values.min(0), values.max(0), color=style["color"], alpha=0.15, lw=0)
