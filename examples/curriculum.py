"""A difficulty curriculum: larger dungeons join the pool as the agent masters the smaller ones.

python examples/curriculum.py [STEPS] [SCORE TO MOVE ON]
"""

import sys

import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

import playfield

steps = int(sys.argv[1]) if sys.argv[1:] else 300_000
pass_mark = float(sys.argv[2]) if sys.argv[2:] else 0.6

ROOMS = [8, 12, 16, 24]
LEVELS = [playfield.Scenario(config={"rooms": [rooms, rooms]}) for rooms in ROOMS]


class Curriculum(BaseCallback):
    def __init__(self) -> None:
        super().__init__()
        self.hardest = 0  # an index in LEVELS
        self.scores: list[float] = []  # of the episodes on that level

    def _on_step(self) -> bool:
        for info in self.locals["infos"]:
            if info.get("level_index") == self.hardest:  # only the info of an ending has it
                self.scores.append(info["score"])
        return True

    def _on_rollout_start(self) -> None:
        recent = self.scores[-50:]
        if len(recent) == 50 and np.mean(recent) >= pass_mark and self.hardest < len(LEVELS) - 1:
            self.hardest, self.scores = self.hardest + 1, []
            print(f"step {self.num_timesteps}: now up to {ROOMS[self.hardest]} rooms")
        # Each level that is open is drawn twice as often as the one before it.
        weights = [2**index * (index <= self.hardest) for index in range(len(LEVELS))]
        self.training_env.env_method("set_levels", weights=weights)


envs = playfield.make_sb3("treasure-dungeon", 64)
envs.set_levels(LEVELS, weights=[1, 0, 0, 0])
curriculum = Curriculum()
model = MaskablePPO("MlpPolicy", envs, 1e-3, n_steps=32, batch_size=512, n_epochs=4, seed=0)
model.learn(steps, curriculum)
print(f"{ROOMS[curriculum.hardest]} rooms: score {np.mean(curriculum.scores[-200:] or [0]):.3f}")
