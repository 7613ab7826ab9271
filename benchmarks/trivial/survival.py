"""Fixed policies of a few lines for Survival's expert tasks, on the observation without hints."""

from collections.abc import Callable

import numpy as np

from playfield.agents.setups import make_setup
from playfield.envs.survival.observe.no_hints import layout_of

from .reading import AllAtOnce, Seen

LAYOUT = layout_of(make_setup("survival", "expert"))

_SIGHT = 3
_MOVES = np.array([(0, -1), (-1, 0), (1, 0), (0, 1)])  # x and y, by action
_OFFSETS = np.stack(np.meshgrid(*[np.arange(-_SIGHT, _SIGHT + 1)] * 2), -1)
# By action, row and column: the steps from where that action leads to each cell of the window.
_STEPS = np.abs(_OFFSETS - _MOVES[:, None, None]).sum(-1)
_random = np.random.default_rng(0)


def _named(observations: np.ndarray, part: str) -> dict:
    """A part's planes, or a table's columns, by name."""
    axis = 0 if LAYOUT[part].names else 1
    values = np.moveaxis(LAYOUT.take(observations, part), 1 + axis, 0)
    return dict(zip(LAYOUT[part].axes[axis], values, strict=True))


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


def wary_hunter(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Eats, gives stronger heroes a wide berth, hunts the weaker, and keeps off the edge."""
    window, hero, game = (_named(observations, it) for it in ("window", "hero", "game"))
    weaker = window["rival"] * (window["rival_power"] < hero["power"][:, None, None])
    meals = window["orange"] + 2 * window["rice"] + 2.6 * (window["pizza"] > 0)
    harm = window["mushroom"] + window["beer"] + window["outside_zone"] + window["off_field"] > 0
    scores = ((meals + 0.3 * window["broccoli"] + 2 * weaker)[:, None] * 0.5**_STEPS).max((2, 3))
    scores -= (20 * harm[:, None] * (_STEPS == 0)).sum((2, 3))
    berth = 30 * (_STEPS <= 1) + 5 * (_STEPS == 2)
    scores -= ((window["rival"] - weaker)[:, None] * berth).sum((2, 3))
    scores -= (0.3 * window["off_field"][:, None] * (_STEPS == 1)).sum((2, 3))
    scores += 0.1 * np.stack([game["zone_x"], game["zone_y"]], 1) @ _MOVES.T
    return (scores + 0.02 * _random.random(scores.shape)).argmax(1)


def in_a_team(seen: Seen, memory: np.ndarray, rng: np.random.Generator) -> tuple:
    """Eats, keeps near its team, and weighs each fight by the turns and the support there is."""
    window, hero, game = seen.window, seen.hero, seen.game
    rivals, mates = seen.rivals, seen.teammates
    own, theirs, ours = (it.power / (1 - it.power) for it in (hero, rivals, mates))
    places = (np.stack([it.dx, it.dy], -1)[:, None] * _SIGHT for it in (rivals, mates))
    far, apart = (np.abs(it - _MOVES[:, None]).sum(-1).round().astype(int) for it in places)
    mine = own[:, None] + 0.9 * (ours[:, None] * (apart == 1)).sum(2)
    helping = 0.9 * theirs[:, None] * (far == 1)
    wins = mine[..., None] > theirs[:, None] + helping.sum(2, keepdims=True) - helping
    first = (rivals.turn < hero.turn[:, None])[:, None]
    # By whether it would win, whether the rival moves first, and the steps between them.
    worth = np.array([[[-30, -5, 0, 0], [-1, -10, -2, 0]], [[5, 0, 0, 0], [0, 0.1, 0, 0]]])
    scores = (rivals.present[:, None] * worth[1 * wins, 1 * first, far.clip(0, 3)]).sum(2)
    scores += (mates.present[:, None] * (0.1 * (apart < 2) + 0.3 * (apart == 2))).sum(2)
    meals = window.orange + 2 * window.rice + 2.6 * (window.pizza > 0)
    scores += ((meals + 0.2 * window.broccoli)[:, None] * 0.4**_STEPS).max((2, 3))
    harm = window.mushroom + window.beer + window.outside_zone + window.off_field > 0
    scores -= (15 * harm[:, None] * (_STEPS == 0)).sum((2, 3))
    pull = np.where(game.zone_radius < 0.45, 0.5, 0.05)[:, None]
    scores += pull * np.stack([game.zone_x, game.zone_y], 1) @ _MOVES.T
    return (scores + 0.02 * rng.random(scores.shape)).argmax(1), memory


POLICIES = {
    "survival": {
        "go to the centre": weighing(centre=1),
        "eat the nearest food": weighing(centre=0.1, food=1),
        "flee stronger heroes": weighing(centre=0.1, flee=30),
        "eat and flee": weighing(centre=0.1, food=1, flee=30),
        "eat, flee wide and hunt": wary_hunter,
    },
    "teams": {"weigh each fight": AllAtOnce(in_a_team, layout_of(make_setup("survival", "teams")))},
}
