"""A lineup: one agent in its seats, and pools of opponents for the rest."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup, role_of
from ...core.streams import signed
from .draws import Draw, at_random, by_team, in_turn
from .opponents import OpponentsSource, held_out, is_held_out, read_opponents
from .policy import Policy
from .policy_forms import name_of
from .roles import TEAMMATE, pool_names
from .seating import Player, Seating


@dataclass(frozen=True)
class Lineup:
    """Who may take each seat. It holds no game, so it can be sent to another process."""

    setup: Setup
    seats: list[int]  # the agent's
    agent: Player
    pools: Mapping[str, Sequence[Player]]  # for the other seats, by `pool_names`
    kind: ObservationKind | None = None  # what policies are shown. By default, the engine's kind
    names: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of each pool's members
    population: tuple[str, ...] = ()  # the held-out opponents, if it meets them
    # By seat: its pool as the user named it, or None where that had an object.
    named_pools: Sequence[Sequence[str] | None] = ()

    @classmethod
    def around(
        cls,
        agent: Any,
        setup: Setup,
        seats: list[int],
        opponents: OpponentsSource,
        find: Callable[[Any, str], Player],
    ) -> "Lineup":
        """`find(agent, role)` gives each player. With no `agent`, `seats` are the caller's."""
        roles, role = pool_names(setup, seats), role_of(setup.plan.seats[seats[0]])
        given, population = read_opponents(opponents, setup, seats), ()
        if any(map(is_held_out, given.values())) and not (population := held_out(setup, role)):
            raise InputError(f"{setup.game.title} has no held-out opponents.")
        members = {it: population if is_held_out(pool) else pool for it, pool in given.items()}
        named = {it: _named(pool) for it, pool in given.items()}
        return cls(
            setup,
            seats,
            None if agent is None else find(agent, role),
            {
                other: [find(it, role if other == TEAMMATE else other) for it in pool]
                for other, pool in members.items()
            },
            names={other: [name_of(it) for it in pool] for other, pool in members.items()},
            population=population,
            named_pools=[
                _named([agent]) if at in seats else named[it] for at, it in enumerate(roles)
            ],
        )

    @property
    def role(self) -> str:
        return role_of(self.setup.plan.seats[self.seats[0]])

    @property
    def agent_kind(self) -> ObservationKind | None:
        """What the agent observes."""
        own = self.agent.observation_kind if isinstance(self.agent, Policy) else None
        return own or self.kind

    @property
    def players(self) -> list[Player]:
        """The agent, and then every member of every pool."""
        return [self.agent, *(player for pool in self.pools.values() for player in pool)]

    @property
    def sole_seat(self) -> int | None:
        """The one seat worth observing, if the kernel plays all the others."""
        in_kernel = all(isinstance(player, str) for player in self.players[1:])
        return self.seats[0] if in_kernel and len(self.seats) == 1 else None

    @property
    def draw(self) -> Draw:
        """A population takes turns, so every agent meets the same member on the same level."""
        return by_team(in_turn if self.population else at_random, self.setup.plan.team_size)

    def pools_by_seat(self) -> list[Sequence[Player]]:
        return self._by_seat([self.agent], self.pools)

    def seat(self, engine: Engine) -> Seating:
        """Seats this lineup in the games of `engine`."""
        return Seating(engine, self.pools_by_seat(), self.kind, self.draw)

    def names_at(self, seed: int, agent: str) -> list[str]:
        """Who takes each seat in the episode of `seed`. `agent` is the agent's name."""
        pools = self._by_seat([agent], self.names)
        sizes = np.array([len(pool) for pool in pools], np.int64)
        places = self.draw(np.zeros(1, np.int64), np.array([signed(seed)], np.int64), sizes)[0]
        return [pool[place] for pool, place in zip(pools, places.tolist(), strict=True)]

    def _by_seat(self, own: Sequence[Any], by_role: Mapping[str, Sequence[Any]]) -> list[Any]:
        seats = enumerate(pool_names(self.setup, self.seats))
        return [own if at in self.seats else by_role[it] for at, it in seats]


def _named(pool: Sequence[Any]) -> tuple[str, ...] | None:
    has_names = all(isinstance(it, str | os.PathLike) for it in pool)
    return tuple(map(name_of, pool)) if has_names else None
