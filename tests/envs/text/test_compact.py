"""Compact views lose nothing, text honours `hints=False`, and a wait stops when it should."""

import copy
import re
import types

import gymnasium
import pytest
from games import SHIPPED, make, play

from playfield import TextEnv, TextSeat
from playfield.core.registry import find_entry
from playfield.envs.text.situation import Command, Situation

WITH_COMPACT = [entry for entry in SHIPPED if entry.name != "treasure-dungeon"]

# What the full view shows and the compact one leaves to the config's numbers, which are in the
# rules or the briefing; or what the game works out from another fact that is shown.
FOLLOWS_FROM_ANOTHER = {
    "gem-defense": r"towers\.upgrade\.price",
    "squad-defense": r"standing|characters\.ability\.text|characters\.unit\.(moves|sites)",
    "survival": r"(consumables|log)\.(health|power|poison)|heroes\.initial|sight|over",
    "plague-doctor": r"seat|village\.(survivors|tile)",
}


def moments(entry, count, **options):
    env = make(entry, **options)
    env.reset(seed=1)
    states = [env.get_state() for _ in play(env, "scripted")][:-1]
    for state in states[len(states) // (2 * count) :: 1 + len(states) // count]:
        env.set_state(state)
        yield env


def changes(node, path=""):
    """Changes each number, flag and name in `node` in turn. Yields its path while it is changed."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        old, place = node[key], path if isinstance(key, int) else f"{path}.{key}"
        if isinstance(old, dict | list):
            yield from changes(old, place)
        elif old is not None:
            if isinstance(old, str):
                node[key] = old[::-1] if place.endswith(("map", "rows")) else f"z{old}"
            else:
                node[key] = not old if isinstance(old, bool) else old + 1
            yield place.lstrip(".")
            node[key] = old


@pytest.mark.parametrize("entry", WITH_COMPACT, ids=lambda entry: entry.name)
def test_whatever_changes_the_full_view_changes_the_compact_one(entry):
    words, checked, lost = entry.rules_module("words"), set(), set()
    for env in moments(entry, 3):
        now, brief = Situation(env.match, env.seat), Situation(env.match, env.seat, compact=True)
        now.view = brief.view = copy.deepcopy(now.view)

        def full(now=now):
            vars(now).pop("picture", None)
            return words.narrate(now), [command[:2] for command in words.commands(now)]

        def short(now=brief):
            listed = [command._replace(meaning="") for command in words.commands(now)]
            return words.briefing(now), words.narrate(now), listed

        was_full, was_short = full(), short()
        for path in changes(now.view):
            try:
                shows, tells = full() != was_full, short() != was_short
            except (LookupError, StopIteration, TypeError):  # no game has such a view
                continue
            if shows:
                checked.add(path)
                lost |= set() if tells else {path}
    assert len(checked) > 15
    assert {it for it in lost if not re.fullmatch(FOLLOWS_FROM_ANOTHER[entry.name], it)} == set()


@pytest.mark.parametrize("entry", WITH_COMPACT, ids=lambda entry: entry.name)
def test_a_compact_view_is_under_half_as_long_and_its_briefing_never_changes(entry):
    briefings, full, short = set(), 0, 0
    for env in moments(entry, 8):
        seat = TextSeat(env, compact=True)
        briefings.add(seat.briefing)
        full, short = full + len(TextSeat(env).observe()), short + len(seat.observe())
        assert all(seat.read(command) for command in seat.commands)
    assert len(briefings) == 1
    assert short < full / 2


def test_the_briefing_opens_an_episode_and_has_each_price_of_an_upgrade():
    text = TextEnv(gymnasium.make("playfield/GemDefense-v0"), compact=True)
    view, _ = text.reset(seed=0)
    assert view.startswith(text.briefing)
    assert "gem 20 (range 2.3; upgrades 65, 115, 180)" in view
    assert text.briefing not in text.step("wait")[0]
    assert text.step("map")[-1]["reply"] == text.briefing


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize(
    ("game", "hints", "commands"),
    [
        ("gem-defense", ["Route"], []),
        ("squad-defense", ["Route"], []),
        ("treasure-dungeon", ["[@]", "visited", "Further", "exit is", "%", "room N"], ["room 1"]),
        (
            "plague-doctor",
            ["Lead", "lead", "go on", "shortest", "not yet seen"],
            ["go on", "run on"],
        ),
    ],
)
def test_without_hints_nothing_is_worked_out(game, hints, commands, compact):
    told = {}
    for hinted in (True, False):
        told[hinted] = ""
        for env in moments(find_entry(game), 10, hints=hinted):
            seat = TextSeat(env, compact=compact)
            told[hinted] += seat.briefing + seat.observe()
            assert hinted or not any(map(seat.read, commands))
    assert [hint for hint in hints if hint not in told[True]] == []
    assert [hint for hint in hints if hint in told[False]] == []


def waited(name, *commands, **options):
    """The view before the last step of the last command, and the view after it."""
    env = gymnasium.make(f"playfield/{name}-v0", **options).unwrapped
    env.reset(seed=2)
    seat = TextSeat(env, compact=True)
    for command in commands:
        actions = seat.read(command(seat) if callable(command) else command)
        assert actions, seat.reply
        for action in actions:
            before = env.describe()
            env.step(action)
    return before, env.describe()


def test_a_wait_stops_at_the_first_step_in_which_something_happens():
    before, after = waited("GemDefense", "wait until event")
    assert (before["waves"]["begun"], after["waves"]["begun"]) == (0, 1)
    before, after = waited("GemDefense", "wait until mana 35")
    assert before["mana"] < 35 <= after["mana"]
    quiet = {"pacing": {"between_waves": 100}}
    before, after = waited("GemDefense", *["wait until something happens"] * 3, config=quiet)
    assert (before["lives"], after["lives"]) == (20, 19)


def test_an_order_can_end_in_a_wait_which_stops_for_an_ability():
    def place(seat):
        placing = next(command for command in seat.commands if command.startswith("place"))
        return f"{placing} then wait until event"

    views = waited("SquadDefense", place, config={"pacing": {"first_wave": 100}})
    units = [next(one["unit"] for one in view["characters"] if one["unit"]) for view in views]
    assert [unit["can_use"] for unit in units] == [False, True]


def test_seconds_are_seconds_whatever_the_length_of_a_step():
    assert waited("GemDefense", "wait 4 seconds", config={"ticks_per_step": 10})[1]["tick"] == 20


def test_a_game_may_keep_its_compact_views_in_a_module_of_their_own(monkeypatch):
    module = types.SimpleNamespace(
        briefing=lambda now: "A cave.",
        narrate=lambda now: f"Room {now.view['tick']}",
        commands=lambda now: [Command("go west", "a glint")],
    )
    entry = find_entry("treasure-dungeon")
    found = type(entry).rules_module
    monkeypatch.setattr(
        type(entry),
        "rules_module",
        lambda it, name: module if name == "compact" else found(it, name),
    )
    view, _ = TextEnv(gymnasium.make(entry.env_id), compact=True).reset(seed=1)
    assert view == "A cave.\n\nRoom 0\nCommands: 1 go west (a glint)"


@pytest.mark.parametrize("game", ["gem-defense", "squad-defense"])
def test_changing_a_view_changes_no_later_one(game):
    """These games make the parts that never change only once."""
    for env in moments(find_entry(game), 2):
        expected = copy.deepcopy(env.describe())
        for path in changes(env.describe()):
            assert env.describe() == expected, path
