"""Learning curves, as CSV and as a picture, and a picture that compares agents."""

import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from pydantic import Field

from ..core.errors import InputError
from ..core.files.disk import check_writable, write_atomically
from ..core.terminal import printable

TRAINING, VALIDATION, RATING = "training", "validation", "rating"

_BOT = "#c8642d"  # its colour
_CURVES = ("#9db7d5", "#1f4e8c")
_MOST_POINTS_DRAWN = 100
_MOST_POINTS_KEPT = 200_000  # they are in the checkpoint's header, whose size is limited

_Figure = Annotated[float, Field(ge=-1e15, le=1e15)]


class Point(NamedTuple):
    role: str
    kind: str  # TRAINING, VALIDATION, or RATING, whose `score` is an Elo rating
    steps: Annotated[int, Field(ge=0, le=10**18)]  # of this role
    seconds: _Figure
    episodes: Annotated[int, Field(ge=1, le=10**18)]
    score: _Figure
    ci95: _Figure | None


def thinned(points: list[Point]) -> list[Point]:
    """`points`, without half of the training points if there are too many to store."""
    if len(points) <= _MOST_POINTS_KEPT:
        return points
    # Pairs are dropped, since two roles take turns.
    return [point for at, point in enumerate(points) if point.kind != TRAINING or at % 4 < 2]


def as_label(text: str) -> str:
    """`text` as Matplotlib will show it literally. It reads what is between two `$` as maths."""
    return printable(text, lines=True).replace("$", r"\$")


def csv_of(points: Sequence[Point]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([Point._fields, *points])
    return text.getvalue()


def write_points(path: Path, points: Sequence[Point]) -> None:
    write_atomically(path, csv_of(points))


def draw_curves(
    path: Path, title: str, points: Sequence[Point], anchors: Mapping[str, Mapping[str, float]]
) -> None:
    """A panel for each role in `anchors`, which holds the scores of agents to compare with."""
    rows = 1 + any(point.kind == RATING for point in points)
    figure = Figure(figsize=(6.4 * len(anchors), 1.5 + 2.5 * rows), layout="constrained")
    panels = figure.subplots(rows, len(anchors), squeeze=False, sharex="col")
    for (scores, *ratings), role in zip(panels.T, anchors, strict=True):
        own = [point for point in points if point.role == role]
        draw_role(scores, own, anchors[role])
        scores.set_title(as_label(title if len(anchors) == 1 else f"{title}: {role}"))
        for axes in ratings:
            _draw_band(
                axes, [point for point in own if point.kind == RATING], "its rating", _CURVES[1]
            )
            axes.axhline(1000, color=_BOT, linestyle="--", linewidth=1, label="the bot")
            _finish(axes, ylabel="Elo")
    save_figure(path, figure)


def draw_scores(path: Path, title: str, scores: Mapping[str, tuple[float, float | None]]) -> None:
    """A bar for each agent's score, with its 95% interval."""
    figure = Figure(figsize=(7.2, 1.3 + 0.45 * len(scores)), layout="constrained")
    axes = figure.subplots()
    means, margins = np.array([(mean, margin or 0) for mean, margin in scores.values()]).T
    names = [as_label(name) for name in scores]
    bars = axes.barh(names, means, 0.6, xerr=margins, color="#9db7d5", capsize=3)
    axes.bar_label(bars, fmt="%.3f", padding=4)
    axes.set(xlabel="score, with its 95% interval", xlim=(0, 1.1), xticks=np.linspace(0, 1, 6))
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(as_label(title), fontsize=10, wrap=True)
    save_figure(path, figure)


def check_picture_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path}: the name of a plot must end in .png, .svg or .pdf.")
    check_writable(path)


def save_figure(path: Path, figure: Figure) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix[1:].lower(), dpi=130)
    write_atomically(path, picture.getvalue())


def draw_role(
    axes: Axes,
    points: Sequence[Point],
    anchors: Mapping[str, float],
    colours: Sequence[Any] = _CURVES,
) -> None:
    """One role's scores. `colours` are those of training and of validation."""
    training = np.array([(p.steps, p.score, p.episodes) for p in points if p.kind == TRAINING])
    if len(training):
        groups = np.array_split(training, min(len(training), _MOST_POINTS_DRAWN))
        means = np.array([np.average(group[:, :2], 0, group[:, 2]) for group in groups])
        axes.plot(*means.T, color=colours[0], label="training games")
    validation = [point for point in points if point.kind == VALIDATION]
    _draw_band(axes, validation, "validation levels", colours[1])
    for (name, score), colour in zip(anchors.items(), ("#777777", _BOT), strict=False):
        axes.axhline(score, color=colour, linestyle="--", linewidth=1, label=as_label(name))
    _finish(axes, ylabel="score", ylim=(-0.02, 1.02))


def _draw_band(axes: Axes, points: Sequence[Point], label: str, colour: Any) -> None:
    if points:
        steps, scores, margins = np.array([(p.steps, p.score, p.ci95 or 0) for p in points]).T
        axes.plot(steps, scores, "o-", color=colour, markersize=4, label=label)
        axes.fill_between(steps, scores - margins, scores + margins, color=colour, alpha=0.12)


def _finish(axes: Axes, **settings: Any) -> None:
    axes.set(xlabel="steps", xlim=(0, None), **settings)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    if axes.lines:
        axes.legend(frameon=False)
