"""Tasks, items and the two ways to win, on set scenes."""

import pytest
from villages import DOCTOR, NORTH, SOUTH, WEST, Scene, started

from playfield.envs.plague_doctor.state import Act, Move, TaskKind

SECOND = 30


def test_skulls_are_lit_one_by_one_with_a_burning_candle():
    scene = Scene()
    scene.give(0, "candle")
    task = scene.at_task(0, "skulls")
    assert not scene.step(act=Act.USE), "the candle is out"
    scene.step(act=Act.PRIMARY)
    [prop] = [prop for prop in scene.view()["props"] if prop["x"] == task.x and prop["y"] == task.y]
    for count, skull in enumerate(prop["skulls"], 1):
        assert not task.done
        scene.aim_at(0, skull)
        assert scene.step(act=Act.USE)
        assert task.progress == count
    assert task.done
    assert scene.view()["you"]["slots"][0] == {"kind": "candle", "lit": True}


def test_one_skull_cannot_be_lit_twice():
    scene = Scene()
    scene.give(0, "candle")
    task = scene.at_task(0, "skulls")
    scene.step(act=Act.PRIMARY)
    assert [scene.step(act=Act.USE) for _ in range(3)] == [True, False, False]
    assert task.progress == 1


@pytest.mark.parametrize(
    ("task", "held"),
    [
        ("skulls", []),
        ("skulls", ["lantern"]),
        ("coffin", []),
        ("coffin", ["candle", "crowbar"]),
        ("potion", []),
        ("potion", ["crowbar"]),
    ],
)
def test_a_task_does_not_move_without_its_tool_in_hand(task, held):
    scene = Scene()
    scene.give(0, *held)
    record = scene.at_task(0, task)
    scene.step(act=Act.PRIMARY)
    assert scene.view()["you"]["aimed_task"]
    assert not scene.step(act=Act.USE, ticks=11 * SECOND)
    assert record.progress == 0


def test_a_coffin_opens_after_five_to_ten_seconds_and_keeps_the_crowbar():
    scene = Scene()
    scene.give(0, "crowbar")
    task, ticks = scene.at_task(0, "coffin"), 0
    while not task.done:
        assert scene.step(act=Act.USE)
        ticks += 1
    assert 5 * SECOND <= ticks <= 10 * SECOND
    assert scene.carried() == ["crowbar", None, None]


def test_coffin_times_span_five_to_ten_seconds():
    engine = started(200, "idle", "idle")
    tasks = [task for env in range(200) for task in engine.state(env).tasks]
    seconds = [task.goal / SECOND for task in tasks if task.kind == TaskKind.COFFIN]
    assert 5 <= min(seconds) < 5.1 and 9.9 < max(seconds) <= 10


@pytest.mark.parametrize("by_blow", [False, True])
def test_broken_work_starts_again_and_is_not_rewarded_twice(by_blow):
    scene = Scene()
    scene.give(0, "crowbar")
    task = scene.at_task(0, "coffin")
    x, y = scene.place(0)
    scene.put(DOCTOR, x - 1, y)
    scene.step(act=Act.USE, move=Move.WEST, degrees=WEST, ticks=4 * SECOND)
    assert (task.progress, scene.place(0)) == (4 * SECOND, (x, y))
    if by_blow:
        scene.match.engine.actions[0, DOCTOR, 3] = Act.PRIMARY
        scene.match.ticks = 1
        scene.match.step()
    else:
        scene.step()
    assert task.progress == 0
    scene.step(act=Act.USE, ticks=4 * SECOND)
    assert (task.done, scene.match.rewards[0]) == (False, 0)


def test_a_potion_takes_five_pumpkins_and_then_one_more_use():
    scene = Scene()
    task = scene.at_task(0, "potion")
    for load in (3, 2):
        scene.give(0, *["pumpkin"] * load)
        if not scene.view()["you"]["slots"][scene.state.players[0].hand]:
            scene.step(act=Act.SLOT_1)
        assert all(scene.step(act=Act.USE) for _ in range(load))
        assert (scene.carried(), task.done) == ([None] * 3, False)
        assert load == 2 or not scene.step(act=Act.USE)
    assert scene.step(act=Act.USE)
    assert task.done


def test_nobody_can_do_another_survivors_task():
    scene = Scene()
    scene.give(0, "crowbar")
    task = scene.at_task(0, "coffin", owner=1)
    assert not scene.step(act=Act.USE)
    assert task.progress == 0


@pytest.mark.parametrize(
    ("degrees", "back", "hits"), [(0, 0, True), (34, 0, False), (180, 0, False), (0, 1, False)]
)
def test_using_needs_aim_and_reach(degrees, back, hits):
    scene = Scene()
    scene.give(0, "crowbar")
    task = scene.at_task(0, "coffin")
    x, y = scene.place(0)
    scene.put(0, x - back, y, degrees)
    assert scene.step(act=Act.USE) == hits
    assert task.progress == hits


@pytest.mark.parametrize(
    ("x", "y", "hits"), [(21.2, 12, True), (21.2, 12.5, False), (19, 12, False), (22, 12, False)]
)
def test_picking_up_needs_aim_and_reach(x, y, hits):
    scene = Scene()
    scene.put(0, 20, 12)
    scene.lay("pumpkin", x, y)
    assert scene.step(act=Act.PICK_UP) == hits
    assert scene.carried()[0] == ("pumpkin" if hits else None)


def test_nothing_is_picked_up_through_a_wall():
    scene = Scene(items={"reach": 3}, sight={"all_round": 4})
    scene.put(0, 3.5, 5.5)
    scene.lay("candle", 5.5, 5.5)
    assert not scene.step(act=Act.PICK_UP)


def test_three_slots_are_filled_chosen_and_emptied():
    scene = Scene()
    scene.put(0, 20, 12)
    for kind in ("candle", "crowbar", "pumpkin", "lantern"):
        scene.lay(kind, 21, 12)
        assert scene.step(act=Act.PICK_UP) == (kind != "lantern")
    assert scene.carried() == ["candle", "crowbar", "pumpkin"]
    scene.step(act=Act.SLOT_2, degrees=NORTH)
    assert not scene.step(act=Act.PRIMARY), "a crowbar does not burn"
    scene.step(act=Act.DROP)
    assert scene.carried() == ["candle", None, "pumpkin"]
    assert {item["kind"] for item in scene.view()["items"]} == {"crowbar", "lantern"}


def test_two_who_reach_for_one_item_do_not_both_get_it():
    scene = Scene()
    scene.put(0, 20, 12)
    scene.put(1, 22, 12, WEST)
    scene.lay("candle", 21, 12)
    scene.match.engine.actions[0, :2, 3], scene.match.ticks = Act.PICK_UP, 1
    scene.match.step()
    assert (scene.carried(0)[0], scene.carried(1)[0]) == ("candle", None)


def test_the_doctor_has_no_inventory():
    scene = Scene()
    scene.put(DOCTOR, 20, 12)
    scene.lay("candle", 21, 12)
    assert not scene.step(DOCTOR, Act.PICK_UP)
    assert scene.view(DOCTOR)["you"]["slots"] == []


@pytest.mark.parametrize(
    ("survivors", "each", "needed"), [(4, 3, 9), (2, 5, 7), (1, 3, 3), (2, 3, 5)]
)
def test_survivors_win_at_seventy_percent_rounded_up(survivors, each, needed):
    scene = Scene(survivors=survivors, tasks={"skulls": 0, "potions": 0, "coffins": each})
    for seat in range(survivors):
        scene.give(seat, "crowbar")
    for count in range(needed):
        assert not scene.match.ended
        scene.at_task(count // each, "coffin")
        scene.step(count // each, Act.USE, ticks=10 * SECOND)
    match = scene.match
    assert list(match.terminated) == [True] * (survivors + 1)
    assert (match.report(0)["score"], match.report(0)["won"]) == (1, 1)
    assert (match.report(survivors)["score"], match.report(survivors)["won"]) == (0, 0)


def test_a_blow_has_a_recovery_and_takes_more_than_one_to_kill():
    scene = Scene()
    scene.put(0, 21, 12)
    scene.put(DOCTOR, 20, 12)
    assert scene.step(DOCTOR, Act.PRIMARY)
    assert not scene.step(DOCTOR, Act.PRIMARY)
    assert 0 < scene.view()["health"][0] < 100


@pytest.mark.parametrize("lands", [True, False])
def test_only_a_blow_that_lands_slows_the_doctor(lands):
    scene = Scene()
    scene.put(0, 21 if lands else 30, 12)
    scene.put(DOCTOR, 20, 12)
    scene.step(DOCTOR, Act.PRIMARY, Move.EAST, ticks=SECOND)
    speed = scene.config.blow.recovery_speed if lands else scene.config.doctor.walk
    assert scene.place(DOCTOR)[0] - 20 == pytest.approx(speed, rel=0.02)


@pytest.mark.parametrize(
    ("doctor", "survivor"),
    [((20, 12), (22, 12)), ((20, 12), (19, 12)), ((20, 12), (20, 13)), ((3.65, 5.5), (5.35, 5.5))],
    ids=["too far", "behind", "beside", "through a wall"],
)
def test_a_blow_misses(doctor, survivor):
    scene = Scene(blow={"reach": 1.9})
    scene.put(0, *survivor)
    scene.put(DOCTOR, *doctor)
    scene.step(DOCTOR, Act.PRIMARY)
    assert scene.view()["health"][0] == 100


def test_the_dead_drop_their_items_leave_their_tasks_and_watch():
    scene = Scene()
    scene.give(0, "candle", "crowbar", "pumpkin")
    scene.put(0, 20, 12, SOUTH)
    scene.kill(0)
    whole = scene.match.describe()
    near = [item["kind"] for item in whole["items"] if abs(item["x"] / 512 - 20) < 1]
    assert sorted(near) == ["candle", "crowbar", "pumpkin"]
    assert [len(one["tasks"]) for one in whole["everyone"]] == [0, 4, 4, 4, 0]
    assert scene.match.playing[0]
    assert not scene.step(move=Move.EAST, ticks=SECOND)
    assert scene.place(0) == (20, 12)
    assert scene.view(0) == scene.view(1) | {"seat": 0}


def test_the_dead_share_their_teams_win():
    scene = Scene(tasks={"win_percent": 1})
    scene.kill(0)
    scene.give(1, "crowbar")
    scene.at_task(1, "coffin")
    scene.step(1, Act.USE, ticks=10 * SECOND)
    assert scene.match.rewards[0] >= scene.config.rewards.win
    assert scene.match.report(0)["score"] == 1


def test_doctors_win_when_the_last_survivor_dies():
    scene = Scene()
    for seat in range(4):
        assert not scene.match.ended
        scene.kill(seat)
    assert all(scene.match.terminated)
    assert [scene.match.report(seat)["score"] for seat in (0, DOCTOR)] == [0, 1]


def test_nobody_wins_at_the_time_limit():
    scene = Scene(time_limit=2)
    scene.step(ticks=2 * SECOND - 1)
    assert not scene.match.ended
    scene.step(ticks=6)
    assert all(scene.match.truncated)
    assert [scene.match.report(seat)["won"] for seat in (0, DOCTOR)] == [0, 0]
