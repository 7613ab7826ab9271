"""Set scenes of Survival, played a turn at a time."""

import pettingzoo

import playfield  # noqa: F401

ID = "playfield/Survival-v0"
UP, LEFT, RIGHT, DOWN = range(4)


def hero(x, y=0, health=50, power=10, **more):
    return {"x": x, "y": y, "health": health, "power": power, **more}


def item(kind, level, x, y=0):
    return {"kind": kind, "level": level, "x": x, "y": y}


def scene(heroes, consumables=(), **config):
    """A config for one row of twelve cells, on which UP and DOWN are moves off the edge."""
    row = {"width": 12, "height": 1, "shuffle_turns": False}
    return row | {"heroes": list(heroes), "consumables": list(consumables), **config}


def deal(heroes, consumables=(), form="aec", **config):
    env = pettingzoo.make(form, ID, preset="none", config=scene(heroes, consumables, **config))
    env.reset(seed=0)
    return env


def turns(env, *moves):
    """Plays the moves in turn, and returns the heroes."""
    for move in moves:
        while env.terminations[env.agent_selection]:
            env.step(None)
        env.step(move)
    return env.describe()["heroes"]


def of(heroes, *keys):
    return [tuple(one[key] for key in keys) if len(keys) > 1 else one[keys[0]] for one in heroes]
