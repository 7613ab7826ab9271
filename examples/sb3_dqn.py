"""Stock DQN from Stable-Baselines3, on a plain Gymnasium env."""

import sys

import gymnasium
from stable_baselines3 import DQN
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

steps = int(sys.argv[1]) if sys.argv[1:] else 100_000

env_id = "playfield:playfield/TreasureDungeon-v0"
model = DQN("MlpPolicy", gymnasium.make(env_id), 1e-3, 100_000, seed=0)
model.learn(steps)

unseen = Monitor(gymnasium.make(env_id, split="test"))
print("mean return", evaluate_policy(model, unseen, 100)[0])
