import contextlib
import itertools

import games
import gymnasium
import pettingzoo
import pygame
import pytest
from games import COIN_RUN, make
from hands import FRAME, Hands, each_frame, post

import playfield
from playfield.render.sound import speaker
from playfield.render.stage.screen import WindowClosed

LEVEL = {"cells": [1, 2, 8]}
WINNING_KEYS = [pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_DOWN]


@pytest.fixture
def hands():
    return Hands(make(COIN_RUN, level=LEVEL, render_mode="human"))


def test_a_person_plays_to_the_result(hands):
    seen = []

    def script():
        yield from hands.wait()
        assert "Pick up every coin" in hands.read()
        yield from hands.press(pygame.K_RETURN)
        yield from hands.wait(2)
        assert "Pick up every coin" not in hands.read()
        assert hands.env.match.steps == 0, "a game of turns waits for a key"
        for key in WINNING_KEYS:
            yield from hands.press(key)
        while True:
            seen.append(hands.read())
            yield

    assert hands.play(script())["score"] == 1
    assert "Every coin" in seen[-1]


def test_keys_pressed_within_one_frame_all_count(hands):
    def script():
        for key in WINNING_KEYS:
            post(pygame.KEYDOWN, key=key)
        yield from hands.wait(10)

    assert hands.play(script())["score"] == 1


def test_closing_over_the_result_keeps_the_score_and_ends_the_next_game():
    env = make(COIN_RUN, level={"cells": [1]}, render_mode="human")
    player = playfield.make_agent("human", env)
    with each_frame(Hands(env).press(pygame.K_RIGHT)):
        observation, _ = env.reset(seed=0)
        assert env.step(player(observation))[-1]["score"] == 1
        with pytest.raises(WindowClosed):
            env.reset()


def test_closing_the_window_ends_a_script_quietly(run_python):
    code = """
import games, gymnasium, playfield
env = gymnasium.make("example/CoinRun-v0", render_mode="human")
player = playfield.make_agent("human", env)
observation, _ = env.reset()
import pygame
pygame.event.post(pygame.event.Event(pygame.QUIT))
env.step(player(observation))
print("still running")
"""
    done = run_python(code)
    assert (done.stdout, "Traceback" in done.stderr) == ("", False)


def test_the_same_agent_plays_on_after_the_env_was_closed(hands):
    env, player = hands.env, playfield.make_agent("human", hands.env)
    env.reset(seed=0)
    for cell in (1, 2):
        with each_frame(hands.press(pygame.K_RIGHT)):
            action = player(None)
        env.step(action)
        assert env.describe()["runner"] == cell
        env.close()


def test_volume_keys_stop_at_the_ends(hands, monkeypatch):
    monkeypatch.setattr(speaker, "volume", 1)

    def script():
        for key, volume in [(pygame.K_MINUS, 0), (pygame.K_MINUS, 0), (pygame.K_EQUALS, 1)]:
            yield from hands.press(key)
            assert speaker.volume == volume

    hands.play(script())


@pytest.mark.parametrize("mode", [None, "rgb_array"])
def test_a_person_needs_a_window(mode):
    with pytest.raises(playfield.InputError, match='render_mode="human"'):
        playfield.make_agent("human", make(COIN_RUN, render_mode=mode))


def test_a_bot_is_paced_for_an_onlooker():
    env, frames = make(COIN_RUN, render_mode="human"), []
    with each_frame(frames.append(n) for n in range(1000)):
        env.reset(seed=0)
        list(games.play(env, "scripted", 4))
    env.close()
    assert len(frames) * FRAME >= 4 / 8  # eight turns a second


def test_a_pettingzoo_seat_sees_only_its_own_view():
    env = pettingzoo.make("parallel", "playfield/PlagueDoctor-v0", render_mode="human")
    with pytest.raises(playfield.InputError, match="say which"):
        playfield.make_agent("human", env)
    players = {
        seat: playfield.make_agent("human" if seat == "survivor_1" else "random", env, seat=seat)
        for seat in env.possible_agents
    }
    hands = Hands(env)
    with each_frame(itertools.chain(hands.press(pygame.K_RETURN), hands.wait(5))):
        observations, _ = env.reset(seed=0)
        for _ in range(3):
            actions = {seat: players[seat](observations[seat]) for seat in env.agents}
            assert env.action_space("survivor_1").contains(actions["survivor_1"])
            observations, *_ = env.step(actions)
            assert hands.scene.view == hands.env.describe("survivor_1") != hands.env.describe()
    env.close()


def test_an_agent_that_takes_the_env_over_gets_steps_of_the_usual_length():
    env = gymnasium.make("playfield/GemDefense-v0", render_mode="human")
    hands, match = Hands(env), env.unwrapped.match

    def script():
        yield from hands.press(pygame.K_RETURN)
        yield from hands.click("Start")
        yield from hands.wait(60)

    with each_frame(script()), contextlib.closing(env):
        player = playfield.make_agent("human", env)
        env.step(player(env.reset(seed=0)[0]))
        env.step(0)
    assert [ticks for ticks, _ in match.history] == [1, match.setup.plan.ticks] != [1, 1]
