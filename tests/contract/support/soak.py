"""Plays a game under random valid configs, from the smallest numbers to the largest.

For a long soak: NUMBA_BOUNDSCHECK=1 python tests/contract/support/soak.py GAME CONFIGS [SEED]
"""

import copy
import json
import random
import sys

import games
import numpy as np
from pydantic import ValidationError

import playfield
from playfield.core.splits import SPLITS

FAR = 10**9
USUAL = (0, 1, 2, 3, 8, 100, 1024)  # tried where a validator of ours states no bound
STEPS = 250


def places(data, path=()):
    """The path of everything inside `data`, with what is there."""
    items = data.items() if isinstance(data, dict) else enumerate(data)
    for key, value in items:
        yield (*path, key), value
        if isinstance(value, dict | list):
            yield from places(value, (*path, key))


def holder(data, path):
    for key in path[:-1]:
        data = data[key]
    return data


def problems(model, data, path, value):
    """Sets one value, and takes it back unless the whole stays valid."""
    before, holder(data, path)[path[-1]] = holder(data, path)[path[-1]], value
    try:
        model.model_validate(data)
    except ValidationError as error:
        holder(data, path)[path[-1]] = before
        return error.errors()
    return []


def bounds_of(model, defaults):
    """The least and the most of each number, as the config's own refusals state them."""
    found = {}
    for path, value in places(defaults):
        if type(value) in (int, float):
            refusals = [problems(model, copy.deepcopy(defaults), path, far) for far in (-FAR, FAR)]
            assert all(refusals), f"{path} has no bounds"
            low, high = (refusal[0].get("ctx", {}) for refusal in refusals)
            found[path] = low.get("ge"), high.get("le")
    return found


def random_config(model, defaults, bounds, chance, number):
    """The first has every number at its least, and the second at its most."""
    config, share = copy.deepcopy(defaults), chance.choice((0.05, 0.3, 1)) if number > 1 else 1
    for path, (low, high) in bounds.items():
        if chance.random() >= share:
            continue
        if low is None or high is None:
            choices = [2, 1024, chance.choice(USUAL)]
        else:
            between = low + (high - low) * chance.random() ** 4
            choices = [low, high, type(holder(defaults, path)[path[-1]])(between)]
        problems(model, config, path, choices[number] if number < 2 else chance.choice(choices))
    return config


def play(entry, chance, steps=STEPS, **options):
    """Every seat of a few games, with each style of player. Returns how many seats ended."""
    batch = playfield.make_batch(entry.env_id, 4, **options)
    engine, endings = batch.engine, 0
    styles = ("random", "scripted", chance.choice(engine.setup.game.styles), "scripted")
    batch.reset(seed=chance.getrandbits(64))
    for step in range(min(steps, 20_000 // batch.num_seats)):
        actions = engine.suggest(styles[step // 7 % 4] if step % 50 else "random")
        actions[0] = engine.suggest("scripted")[0]
        observations, rewards, terminated, truncated, info = batch.step(actions)
        assert np.abs(observations).max() <= 1, "an observation is out of bounds"
        assert np.isfinite(rewards).all()
        assert info["action_mask"][info["alive"]].any(1).all(), "a seat has no legal action"
        assert 0 <= np.min(info.get("score", 0)) <= np.max(info.get("score", 0)) <= 1
        endings += int((terminated | truncated).sum())
    json.dumps([batch.describe(0), batch.describe(0, 0)], allow_nan=False)
    return endings


def soak(entry, count, seed=0):
    setup, chance = games.make(entry).match.setup, random.Random(seed)
    model, defaults = setup.game.config, setup.to_plain()["config"]
    bounds, endings = bounds_of(model, defaults), 0
    for number in range(count):
        config = random_config(model, defaults, bounds, chance, number)
        try:
            endings += play(entry, chance, config=config, split=chance.choice(SPLITS))
        except Exception as error:
            error.add_note(f"Config {number} of seed {seed}: {json.dumps(config)}")
            raise
    return endings


if __name__ == "__main__":
    print(soak(games.GAMES[sys.argv[1]], *map(int, sys.argv[2:])), "seats ended")
