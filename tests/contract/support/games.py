"""The games that the contract suite covers, and ways to play one.

In Playfield's own tests, importing this adds Coin Run.
"""

import os
import sys
import zlib
from pathlib import Path

import gymnasium
import numpy as np

import playfield
from playfield.core.registry import GAMES, find_entry

SHIPPED = [entry for entry in GAMES.values() if entry.home is None]
if chosen := os.environ.get("PLAYFIELD_CONTRACT_GAMES"):
    EVERY_GAME = [find_entry(name) for name in chosen.split()]
else:
    sys.path.append(str(Path(__file__).parents[3] / "template" / "src"))
    COIN_RUN = find_entry(playfield.register_game("coin_run"))
    EVERY_GAME = [*SHIPPED, COIN_RUN]


def _variants(entry):
    """The game, and then each task that has rules and an id of its own, as if it were a game."""
    yield entry._replace(tasks=tuple(entry.tasks_under(None)))
    for task in (it for it in entry.tasks if it.env_id):
        ids = {"env_id": task.env_id, "expert_id": task.expert_id}
        yield entry._replace(benchmark=task.preset, tasks=(task,), **ids)


BY_ID = {it.env_id: it for entry in EVERY_GAME for it in _variants(entry)}
VARIANTS = list(BY_ID.values())
MULTI_AGENT = [entry for entry in VARIANTS if entry.multi_agent]


def label(entry):
    """Such as `survival`, or `survival-teams`."""
    return "-".join(filter(None, (entry.key, entry.tasks and entry.tasks[0].preset)))


def make(entry, **options):
    """The bare env, under the game's benchmark preset."""
    return gymnasium.make(entry.env_id, **options).unwrapped


def make_vec(entry, num_envs, **options):
    """Env i has the seed `seed + i`, so a test can play it again in a single env."""
    return gymnasium.make_vec(entry.env_id, num_envs, **{"seeding": "consecutive", **options})


def cut_short(entry, steps):
    """The config under which a game of several seats is truncated after so many steps."""
    return make(entry).match.setup.config.limit_steps(steps)


def choose(env, agent):
    """The action of `random` or a bot's style. `mixed` is mostly the bot, with random moves."""
    if agent == "mixed":
        agent = "random" if env.match.steps % 11 > 6 else "scripted"
    heads = env.match.suggest(agent, env.seat)
    return heads if len(heads) > 1 else int(heads[0])


def play(env, agent, steps=None):
    """Steps to the end of the episode, or for `steps`, yielding each action and its result."""
    for _ in range(steps or 1_000_000):
        action = choose(env, agent)
        result = env.step(action)
        yield action, *result
        if result[2] or result[3]:
            return
    assert steps, "the episode never ended"


def finish(env, agent):
    """The last info of the episode."""
    *_, last = play(env, agent)
    return last[-1]


def future(env, steps=60):
    """What mixed play leads to from here, in a form that can be compared."""
    return [
        (np.asarray(action).tolist(), observation.tobytes(), reward, env.state_hash())
        for action, observation, reward, *_ in play(env, "mixed", steps)
    ]


def midgame(entry, seed=3, **options):
    """An env a third of the way through the first episode from `seed` that is not over at once."""
    env = make(entry, **options)
    env.reset(seed=seed)
    length = sum(1 for _ in play(env, "mixed"))
    if length < 12:
        return midgame(entry, seed + 1, **options)
    env.reset(seed=seed)
    list(play(env, "mixed", length // 3))
    return env


class HashPolicy:
    """A policy that can be pickled, and whose actions depend on all that it sees."""

    def __init__(self, choices):
        self.choices = np.array(choices)

    def __call__(self, observations, masks):
        return np.array([zlib.crc32(row) % self.choices for row in observations]).squeeze(
            1 if len(self.choices) == 1 else ()
        )


def side_score(info):
    """The score that `evaluate` gives. In a team, an env's own `score` is of its one seat."""
    return info.get("team_score", info["score"])
