import math

import pytest
from gem_scenes import STILL, Scene, monsters
from hypothesis import given
from hypothesis import strategies as st

PLAIN_GEM = {"red": {"damage": 10, "critical": 0}}


def each_level(**stats):
    return {name: [value] * 4 for name, value in stats.items()}


@pytest.mark.parametrize(
    ("preset", "victim"),
    [("first", 0), ("last", 4), ("closest", 2), ("strongest", 1), ("weakest", 3)],
)
def test_a_tower_follows_its_preset(preset, victim):
    kinds = monsters(big={"health": 2000}, small={"health": 500})
    queue = ("dummy", "big", "dummy", "small", "dummy")
    groups = [{"enemy": kind, "delay": index * 0.8} for index, kind in enumerate(queue)]
    scene = Scene(*groups, monsters=kinds, gems=PLAIN_GEM, towers={"gem": each_level(range=9)})
    scene.run(23).gem_tower((4, 0))  # a cell apart, and the third is about to pass the tower
    if preset != "first":
        scene.order(f"target_{preset}", (4, 0))
    assert scene.run(1).wounds == [10 * (index == victim) for index in range(5)]


def test_a_tower_reaches_exactly_its_range():
    scene = Scene(gems=PLAIN_GEM, towers={"gem": each_level(range=1.25)}).gem_tower((4, 0))
    assert scene.run(12).wounds == [0]  # at x = 3.5, 1.41 cells away
    assert scene.run(1).wounds == [10]  # at x = 3.75: a 3-4-5 triangle


@pytest.mark.parametrize("kind", ["gem", "barracks", "line", "mortar"])
def test_three_upgrades_then_a_sale_for_part_of_it_all(kind):
    scene = Scene(towers={"refund": 0.5, kind: {"price": [10, 20, 30, 40]}})
    scene.order(f"build_{kind}", (2, 0), *[(2, 1)] * (kind in ("line", "mortar")))
    strengths = []
    for _ in range(3):
        tower = scene.order("upgrade", (2, 0)).view["towers"][0]
        strengths.append(tower["stats"].get("power") or tower["stats"]["damage"])
    assert strengths == sorted(set(strengths))
    assert not scene.allows("upgrade")
    assert scene.view["gold"] == 4900
    assert scene.order("sell", (2, 0)).view["gold"] == 4950
    assert scene.view["towers"] == []


def test_armour_takes_its_points_but_never_everything():
    kinds = monsters(plated={"armour": 30}, fortress={"armour": 500})
    gems = {"red": {"damage": 100, "critical": 0}}
    for kind, wound in (("plated", 70), ("fortress", 15)):
        assert Scene(kind, monsters=kinds, gems=gems).gem_tower((1, 0)).run(1).wounds == [wound]


def test_a_bolt_flies_and_hits_only_the_first_monster_it_touches():
    line = each_level(damage=50, range=12, interval=600) | {"shot_speed": 5}
    scene = Scene(
        {"enemy": "dummy", "count": 2, "gap": 0.8},
        towers={"line": line},
        board="S=======o\n#######B#",
    )
    scene.run(7).order("build_line", (8, 0), (0, 0))
    assert [scene.run(1).view["shots"][0]["x"] for _ in range(3)] == [7.5, 6.5, 5.5]
    assert scene.wounds == [0, 0]
    assert scene.run(4).wounds == [50, 0]
    assert scene.view["shots"] == []


def test_a_line_fires_only_along_its_line_and_can_be_aimed_again():
    scene = Scene("still").order("build_line", (0, 0), (3, 0))
    assert scene.run(10).wounds == [0]
    assert scene.order("aim", (0, 0), (0, 2)).run(3).wounds[0] > 0


@given(st.integers(5, 100), st.floats(0.5, 8), st.sampled_from([0.05, 0.4]))
def test_no_bolt_is_fast_enough_to_pass_through_a_monster(shot_speed, monster_speed, radius):
    line = each_level(damage=50, range=15, interval=600)
    line |= {"shot_speed": shot_speed, "hit_radius": radius}
    kinds = monsters(quick={"speed": monster_speed})
    scene = Scene(
        "quick", monsters=kinds, towers={"line": line}, board="S==============o\n##############B#"
    )
    scene.order("build_line", (15, 0), (0, 0))
    while scene.run(1).view["shots"]:
        pass
    assert scene.wounds == [50]


def test_a_mortar_shells_its_spot_at_intervals_with_area_damage():
    mortar = each_level(damage=30, interval=2.0, blast=1.0) | {"flight": 0.8}
    kinds = monsters(bird=STILL | {"flying": True})
    scene = Scene(
        {"enemy": "still", "count": 2, "gap": 0}, "bird", towers={"mortar": mortar}, monsters=kinds
    )
    scene.order("build_mortar", (3, 0), (1, 1))
    assert scene.run(4).wounds == [0, 0, 0]
    assert scene.run(1).wounds == scene.run(9).wounds == [30, 30, 0]
    assert scene.run(1).wounds == [60, 60, 0]
    assert scene.order("aim", (3, 0), (5, 1)).run(30).wounds == [60, 60, 0]


def barracks(*groups, attack=0, **changes):
    settings = each_level(soldiers=1, range=2, damage=10, interval=1.0, health=100) | changes
    kinds = monsters(brute={"attack": attack}, bird={"flying": True})
    scene = Scene(*groups or ["brute"], towers={"barracks": settings}, monsters=kinds)
    return scene.order("build_barracks", (6, 0))


def test_a_soldier_holds_the_monster_that_it_fights():
    scene = barracks({"enemy": "brute", "count": 2}).run(30)
    held, wounds = scene.monster, scene.wounds[0]
    assert math.dist((held["x"], held["y"]), (6.5, 0.5)) <= 2
    assert scene.run(20).monster["x"] == held["x"]
    assert scene.wounds == [wounds + 40, 0]
    assert scene.monsters[1]["x"] > 10  # one soldier holds one monster


def test_soldiers_fight_only_walkers_within_the_radius():
    assert barracks().run(16).wounds == [0]  # at x = 4.5, 2.24 cells away
    assert barracks("bird").run(45).wounds == [0]


def test_a_dead_soldier_returns_after_its_timer():
    scene = barracks(attack=100, respawn=3.0).run(1)

    def health():
        return scene.view["towers"][0]["soldiers"][0]["health"]

    while health() > 0:
        scene.run(1)
    fell_at = scene.monster["x"]
    assert scene.run(14).monster["x"] > fell_at + 3
    assert health() == 0
    scene.run(1)
    assert health() == 100


def test_soldiers_spread_over_the_monsters():
    scene = barracks({"enemy": "brute", "count": 3, "gap": 0.6}, soldiers=[3] * 4).run(50)
    assert [monster["effects"] for monster in scene.monsters] == [["held"]] * 3


def test_a_full_pool_of_shots_makes_towers_wait():
    scene = Scene("still", towers={"mortar": each_level(interval=0.2, damage=1) | {"flight": 20}})
    scene.order("build_mortar", (3, 0), (1, 1))
    assert len(scene.run(90).view["shots"]) == 48
    assert scene.run(90).wounds == [48]
