"""Who plays which seat: one agent, and pools of opponents for the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ..core.engine import Engine, ObservationsAndMasks
from ..core.errors import InputError
from ..core.kernels import Driver
from ..core.setup import Setup, role_of
from ..envs.adapters.opponents import draw_members
from ..envs.adapters.policies import Policy, ask
from .policies import built_in_names, check_role, load_policy, roles_played, seats_of

# The name of an agent in the kernel, a policy, or None where the caller writes the actions.
Player = str | Policy | None

DEFAULT_OPPONENTS = ("scripted",)


def find_player(name: str | Policy, setup: Setup, role: str) -> Player:
    if callable(name) or name in built_in_names(setup.game):
        return name
    return load_policy(name, setup, role)


@dataclass(frozen=True)
class Cast:
    setup: Setup
    seats: list[int]  # the agent's
    agent: Player
    pools: Mapping[str, Sequence[Player]]  # by role, for the other seats

    @classmethod
    def around(
        cls,
        agent: Player,
        setup: Setup,
        role: str,
        pool: Callable[[str], Sequence[Player]],
    ) -> "Cast":
        """`agent` takes its role's seats, and `pool(role)` gives the players for the rest."""
        seats, names = seats_of(setup, role), setup.plan.seats
        others = dict.fromkeys(role_of(name) for at, name in enumerate(names) if at not in seats)
        return cls(setup, seats, agent, {other: pool(other) for other in others})

    @classmethod
    def named(
        cls,
        agent: str | Policy,
        setup: Setup,
        role: str | None,
        opponents: Sequence[str | Policy] | None,
    ) -> "Cast":
        check_opponents(setup, opponents)
        find = cache(lambda name, role: find_player(name, setup, role))
        role = roles_played(agent, setup)[0] if role is None else check_role(setup, role)
        names = opponents or DEFAULT_OPPONENTS
        return cls.around(find(agent, role), setup, role, lambda r: [find(n, r) for n in names])

    @classmethod
    def everywhere(cls, agent: str | Policy, setup: Setup) -> "Cast":
        """`agent` in every seat that it can play, and the default opponents in any others."""
        players = {role: find_player(agent, setup, role) for role in roles_played(agent, setup)}
        role = next(iter(players))

        def pool(other: str) -> Sequence[Player]:
            return [players[other]] if other in players else DEFAULT_OPPONENTS

        return cls.around(players[role], setup, role, pool)

    @property
    def role(self) -> str:
        return role_of(self.setup.plan.seats[self.seats[0]])

    @property
    def sole_seat(self) -> int | None:
        """The one seat worth observing, if the kernel plays all the others."""
        pools = self.pools.values()
        in_kernel = all(isinstance(player, str) for pool in pools for player in pool)
        return self.seats[0] if in_kernel and len(self.seats) == 1 else None


def check_opponents(setup: Setup, opponents: Sequence[object] | None) -> None:
    if opponents and len(setup.plan.seats) == 1:
        raise InputError(f"{setup.game.title} is for one player, so it takes no opponents.")


class Lineup:
    """A cast at play in an engine. A row is one observed seat of one game, counted game by game."""

    def __init__(self, cast: Cast, engine: Engine) -> None:
        self.cast, self.engine = cast, engine
        everyone = [cast.agent, *(player for pool in cast.pools.values() for player in pool)]
        players = list(dict.fromkeys(everyone))
        self.policies = [(at, it) for at, it in enumerate(players) if callable(it)]
        self._drivers = np.array(
            [engine.driver_of(it) if isinstance(it, str) else Driver.CALLER for it in players]
        )
        self._player_of = np.array([players.index(member) for member in everyone])
        spans, first = {}, 1  # of each role's pool in `everyone`
        for role, pool in cast.pools.items():
            spans[role], first = (first, len(pool)), first + len(pool)
        names = cast.setup.plan.seats
        by_seat = [
            (0, 1) if at in cast.seats else spans[role_of(it)] for at, it in enumerate(names)
        ]
        self._firsts, self._sizes = np.array(by_seat, np.int64).T.copy()
        self._members = np.tile(self._firsts, (engine.count, 1))
        self._seating = self._player_of[self._members]
        self._seen = slice(None) if engine.seat is None else slice(engine.seat, engine.seat + 1)

    def deal(self) -> None:
        """Seats the opponents once games have started: by the seed, just as `opponents=` does."""
        if self._sizes.max() > 1:
            seeds = self.engine.episodes["seed"].copy()
            draw_members(seeds, self._firsts, self._sizes, self._members)
            self._seating = self._player_of[self._members]
        self.engine.drive(self._drivers[self._seating])

    def by_row(self, array: np.ndarray) -> np.ndarray:
        """One of the engine's arrays, which are by game and seat, as a view by row."""
        return array[:, self._seen].reshape(-1, *array.shape[2:])

    def rows(self) -> np.ndarray:
        """Where the agent is still in the game."""
        return np.flatnonzero(self.by_row((self._seating == 0) & self.engine.playing))

    def finished(self) -> np.ndarray:
        """By game: whether the agent has no seat left in it."""
        return ~((self._seating == 0) & self.engine.playing).any(1)

    def act(self, observed: ObservationsAndMasks) -> None:
        """Writes the actions of every seat that a policy plays."""
        engine = self.engine
        for player, policy in self.policies:
            envs, seats = np.nonzero((self._seating == player) & engine.playing)
            if len(envs):
                place = (envs, seats) if engine.seat is None else envs
                seen = observed[0][place], observed[1][place]
                engine.actions[envs, seats] = ask(policy, seen, engine, envs, seats)
