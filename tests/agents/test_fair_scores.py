"""What a policy is told, what it is not, and what is counted against it."""

import games
import numpy as np
import pettingzoo
import pytest
import scipy.stats

import playfield
from playfield.agents.evaluate import suite


class Accountant(playfield.Policy):
    """Draws its actions, and adds up the rewards that it is told."""

    def __init__(self):
        self.open, self.closed = {}, []

    def act(self, observations, masks, ids, starts):
        self.open |= dict.fromkeys(ids[starts].tolist(), 0.0)
        return self.rng.integers(4, size=len(ids))

    def reward(self, ids, rewards):
        for seat, reward in zip(ids.tolist(), rewards.tolist(), strict=True):
            self.open[seat] += reward

    def end(self, ids):
        self.closed += [self.open.pop(it) for it in ids.tolist()]


def test_a_policy_is_told_every_reward_and_its_draws_repeat():
    results = [playfield.evaluate("survival", it := Accountant(), episodes=140) for _ in range(2)]
    assert results[0] == results[1] and len(set(results[0]["scores"])) > 3
    assert np.mean(it.closed) == pytest.approx(results[0]["reward"]) != 0
    ratings = [
        playfield.tournament("survival", [Accountant()], games=6)["ratings"] for _ in range(2)
    ]
    assert ratings[0] == ratings[1]


@pytest.mark.parametrize("form", ["gymnasium", "aec"])
def test_an_agent_in_an_env_is_told_its_rewards(form):
    policy, total = Accountant(), 0
    policy.seed_rng(0)
    if form == "gymnasium":
        env = games.make(games.GAMES["survival"])
        agent, (observation, info) = playfield.make_agent(policy, env), env.reset(seed=1)
        while "score" not in info:
            observation, reward, *_, info = env.step(agent(observation))
            total += reward
    else:
        env = pettingzoo.make("aec", "playfield/Survival-v0", config={"heroes": 40})
        env.reset(seed=1)
        agents = {it: playfield.make_agent("scripted", env, it) for it in env.agents}
        agents["hero_0"] = agent = playfield.make_agent(policy, env, "hero_0")
        for seat in env.agent_iter():
            observation, reward, terminated, truncated, _ = env.last()
            total += reward * (seat == "hero_0" and bool(policy.open))  # once it has acted
            if seat == "hero_0" and (terminated or truncated):
                break
            env.step(None if terminated or truncated else agents[seat](observation))
    agent(observation)
    assert policy.closed == [pytest.approx(total)] and total != 0


def test_a_policy_keeps_a_generator_of_its_own():
    policy = Accountant()
    policy.rng = own = np.random.default_rng(5)
    playfield.evaluate("coin-run", policy, episodes=2)
    assert policy.rng is own


def test_ids_tell_nothing_of_the_seeds():
    seen = []

    class Listens(playfield.Policy):
        def act(self, observations, masks, ids, starts):
            seen.extend(ids[starts].tolist())
            return masks.argmax(1)

    for _ in range(2):
        playfield.evaluate("coin-run", Listens(), episodes=200)
    assert len(set(seen)) == 400 and abs(scipy.stats.spearmanr(seen, range(400))[0]) < 0.3


def suggests(simulator):
    return simulator.sample(1).suggest("scripted")[0]


def steps_once(simulator):
    simulator.sample(1).rollout("scripted", steps=1)
    return 0


def asks_for_orders(simulator):
    return simulator.sample(2).next_orders(["scripted", "random"], None)[0][0]


def planner(plan):
    return type(plan.__name__, (playfield.Planner,), {"plan": lambda self, it: plan(it)})()


def through_another_planner(simulator):
    simulator.sample(1).rollout(planner(suggests), steps=1)
    return 0


@pytest.mark.parametrize("plan", [suggests, steps_once, asks_for_orders, through_another_planner])
def test_each_move_that_a_planner_gets_from_a_bot_is_counted(plan):
    result = playfield.evaluate("survival", planner(plan), episodes=2, config={"step_limit": 5})
    assert result["bot_moves"] == result["steps"] > 0


def test_an_agent_that_peeked_is_marked_wherever_it_is_scored():
    def peeks(simulator):
        return simulator.peek().suggest("random")[0]

    options = {"config": {"step_limit": 3}}
    agents = [planner(suggests), planner(peeks)]
    results = playfield.evaluate("survival", agents, episodes=2, across_seeds=True, **options)
    assert [it.get("peeked") for it in results] == [None, True, True]
    ratings = playfield.tournament("survival", agents, games=3, **options)["ratings"]
    assert [it["agent"] for it in ratings if it.get("peeked")] == ["peeks"]


def test_the_interquartile_mean_is_scipys_and_weighs_tasks_alike():
    scores = np.random.default_rng(0).random((6, 4))
    assert suite.iqm(list(scores)) == pytest.approx(scipy.stats.trim_mean(scores, 0.25, None))
    doubled = [np.tile(scores[0], 2), *scores[1:]]
    assert suite.iqm(doubled) == pytest.approx(suite.iqm(list(scores)))


def test_the_bootstrap_keeps_each_task_and_covers_the_truth():
    rng, covered = np.random.default_rng(1), 0
    means = np.linspace(0.2, 0.8, 6)
    truth = suite.iqm([rng.normal(it, 0.05, 10_000) for it in means])
    for _ in range(60):
        resampled = suite.resampled_iqm([rng.normal(it, 0.05, (10, 1)) for it in means])
        low, high = np.percentile(resampled, [2.5, 97.5])
        covered += low <= truth <= high
        assert high - low < 0.08  # drawing across tasks would give about 0.14
    assert covered >= 51
