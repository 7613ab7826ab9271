"""Loaded states of the dungeon, Survival and Plague Doctor: real ones pass, edited ones fail."""

import pytest
from dungeons import SAMPLE
from perception import moments
from soak import holder

from playfield import InputError, Snapshot
from playfield.core.files.state_files import check_state
from playfield.core.registry import load_game


@pytest.mark.parametrize(
    ("name", "preset", "level", "games", "every"),
    [
        ("treasure-dungeon", "expert", None, 5, 1),
        ("treasure-dungeon", None, SAMPLE, 2, 1),
        ("survival", "expert", None, 3, 1),
        ("survival", "arena", "larders", 2, 1),
        ("plague-doctor", "crowd", None, 1, 4),
        ("plague-doctor", "expert", "hamlet", 2, 4),
    ],
)
def test_every_state_that_play_reaches_passes(name, preset, level, games, every):
    game = load_game(name)
    for match in moments(game, preset, range(games), every, level=level):
        check_state(match.state, match.setup)
    assert match.ended
    check_state(match.state, match.setup)


@pytest.mark.parametrize(
    ("name", "path", "value", "reason"),
    [
        ("treasure-dungeon", "room_count", 900, "room_count is 900"),
        ("treasure-dungeon", "rooms 0 doors 0", 0, "door"),
        ("treasure-dungeon", "rooms 0 x", 0, r"rooms\[0\].x is 0"),
        ("treasure-dungeon", "fight preparation", 4, "fight.preparation is 4"),
        ("treasure-dungeon", "unexplored", -3, "unexplored is -3"),  # a division by 0
        ("treasure-dungeon", "turns", 10**6, "turns is 1000000"),  # it would never end
        ("survival", "cells 0", 3, "a cell holds a hero that is not there"),
        ("survival", "heroes 2 health", -1, r"heroes\[2\].health is -1"),  # a division by 0
        ("survival", "order", [0] * 8, "order and the heroes' turns do not agree"),
        ("survival", "zone wait", 0, "zone.wait is 0"),
        ("survival", "living", 1, "living is 1"),
        ("plague-doctor", "tiles 5", 0, "no border of trees"),
        ("plague-doctor", "players 0 slots 1", 20, "slots and the items' holders do not agree"),
        ("plague-doctor", "players 4 lead routed", 0, "a doctor's route leads out"),
        ("plague-doctor", "players 1 x", 100, r"players\[1\].x is 100"),
        ("plague-doctor", "tasks 3 goal", 0, r"tasks\[3\].goal is 0"),
        ("plague-doctor", "tick", 10_800, "outcome is 0"),  # it would never end
    ],
)
def test_an_edited_state_is_refused_with_the_field(name, path, value, reason):
    body = next(moments(load_game(name), "none", [0], 1)).get_state().to_plain()
    steps = [int(step) if step.isdigit() else step for step in path.split()]
    holder(body["state"], steps)[steps[-1]] = value
    with pytest.raises(InputError, match=reason):
        Snapshot.from_plain(body, "edited.json")
