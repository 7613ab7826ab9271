"""Scores against a population: each episode meets one member, in all the other seats."""

from collections.abc import Sequence
from typing import Any

from ...envs.seating.lineup import Lineup
from . import playing
from .playing import Outcome

BY_OPPONENT = "by_opponent"

Summary = dict[str, Any]


def summarise(lineup: Lineup, outcomes: Sequence[Outcome]) -> Summary:
    """As `playing.summarise`. A population adds the score against each member that was met."""
    summary = playing.summarise(lineup, outcomes)
    if not lineup.population:
        return summary
    by_opponent = {}
    for turn, name in enumerate(lineup.population):
        if met := [it for it in outcomes if it.seed % len(lineup.population) == turn]:
            score, ci95 = playing.mean_score(met)
            by_opponent[name] = {"score": score, "ci95": ci95, "episodes": len(met)}
    return summary | _with_worst(by_opponent)


def across_seeds(summaries: Sequence[Summary]) -> Summary:
    """As `playing.across_seeds`. The worst opponent is the one with the lowest mean."""
    if BY_OPPONENT not in summaries[0]:
        return playing.across_seeds(summaries)
    by_opponent = {
        name: playing.across_seeds([it[BY_OPPONENT][name] for it in summaries])
        | {"episodes": first["episodes"]}
        for name, first in summaries[0][BY_OPPONENT].items()
    }
    added = _with_worst(by_opponent)
    plain = [{key: it for key, it in summary.items() if key not in added} for summary in summaries]
    return playing.across_seeds(plain) | added


def _with_worst(by_opponent: dict[str, Summary]) -> Summary:
    worst = min(by_opponent, key=lambda name: by_opponent[name]["score"])
    return {"worst": by_opponent[worst]["score"], "worst_opponent": worst, BY_OPPONENT: by_opponent}
