"""`network.room_map`, against what the dungeon itself knows."""

import numpy as np
import pytest

from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.agents.networks.room_map import NOTES_SIZE, RoomMap
from playfield.agents.setups import make_setup
from playfield.core.engine.engine import Engine
from playfield.core.errors import InputError
from playfield.core.grids import UNREACHABLE
from playfield.core.observe.kinds import ObservationKind
from playfield.envs.treasure_dungeon.rules.knowledge import is_unexplored, is_visited
from playfield.envs.treasure_dungeon.state import Sign

NO_HINTS = ObservationKind(hints=False)
# The columns of a door's own row come first. A trip has five, and the rooms of each sign eight.
SEEN, TRIP, UNEXPLORED = 7, 5, 8


def walk(agent, games=16, steps=50, preset="expert", **config):
    """For each step of each game: its state, its doors' new columns, and the part `map`."""
    setup = make_setup("treasure-dungeon", preset, config, hints=False)
    engine, room_map = Engine(setup, games, seat=0, kind=NO_HINTS), RoomMap(NO_HINTS.layout(setup))
    notes, (observations, _) = np.zeros((games, NOTES_SIZE), "i1"), engine.reset(range(games))
    engine.drive(engine.driver_of(agent))
    for _ in range(steps):
        wide = room_map.look(observations, notes)
        doors, whole = (room_map.layout.take(wide, it) for it in ("doors", "map"))
        for env in np.flatnonzero(~engine.ended):
            yield engine.state(env), doors[env, :, SEEN:], whole[env]
        observations, *_ = engine.step()


@pytest.mark.parametrize("agent", ["scripted", "random"])
def test_it_knows_which_rooms_were_visited_and_the_way_out(agent):
    ways_out = 0
    for dungeon, doors, whole in walk(agent):
        here = dungeon.rooms[dungeon.here]
        near = [dungeon.rooms[it] for it in here.doors[: here.door_count]]
        assert doors[: len(near), 0].tolist() == [is_visited(it) for it in near]
        known, length, in_time, _, many_spare = whole[1 : 1 + TRIP]
        assert known == (here.to_exit < UNREACHABLE)
        if known:
            spare, ways_out = 50 - dungeon.turns - here.to_exit, ways_out + 1
            assert (length * 16, in_time > 0) == (here.to_exit, spare >= 0)
            assert many_spare * 24 == pytest.approx(np.clip(spare, 0, 24))
    assert ways_out > 50


def test_it_remembers_the_sign_of_each_room_that_was_left_out():
    for dungeon, _, whole in walk("scripted"):
        signs = {it.signs for it in dungeon.rooms[: dungeon.room_count] if is_unexplored(it)}
        amounts = whole[1 + TRIP :: UNEXPLORED]
        assert (amounts > 0).tolist() == [it in signs for it in (0, Sign.GLINT, Sign.GROWL)]


def test_a_dungeon_that_is_larger_than_the_map_is_mapped_in_pieces():
    visited = 0
    for dungeon, doors, _ in walk("scripted", games=2, steps=600, preset="none", rooms=150):
        here, visited = dungeon.rooms[dungeon.here], max(visited, dungeon.visited)
        for door in np.flatnonzero(doors[:, 0]):
            assert is_visited(dungeon.rooms[here.doors[door]])
    assert visited > 100


def test_any_numbers_give_a_finite_map():
    layout = NO_HINTS.layout(make_setup("treasure-dungeon"))
    room_map, rng = RoomMap(layout), np.random.default_rng(0)
    notes = np.zeros((8, NOTES_SIZE), "i1")
    for _ in range(300):
        observations = rng.integers(-1, 2, (8, layout.size)).astype("f")
        assert np.isfinite(room_map.look(observations, notes)).all()


@pytest.mark.parametrize("game", ["treasure-dungeon", "survival"])
def test_another_observation_is_refused(game):
    plan = make_setup(game).plan
    with pytest.raises(InputError, match="Treasure Dungeon, with --no-hints"):
        VectorNetwork(plan.layout, plan.choices, NetworkRecipe(room_map=True))
