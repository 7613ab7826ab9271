"""Who a learner plays against: bots, fixed agents, itself, earlier selves and exploiters."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....core.engine.engine import Engine
from ....core.errors import InputError
from ....core.observe.kinds import DEFAULT_KIND
from ....core.setup import Setup
from ....envs.seating.draws import at_random, by_team
from ....envs.seating.roles import other_seats, roles_of, seats_of
from ....envs.seating.seating import Player, Seating
from ...networks.ops import Weights
from ...networks.policy import TrainedPolicy
from ...networks.tensor_files import prefixed, under
from ...networks.weights import checked_weights
from ..recipes import OpponentsRecipe

_FINE = 1 << 30  # steps between a chance of 0 and one of 1
_MEMORY = 400  # about how many of its latest meetings an opponent's record reflects
_LEAST_WEIGHT = 0.02  # so that a beaten opponent is still met, and is not forgotten


class SelfPlayPool:
    """A network as it is now, with a ring of frozen copies of what it was."""

    def __init__(self, present: TrainedPolicy, recipe: OpponentsRecipe) -> None:
        self.present, self._every = present, recipe.past_every
        self.past = [self._copy() for _ in range(recipe.past_selves)]

    def _copy(self) -> TrainedPolicy:
        present, kind = self.present, self.present.observation_kind or DEFAULT_KIND
        return TrainedPolicy(present.network, present.weights, kind)

    def refresh(self, updates: int) -> TrainedPolicy | None:
        """Every so many updates, the oldest copy takes the present weights. Returns that copy."""
        if updates % self._every:
            return None
        oldest = self.past[updates // self._every % len(self.past)]
        oldest.weights = self.present.weights
        return oldest

    def to_tensors(self) -> dict[str, np.ndarray]:
        tensors: dict[str, np.ndarray] = {}
        for index, policy in enumerate(self.past):
            tensors |= prefixed(f"past/{index}", policy.weights)
        return tensors

    def restore(self, tensors: Mapping[str, np.ndarray], source: object) -> None:
        slots = self.present.network.slots
        for index, policy in enumerate(self.past):
            policy.weights = Weights(
                checked_weights(under(f"past/{index}", tensors), slots, source)
            )


class League:
    """Draws the opponents of each episode, and keeps their records against the learner.

    Args:
        pools: By role: each name's players. Names are equally likely, and a name's players share
            its chance. A player of None is the learner itself.
        by_record: Prefers those who beat the learner, as in AlphaStar's prioritised self-play.
    """

    def __init__(
        self,
        setup: Setup,
        role: str,
        pools: Mapping[str, Sequence[Sequence[Player]]],
        by_record: bool = False,
    ) -> None:
        self.own_seats, self._by_record = seats_of(setup, role), by_record
        self._has_places = len(roles_of(setup)) == 1
        self._points = by_team(at_random, setup.plan.team_size)
        self.players: list[Player] = [None]
        self._seats = other_seats(setup, role)
        self._chances: dict[str, np.ndarray] = {}  # by role, and then by index in `players`
        for other in self._seats:
            shares = [(self._add(it), 1 / len(name)) for name in pools[other] for it in name]
            indexes, weights = zip(*shares, strict=True)
            self._chances[other] = np.bincount(indexes, weights)
        # By index in `players`: how often it beats the learner.
        self.win_rates = np.full(len(self.players), 0.5)
        self._results = np.zeros((2, len(self.players)))  # wins and meetings, not yet counted

    @property
    def most_own_seats(self) -> int:
        """How many seats of one game the learner may have."""
        shared = (self._seats[role] for role in self._seats if self._chances[role][0])
        return len(self.own_seats) + sum(map(len, shared))

    def _add(self, player: Player) -> int:
        if player not in self.players:
            self.players.append(player)
        return self.players.index(player)

    def seat(self, engine: Engine) -> Seating:
        return Seating(engine, [self.players] * engine.playing.shape[1], draw=self._draw)

    def chances(self, role: str) -> np.ndarray:
        """Of each player, for a seat of `role`."""
        chances = self._chances[role]
        if self._by_record:
            chances = chances * (self.win_rates[: len(chances)] ** 2 + _LEAST_WEIGHT)
        return chances / chances.sum()

    def _draw(self, envs: np.ndarray, seeds: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        """The learner has its own seats, and each other seat or team draws by `chances`."""
        points = self._points(envs, seeds, np.full_like(sizes, _FINE)) / _FINE
        places = np.zeros(points.shape, np.int64)
        for role, seats in self._seats.items():
            totals = self.chances(role).cumsum()[:-1]
            places[:, seats] = totals.searchsorted(points[:, seats], "right")
        return places

    def record(self, seating: Seating, engine: Engine, envs: np.ndarray) -> None:
        """Counts the results of games that the learner has finished. A higher score wins."""
        if not self._by_record or not self._seats:
            return
        scores = engine.reports[envs, :, 0]
        if self._has_places:  # a rival that is still in the game has outlasted the learner
            scores = np.where(engine.playing[envs], np.inf, scores)
        own = scores[:, self.own_seats].mean(1, keepdims=True)
        others = [seat for role in self._seats for seat in self._seats[role]]
        wins = (np.sign(scores[:, others] - own) + 1) / 2
        who = seating.seated[envs][:, others].ravel()
        for totals, weights in zip(self._results, (wins.ravel(), None), strict=True):
            totals += np.bincount(who, weights, len(self.players))

    def take_results(self) -> np.ndarray:
        results, self._results = self._results, np.zeros_like(self._results)
        return results

    def add_results(self, results: np.ndarray) -> None:
        """Takes the sum of every worker's `take_results`."""
        wins, meetings = results
        self.win_rates = (self.win_rates * _MEMORY + wins) / (_MEMORY + meetings)

    def forget(self, player: Player) -> None:
        """Says that `player` has new weights, so its record no longer holds."""
        if player is not None and player in self.players:
            self.win_rates[self.players.index(player)] = 0.5

    def restore(self, win_rates: np.ndarray, source: object) -> None:
        if (
            win_rates.shape != self.win_rates.shape
            or not ((win_rates >= 0) & (win_rates <= 1)).all()
        ):
            raise InputError(f"{source} is damaged: its records do not fit its opponents.")
        self.win_rates = win_rates.astype(np.float64)
