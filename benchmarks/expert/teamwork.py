"""Shows that teamwork decides Survival in teams. One team plays three of `scripted`.

    python benchmarks/expert/teamwork.py [skills] [short]

Each row is on validation levels, and is paired by seed with the bot.
"""

import importlib
import sys
from pathlib import Path
from typing import Any

import playfield
from playfield.agents.evaluate.intervals import mean_and_interval
from playfield.agents.setups import make_setup
from playfield.core.compile.records import load
from playfield.core.engine.engine import Engine
from playfield.core.engine.kernels import Driver
from playfield.core.engine.rollouts import roll_out

sys.path.append(str(Path(__file__).parents[1]))
from tasks import chosen, paired_gain, read_results, write_results

EPISODES = 1000
NO_FOOD = dict.fromkeys(("power", "health"), [0] * 3)
LACKING = {
    "blind to support": {"team": {"support": 0}},
    "not looking ahead": {"team": {"looks_ahead": False}},
    "ignoring food": {"health": 0, "power": 0, "team": {"tactics": NO_FOOD}},
    "leaving no food to teammates": {"team": {"shared": [[100] * 4] * 2}},
}


def played(agent: object) -> list[float]:
    options = {"preset": "teams", "hints": False, "split": "validation", "episodes": EPISODES}
    return playfield.evaluate("survival", agent, **options)["scores"]


def changed_bot(weights: dict[str, Any]) -> list[float]:
    setup = make_setup("survival", "teams", split="validation")
    styles = setup.plan.rules.styles
    styles[1] = styles[0]
    load(styles[1], weights)
    engine = Engine(setup, EPISODES)
    engine.reset(range(EPISODES))
    roll_out(engine, [Driver.BOT + (seat < 4) for seat in range(16)])
    return engine.reports[:, 0, 0].tolist()


def main(words: list[str]) -> None:
    bot = played("scripted")
    rows = {"random": played("random"), "scripted": bot}
    for (part,) in chosen(words, ("skills", "short")):
        if part == "skills":
            rows |= {name: changed_bot(weights) for name, weights in LACKING.items()}
        else:
            policies = importlib.import_module("trivial.survival").POLICIES["teams"]
            rows |= {name: played(policy) for name, policy in policies.items()}
    results = read_results("teamwork")
    for name, own in rows.items():
        figures = *mean_and_interval(own), *paired_gain(own, bot), EPISODES
        keys = "score", "ci95", "gain", "gain_ci95", "episodes"
        results[name] = dict(zip(keys, figures, strict=True))
        print(name, results[name])
    write_results("teamwork", results)


if __name__ == "__main__":
    main(sys.argv[1:])
