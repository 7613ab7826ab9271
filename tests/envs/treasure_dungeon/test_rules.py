"""The rules of Treasure Dungeon, on set scenes."""

import numpy as np
import pytest
from dungeons import PREPARE, SAMPLE, STRIKE, begin, dungeon, fight_out, sample, walk

from playfield import InputError

LINE = [(1, 2), (2, 3)]
BOSS = dungeon(LINE, [3], monsters={2: "BOSS"})


def boss(strength, wounds=1):
    return {"boss": {"strength": strength, "wounds": wounds}}


def test_actions_take_doors_in_the_order_of_the_file():
    level = dungeon([(1, room) for room in (9, 3, 7, 2, 8, 4, 6, 5)], [5])
    for action, room in enumerate((9, 3, 7, 2, 8, 4, 6, 5)):
        env = begin(level)
        env.step(action)
        assert env.describe()["room"] == room


def test_a_chest_pays_on_entering_and_only_once():
    env = begin(SAMPLE, chests={"common": {"points": 7}})
    assert walk(env, 2)[1] == pytest.approx(7 * 0.005 - 0.001)
    assert walk(env, 1, 2)[1] == pytest.approx(-0.001)
    assert env.describe()["points"] == 7


def test_rarer_chests_pay_more_and_at_random():
    level = dungeon([*LINE, (3, 4), (4, 5)], [5], chests={2: "COMMON", 3: "RARE", 4: "LEGENDARY"})
    env, paid = begin(level), []
    for seed in range(400):
        env.reset(seed=seed)
        paid.append([env.describe()["map"][room]["points"] for room in "234"])
    assert np.min(paid, 0).tolist() == [5, 20, 60]
    assert np.max(paid, 0).tolist() == [15, 40, 100]


def test_a_fight_masks_the_doors_goes_on_until_won_and_pays_the_strength_once():
    env = begin(BOSS, monsters=boss(200, wounds=2))
    *_, info = walk(env, 2)
    assert info["action_mask"].tolist() == [0] * 8 + [1, 1]
    events = []
    while env.describe()["fight"]:
        assert env.describe()["points"] == 0
        assert env.step(STRIKE)[2:4] == (False, False)
        events.append(env.describe()["event"])
    assert "missed" in events
    assert [event for event in events if event != "missed"] == ["wounded", "slew"]
    walk(env, 1, 2)
    assert (env.describe()["points"], env.describe()["fight"]) == (200, None)


@pytest.mark.parametrize(("preparing", "chance"), [(0, 1 / 7), (1, 0.4), (2, 2 / 3), (3, 5 / 6)])
def test_preparing_improves_the_next_strike_and_is_spent_by_it(preparing, chance):
    env, wins = begin(BOSS, monsters=boss(60, wounds=2)), 0
    for seed in range(1500):
        env.reset(seed=seed)
        for action in (0, *[PREPARE] * preparing, STRIKE):
            env.step(action)
        assert env.match.state.fight.preparation == 0
        wins += env.match.state.fight.wounds_left == 1
    assert wins / 1500 == pytest.approx(chance, abs=0.04)


def test_the_best_mix_depends_on_the_monster():
    def quickest(strength):
        env = begin(BOSS, monsters=boss(strength))
        walk(env, 2)
        chances = env.describe()["fight"]["chances"]
        return np.argmin([(1 + turns) / chance for turns, chance in enumerate(chances)])

    assert [quickest(strength) for strength in (10, 30, 60, 120)] == [0, 1, 2, 3]


def test_rolls_do_not_depend_on_the_order_of_visits():
    level = dungeon([(1, 2), (1, 3), (1, 4), (1, 5)], [5], {2: "RARE"}, {3: "BOSS", 4: "BOSS"})

    def tour(seed, order):
        env, found = begin(level, seed), {}
        for room in order:
            walk(env, room)
            found[room] = len(fight_out(env)), env.describe(0)["map"][str(room)]["points"]
            walk(env, 1)
        return found

    tours = [tour(seed, (2, 3, 4)) for seed in range(5)]
    assert tours == [tour(seed, (4, 3, 2)) for seed in range(5)]
    assert len({found[room] for found in tours for room in (3, 4)}) == 10


def test_the_exit_ends_the_game_and_the_score_is_the_share_brought_out():
    fixed = {"common": {"strength": 10}, "champion": {"strength": 30}}
    env = begin(SAMPLE, chests={"common": {"points": 15}, "rare": {"points": 45}}, monsters=fixed)
    *_, terminated, truncated, info = walk(env, 2, 3)
    assert (terminated, truncated) == (True, False)
    assert info["score"] == pytest.approx(15 / 100)
    assert [info[name] for name in ("escaped", "points", "turns", "rooms")] == [1, 15, 2, 3]


def test_leaving_a_dungeon_with_no_points_scores_one():
    assert walk(begin(dungeon([(1, 2)], [2])), 2)[-1]["score"] == 1


def test_what_the_exit_holds_is_played_out_first():
    assert walk(begin(dungeon([(1, 2)], [2], chests={2: "RARE"})), 2)[-1]["score"] == 1
    env = begin(dungeon([(1, 2)], [2], monsters={2: "BOSS"}))
    assert env.describe(0)["map"]["2"]["hints"] == ["daylight", "growl"]
    assert walk(env, 2)[2] is False
    *_, terminated, _, info = fight_out(env)[-1]
    assert (terminated, info["score"], info["monsters"]) == (True, 1, 1)


def test_what_the_first_room_holds_is_set_off():
    env = begin(dungeon(LINE, [3], chests={1: "RARE"}), chests={"rare": {"points": 30}})
    assert env.describe()["points"] == 30
    assert walk(env, 2)[1] == pytest.approx(30 * 0.005 - 0.001)
    assert begin(dungeon(LINE, [3], monsters={1: "BOSS"})).action_masks()[STRIKE]


@pytest.mark.parametrize(("torch", "score"), [(2, 1), (1, 0)])
def test_points_count_only_if_out_in_time(torch, score):
    env = begin(dungeon(LINE, [3], chests={2: "RARE"}), torch=torch)
    results = [env.step(door) for door in (0, 1)[:torch]]
    assert results[-1][2:4] == (True, False)
    assert results[-1][-1]["score"] == results[-1][-1]["escaped"] == score
    if not score:
        assert results[-1][1] == pytest.approx(-0.001)  # the chest's reward is taken back


def test_a_masked_action_wastes_a_turn_and_the_step_limit_truncates():
    env = begin(BOSS, steps_per_room=2)
    for action in (STRIKE, PREPARE, 1, 7, 2):
        *_, truncated, info = env.step(action)
        assert (truncated, info["illegal_action"], env.describe()["room"]) == (False, True, 1)
    *_, terminated, truncated, info = env.step(3)
    assert (terminated, truncated, info["score"], info["turns"]) == (False, True, 0, 6)


def test_a_reseeded_game_keeps_what_it_has_shown():
    env = begin(sample())
    walk(env, 2, 4)
    before, state = env.describe(0), env.get_state()
    unopened = set()
    for seed in range(8):
        env.set_state(state, reseed=seed)
        assert env.describe(0) == before
        unopened.add(env.describe()["map"]["5"]["points"])
    assert len(unopened) > 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"rooms": 7}, r"rooms\[0\].*8"),
        ({"rooms": [8, 1001]}, r"rooms\[1\].*1000"),
        ({"rooms": [12, 9]}, "rooms: should be"),
        ({"might": [10, 10]}, "might: each number should be greater"),
        ({"monsters": {"boss": {"wounds": 0}}}, r"monsters\.boss\.wounds"),
        ({"tourch": 5}, "Did you mean 'torch'"),
    ],
)
def test_bad_config_is_refused(config, message):
    with pytest.raises(InputError, match=message):
        begin(**config)


def test_the_extremes_of_the_config_play_out():
    monsters = {kind: {"strength": 1000, "wounds": 8} for kind in ("common", "champion", "boss")}
    env = begin(rooms=8, might=[1, 100_000], monsters=monsters, torch=1_000_000)
    while not env.match.ended:
        observation, *_, info = env.step(int(env.match.suggest("scripted", 0)[0]))
        assert observation in env.observation_space
    assert info["escaped"] == 1
