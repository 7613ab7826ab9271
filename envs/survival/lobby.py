"""Survival in the lobby: each round waits for the players."""

from collections.abc import Sequence

from ..lobby_settings import LobbySettings, View, seat_names
from .config import MAX_SIDE, MAX_SIGHT
from .names import initial_of


class SurvivalLobby(LobbySettings):
    watch_on = True

    def named(self, view: View, names: Sequence[str]) -> View:
        shown = seat_names(names, (hero["name"] for hero in view["heroes"]))
        heroes = [
            hero | {"name": name, "initial": initial_of(name)}
            for hero, name in zip(view["heroes"], shown, strict=True)
        ]
        winner = view["winner"]
        if winner and "teams" not in view:
            winner = next(hero["name"] for hero in heroes if hero["alive"])
        return view | {"heroes": heroes, "winner": winner}

    def check(self, view: View) -> None:
        lengths = [view["width"], view["height"], *(it["level"] for it in view["consumables"])]
        lengths += [view["zone"][key] for key in ("radius", "next_radius") if view["zone"]]
        if max(map(abs, lengths)) > MAX_SIDE or not 0 < view["sight"] <= MAX_SIGHT:
            raise ValueError("the field is larger than any")


LOBBY = SurvivalLobby()
