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
from ...core.errors import InputError
from ...core.files.disk import read_table
from ...core.game import Game
from ...core.setup import Setup
from ...envs.seating.seating import Player
from . import SEARCH_FILE
from .simulator import MAX_WORLDS, Planner, Simulator, Worlds

_TEAMS_FILE = "search-teams.toml"  # in a game with teams, it replaces `SEARCH_FILE`
_WORLDS_A_CANDIDATE = 4  # on average, at the least. With fewer, the choice would be mostly luck.

Order = tuple[int, ...]  # its clicks


class Holding(Settings):
    """For a short look ahead. A candidate holds one head of the action at one value for a while."""

    heads: list[Annotated[int, Field(ge=0)]]  # those that it tries
    steps: Annotated[int, Field(ge=1)]  # for which it holds one, and so between decisions
    horizon: Annotated[int, Field(ge=1)]  # a simulation's steps. Their rewards are its value.
    discount: Annotated[float, Field(gt=0, le=1)] = 1.0
    least_gain: Annotated[float, Field(ge=0)] = 0.0  # in some world, or a decision ends early
    life: Annotated[float, Field(ge=0)] = 0.0  # what the death of a seat costs in a simulation
    rewards: dict[str, float] = {}  # in a simulation, these go over those of the game's config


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
    holding: Holding | None = None


def search_settings(game: Game, teams: bool = False) -> SearchSettings:
    file = game.folder / SEARCH_FILE
    if teams and (game.folder / _TEAMS_FILE).is_file():
        file = game.folder / _TEAMS_FILE
    return validate(SearchSettings, check_version(read_table(file), file), file)


def make_search(
    setup: Setup, simulations: int | None, guide: Player, see_hidden: bool = False
) -> "Search":
    """The search that the game's `search.toml` describes, with other `simulations` if given."""
    settings = search_settings(setup.game, setup.plan.team_size > 1)
    if simulations is not None:
        simulations = whole_number("The N of search:N", simulations, 1, MAX_WORLDS)
        settings = settings.model_copy(update={"simulations": simulations})
    return (HoldingSearch if settings.holding else Search)(settings, guide, see_hidden)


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
            if self._see_hidden or len(left) == 2 or self._is_settled(scores):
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

    def _is_settled(self, scores: np.ndarray) -> bool:
        """Whether one round shows that more would be wasted. The guide's scores are the first."""
        return bool((scores[0] >= 1).all())

    def _sample(self, simulator: Simulator, worlds: int, times: int) -> Worlds:
        """Some new worlds, so many times over."""
        holding = self._settings.holding
        draw = simulator.peek if self._see_hidden else simulator.sample
        return draw(worlds, holding and holding.rewards).branch(np.tile(np.arange(worlds), times))

    def _scores(self, simulator: Simulator, orders: list[Order], worlds: int) -> np.ndarray:
        """The final score of each order in each of some new worlds: (orders, worlds)."""
        copies = self._sample(simulator, worlds, len(orders))
        openings = [order for order in orders for _ in range(worlds)]
        return copies.rollout(self._guide, openings=openings).reshape(len(orders), worlds)


class HoldingSearch(Search):
    """For games whose end is too far off to play to: an order is worth the next few rewards.

    An order has a value for one head, and -1 for the others, which the guide goes on choosing.
    """

    def __init__(self, settings: SearchSettings, guide: Player, see_hidden: bool = False) -> None:
        super().__init__(settings, guide, see_hidden)
        assert settings.holding is not None
        self._holding = settings.holding
        self._held: dict[int, list[Order]] = {}  # by id: the chosen order, for each step left

    def plan(self, simulator: Simulator) -> Any:
        action, held = simulator.suggest(self._guide), self._held.get(simulator.id)
        if not held or (max(held[0]) >= 0 and held[0] not in self._candidates(simulator)):
            candidates = self._candidates(simulator)
            if self._holding.steps == 1:  # one that holds the guide's own value would be the same
                own = tuple(action.tolist())
                candidates = [own, *(it for it in candidates[1:] if not (action == it).any())]
            held = [self._best(simulator, candidates)] * self._holding.steps
            self._held[simulator.id] = held
        order = np.array(held.pop())
        action = np.where(order >= 0, order, action)
        return action if len(action) > 1 else action[0]

    def end(self, ids: np.ndarray) -> None:
        for finished in ids.tolist():
            self._held.pop(finished, None)

    def _candidates(self, simulator: Simulator) -> list[Order]:
        masks = np.split(simulator.mask, np.cumsum(simulator.choices)[:-1])
        if max(self._holding.heads, default=0) >= len(masks):
            raise InputError(f"{SEARCH_FILE}: holding.heads should be below {len(masks)}.")
        orders = [(-1,) * len(masks)]
        for head in self._holding.heads:
            values = np.flatnonzero(masks[head]).tolist() if masks[head].sum() > 1 else []
            orders += [(*orders[0][:head], it, *orders[0][head + 1 :]) for it in values]
        return orders[: max(2, self._settings.simulations)]

    def _is_settled(self, scores: np.ndarray) -> bool:
        """Mostly no foe is near, and then no order gains much in any world."""
        return bool((scores - scores[0]).max() < self._holding.least_gain)

    def _scores(self, simulator: Simulator, orders: list[Order], worlds: int) -> np.ndarray:
        holding, held = self._holding, np.repeat(orders, worlds, 0)
        returns, _ = self._sample(simulator, worlds, len(orders)).play_holding(
            self._guide, holding.horizon, held, holding.steps, holding.discount, holding.life
        )
        return returns.reshape(len(orders), worlds)
