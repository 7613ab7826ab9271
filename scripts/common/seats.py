"""Turns the agents that a user typed into a name for each seat, as the app keeps them."""

from collections.abc import Sequence
from pathlib import Path

from ...agents.lookup import Agent, agent_names, imported_if_dotted, player_finder
from ...agents.make_agent import HUMAN
from ...core.errors import InputError
from ...core.registry import find_entry
from ...core.setup import Setup
from ...envs.seating.lineup import Lineup
from ...envs.seating.roles import seat_for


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
    bot, typed = setup.game.best_bot, [typed_agent(name, setup) for name in opponents]
    if people > 1:
        _check_party(setup, people, role)
    seats = [seat_for(setup, role) + person for person in range(people)]
    agents, pool = {bot: bot, **dict(typed)}, [name for name, _ in typed] or None
    find = player_finder(setup)
    lineup = Lineup.around(None, setup, seats, pool, lambda name, it: find(agents[name], it))
    return lineup.names_at(seed, HUMAN), agents


def _check_party(setup: Setup, people: int, role: str | None) -> None:
    entry, seats = find_entry(setup.game), len(setup.plan.seats)
    if not entry.open_board:
        raise InputError(f"{entry.name} has one player at a keyboard, so it takes no --players.")
    if role:
        raise InputError("--role does not go with --players: people take the first seats.")
    if people > seats:
        raise InputError(f"--players is {people}, but this game has only {seats} seats.")
