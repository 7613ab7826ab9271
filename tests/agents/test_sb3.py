import games  # noqa: F401
import numpy as np
import pytest
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

import playfield


@pytest.mark.filterwarnings("error")
def test_stock_algorithms_and_wrappers_run_on_it():
    envs = VecNormalize(VecFrameStack(playfield.make_sb3("coin-run", 4), 2))
    model = PPO("MlpPolicy", envs, n_steps=64, n_epochs=1, seed=0, device="cpu").learn(256)
    assert [episode["l"] for episode in model.ep_info_buffer][-1] == 60
    model = DQN("MlpPolicy", playfield.make_sb3("coin-run", 2), buffer_size=999, device="cpu")
    assert 0 <= evaluate_policy(model.learn(128), model.get_env(), 2)[0] <= 5


def test_it_takes_what_other_vector_envs_take():
    options = {"preset": "rich", "split": "test", "render_mode": "ansi"}
    envs = playfield.make_sb3("example/CoinRun-v0", 2, **options)
    envs.reset()
    assert [text.count("$") for text in envs.render()] == [12, 12]
    envs.set_options({"level": {"cells": [7]}})
    envs.reset()
    assert [view["coins"] for view in envs.env_method("describe", indices=1)] == [[7]]
    with pytest.raises(playfield.InputError, match="can only be 'same_step'"):
        playfield.make_sb3("coin-run", autoreset_mode="next_step")
    with pytest.raises(playfield.InputError, match="outside the action space"):
        envs.step(np.array([0, 4]))


def test_it_tiles_pictures():
    envs = playfield.make_sb3("coin-run", 4, render_mode="rgb_array")
    envs.reset()
    height, width, _ = envs.get_images()[0].shape
    assert envs.render().shape == (2 * height, 2 * width, 3)


def test_it_asks_opponents_for_their_moves():
    asked = []

    def opponent(observations, masks):
        asked.append(len(observations))
        return np.zeros(len(observations), np.int64)

    envs = playfield.make_sb3("survival", 3, opponents=opponent)
    envs.reset()
    envs.step(np.zeros(3, np.int64))
    assert asked == [3 * 7]
