"""`network.kind = "window"`."""

import numpy as np
import pytest
from trained import started, trainer_for

from playfield.agents.networks.recipe import NetworkRecipe
from playfield.agents.networks.weights import build_network
from playfield.agents.networks.windows import WindowReader
from playfield.agents.setups import make_setup
from playfield.core.engine.engine import Engine
from playfield.core.errors import InputError
from playfield.core.observe.kinds import ObservationKind
from playfield.core.observe.layout import Layout

NO_HINTS = ObservationKind(hints=False)
LAYOUT = Layout(window=(1, 5, 5), foes=(2, ["present", "dx", "dy", "power"]), hero=["power"])


@pytest.mark.parametrize("sight", [1, 3, 4])
def test_each_hero_in_sight_lands_on_its_own_cell_and_the_player_in_the_centre(sight):
    setup = make_setup("survival", "teams", {"sight": sight}, hints=False)
    engine, layout = Engine(setup, 16, seat=0, kind=NO_HINTS), NO_HINTS.layout(setup)
    engine.reset(range(16))
    engine.drive(engine.driver_of("scripted"))
    for _ in range(6):
        observations, *_ = engine.step()
    units = WindowReader(layout, ["rivals", "teammates"]).read(observations).items["units"]
    planes = [layout["window"].names.index(it) for it in ("rival", "teammate")]
    expected = layout.take(observations, "window")[:, planes].sum(1)
    expected[:, sight, sight] = 1
    assert sorted(units.places(expected[0].size)) == np.flatnonzero(expected).tolist()


def test_a_unit_is_told_who_is_stronger_however_small_the_gap():
    observations = np.zeros((1, LAYOUT.size), "f")
    LAYOUT.take(observations, "foes")[0] = [[1, 0.5, 0, 0.501], [1, 0, -1, 0.499]]
    LAYOUT.take(observations, "hero")[0] = 0.5
    _, cells, inputs = WindowReader(LAYOUT, ["foes"]).read(observations).items["units"]
    assert cells.tolist() == [13, 2, 12] and inputs[:2, 6].tolist() == [1, -1]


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
        (Layout(window=(1, 5, 5), foes=(2, ["dx", "dy"])), {"entities": ["foes"]}, "own columns"),
        (LAYOUT, {}, "needs network.entities"),
        (LAYOUT, {"entities": ["hero"]}, "a table with a row"),
        (LAYOUT, {"entities": ["foes"], "board_convolutions": [[4, 1]] * 3}, "room for 2"),
    ],
)
def test_what_does_not_fit_is_refused(layout, recipe, problem):
    with pytest.raises(InputError, match=problem):
        build_network(layout, (4,), NetworkRecipe(kind="window", **recipe))
