"""Whole tasks and hunts, by typed commands alone."""

import gymnasium
import pytest
from villages import Scene

from playfield import TextEnv


def begin(seed, **options):
    text = TextEnv(gymnasium.make("playfield/PlagueDoctor-v0", **options))
    return text, *text.reset(seed=seed)


def next_command(view, commands):
    """Follows the lead, as the narration suggests."""
    you = view["you"]
    held = [slot and slot["kind"] for slot in you["slots"]]
    if "use" in commands:
        return "use"
    if you["lead"]["kind"] == "item":
        place = you["lead"]["x"], you["lead"]["y"]
        kind = next((one["kind"] for one in view["items"] if (one["x"], one["y"]) == place), None)
        if f"take {kind}" in commands:
            return f"take {kind}"
        if None not in held:
            return (
                "slot 1" if held[you["hand"]] == "pumpkin" and held[0] != "pumpkin" else _shed(you)
            )
    if you["lead"]["kind"] == "task":
        [flag] = [one for one in view["map"]["flags"] if _same(one, you["lead"])]
        tool = {"skulls": "candle", "coffin": "crowbar", "potion": "pumpkin"}[flag["kind"]]
        if tool in held and held[you["hand"]] != tool:
            return f"slot {held.index(tool) + 1}"
        if tool == "candle" and "light" in commands:
            return "light"
    return "go on"


def _same(one, other):
    return (one["x"], one["y"]) == (other["x"], other["y"])


def _shed(you):
    spare = next(at for at, slot in enumerate(you["slots"]) if slot["kind"] != "pumpkin")
    return "drop" if spare == you["hand"] else f"slot {spare + 1}"


@pytest.mark.parametrize("seed", [0, 1])
def test_a_survivor_does_all_three_tasks_in_words(seed):
    text, _, info = begin(seed, config={"survivors": 1}, opponents="idle")
    while "score" not in info:
        said, *_, info = text.step(next_command(text.unwrapped.describe(0), info["commands"]))
        assert not info["invalid_command"], said
    assert info["won"] == 1
    assert "The survivors won." in said


def test_a_doctor_hunts_in_words():
    text, _, info = begin(0, config={"survivors": 1}, role="doctor", opponents="idle")
    while "score" not in info:
        lead = text.unwrapped.describe(1)["you"]["lead"]
        close = lead["kind"] == "prey" and lead["steps"] <= 1 and "strike" in info["commands"]
        *_, info = text.step("strike" if close else "run on")
    assert info["won"] == 1


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("go nroth", "Did you mean 'north'?"),
        ("go to 99 3", "X should be a whole number from 1 to 52"),
        ("take pumpkin", "No pumpkin is within your reach."),
        ("use", "No task of yours"),
        ("light", "needs a candle or a lantern"),
        ("drop", "Your hand is empty."),
        ("strike", "There is no command 'strike'"),
    ],
)
def test_a_refusal_says_why(command, reply):
    assert reply in begin(0)[0].step(command)[0]


def test_take_gets_the_item_named_when_another_lies_in_line():
    scene, (text, *_) = Scene(), begin(0)
    scene.put(0, 20, 12)
    scene.lay("candle", 20.5, 12)
    scene.lay("pumpkin", 21.2, 12.2)
    text.unwrapped.set_state(scene.match.get_state())
    text.step("take pumpkin")
    assert text.unwrapped.describe(0)["you"]["slots"][0]["kind"] == "pumpkin"


def test_a_direction_may_be_spelt_in_any_usual_way():
    ends = set()
    for command in ("go north east", "go north-east", "walk northeast", "go NE"):
        text, *_ = begin(0)
        assert not text.step(command)[-1]["invalid_command"]
        ends.add(text.unwrapped.state_hash())
    assert len(ends) == 1
