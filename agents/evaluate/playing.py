"""Scores an agent over fixed seeds, many games at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from ...core.arguments import SEED_LIMIT, check_seed, whole_number
from ...core.engine.engine import Engine
from ...core.engine.match import Match
from ...core.files.replays import Players, Replay
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup
from ...envs.seating.lineup import Lineup
from ...envs.seating.policy import Policy
from ..search import PEEKS
from .intervals import mean_and_interval

MAX_EPISODES = 1_000_000

# Seeds are played in groups that depend on nothing but the setup, because a network's rounding
# can depend on the size of its batch.
_MOST_GAMES, _MOST_SEATS = 128, 4096


SeedGroup = list[int]  # of episodes that are played side by side


@dataclass(frozen=True)
class Outcome:
    """One episode. Where the agent has several seats, these are their means."""

    seed: int
    report: dict[str, float]  # the score, then the milestones
    reward: float
    steps: int
    actions: np.ndarray | None = field(default=None, compare=False)  # by step, seat and head
    counts: dict[str, float] = field(default_factory=dict)  # summed over the agent's seats
    moves: int = 0  # how many actions its seats took
    illegal_moves: int = 0  # how many of them were masked


def play_group(lineup: Lineup, seeds: SeedGroup, record: bool = False) -> list[Outcome]:
    """Plays one game for each seed, side by side, until the agent's part in each is over."""
    seats = lineup.seats
    engine = Engine(lineup.setup, len(seeds), seat=lineup.sole_seat)
    seating = lineup.seat(engine)
    seating.seed_policies(seeds[0])
    engine.reset(seeds)
    rewards, steps = np.zeros(len(seeds)), np.zeros(len(seeds), np.int64)
    moves, illegal = np.zeros((2, len(seeds), len(seats)), np.int64)
    history: list[np.ndarray] = []
    while (playing := (acting := engine.playing[:, seats]).any(1)).any():
        engine.ended[:] = ~playing  # what the others do from here changes no result
        seating.act(engine)
        engine.step_unseen()
        rewards += engine.rewards[:, seats].mean(1)
        steps += playing
        moves += acting
        illegal += engine.illegal[:, seats]
        if record:
            history.append(engine.actions.copy())
    seating.finish()
    names = ("score", *lineup.setup.game.milestones)
    reports = engine.reports[:, seats].mean(1, dtype=np.float64).tolist()
    actions = np.stack(history, 1) if record else None
    return [
        Outcome(
            seed,
            dict(zip(names, reports[game], strict=True)),
            float(rewards[game]),
            int(steps[game]),
            None if actions is None else actions[game, : steps[game]],
            {name: float(it[game, seats].sum()) for name, it in seating.counts.items()},
            int(moves[game].sum()),
            int(illegal[game].sum()),
        )
        for game, seed in enumerate(seeds)
    ]


def games_side_by_side(setup: Setup) -> int:
    return min(_MOST_GAMES, max(1, _MOST_SEATS // len(setup.plan.seats)))


def seed_groups(lineup: Lineup, episodes: int, seed: int = 0) -> list[SeedGroup]:
    """The seeds from `seed` on, in the groups that are played side by side."""
    episodes, seed = whole_number("episodes", episodes, 1, MAX_EPISODES), check_seed(seed)
    seeds = [(seed + index) % SEED_LIMIT for index in range(episodes)]
    together = all(it.side_by_side for it in lineup.players if isinstance(it, Policy))
    size = games_side_by_side(lineup.setup) if together else 1
    return [seeds[first : first + size] for first in range(0, episodes, size)]


def play_groups(
    lineup: Lineup, groups: Sequence[SeedGroup], record: bool = False
) -> Iterator[list[Outcome]]:
    return (play_group(lineup, group, record) for group in groups)


def play_episodes(lineup: Lineup, episodes: int, seed: int = 0) -> list[Outcome]:
    groups = play_groups(lineup, seed_groups(lineup, episodes, seed))
    return [outcome for group in groups for outcome in group]


def mean_score(outcomes: Sequence[Outcome]) -> tuple[float, float | None]:
    """The mean, and half the width of its 95% interval, which one episode does not have."""
    return mean_and_interval([outcome.report["score"] for outcome in outcomes])


def summarise(lineup: Lineup, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    game = lineup.setup.game
    score, ci95 = mean_score(outcomes)
    figures: dict[str, list[float]] = {}
    if game.figures is not None:
        for outcome in outcomes:
            for name, value in game.figures(lineup.setup, outcome.seed, outcome.report).items():
                figures.setdefault(name, []).append(value)
    counted = dict.fromkeys(name for outcome in outcomes for name in outcome.counts)
    figures |= {name: [it.counts.get(name, 0) for it in outcomes] for name in counted}
    return {
        "score": score,
        "ci95": ci95,
        **{name: fmean(values) for name, values in figures.items()},
        "reward": fmean(outcome.reward for outcome in outcomes),
        "steps": fmean(outcome.steps for outcome in outcomes),
        "illegal_actions": sum(it.illegal_moves for it in outcomes)
        / max(1, sum(it.moves for it in outcomes)),
        "milestones": {
            name: fmean(outcome.report[name] for outcome in outcomes) for name in game.milestones
        },
        "scores": [outcome.report["score"] for outcome in outcomes],
    } | ({"peeked": True} if any(figures.get(PEEKS, ())) else {})


def across_seeds(summaries: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The mean of several training runs' summaries, with Student's interval over their scores."""
    mean = _means(summaries) | {"ci95": mean_and_interval([it["score"] for it in summaries])[1]}
    return mean | ({"peeked": True} if any(it.get("peeked") for it in summaries) else {})


def _means(tables: Sequence[dict[str, Any]]) -> dict[str, Any]:
    columns: dict[str, list[Any]] = {key: [table.get(key) for table in tables] for key in tables[0]}
    return {key: _mean(column) for key, column in columns.items()}


def _mean(values: list[Any]) -> Any:
    """Of numbers, or item by item of tables or of lists."""
    if None in values:
        return None
    if isinstance(values[0], list):
        return [fmean(column) for column in zip(*values, strict=True)]
    return _means(values) if isinstance(values[0], dict) else fmean(values)


def replay_of(
    setup: Setup,
    seed: int,
    actions: np.ndarray,
    kind: ObservationKind | None = None,
    players: Players = None,
) -> Replay:
    """The game that was scored, from its recorded actions: by step, seat and head."""
    match = Match(setup)
    match.reset(seed)
    for step in actions:
        match.engine.actions[0] = step
        match.step_unseen()
    return Replay.of(match, kind, players)


def record_game(lineup: Lineup, seed: int | None = None) -> Replay:
    """One game, played until every seat has ended."""
    match = Match(lineup.setup)
    seating = lineup.seat(match.engine)
    match.reset(seed)
    seating.seed_policies(match.seed)
    while not match.ended:
        seating.act(match.engine)
        match.step_unseen()
    seating.finish()
    return Replay.of(match, lineup.agent_kind, lineup.named_pools)
