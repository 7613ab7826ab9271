"""Monte Carlo tree search on snapshots, with the scripted bot to finish each playout.

Each playout is reseeded, so the search knows no future roll. It does know the dungeon's map.
"""

import math
import random
from collections import defaultdict

import gymnasium
import numpy as np

import playfield

PLAYOUTS, CURIOSITY = 60, 0.3

env = gymnasium.make("playfield/TreasureDungeon-v0", preset="torch").unwrapped
model = gymnasium.make("playfield/TreasureDungeon-v0", preset="torch").unwrapped
bot, chance = playfield.make_agent("scripted", model), random.Random(0)


def search(root: playfield.Snapshot) -> int:
    scores: dict[tuple[int, ...], list[float]] = defaultdict(list)  # by the actions from the root

    def promise(path: tuple[int, ...]) -> float:
        if not scores[path]:
            return math.inf
        doubt = math.sqrt(math.log(len(scores[path[:-1]])) / len(scores[path]))
        return sum(scores[path]) / len(scores[path]) + CURIOSITY * doubt

    for _ in range(PLAYOUTS):
        model.set_state(root, reseed=chance.getrandbits(64))
        path, info = (), {}
        while "score" not in info and (scores[path] or not path):
            legal = np.flatnonzero(model.action_masks()).tolist()
            path = max(((*path, action) for action in legal), key=promise)
            *_, info = model.step(path[-1])
        while "score" not in info:
            *_, info = model.step(bot(None))
        for depth in range(len(path) + 1):
            scores[path[:depth]].append(info["score"])
    return max((path for path in scores if len(path) == 1), key=lambda path: len(scores[path]))[0]


for name, choose in (
    ("scripted", playfield.make_agent("scripted", env)),
    ("search", lambda _: search(env.get_state())),
):
    total = 0.0
    for seed in range(5):
        observation, info = env.reset(seed=seed)
        while "score" not in info:
            observation, *_, info = env.step(choose(observation))
        total += info["score"]
    print(name, "score", round(total / 5, 3))
