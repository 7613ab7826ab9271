"""Placing, moving, withdrawing and the currency that pays for them."""

import pytest
from squad_scenes import ABILITY, CANCEL, PLAZA, WITHDRAW, Skirmish

ON_GROUND = {"vanguard", "guard", "defender"}


def test_there_are_two_characters_of_each_class_and_vanguards_are_cheapest():
    squad = sorted(Skirmish().view["characters"], key=lambda one: one["price"])
    classes = [one["class"] for one in squad]
    assert sorted(classes) == sorted([*ON_GROUND, "sniper", "mage", "medic"] * 2)
    assert classes[:2] == ["vanguard", "vanguard"]


def test_each_class_keeps_to_its_own_ground():
    scene = Skirmish("^#^\nS.B")
    for one in scene.view["characters"]:
        allowed = {(x, y) for x in range(3) for y in range(2) if scene.allows(one["key"], (x, y))}
        assert allowed == ({(1, 1)} if one["class"] in ON_GROUND else {(0, 0), (2, 0)})


def test_a_character_cannot_be_picked_with_nowhere_to_stand():
    scene = Skirmish("^#^\nS.B").place("wren", 1, 1)
    assert (scene.allows("brann"), scene.allows("juniper")) == (False, True)


def test_the_clock_stands_still_between_clicks():
    scene, ticks = Skirmish(), []
    for click in ("wren", (3, 1), "left", "wren", CANCEL):
        ticks.append(scene.order(click, ticks=5).view["tick"])
    assert ticks == [0, 0, 5, 5, 10]


def test_a_masked_click_drops_the_order_and_costs_only_time():
    scene = Skirmish().order("wren")
    scene.match.ticks = 5
    assert scene.env.step(scene.action((3, 0)))[-1]["illegal_action"]
    view = scene.view
    assert (view["order"]["character"], view["tick"], view["currency"]) == (None, 5, 500)


def test_currency_grows_to_its_cap_and_pays_for_placing():
    scene = Skirmish(currency={"start": 15, "most": 30, "interval": 1})
    assert not scene.wait(14).allows("brann")
    assert scene.wait(1).place("brann", 3, 1).view["currency"] == 0
    assert scene.wait(500).view["currency"] == 30


def test_only_so_many_may_stand():
    scene = Skirmish(level={"standing": 2}).place("wren", 3, 1).place("brann", 4, 1)
    assert not scene.allows("juniper")
    assert scene.order("wren", WITHDRAW).allows("juniper")


def test_a_level_may_offer_only_some_of_the_squad():
    scene = Skirmish(level={"squad": ["moss"]})
    assert (scene.allows("moss"), scene.allows("wren")) == (True, False)


def test_withdrawing_refunds_half_and_starts_a_cooldown():
    scene = Skirmish().place("brann", 3, 1).wound("brann", 500).order("brann", WITHDRAW)
    assert scene.view["currency"] == 500 - 9
    assert not scene.wait(30 * 5 - 1).allows("brann")
    assert scene.wait(1).place("brann", 3, 1).wounds("brann") == 0


@pytest.mark.parametrize(("key", "earned"), [("tamsin", 1), ("brann", 0)])
def test_vanguards_earn_currency_by_kills(key, earned):
    scene = Skirmish().place(key, 3, 1)
    scene.add("dummy", 3, 1, health=1)
    before = scene.view["currency"]
    assert scene.wait(1).view["currency"] - before == earned


def test_a_move_is_one_free_cell_of_the_same_ground():
    scene = Skirmish(PLAZA).place("brann", 3, 1).place("wren", 4, 1)
    allowed = {(x, y) for x in range(10) for y in range(5) if scene.allows("brann", (x, y))}
    assert allowed == {(2, 1), (3, 2)}


def test_a_move_costs_turns_and_releases():
    scene = Skirmish(PLAZA).place("brann", 3, 2)
    enemy = scene.add("dummy", 3, 2)
    assert scene.wait(1).enemy(enemy)["held_by"] == "brann"
    before, charge = scene.view["currency"], scene.unit("brann")["charge"]
    unit = scene.order("brann", (3, 1), "up").unit("brann")
    assert (unit["x"], unit["y"], unit["facing"], unit["charge"]) == (3, 1, "up", charge)
    assert (scene.enemy(enemy)["held_by"], before - scene.view["currency"]) == (None, 3)


def test_a_move_must_be_paid_for():
    scene = Skirmish(currency={"start": 20}).place("brann", 3, 1)
    assert not scene.allows("brann", (4, 1))


def test_an_ability_charges_and_waits_for_the_player():
    timing = {"charge": 10, "first_charge": 4, "duration": 2}
    scene = Skirmish(characters={"brann": {"ability": timing}}).place("brann", 3, 1)
    assert not scene.wait(19).allows("brann", ABILITY)
    assert scene.wait(1).allows("brann", ABILITY)
    assert not scene.wait(100).unit("brann")["active"]
    assert not scene.order("brann", ABILITY).wait(59).allows("brann", ABILITY)
    assert scene.wait(1).allows("brann", ABILITY)
