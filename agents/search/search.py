"""The agent `search`: rollout policy improvement over whole orders, with sequential halving.

At each decision it lists some candidate orders, with the guide's own first. It plays each in the
same sampled worlds, lets the guide finish those games, and drops the worse half. It repeats that
until one order is left. Sharing the worlds means that luck cancels between candidates.
"""

import math
from collections import Counter
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from ...core.arguments import whole_number
from ...core.config import Settings, check_version, validate
from ...core.files.disk import read_table
from ...core.game import Game
from ...envs.seating.seating import Player
from . import SEARCH_FILE
from .simulator import MAX_WORLDS, Planner, Simulator

_WORLDS_A_CANDIDATE = 4  # on average, at the least. With fewer, the choice would be mostly luck.

Order = tuple[int, ...]  # its clicks


class SearchSettings(Settings):
    simulations: Annotated[int, Field(ge=1)]  # for each decision, by default
    # The bot's styles, or `random`, that propose orders. With none, each legal action is one.
    proposers: list[str] = []
    proposals: Annotated[int, Field(ge=1)] = 16  # asked of each proposer
    # An action that is legal only between orders, where an order takes several actions.
    wait_action: int | None = None
    cancel_action: int | None = None  # a proposed order that ends with it is left out
    trust_waits: bool = False  # saves time: when the guide waits, nothing else is tried
    # Another order must beat the guide's by this much, divided by the root of its simulations.
    margin: Annotated[float, Field(ge=0)] = 0.0


def search_settings(game: Game) -> SearchSettings:
    file = game.folder / SEARCH_FILE
    return validate(SearchSettings, check_version(read_table(file), file), file)


def make_search(
    game: Game, simulations: int | None, guide: Player, see_hidden: bool = False
) -> "Search":
    """The search that the game's `search.toml` describes, with other `simulations` if given."""
    settings = search_settings(game)
    if simulations is not None:
        simulations = whole_number("The N of search:N", simulations, 1, MAX_WORLDS)
        settings = settings.model_copy(update={"simulations": simulations})
    return Search(settings, guide, see_hidden)


class Search(Planner):
    """`see_hidden` lets it know every secret and every roll, to show that a level can be won."""

    def __init__(self, settings: SearchSettings, guide: Player, see_hidden: bool = False) -> None:
        self._settings, self._guide, self._see_hidden = settings, guide, see_hidden
        self._clicks: dict[int, list[int]] = {}  # by id: the rest of the chosen order

    def plan(self, simulator: Simulator) -> Any:
        clicks = self._clicks.get(simulator.id)
        if not clicks or not simulator.mask[clicks[0]]:
            candidates = self._candidates(simulator)
            clicks = self._clicks[simulator.id] = list(self._best(simulator, candidates))
        return clicks.pop(0)

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._clicks.pop(finished, None)

    def _candidates(self, simulator: Simulator) -> list[Order]:
        """The guide's order, then the others that were proposed most often."""
        settings = self._settings
        proposers = [self._guide, *settings.proposers * settings.proposals]
        if settings.trust_waits and self._orders(simulator, proposers[:1]) == [
            (settings.wait_action,)
        ]:
            return [(settings.wait_action or 0,)]
        own, *proposed = self._orders(simulator, proposers)
        legal = np.flatnonzero(simulator.mask).tolist()
        if settings.proposers:
            proposed = [order for order in proposed if order[-1] != settings.cancel_action]
            proposed += [(action,) for action in legal if action == settings.wait_action]
        else:
            proposed = [(action,) for action in legal]
        others = [order for order, _ in Counter(proposed).most_common() if order != own]
        room = settings.simulations // (1 if self._see_hidden else _WORLDS_A_CANDIDATE)
        return [own, *others[: max(1, room)]]

    def _orders(self, simulator: Simulator, agents: list[Player]) -> list[Order]:
        worlds = (simulator.peek if self._see_hidden else simulator.sample)(len(agents))
        return [tuple(order) for order in worlds.next_orders(agents, self._settings.wait_action)]

    def _best(self, simulator: Simulator, candidates: list[Order]) -> Order:
        """The guide's order is never dropped early, since the last choice is against it."""
        left, budget = list(range(len(candidates))), self._settings.simulations
        totals, samples = np.zeros(len(candidates)), 0
        while len(left) > 1 and budget >= len(left):
            rounds = math.ceil(math.log2(len(left)))
            worlds = 1 if self._see_hidden else max(1, budget // rounds // len(left))
            scores = self._scores(simulator, [candidates[it] for it in left], worlds)
            totals[left] += scores.sum(1)
            samples, budget = samples + worlds, budget - scores.size
            if self._see_hidden or len(left) == 2 or (scores[0] >= 1).all():
                break
            left = [
                0,
                *sorted(left[1:], key=lambda it: -totals[it])[: math.ceil(len(left) / 2) - 1],
            ]
        if not samples:
            return candidates[0]
        best = max(left, key=lambda it: totals[it])
        margin = 0 if self._see_hidden else self._settings.margin / math.sqrt(samples)
        return candidates[best if (totals[best] - totals[0]) / samples > margin else 0]

    def _scores(self, simulator: Simulator, orders: list[Order], worlds: int) -> np.ndarray:
        """The final score of each order in each of some new worlds: (orders, worlds)."""
        sampled = simulator.peek() if self._see_hidden else simulator.sample(worlds)
        copies = sampled.branch(np.tile(np.arange(worlds), len(orders)))
        openings = [order for order in orders for _ in range(worlds)]
        return copies.rollout(self._guide, openings=openings).reshape(len(orders), worlds)
