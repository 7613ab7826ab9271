"""A lineup: one agent in its seats, and pools of opponents for the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup, role_of
from ...envs.seating.policy import Policy
from ...envs.seating.seating import Player, Seating
from ..lookup import Agent, check_role, find_player, roles_played, seats_of


@dataclass(frozen=True)
class Lineup:
    """Who may take each seat. It holds no game, so it can be sent to another process."""

    setup: Setup
    seats: list[int]  # the agent's
    agent: Player
    pools: Mapping[str, Sequence[Player]]  # by role, for the other seats
    kind: ObservationKind | None = None  # what policies are shown. By default, the engine's kind

    @classmethod
    def around(
        cls,
        agent: Player,
        setup: Setup,
        role: str,
        pool: Callable[[str], Sequence[Player]],
    ) -> "Lineup":
        """`agent` takes its role's seats, and `pool(role)` gives the players for the rest."""
        seats, names = seats_of(setup, role), setup.plan.seats
        others = dict.fromkeys(role_of(name) for at, name in enumerate(names) if at not in seats)
        return cls(setup, seats, agent, {other: pool(other) for other in others})

    @classmethod
    def named(
        cls, agent: Agent, setup: Setup, role: str | None, opponents: Sequence[Agent] | None
    ) -> "Lineup":
        """`agent` in the seats of `role`, by default the first role that it can play."""
        check_opponents(setup, opponents)
        role = roles_played(agent, setup)[0] if role is None else check_role(setup, role)
        find, pool = player_finder(setup), opponents or default_opponents(setup)
        return cls.around(find(agent, role), setup, role, lambda r: [find(it, r) for it in pool])

    @classmethod
    def everywhere(cls, agent: Agent, setup: Setup) -> "Lineup":
        """`agent` in every seat that it can play, and the default opponents in any others."""
        players = {role: find_player(agent, setup, role) for role in roles_played(agent, setup)}
        role = next(iter(players))

        def pool(other: str) -> Sequence[Player]:
            return [players[other]] if other in players else default_opponents(setup)

        return cls.around(players[role], setup, role, pool)

    @property
    def role(self) -> str:
        return role_of(self.setup.plan.seats[self.seats[0]])

    @property
    def agent_kind(self) -> ObservationKind | None:
        """What the agent observes."""
        return (
            self.agent.observation_kind if isinstance(self.agent, Policy) else None
        ) or self.kind

    @property
    def sole_seat(self) -> int | None:
        """The one seat worth observing, if the kernel plays all the others."""
        pools = self.pools.values()
        in_kernel = all(isinstance(player, str) for pool in pools for player in pool)
        return self.seats[0] if in_kernel and len(self.seats) == 1 else None

    def seat(self, engine: Engine, first_game: int | None = None) -> Seating:
        """Seats this lineup in the games of `engine`."""
        own, names = [self.agent], self.setup.plan.seats
        pools = [
            own if at in self.seats else self.pools[role_of(it)] for at, it in enumerate(names)
        ]
        return Seating(engine, pools, first_game, self.kind)


def player_finder(setup: Setup) -> Callable[[Agent, str], Player]:
    """`find_player`, by agent and role. A network that is named twice is loaded once."""
    found: dict[tuple[Any, str], Player] = {}

    def find(agent: Agent, role: str) -> Player:
        key = agent if isinstance(agent, str) else id(agent), role
        if key not in found:
            found[key] = find_player(agent, setup, role)
        return found[key]

    return find


def find_players(agents: Sequence[Agent | None], setup: Setup) -> list[Player]:
    """The player for each seat, from an agent for each. None leaves a seat to the caller."""
    find = player_finder(setup)
    by_seat = zip(agents, setup.plan.seats, strict=True)
    return [None if agent is None else find(agent, role_of(seat)) for agent, seat in by_seat]


def default_opponents(setup: Setup) -> tuple[str, ...]:
    """The bot, in its best style."""
    return setup.game.styles[:1]


def check_opponents(setup: Setup, opponents: Sequence[object] | None) -> None:
    if opponents and len(setup.plan.seats) == 1:
        raise InputError(f"{setup.game.title} is for one player, so it takes no opponents.")
