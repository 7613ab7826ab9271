"""`TextSeat` in the PettingZoo envs, and how commands are split into words."""

import gymnasium
import pettingzoo
import pytest

from playfield import InputError, TextEnv, TextSeat
from playfield.envs.text.reading import split_words

DUEL = {
    "width": 3,
    "height": 2,
    "shuffle_turns": False,
    "heroes": [
        {"name": "Ada", "health": 50, "power": 20, "x": 0, "y": 0},
        {"name": "Борис", "health": 40, "power": 12, "x": 2, "y": 0},
    ],
    "consumables": [{"kind": "mushroom", "level": 3, "x": 0, "y": 1}],
}


def duel(kind):
    env = pettingzoo.make(kind, "playfield/Survival-v0", config=DUEL)
    env.reset(seed=0)
    return env, {agent: TextSeat(env, agent) for agent in env.possible_agents}


def test_seats_take_turns_in_words():
    env, seats = duel("aec")
    view = seats["hero_0"].observe()
    assert "Борис (power 12 to your 20), 2 right" in view
    assert "down - mushroom (-60 health)" in view
    assert "up - the edge" in view
    for command in ("go east", "up", "R"):
        (action,) = seats[env.agent_selection].read(command)
        env.step(action)
    assert "You, Ada, finish in place 1." in seats["hero_0"].observe()
    assert seats["hero_1"].commands == ()


def test_each_seat_of_a_parallel_env_counts_its_own_mistakes():
    env, seats = duel("parallel")
    assert seats["hero_1"].read("lft") == []
    assert seats["hero_1"].observe().startswith("There is no direction 'lft'. Did you mean 'left'?")
    assert [seat.invalid_commands for seat in seats.values()] == [0, 1]
    env.step(
        {"hero_0": seats["hero_0"].read("right")[0], "hero_1": seats["hero_1"].read("left")[0]}
    )
    assert env.unwrapped.describe()["winner"] == "Ada"


def test_an_env_of_several_seats_says_how_to_pick_one():
    env, _ = duel("aec")
    for wrap in (TextEnv, TextSeat):
        with pytest.raises(InputError, match=r"TextSeat\(env, "):
            wrap(env)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("Build mortar (3,4) at [5, 6].", "build mortar 3 4 at 5 6"),
        ("**Action:** `go north`", "go north"),
        ("ｗａｉｔ ５", "wait 5"),
        ("room -3", "room -3"),
        ("north-east", "north east"),
        ("sell 3.5 4", "sell 3.5 4"),
    ],
)
def test_words_survive_the_way_they_are_typed(command, words):
    assert split_words(command) == words.split()


def test_a_one_seat_env_gives_no_other_seat():
    env = gymnasium.make("playfield/PlagueDoctor-v0", role="doctor")
    env.reset(seed=0)
    assert "You are a plague doctor" in TextSeat(env, "doctor_0").rules
    for seat in ("survivor_0", 0):
        with pytest.raises(InputError, match="plays the seat 'doctor_0'"):
            TextSeat(env, seat)


def test_the_third_reply_in_a_row_with_no_action_loses_the_turn():
    text = TextEnv(gymnasium.make("playfield/TreasureDungeon-v0", preset="torch"))
    text.reset(seed=1)
    turns = []
    for reply in ("dance", "help", "1", "dance", "look", "rules", "", "", ""):
        view, *_, info = text.step(reply)
        turns.append(text.unwrapped.describe()["tick"])
    assert turns == [0, 0, 1, 1, 1, 2, 2, 2, 3]
    assert (info["lost_turns"], info["invalid_commands"]) == (2, 5)
    assert "You lost that turn." in view


@pytest.mark.parametrize("copy", [True, False])
def test_an_async_vector_env_gives_the_texts_that_a_sync_one_does(copy):
    def make():
        return TextEnv(gymnasium.make("playfield/Survival-v0", config=DUEL))

    def played(envs):
        texts = [tuple(envs.reset(seed=1)[0])]
        texts += [tuple(envs.step((word, "up"))[0]) for word in ("dänce", "down", "left", "1")]
        envs.close()
        return texts

    expected = played(gymnasium.vector.SyncVectorEnv([make] * 2))
    assert played(gymnasium.vector.AsyncVectorEnv([make] * 2, copy=copy)) == expected
    assert "Борис" in expected[0][0]
