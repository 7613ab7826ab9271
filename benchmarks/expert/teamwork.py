"""Shows that teamwork decides Survival in teams. One team plays three of `scripted`.

    python benchmarks/expert/teamwork.py [skills] [short] [search]

Each row is on validation levels, and is paired by seed with the bot. `search` takes minutes.
"""

import runpy
import sys
from pathlib import Path

import numpy as np
from tune_team_bot import TEAM_STYLES, scores

import playfield
from playfield.agents.evaluate.intervals import mean_and_interval

sys.path.append(str(Path(__file__).parents[1]))
from tasks import ROOT, chosen, read_results, write_results

EPISODES, SEARCH_EPISODES = 2000, 16

BOT = TEAM_STYLES["scripted"]
LACKING = {
    "blind to support": BOT | {"team": BOT["team"] | {"support": 0}},
    "ignoring food": BOT | {"health": 0, "power": 0},
    "leaving no food to teammates": BOT | {"team": BOT["team"] | {"shared": [[100] * 4] * 2}},
}


def played(agent: object, episodes: int) -> list[float]:
    options = {"preset": "teams", "hints": False, "split": "validation", "episodes": episodes}
    return playfield.evaluate("survival", agent, **options)["scores"]


def rows_of(part: str) -> dict[str, list[float]]:
    if part == "search":
        return {"search": played("search", SEARCH_EPISODES)}
    if part == "short":
        policies = runpy.run_path(str(ROOT / "benchmarks" / "trivial" / "survival.py"))["POLICIES"]
        return {name: played(it, EPISODES) for name, it in policies["teams"].items()}
    rows = {name: played(name, EPISODES) for name in ("random", "scripted")}
    for name, style in LACKING.items():
        rows[name] = scores([style, BOT, BOT, BOT], range(EPISODES))[:, 0].tolist()
    return rows


def main(words: list[str]) -> None:
    for (part,) in chosen(words, ("skills", "short", "search")):
        for name, own in rows_of(part).items():
            gains = np.subtract(own, played("scripted", len(own))).tolist()
            keys = ("score", "ci95", "gain", "gain_ci95")
            row = dict(zip(keys, (*mean_and_interval(own), *mean_and_interval(gains)), strict=True))
            print(name, row, flush=True)
            write_results(
                "teamwork", read_results("teamwork") | {name: row | {"episodes": len(own)}}
            )


if __name__ == "__main__":
    main(sys.argv[1:])
