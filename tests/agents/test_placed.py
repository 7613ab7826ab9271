"""`network.placed`."""

import gymnasium
import numpy as np
import pytest

from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.core.errors import InputError
from playfield.core.observe.layout import Layout

LAYOUT = Layout(board=(1, 5, 8), units=(3, ["health", "x", "y", "dx", "dy"]), purse=["gold"])
RECIPE = NetworkRecipe(kind="cells", placed=["units"], rows={"units": 0})


def read(layout, choices, recipe, observations):
    masks = np.ones((len(observations), choices), "i1")
    return VectorNetwork(layout, (choices,), recipe).read(observations, masks).items


@pytest.mark.parametrize(
    ("facing", "ahead", "around"),
    [((1, 0), 20, 300), ((-1, 0), 300, 0), ((0, 1), 300, 0), ((0, -1), 0, 300)],
)
def test_a_unit_is_told_what_is_on_its_cell_ahead_of_it_and_around_it(facing, ahead, around):
    observations = np.zeros((1, LAYOUT.size), "f")
    (board,) = LAYOUT.take(observations, "board")[0]
    # Its own cell, three to the east, four to the east, and one to the south-west.
    board[2, 2], board[2, 5], board[2, 6], board[3, 1] = 1, 20, 4000, 300
    LAYOUT.take(observations, "units")[0, :2] = [[1, 0, 0, 0, 0], [1, 2.5 / 8, 2.5 / 5, *facing]]
    items, sums = read(LAYOUT, 43, RECIPE, observations), [1, ahead, around]
    _, numbers, standing = items["placed.units"]
    assert numbers.tolist() == [1] and standing[0, 5:].tolist() == sums
    assert items["rows of units"].inputs[:, 5:].tolist() == [[0, 0, 0], sums, [0, 0, 0]]


@pytest.mark.parametrize("hints", [False, True])
def test_each_character_on_the_board_finds_itself_on_its_own_cell(hints):
    envs = gymnasium.make_vec("playfield/SquadDefense-v0", 24, hints=hints).unwrapped
    envs.reset(seed=3)
    envs.rollout("scripted", 80)
    engine, recipe = envs.engine, NetworkRecipe(kind="cells", placed=["squad"])
    layout, observations = engine.kind.layout(engine.setup), engine.observe()[0]
    items = read(layout, *engine.setup.plan.choices, recipe, observations)
    counts, _, rows = items["placed.squad"]
    plane = layout["board"].names.index("character")
    standing = (layout.take(observations, "board")[:, plane] > 0).sum((1, 2))
    assert counts.tolist() == standing.tolist() and len(rows) > 24
    assert (rows[:, layout["squad"].shape[1] + plane] > 0).all()


def test_a_place_that_is_not_on_the_board_gets_zeros():
    observations = np.ones((1, LAYOUT.size), "f")
    LAYOUT.take(observations, "units")[0, :, 1] = 1e9, -1, np.nan
    assert not read(LAYOUT, 43, RECIPE, observations)["placed.units"].inputs[:, 5:].any()


@pytest.mark.parametrize(
    ("name", "problem"), [("purse", "a table with a row"), ("bats", "x, y, dx and dy")]
)
def test_what_does_not_fit_is_refused(name, problem):
    layout = Layout(board=(1, 5, 8), bats=(3, ["x", "y"]), purse=["gold"])
    with pytest.raises(InputError, match=problem):
        VectorNetwork(layout, (43,), NetworkRecipe(kind="cells", placed=[name]))
