"""Scores `search` beside its guide, and draws score against simulations.

python benchmarks/search.py [TASK ...]
"""

import sys
import time
from functools import partial
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from tasks import BY_NAME, ROOT, chosen, paired_gain, read_results, write_results

import playfield
from playfield.agents.evaluate.tracks import EXPERT, STANDARD
from playfield.agents.plots import save_figure
from playfield.agents.search.search import search_settings
from playfield.core.registry import load_game


class Trial(NamedTuple):
    episodes: int
    shares: tuple[float, ...] = (1 / 8, 1 / 2.5, 1)  # of the default budget
    track: str = STANDARD


TRIALS = {
    "gem-defense": Trial(40),
    "squad-defense": Trial(40),
    "treasure-dungeon": Trial(100),
    "survival": Trial(100),
    "teams": Trial(40, (1,)),
    "survivor": Trial(250, (1,), EXPERT),  # the standard track's bots leave little to gain
    "doctor": Trial(500, (1,), EXPERT),
}


def measure(name: str) -> dict[str, Any]:
    task, (episodes, shares, track) = BY_NAME[name], TRIALS[name]
    score = partial(playfield.evaluate, task.game, track=track, **task.arguments)
    score("search:4", episodes=1)  # compiles it, outside the clock
    default = search_settings(load_game(task.game), teams=name == "teams").simulations
    bot, points = score("scripted", episodes=episodes), []
    for simulations in (round(default * share) for share in shares):
        began = time.process_time()
        result = score(f"search:{simulations}", episodes=episodes)
        gain, ci95 = paired_gain(result["scores"], bot["scores"])
        points.append(
            {
                "simulations": simulations,
                "score": result["score"],
                "gain": gain,
                "gain_ci95": ci95,
                "simulations_an_episode": result["simulations"],
                "cpu_seconds_an_episode": (time.process_time() - began) / episodes,
            }
        )
        print(name, points[-1], flush=True)
    return {"track": track, "episodes": episodes, "bot": bot["score"], "points": points}


def draw(results: dict[str, Any]) -> Figure:
    figure = Figure(figsize=(13, 3), layout="constrained")
    panels = figure.subplots(1, len(results), squeeze=False)[0]
    for axes, (name, result) in zip(panels, results.items(), strict=True):
        keys = "simulations", "score", "gain_ci95"
        budgets, scores, margins = ([point[key] for point in result["points"]] for key in keys)
        axes.errorbar(budgets, scores, margins, fmt="o-", color="#1f4e8c", label="search")
        axes.axhline(result["bot"], color="#c8642d", linestyle="--", label="scripted")
        axes.set(title=BY_NAME[name].title, xscale="log", xlabel="simulations a decision")
        axes.set_xticks(budgets, map(str, budgets))
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("score")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


if __name__ == "__main__":
    for (name,) in chosen(sys.argv[1:], list(TRIALS)):
        merged = read_results("search") | {name: measure(name)}
        write_results("search", {it: merged[it] for it in TRIALS if it in merged})
    curves = {name: it for name, it in read_results("search").items() if len(it["points"]) > 1}
    save_figure(ROOT / "docs" / "images" / "search.png", draw(curves))
