import gymnasium
import numpy as np
import pytest

from playfield.agents.networks.compiled.routes import Added
from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.agents.train.recipe_files import load_recipe
from playfield.core.errors import InputError
from playfield.core.observe.kinds import DEFAULT_KIND
from playfield.core.observe.layout import Layout

PLANES = ["road", "gate", "base", "wall", "archer"]
LAYOUT = Layout(board=(PLANES, 3, 5), next_wave=(2, ["gate_1", "gate_2", "health"]))


def added_planes(layout, choices, recipe, observations):
    """By row, plane, y and x. With convolutions and a legal cell, the features have the board."""
    network = VectorNetwork(
        layout, choices, recipe.model_copy(update={"board_convolutions": [[1, 1]]})
    )
    masks = np.ones((len(observations), sum(choices)), "i1")
    boards = network.read(observations, masks).items["planes"].inputs
    return boards.transpose(0, 3, 1, 2)[:, layout["board"].shape[0] :]


def test_a_route_goes_round_a_wall_and_a_flight_goes_straight():
    board = np.zeros((5, 3, 5), "f")
    board[0], board[1, 0, 0], board[2, 0, 4], board[3, :2, 2] = 1, 1, 1, 1  # it is gate 2
    board[4, 2, 4] = board[4, 0, 2] = 0.5  # only the first is beside the route
    wave = [[0.9, 0.5, 1], [0.9, 0.25, 1]]
    routes = {"walked": ["road"], "blocking": ["wall"], "guards": {"archer": 0}}
    observations = np.concatenate([board.ravel(), np.ravel(wave)], dtype="f")[None]
    (planes,) = added_planes(
        LAYOUT, (16,), NetworkRecipe(kind="cells", routes=routes), observations
    )
    route = planes[Added.ROUTE] > 0
    assert route.sum() == 9 and route[2, 2] and not route[:2, 2].any()
    assert np.array_equal(planes[Added.COMING], route * 0.375)
    assert planes[Added.NEARNESS, 0, [0, 4]].tolist() == pytest.approx([12 / 20, 1])
    assert planes[Added.FLIGHT].sum(1).tolist() == [5, 0, 0]
    near = route[:, :3].sum() - route[2, 2]  # to the gate, but for the corner
    assert planes[Added.EXPOSURE, 0, 0] == pytest.approx(near * (1 / 16 + 1 / 32))
    assert planes[Added.EAST, 1, 0] > 0 > planes[Added.EAST, 1, 4] and planes[Added.SOUTH, 0, 2] > 0
    assert np.allclose(planes[len(Added)], route / (1 + 0.5 * route[2, 4]))


@pytest.mark.parametrize("game", ["GemDefense", "SquadDefense"])
def test_the_routes_are_those_that_the_hints_show(game):
    envs = gymnasium.make_vec(f"playfield/{game}Expert-v0", 24).unwrapped
    envs.reset(seed=3)
    envs.rollout("random", 60)
    engine = envs.engine
    setup, kind = engine.setup, engine.kind
    recipe = load_recipe(setup, kind).network
    found = added_planes(kind.layout(setup), setup.plan.choices, recipe, engine.observe()[0])
    hints = DEFAULT_KIND.layout(setup)
    boards = hints.take(engine.observe_rows(slice(None), 0, DEFAULT_KIND)[0], "board")
    assert np.array_equal(
        found[:, Added.ROUTE] > 0, boards[:, hints["board"].names.index("route")] > 0
    )


def test_any_numbers_at_all_give_finite_planes():
    observations = np.random.default_rng(0).choice(
        np.float32([0, 0, 1, -1, 1e9]), (300, LAYOUT.size)
    )
    recipe = NetworkRecipe(kind="cells", routes={"walked": ["road"], "guards": {"archer": 1}})
    assert np.isfinite(added_planes(LAYOUT, (16,), recipe, observations)).all()


def test_planes_that_are_not_there_are_refused():
    with pytest.raises(InputError, match="Did you mean 'road'"):
        VectorNetwork(LAYOUT, (16,), NetworkRecipe(kind="cells", routes={"walked": ["rod"]}))
    with pytest.raises(InputError, match="needs the planes gate and base"):
        VectorNetwork(
            Layout(board=(PLANES, 3, 5)),
            (16,),
            NetworkRecipe(kind="cells", routes={"walked": ["road"]}),
        )
