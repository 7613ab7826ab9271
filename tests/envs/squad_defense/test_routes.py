"""Routes against NetworkX's shortest paths, and the barrier that changes them."""

import itertools

import gymnasium
import pytest
from referees.squad_defense import cells_marked, steps_to_base
from squad_scenes import ABILITY, FORK, ID, Skirmish, cells


def assert_shortest(view):
    for name, passable in (("routes", ".SB"), ("air_routes", ".SB^=")):
        steps = steps_to_base(view, passable)
        for gate, route in zip(view["gates"], view[name], strict=True):
            assert route[0] == gate
            assert [steps[x, y] for x, y in route] == list(range(len(route)))[::-1]
            assert all(abs(x - u) + abs(y - v) == 1 for (x, y), (u, v) in itertools.pairwise(route))


def walked(scene, serial):
    trail = []
    while enemy := scene.enemy(serial):
        trail.append([int(enemy["x"]), int(enemy["y"])])
        scene.wait(1)
    return [cell for cell, _ in itertools.groupby(trail)]


def test_generated_routes_are_shortest_before_and_after_a_barrier():
    env, detours = gymnasium.make(ID, preset="hard").unwrapped, 0
    for seed in range(12):
        env.reset(seed=seed)
        scene = Skirmish("\n".join(env.describe()["map"]), enemies={"dummy": {"speed": 2}})
        before = scene.view
        assert_shortest(before)
        aside = sorted(cells_marked(before, ".") - cells(itertools.chain(*before["routes"])))
        sites = scene.place("moss", *aside[0]).charge("moss").unit("moss")["sites"] if aside else []
        for site in [site for site in sites if site in before["routes"][0]][:1]:
            view = scene.use("moss", tuple(site)).order("moss", 3).view
            assert_shortest(view)
            assert site not in view["routes"][0]
            assert walked(scene, scene.add("dummy", *view["gates"][0])) == view["routes"][0]
            detours += 1
    assert detours >= 3


def test_a_barrier_sends_enemies_the_long_way_and_then_falls():
    scene = Skirmish(FORK).place("moss", 5, 1)
    direct = scene.view["routes"]
    view = scene.use("moss", (3, 0)).view
    assert (view["map"][0], len(view["routes"][0]), view["air_routes"]) == ("S..=..B", 11, direct)
    assert not scene.allows("wren", (3, 0))
    assert scene.wait(25 * 5 - 1).view["barriers"]
    assert (scene.wait(1).view["barriers"], scene.view["routes"]) == ([], direct)
    assert scene.allows("wren", (3, 0))


def test_an_enemy_on_its_way_into_the_barrier_turns_back():
    scene = Skirmish(FORK, enemies={"dummy": {"speed": 1}}).place("moss", 5, 1)
    enemy = scene.add("dummy", 2, 0)
    scene.wait(2).use("moss", (3, 0)).order("moss", 3)
    assert walked(scene, enemy)[:4] == [[2, 0], [1, 0], [1, 1], [1, 2]]


def test_a_barrier_never_seals_a_gate_or_traps_an_enemy():
    scene = Skirmish(FORK).place("moss", 3, 0).charge("moss")
    assert cells(scene.unit("moss")["sites"]) == {
        (2, 0),
        (4, 0),
        (1, 1),
        (5, 1),
        (2, 2),
        (3, 2),
        (4, 2),
    }
    scene.use("moss", (2, 2)).charge("moss").add("dummy", 3, 2)
    assert cells(scene.unit("moss")["sites"]) == {(1, 1)}


@pytest.mark.parametrize(("map", "possible"), [("S.....B", False), ("S.....B\n###.###", True)])
def test_the_ability_is_masked_when_no_cell_will_do(map, possible):
    assert Skirmish(map).place("moss", 3, 0).charge("moss").allows("moss", ABILITY) == possible
