"""Procgen's experiment: train on 200 levels, then compare the scores on those and on unseen ones.

python examples/generalization.py [STEPS]
"""

import sys

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO

import playfield

steps = int(sys.argv[1]) if sys.argv[1:] else 1_000_000

ENV_ID, PRESET = "playfield/TreasureDungeon-v0", "torch"

envs = playfield.make_sb3(ENV_ID, 64, preset=PRESET, num_levels=200)
model = MaskablePPO("MlpPolicy", envs, 1e-3, n_steps=32, batch_size=512, n_epochs=4, seed=0)
model.learn(steps)


def mean_score(count: int, split: str) -> float:
    """One episode on each of the seeds 0 to `count` - 1."""
    games = gymnasium.make_vec(ENV_ID, count, preset=PRESET, split=split)
    observations, info = games.reset(seed=0)
    scores = np.full(count, np.nan)
    while np.isnan(scores).any():
        actions, _ = model.predict(observations, action_masks=info["action_mask"])
        observations, _, terminated, truncated, info = games.step(actions)
        if (first := (terminated | truncated) & np.isnan(scores)).any():
            scores[first] = info["score"][first]
    return float(scores.mean())


print(f"200 training levels: score {mean_score(200, 'train'):.3f}")
# No maze of the test split is ever in the train split, whatever its seed.
print(f"1,000 unseen levels: score {mean_score(1000, 'test'):.3f}")
