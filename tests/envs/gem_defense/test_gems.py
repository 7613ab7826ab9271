import pytest
from gem_scenes import Scene, monsters
from hypothesis import given
from hypothesis import strategies as st

POWERS = ("critical", "slow", "poison", "shatter", "splash")
COLOURS = ("red", "blue", "green", "yellow", "white")
EVERY_TICK = {"gem": {"interval": [0.2] * 4, "range": [20] * 4}}


def combined(first, *others, **config):
    scene = Scene(**config).order(f"buy_{first}")
    for colour in others:
        scene.order(f"buy_{colour}", "bag_1", "bag_0")
    return scene.view["bag"][0]


def always(power):
    """A red gem of 20 damage that always has `power`, and nothing else."""
    return {"red": {"damage": 20, "critical": 0} | {power: 1.0}}


def test_red_and_blue_make_purple_with_6_and_12_percent():
    assert (combined("red")["critical"], combined("blue")["slow"]) == (0.10, 0.20)
    purple = combined("red", "blue")
    assert (purple["critical"], purple["slow"]) == (0.06, 0.12)
    red, green, blue = purple["colour"]
    assert min(red, blue) > 1.5 * green


def test_two_reds_make_12_percent():
    assert combined("red", "red")["critical"] == 0.12


def test_a_chance_is_capped_at_certainty():
    assert combined("red", "red", gems={"red": {"critical": 0.9}})["critical"] == 1


def test_damage_has_a_factor_of_its_own():
    gems = {"damage_k": 0.75, "red": {"damage": 30}, "blue": {"damage": 10}}
    assert combined("red", "blue", gems=gems)["damage"] == 30


@given(st.lists(st.sampled_from(COLOURS), min_size=2, max_size=5), st.sampled_from([0.5, 0.6, 0.9]))
def test_any_chain_of_gems_follows_the_formula(colours, k):
    scene = Scene(gems={"k": k}).order(f"buy_{colours[0]}")
    for colour in colours[1:]:
        a, b = scene.order(f"buy_{colour}").view["bag"][:2]
        result, emptied = scene.order("bag_1", "bag_0").view["bag"][:2]
        assert emptied is None
        for power in POWERS:
            assert result[power] == pytest.approx(min(1, k * (a[power] + b[power])), abs=1.01e-4)
        assert result["colour"] == [
            (x + y) // 2 for x, y in zip(a["colour"], b["colour"], strict=True)
        ]


def test_an_empty_gem_tower_does_nothing():
    assert Scene().order("build_gem", (2, 0)).run(20).wounds == [0]


def test_a_gem_is_socketed_combined_in_place_and_taken_out():
    scene = Scene().gem_tower((2, 0)).order("buy_blue", "bag_0", (2, 0))
    assert scene.view["bag"] == [None] * 6
    gem = scene.view["towers"][0]["gem"]
    assert (gem["critical"], gem["slow"]) == (0.06, 0.12)
    assert scene.order("unsocket", (2, 0)).view["bag"][0] == gem
    assert scene.run(20).wounds == [0]


def test_selling_returns_the_gem_and_never_loses_it():
    scene = Scene().gem_tower((2, 0), "blue").order(*["buy_red"] * 6)
    assert not any(scene.allows(command) for command in ("sell", "unsocket", "buy_red"))
    scene.order("bag_5", "bag_4", "sell", (2, 0))
    assert scene.view["bag"][5]["slow"] == 0.2


@pytest.mark.parametrize(
    ("colour", "power", "chance"), [("red", "critical", 0.1), ("blue", "slow", 0.2)]
)
def test_powers_strike_as_often_as_they_say(colour, power, chance):
    scene = Scene("still", towers=EVERY_TICK).gem_tower((2, 0), colour)
    tower, hits, struck = scene.env.match.state.towers[0], 1400, 0
    for _ in range(hits):
        scene.run(1)
        struck += tower.struck_powers == 1 << POWERS.index(power)
    assert struck / hits == pytest.approx(chance, abs=0.03)


def test_a_critical_hit_does_double_damage():
    assert Scene(gems=always("critical")).gem_tower((1, 0)).run(1).wounds == [40]


def hit_once(power, *groups, **config):
    scene = Scene(*groups, gems=always(power), **config).gem_tower((1, 0)).run(1)
    return scene.order("sell", (1, 0))


def test_a_slow_halves_speed_and_wears_off():
    scene = hit_once("slow", effects={"slow_time": 2.0})
    assert scene.monster["effects"] == ["slowed"]
    assert scene.run(10).monster["x"] == 0.75 + 10 * 0.125
    assert scene.monster["effects"] == []
    assert scene.run(4).monster["x"] == 2 + 4 * 0.25


def test_poison_works_through_armour_and_wears_off():
    effects = {"poison_damage": 0.5, "poison_time": 2.0}
    scene = hit_once("poison", "plated", effects=effects, monsters=monsters(plated={"armour": 5}))
    assert scene.run(10).wounds == scene.run(10).wounds == [15 + 2 * 10]


def test_shattered_armour_counts_for_nothing_until_it_mends():
    plated = monsters(plated={"armour": 15, "speed": 0.05})
    scene = hit_once("shatter", "plated", effects={"shatter_time": 2.0}, monsters=plated)
    assert scene.wounds == [20]
    scene = scene.run(10).order("build_gem", (1, 0), "buy_blue", "bag_1", (1, 0)).run(1)
    assert 0 < scene.wounds[0] - 20 < 3


def test_a_splash_hurts_the_neighbours():
    scene = hit_once(
        "splash", {"enemy": "dummy", "count": 3, "gap": 0}, effects={"splash_damage": 0.5}
    )
    assert scene.wounds == [20, 10, 10]
