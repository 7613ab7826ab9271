"""Scores `search` at several budgets beside its guide, and draws score against simulations.

python benchmarks/search.py [GAME ...]
"""

import statistics
import sys
import time
from typing import Any

from matplotlib.figure import Figure
from tasks import ROOT, read_results, write_results

import playfield
from playfield.agents.plots import save_figure
from playfield.agents.search.search import search_settings
from playfield.core.registry import load_game

EPISODES = {"gem-defense": 40, "squad-defense": 40, "treasure-dungeon": 100, "survival": 100}
EPISODES["plague-doctor"] = 40
SHARES_OF_DEFAULT = (1 / 8, 1 / 2.5, 1)


def measure(game: str) -> dict[str, Any]:
    playfield.evaluate(game, "search:4", episodes=1)  # compiles it, outside the clock
    episodes, default = EPISODES[game], search_settings(load_game(game)).simulations
    bot = playfield.evaluate(game, "scripted", episodes=episodes)
    points = []
    for simulations in (round(default * share) for share in SHARES_OF_DEFAULT):
        began = time.process_time()
        result = playfield.evaluate(game, f"search:{simulations}", episodes=episodes)
        gains = [ours - its for ours, its in zip(result["scores"], bot["scores"], strict=True)]
        points.append(
            {
                "simulations": simulations,
                "score": result["score"],
                "gain": statistics.fmean(gains),
                "gain_ci95": 1.96 * statistics.stdev(gains) / episodes**0.5,
                "simulations_an_episode": result["simulations"],
                "cpu_seconds_an_episode": (time.process_time() - began) / episodes,
            }
        )
        print(game, points[-1], flush=True)
    return {"episodes": episodes, "bot": bot["score"], "points": points}


def draw(results: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(13, 3), layout="constrained")
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    for axes, (game, result) in zip(panels, results.items(), strict=True):
        keys = "simulations", "score", "gain_ci95"
        budgets, scores, margins = ([point[key] for point in result["points"]] for key in keys)
        axes.errorbar(budgets, scores, margins, fmt="o-", color="#1f4e8c", label="search")
        axes.axhline(result["bot"], color="#c8642d", linestyle="--", label="scripted")
        axes.set(title=load_game(game).title, xscale="log", xlabel="simulations a decision")
        axes.set_xticks(budgets, map(str, budgets))
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("score")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


if __name__ == "__main__":
    measured = {game: measure(game) for game in sys.argv[1:] or EPISODES}
    merged = read_results("search") | measured
    merged = {game: merged[game] for game in EPISODES if game in merged}
    write_results("search", merged)
    save_figure(ROOT / "docs" / "images" / "search.png", draw(merged))
