"""What every game promises through `TextEnv`."""

import copy
import pickle
import random
import warnings

import gymnasium
import pytest
from games import make, play
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st

from playfield import InputError, TextEnv
from playfield.envs.text.reading import split_words


def begun(entry):
    text = TextEnv(make(entry), max_refusals=None)
    text.reset(seed=1)
    return text


def moments(entry, seed=2):
    """Text envs on copies of one game, at steps spread over it."""
    env, text = make(entry), TextEnv(make(entry))
    env.reset(seed=seed)
    text.reset(seed=seed)
    states = [env.get_state()]
    states += [env.get_state() for _ in play(env, "mixed", 600)][:-1]
    for state in states[:: 1 + len(states) // 15]:
        text.unwrapped.set_state(state)
        yield text, state


def test_every_listed_command_is_shown_and_legal(entry):
    for text, state in moments(entry):
        shown, *_, info = text.step("look")
        assert info["commands"]
        for command in info["commands"]:
            assert command in shown
            text.unwrapped.set_state(state)
            reply, *_, after = text.step(command)
            assert not after["invalid_command"], (command, reply)
            assert text.unwrapped.match.history, command
            assert not text.unwrapped.match.illegal[text.unwrapped.seat], command


def test_a_game_in_text_is_the_game_in_actions(entry):
    text, plain, chooser = TextEnv(make(entry)), make(entry), random.Random(0)
    view, info = text.reset(seed=4)
    earned = 0.0
    for _ in range(150):
        view, reward, terminated, truncated, info = text.step(chooser.choice(info["commands"]))
        assert view in text.observation_space
        earned += reward
        if terminated or truncated:
            break
    plain.reset(seed=4)
    heads = len(plain.match.setup.plan.choices)
    for _, actions in text.unwrapped.match.history:
        own = memoryview(actions).cast("q")[plain.seat * heads :][:heads].tolist()
        earned -= plain.step(own if heads > 1 else own[0])[1]
    assert plain.state_hash() == text.unwrapped.state_hash()
    assert earned == pytest.approx(0, abs=1e-6)
    assert info["invalid_commands"] == 0


def test_an_ended_game_still_answers(entry):
    text = begun(entry)
    *_, (*_, terminated, truncated, last) = play(text.unwrapped, "random")
    reply, reward, *flags, info = text.step("1")
    assert reply.startswith("The game is over.")
    assert (reward, flags, info["commands"]) == (0, [terminated, truncated], ())
    assert info["score"] == last["score"]


def test_unreadable_commands_get_a_reply_and_are_counted(entry):
    text = begun(entry)
    before, view = text.unwrapped.state_hash(), text.step("look")[0]
    nonsense = ["xyzzy", "", " \n", "9999", "0", "-1", "²³", "x" * 10**6, "\0\ud800", None, 3, b"1"]
    for count, command in enumerate(nonsense, 1):
        reply, reward, terminated, truncated, info = text.step(command)
        assert reply.endswith(view)
        assert reply.removesuffix(view).strip()
        assert (reward, terminated, truncated) == (0, False, False)
        assert (info["invalid_command"], info["invalid_commands"]) == (True, count)
    for command in ("help", "RULES", "look"):
        assert not text.step(command)[-1]["invalid_command"]
    assert text.unwrapped.state_hash() == before
    assert text.reset(seed=0)[1]["invalid_commands"] == 0


def test_case_punctuation_and_numbers_give_the_same_move(entry):
    text = begun(entry)
    state, first = text.unwrapped.get_state(), text.step("look")[-1]["commands"][0]
    ends = set()
    for command in (first, f"  {first.upper()}.\n", f"Action: `{first}`", "1", f"1. {first}"):
        text.unwrapped.set_state(state)
        assert not text.step(command)[-1]["invalid_command"]
        ends.add(text.unwrapped.state_hash())
    assert len(ends) == 1


def test_jumbled_commands_never_raise_or_waste_a_move(entry):
    text, states = TextEnv(make(entry), max_refusals=None), []
    commands = set()
    for there, state in moments(entry):
        states.append(state)
        commands.update(there.step("look")[-1]["commands"])
    known = sorted({word for command in commands for word in split_words(command)})
    word = st.sampled_from(known) | st.integers(-2, 20).map(str) | st.text(max_size=3)

    @settings(max_examples=200)
    @given(
        st.sampled_from(states),
        st.sampled_from(sorted(commands)),
        word,
        st.integers(0, 7),
        st.integers(0, 2),
    )
    def check(state, command, extra, place, replaced):
        words = command.split()
        words[place : place + replaced] = [extra]
        text.unwrapped.set_state(state)
        info = text.step(" ".join(words))[-1]
        match = text.unwrapped.match
        if info["invalid_command"]:
            assert text.unwrapped.get_state() == state
        elif match.history:
            assert not match.illegal[text.unwrapped.seat]

    check()


def test_rules_are_short(entry):
    assert 100 < len(TextEnv(make(entry)).rules) < 4000


def test_copies_go_on_alone(entry):
    text = begun(entry)
    text.step("1")
    for twin in (copy.deepcopy(text), pickle.loads(pickle.dumps(text))):
        view = text.step("look")[0]
        assert twin.step("look")[0] == view
        twin.step("1")
        assert text.step("look")[0] == view


def test_gymnasium_checker_accepts_it(entry):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", message=".*different from the unwrapped version")
        check_env(TextEnv(gymnasium.make(entry.env_id)), skip_render_check=True)


def test_other_envs_are_refused():
    with pytest.raises(InputError, match="needs a Playfield env"):
        TextEnv(gymnasium.make("CartPole-v1"))
