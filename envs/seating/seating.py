"""Who sits in each seat, and when each is asked for an action.

Envs with opponents, evaluation, training, the app and the lobby all seat their agents here.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...core.arguments import SEED_LIMIT
from ...core.engine.engine import Engine, ObservationsAndMasks
from ...core.engine.kernels import Driver
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup
from ...core.streams import mix
from .draws import Draw, at_random
from .policy import Policy, Request, ask
from .rewards import OwedRewards
from .seat_ids import SeatIds

# The name of an agent that runs inside the kernel, a policy, or None where the caller acts.
Player = str | Policy | None

_POLICY_DRAWS = -19  # sets a policy's draws apart from all else that is made from a seed
_GONE = ""  # in `Seating.players`, where a policy was


class Seating:
    """Each seat has a pool of players, and draws one of them once an episode."""

    def __init__(
        self,
        engine: Engine,
        pools: Sequence[Sequence[Player]],
        kind: ObservationKind | None = None,
        draw: Draw = at_random,
    ) -> None:
        """`pools` has one pool for each seat.

        Policies are shown `kind`, by default the engine's, unless they name a kind of their own.
        """
        self._kind = kind or engine.kind
        self.players: list[Player] = []
        self._policies: dict[int, Policy] = {}  # by index in `players`
        self._drivers = np.empty(0, np.int8)
        self._holding = False
        # By name, then by env and seat: what policies have counted, such as their simulations.
        self.counts: dict[str, np.ndarray] = {}
        self._ids = SeatIds(engine.count, len(pools))
        self._owed = OwedRewards()
        self._store_pools(engine, pools, draw)
        # By env and seat: the index in `players` of whoever sits there.
        self.seated = np.tile(self._members[self._firsts], (engine.count, 1))
        self._drawn_for: bytes | None = None  # the seeds of the episodes that have drawn
        self._outdated = np.zeros(0, np.int64)  # the envs that drew from earlier pools
        self._drive(engine)

    def set_pools(self, engine: Engine, pools: Sequence[Sequence[Player]], draw: Draw) -> None:
        """Each env draws from `pools` from its next episode on."""
        if engine.started:
            self.draw(engine)
            self._drawn_for = engine.episodes["seed"].tobytes()
            self._owed.pay()
            self._tell_finished(self._ids.update(engine))
        # A trainer may bring new opponents at every update, so those with no seat are let go.
        for index in self._policies.keys() - set(self.seated.ravel().tolist()):
            del self._policies[index]
            self.players[index] = _GONE
        self._store_pools(engine, pools, draw)
        self._pooled, self._outdated = True, np.arange(engine.count)

    def _store_pools(self, engine: Engine, pools: Sequence[Sequence[Player]], draw: Draw) -> None:
        distinct = {id(pool): pool for pool in pools}  # a thousand seats may share one
        firsts, members = {}, []
        for key, pool in distinct.items():
            firsts[key] = len(members)
            members += [self._index_of(player, engine) for player in pool]
        self._members, self._draw = np.array(members), draw
        self._firsts = np.array([firsts[id(pool)] for pool in pools], np.int64)
        self._sizes = np.array([len(pool) for pool in pools], np.int64)
        self._pooled = bool((self._sizes > 1).any())

    @property
    def has_policies(self) -> bool:
        return bool(self._policies)

    def needs_act(self, engine: Engine) -> bool:
        """False if the kernel plays every agent, whatever happens, with no call to `act`."""
        return self._pooled or self.has_policies or _plays_in_real_time(engine.setup)

    def seats_of(self, player: Player) -> np.ndarray:
        """Where `player` sits: bool (envs, seats)."""
        return np.isin(self.seated, self._find(player))

    def replace(self, engine: Engine, seat: int, player: Player) -> None:
        """Gives `seat` to `player`, in every game, as when a bot stands in for a person."""
        index = self._index_of(player, engine)
        if self._sizes[seat] > 1 or self.seated[0, seat] != index:
            self._firsts[seat], self._sizes[seat] = len(self._members), 1
            self._members = np.append(self._members, index)
            self.seated[:, seat] = index
            self._drive(engine)

    def draw(self, engine: Engine) -> None:
        """Draws from the pools for the episodes that have started. `act` does this too."""
        if not self._pooled:
            return
        seeds, before = engine.episodes["seed"], self._drawn_for
        if seeds.tobytes() == before and not len(self._outdated):
            return
        new = np.ones(len(seeds), np.bool_)
        if before is not None:
            new = seeds != np.frombuffer(before, np.int64)
        new[self._outdated] |= engine.episodes["steps"][self._outdated] == 0
        if len(envs := np.flatnonzero(new)):
            places = self._draw(envs, seeds[envs], self._sizes)
            self.seated[envs] = self._members[self._firsts + places]
            self._drawn_for, self._outdated = seeds.tobytes(), self._outdated[~new[self._outdated]]
            self._drive(engine)

    def act(self, engine: Engine, observed: ObservationsAndMasks | None = None) -> None:
        """Readies every seat that is not the caller's for the next step.

        `observed` is what the engine last returned, if the caller has it. That saves observing.
        """
        engine.require_started()
        self._owed.pay()
        self.draw(engine)
        holding = _between_decisions(engine)
        if holding != self._holding:
            self._holding = holding
            self._drive(engine)
        if holding:
            agents = ~self.seats_of(None) & engine.playing
            hold_actions(engine, zip(*np.nonzero(agents), strict=True))
        elif self._policies:
            self._ask_policies(engine, observed)

    def seed_policies(self, seed: int) -> None:
        """Seeds each policy's `rng`, so that the games from `seed` can be played again."""
        for index, policy in self._policies.items():
            policy.seed_rng(mix(mix(seed, _POLICY_DRAWS), index) % SEED_LIMIT)

    def finish(self) -> None:
        """Tells the policies that all their seats have ended."""
        self._owed.pay()
        self._owed.clear()
        self._tell_finished(self._ids.release_all())

    def _ask_policies(self, engine: Engine, observed: ObservationsAndMasks | None) -> None:
        self._owed.clear()
        in_python = [
            (index, policy)
            for index, policy in self._policies.items()
            if not policy.act_in_kernel(engine, self.seated == index)
        ]
        if not in_python:
            return
        self._tell_finished(self._ids.update(engine))
        acting = engine.playing & ~engine.ended[:, None]
        for index, policy in in_python:
            envs, seats = np.nonzero(acting & (self.seated == index))
            if len(envs):
                ids, starts = self._ids.take(index, envs, seats)
                rows = _rows_of(observed, engine, envs, seats)
                request = Request(engine, envs, seats, ids, starts, self._kind, rows, self.counts)
                engine.actions[envs, seats] = ask(policy, request)
                self._owed.add(policy, request)

    def _tell_finished(self, finished: list[tuple[int, np.ndarray]]) -> None:
        for index, ids in finished:
            self._policies[index].end(ids)

    def _drive(self, engine: Engine) -> None:
        engine.drive(Driver.CALLER if self._holding else self._drivers[self.seated])

    def _find(self, player: Player) -> list[int]:
        """Policies are told apart by identity, since a user's may define `==` in any way."""
        by_name = isinstance(player, str)
        return [
            index
            for index, other in enumerate(self.players)
            if other is player or (by_name and isinstance(other, str) and other == player)
        ]

    def _index_of(self, player: Player, engine: Engine) -> int:
        if not self._find(player):
            driver = engine.driver_of(player) if isinstance(player, str) else Driver.CALLER
            self._drivers = np.append(self._drivers, np.int8(driver))
            if isinstance(player, Policy):
                self._policies[len(self.players)] = player
            self.players.append(player)
        return self._find(player)[0]


def callers_seat(engine: Engine, seat: str | int | None) -> int:
    """The seat that an agent, a person or a text player takes in an env. It must be free."""
    own, seats = engine.seat, engine.setup.plan.seats
    if seat is None:
        if own is None and len(seats) > 1:
            raise InputError(f"This env has several seats, so say which: seat={seats[0]!r}.")
        return own or 0
    index = engine.setup.seat_index(seat)
    if own is not None and own != index:
        raise InputError(f"This env plays the seat {seats[own]!r}, not {seat!r}.")
    return index


def has_move(engine: Engine, env: int, seat: int) -> bool:
    """Whether a seat is playing, and what it does still counts."""
    is_idle = engine.setup.game.is_idle
    return bool(engine.playing[env, seat]) and not (is_idle and is_idle(engine.state(env), seat))


def steps_per_decision(engine: Engine) -> int:
    """How many steps an agent's decision lasts.

    People play in real time, at one tick a step. Agents still decide as often as in training.
    """
    setup, ticks = engine.setup, engine.batch.ticks
    return max(1, setup.plan.ticks // ticks) if ticks > 0 and _plays_in_real_time(setup) else 1


def hold_actions(engine: Engine, places: Iterable[tuple[Any, Any]]) -> None:
    """Makes the last action of each (env, seat) last for another step."""
    if hold := engine.setup.game.hold:
        for env, seat in places:
            heads = engine.actions[env, seat]
            heads[:] = hold(engine.state(env), int(seat), heads.tolist())


def _plays_in_real_time(setup: Setup) -> bool:
    """Whether several seats move at once, for several ticks a step."""
    return len(setup.plan.seats) > 1 and setup.game.mover is None and setup.plan.ticks > 1


def _between_decisions(engine: Engine) -> bool:
    steps = steps_per_decision(engine)
    return steps > 1 and bool(engine.episodes["steps"][0] % steps)


def _rows_of(
    observed: ObservationsAndMasks | None, engine: Engine, envs: np.ndarray, seats: np.ndarray
) -> ObservationsAndMasks | None:
    """These seats' part of what the engine returned, if it has them."""
    if observed is None or (engine.seat is not None and (seats != engine.seat).any()):
        return None
    rows = (envs, seats) if engine.seat is None else envs
    return observed[0][rows], observed[1][rows]
