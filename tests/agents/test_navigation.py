"""`network.navigation`, on fields that are drawn here."""

import numpy as np
import pytest

from playfield.agents.networks.navigation import WAY_SIZE, Way
from playfield.agents.networks.network import VectorNetwork
from playfield.agents.networks.recipe import NetworkRecipe
from playfield.core.errors import InputError
from playfield.core.observe.layout import Layout
from playfield.core.observe.rows import columns_of

BEARING = ["east", "south", "nearness"]
LAYOUT = Layout(
    body=["x", "y"],
    ground=(["solid"], 15, 15),
    flags=(1, BEARING),
    props=(1, [*BEARING, "red", "blue"]),
    bats=(1, BEARING),
)
SETTINGS = {"field": [40, 20], "half_nearness": 3, "marked": "props", "followed": ["bats"]}


def network_of(layout=LAYOUT, **changes):
    recipe = NetworkRecipe(entities=["flags", "props", "bats"], navigation=SETTINGS | changes)
    return VectorNetwork(layout, (9,), recipe)


class Walker:
    """Places are complex numbers, in tiles."""

    def __init__(self):
        self.network = network_of()
        self.notes = np.zeros((1, self.network.notes_size), np.int8)

    def look(self, here, walls=(), **things):
        seen = np.zeros(LAYOUT.size, "f")
        LAYOUT.take(seen, "body")[:] = (here.real + 0.5) / 20 - 1, (here.imag + 0.5) / 10 - 1
        for wall in np.subtract(walls, here):
            LAYOUT.take(seen, "ground")[0, 7 + int(wall.imag), 7 + int(wall.real)] = 1
        for name, place in things.items():
            way, row = place - here, LAYOUT.take(seen, name)[0]
            row[:3] = way.real / abs(way), way.imag / abs(way), 3 / (3 + abs(way))
            row[3:4] = 1  # a prop is red
        items = self.network.read(seen[None], np.ones((1, 9), "i1"), self.notes).items
        return {
            name: dict(zip(columns_of(Way), it.inputs[0, -WAY_SIZE:].tolist(), strict=True))
            for name, it in items.items()
            if it.counts[0]
        }


def way_to(flag, walls=()):
    way = Walker().look(10 + 10j, walls, flags=flag)["flags"]
    return np.angle(way["east"] + 1j * way["south"], deg=True).round(), way["length"] * 32


def test_in_the_open_a_way_is_diagonal_until_it_is_straight():
    assert way_to(15 + 10j) == (0, 5)
    assert way_to(15 + 8j) == (-45, 7)
    assert way_to(10 + 2j) == (-90, 8)  # beyond the window
    assert way_to(30 + 19j) == (45, 29)


def test_a_way_goes_round_the_nearer_end_of_a_wall_and_cuts_no_corner():
    wall = 11 + 1j * np.arange(5, 12)
    assert way_to(12 + 10j, wall) == (90, 6)
    assert way_to(30 + 10j, wall) == (90, 24)
    assert way_to(11 + 11j, [11 + 10j]) == (90, 2)
    assert way_to(13 + 10j, [13 + 10j]) == (0, 3)  # a thing may stand on a solid tile


def test_the_steps_of_a_way_are_the_fewest():
    import networkx

    rng = np.random.default_rng(0)
    for _ in range(30):
        graph, solid = networkx.grid_2d_graph(15, 15), rng.random((15, 15)) < 0.25
        solid[7, 7] = False
        graph.remove_nodes_from(map(tuple, np.argwhere(solid).tolist()))
        walls = np.argwhere(solid) @ [1, 1j] + (3 + 3j)
        for (x, y), steps in [*networkx.shortest_path_length(graph, (7, 7)).items()][1::9]:
            assert way_to(complex(x + 3, y + 3), walls)[1] == steps


def test_a_flag_keeps_its_visit_and_the_marks_of_what_stood_there():
    walker, flag = Walker(), 20 + 5j
    assert not any(walker.look(3 + 3j, flags=flag)["flags"][it] for it in ("visited", "mark_0"))
    seen = walker.look(16 + 5j, flags=flag, props=flag)["flags"]
    assert (seen["visited"], seen["mark_0"], seen["mark_1"]) == (0, 1, 0)
    assert walker.look(19 + 5j, flags=flag)["flags"]["lately"] == 1
    later = walker.look(3 + 15j, flags=flag)["flags"]
    assert (later["visited"], later["mark_0"]) == (1, 1) and 0 < later["lately"] < 1
    assert walker.look(3 + 15j, flags=flag + 1)["flags"]["visited"] == 0


def test_a_followed_thing_stays_until_its_place_is_found_empty():
    walker = Walker()
    assert walker.look(10 + 10j, bats=15 + 10j)["bats"]["lately"] == 1
    lost = walker.look(15 + 14j)["bats"]
    assert (lost["east"], lost["south"], lost["length"]) == (0, -1, 4 / 32) and lost["lately"] < 1
    assert walker.look(15 + 11j) == walker.look(10 + 10j) == {}


def test_a_lost_thing_goes_on_as_it_went():
    walker = Walker()
    steps = [
        walker.look(10j, **it)["bats"]["length"] * 32
        for it in ({"bats": 5 + 10j}, {"bats": 6 + 10j}, {}, {})
    ]
    assert steps == [5, 6, 7, 8]


def test_any_numbers_are_read_within_bounds():
    network, rng = network_of(), np.random.default_rng(0)
    notes = np.zeros((500, network.notes_size), np.int8)
    values = np.array([0, 1, -1, 1e-30, 1e30, -1e30, np.nan, np.inf], "f")
    for _ in range(3):
        seen = rng.choice(values, (500, LAYOUT.size))
        lengths = network.read(seen, np.ones((500, 9), "i1"), notes).items["flags"].inputs[:, 5]
        assert lengths.min() >= 0 and lengths.max() <= 3


def test_what_it_cannot_read_is_named():
    with pytest.raises(InputError, match="'ground' must be a table"):
        network_of(marked="ground")
    narrow = {name: it.axes[-1] and (1, list(it.axes[-1])) for name, it in LAYOUT.items()}
    with pytest.raises(InputError, match="at least 15 tiles"):
        network_of(Layout(**narrow | {"body": ["x", "y"], "ground": (["solid"], 7, 7)}))
