"""What the lobby must know of a game beyond its rules. One with no module here has defaults."""

import importlib
import importlib.util
from collections.abc import Sequence
from typing import Any

from ...core.errors import InputError, hint
from ...core.setup import Setup
from ...envs.table import GAMES, find_entry
from ..patches import View

Heads = Sequence[int]


class Prediction:
    """Shows a person the effect of their own actions before the server has confirmed them."""

    def __init__(self, rules: dict[str, Any], view: View) -> None:
        """`rules` is what `LobbySettings.public_rules` gave, and `view` is the seat's first."""

    def shown(self, view: View, newest: View, pending: Sequence[Heads]) -> View:
        """`view`, with the seat as it will be after `newest` and then the `pending` actions.

        It is called once a tick.
        """
        return view


class LobbySettings:
    tick_rate: float | None = None  # of a game in real time. Any other waits for its players
    step_rate: float = 7  # the most steps a second of a game that waits, unless it is fast
    prediction = Prediction

    def public_rules(self, setup: Setup) -> dict[str, Any]:
        """Never the whole config, which may say where everyone starts."""
        return {}

    def is_press(self, action: Heads) -> bool:
        """Whether the action does something once, so that it must not be lost."""
        return False

    def lingering(self, state: Any, seat: int, action: Heads) -> Heads:
        """What `action` becomes when it must last another tick."""
        return action

    def named(self, view: View, names: Sequence[str]) -> View:
        """`view` with the players' nicknames in it. An empty one leaves the game's own."""
        return view

    def check(self, view: View) -> None:
        """Raises ValueError for a view that would take a scene unbounded time or memory."""


def lobby_games() -> list[str]:
    return [name for name, entry in GAMES.items() if entry.multi_agent]


def lobby_settings(game: str) -> LobbySettings:
    entry = find_entry(game)
    if not entry.multi_agent:
        raise InputError(f"{entry.name} is for one player. {hint('', lobby_games())}")
    module = f"{__name__}.{entry.name.replace('-', '_')}"
    if importlib.util.find_spec(module) is None:
        return LobbySettings()
    return importlib.import_module(module).LOBBY
