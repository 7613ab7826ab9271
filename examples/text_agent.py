"""An agent that reads and types. Put a call to a language model in `reply`."""

import re

import gymnasium

import playfield


def reply(rules: str, view: str) -> str:
    """Fights whatever it meets, tries each new door, and leaves in the end."""
    commands = re.findall(r"^ +\d+\. (.+)$", view, re.MULTILINE)
    for wanted in ("^strike", "^go .*(glint|growl|silence)", "^leave"):
        if found := [command for command in commands if re.search(wanted, command)]:
            return found[0].partition(" - ")[0]
    further = re.search(r"Further off: (room \d+)", view)
    return further[1] if further else commands[0].partition(" - ")[0]


env = playfield.TextEnv(gymnasium.make("playfield/TreasureDungeon-v0"))
view, info = env.reset(seed=1)
while "score" not in info:
    command = reply(env.rules, view)
    print(">", command)
    view, reward, terminated, truncated, info = env.step(command)
print(view)
print("score", round(info["score"], 3), "with", info["invalid_commands"], "invalid commands")
