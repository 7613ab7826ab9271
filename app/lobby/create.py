"""The page on which a lobby is made."""

from functools import partial
from pathlib import Path
from typing import Any

from ...core.setup import Setup
from ...envs.table import load_game
from ...net import addresses, interfaces
from ...net.client import Client
from ...net.games import lobby_games
from ...net.host import Host
from ...render.canvas import Canvas
from ...render.overlays import Choice
from ...render.palette import ORANGE
from ..catalogue import MENU_ENTRIES, OPPONENTS, Option, title_of
from ..form import Form
from ..page import Page
from ..textfield import TextField
from ..trained import TrainedAgents
from .room import RoomPage
from .visit import Visit, nickname_field, settle_nickname

_SHARED = ("Match", "Heroes", "Rules")  # those of a game's options that are not one player's
_EMPTY_SEATS = "Empty seats"
_WHO = ((False, "Only this computer"), (True, "Anyone on the network"))


class CreatePage(Page):
    title = "Create lobby"
    subtitle = "You get a code to give to the others."

    def begin(self) -> None:
        self._game = lobby_games()[-1]
        self._trained = {
            game: TrainedAgents(load_game(game), Path.cwd(), self.app.folder).options()
            for game in lobby_games()
        }
        self._chosen: dict[tuple[str, str], Any] = {}  # by game and label
        self._nickname = nickname_field(self.app)
        self._open = False
        self._address = TextField("", 260, "This computer's address")

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (270, 110, 740, 504))
        form.text("Nickname", self._nickname)
        games = [(game, title_of(game)) for game in lobby_games()]
        form.pick("Game", games, self._game, partial(setattr, self, "_game"))
        for option in self._options():
            choose = partial(self._chosen.__setitem__, (self._game, option.label))
            form.pick(option.label, option.values, self._value_of(option), choose)
        form.pick("Who can join", _WHO, self._open, self._set_open)
        if self._open:
            form.text("Your address", self._address, self._create)
            warning = "The others must be able to reach this address, and they need the code. "
            form.note(
                f"{warning}Traffic is not encrypted, so use a network that you trust.", ORANGE
            )
        else:
            form.note("Other windows and programs on this computer can join with the code.")
        self.footer(canvas, Choice("Create", self._create))

    def _options(self) -> list[Option]:
        options = {option.label: option for option in MENU_ENTRIES[self._game].options}
        agents = [*options[OPPONENTS].values, *self._trained[self._game]]
        empty_seats = Option(_EMPTY_SEATS, agents, options[OPPONENTS].default)
        return [*(options[label] for label in _SHARED if label in options), empty_seats]

    def _value_of(self, option: Option) -> Any:
        return self._chosen.get((self._game, option.label), option.default)

    def _set_open(self, wanted: bool) -> None:
        self._open = wanted
        if wanted and not self._address.text:
            self._address.insert(next((it.address for it in interfaces.local_interfaces()), ""))

    def _create(self) -> None:
        chosen = {option.label: self._value_of(option) for option in self._options()}
        terms: dict[str, Any] = {"agent": chosen[_EMPTY_SEATS], "with_creator": True}
        if self._open:
            address = self._address.text.strip() or None
            host, port = addresses.advertised(addresses.EVERYWHERE, address)
            bind = "::" if ":" in host else addresses.EVERYWHERE
            terms |= {"bind": bind, "address": address, "port": port or 0}
        preset = chosen.get("Rules", chosen.get("Match"))
        config = {"heroes": chosen["Heroes"]} if "Heroes" in chosen else None
        setup = Setup.create(load_game(self._game), preset, config)
        self.app.work("Opening the lobby", partial(Host, setup, **terms), self._enter)

    def _enter(self, host: Host) -> None:
        name = settle_nickname(self.app, self._nickname)
        host.open()
        client = Client(host.own_code, name, ticket=host.creator_ticket)
        self.app.replace(RoomPage(self.app, Visit(self.app, client, host)))
