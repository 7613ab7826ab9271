"""Draws the picture of a track's learning curves, from the results of baselines.py."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from tasks import ROOT, TASKS

from playfield.agents.plots import save_figure

CURVES = {"ppo": ("PPO, each seed", "#1f4e8c"), "ppo-memory": ("PPO with memory", "#a23b9a")}
LEVELS = {
    "pretrained": ("#2a7f62", "-."),
    "scripted": ("#c8642d", "--"),
    "random": ("#777777", ":"),
}


def draw_curves(track: str, results: dict[str, Any]) -> None:
    figure = Figure(figsize=(10.5, 5.6), layout="constrained")
    for axes, task in zip(figure.subplots(2, 3, sharey=True).flat, TASKS, strict=True):
        rows = results.get(task.name, {})
        for name, (label, colour) in CURVES.items():
            for seed, run in enumerate(rows.get(name, {}).get("runs", [])):
                points = np.array(run["validation"]).T
                axes.plot(*points, color=colour, alpha=0.7, label=None if seed else label)
        for name, (colour, dashes) in LEVELS.items():
            if name in rows:
                axes.axhline(rows[name]["score"], c=colour, ls=dashes, lw=1.2, label=name)
        axes.set(title=task.title, xlim=(0, None), ylim=(-0.02, 1.02))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.spines[["top", "right"]].set_visible(False)
    figure.supylabel("score")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    save_figure(ROOT / "docs" / "images" / f"curves-{track}.png", figure)
