"""Draws the enlarged pixel observations of Treasure Dungeon, Survival and Plague Doctor."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from playfield.agents.setups import make_setup
from playfield.core.engine.match import Match
from playfield.core.observe.kinds import ObservationKind

IMAGES = Path(__file__).parents[2] / "docs" / "images"
ZOOM, GAP = 4, 3


def first_moment(game: str, preset: str, wanted: Callable[[Any], bool]) -> Match:
    """A match between bots, at the first state that is `wanted`."""
    match = Match(make_setup(game, preset))
    match.engine.drive(match.engine.driver_of("scripted"))
    for seed in range(1000):
        match.reset(seed)
        while not match.ended:
            if wanted(match.state):
                return match
            match.step_unseen()
    raise LookupError(f"No game of {game} has the moment to draw.")


def faces_a_dragon(dungeon: Any) -> bool:
    room = dungeon.rooms[dungeon.here]
    signs = {dungeon.rooms[room.doors[door]].signs for door in range(room.door_count)}
    far_in = dungeon.visited > 8 and room.to_exit < 9 and len(signs) > 2
    return far_in and dungeon.fight.wounds_left == 3 and dungeon.fight.preparation == 2


def is_crowded(field: Any) -> bool:
    own, *rivals = field.heroes
    near = sum(it.alive and max(abs(it.x - own.x), abs(it.y - own.y)) < 4 for it in rivals)
    at_edge = abs(own.x - field.zone.x) + 2 > field.zone.radius
    corner = own.y * 22 + own.x  # of its window: a row of cells is 16 and two margins of 3
    food = sum(field.cells[corner + at // 7 * 22 + at % 7] < 0 for at in range(49))
    return own.alive and near > 1 and food > 6 and at_edge and field.round > 24


def is_hunted(village: Any) -> bool:
    own, doctor = village.players[0], village.players[4]
    close = 1000 < abs(own.x - doctor.x) + abs(own.y - doctor.y) < 2400
    in_light = village.glow[own.y >> 10] >> (own.x >> 9) & 1
    return close and in_light and own.sees >> 4 and doctor.sees & 1 and max(own.slots) >= 0


def draw(game: str, match: Match, seats: list[int]) -> None:
    """A row for each seat: with hints, then without."""
    rows = []
    for seat in seats:
        kinds = (ObservationKind("pixels", hints) for hints in (True, False))
        pair = [match.engine.observe_rows(0, seat, kind)[0] for kind in kinds]
        rows.append(np.hstack([np.pad(it, ((0, GAP), (0, GAP), (0, 0))) for it in pair]))
    enlarged = np.vstack(rows)[:-GAP, :-GAP].repeat(ZOOM, 0).repeat(ZOOM, 1)
    Image.fromarray(enlarged).save(IMAGES / f"{game}-pixels.png", optimize=True)


if __name__ == "__main__":
    draw("treasure-dungeon", first_moment("treasure-dungeon", "torch", faces_a_dragon), [0])
    draw("survival", first_moment("survival", "arena", is_crowded), [0])
    draw("plague-doctor", first_moment("plague-doctor", "standard", is_hunted), [0, 4])
