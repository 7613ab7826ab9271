"""The held-out opponents, as a population: each episode meets one member, in all the other seats.

Members take turns by seed, so every agent meets the same member on the same level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.engine.engine import Engine
from ...core.game import Game
from ...core.setup import Setup, role_of
from ...envs.registry import find_entry
from ...envs.seating.seating import Seating
from ..lookup import Agent
from . import playing
from .lineup import Lineup
from .playing import Outcome

HELD_OUT = "held-out"  # for `opponents=`
BY_OPPONENT = "by_opponent"

Summary = dict[str, Any]


def held_out(game: Game, role: str) -> tuple[str, ...]:
    """The names of the opponents that training for this role must not meet."""
    tasks = (task for task in find_entry(game).tasks if task.role in (None, role))
    return next((task.held_out for task in tasks), ())


@dataclass(frozen=True)
class PopulationLineup(Lineup):
    """A lineup whose pools are populations. Each has a player for each of `members`."""

    members: tuple[str, ...] = ()

    @classmethod
    def against(
        cls, agent: Agent, setup: Setup, role: str, members: Sequence[str]
    ) -> "PopulationLineup":
        return cls(**vars(Lineup.named(agent, setup, role, members)), members=tuple(members))

    def seat(self, engine: Engine, first_game: int | None = None) -> Seating:
        pools = [
            [self.agent] if at in self.seats else self.pools[role_of(name)]
            for at, name in enumerate(self.setup.plan.seats)
        ]
        return _SeatingInTurn(engine, pools, first_game, self.kind)


class _SeatingInTurn(Seating):
    """Every seat takes the member of its pool whose turn it is, in place of a draw of its own."""

    def draw(self, engine: Engine) -> None:
        if (seeds := engine.episodes["seed"].tobytes()) != self._drawn_for:
            turns = np.frombuffer(seeds, np.uint64)[:, None] % self._sizes.astype(np.uint64)
            self.seated = self._members[self._firsts + turns.astype(np.int64)]
            self._drawn_for = seeds
            self._drive(engine)


def summarise(lineup: Lineup, outcomes: Sequence[Outcome]) -> Summary:
    """As `playing.summarise`. A population adds the score against each member that was met."""
    summary = playing.summarise(lineup, outcomes)
    if not isinstance(lineup, PopulationLineup):
        return summary
    by_opponent = {}
    for turn, name in enumerate(lineup.members):
        if met := [it for it in outcomes if it.seed % len(lineup.members) == turn]:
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
