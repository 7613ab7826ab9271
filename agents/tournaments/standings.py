"""Turns a tournament's games into ratings and the pairwise table."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from .games import Entrant, PlayedSeed
from .ratings import fit_elo, least_error, resampled_elo


class Standings:
    """The sums that the ratings are made from. `anchor` is the agent that is rated 1000."""

    def __init__(self, entrants: Sequence[Entrant], sides: list[list[int]], anchor: str) -> None:
        self.games = 0
        self._entrants, self._sides = entrants, sides
        places = {(it.agent, it.role): index for index, it in enumerate(entrants)}
        self._anchors = np.array([places[anchor, it.role] for it in entrants])
        self._peekers: set[int] = set()
        self._wins: list[np.ndarray] = []  # for each seed, as `fit_elo` takes them
        self._score_sums, self._appearances = np.zeros((2, len(entrants)))

    @property
    def seeds(self) -> int:
        return len(self._wins)

    def add(self, played: PlayedSeed) -> None:
        """In each game, a side beats every side that has a lower score."""
        who = played.seated[:, [side[0] for side in self._sides]]
        scores = np.stack([played.scores[:, side].mean(1) for side in self._sides], 1)
        wins = np.zeros((len(self._entrants),) * 2)
        for entrants, results in zip(who, scores, strict=True):
            points = (np.sign(np.subtract.outer(results, results)) + 1) / 2
            np.add.at(wins, np.ix_(entrants, entrants), points)
        np.fill_diagonal(wins, 0)
        self._wins.append(wins)
        np.add.at(self._score_sums, who, scores)
        np.add.at(self._appearances, who, 1)
        self._peekers |= played.peekers
        self.games += len(who)

    def ratings(self) -> list[dict[str, Any]]:
        """Best first. With two roles, an agent's rating is the mean of those in its `roles`."""
        if not self._wins:
            return []
        wins = np.array(self._wins)
        elo = fit_elo(wins.sum(0), self._anchors)
        resampled = resampled_elo(wins, self._anchors) if self.seeds > 1 else None

        def rating(entrants: list[int]) -> dict[str, Any]:
            contrast = np.zeros(len(elo))
            contrast[entrants] += 1 / len(entrants)
            contrast[self._anchors[entrants]] -= 1 / len(entrants)
            spread = None
            if resampled is not None:
                floor = least_error(wins.sum(0), elo, contrast)
                spread = max(floor, resampled[:, entrants].mean(1).std(ddof=1))
            return {
                "elo": float(elo[entrants].mean()),
                "ci95": None if spread is None else 1.96 * float(spread),
                "score": fmean(self._score_sums[entrants] / self._appearances[entrants]),
            } | ({} if self._peekers.isdisjoint(entrants) else {"peeked": True})

        by_agent: dict[str, list[int]] = {}
        for index in np.flatnonzero(self._appearances).tolist():
            by_agent.setdefault(self._entrants[index].agent, []).append(index)
        rows = [{"agent": agent, **rating(entrants)} for agent, entrants in by_agent.items()]
        if len({it.role for it in self._entrants}) > 1:
            for row, entrants in zip(rows, by_agent.values(), strict=True):
                row["roles"] = {self._entrants[it].role: rating([it]) for it in entrants}
        return sorted(rows, key=lambda row: -row["elo"])

    def pairwise(self) -> dict[str, dict[str, float]]:
        """The share of meetings that one agent wins against another. A draw counts half.

        With two roles, the first agent plays the first role, and the other the second.
        """
        wins, entrants = np.sum(self._wins, 0), self._entrants
        table: dict[str, dict[str, float]] = {}
        for one, other in np.argwhere(wins + wins.T).tolist() if self._wins else ():
            if entrants[one].role == entrants[0].role:
                share = wins[one, other] / (wins[one, other] + wins[other, one])
                table.setdefault(entrants[one].agent, {})[entrants[other].agent] = float(share)
        return table


def pairwise_caption(roles: Sequence[str]) -> str:
    if len(roles) == 1:
        return "How often the row beats the column"
    return f"How often the row, as {roles[0]}, beats the column, as {roles[1]}"
