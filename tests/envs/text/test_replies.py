"""Whole replies, as language models write them: the move that was meant, or a refusal."""

from functools import cache

import gymnasium
import pytest
from games import SHIPPED, make, play
from hypothesis import given, settings
from hypothesis import strategies as st

from playfield import TextSeat


def begun(name, seed=1, **options):
    env = gymnasium.make(f"playfield/{name}-v0", **options).unwrapped
    env.reset(seed=seed)
    return env


@cache
def dungeon():
    """The menu is `1. go north`, `2. go west` (room 4, a glint), and more."""
    return TextSeat(begun("TreasureDungeon", preset="torch"), max_refusals=None)


@cache
def gems():
    """A gem tower stands at 4 5, and slot 0 has a gem."""
    env = begun("GemDefense", config={"gold": 999})
    text = TextSeat(env, max_refusals=None)
    for command in ("build gem 4 5", "buy red"):
        for action in text.read(command):
            env.step(action)
    return text


MEANS_WEST = [
    "2. go west - room 4: a glint",
    "Thought: it seems safe.\nAction: go west",
    "Thought: north growls. Action: go west",
    "<think>north or west?</think> go west",
    "go north, surely.</think>\n\ngo west",
    "<think>Action: go north</think><answer>go west</answer>",
    "<answer>\ngo west\n</answer>",
    r"\boxed{go west}",
    r"So the answer is $\boxed{\text{go west}}$.",
    r"\boxed{2}",
    "I choose command 2.",
    "I'll pick option #2, because of the glint.",
    "Option 2",
    "**Final Answer:** `go west`",
    "Action: go north\nWait, that one growls.\nFinal answer: go west",
    "Action:\n```\ngo west\n```",
    "```text\ngo west\n```",
    "Action: go west\nReason: to go north would start a fight.",
    '{"thought": "go north is risky", "action": "go west"}',
    '```json\n{\n  "command": 2\n}\n```',
    "I will go west to open the chest.",
    "Let's go west, since a glint means a chest.",
    "I will not go north. I’ll go west.",
    "I should go north, but it growls. I will go west instead.",
    "First I'll go west. Then I will go north.",
    "The best move is to go west.",
    "Go west. The glint is a chest.",
    "go west\n\nRoom 4 has a glint.",
    "Room 4 has a glint.\nNorth has a growl.\nwest",
    "Options:\n1. go north - a growl\n2. go west - a glint\n\nI choose 2.",
    "- go north: a fight\n- go west: a chest\n\ngo west",
    "A chest is free.\n\n2. go west - room 4: a glint",
    "Sure! Here is my command: go west",
    "~~go north~~ go west",
    "Right. Chests come first.\r\ngo west<|im_end|>",
    "go west rather than north",
    "go west (room 4)",
    "and so on " * 5000 + "<answer>go west</answer>",
    "I'd go west to room 4.",
    "Action: go west\nNorth has a growl, so this is safer.",
    "Action: go west\n\nThis avoids the growl to the north.",
    "Action: go west\nI will not go north yet.",
    "Action: go west\nIf the chest is empty, I can go south.",
    "Action: go west\nThen I can go back.",
    "Action: go west\nLet me know what happens!",
    "Action: go west\nThis should make it easier to win.",
    "Sorry, I meant to say more. My mistake.\nAction: go west",
    "I will go north. Sorry, I meant west.\nAction: go west",
    "Wait, let me think. Right. The glint is a chest.\n\nAction: go west",
    '{"action": "go west", "reason": "go north is risky", "confidence": 0.9}',
    '{"action": 2}',
    '{"action": ["go west"]}',
    "2, because of the glint",
    "Action: 2 (the glint)",
    "North is not safe, so I will head west.",
    "I think the best option is to go west.",
    "I could go north, or leave the rest for later. " * 2000 + "\ngo west",
]


@pytest.mark.parametrize("reply", MEANS_WEST, ids=lambda reply: reply[:50])
def test_a_reply_gives_the_move_that_it_means(reply):
    text = dungeon()
    west = text.read("go west")
    assert (text.read(reply), text.reply) == (west, "")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("go north\ngo west", "more than one command: `go north` and `go west`"),
        ("Go north. Go west.", "more than one command"),
        ("1. go north\n2. go west", "more than one command"),
        ("Action: go north\nAction: go west", "more than one command"),
        ("Action: go north\ngo west", "more than one command"),
        ("<answer>go north</answer> <answer>2</answer>", "more than one command"),
        ("I will go north. I will go west.", "more than one command"),
        ("Action: go north\nNo, that is a growl.", "may take it back"),
        ("I will go north. Actually, that growls.", "may take it back"),
        ("1. go west", "Command 1 is `go north`, not `go west`"),
        ("go north or west", "one step at a time"),
        ("go north, then go west", "one step at a time"),
        ("go north - no, west", "one step at a time"),
        ("go north (or west)", "one step at a time"),
        ("go north\nor\ngo west", "more than one command"),
        ("I choose 1 or 2.", "No command is clear"),
        ("Do not go north.", "No command is clear"),
        ("I don't think I should go north.", "No command is clear"),
        ("If it were safe, I will go north.", "No command is clear"),
        ("Should I go north? It growls.", "No command is clear"),
        ("I should go north. It growls, so it is a poor idea.", "No command is clear"),
        ("It is a mistake to say I will go north.", "No command is clear"),
        ("go north to room 4", "one step at a time"),
        ("I will go north a " * 5000, "No command is clear"),
        ("Never do this:\ngo north", "No command is clear"),
        ("Room 4: a glint. That is all that I know.", "No command is clear"),
        ("How many doors are there? 2.", "No command is clear"),
        ("1. There is a glint.\n2.", "No command is clear"),
        ("Previous action: go north", "No command is clear"),
        ("<think>I will go north", "no command after it"),
        ("Action: go northeast", "There is no door to the northeast."),
        ("I will go northeast because it is new.", "There is no door to the northeast."),
        ("Action: dance\n", "There is no command 'dance'."),
    ],
    ids=lambda text: text[:40],
)
def test_a_doubtful_reply_is_refused_with_the_reason(reply, reason):
    text = dungeon()
    assert text.read(reply) == []
    assert reason in text.reply


CORRECTIONS = [
    "Sorry, I meant {}.",
    "Oops, {}!",
    "I mean {}",
    "Correction: {}",
    "Make that {}.",
    "That should be {}.",
    "That should have been {}.",
    "On reflection, {} is better.",
    "No wait, {}.",
    "Nope. {}.",
    "Or rather {}.",
    "Better yet, {}.",
    "Maybe {} is wiser.",
    "I'd rather {}.",
    "I prefer to {}.",
    "{} would be better.",
    "Edit: {}",
    "*{}",
    "(I was wrong: {})",
    "Ignore that and {}.",
    "Please change it to {}.",
    "Scratch that: {}.",
    "Perdón, {}.",
    "Thinking about it more, the safe play here is really {}.",
    "Because it is risky, {}.",
    "Then again, {}.",
    "After all, {}.",
    "Make it 3.",
    "Let's do 3.",
    "Blue is better.",
    "Just kidding.",
    "Sorry, that was a typo.",
    "That is wrong.",
    "Cancel that.",
    "I take that back.",
    "Hold on, let me check again.",
    "Do not {first}.",
    "I can't {first}.",
]


@cache
def heroes():
    return TextSeat(begun("Survival"), max_refusals=None)


@pytest.mark.parametrize("correction", CORRECTIONS)
def test_a_command_that_is_corrected_is_never_played(correction):
    for text, first, second in (
        (dungeon(), "go west", "go south"),
        (heroes(), "up", "down"),
        (gems(), "buy red", "build gem 5 6"),
    ):
        meant = text.read(second)
        for frame in ("Action: {}\n", "Action: {}. ", "{}\n\n", "I will {}. ", "Action: {} - "):
            reply = frame.format(first) + correction.format(second, first=first)
            assert text.read(reply) in ([], meant), reply


@pytest.mark.parametrize(
    "reply",
    [
        "Right now I need food",
        "Right now, my health is low.",
        "Action: right now I need food",
        "Right, so my health is low.",
        "Right - the zone is closing.",
        "Right, food comes first",
        "Right.\nI need food.",
        "Okay, right. Food.",
        "My health is low. Right.",
        "Right as I expected",
        "Down to my last bit of health",
        "Up to now nothing has happened.",
        "Left to myself, I would rest.",
        "Wait, let me think.",
        "Wait, what?",
        "Wait a second, let me think.",
        "Wait a second. Gold is low.",
        "Wait... gold is low",
        "Wait...",
        "Wait?",
        "Wait a second!",
        "Wait 2 seconds, I need to think",
        "Down since last turn: 5 health",
        "Room 4, a dusty cell.",
        "Go north, for example, is a command.",
        "Wait! Hmm.",
        "Wait — gold is low.",
        "Wait, maybe something is better",
        "Action: Wait, let me think.",
        "I will wait for your instructions.",
        "Boost, as the rules say, costs mana.",
        "Back to the question.",
        "go north?",
        "Action: up?",
        "Last turn:\ngo north",
        "For example:\nup",
        "2 to spare",
        '{"action": -1}',
        '{"action": "-1"}',
        '{"action": 1.5}',
        '{"action": 1e3}',
        '{"action": [1, 2]}',
        '{"action": null}',
        '{"action": "wait", "count": 10}',
        "{action: -1}",
        "Action: −1",
        "Action: `-2`",
        "Action: .1",
        "**-1**",
        "Option -1",
        "I choose -2.",
        r"\boxed{ -1 }",
    ],
)
def test_what_only_looks_like_a_command_is_refused(reply):
    assert [text.read(reply) for text in (heroes(), gems(), dungeon())] == [[]] * 3


@pytest.mark.parametrize(
    "reply",
    [
        "Right.",
        "Right, because the food is there.",
        "Action: Right, toward the food.",
        "Right now I need food, so I will go right.",
        "Wait, let me think. Food is near.\nright",
        "Action: right\nThe rice is 2 up and 1 left of the rival.",
        "I will move right to get the rice.",
    ],
)
def test_a_common_word_is_a_command_where_it_is_given_as_one(reply):
    assert heroes().read(reply) == heroes().read("right"), heroes().reply


def test_an_unknown_word_gets_the_commands_that_are_legal_now():
    text = dungeon()
    text.read("dance")
    assert text.reply.startswith("There is no command 'dance'. The commands now are: go north, go")
    assert "northeast" not in text.reply


def test_a_sentence_that_starts_like_a_command_is_none():
    env = begun("TreasureDungeon", preset="torch")
    text, sentences = (
        TextSeat(env, max_refusals=None),
        {"leave": ["Leave the chest alone.", "Exit is 3 steps away"]},
    )
    sentences["strike"] = ["strike or prepare", "Attack is too risky", "prepare nothing"]
    for _ in play(env, "scripted"):
        for verb in set(sentences) & set(text.commands):
            assert [text.read(sentence) for sentence in sentences[verb]] == [[]] * len(
                sentences.pop(verb)
            )
            assert text.read(f"{verb} the {'monster' if verb == 'strike' else 'dungeon'}!")
    assert not sentences


@pytest.mark.parametrize(
    ("reply", "plain"),
    [
        ("build gem at y=6, x=5", "build gem 5 6"),
        ("build gem at row 6, column 5", "build gem 5 6"),
        ("build a gem tower at x: 5 and y: 6", "build gem 5 6"),
        ("build gem (x, y) = (5, 6)", "build gem 5 6"),
        ("build mortar at y=6 x=5 at x=4 y=6", "build mortar 5 6 at 4 6"),
        ("socket 4 5 with gem 0", "socket 0 in 4 5"),
        ("socket tower 4 5 slot 0", "socket 0 in 4 5"),
        ("I will build gem (5, 6) because the route bends there.", "build gem 5 6"),
        ("Wait, I have gold. I will buy blue.", "buy blue"),
        ("1. build gem 5 6", "build gem 5 6"),
        ("I'll wait for 10 seconds.", "wait 10"),
        ("wait - let 1 s pass", "wait"),
        ("build gem (y, x) = (6, 5)", None),
        ("build gem y=6 5", None),
        ("build gem x=5 x=6", None),
        ("build mortar at 4 6 from 5 6", None),
        ("build gem 5 6\nbuy red", None),
        ("sell 9 9\nbuy red", None),
        ("buy red and buy blue", None),
        ("buy red, blue", None),
        ("I will wait for 100 seconds.", None),
        ("wait (100)", None),
        ("Wait. That cannot be right.", None),
        ("build gem X Y - 20 gold, range 2.3. For example: build gem 5 6", None),
    ],
)
def test_an_order_keeps_each_number_in_its_place(reply, plain):
    text = gems()
    expected = text.read(plain) if plain else []
    assert bool(expected) == bool(plain)
    assert text.read(reply) == expected, text.reply


def test_labelled_cells_and_facings_hold_in_the_other_games():
    plague = TextSeat(begun("PlagueDoctor"))
    assert str(plague.read("go to y=12, x=30")) == str(plague.read("go to 30 12")) != "[]"
    env = begun("SquadDefense", seed=2, config={"currency": {"start": 99}})
    squad = TextSeat(env, max_refusals=None)
    placing = next(command for command in squad.commands if command.startswith("place"))
    _, name, x, y, _ = placing.split()
    clicks = squad.read(placing)
    assert squad.read(f"place {name} facing left at y={y}, x={x}") == clicks
    for action in clicks:
        env.step(action)
    moves = {way: squad.read(f"move {name} {way} up") for way in ("left", "right", "down")}
    way = next(way for way in moves if moves[way])
    assert squad.read(f"move {name} facing up, {way}") == moves[way]
    assert squad.read(f"move {name} facing {way}") == []


@cache
def seats():
    """Seats at moments all through each game, with each kind of view."""
    found = []
    for entry in SHIPPED:
        env = make(entry)
        env.reset(seed=2)
        states = [env.get_state() for _ in play(env, "mixed", 200)][:-1]
        for index, state in enumerate(states[:: 1 + len(states) // 6]):
            there = make(entry)
            there.set_state(state)
            found.append(TextSeat(there, compact=index % 2 == 1, max_refusals=None))
    return found


FRAMES = [
    "{}",
    "Action: {}",
    "**Command:** `{}`",
    "Final answer: {}.",
    "<answer>{}</answer>",
    "\\boxed{{{}}}",
    '{{"action": "{}"}}',
    "```\n{}\n```",
    "I choose {}.",
    "I will {} because it is best.",
]
THOUGHTS = [
    "<think>Action: {}</think>",
    "I could {}, and that has its risks.",
    "Should I {}?",
    "If I {}, it may cost me.",
    "I will not {}.",
    "- {}: a poor choice",
    "Last turn I chose to {}.",
    "Let me think about the position.",
]
PAIRS = [
    "{}\n{}",
    "{} or {}",
    "Either {} or {}.",
    "Action: {}\nAction: {}",
    "I will {}. I will {}.",
    "<answer>{}</answer><answer>{}</answer>",
    "- {}\n- {}",
    "{}; {}",
]


def actions_of(text, reply):
    return str(text.read(reply))


@settings(max_examples=200)
@given(st.data(), st.sampled_from(FRAMES), st.lists(st.sampled_from(THOUGHTS), max_size=4))
def test_any_command_is_found_after_any_reasoning(data, frame, thoughts):
    text = data.draw(st.sampled_from(seats()))
    commands = st.sampled_from(text.commands)
    meant = data.draw(commands)
    reply = "\n".join([*(it.format(data.draw(commands)) for it in thoughts), frame.format(meant)])
    assert actions_of(text, meant) == actions_of(text, reply) != "[]", (reply, text.reply)


@settings(max_examples=150)
@given(st.data(), st.sampled_from(PAIRS))
def test_two_commands_are_refused(data, frame):
    text = data.draw(st.sampled_from(seats()))
    pair = [data.draw(st.sampled_from(text.commands)) for _ in range(2)]
    if actions_of(text, pair[0]) != actions_of(text, pair[1]):
        assert text.read(frame.format(*pair)) == [], frame.format(*pair)


def test_each_numbered_line_of_a_menu_is_its_command():
    for text in seats()[::2]:
        text.reply = ""
        lines = text.observe().partition("Commands:\n")[2].splitlines()
        for line, command in zip(lines, text.commands, strict=False):
            if line.strip()[0].isdecimal():
                assert actions_of(text, line) == actions_of(text, command) != "[]", line


@settings(max_examples=100)
@given(st.data(), st.lists(st.sampled_from([*FRAMES, *THOUGHTS, "</think>", "- "]) | st.text()))
def test_any_text_gets_a_move_that_it_names_or_a_reason(data, parts):
    text = data.draw(st.sampled_from(seats()))
    reply = " ".join(parts)
    assert text.read(reply) or text.reply or "look" in reply
