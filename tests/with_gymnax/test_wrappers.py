"""`make_jax` inside gymnax's own wrappers. Run it with `make test-gymnax`."""

import gymnasium
import jax
import numpy as np
import pytest
from gymnax import wrappers
from gymnax.experimental.rollout import RolloutWrapper

import playfield

KEY = jax.random.key(0)
DUNGEON = "playfield/TreasureDungeon-v0"


def test_the_log_wrapper_counts_the_episodes_of_a_vmapped_scan():
    env, params = playfield.make_jax(DUNGEON)
    env = wrappers.LogWrapper(env)

    def play(seed):
        def one_step(state, key):
            action = env.action_space(params).sample(key)
            _, state, *_, info = env.step(key, state, action, params)
            return state, (action, info)

        key = jax.random.key(seed)
        return jax.lax.scan(one_step, env.reset(key, params)[1], jax.random.split(key, 50))[1]

    actions, info = jax.device_get(jax.vmap(play)(np.arange(4)))
    for seed, end in enumerate(info["returned_episode"].argmax(1).tolist()):
        single = gymnasium.make(DUNGEON)
        single.reset(seed=seed)
        steps = [single.step(action) for action in actions[seed, : end + 1]]
        assert steps[-1][2] and info["returned_episode_lengths"][seed, end] == len(steps)
        total = sum(step[1] for step in steps)
        assert info["returned_episode_returns"][seed, end] == pytest.approx(total, abs=1e-6)


def test_pixels_are_flattened():
    env, params = playfield.make_jax(DUNGEON, observation="pixels")
    flat = wrappers.FlattenObservationWrapper(env)
    observation, state = flat.reset(KEY, params)
    assert np.array_equal(observation, env.reset(KEY)[0].ravel())
    final = flat.step(KEY, state, 0, params)[-1]["final_observation"]
    assert final.shape == flat.observation_space(params).shape == (80 * 128 * 3,)


def test_the_other_forms_of_a_step_agree_with_ours():
    env, params = playfield.make_jax(DUNGEON)
    expected = env.step(KEY, env.reset(KEY)[1], 0)
    sticky, legacy = wrappers.StickyActionWrapper(env, 1.0), wrappers.LegacyStepAPIWrapper(env)
    for wrapped, action in ((sticky, 9), (legacy, 0)):
        observation, _, reward, *_ = wrapped.step(KEY, wrapped.reset(KEY)[1], action, params)
        assert np.array_equal(observation, expected[0]) and reward == expected[2]
    dm_env = wrappers.GymnaxToDmEnvWrapper(env)
    assert np.array_equal(dm_env.step(KEY, dm_env.reset(KEY), 0).state, expected[1])


@pytest.mark.parametrize("observation", ["vector", "masked", "dict", "pixels"])
def test_as_a_gymnasium_env_it_has_the_spaces_of_ours(observation):
    env, _ = playfield.make_jax(DUNGEON, observation=observation)
    single = gymnasium.make(DUNGEON, observation=observation)
    wrapped = wrappers.GymnaxToGymWrapper(env)
    assert wrapped.observation_space == single.observation_space
    assert wrapped.action_space == single.action_space
    wrapped.reset(seed=1)
    assert jax.device_get(wrapped.step(0)[0]) in single.observation_space


def test_as_a_vector_env_it_ends_its_episodes():
    env, params = playfield.make_jax(DUNGEON, max_episode_steps=2)
    envs = wrappers.GymnaxToVectorGymWrapper(env, 3, params)
    envs.reset(seed=0)
    assert [envs.step(np.full(3, 9))[3].tolist() for _ in range(2)] == [[False] * 3, [True] * 3]


def test_the_rollout_wrapper_plays_a_population():
    env, _ = playfield.make_jax(DUNGEON, max_episode_steps=20)
    rollouts = RolloutWrapper(lambda action, observation, key: action, env=env)
    *_, done, returns = rollouts.population_rollout(jax.random.split(KEY, 3), np.array([8, 9]))
    assert done.shape == (2, 3, 20) and done[..., -1].all()
    assert np.allclose(returns, 20 * -0.001)  # outside a fight, each of these wastes its turn


@pytest.mark.parametrize("seat", [None, "all"])
def test_a_sample_of_several_heads_and_seats_is_an_action(seat):
    env, params = playfield.make_jax("plague-doctor", seat=seat)
    action = env.action_space(params).sample(KEY)
    observation, *_ = env.step(KEY, env.reset(KEY)[1], action, params)
    assert np.shape(action) == ((5, 4) if seat else (4,))
    assert observation.shape == env.observation_space(params).shape
    assert env.observation_space(params).contains(observation)
