"""Tunes the weights of Survival's bot for the preset `teams`, with an evolution strategy.

    python benchmarks/expert/tune_team_bot.py [GENERATIONS]

It starts from the present weights, and prints new ones for
envs/survival/bots/team_styles.py. Two opposite changes to the weights play each other, two teams
each, on the validation split.
"""

import sys
from collections.abc import Callable

import numpy as np

from playfield.agents.setups import make_setup
from playfield.core.compile.records import load
from playfield.core.engine.engine import Engine
from playfield.core.engine.rollouts import roll_out
from playfield.envs.survival.bots.team_styles import TEAM_STYLES

PAIRS, GAMES = 64, 12  # in a generation, and for each pair
RATE, MOMENTUM = 0.25, 0.7
FINE = ("noise", "health", "power", "contested", "shared", "arrives", "plenty", "inward")
FIXED = ("support",)  # it is what the rules give

SETUP = make_setup("survival", "teams", split="validation")


def changed(style: dict, change: Callable) -> dict:
    """`style`, with `change(name, weights)` in place of each table of weights."""
    return {
        name: changed(it, change) if isinstance(it, dict) else change(name, np.array(it))
        for name, it in style.items()
    }


def scores(styles: list[dict], seeds: range) -> np.ndarray:
    """Of teams that play these four styles: (games, teams)."""
    for slot, style in zip(SETUP.plan.rules.styles, styles, strict=False):
        load(slot, changed(style, lambda _, it: it.round().astype(int).tolist()))
    engine, size = Engine(SETUP, len(seeds)), SETUP.plan.team_size
    engine.reset(list(seeds))
    roll_out(engine, np.repeat([engine.driver_of(it) for it in SETUP.game.styles[:4]], size))
    return engine.reports[:, ::size, 0]


def lead(first: dict, second: dict, seeds: range) -> float:
    return float(scores([first, second] * 2, seeds).mean(0) @ [0.5, -0.5, 0.5, -0.5])


def flat(style: dict) -> np.ndarray:
    return np.concatenate(
        [flat(it) if isinstance(it, dict) else np.ravel(it) for it in style.values()]
    )


def tune(start: dict, generations: int) -> dict:
    def as_style(weights: np.ndarray) -> dict:
        items = iter(weights)
        style = changed(start, lambda _, it: np.fromiter(items, float, it.size).reshape(it.shape))
        return style | {"noise": max(1, style["noise"])}

    random, weights = np.random.default_rng(generations), flat(start).astype(float)
    least = flat(changed(start, lambda name, it: np.full(it.shape, 5 if name in FINE else 150)))
    free = flat(changed(start, lambda name, it: np.full(it.shape, name not in FIXED)))
    velocity = np.zeros_like(weights)
    for generation in range(generations):
        scales = (0.3 * np.abs(weights) + least) * free
        changes, leads = random.normal(size=(PAIRS, len(weights))), np.zeros(PAIRS)
        for pair, change in enumerate(scales * changes):
            seed = int(random.integers(1 << 40))
            more, less = as_style(weights + change), as_style(weights - change)
            leads[pair] = lead(more, less, range(seed, seed + GAMES))
        velocity = MOMENTUM * velocity + leads @ changes / (PAIRS * leads.std())
        weights += RATE * (1 - generation / generations) * scales * velocity
        if generation % 20 == 19:
            ahead = lead(as_style(weights), start, range(1000))
            print(f"Generation {generation + 1}: {ahead:+.3f} on the start", file=sys.stderr)
    return changed(as_style(weights), lambda _, it: it.round().astype(int).tolist())


if __name__ == "__main__":
    print(tune(TEAM_STYLES["scripted"], int(sys.argv[1]) if len(sys.argv) > 1 else 200))
