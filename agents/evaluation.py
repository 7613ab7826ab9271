"""Scores an agent over fixed seeds, many games at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import numpy as np

from ..core.engine import SEED_LIMIT, Engine, check_seed, whole_number
from ..core.match import Match
from ..core.replays import Replay
from .lineups import Cast, Lineup

MAX_EPISODES = 1_000_000

# Seeds are played in groups that depend on nothing but the setup, because a network's rounding
# can depend on the size of its batch.
_MOST_GAMES, _MOST_SEATS = 256, 4096


@dataclass(frozen=True)
class Outcome:
    """One episode. Where the agent has several seats, these are their means."""

    seed: int
    report: dict[str, float]  # the score, then the milestones
    reward: float
    steps: int


def play_group(cast: Cast, seeds: Sequence[int]) -> list[Outcome]:
    """Plays one game for each seed, side by side, until the agent's part in each is over."""
    engine, seats = Engine(cast.setup, len(seeds), seat=cast.sole_seat), cast.seats
    lineup = Lineup(cast, engine)
    sight = engine.reset(seeds)
    lineup.deal()
    rewards, steps = np.zeros(len(seeds)), np.zeros(len(seeds), np.int64)
    while (playing := engine.playing[:, seats].any(1)).any():
        engine.episodes["ended"] = ~playing  # what the others do from here changes no result
        if lineup.policies:
            lineup.act(sight)
            sight = engine.step()[:2]
        else:
            engine.step_unseen()
        rewards += engine.rewards[:, seats].mean(1)
        steps += playing
    names = ("score", *cast.setup.game.milestones)
    reports = engine.reports[:, seats].mean(1, dtype=np.float64).tolist()
    return [
        Outcome(seed, dict(zip(names, report, strict=True)), reward, length)
        for seed, report, reward, length in zip(
            seeds, reports, rewards.tolist(), steps.tolist(), strict=True
        )
    ]


def play_groups(cast: Cast, episodes: int, seed: int = 0) -> Iterator[list[Outcome]]:
    """Plays the seeds from `seed` on, and yields their outcomes a group at a time."""
    episodes, seed = whole_number("episodes", episodes, 1, MAX_EPISODES), check_seed(seed)
    seeds = [(seed + index) % SEED_LIMIT for index in range(episodes)]
    size = min(_MOST_GAMES, max(1, _MOST_SEATS // len(cast.setup.plan.seats)))
    for first in range(0, episodes, size):
        yield play_group(cast, seeds[first : first + size])


def play_episodes(cast: Cast, episodes: int, seed: int = 0) -> list[Outcome]:
    return [outcome for group in play_groups(cast, episodes, seed) for outcome in group]


def mean_score(outcomes: Sequence[Outcome]) -> tuple[float, float | None]:
    """The mean, and half the width of its 95% interval, which one episode does not have."""
    scores = [outcome.report["score"] for outcome in outcomes]
    return fmean(scores), 1.96 * stdev(scores) / math.sqrt(len(scores)) if scores[1:] else None


def summarise(cast: Cast, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    game = cast.setup.game
    score, ci95 = mean_score(outcomes)
    figures: dict[str, list[float]] = {}
    if game.figures is not None:
        for outcome in outcomes:
            for name, value in game.figures(cast.setup, outcome.seed, outcome.report).items():
                figures.setdefault(name, []).append(value)
    return {
        "score": score,
        "ci95": ci95,
        **{name: fmean(values) for name, values in figures.items()},
        "reward": fmean(outcome.reward for outcome in outcomes),
        "steps": fmean(outcome.steps for outcome in outcomes),
        "milestones": {
            name: fmean(outcome.report[name] for outcome in outcomes) for name in game.milestones
        },
    }


def record_game(cast: Cast, seed: int | None = None) -> Replay:
    """One game, played until every seat has ended."""
    match = Match(cast.setup)
    lineup = Lineup(cast, match.engine)
    match.reset(seed)
    lineup.deal()
    while not match.ended:
        if lineup.policies:
            lineup.act(match.engine.observe())
        match.step_unseen()
    return Replay.of(match)
