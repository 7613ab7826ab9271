"""`make_sb3` does what SB3's own loop over monitored single envs does."""

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.utils import get_action_masks
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv

import playfield

COUNT = 3


def assert_same_info(mine, theirs, ended):
    assert mine.pop("illegal_action", False) == theirs.pop("illegal_action")
    if not ended:
        assert mine == {}
        return
    del theirs["action_mask"]
    assert np.array_equal(mine.pop("terminal_observation"), theirs.pop("terminal_observation"))
    episode, expected = mine.pop("episode"), theirs.pop("episode")
    assert (episode["r"], episode["l"]) == (pytest.approx(expected["r"], abs=1e-4), expected["l"])
    assert mine == theirs


def test_equals_dummy_vec_env(entry):
    native = playfield.make_sb3(entry.env_id, COUNT, seeding="consecutive", threads=2)
    makers = [lambda: Monitor(gymnasium.make(entry.env_id, preset=entry.benchmark))] * COUNT
    reference, agent = DummyVecEnv(makers), playfield.make_agent("random", native)
    assert native.observation_space == reference.observation_space
    assert native.action_space == reference.action_space
    native.seed(5), reference.seed(5), native.action_space.seed(0)
    observations = native.reset()
    assert np.array_equal(observations, reference.reset())
    endings = step = 0
    while endings <= COUNT:
        step += 1
        assert np.array_equal(get_action_masks(native), get_action_masks(reference))
        actions, before = agent(observations), (observations, observations.copy())
        if step % 10 == 0:
            actions[0] = native.action_space.sample()  # masked moves too
        (*arrays, infos), (*expected, their_infos) = native.step(actions), reference.step(actions)
        for mine, theirs in zip(arrays, expected, strict=True):
            assert np.array_equal(mine, theirs)
            assert mine.dtype == theirs.dtype
        assert np.array_equal(*before)
        observations, _, ended = arrays
        for each in zip(infos, their_infos, ended, strict=True):
            assert_same_info(*each)
        endings += ended.sum()


def test_stock_maskable_ppo_makes_no_illegal_move(entry):
    infos = []
    model = MaskablePPO(
        "MlpPolicy",
        playfield.make_sb3(entry.env_id, 4),
        n_steps=16,
        n_epochs=1,
        seed=0,
        device="cpu",
    )
    model.learn(64, callback=lambda names, _: infos.extend(names["infos"]) or True)
    assert len(infos) == 64
    assert not any("illegal_action" in info for info in infos)
