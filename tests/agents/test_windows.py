"""`network.kind = "window"`."""

import numpy as np
import pytest
from trained import started, trainer_for

from playfield.agents.networks.mirrors import MIRRORS, observation_swap
from playfield.agents.networks.neighbours import power_nearby
from playfield.agents.networks.ops import Weights
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.agents.networks.weights import build_network
from playfield.agents.networks.windows import WindowReader
from playfield.agents.setups import make_setup
from playfield.core.engine.engine import Engine
from playfield.core.errors import InputError
from playfield.core.observe.kinds import ObservationKind
from playfield.core.observe.layout import Layout

NO_HINTS = ObservationKind(hints=False)
FOES = 2, ["dx", "dy", "power", "turn"]
LAYOUT = Layout(window=(1, 5, 5), foes=FOES, hero=["power", "turn"])
TEAMS = ["rivals", "teammates"]


def observed(sight):
    """The first hero's observations in some games of teams, and their layout."""
    setup = make_setup("survival", "teams", {"sight": sight}, hints=False)
    engine = Engine(setup, 32, seat=0, kind=NO_HINTS)
    engine.reset(range(32))
    engine.drive(engine.driver_of("scripted"))
    for _ in range(6):
        observations, *_ = engine.step()
    return observations, NO_HINTS.layout(setup)


@pytest.mark.parametrize("sight", [1, 3, 4])
def test_each_hero_in_sight_lands_on_its_own_cell_and_the_player_in_the_centre(sight):
    observations, layout = observed(sight)
    items = WindowReader(layout, TEAMS).read(observations).items
    planes = [layout["window"].names.index(it) for it in ("rival", "teammate")]
    expected = items["planes"].inputs[..., planes].sum(3)
    assert expected.sum() == layout.take(observations, "window")[:, planes].sum()
    expected[:, sight, sight] = 1
    assert sorted(items["units"].places(expected[0].size)) == np.flatnonzero(expected).tolist()


def test_a_unit_is_told_who_is_stronger_however_small_the_gap():
    observations = np.zeros((1, LAYOUT.size), "f")
    LAYOUT.take(observations, "foes")[0] = [[0.5, 0, 0.501, 0], [0, 1, 0.499, 0]]
    LAYOUT.take(observations, "hero")[0] = 0.5, 0
    _, cells, inputs = WindowReader(LAYOUT, ["foes"]).read(observations).items["units"]
    assert cells.tolist() == [13, 22, 12] and inputs[:2, 8].tolist() == [1, -1]


def test_the_nearest_rival_is_always_seen_between_east_and_south_east():
    observations, layout = observed(3)
    items = WindowReader(layout, TEAMS).read(observations).items
    counts, _, units = items["units"]
    _, dx, dy = units[counts.cumsum() - counts, :3][
        layout.take(observations, "rivals")[:, 0, 0] > 0
    ].T
    assert len({*items["planes"].numbers}) > 4 and (dx >= dy).all() and (dy >= 0).all()


@pytest.mark.parametrize("index", range(3))
def test_a_mirrored_view_gives_the_mirrored_move(index):
    observations, layout = observed(3)
    network = build_network(layout, (4,), NetworkRecipe(kind="window", entities=TEAMS))
    weights = Weights(network.initial_weights(np.random.default_rng(0)))
    sources, signs = observation_swap(layout, MIRRORS[index])
    plain, mirrored = (
        network.act(weights, np.ascontiguousarray(it, "f"), None, None, None)[1].logits
        for it in (observations, observations[:, sources] * signs)
    )
    moves = [[0, 2, 1, 3], [3, 1, 2, 0], [1, 0, 3, 2]][index]  # up, left, right and down
    is_alive = layout.take(observations, "hero")[:, 0] == 0
    assert np.array_equal(mirrored[is_alive], plain[is_alive][:, moves])
    assert not np.allclose(mirrored, plain)


def test_power_nearby_is_summed_by_steps_team_and_order_of_turns():
    # x, y, power over the player's, turn and team. The player is the last.
    heroes = [(1, 0, 2, 5, 1), (2, 0, 1, 3, 1), (1, 1, 0.5, 9, 1), (1, 3, 3, 0, 2), (0, 0, 1, 7, 0)]
    x, y, power, turn, team = np.array(heroes).T
    power = 1000 * power / (1000 * power + 1)  # as it is observed
    sums = power_nearby(np.array([5]), [x, y, power, turn, team])
    expected = np.zeros((3, 3, 2))  # by steps; own team, the player's or another; after or before
    expected[0, 0], expected[0, 1, 0], expected[2, 2, 1] = (0.5, 1), 1, 3
    assert sums[0] == pytest.approx([2, *expected.ravel()], abs=1e-3)


def test_it_plays_in_numpy_as_it_learns_in_torch(tmp_path):
    keys = ["network.kind=window", "network.board_convolutions=[[8, 1]]"]
    learner = started(trainer_for("survival", tmp_path, set=keys, hints=False))
    for _ in range(3):
        learner.update(1.0)
    engine, (envs, seats) = learner.collector.engine, np.nonzero(learner.collector.engine.moving())
    model, notes = learner.model, np.zeros((len(envs), 0), "i1")
    look = model.look(model.for_acting(), engine, envs, seats, None, notes)
    values = learner.policy.assess(*engine.observe_rows(envs, seats)).values
    assert values.std() > 0.01 and np.allclose(values, look.values, atol=1e-4)


@pytest.mark.parametrize(
    ("layout", "recipe", "problem"),
    [
        (Layout(hero=["power"]), {}, "planes around the player"),
        (Layout(window=(1, 5, 3)), {}, "a square window"),
        (Layout(window=(1, 5, 5), foes=FOES), {"entities": ["foes"]}, "own columns"),
        (LAYOUT, {}, "needs network.entities"),
        (LAYOUT, {"entities": ["hero"]}, "a table with a row"),
        (LAYOUT, {"entities": ["foes"], "board_convolutions": [[4, 1]] * 3}, "room for 2"),
    ],
)
def test_what_does_not_fit_is_refused(layout, recipe, problem):
    with pytest.raises(InputError, match=problem):
        build_network(layout, (4,), NetworkRecipe(kind="window", **recipe))
