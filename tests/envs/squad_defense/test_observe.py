import numpy as np
import pytest
from squad_scenes import FORK, Skirmish


def seen(scene, name):
    return scene.env.layout.take(scene.env.observe(), name)


def plane(scene, name):
    board = seen(scene, "board")[scene.env.layout["board"].names.index(name)]
    return {(x, y): pytest.approx(float(board[y, x])) for y, x in np.argwhere(board).tolist()}


def test_the_board_shows_characters_ranges_and_enemies():
    scene = Skirmish().place("brann", 4, 1).wound("brann", 850)
    scene.add("marcher", 2, 1)
    scene.add("moth", 1, 1)
    assert plane(scene, "character") == {(4, 1): 0.5}
    assert not seen(scene, "squad")[:, 11].any()
    assert plane(scene, "block") == {(4, 1): 0.4}
    assert plane(scene, "cover") == {(4, 1): 0.25, (3, 1): 0.25}
    assert (4, 1) not in plane(scene, "ground")
    assert (list(plane(scene, "enemies")), list(plane(scene, "flyers"))) == ([(2, 1)], [(1, 1)])
    scene.add("marcher", 3, 1)
    assert np.flatnonzero(seen(scene, "squad")[:, 11]).tolist() == [2]


def test_a_character_that_leaves_leaves_no_trace_on_the_board():
    scene = Skirmish()
    empty = seen(scene, "board")
    scene.place("heron", 4, 0).use("heron").order("heron", (5, 0), "down").order("heron", 3)
    assert np.array_equal(seen(scene, "board"), empty)


def test_the_half_made_order_shows_what_each_facing_would_cover():
    scene = Skirmish().order("juniper", (1, 0))
    assert seen(scene, "stage").tolist() == [0, 0, 0, 1, 0]
    assert plane(scene, "chosen") == {(1, 0): 1}
    assert seen(scene, "squad")[:, 1].tolist() == [
        key == "juniper" for key in scene.config.characters
    ]
    assert (8 * seen(scene, "facings")[:, 0]).tolist() == [0, 2, 3, 3]


def test_a_blocker_sees_its_allies_and_the_way_that_enemies_come():
    scene = Skirmish().place("rime", 4, 0).order("brann", (4, 1))
    assert seen(scene, "facings")[:, 1:3].tolist() == [[0.25, 0], [0, 1], [0, -1], [0, 0]]


def test_a_route_dims_with_each_guard_and_each_place_of_block():
    scene = Skirmish()
    assert plane(scene, "unguarded")[1, 1] == plane(scene, "unblocked")[8, 1] == 1
    scene.place("brann", 4, 1).place("sorrel", 4, 0)  # he blocks two, and a Medic guards nothing
    assert float(seen(scene, "board")[5, 1, 8]) == pytest.approx(2 / 3, abs=0.01)
    assert float(seen(scene, "board")[6, 1, 1]) == pytest.approx(2 / 4, abs=0.01)


def test_a_medic_has_prospects_only_within_reach_of_an_ally():
    scene = Skirmish().place("brann", 1, 1).order("sorrel")
    assert {(1, 0), (1, 2)} <= set(plane(scene, "prospect"))
    assert (9, 0) not in plane(scene, "prospect")


def test_the_route_follows_a_barrier():
    scene = Skirmish(FORK).place("moss", 5, 1).use("moss", (3, 0))
    assert plane(scene, "ground")[3, 0] == -1
    assert set(plane(scene, "route")) == {tuple(cell) for cell in scene.view["routes"][0]}


def test_waves_after_the_next_are_hidden():
    def first_sight(last):
        waves = [{"groups": [{"enemy": kind}]} for kind in ("marcher", last)]
        scene = Skirmish(waves=waves)
        return scene.env.observe().tolist(), scene.view, scene.match.suggest("scripted", 0).tolist()

    assert first_sight("moth") == first_sight("colossus")
