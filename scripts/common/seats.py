"""Turns the agents that a user typed into a name for each seat, as the app keeps them."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from pathlib import Path

from ...agents.evaluate.lineup import player_finder
from ...agents.lookup import Agent, agent_names, imported_if_dotted, roles_of
from ...agents.make_agent import HUMAN
from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.setup import Setup, role_of
from ...envs.registry import find_entry
from ...envs.seating.opponents import seat_for
from ...envs.seating.seating import Player, Seating


def typed_agent(name: str, setup: Setup) -> tuple[str, Agent]:
    """The name to keep, and its agent. A run's is its full path, which works from any folder."""
    agent = imported_if_dotted(name)
    is_run = isinstance(agent, str) and name not in agent_names(setup.game)
    if is_run and (path := Path(name).expanduser()).exists():
        return str(path.resolve()), agent
    return name, agent


def seat_people(
    setup: Setup, seed: int, people: int, role: str | None, opponents: Sequence[str]
) -> tuple[list[str], dict[str, Agent]]:
    """The name in each seat, and the agents that the names stand for."""
    seats, bot = setup.plan.seats, setup.game.styles[0]
    typed = [typed_agent(name, setup) for name in opponents]
    agents, pool = {bot: bot, **dict(typed)}, [name for name, _ in typed] or [bot]
    if people > 1:
        _check_party(setup, people, role)
        turns = cycle(pool)
        return [HUMAN if at < people else next(turns) for at in range(len(seats))], agents
    own = seat_for(setup, role)
    team = role_of(seats[own]) if roles_of(setup)[1:] else None  # as in an env: these are bots
    pools = [[bot] if role_of(seat) == team else pool for seat in seats]
    pools[own] = [HUMAN]
    return drawn_names(setup, seed, pools, agents), agents


def drawn_names(
    setup: Setup, seed: int, pools: Sequence[Sequence[str]], agents: Mapping[str, Agent]
) -> list[str]:
    """The name that each seat draws from its pool: the same draw as in an env or in `eval`."""
    if all(len(pool) == 1 for pool in pools):
        return [pool[0] for pool in pools]
    find, engine = player_finder(setup), Engine(setup)
    players: list[list[Player]] = [
        [None if name == HUMAN else find(agents[name], role_of(seat)) for name in pool]
        for seat, pool in zip(setup.plan.seats, pools, strict=True)
    ]
    seating = Seating(engine, players)
    engine.reset([seed])
    seating.draw(engine)
    drawn = [seating.players[index] for index in seating.seated[0]]
    return [
        pool[members.index(player)]
        for pool, members, player in zip(pools, players, drawn, strict=True)
    ]


def _check_party(setup: Setup, people: int, role: str | None) -> None:
    entry, seats = find_entry(setup.game), len(setup.plan.seats)
    if not entry.open_board:
        raise InputError(f"{entry.name} has one player at a keyboard, so it takes no --players.")
    if role:
        raise InputError("--role does not go with --players: people take the first seats.")
    if people > seats:
        raise InputError(f"--players is {people}, but this game has only {seats} seats.")
