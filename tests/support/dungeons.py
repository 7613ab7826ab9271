"""Small dungeons for tests, and envs on them."""

import json
from pathlib import Path

import gymnasium

import playfield  # noqa: F401

ENV_ID = "playfield/TreasureDungeon-v0"
SAMPLE = Path(__file__).parents[1] / "envs" / "treasure_dungeon" / "dungeon.json"
STRIKE, PREPARE = 8, 9


def sample():
    return json.loads(SAMPLE.read_text())


def dungeon(doors, exits, chests=None, monsters=None, **extra):
    """`doors` is pairs of ids. Each room's doors come in the order in which they are given."""
    rooms = {}
    for pair in doors:
        for room, other in (pair, pair[::-1]):
            blank = {"id": room, "type": "empty", "exit": room in exits, "roomIds": []}
            rooms.setdefault(str(room), blank)["roomIds"].append(other)
    for room, rarity in (chests or {}).items():
        rooms[str(room)] |= {"type": "treasure", "chest": {"rarity": rarity}}
    for room, kind in (monsters or {}).items():
        rooms[str(room)] |= {"type": "monster", "monster": {"type": kind}}
    return {"rooms": rooms, **extra}


def begin(level=None, seed=0, preset="none", split="train", **config):
    env = gymnasium.make(ENV_ID, level=level, preset=preset, split=split, config=config).unwrapped
    env.reset(seed=seed)
    return env


def walk(env, *rooms):
    """Takes the doors to `rooms` in turn, striking down whatever bars the way. The last result."""
    result = None
    for room in rooms:
        fight_out(env)
        result = env.step([door["to"] for door in env.describe(0)["doors"]].index(room))
    return result


def fight_out(env):
    """The results of striking until there is no fight."""
    results = []
    while env.action_masks()[STRIKE] and not env.match.ended:
        results.append(env.step(STRIKE))
    return results
