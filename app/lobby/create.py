"""The page on which a lobby is made."""

from functools import partial
from typing import Any

from ...core.errors import import_part
from ...net.client.client import Client
from ...net.games import lobby_games
from ...net.server import addresses, interfaces
from ...net.server.host import Host
from ...render.canvas import Canvas
from ...render.palette import ORANGE
from ...render.stage.overlays import Choice
from ..menus.catalogue import playable_games, title_of
from ..shell.page import Page
from ..widgets.form import Form
from ..widgets.textfield import TextField
from . import records
from .options import MatchOptions
from .room import RoomPage
from .visit import Visit, nickname_field, settle_nickname

_WHO = ((False, "Only this computer"), (True, "Anyone on the network"))
_OPEN_NOTE = (
    "The others must be able to reach this address. Traffic is not encrypted, so use a network "
    "that you trust."
)


class CreatePage(Page):
    title = "Create lobby"
    subtitle = "You get a code to give to the others."

    def begin(self) -> None:
        games = [game for game in lobby_games() if game in playable_games()]
        self._options = {game: MatchOptions(self.app, game) for game in games}
        self._game = games[-1]
        self._nickname = nickname_field(self.app)
        self._open = self._browsers = False
        self._address = TextField("", 260, "This computer's address")
        self._interfaces = interfaces.local_interfaces()

    def draw(self, canvas: Canvas) -> None:
        form = Form(canvas, self.ui, (270, 106, 740, 510), pitch=47)
        form.text("Nickname", self._nickname)
        games = [(game, title_of(game)) for game in self._options]
        form.pick("Game", games, self._game, partial(setattr, self, "_game"))
        self._options[self._game].draw(form)
        form.switch("Link for browsers", self._browsers, partial(setattr, self, "_browsers"))
        form.pick("Who can join", _WHO, self._open, self._set_open)
        if self._open:
            form.text("Your address", self._address, self._create)
            typed = self._address.text.strip()
            known = "".join(f"This is {it}. " for it in self._interfaces if it.address == typed)
            form.note(known + _OPEN_NOTE, ORANGE)
        else:
            note = self._options[self._game].chosen.note
            form.note(note or "Other windows and programs on this computer can join with the code.")
        self.footer(canvas, Choice("Create", self._create))

    def _set_open(self, wanted: bool) -> None:
        self._open = wanted
        if wanted and not self._address.text and self._interfaces:
            self._address.insert(self._interfaces[0].address)

    def _create(self) -> None:
        options = self._options[self._game]
        terms: dict[str, Any] = {"agent": options.agent, "label": options.label}
        terms |= {"with_creator": True, "keep": partial(records.keep, self.app.library)}
        if self._open:
            address = self._address.text.strip() or None
            host, port = addresses.advertised(addresses.EVERYWHERE, address)
            bind = "::" if ":" in host else addresses.EVERYWHERE
            terms |= {"bind": bind, "address": address, "port": port or 0}
        self.app.work("Opening the lobby", partial(Host, options.setup(), **terms), self._enter)

    def _enter(self, host: Host) -> None:
        name = settle_nickname(self.app, self._nickname)
        host.open()
        try:
            guests = import_part("app.lobby.guest_link") if self._browsers else None
            link = guests and guests.GuestLink(host, window=self.app.window)
        except BaseException:
            host.close()
            raise
        client = Client(host.own_code, name, ticket=host.creator_ticket)
        visit = Visit(self.app, client, host, link)
        self.app.replace(RoomPage(self.app, visit, self._options[self._game]))
