"""Each character's ability and trait, against the numbers in its tooltip."""

import pytest
from squad_scenes import ABILITY, NO_TRAIT, PLAZA, WITHDRAW, Skirmish, cells


def test_no_two_abilities_or_traits_are_made_alike():
    squad = Skirmish().config.characters.values()
    for powers in ([one.ability for one in squad], [one.trait for one in squad]):
        shapes = {
            tuple(
                (e.do, e.when, e.reaches, *e.model_dump(exclude_none=True)) for e in power.effects
            )
            for power in powers
        }
        assert len(shapes) == 12


def test_reckless_storm_is_exact_and_wears_off():
    brann = {"attack": 300, "defence": 100, "interval": 1}
    scene = Skirmish(PLAZA, characters={"brann": brann}).place("brann", 4, 2)
    before = scene.unit("brann")
    during = scene.use("brann").unit("brann")
    assert (during["attack"], during["defence"], during["targets"]) == (630, 30, 3)
    assert cells(during["range"]) > cells(before["range"])

    enemies = [scene.add("dummy", x, y) for x, y in ((3, 1), (3, 2), (3, 3), (2, 2))]
    assert sorted(scene.wait(1).lost(*enemies)) == [0, 630, 630, 630]
    assert scene.wait(58).unit("brann")["active"]
    after = scene.wait(1).unit("brann")
    assert (after["attack"], after["defence"], after["targets"]) == (300, 100, 1)
    assert after["range"] == before["range"]
    lost = sum(scene.lost(*enemies))
    assert sum(scene.wait(5).lost(*enemies)) - lost == 300


def test_reckless_storm_leaves_him_open_to_blows():
    scene = Skirmish(characters={"brann": {"defence": 100}}, enemies={"dummy": {"attack": 200}})
    scene.add("dummy", 4, 1)
    assert scene.place("brann", 4, 1).use("brann").wait(1).wounds("brann") == 170


def test_second_wind():
    scene = Skirmish(characters={"brann": {"attack": 300}}).place("brann", 4, 1).wound("brann", 500)
    scene.add("dummy", 4, 1, health=1)
    assert scene.wait(1).wounds("brann") == 380


def test_forager():
    assert Skirmish().place("wren", 4, 1).wait(100).view["currency"] == 500 - 8 + 4


def test_supply_drop():
    scene = Skirmish().place("wren", 4, 1).wound("wren", 600).use("wren")
    assert (scene.view["currency"], scene.wounds("wren")) == (500 - 8 + 10, 600 - 3 * 190)


def test_standard_helps_only_while_she_is_near():
    scene = Skirmish(characters={"brann": {"attack": 200}}).place("brann", 4, 1)
    assert scene.place("tamsin", 5, 1).unit("brann")["attack"] == 230
    assert scene.order("tamsin", (6, 1), "left").unit("brann")["attack"] == 200


def test_rally_hastens_everyone_and_ends_when_she_leaves():
    scene = Skirmish(characters={"brann": {"attack": 100, "interval": 1}})
    enemy = scene.add("dummy", 1, 1)
    scene.place("brann", 1, 1).place("tamsin", 8, 1).use("tamsin")
    assert scene.view["currency"] == 500 - 18 - 11 + 4
    assert scene.wait(50).lost(enemy) == [1500]
    assert scene.use("tamsin").order("tamsin", WITHDRAW).unit("brann")["interval"] == 1


def test_sunder():
    scene = Skirmish(characters={"odda": {"attack": 400}}, enemies={"dummy": {"defence": 200}})
    enemy = scene.add("dummy", 4, 1)
    assert scene.place("odda", 4, 1).wait(1).lost(enemy) == [340]


def test_battering_ram():
    scene = Skirmish(characters={"odda": {"attack": 400}}).place("odda", 6, 1)
    held, far, behind, flyer = (
        scene.add(kind, x, 1) for kind, x in (("dummy", 6), ("dummy", 4), ("dummy", 7), ("kite", 5))
    )
    scene.wait(1).use("odda")
    assert scene.lost(held, far, behind, flyer) == [400 + 800, 800, 0, 0]
    assert [int(scene.enemy(one)["x"]) for one in (held, far, behind, flyer)] == [3, 1, 7, 5]
    assert scene.unit("odda")["holding"] == 0


@pytest.mark.parametrize(("facing", "end"), [("up", (7, 1)), ("right", (8, 1))])
def test_a_push_stops_short_of_high_ground_and_of_the_base(facing, end):
    scene = Skirmish().place("odda", 7, 1, facing)
    serial = scene.add("dummy", 7, 1)
    enemy = scene.use("odda").enemy(serial)
    assert (int(enemy["x"]), int(enemy["y"])) == end


def test_regrowth():
    scene = Skirmish(characters={"moss": {"attack": 100}}).place("moss", 4, 1).wound("moss", 500)
    assert scene.wait(25).wounds("moss") == 350


def test_echo_answers_a_slinger_too():
    scene = Skirmish(characters={"knell": {"attack": 100}}, enemies={"dummy": {"reach": 3}})
    enemy = scene.add("dummy", 2, 1)
    assert scene.place("knell", 4, 1).wait(1).lost(enemy) == [70]


def test_great_toll():
    scene = Skirmish(enemies={"dummy": {"attack": 500, "speed": 1}}).place("knell", 4, 1)
    held, near, far, flyer = (
        scene.add(kind, x, 1) for kind, x in (("dummy", 4), ("dummy", 2), ("dummy", 1), ("kite", 3))
    )
    scene.use("knell")
    assert [scene.enemy(one)["stunned"] for one in (held, near, far, flyer)] == [1, 1, 0, 0]
    assert (scene.wait(10).enemy(near)["x"], scene.wounds("knell")) == (2.5, 0)
    assert scene.wait(15).enemy(near)["x"] == 2.5
    assert scene.wait(1).enemy(near)["x"] > 2.5


def test_pinning_shot():
    scene = Skirmish(characters={"juniper": {"interval": 1}}).place("juniper", 4, 0)
    enemy = scene.add("dummy", 2, 1)
    stuns = [scene.wait(5 if shot else 1).enemy(enemy)["stunned"] for shot in range(10)]
    assert stuns == [0, 0, 0, 0, 1] * 2


def test_hail_of_arrows():
    scene = Skirmish(characters={"juniper": {"attack": 10, "interval": 1}}).place("juniper", 4, 0)
    enemy = scene.add("dummy", 2, 1)
    assert scene.use("juniper").wait(40).lost(enemy) == [200]


def test_measured_breath():
    scene = Skirmish(characters={"heron": {"attack": 100, "interval": 1}}).place("heron", 5, 0)
    enemy = scene.add("dummy", 2, 1)
    assert [scene.wait(5).lost(enemy)[0] for _ in range(4)] == [100, 200, 400, 500]


def test_far_horizon():
    scene = Skirmish(characters={"heron": {"attack": 100}}).place("heron", 0, 0, "up")
    enemy = scene.add("dummy", 8, 1)
    assert scene.wait(5).lost(enemy) == [0]
    assert scene.use("heron").wait(1).lost(enemy) == [160]


def test_wildfire():
    scene = Skirmish(characters={"cinder": {"attack": 200}}).place("cinder", 6, 0)
    enemies = [scene.add("dummy", x, 1) for x in (5, 4, 3)]
    assert scene.wait(1).lost(*enemies) == [300, 100, 0]


def test_firefall_kills_at_once_even_while_paused():
    scene = Skirmish(characters={"cinder": {"attack": 200}}).place("cinder", 6, 0)
    inside, flyer, outside = (
        scene.add("dummy", 5, 1),
        scene.add("kite", 4, 1),
        scene.add("dummy", 3, 1),
    )
    frail = scene.add("marcher", 6, 1)
    assert scene.use("cinder").lost(inside, flyer, outside) == [1000, 1000, 0]
    assert scene.enemy(frail) is None


def pace(scene, enemy):
    before = scene.enemy(enemy)["x"]
    return 5 * (scene.wait(1).enemy(enemy)["x"] - before)


def test_frostbite():
    scene = Skirmish(enemies={"dummy": {"speed": 1}}).place("rime", 1, 0)
    enemy = scene.add("dummy", 1, 1)
    assert [pace(scene, enemy) for _ in range(2)] == pytest.approx([1, 0.65], abs=0.02)
    assert pace(scene.wait(10), enemy) == pytest.approx(1, abs=0.02)


def test_whiteout():
    rime = {"attack": 200, "range": "self", **NO_TRAIT}
    scene = Skirmish(characters={"rime": rime}, enemies={"dummy": {"speed": 1}})
    enemy = scene.add("dummy", 1, 1)
    scene.place("rime", 2, 0, "right").use("rime").wait(5)
    assert pace(scene, enemy) == pytest.approx(0.3, abs=0.02)
    assert scene.wait(45).lost(enemy) == [8 * 70]


def wounded_line(medic):
    scene = Skirmish(characters={medic: {"attack": 200}}).place(medic, 1, 0, "right")
    for key, x, wound in (
        ("brann", 2, 1200),
        ("odda", 3, 1200),
        ("wren", 4, 300),
        ("knell", 8, 1200),
    ):
        scene.place(key, x, 1).wound(key, wound)
    return scene, ("brann", "odda", "wren", "knell")


def test_two_hands():
    scene, line = wounded_line("sorrel")
    assert list(map(scene.wait(1).wounds, line)) == [1000, 1000, 300, 1200]


def test_spring_rain():
    scene, line = wounded_line("sorrel")
    assert list(map(scene.use("sorrel").wounds, line)) == [200, 200, 0, 200]


def test_lamplight():
    scene, _ = wounded_line("vesper")
    assert (scene.unit("odda")["defence"], scene.unit("knell")["defence"]) == (80 * 1.3, 150)


def test_aegis():
    scene, line = wounded_line("vesper")
    waits = [scene.unit(key)["ready_in"] for key in line]
    units = list(map(scene.use("vesper").unit, line))
    assert [unit["shield"] for unit in units] == [500, 500, 500, 0]
    assert [wait - unit["ready_in"] for wait, unit in zip(waits, units, strict=True)] == [
        8,
        8,
        8,
        0,
    ]


def test_a_shield_is_spent_before_health():
    scene = Skirmish(enemies={"dummy": {"attack": 300, "damage": "magic"}}).place("brann", 4, 1)
    scene.record("brann").shield = 400
    scene.add("dummy", 4, 1)
    assert (scene.wait(1).unit("brann")["shield"], scene.wounds("brann")) == (100, 0)
    assert (scene.wait(5).unit("brann")["shield"], scene.wounds("brann")) == (0, 200)


def test_enemies_beyond_a_block_that_has_worn_off_go_on():
    ability = {"duration": 2, "effects": [{"do": "stats", "block": 2}]}
    scene = Skirmish(characters={"wren": {"ability": ability}}).place("wren", 4, 1)
    for _ in range(4):
        scene.add("dummy", 4, 1)
    assert scene.charge("wren").order("wren", ABILITY).wait(1).unit("wren")["holding"] == 3
    assert [enemy["held_by"] for enemy in scene.wait(10).view["enemies"]] == ["wren", *[None] * 3]
