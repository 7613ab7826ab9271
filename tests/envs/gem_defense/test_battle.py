"""Waves, monsters, spells, the maze, clicks and the score."""

import pytest
from gem_scenes import MEADOW, STILL, Scene, monsters
from referees.gem_defense import CLICKS

ONE_HIT = {"red": {"damage": 5000}}


def wave(count=1, **group):
    return {"groups": [{"enemy": "dummy", "count": count, **group}]}


def test_each_arrival_costs_its_lives_and_none_left_is_a_loss():
    kinds = monsters(boss={"lives": 5})
    scene = Scene("dummy", {"enemy": "boss", "delay": 1}, monsters=kinds, lives=6)
    assert scene.run(59).view["lives"] == 6
    assert scene.run(1).view["lives"] == 5
    assert scene.run(5).flags == [True, False]
    assert (scene.view["result"], scene.info["score"], scene.info["won"]) == ("lost", 0, 0)


def test_surviving_the_last_wave_wins_and_scores_kills_and_lives():
    scene = Scene(waves=[wave(1), wave(3)], gems=ONE_HIT, lives=10).run(60)
    gold = scene.gem_tower((2, 0)).view["gold"]
    assert scene.run(200).flags == [True, False]
    assert scene.info["score"] == pytest.approx(0.5 * 3 / 4 + 0.5 * 9 / 10)
    assert scene.earned == pytest.approx(5 * 3 / 4 - 2.5 / 10 + 2.5)
    assert scene.view["gold"] == gold + 3 * 7


def test_running_out_of_time_is_a_truncation_that_scores_less_than_a_win():
    scene = Scene(waves=[wave(1), wave(1, delay=60)], gems=ONE_HIT, time_limit=30)
    assert scene.gem_tower((2, 0)).run(150).flags == [False, True]
    assert scene.info["score"] == 0.25


def test_waves_come_on_a_timer_and_sooner_once_the_board_is_clear():
    pacing = {"first_wave": 2, "between_waves": 6, "after_clearing": 1}
    scene = Scene(waves=[wave(), wave(2)], pacing=pacing, wave_gold=11)
    assert [scene.run(ticks).view["waves"]["begun"] for ticks in (9, 1, 29, 1)] == [0, 1, 1, 2]
    assert scene.view["gold"] == 5011
    scene = Scene(waves=[wave(), wave(2)], pacing=pacing, gems=ONE_HIT).gem_tower((1, 0)).run(10)
    assert scene.view["waves"]["next"] == [{"enemy": "dummy", "count": 2, "gate": 0, "health": 1}]
    assert [scene.run(ticks).view["waves"]["begun"] for ticks in (4, 1)] == [1, 2]


def test_a_full_pool_delays_monsters_and_drops_none():
    scene = Scene(waves=[wave(150, gap=0)], lives=200)
    assert len(scene.run(5).monsters) == 64
    assert scene.run(500).info["lives"] == 50


def test_a_flyer_goes_straight_over_rock():
    scene = Scene("bird", monsters=monsters(bird={"flying": True}), board="S###B\n=====")
    assert (scene.run(8).monster["x"], scene.monster["y"]) == (2.5, 0.5)
    assert scene.run(8).info["lives"] == 19


def test_a_mender_heals_its_neighbours_but_not_itself():
    aura = {"heal": 0.01, "aura_radius": 2, "aura_interval": 2}
    scene = Scene(
        "medic", "dummy", monsters=monsters(medic=aura), spells={"fireball": {"damage": 25}}
    )
    assert scene.run(1).order("fireball", (0, 1)).run(9).wounds == [25, 25]
    assert [scene.run(ticks).wounds for ticks in (1, 10, 10)] == [[25, 15], [25, 5], [25, 0]]


def test_a_drummer_hastens_its_neighbours_for_a_time():
    aura = {"hasten": 0.8, "aura_radius": 2, "aura_interval": 2}
    scene = Scene("dummy", "drum", monsters=monsters(drum=aura)).run(20)
    hurried, drummer = scene.monsters
    assert hurried["x"] - drummer["x"] == 4 * 0.125


def spell_scene(**spells):
    scene = Scene("dummy", {"enemy": "dummy", "delay": 4}, spells=spells | {"mana_a_second": 0})
    return scene.run(21)  # at x = 5.75 and x = 0.75


def test_a_fireball_hurts_an_area_for_mana_and_then_cools_down():
    scene = spell_scene(fireball={"damage": 70, "mana": 40, "cooldown": 2, "radius": 1.5})
    assert scene.order("fireball", (6, 1)).wounds == [70, 0]
    assert scene.view["mana"] == 60
    assert not scene.run(9).allows("fireball")
    assert not scene.run(1).order("fireball", (0, 0)).run(10).allows("fireball")  # 20 mana left


def test_a_freeze_stops_an_area_for_a_time():
    scene = spell_scene(freeze={"time": 2, "radius": 2}).order("freeze", (6, 1))
    assert [monster["x"] for monster in scene.run(10).monsters] == [5.75, 3.25]
    assert scene.run(1).monster["x"] == 6


def test_a_boost_strengthens_towers_for_a_time():
    spells, gems = {"boost": {"damage": 1.5, "time": 1}}, {"red": {"damage": 10, "critical": 0}}
    scene = Scene("still", spells=spells, gems=gems, towers={"gem": {"interval": [0.2] * 4}})
    assert scene.gem_tower((1, 0)).order("boost").run(7).wounds == [5 * 15 + 2 * 10]


def test_mana_grows_to_its_cap():
    scene = Scene("still", spells={"mana": 0, "mana_a_second": 2, "most_mana": 30})
    assert [scene.run(ticks).view["mana"] for ticks in (5, 200)] == [2, 30]


def test_only_plots_and_open_ground_take_towers():
    scene = Scene(board="#o.=\nS==B")
    assert [scene.allows("build_gem", (x, 0)) for x in range(4)] == [False, True, True, False]
    assert not scene.allows("build_gem", (0, 1))


def test_towers_on_open_ground_make_a_maze_that_cannot_be_sealed():
    scene = Scene(board=MEADOW).order("build_gem", (3, 0), "build_gem", (3, 1))
    route = scene.view["routes"][0]
    assert (len(route), [3, 2] in route) == (9, True)
    assert not any(scene.allows("build_gem", cell) for cell in [(3, 2), (2, 2), (4, 2), (1, 1)])
    assert scene.run(31).view["lives"] == 20
    assert scene.run(1).view["lives"] == 19


def test_a_build_may_neither_land_on_a_monster_nor_trap_it():
    scene = Scene(board="S......B\n=######=\n========").run(13)  # at x = 3.75, heading for cell 4
    assert [scene.allows("build_gem", (x, 0)) for x in (2, 3, 4, 5)] == [True, False, False, True]
    scene.order("build_gem", (2, 0))
    assert not scene.allows("build_gem", (5, 0))
    assert scene.run(100).info["lives"] == 19


def test_a_sale_reopens_no_route_until_the_walkers_are_gone():
    scene = Scene(board=MEADOW, waves=[wave(), wave()]).order("build_gem", (3, 1)).run(2)
    assert scene.order("sell", (3, 1)).view["map"][1] == "S..%..B"
    assert len(scene.view["routes"][0]) == 9
    assert scene.allows("build_gem", (3, 1))
    assert len(scene.run(32).view["routes"][0]) == 7


def test_building_and_selling_earns_nothing():
    scene = Scene("still")
    for _ in range(20):
        scene.order("build_barracks", (9, 0), "upgrade", (9, 0), "sell", (9, 0)).run(1)
    assert scene.earned == 0
    assert scene.view["gold"] < 5000


def test_a_bot_that_shuttles_monsters_between_two_routes_gains_nothing():
    """It closes whichever door the monster nears, after selling the tower in the other."""
    board = "=====.=====\n=#########=\nS#########B\n=#########=\n=====.====="
    doors = [(5, 0), (5, 4)]

    def ticks_in_the_maze(turns_wanted):
        scene, turns = Scene(board=board).run(1), 0
        while not scene.flags[0]:
            door = doors[scene.monster["y"] > 2.5]
            if 3.5 < scene.monster["x"] < 4.5 and turns < turns_wanted:
                for tower in scene.view["towers"]:
                    scene.order("sell", (tower["x"], tower["y"]))
                if scene.allows("build_gem", door):
                    scene.order("build_gem", door)
                    turns += 1
            scene.run(1)
        return scene.view["tick"], scene.earned

    assert ticks_in_the_maze(1)[0] > ticks_in_the_maze(0)[0]
    assert ticks_in_the_maze(50) == ticks_in_the_maze(1)


def test_the_clock_stands_still_within_an_order_and_the_observation_shows_it():
    scene = Scene().click("build_line", ticks=5).click((2, 0), ticks=5)
    assert scene.view["tick"] == 0
    layout = scene.env.layout
    assert layout.take(scene.observation, "order").argmax() == CLICKS.index("build_line")
    chosen = layout.take(scene.observation, "board")[layout["board"].names.index("chosen")]
    assert (chosen[0, 2], chosen.sum()) == (1, 1)
    assert scene.click((2, 1), ticks=5).view["tick"] == 5


@pytest.mark.parametrize(("click", "illegal"), [("cancel", False), ((2, 1), True), ("wait", True)])
def test_cancelling_or_a_masked_click_drops_the_order_and_takes_time(click, illegal):
    scene = Scene().click("build_gem", ticks=5).click(click, ticks=5)
    assert scene.info["illegal_action"] is illegal
    assert (scene.view["tick"], scene.view["order"]["command"], scene.view["gold"]) == (
        5,
        "wait",
        5000,
    )


def test_a_command_is_masked_when_its_order_could_not_be_finished():
    scene = Scene("slug", board="S=.=B", monsters=monsters(slug=STILL)).run(1)
    legal = {CLICKS[action] for action in scene.env.action_masks().nonzero()[0]}
    assert {click for click in legal if "buy" not in click} == {
        "wait",
        "fireball",
        "freeze",
        "boost",
    }
