"""`make_agent`, the weights that it loads, and evaluation."""

import copy
import dataclasses
import pickle

import games
import gymnasium
import numpy as np
import pettingzoo
import pytest
import torch
from trained import train

import playfield
from playfield.agents.evaluate.playing import play_episodes, summarise
from playfield.agents.lookup import WEIGHTS, lineup_for, load_policy
from playfield.agents.networks.tensor_files import read_tensors, write_tensors
from playfield.core.registry import GAMES, load_game
from playfield.core.setup import Setup

SURVIVAL = GAMES["survival"]


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    return train("coin-run", tmp_path_factory.mktemp("runner"))


@pytest.fixture(scope="module")
def hero(tmp_path_factory):
    return train("survival", tmp_path_factory.mktemp("hero"))


def episode(env, agent, seed):
    observation, info = env.reset(seed=seed)
    steps = 0
    while "score" not in info:
        observation, _, _, _, info = env.step(agent(observation))
        assert not info["illegal_action"]
        steps += 1
    return info["score"], steps


def evaluated(name, setup, episodes, opponents=None):
    outcomes = play_episodes(lineup_for(str(name), setup, None, opponents), episodes)
    return [(outcome.report["score"], outcome.steps) for outcome in outcomes]


def test_an_agent_plays_in_an_env_as_it_does_in_evaluation(runner):
    env = gymnasium.make("example/CoinRun-v0")
    for name in ("random", "scripted", runner, runner / WEIGHTS):
        agent = playfield.make_agent(name, env)
        results = [episode(env, agent, seed) for seed in range(5)]
        assert results == evaluated(name, env.unwrapped.match.setup, 5)


def test_opponents_sit_and_play_as_they_do_in_an_env(hero):
    pool = [str(hero), "random", "wanderer"]
    env = games.make(SURVIVAL, opponents=pool)
    agent = playfield.make_agent("scripted", env)
    results = [episode(env, agent, seed) for seed in range(4)]
    assert results == evaluated("scripted", env.match.setup, 4, pool)


def test_an_agent_follows_its_env_to_another_level():
    env = games.make(games.COIN_RUN)
    agent = playfield.make_agent("scripted", env)
    observation, _ = env.reset(seed=0, options={"level": {"cells": [1]}})
    assert env.step(agent(observation))[4]["score"] == 1


def test_agents_act_in_every_game_of_a_vector_env(runner):
    envs, env = games.make_vec(games.COIN_RUN, 6), games.make(games.COIN_RUN)
    observations, _ = envs.reset(seed=0)
    for name in ("random", runner):
        agent = playfield.make_agent(name, env)
        one_by_one = [agent(env.reset(seed=seed)[0]) for seed in range(6)]
        assert playfield.make_agent(name, envs)(observations).tolist() == one_by_one


@pytest.mark.parametrize("kind", ["aec", "parallel"])
def test_agents_take_seats_in_pettingzoo(hero, kind):
    env = pettingzoo.make(kind, SURVIVAL.env_id, preset="arena")
    started = env.reset(seed=0)
    observation = env.observe("hero_3") if kind == "aec" else started[0]["hero_3"]
    for name in ("scripted", hero):
        action = playfield.make_agent(name, env, "hero_3")(observation)
        assert env.action_space("hero_3").contains(action)
    with pytest.raises(playfield.InputError, match="say which: seat='hero_0'"):
        playfield.make_agent("random", env)


def test_what_is_no_agent_or_no_env_is_refused(runner):
    env = games.make(games.COIN_RUN)
    env.reset(seed=0)
    for call, words in [
        (lambda: playfield.make_agent("random", gymnasium.make("CartPole-v1")), "a Playfield env"),
        (lambda: playfield.make_agent(None, env), "a name or a run folder"),
        (lambda: playfield.make_agent("human", games.make_vec(games.COIN_RUN, 2)), "one game"),
        (lambda: playfield.make_agent("random", games.make(SURVIVAL), "hero_1"), "seat 'hero_0'"),
        (lambda: playfield.make_agent(runner, env)(np.zeros(3)), r"shape \(72,\), not \(3,\)"),
        (lambda: playfield.make_agent(f"{runner}x", env), f"Did you mean '{runner}'"),
    ]:
        with pytest.raises(playfield.InputError, match=words):
            call()


def test_a_policy_has_no_state_and_leaves_torch_alone(runner):
    envs = games.make_vec(games.COIN_RUN, 64)
    observations, info = envs.reset(seed=0)
    stream = torch.get_rng_state()
    policy = load_policy(runner, envs.engine.setup)
    rows = observations, info["action_mask"], np.arange(64), np.ones(64, bool)
    actions = policy.act(*rows)
    assert set(actions) == set(info["action_mask"][0].nonzero()[0])
    for twin in (policy, copy.deepcopy(policy), pickle.loads(pickle.dumps(policy))):
        assert np.array_equal(twin.act(*rows), actions)
    assert torch.equal(stream, torch.get_rng_state())


def test_weights_for_something_else_are_refused(runner, hero, tmp_path):
    coin_run = Setup.create(load_game("coin-run"))
    tensors, about = read_tensors(runner / WEIGHTS, "weights")
    write_tensors(tmp_path / "newer", "weights", tensors, {**about, "game_version": 7})
    write_tensors(
        tmp_path / "nan", "weights", {k: v * float("nan") for k, v in tensors.items()}, about
    )
    (tmp_path / "cut").write_bytes((runner / WEIGHTS).read_bytes()[:-9])
    torch.save(tensors, tmp_path / "pickle")
    far_sighted = Setup.create(load_game("survival"), config={"sight": 5})
    for file, setup, words in [
        (hero, coin_run, "trained on survival, not coin-run"),
        (hero, far_sighted, r"window was \[.*\] and is \[\d+, 11, 11\]"),
        (tmp_path / "newer", coin_run, "version 7 of coin-run, and this Playfield has version 0"),
        (tmp_path / "nan", coin_run, "not finite"),
        (tmp_path / "cut", coin_run, "damaged"),
        (tmp_path / "pickle", coin_run, "not a safetensors file"),
    ]:
        with pytest.raises(playfield.InputError, match=words):
            load_policy(file, setup)


def test_a_games_own_figures_are_averaged_over_the_episodes_that_have_them():
    lineup = lineup_for("scripted", Setup.create(load_game("coin-run")), None, None)
    outcomes = play_episodes(lineup, 4, seed=10)
    game = dataclasses.replace(
        lineup.setup.game,
        figures=lambda setup, seed, report: {"odd": seed + report["coins"]} if seed % 2 else {},
    )
    assert summarise(dataclasses.replace(lineup, setup=Setup.create(game)), outcomes)["odd"] == 17
