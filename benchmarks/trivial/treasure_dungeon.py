"""Fixed policies of a few lines for Treasure Dungeon, on the observation without hints."""

from collections.abc import Callable

import numpy as np

from playfield.envs.treasure_dungeon.observe.no_hints import LAYOUT
from playfield.envs.treasure_dungeon.state import PREPARE, STRIKE

_random = np.random.default_rng(0)


def _columns(observations: np.ndarray, part: str) -> dict:
    """The channels of one part, by name."""
    values = np.moveaxis(LAYOUT.take(observations, part), -1, 0)
    return dict(zip(LAYOUT[part].axes[-1], values, strict=True))


def _act(
    observations: np.ndarray, masks: np.ndarray, door_scores: np.ndarray, leave_below: float
) -> np.ndarray:
    """Takes the exit once the torch is low, and prepares until its might matches the monster."""
    doors, fight = _columns(observations, "doors"), _columns(observations, "fight")
    late = _columns(observations, "hero")["torch"][:, None] <= leave_below
    scores = door_scores + doors["daylight"] * np.where(late, 100, -100) + 1000 * doors["present"]
    prepares = (fight["might"] < fight["strength"]) & (masks[:, PREPARE] == 1)
    return np.where(fight["fighting"], np.where(prepares, PREPARE, STRIKE), scores.argmax(1))


def follow_signs(leave_below: float, growl: float) -> Callable:
    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        doors = _columns(observations, "doors")
        scores = 4 * doors["glint"] + growl * doors["growl"] - 2 * doors["came_from"]
        return _act(observations, masks, scores + _random.random(scores.shape), leave_below)

    return policy


def follow_wall(leave_below: float) -> Callable:
    def policy(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        doors = _columns(observations, "doors")
        angles = np.arctan2(doors["south"], doors["east"])
        behind = (angles * doors["came_from"]).sum(1, keepdims=True)
        scores = (angles - behind + 0.1) % (2 * np.pi) + 10 * doors["glint"]
        return _act(observations, masks, scores, leave_below)

    return policy


POLICIES = {
    "treasure-dungeon": {
        "follow signs, take the first exit": follow_signs(1, growl=2),
        "follow signs, leave late": follow_signs(0.6, growl=2),
        "avoid monsters, leave late": follow_signs(0.6, growl=-1),
        "follow a wall, take the first exit": follow_wall(1),
        "follow a wall, leave late": follow_wall(0.6),
    }
}
