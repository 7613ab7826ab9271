"""What a lobby plays, and who takes its empty seats."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic_core import to_json

from ...agents.lookup import find_player, imported_if_dotted, roles_played
from ...core.errors import InputError
from ...core.setup import Setup
from ...envs.seating.roles import roles_of
from ...envs.seating.seating import Player
from ..games import lobby_settings
from ..messages import MAX_NEWS, plain
from .match import LobbyMatch


@dataclass(frozen=True)
class MatchSettings:
    setup: Setup
    agents: Mapping[str, Player]  # for the empty seats, by role
    agent: str  # their name, as guests see it
    names: Mapping[str, str]  # the name of each role's own agent
    label: str  # the options, in a few words

    @classmethod
    def prepare(cls, setup: Setup, agent: str, label: str = "") -> "MatchSettings":
        """Loads the agent and compiles the game, which may take a while.

        A trained agent takes the roles that it knows, and the bot takes the others.
        """
        lobby_settings(setup.game)
        given, bot = imported_if_dotted(agent), setup.game.best_bot
        known = roles_played(given, setup)
        agents = {
            it: find_player(given if it in known else bot, setup, it) for it in roles_of(setup)
        }
        _rehearse(setup, agents)
        name = plain(Path(agent).name)[:64] or "trained"  # guests have no need of the host's paths
        names = {role: name if role in known else bot for role in agents}
        return cls(setup, agents, name, names, label)


def _rehearse(setup: Setup, agents: Mapping[str, Player]) -> None:
    """Compiles all that a match will call, so that none stalls, and measures the largest view."""
    trial = LobbyMatch(setup, [], agents, fast=False)
    trial.match.suggest("random", 0)
    trial.match.describe(0)
    trial.step()
    trial.finish()
    if len(to_json(trial.match.describe(None))) > MAX_NEWS // 2:
        raise InputError(
            f"This game is too large for a lobby: its view passes {MAX_NEWS >> 21} MiB."
        )
