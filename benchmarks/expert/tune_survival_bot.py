"""Tunes the weights of Survival's bot for the preset `expert`, with an evolution strategy.

    python benchmarks/expert/tune_survival_bot.py [GENERATIONS]

It starts from the present weights, and prints new ones for envs/survival/bots/styles.py. Two
opposite changes to the weights play each other, four heroes each, on the train split.
"""

import sys

import numpy as np

from playfield.agents.setups import make_setup
from playfield.core.compile.records import load
from playfield.core.engine.engine import Engine
from playfield.envs.survival.bots.styles import STYLES_IN_ROTATION as STYLES

PAIRS, GAMES = 32, 32  # in a generation, and for each pair
RATE, MOMENTUM = 0.2, 0.7
FINE = ("noise", "same_way", "health", "power", "contested")  # a small change matters more

SETUP = make_setup("survival", "expert")
START = STYLES["scripted"]


def as_style(weights: np.ndarray) -> dict:
    style, at = {}, 0
    for name, old in START.items():
        style[name] = weights[at : at + np.size(old)].reshape(np.shape(old)).astype(int).tolist()
        at += np.size(old)
    return style | {"noise": max(1, style["noise"])}


def lead(first: np.ndarray, second: np.ndarray, first_seed: int, games: int) -> float:
    """By how much heroes with the first weights outscore those with the second."""
    for style, weights in zip(SETUP.plan.rules.styles, (first, second), strict=False):
        load(style, as_style(weights))
    engine = Engine(SETUP, games)
    engine.drive([engine.driver_of(name) for name in list(STYLES)[:2] * 4])
    engine.reset(list(range(first_seed, first_seed + games)))
    while not engine.episodes["ended"].all():
        engine.step_unseen()
    scores = engine.reports[:, :, 0]
    return float(scores[:, 0::2].mean() - scores[:, 1::2].mean())


def tune(generations: int) -> np.ndarray:
    random = np.random.default_rng(0)
    start = np.concatenate([np.ravel(it) for it in START.values()]).astype(float)
    least = np.concatenate([np.full(np.size(START[it]), 4 if it in FINE else 40) for it in START])
    weights, velocity = start.copy(), np.zeros_like(start)
    for generation in range(generations):
        scales = 0.3 * np.abs(weights) + least
        changes = random.normal(size=(PAIRS, len(weights)))
        seeds = (generation * PAIRS + np.arange(PAIRS)) * GAMES
        leads = np.array(
            [
                lead(weights + scales * change, weights - scales * change, int(seed), GAMES)
                for change, seed in zip(changes, seeds, strict=True)
            ]
        )
        velocity = MOMENTUM * velocity + leads @ changes / (PAIRS * leads.std())
        weights += RATE * (1 - generation / generations) * scales * velocity
        if generation % 20 == 19:
            ahead = lead(weights, start, 1 << 40, 2000)
            print(f"Generation {generation + 1}: {ahead:+.3f} on the start", file=sys.stderr)
    return weights


if __name__ == "__main__":
    print(as_style(tune(int(sys.argv[1]) if len(sys.argv) > 1 else 200)))
