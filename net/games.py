"""Finds the games that a lobby can host, and their settings."""

from ..core.errors import InputError, hint
from ..core.game import Game
from ..core.registry import GAMES, find_entry
from ..envs.lobby_settings import LobbySettings


def lobby_games() -> list[str]:
    """Each one's `Entry.key`."""
    return [key for key, entry in GAMES.items() if entry.multi_agent]


def lobby_settings(game: str | Game) -> LobbySettings:
    entry = find_entry(game)
    if not entry.multi_agent:
        raise InputError(f"{entry.name} is for one player. {hint('', lobby_games())}")
    module = entry.rules_module("lobby")
    return module.LOBBY if module else LobbySettings()
