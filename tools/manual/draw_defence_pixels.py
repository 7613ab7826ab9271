"""Draws the enlarged pixel observations on the pages of the two tower defences."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from playfield.core.engine.match import Match
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import load_game
from playfield.core.setup import Setup

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SCALE, GAP = 4, 4

# For each game, two levels and the moment of the bot's game to show. The second has no hints.
MOMENTS: dict[str, list[tuple[int, Callable[[Any], bool]]]] = {
    "gem-defense": [
        (10, lambda it: it.schedule.begun >= 8 and it.monster_count > 9),
        (6, lambda it: it.tower_count > 4 and it.monster_count > 1 and 2 <= it.order.command < 6),
    ],
    "squad-defense": [
        (9, lambda it: it.schedule.begun >= 4 and it.enemy_count > 7),
        (6, lambda it: it.standing_count > 2 and it.order.cell >= 0 and it.order.command > 13),
    ],
}


def picture(game: str, level: int, is_the_moment: Callable[[Any], bool], hints: bool) -> np.ndarray:
    match = Match(Setup.create(load_game(game), level=level))
    match.reset(1)
    while not (match.ended or is_the_moment(match.state)):
        match.actions[0] = int(match.suggest("scripted", 0)[0])
        match.step_unseen()
    return match.engine.observe_rows(0, 0, ObservationKind("pixels", hints))[0]


if __name__ == "__main__":
    for game, (first, second) in MOMENTS.items():
        left, right = picture(game, *first, hints=True), picture(game, *second, hints=False)
        both = np.hstack([left, np.full((len(left), GAP, 3), 255, np.uint8), right])
        enlarged = both.repeat(SCALE, axis=0).repeat(SCALE, axis=1)
        Image.fromarray(enlarged).save(IMAGES / f"{game}-pixels.png", optimize=True)
