"""Generated dungeons: their shape, their contents and their splits."""

import gymnasium
import numpy as np
import pytest
from dungeons import ENV_ID, begin

from playfield.core.compile.records import as_numpy

DAYLIGHT = 1


def deal(count, split="train", **config):
    """Each dungeon's rooms, as a structured array. Views would take too long for so many."""
    envs = gymnasium.make_vec(ENV_ID, count, preset="none", split=split, config=config)
    envs.reset(seed=0)
    states = map(envs.engine.state, range(count))
    return [as_numpy(state.rooms)[: state.room_count] for state in states]


def doors_of(rooms):
    counts = rooms["door_count"].tolist()
    return [doors[:count] for doors, count in zip(rooms["doors"].tolist(), counts, strict=True)]


def check(rooms, looped=True):
    doors, places = doors_of(rooms), rooms[["x", "y"]].tolist()
    (way_out,) = np.flatnonzero(rooms["signs"] & DAYLIGHT).tolist()
    assert len(set(places)) == len(rooms) >= 8
    for room, ((x, y), leads_to) in enumerate(zip(places, doors, strict=True)):
        assert 1 <= len(set(leads_to)) == len(leads_to) <= 4
        for near in leads_to:
            assert room in doors[near]
            assert abs(places[near][0] - x) + abs(places[near][1] - y) == 1
    reached = [0]
    for room in reached:
        reached += [] if room == way_out else [n for n in doors[room] if n not in reached]
    assert len(reached) == len(rooms)
    assert way_out not in doors[0]
    assert (sum(map(len, doors)) // 2 >= len(rooms)) == looped


def test_ten_thousand_dungeons_are_sound_and_hold_every_kind():
    dungeons = deal(10_000)
    for rooms in dungeons:
        check(rooms)
    assert {len(rooms) for rooms in dungeons} == set(range(8, 17))
    assert set(np.concatenate([rooms["content"] for rooms in dungeons])) == set(range(8))
    with_another_dead_end = sum((rooms["door_count"] == 1).sum() > 1 for rooms in dungeons)
    assert with_another_dead_end > 8000


@pytest.mark.parametrize("rooms", [8, 20, 1000])
@pytest.mark.parametrize(("winding", "loops"), [(0, 100), (90, 0), (90, 1)])
def test_every_size_and_style_is_sound(rooms, winding, loops):
    style = {"winding": winding, "loops": loops}
    for dungeon in deal(2 + 800 // rooms, "test", rooms=rooms, generator=style):
        assert len(dungeon) == rooms
        check(dungeon, looped=loops > 0)


def test_no_maze_is_in_two_splits():
    def shapes(split):
        found = set()
        for rooms in deal(3000, split, rooms=8):
            xs, ys = (rooms[axis] - rooms[axis][0] for axis in "xy")
            parts = xs, ys, rooms["sides"], rooms["signs"] & DAYLIGHT
            found.add(frozenset(zip(*(part.tolist() for part in parts), strict=True)))
        assert len(found) < 3000  # these small mazes repeat, so an overlap would show
        return found

    train, validation, test = map(shapes, ("train", "validation", "test"))
    assert not (train & validation or train & test or validation & test)


def test_with_no_weights_every_room_is_empty():
    nothing = {"weight": 0}
    chests = dict.fromkeys(("common", "rare", "legendary"), nothing)
    monsters = dict.fromkeys(("common", "champion", "boss", "legendary"), nothing)
    env = begin(generator={"empty": 0}, chests=chests, monsters=monsters)
    assert {room["type"] for room in env.describe()["dungeon"]["rooms"].values()} == {"empty"}
