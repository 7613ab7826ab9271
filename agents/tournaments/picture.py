"""A tournament's ratings and pairwise table, as a picture."""

from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..evaluate.conditions import in_words, labelled
from ..plots import save_figure
from .ratings import ANCHOR_ELO
from .standings import pairwise_caption

_STYLES = (("o", "#1f4e8c"), ("s", "#c8642d"))  # a marker and a colour for each role


def draw_tournament(path: Path, result: dict[str, Any]) -> None:
    with matplotlib.rc_context({"text.parse_math": False}):  # an agent's name may hold `$`
        height = 2.2 + 0.45 * len(result["ratings"])
        figure = Figure(figsize=(7.5 + 0.6 * height, height), layout="constrained")
        left, right = figure.subplots(1, 2, sharey=True)
        _draw_pairwise(right, result)
        _draw_ratings(left, result)
        figure.suptitle(f"{in_words(result)}: {result['games']:,} games", fontsize=10)
        save_figure(path, figure)


def _draw_ratings(axes: Axes, result: dict[str, Any]) -> None:
    ratings, roles = result["ratings"], result["roles"]
    for index, role in enumerate(roles):
        by_row = {row: it.get("roles", {role: it}).get(role) for row, it in enumerate(ratings)}
        points = [(row, it["elo"], it["ci95"] or 0) for row, it in by_row.items() if it]
        rows, elo, margins = np.array(points).T
        rows += 0.2 * (index - (len(roles) - 1) / 2)
        marker, colour = _STYLES[index]
        axes.errorbar(elo, rows, xerr=margins, fmt=marker, color=colour, label=f"as {role}")
    if len(roles) > 1:
        axes.legend(frameon=False, loc="lower right")
    axes.axvline(ANCHOR_ELO, color="#777777", linestyle="--", linewidth=1)
    axes.set_yticks(range(len(ratings)), [labelled(it) for it in ratings])
    axes.set_xlabel("Elo, with its 95% interval")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_pairwise(axes: Axes, result: dict[str, Any]) -> None:
    names, table = [it["agent"] for it in result["ratings"]], result["pairwise"]
    shares = np.array([[table.get(one, {}).get(other, np.nan) for other in names] for one in names])
    axes.imshow(shares, cmap="RdBu", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(np.isfinite(shares)).tolist():
        share = shares[row, column]
        colour = "white" if abs(share - 0.5) > 0.3 else "black"
        axes.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour)
    axes.set_xticks(range(len(names)), names, rotation=30, ha="right")
    axes.set_xlabel(pairwise_caption(result["roles"]))
