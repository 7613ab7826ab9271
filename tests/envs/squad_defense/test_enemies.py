"""What sets each enemy apart."""

import pytest
from squad_scenes import Skirmish


def test_a_dasher_is_the_fastest():
    scene = Skirmish()
    serials = {kind: scene.add(kind, 1, 1) for kind in scene.config.enemies}
    scene.wait(10)
    assert max(serials, key=lambda kind: scene.enemy(serials[kind])["x"]) == "dasher"
    assert scene.enemy(serials["dasher"])["x"] == pytest.approx(1.5 + 2 * 1.5, abs=0.02)


@pytest.mark.parametrize(("kind", "arrow", "bolt"), [("ironclad", 30, 200), ("hexhide", 180, 40)])
def test_armour_and_wards_ask_for_different_attacks(kind, arrow, bolt):
    for key, expected in (("juniper", arrow), ("rime", bolt)):
        scene = Skirmish(characters={key: {"attack": 200}}).place(key, 4, 0)
        enemy = scene.add(kind, 3, 1)
        assert scene.wait(1).lost(enemy) == [expected]


def test_a_moth_cuts_across_high_ground_but_not_walls():
    view = Skirmish("S#B\n.^.\n...").view
    assert view["air_routes"] == [[[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]]]
    assert len(view["routes"][0]) == 7


def test_a_slinger_hits_the_nearest_in_reach_as_it_walks():
    scene = Skirmish().place("heron", 2, 0, "up").place("juniper", 3, 0, "up")
    scene.place("rime", 8, 0, "up")
    slinger = scene.add("slinger", 3, 1)
    assert list(map(scene.wait(1).wounds, ("juniper", "heron", "rime"))) == [130 - 20, 0, 0]
    assert scene.enemy(slinger)["x"] > 3.5


def test_others_fight_only_who_blocks_them():
    scene = Skirmish().place("sorrel", 2, 0, "up")
    scene.add("marcher", 1, 1)
    assert scene.wait(2).wounds("sorrel") == 0


def test_an_ooze_splits_and_the_battle_waits_for_its_droplets():
    waves = [{"health": 2, "groups": [{"enemy": "ooze"}]}]
    scene = Skirmish(waves=waves, pacing={"first_wave": 0}, characters={"heron": {"attack": 5000}})
    view = scene.place("heron", 0, 0, "down").wait(1).view
    assert [(e["kind"], e["health"]) for e in view["enemies"]] == [("droplet", 360)] * 3
    assert (view["killed"], view["scheduled"], view["result"]) == (1, 1, None)
    assert scene.wait(200).view["killed"] == 1


def test_a_keg_bursts_on_those_near_it():
    scene = Skirmish().place("juniper", 4, 0, "down").place("sorrel", 7, 0, "up")
    scene.add("keg", 4, 1, health=1)
    assert (scene.wait(1).wounds("juniper"), scene.wounds("sorrel")) == (420 - 20, 0)


def test_an_enemy_that_gets_through_neither_bursts_nor_splits():
    scene = Skirmish().place("sorrel", 9, 0, "up")
    scene.add("keg", 9, 1)
    scene.add("ooze", 9, 1)
    view = scene.wait(1).view
    assert (view["lives"], view["enemies"], scene.wounds("sorrel")) == (1, [], 0)


def test_the_colossus_is_neither_stunned_nor_pushed():
    scene = Skirmish().place("odda", 5, 1).place("knell", 6, 1)
    serial = scene.add("colossus", 4, 1)
    boss = scene.use("odda").use("knell").enemy(serial)
    assert (boss["x"], boss["stunned"]) == (4.5, False)


@pytest.mark.parametrize(("health", "blow"), [(2500, 520), (2499, 780)])
def test_the_colossus_rages_below_half_health(health, blow):
    scene = Skirmish(characters={"brann": {"defence": 0}}).place("brann", 4, 1)
    scene.add("colossus", 4, 1, health)
    assert scene.wait(1).wounds("brann") == blow
