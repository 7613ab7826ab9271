"""The evidence of an agent that cannot be run again: every action that it took.

Only the agent's own actions are stored. The track's opponents play their seats again, so a file
cannot make them play any other way.
"""

import base64
import lzma
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...envs.seating.lineup import Lineup
from ...envs.seating.policy import Policy, Request
from ..evaluate.playing import Outcome, play_episodes
from .file import Episode, Moves

_MOST_NUMBERS = 1 << 28  # of actions: a small file must not unfold into more than fits in memory
_MOST_LZMA_MEMORY = 128 << 20


def moves_of(lineup: Lineup, outcomes: Sequence[Outcome]) -> Moves:
    """`outcomes` were recorded."""
    # Each head's values stand together, which compresses far better than step by step.
    own = [it.actions[:, lineup.seats].T.ravel() for it in outcomes if it.actions is not None]
    packed = lzma.compress(np.concatenate(own).astype("<u2").tobytes())
    episodes = [Episode(seed=it.seed, score=it.report["score"], steps=it.steps) for it in outcomes]
    return Moves(episodes=episodes, actions=base64.b64encode(packed).decode())


def replay_moves(moves: Moves, lineup: Lineup, count: int) -> list[Outcome]:
    """Plays the moves in the agent's seats. Raises unless they are `count` episodes, as claimed."""
    for index, episode in enumerate(moves.episodes):
        if episode.seed != index:
            raise InputError(
                f"a track's seeds run from 0 with no gap, and it has {episode.seed} in the place "
                f"of {index}."
            )
    if len(moves.episodes) != count:
        raise InputError(f"its episodes must be {len(moves.episodes)}, and is {count}.")
    outcomes = play_episodes(
        replace(lineup, agent=_Recording(_unpack(moves, lineup), lineup)), count
    )
    for claimed, played in zip(moves.episodes, outcomes, strict=True):
        score = played.report["score"]
        if (claimed.score, claimed.steps) != (score, played.steps):
            raise InputError(
                f"seed {played.seed} scores {score} in {played.steps:,} steps, and it claims "
                f"{claimed.score} in {claimed.steps:,}."
            )
    return outcomes


def _unpack(moves: Moves, lineup: Lineup) -> list[np.ndarray]:
    """Each episode's actions, by step, the agent's seat and head."""
    heads, seats = len(lineup.setup.plan.choices), len(lineup.seats)
    ends = list(accumulate(episode.steps * seats * heads for episode in moves.episodes))
    if ends[-1] > _MOST_NUMBERS:
        raise InputError("it claims more steps than a track can have.")
    try:
        unpacker = lzma.LZMADecompressor(memlimit=_MOST_LZMA_MEMORY)
        data = unpacker.decompress(base64.b64decode(moves.actions), 2 * ends[-1] + 1)
    except (ValueError, lzma.LZMAError):
        raise InputError("its actions are damaged.") from None
    if len(data) != 2 * ends[-1]:
        raise InputError("its actions are not as many as the steps of its episodes.")
    parts = np.split(np.frombuffer(data, "<u2"), ends[:-1])
    return [part.reshape(heads, seats, -1).T for part in parts]


class _Recording(Policy):
    """Plays the stored actions. The seeds run from 0, so a seed is its episode's index."""

    def __init__(self, episodes: list[np.ndarray], lineup: Lineup) -> None:
        self._actions = np.concatenate(episodes)
        self._lengths = np.array([len(it) for it in episodes])
        self._firsts = self._lengths.cumsum() - self._lengths
        self._seats = lineup.seats

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        raise NotImplementedError("A recording needs the game's step, so only `act_on` works.")

    def act_on(self, request: Request) -> np.ndarray:
        episodes = request.engine.episodes[request.envs]
        seeds, steps = episodes["seed"], episodes["steps"]
        if (short := steps >= self._lengths[seeds]).any():
            raise InputError(f"the actions for seed {seeds[short][0]} stop before its game ends.")
        return self._actions[
            self._firsts[seeds] + steps, np.searchsorted(self._seats, request.seats)
        ]
