"""A level and a monster of your own. The same tables can be TOML files, given by their paths."""

import gymnasium

import playfield

config = {"monsters": {"imp": {"health": 20, "speed": 2.0, "flying": True, "bounty": 4}}}
level = {
    "name": "The Hook",
    "gold": 300,
    "map": """
        S======o##
        ##o#o#=..#
        B======..#
    """,
    "waves": [
        {"groups": [{"enemy": "grunt", "count": 8}]},
        {"groups": [{"enemy": "imp", "count": 6, "gap": 1.5}]},
    ],
}

env = gymnasium.make("playfield/GemDefense-v0", config=config, level=level, render_mode="ansi")
player = playfield.make_agent("scripted", env)
observation, info = env.reset(seed=0)
while "score" not in info:
    observation, reward, terminated, truncated, info = env.step(player(observation))
print(env.render())
print("score", round(info["score"], 3))
