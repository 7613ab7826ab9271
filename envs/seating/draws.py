"""The ways in which each seat chooses a member of its pool as an episode starts.

A draw takes the envs that start, their seeds, and the size of each seat's pool. It returns each
seat's place in its pool: int (envs, seats).
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.compile.compiler import kernel
from ...core.compile.records import Array, i64
from ...core.streams import mix

Draw = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_POOL_DRAW = -7  # sets these draws apart from all else that is made from an episode's seed


def at_random(envs: np.ndarray, seeds: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each seat draws for itself, from the episode's seed alone.

    So a snapshot needs to hold nothing more, and a vector env draws as its single envs would.
    """
    places = np.empty((len(seeds), len(sizes)), np.int64)
    _draw_places(seeds, sizes, places)
    return places


def in_turn(envs: np.ndarray, seeds: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Members take turns by seed, and each takes all the seats of its pool."""
    return (seeds.view(np.uint64)[:, None] % sizes.astype(np.uint64)).astype(np.int64)


def by_team(draw: Draw, team_size: int) -> Draw:
    """One member takes a whole team, but for the seats that have no choice."""
    return partial(_draw_for_teams, draw, team_size) if team_size > 1 else draw


def _draw_for_teams(
    draw: Draw, team_size: int, envs: np.ndarray, seeds: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    return draw(envs, seeds, sizes.reshape(-1, team_size).max(1)).repeat(team_size, 1) % sizes


def as_arranged(places: np.ndarray) -> Draw:
    """No chance: `places` has a row for each env."""
    return lambda envs, seeds, sizes: places[envs]


@kernel("the pools of opponents")
def _draw_places(seeds: Array[i64], sizes: Array[i64], places: Array[i64]) -> None:
    for env, seed in enumerate(seeds):
        for seat, size in enumerate(sizes):
            places[env * len(sizes) + seat] = mix(mix(seed, _POOL_DRAW), seat) % size
