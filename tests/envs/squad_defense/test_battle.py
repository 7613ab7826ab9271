"""Damage, blocking, targets, lives and the result."""

import pytest
from squad_scenes import DUMMY, NO_TRAIT, PLAZA, Skirmish, cells

POSTS = {"wren": 1, "brann": 1, "moss": 1, "juniper": 0, "rime": 0}


def first_blow(key, **target):
    numbers = {"attack": 200, **NO_TRAIT}
    scene = Skirmish(characters={key: numbers}, enemies={"dummy": target})
    enemy = scene.add("dummy", 3, 1)
    return scene.place(key, 4, POSTS[key]).wait(1).lost(enemy)[0]


@pytest.mark.parametrize("key", ["wren", "brann", "moss", "juniper"])
def test_physical_damage_is_attack_less_defence(key):
    assert first_blow(key, defence=50, resistance={"magic": 0.9}) == 150


def test_magic_ignores_defence():
    assert first_blow("rime", defence=150, resistance={"physical": 0.9}) == 200


def test_resistance_comes_off_after_defence():
    assert first_blow("brann", defence=100, resistance={"physical": 0.3}) == 70
    assert first_blow("rime", defence=100, resistance={"magic": 0.3}) == 140


def test_a_hit_does_at_least_a_twentieth_of_the_attack():
    assert first_blow("brann", defence=5000) == 10
    assert first_blow("rime", resistance={"magic": 1}) == 10


@pytest.mark.parametrize(("damage", "expected"), [("physical", 150), ("magic", 180)])
def test_characters_have_defence_and_resistance_too(damage, expected):
    knell = {"defence": 150, "resistance": {"magic": 0.4}}
    scene = Skirmish(
        characters={"knell": knell}, enemies={"dummy": {"attack": 300, "damage": damage}}
    )
    scene.add("dummy", 4, 1)
    assert scene.place("knell", 4, 1).wait(1).wounds("knell") == expected


def test_attacks_keep_their_interval():
    scene = Skirmish(characters={"brann": {"attack": 100, "interval": 2}})
    enemy = scene.add("dummy", 4, 1)
    assert scene.place("brann", 4, 1).wait(50).lost(enemy) == [500]


@pytest.mark.parametrize(
    ("facing", "expected"),
    [
        ("right", {(4, 2), (5, 2), (6, 2), (5, 3)}),
        ("down", {(4, 2), (4, 3), (4, 4), (3, 3)}),
        ("left", {(4, 2), (3, 2), (2, 2), (3, 1)}),
        ("up", {(4, 2), (4, 1), (4, 0), (5, 1)}),
    ],
)
def test_a_range_turns_with_the_facing(facing, expected):
    scene = Skirmish(PLAZA, ranges={"melee": "@xx\n.x."}).place("brann", 4, 2, facing)
    assert cells(scene.unit("brann")["range"]) == expected


def test_nothing_behind_or_across_the_edge_is_hit():
    scene = Skirmish("^##########^\nS..........B\n" + "." * 12).place("juniper", 11, 0, "right")
    enemies = scene.add("dummy", 10, 1), scene.add("dummy", 0, 1), scene.add("dummy", 1, 2)
    assert scene.wait(3).lost(*enemies) == [0, 0, 0]


@pytest.mark.parametrize(("key", "block"), [("wren", 1), ("brann", 2), ("knell", 3)])
def test_a_character_blocks_up_to_its_count(key, block):
    scene = Skirmish(enemies={"dummy": {"speed": 1}}).place(key, 3, 1)
    for _ in range(5):
        scene.add("dummy", 1, 1)
    enemies = scene.wait(25).view["enemies"]
    assert [enemy["held_by"] for enemy in enemies] == [key] * block + [None] * (5 - block)
    assert [int(enemy["x"]) for enemy in enemies] == [3] * block + [6] * (5 - block)


def test_the_fastest_enemy_cannot_step_over_a_blocker():
    for x in range(2, 9):
        scene = Skirmish(enemies={"dummy": {"speed": 4.5}}).place("brann", x, 1)
        enemy = scene.add("dummy", 0, 1)
        assert scene.wait(15).enemy(enemy)["held_by"] == "brann"


def test_a_blocker_fights_those_it_holds_first():
    scene = Skirmish().place("brann", 4, 1, "right")
    ahead, held = scene.add("dummy", 5, 1), scene.add("dummy", 4, 1)
    assert scene.wait(1).lost(ahead, held) == [0, 290]


def test_flyers_pass_over_blockers_untouched():
    scene = Skirmish().place("brann", 4, 1)
    moth = scene.add("moth", 3, 1)
    assert scene.wait(20).enemy(moth)["x"] > 6
    assert scene.lost(moth) == [0]


@pytest.mark.parametrize(("key", "first"), [("juniper", "kite"), ("rime", "dummy")])
def test_snipers_take_flyers_first_and_others_the_nearest_to_the_base(key, first):
    scene = Skirmish().place(key, 2, 0, "right")
    for kind, x in (("dummy", 2), ("kite", 3), ("dummy", 4)):
        scene.add(kind, x, 1)
    hit = [(e["kind"], int(e["x"])) for e in scene.wait(1).view["enemies"] if e["hit_by"]]
    assert hit == [(first, 3 if first == "kite" else 4)]


def test_a_medic_heals_the_worst_hurt_and_never_attacks():
    scene = Skirmish(characters={"vesper": {"attack": 250}})
    enemy = scene.add("dummy", 5, 1)
    scene.place("brann", 2, 1).place("wren", 3, 1).wound("brann", 400).wound("wren", 350)
    scene.place("vesper", 2, 0, "right").wait(1)
    assert (scene.wounds("brann"), scene.wounds("wren")) == (400, 100)
    assert (scene.wait(40).wounds("brann"), scene.wounds("wren"), scene.lost(enemy)) == (0, 0, [0])


def test_a_fallen_character_frees_its_enemies_and_rests():
    scene = Skirmish(enemies={"dummy": {"attack": 9000, "speed": 1}}).place("brann", 4, 1)
    enemy = scene.add("dummy", 4, 1)
    brann = scene.wait(1).character("brann")
    assert (brann["unit"], brann["returns_in"], scene.view["standing"]) == (None, 30, 0)
    assert scene.wait(5).enemy(enemy)["x"] > 5


@pytest.mark.parametrize("through", [0, 1, 2, 3])
def test_each_enemy_through_costs_a_life_and_a_star(through):
    """Wren kills the frail ones, and the flyers get past her."""
    groups = [{"enemy": "dummy", "count": 4, "gap": 3}] + [{"enemy": "kite", "delay": 20}] * through
    enemies = {"dummy": {"health": 1, "speed": 2}, "kite": {"speed": 2}}
    scene = Skirmish(waves=[{"groups": groups}], enemies=enemies, pacing={"first_wave": 0})
    info = scene.place("wren", 4, 1).wait(300).info
    lives = 3 - through
    assert (info["lives"], info["stars"], info["won"]) == (lives, lives, lives > 0)
    assert info["score"] == pytest.approx(4 / (4 + through) / 2 + lives / 3 / 2)
    assert scene.reward == pytest.approx(5 * 4 / (4 + through) - 0.5 * through + (lives > 0))


def test_doing_nothing_scores_nothing():
    scene = Skirmish(
        waves=[{"groups": [{"enemy": "marcher", "count": 5}]}], pacing={"first_wave": 0}
    )
    assert (scene.wait(500).view["result"], scene.info["score"]) == ("lost", 0)


def test_a_stalemate_runs_out_of_time_with_no_stars():
    waves = [{"groups": [{"enemy": "dummy"}]}]
    scene = Skirmish(waves=waves, pacing={"first_wave": 0}, time_limit=60).place("moss", 1, 1)
    assert (scene.wait(1000).view["result"], scene.info["stars"]) == ("out of time", 0)
    assert scene.match.was_truncated(0)


def test_a_full_pool_delays_enemies_and_drops_none():
    splitter = DUMMY | {"health": 1, "speed": 1, "splits": {"into": "droplet", "count": 8}}
    waves = [{"groups": [{"enemy": "dummy", "count": 100, "gap": 0}]}]
    scene = Skirmish(waves=waves, enemies={"dummy": splitter}, pacing={"first_wave": 0}, lives=1000)
    assert 0 < len(scene.place("wren", 1, 1).wait(1).view["enemies"]) < 100
    while not scene.match.ended:
        assert scene.wait(20).match.state.enemy_count <= 48
    assert scene.match.state.entered == 100 + 8 * scene.info["kills"]
