"""What every game of several seats promises through PettingZoo and `make_batch`."""

import copy
import pickle
import warnings
from collections import Counter
from functools import partial

import numpy as np
import pettingzoo
import pytest
from games import MULTI_AGENT, cut_short, label
from gymnasium.vector import AutoresetMode
from pettingzoo import test as checks

import playfield
from playfield import InputError, Replay

pytestmark = pytest.mark.parametrize("entry", MULTI_AGENT, ids=label)
both_forms = pytest.mark.parametrize("form", ["aec", "parallel"])

SHORT = 90  # steps; long games are cut, so that all of these see endings


def make(entry, form, **options):
    return pettingzoo.make(form, entry.env_id, **{"preset": entry.benchmark, **options})


def choose(env, agent):
    style = "random" if env.match.steps % 5 == 4 else "scripted"
    return playfield.make_agent(style, env, agent)(None)


def moments(env):
    """Plays to the end. Yields (agent, observation, reward, terminated, truncated, info)."""
    if isinstance(env, pettingzoo.AECEnv):
        for agent in env.agent_iter():
            last = env.last()
            env.step(None if last[2] or last[3] else choose(env, agent))
            yield agent, *last
    while env.agents:
        results = env.step({agent: choose(env, agent) for agent in env.agents})
        for agent in results[0]:
            yield agent, *(result[agent] for result in results)


def future(env):
    return [(agent, seen.tobytes(), *rest) for agent, seen, *rest, _ in moments(env)]


def test_pettingzoo_s_own_checks(entry):
    aec, parallel = (partial(make, entry, form, max_cycles=SHORT) for form in ("aec", "parallel"))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "Action space .* probably should be")  # MultiDiscrete
        checks.api_test(aec(), num_cycles=100)
        checks.parallel_api_test(parallel(), num_cycles=100)
        checks.seed_test(aec, num_cycles=20)
        checks.parallel_seed_test(parallel, num_cycles=20)
        checks.state_test(aec(), parallel())
        checks.render_test(aec)


@both_forms
@pytest.mark.parametrize("limit", [None, 3])
def test_each_agent_ends_exactly_once(entry, form, limit):
    env = make(entry, form, max_cycles=limit)
    env.reset(seed=1)
    endings = Counter()
    for agent, observation, reward, terminated, truncated, info in moments(env):
        assert agent not in endings
        assert observation in env.observation_space(agent)
        assert (type(terminated), type(truncated)) == (bool, bool) and np.isfinite(reward)
        assert ("score" in info) == (terminated or truncated)
        if terminated or truncated:
            endings[agent] += 1
            assert 0 <= info["score"] <= 1
    assert endings == Counter(env.possible_agents)
    if limit:
        assert truncated and env.match.steps >= limit
    assert env.state() in env.state_space


@both_forms
def test_seeds_copies_and_replays_share_one_future(entry, form, tmp_path):
    env, restored = make(entry, form, max_cycles=SHORT), make(entry, form, max_cycles=SHORT)
    env.reset(seed=2)
    whole = future(env)
    env.save_replay(tmp_path / "game.json")
    assert Replay.load(tmp_path / "game.json").verify().state_hash() == env.state_hash()
    env.reset(seed=2)
    assert future(env) == whole
    env.reset(seed=2)
    playing = moments(env)
    while env.match.steps < 11:
        next(playing)
    twins = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    restored.set_state(env.get_state())
    expected = future(env)
    assert future(twins[0]) == future(twins[1]) == expected
    # A snapshot does not hold the rewards that agents have yet to read.
    assert [moment[:2] for moment in future(restored)] == [moment[:2] for moment in expected]


def test_bad_actions_are_named_and_change_nothing(entry):
    env, aec = make(entry, "parallel"), make(entry, "aec")
    env.reset(seed=0)
    aec.reset(seed=0)
    before, last = env.get_state(), env.agents[-1]
    good = {agent: choose(env, agent) for agent in env.agents}
    for actions, reason in (
        (good | {last: good[last] + 99}, f"{last}: Action .* outside"),
        ({agent: good[agent] for agent in env.agents[:-1]}, f"no action for {last}"),
        (good | {last.upper(): good[last]}, f"Did you mean '{last}'"),
        (list(good.values()), "dict by agent"),
    ):
        with pytest.raises(InputError, match=reason):
            env.step(actions)
    selected = aec.agent_selection
    with pytest.raises(InputError, match=selected):
        aec.step(None)
    assert env.get_state() == aec.get_state() == before and aec.agent_selection == selected


@pytest.mark.parametrize(("mode", "threads"), list(zip(AutoresetMode, (1, 2, 3), strict=True)))
def test_a_batch_equals_a_loop_over_parallel_envs(entry, mode, threads):
    options = {"preset": entry.benchmark, "config": cut_short(entry, SHORT)}
    batch = playfield.make_batch(
        entry.env_id, 3, autoreset_mode=mode, threads=threads, seeding="consecutive", **options
    )
    envs = [make(entry, "parallel", max_cycles=SHORT) for _ in range(3)]
    observations, info = batch.reset(seed=4)
    assert observations in batch.observation_space and info["alive"].all()
    for index, env in enumerate(envs):
        assert np.array_equal(observations[index], list(env.reset(seed=4 + index)[0].values()))
    games = 0
    while games < 5:
        actions = batch.engine.suggest("scripted").reshape(batch.action_space.shape)
        *arrays, info = batch.step(actions)
        for index, env in enumerate(envs):
            follow(env, actions[index], [array[index] for array in arrays], info, index, mode)
        games += info["ended"].sum()
        if mode is AutoresetMode.DISABLED and info["ended"].any():
            with pytest.raises(RuntimeError, match="reset_mask"):
                batch.step(actions)
            batch.reset(options={"reset_mask": info["ended"]})
            for index in np.flatnonzero(info["ended"]):
                envs[index].reset()
        assert np.array_equal(batch.state(), [env.state() for env in envs])


def follow(env, actions, row, info, index, mode):
    """Steps one Parallel env as the batch stepped its game `index`, and compares the two."""
    observations, rewards, terminated, truncated = row
    if not env.agents:
        assert np.array_equal(observations, list(env.reset()[0].values()))
        assert not (rewards.any() or terminated.any() or truncated.any())
        return
    seen, paid, died, cut, infos = env.step(dict(zip(env.possible_agents, actions, strict=True)))
    assert info["ended"][index] == (not env.agents)
    if not env.agents and mode is AutoresetMode.SAME_STEP:
        assert np.array_equal(observations, list(env.reset()[0].values()))
        observations = info["final_obs"][index]
    for seat, agent in enumerate(env.possible_agents):
        assert info["alive"][index, seat] == (agent in env.agents)
        assert rewards[seat] == paid.get(agent, 0)
        assert terminated[seat] == died.get(agent, False)
        assert truncated[seat] == (cut.get(agent, False) and not died[agent])
        if agent in seen:
            assert np.array_equal(observations[seat], seen[agent])
        if terminated[seat] or truncated[seat]:
            assert info["_score"][index, seat]
            assert info["score"][index, seat] == infos[agent]["score"]
        elif agent in seen:
            mask = np.hstack(infos[agent]["action_mask"])
            assert np.array_equal(info["action_mask"][index, seat], mask)


def test_a_batch_never_writes_to_what_it_returned(entry):
    batch = playfield.make_batch(
        entry.env_id, 2, config=cut_short(entry, 2), autoreset_mode="SameStep"
    )
    batch.reset(seed=0)
    returned = []
    for _ in range(5):
        *arrays, info = batch.step(batch.action_space.sample())
        returned += [(a, a.copy()) for a in (*arrays, *info.values()) if a.dtype != object]
    assert all(np.array_equal(array, kept) for array, kept in returned)
