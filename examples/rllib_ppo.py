"""RLlib's PPO on the dungeon, with action masks.

RLlib pins an older Gymnasium, so give it an environment of its own:

    pip install torch . "ray[rllib]"
    python examples/rllib_ppo.py [ITERATIONS]
"""

import sys
from typing import Any

import gymnasium
import numpy as np
import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune.registry import register_env


def make_env(config: dict[str, Any]) -> gymnasium.Env:
    """RLlib's masking module wants the keys `observations` and `action_mask`, both floats."""
    env = gymnasium.make(
        "playfield:playfield/TreasureDungeon-v0", preset="torch", observation="masked"
    )
    mask = gymnasium.spaces.Box(0, 1, (env.action_space.n,), np.float32)
    space = gymnasium.spaces.Dict(
        observations=env.observation_space["observation"], action_mask=mask
    )

    def rename(seen: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {"observations": seen["observation"], "action_mask": np.float32(seen["action_mask"])}

    return gymnasium.wrappers.TransformObservation(env, rename, space)


ray.init(include_dashboard=False)
register_env("dungeon", make_env)
algorithm = (
    PPOConfig()
    .environment("dungeon")
    .env_runners(num_env_runners=0, num_envs_per_env_runner=16)  # raise the first on a cluster
    .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule))
    .training(lr=1e-3, num_epochs=3, minibatch_size=512)
    .debugging(seed=0)
    .build_algo()
)
for _ in range(int(sys.argv[1]) if sys.argv[1:] else 50):
    print(f"mean return {algorithm.train()['env_runners']['episode_return_mean']:.3f}")
algorithm.stop()
