"""`Policy`, `evaluate`, and the forms of agent that are turned into a policy."""

import functools
import threading
import zlib
from collections import Counter

import games
import gymnasium
import numpy as np
import pytest
import torch

import playfield
from playfield.app.play.local_match import LocalMatch
from playfield.core.registry import GAMES, load_game
from playfield.core.setup import Setup

SURVIVAL, PLAGUE = GAMES["survival"], GAMES["plague-doctor"]


def remember(memory, observation, mask):
    """One step of a recurrent agent: its action depends on all that it has seen."""
    memory = zlib.crc32(observation.tobytes(), memory)
    legal = np.flatnonzero(mask)
    return memory, legal[memory % len(legal)]


class Recurrent(playfield.Policy):
    def __init__(self):
        self.memories, self.started, self.ended = {}, Counter(), Counter()

    def act(self, observations, masks, ids, starts):
        self.started.update(ids[starts].tolist())
        self.memories |= dict.fromkeys(ids[starts].tolist(), 0)
        actions = []
        for observation, mask, seat in zip(observations, masks, ids.tolist(), strict=True):
            self.memories[seat], action = remember(self.memories[seat], observation, mask)
            actions.append(action)
        return actions

    def end(self, ids):
        self.ended.update(ids.tolist())
        for seat in ids.tolist():
            del self.memories[seat]


class Spiral:
    """An agent of one observation, with a memory."""

    def __init__(self):
        self.steps = 0

    def __call__(self, observation):
        self.steps += 1
        return int(self.steps**0.6) % 4


def plain_loop(env, seeds, new_agent):
    scores = []
    for seed in seeds:
        agent, (observation, info) = new_agent(), env.reset(seed=seed)
        while "score" not in info:
            observation, *_, info = env.step(agent(observation))
        scores.append(info["score"])
    return scores


@pytest.mark.parametrize(
    ("entry", "episodes"), [(games.COIN_RUN, 140), (SURVIVAL, 6), (GAMES["treasure-dungeon"], 20)]
)
def test_a_recurrent_policy_scores_as_in_a_plain_loop(entry, episodes):
    env = games.make(entry, split="test")

    def new_agent():
        memory = 0

        def agent(observation):
            nonlocal memory
            memory, action = remember(memory, observation, env.action_masks())
            return action

        return agent

    policy = Recurrent()
    result = playfield.evaluate(entry.name, policy, episodes=episodes, seed=5)
    assert result["scores"] == plain_loop(env, range(5, 5 + episodes), new_agent)
    assert len(set(result["scores"])) > 1
    assert result["score"] == pytest.approx(np.mean(result["scores"]))
    assert policy.started == policy.ended and list(policy.started.values()) == [1] * episodes

    through_make_agent = playfield.make_agent(Recurrent, env)
    assert plain_loop(env, [5, 6, 6], lambda: through_make_agent) == [
        result["scores"][index] for index in (0, 1, 1)
    ]


@pytest.mark.parametrize(
    "form", [Spiral, Spiral(), Spiral().__call__], ids=["class", "object", "method"]
)
def test_each_episode_has_its_own_agent_of_one_observation(form):
    expected = plain_loop(games.make(games.COIN_RUN, split="test"), range(30), Spiral)
    assert playfield.evaluate("coin-run", form, episodes=30)["scores"] == expected


def test_copies_of_an_agent_share_its_weights_and_not_its_memory():
    seen = []

    class Network(torch.nn.Linear):
        def forward(self, observation):
            seen.append((id(self), id(self.weight)))
            return 0

    playfield.evaluate("coin-run", Network(1, 1), episodes=3)
    assert [len(set(column)) for column in zip(*seen[:3], strict=True)] == [3, 1]


def test_an_agent_that_cannot_be_copied_is_refused():
    agent = Spiral()
    agent.lock = threading.Lock()
    with pytest.raises(playfield.InputError, match="its own copy of Spiral"):
        playfield.evaluate("coin-run", agent, episodes=2)
    assert agent.steps == 0


def one(observation, epsilon=0.1):
    assert observation.ndim == 1 and epsilon == 0.1
    return 2


def batch(obs, action_masks=None):
    assert obs.ndim == action_masks.ndim == 2
    return np.full(len(obs), 2)


@pytest.mark.parametrize(
    "agent",
    [
        one,
        functools.partial(one, epsilon=0.1),
        lambda observation, rng=None: 2 if rng is None else None,
        batch,
        lambda a, b: batch(a, b),
        lambda *arguments: batch(*arguments),
        lambda observations, m=None: batch(observations, m),
    ],
)
def test_a_function_is_given_what_its_arguments_ask_for(agent):
    expected = plain_loop(games.make(games.COIN_RUN, split="test"), range(4), lambda: one)
    assert playfield.evaluate("coin-run", agent, episodes=4)["scores"] == expected


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        (lambda: 0, r"\(\) is not a policy"),
        (lambda a, b, c: 0, "is not a policy"),
        (type("Half", (playfield.Policy,), {}), "needs the method act"),
        (threading.Timer, "needs arguments"),
        (3, "An agent is a name"),
        ([], "empty"),
        (lambda observation: 0.5, "whole numbers"),
    ],
)
def test_what_is_no_agent_is_refused(agent, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.evaluate("coin-run", agent, episodes=2)


def test_agents_with_one_name_keep_their_own_results_and_replays(tmp_path):
    def named(name, action):
        def agent(observation):
            return action

        agent.__name__ = name
        return agent

    agents = [named("win+1", 2), named("win-1", 3), named("win-1", 0)]
    results = playfield.evaluate("coin-run", agents, episodes=1, record=tmp_path)
    assert [result["agent"] for result in results] == ["win+1", "win-1", "win-1~2"]
    first_actions = {playfield.Replay.load(file).steps[0][1][0] for file in tmp_path.iterdir()}
    assert first_actions == {2, 3, 0}


def test_a_recurrent_opponent_plays_in_a_vector_env_as_in_evaluation():
    policy = Recurrent()
    envs = games.make_vec(SURVIVAL, 3, split="test", opponents=policy)
    agent, (observations, _) = playfield.make_agent("scripted", envs), envs.reset(seed=0)
    scores = {}
    while len(scores) < 3:
        observations, *_, info = envs.step(agent(observations))
        for env in np.flatnonzero(info.get("_score", [])).tolist():
            scores.setdefault(env, info["score"][env])
    result = playfield.evaluate("survival", "scripted", episodes=3, opponents=Recurrent)
    assert [scores[env] for env in range(3)] == result["scores"]
    assert set(policy.started.values()) == {1} and set(policy.ended) < set(policy.started)


def test_hydras_list_is_a_pool():
    from omegaconf import OmegaConf

    config = OmegaConf.create({"opponents": ["random", "hunter"]})
    futures = []
    for opponents in (config.opponents, ["random", "hunter"]):
        env = gymnasium.make(SURVIVAL.env_id, opponents=opponents).unwrapped
        env.reset(seed=0)
        futures.append(games.future(env, 5))
    assert futures[0] == futures[1]


def test_in_real_time_an_agent_is_asked_as_often_as_in_training():
    """The rule book has six ticks in a step. People play at one tick a step."""
    asked = []

    def walker(observations, masks):
        asked.append(len(observations))
        return np.tile([1, 0, 0, 0], (len(observations), 1))

    setup = Setup.create(load_game(PLAGUE.name))
    slow, quick = (LocalMatch.deal(setup, 0, ["idle"] * 4 + [walker]) for _ in range(2))
    for _ in range(18):
        slow.step({}, ticks=1)
    assert asked == [1, 1, 1]
    for _ in range(3):
        quick.step({})
    assert slow.match.describe()["figures"] == quick.match.describe()["figures"]

    env = games.make(PLAGUE, opponents=walker)
    env.reset(seed=0)
    env.match.ticks = 1
    asked.clear()
    for _ in range(7):
        env.step([0, 0, 0, 0])
    assert asked == [1, 1]


def test_a_game_for_one_player_takes_no_opponents():
    with pytest.raises(playfield.InputError, match="no opponents"):
        games.make(games.COIN_RUN, opponents="random")
