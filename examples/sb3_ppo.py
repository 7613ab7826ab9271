"""Stock PPO from Stable-Baselines3. It knows no masks, so a masked action is a wasted move."""

import sys

from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

steps = int(sys.argv[1]) if sys.argv[1:] else 100_000

# The `playfield:` prefix makes Gymnasium import the package, which registers its ids.
env_id, options = "playfield:playfield/Survival-v0", {"opponents": "wanderer"}
# SB3 gives env i the seed `seed + i`, so runs with the seeds 0 and 1 would share most of their
# games. To compare runs, use `playfield.make_sb3`, as in curriculum.py.
model = PPO("MlpPolicy", make_vec_env(env_id, 8, 0, env_kwargs=options), n_steps=128, seed=0)
model.learn(steps)

unseen = make_vec_env(env_id, 8, 0, env_kwargs=options | {"split": "test"})
print("mean return", evaluate_policy(model, unseen, 100)[0])
