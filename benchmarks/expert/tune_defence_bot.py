"""Tunes a tower defence's bot on the validation split of `expert`, with an evolution strategy.

    python benchmarks/expert/tune_defence_bot.py GAME GENERATIONS EPISODES

It starts from the weights in the game's bot.toml, and prints new ones as the rules hold them.
"""

import sys
from typing import Any

import numpy as np

from playfield.core.compile.records import load, plain
from playfield.core.engine.engine import Engine
from playfield.core.engine.kernels import Driver
from playfield.core.engine.rollouts import roll_out
from playfield.core.registry import load_game
from playfield.core.setup import Setup

PAIRS = 8  # of opposite changes, in each generation
SPREAD = 0.3  # of a change, as a logarithm
FIXED = ("exploration",)  # the best bot does not read it


def mean_score(setup: Setup, weights: dict[str, Any], seeds: range) -> float:
    rules: Any = setup.plan.rules
    load(
        rules.weights, {key: np.rint(value).astype(int).tolist() for key, value in weights.items()}
    )
    engine = Engine(setup, len(seeds), 1)
    engine.reset(list(seeds))
    roll_out(engine, np.full((len(seeds), 1), Driver.BOT))
    return float(engine.reports[:, 0, 0].mean())


def tune(setup: Setup, generations: int, episodes: int) -> dict[str, Any]:
    rules: Any = setup.plan.rules
    best = {key: np.array(value) for key, value in plain(rules.weights).items() if key not in FIXED}
    rng = np.random.default_rng(0)
    for generation in range(generations):
        # New levels each time, so that the weights cannot fit a few of them.
        seeds = range(10_000 + generation * episodes, 10_000 + (generation + 1) * episodes)
        changes = [
            {key: SPREAD * rng.normal(size=value.shape) for key, value in best.items()}
            for _ in range(PAIRS)
        ]
        changes += [{key: -value for key, value in change.items()} for change in changes]
        tries = [{key: best[key] * np.exp(change[key]) for key in best} for change in changes]
        scores = np.array([mean_score(setup, weights, seeds) for weights in tries])
        leaders = np.argsort(-scores)[: PAIRS // 2]
        for key in best:
            best[key] = best[key] * np.exp(
                np.mean([changes[at][key] for at in leaders], axis=0) / 2
            )
        print(f"generation {generation}: {scores.mean():.3f}", file=sys.stderr, flush=True)
    return {key: np.rint(value).astype(int).tolist() for key, value in best.items()}


if __name__ == "__main__":
    game, generations, episodes = sys.argv[1:]
    setup = Setup.create(load_game(game), "expert", split="validation")
    print(tune(setup, int(generations), int(episodes)))
