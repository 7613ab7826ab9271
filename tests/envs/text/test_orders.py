"""Typed orders in the tower defences come out as the clicks that they stand for."""

import gymnasium
import numpy as np
import pytest
from games import play

from playfield import TextSeat
from playfield.envs.gem_defense.state import Command as Gem

FACINGS = ("up", "left", "right", "down")


def gem_order(clicks, view):
    """Says a run of clicks in words, without the parser's help."""
    cells = [f"{(click - len(Gem)) % 16} {(click - len(Gem)) // 16}" for click in clicks[1:]]
    verb, _, what = Gem(clicks[0]).name.lower().partition("_")
    if verb != "bag":
        return f"{verb} {what} {' at '.join(cells)}"
    if clicks[1] < len(Gem):
        return f"combine {what} with {clicks[1] - Gem.BAG_0}"
    return f"socket {what} in {cells[0]}"


def squad_order(clicks, view):
    if clicks == [0]:
        return "wait"
    one = next(one for one in view["characters"] if one["action"] == clicks[0])
    offsets = [click - view["first_cell"] for click in clicks if click >= view["first_cell"]]
    cell = "".join(f"({offset % 12}, {offset // 12})" for offset in offsets)
    if clicks[1] in (2, 3):
        return f"{'ability' if clicks[1] == 2 else 'withdraw'} {one['key']} {cell}"
    verb = "move" if one["unit"] else "place"
    return f"{verb} {one['name']} to {cell} facing {FACINGS[clicks[2] - 4]}"


@pytest.mark.parametrize(
    ("name", "say", "verbs"),
    [
        (
            "GemDefense",
            gem_order,
            "wait build upgrade sell aim unsocket target buy combine socket fireball freeze boost",
        ),
        ("SquadDefense", squad_order, "wait place move withdraw ability"),
    ],
)
def test_every_order_of_real_play_can_be_typed(name, say, verbs):
    env, spare = (gymnasium.make(f"playfield/{name}-v0").unwrapped for _ in range(2))
    text, unmet = TextSeat(spare), set(verbs.split())
    for seed in range(20):
        env.reset(seed=seed)
        before, clicks = env.get_state(), []
        for action, *_, info in play(env, "random" if seed % 2 else "scripted", 250):
            clicks.append(action)
            if info["action_mask"][1]:
                continue  # the order is half made
            if 1 not in clicks and (clicks != [0] or "wait" in unmet):
                spare.set_state(before)
                command = say(clicks, spare.describe(0))
                assert text.read(command) == clicks, (command, text.reply)
                unmet.discard(command.split()[0])
            before, clicks = env.get_state(), []
        if not unmet:
            break
    assert not unmet


def seat_of(name, **options):
    env = gymnasium.make(f"playfield/{name}-v0", **options).unwrapped
    env.reset(seed=2)
    return env, TextSeat(env)


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("buld gem 1 1", "Did you mean 'build'?"),
        ("build morter 1 1 at 2 2", "Did you mean 'mortar'?"),
        ("build gem 1", "Say it like this: build gem X Y"),
        ("build gem 99 1", "X should be a whole number from 0 to 15, not '99'."),
        ("build gem 1.5 1", "not '1.5'"),
        ("build line 1 1 at 2 2", "That tower costs 45 gold, and you have 25."),
        ("build gem {base}", "You cannot build at {base}. These would do: y="),
        ("socket 0 in 1 1", "Slot 0 is empty."),
        ("buy red", "too little gold"),
        ("cast boost", "That takes 40 mana, and you have 30."),
        ("wait 61", "from 1 to 60"),
        ("cancel", "There is no order to cancel."),
    ],
)
def test_a_refusal_gives_the_reason(command, reply):
    costs = {"towers": {"line": {"price": [45] * 4}}, "spells": {"mana": 30, "boost": {"mana": 40}}}
    env, text = seat_of("GemDefense", config={"gold": 25, **costs})
    base = "{} {}".format(*env.describe()["base"])
    assert text.read(command.format(base=base)) == []
    assert reply.format(base=base) in text.reply


def test_a_character_moves_by_direction_and_keeps_its_facing():
    env, text = seat_of("SquadDefense", config={"currency": {"start": 99}})
    placing = next(command for command in text.commands if command.startswith("place"))
    key = placing.split()[1]

    def unit_after(command):
        for action in text.read(command):
            env.step(action)
        return next(one["unit"] for one in env.describe()["characters"] if one["key"] == key)

    unit = unit_after(placing)
    step = tuple(np.subtract(unit["moves"][0], (unit["x"], unit["y"])))
    way = {(0, -1): "up", (-1, 0): "left", (1, 0): "right", (0, 1): "down"}[step]
    moved = unit_after(f"move {key} {way}")
    assert ([moved["x"], moved["y"]], moved["facing"]) == (unit["moves"][0], "left")
    assert text.read(placing) == []
    assert text.reply.endswith("is already on the board.")
