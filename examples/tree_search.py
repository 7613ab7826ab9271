"""Tree search on snapshots: every line of a few moves, each finished by the scripted bot.

A snapshot holds the dice, so this search knows every roll. To hide them from it, restore with
`set_state(moment, reseed=...)`, and average over several seeds.
"""

import gymnasium
import numpy as np

import playfield

DEPTH, GAMES = 2, 5

env = gymnasium.make("playfield/TreasureDungeon-v0", preset="torch").unwrapped
bot = playfield.make_agent("scripted", env)


def search(depth: int) -> tuple[float, int]:
    """The best score in reach and its first action. It leaves the game as it found it."""
    moment, results = env.get_state(), []
    for action in np.flatnonzero(env.action_masks()).tolist():
        observation, *_, info = env.step(action)
        while depth == 1 and "score" not in info:
            observation, *_, info = env.step(bot(observation))
        results.append((info["score"] if "score" in info else search(depth - 1)[0], action))
        env.set_state(moment)
    return max(results)


for name, choose in (("scripted", bot), ("search", lambda _: search(DEPTH)[1])):
    total = 0.0
    for seed in range(GAMES):
        observation, info = env.reset(seed=seed)
        while "score" not in info:
            observation, *_, info = env.step(choose(observation))
        total += info["score"]
    print(name, "score", round(total / GAMES, 3))
