"""Finds the games that a lobby can host, and their settings."""

from ..core.errors import InputError, hint
from ..envs.lobby import Heads as Heads
from ..envs.lobby import LobbySettings
from ..envs.table import GAMES, find_entry


def lobby_games() -> list[str]:
    return [name for name, entry in GAMES.items() if entry.multi_agent]


def lobby_settings(game: str) -> LobbySettings:
    entry = find_entry(game)
    if not entry.multi_agent:
        raise InputError(f"{entry.name} is for one player. {hint('', lobby_games())}")
    module = entry.rules_module("lobby")
    return module.LOBBY if module else LobbySettings()
