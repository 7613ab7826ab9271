"""Pixels, the observation without hints, and what stays hidden from both."""

import numpy as np
import pytest
from dungeons import PREPARE, SAMPLE, begin, dungeon, walk
from perception import (
    KINDS,
    PIXELS,
    WITHOUT_HINTS,
    assert_all_differ,
    assert_redraw_is_sound,
    moments,
    perceived,
    redraw,
    setting,
    unassisted,
)

from playfield.core.setup import Setup
from playfield.envs.treasure_dungeon import GAME
from playfield.envs.treasure_dungeon.state import Content, Sign

CROSSROADS = dungeon(
    [(1, 2), (2, 3), (2, 4), (2, 5), (4, 6)],
    exits=[5],
    chests={3: "RARE"},
    monsters={2: "BOSS", 4: "COMMON"},
)


def in_a_fight(**config):
    env = begin(CROSSROADS, torch=40, **config)
    walk(env, 2)
    return env


def test_without_hints_it_has_the_doors_the_room_and_the_raw_fight():
    env = in_a_fight(monsters={"boss": {"strength": 50}})
    env.step(PREPARE)
    doors = unassisted(env.match, 0, "doors")
    signs = [
        [name for name, it in door.items() if it and name[-2:] not in "st th"] for door in doors
    ]
    assert signs[:4] == [
        ["present", "came_from"],
        ["present", "glint"],
        ["present", "growl"],
        ["present", "daylight"],
    ]
    assert not any(signs[4:])
    ways = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}
    told = [ways[door["direction"]] for door in env.describe(0)["doors"]]
    assert [(door["east"], door["south"]) for door in doors[:4]] == told
    assert [name for name, it in unassisted(env.match, 0, "room").items() if it] == ["boss_monster"]
    fight = {"fighting": 1, "strength": 0.5, "wounds_left": 2 / 8, "preparation": 1 / 3}
    fight |= {"might": 40 / 90, "might_if_prepared": 120 / 170}
    assert unassisted(env.match, 0, "fight") == pytest.approx(fight)
    assert unassisted(env.match, 0, "hero")["torch"] == pytest.approx(38 / 40)


def test_all_that_a_decision_needs_shows():
    match = in_a_fight().match
    state, (_, here, chest, monster, way_out, _) = match.state, match.state.rooms
    changes = {
        "points": setting(state, points=1),
        "a turn": setting(state, turns=2),
        "the way in": setting(state, previous=2),
        "strength": setting(here, worth=here.worth + 1),
        "the monster": setting(here, content=Content.CHAMPION_MONSTER),
        "a wound": setting(state.fight, wounds_left=1),
        "preparation": setting(state.fight, preparation=1),
        "no glint": setting(chest, signs=0),
        "a glint for a growl": setting(monster, signs=Sign.GLINT),
        "no daylight": setting(way_out, signs=0),
        "a growl at the exit": setting(way_out, signs=Sign.DAYLIGHT + Sign.GROWL),
        "the order of doors": setting(here, doors=[0, 3, 2, 4]),
    }
    assert_all_differ(match, 0, changes)


def test_what_the_signs_do_not_tell_changes_nothing():
    match = in_a_fight().match
    before, rooms = perceived(match, 0), match.state.rooms
    rooms[2].content, rooms[3].content = Content.LEGENDARY_CHEST, Content.BOSS_MONSTER
    rooms[5].content, rooms[5].signs = Content.RARE_CHEST, Sign.GLINT
    match.state.dice.key += 1
    assert perceived(match, 0) == before


def test_without_hints_nothing_is_remembered():
    """Two walks of one length end in the same room, by the same door."""
    level = dungeon([(1, 2), (2, 3), (2, 4), (3, 5), (5, 6)], exits=[6])
    wandered, waited = begin(level, torch=40), begin(level, torch=40)
    walk(wandered, 2, 3, 5, 3, 2, 4, 2)
    walk(waited, 2, 1, 2, 4, 2, 4, 2)
    assert perceived(wandered.match, 0, WITHOUT_HINTS) == perceived(waited.match, 0, WITHOUT_HINTS)
    assert perceived(wandered.match, 0, [PIXELS]) != perceived(waited.match, 0, [PIXELS])


def test_sizes_are_the_same_in_every_dungeon():
    setups = [Setup.create(GAME, level=SAMPLE), Setup.create(GAME, config={"rooms": 300})]
    assert [kind.shape(setups[0]) for kind in KINDS] == [kind.shape(setups[1]) for kind in KINDS]


@pytest.mark.parametrize(
    ("preset", "config"), [("torch", None), (None, {"rooms": 8, "generator": {"loops": 100}})]
)
def test_a_redraw_keeps_what_is_known_and_depends_on_nothing_else(preset, config):
    games = moments(GAME, preset, range(12), 4, config=config)
    assert np.mean([assert_redraw_is_sound(match, 0) for match in games]) > 0.9


def test_redrawn_dungeons_are_like_generated_ones():
    def measured(match):
        whole = match.describe()
        rooms = list(whole["dungeon"]["rooms"].values())
        assert [len(room["roomIds"]) for room in rooms if room["exit"]] == [1]
        GAME.parse_level(whole["dungeon"], "a dungeon")  # the exit can be reached
        return len(rooms), sum(len(room["roomIds"]) for room in rooms), whole["total_points"]

    real, redrawn = [], []
    for seed, match in enumerate(moments(GAME, "torch", range(150), 100)):
        real.append(measured(match))
        redraw(match, 0, seed)
        redrawn.append(measured(match))
    assert np.mean(redrawn, 0) == pytest.approx(np.mean(real, 0), rel=0.1)
