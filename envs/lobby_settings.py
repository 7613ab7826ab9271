"""What a lobby must know of a game beyond its rules.

A game of several seats can be hosted with these defaults. To change them, put a module `lobby`
beside its rules, with an instance of a `LobbySettings` subclass under the name `LOBBY`.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..core.setup import Setup

Heads = Sequence[int]  # an action: one value for each head of the action space
View = dict[str, Any]  # what `describe()` gave, after a trip through JSON


def seat_names(nicknames: Sequence[str], usual: Iterable[str]) -> list[str]:
    """Each seat's nickname, or else its usual name, marked if someone has taken that."""
    taken, names = {name.casefold() for name in nicknames if name}, []
    for nickname, name in zip(nicknames, usual, strict=True):
        while name.casefold() in taken:
            name += " (bot)"
        names.append(nickname or name)
    return names


class Prediction:
    """Shows a person the effect of their own actions before the server has confirmed them."""

    def __init__(self, rules: dict[str, Any], view: View) -> None:
        """`rules` is what `LobbySettings.public_rules` gave, and `view` is the seat's first."""

    def shown(self, view: View, newest: View, pending: Sequence[Heads]) -> View:
        """Returns `view`, with the seat as it will be after `newest` and the `pending` actions.

        It is called once a tick.
        """
        return view


class LobbySettings:
    """How a game is paced over a network, and what its players may be sent."""

    tick_rate: float | None = None  # ticks a second. With None, each step waits for the players
    step_rate: float = 7  # the most steps a second of a game that waits, unless it is fast
    watch_on = False  # whether a person whose whole side is out sees everything
    prediction = Prediction

    def public_rules(self, setup: "Setup") -> dict[str, Any]:
        """What `prediction` needs of the config. All players get it, so leave out secrets."""
        return {}

    def is_press(self, action: Heads) -> bool:
        """Whether the action does something once, so that it must not be dropped."""
        return False

    def named(self, view: View, names: Sequence[str]) -> View:
        """Returns `view` with a nickname for each seat. An empty one leaves the game's own."""
        return view

    def check(self, view: View) -> None:
        """Raises ValueError for a view that would take a scene unbounded time or memory."""
