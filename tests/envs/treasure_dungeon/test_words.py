"""Treasure Dungeon by typed commands."""

import pytest
from dungeons import SAMPLE, begin, dungeon

from playfield import TextEnv, TextSeat


def typed(*commands, level=SAMPLE, **config):
    text = TextEnv(begin(level, **config))
    text.reset(seed=0)
    return text, [text.step(command) for command in commands][-1]


def test_each_way_to_name_a_door_takes_it():
    text, _ = typed("1")
    way = text.unwrapped.describe(0)["doors"][2]["direction"]
    for command in ("3", "door 3", "go 3", way, way[0], f"Go {way}!", "room 4", "go to room 4"):
        assert TextSeat(text).read(command) == [2], command
    assert TextSeat(text).read("back") == [0]


def test_the_prose_tells_of_chests_hints_and_fights():
    _, (view, *_) = typed("1", chests={"common": {"points": 9}})
    assert "You open a common chest and take 9 points. The exit is 1 step away." in view
    assert "room 3: daylight" in view
    assert "room 4: a growl" in view
    _, (view, *_, info) = typed("1", "room 4", "prepare", monsters={"common": {"strength": 10}})
    assert "cave slime, of strength 10" in view
    assert "1. strike - 80% to wound it" in view
    assert info["commands"] == ("strike", "prepare")


def test_a_walk_takes_several_turns_and_sums_their_rewards():
    level = dungeon([("Great Hall", 1), (1, 2), (2, 3), (1, 9)], [9])
    text, (_, reward, *_) = typed("room 2", "room 3", "room great hall", level=level)
    assert text.unwrapped.describe()["room"] == "Great Hall"
    assert reward == pytest.approx(-0.003)
    view, _, terminated, _, info = text.step("leave")
    assert (terminated, info["turns"], info["score"]) == (True, 7, 1)
    assert "You step out into the daylight" in view


def test_a_walk_stops_when_the_torch_does():
    _, (view, _, terminated, _, info) = typed("1", "back", "leave", torch=3)
    assert (terminated, info["turns"]) == (True, 3)
    assert "Your torch goes out" in view


@pytest.mark.parametrize(
    ("commands", "reply"),
    [
        (["strike"], "There is nothing here to fight."),
        (["leave"], "You have not found the exit yet."),
        (["room 5"], "You have seen no room 5."),
        (["door 2"], "A door should be a whole number from 1 to 1"),
        (["northeast"], "There is no door to the northeast."),
        (["strke"], "Did you mean 'strike'?"),
        (["1", "3", "back"], "The monster bars the doors."),
        (["1", "3", "p", "p", "p", "p"], "You are as ready as you can be."),
    ],
)
def test_a_refusal_gives_the_reason(commands, reply):
    _, (*_, info) = typed(*commands)
    assert reply in info["reply"]
    assert info["invalid_commands"] == 1
