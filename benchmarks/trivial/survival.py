"""Fixed policies of a few lines for Survival's `expert`, on the observation without hints."""

from collections.abc import Callable

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.survival.observe.no_hints import layout_of

LAYOUT = layout_of(make_setup("survival", "expert"))

_SIGHT = LAYOUT["window"].shape[1] // 2
_MOVES = np.array([(0, -1), (-1, 0), (1, 0), (0, 1)])  # x and y, by action
_OFFSETS = np.stack(np.meshgrid(*[np.arange(-_SIGHT, _SIGHT + 1)] * 2), -1)
# By action, row and column: the steps from where that action leads to each cell of the window.
_STEPS = np.abs(_OFFSETS - _MOVES[:, None, None]).sum(-1)
_random = np.random.default_rng(0)


def _named(observations: np.ndarray, part: str) -> dict:
    values = np.moveaxis(LAYOUT.take(observations, part), 1, 0)
    return dict(zip(LAYOUT[part].names, values, strict=True))


def weighing(centre: float = 0.0, food: float = 0.0, flee: float = 0.0) -> Callable:
    """Scores each move by these weights. It always keeps off poison, and inside the zone."""

    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        window, hero, game = (_named(observations, it) for it in ("window", "hero", "game"))
        stronger = window["rival"] * (window["rival_power"] >= hero["power"][:, None, None])
        meals = window["orange"] + 2 * window["rice"] + 2.6 * (window["pizza"] > 0)
        harm = window["mushroom"] + window["beer"] + window["outside_zone"] > 0
        wanted = food * (meals + 0.3 * window["broccoli"])
        scores = (wanted[:, None] * 0.5**_STEPS).max((2, 3))
        scores -= (20 * harm[:, None] * (_STEPS == 0)).sum((2, 3))
        scores -= (flee * stronger[:, None] * (_STEPS <= 1)).sum((2, 3))
        scores += centre * np.stack([game["zone_x"], game["zone_y"]], 1) @ _MOVES.T
        return (scores + 0.02 * _random.random(scores.shape)).argmax(1)

    return policy


POLICIES = {
    "survival": {
        "go to the centre": weighing(centre=1),
        "eat the nearest food": weighing(centre=0.1, food=1),
        "flee stronger heroes": weighing(centre=0.1, flee=30),
        "eat and flee": weighing(centre=0.1, food=1, flee=30),
    }
}
