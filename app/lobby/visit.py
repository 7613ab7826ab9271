"""One stay in a lobby, which its pages share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.errors import InputError
from ...core.registry import find_entry
from ...net.client.client import Client, Ended, Event, Interrupted
from ...net.messages import Begin, Lobby, Presence, Recording, Refusal, Welcome, nickname_from
from ...net.server.host import Host, Played
from ..shell.shell import App
from ..shell.store import LONGEST_NAME, plain_name
from ..widgets.textfield import TextField
from . import records

if TYPE_CHECKING:
    from .guest_link import GuestLink


def nickname_field(app: App) -> TextField:
    return TextField(app.settings.nickname, LONGEST_NAME, "Player")


def settle_nickname(app: App, field: TextField) -> str:
    """The nickname that was typed, which the settings then keep."""
    name = nickname_from(plain_name(field.text))
    if name != app.settings.nickname:
        app.change_settings(nickname=name)
    return name


class Visit:
    def __init__(
        self,
        app: App,
        client: Client,
        host: Host | None = None,
        link: "GuestLink | None" = None,
        by_link: bool = False,
    ) -> None:
        """`host` and `link` are this app's own. `by_link` is for a guest in a browser."""
        self.app, self.client, self.host, self.link = app, client, host, link
        self.by_link = by_link
        self.welcome: Welcome | None = None
        self.lobby: Lobby | None = None
        self.interrupted = False
        self._begin: Begin | None = None  # of the match whose replay is yet to come
        app.notices.clear()  # such as that an earlier code was wrong

    @property
    def game(self) -> str:
        """Its `Entry.key`, once there is a welcome."""
        assert self.welcome
        return find_entry(self.welcome.game, self.welcome.game_version).key

    @property
    def me(self) -> Presence | None:
        if not (self.lobby and self.welcome):
            return None
        return next((it for it in self.lobby.members if it.member == self.welcome.member), None)

    def events(self) -> Iterator[Event]:
        """What is new, once it has been noted here. Whatever is left unread comes next time."""
        for notice in self.host.notices(wait=False) if self.host else ():
            text = notice.problem if isinstance(notice, Played) else notice
            if text and isinstance(text, str):
                self.app.notify(text)
        for event in self.client.events():
            self._note(event)
            yield event

    def close(self) -> None:
        self.client.close()
        if self.host:
            self.host.close()
            if self.host.failure:
                self.app.notify(f"The lobby failed: {self.host.failure!r:.200}")
        if self.link:
            self.link.close()

    def _note(self, event: Event) -> None:
        match event:
            case Welcome():
                self.welcome, self.interrupted = event, False
            case Lobby():
                before, self.lobby = self.lobby, event
                changed = before and (before.label, before.agent) != (event.label, event.agent)
                if changed and not self.host:
                    self.app.notify("The options have changed. Press Ready again.")
            case Begin():
                self._begin = event
            case Recording():
                self._keep_replay(event.text)
            case Interrupted():
                self.interrupted = True
            case Refusal() | Ended():
                self.app.notify(event.text)

    def _keep_replay(self, text: str) -> None:
        begin, self._begin = self._begin, None  # one for each match, whatever the host sends
        if begin is None or self.lobby is None:
            return
        try:
            replay = records.replay_from(text)
            if len(replay.setup.plan.seats) != len(begin.names):
                raise InputError("It is of another match.")
            records.keep(self.app.library, replay, begin.names, self.lobby.agent, begin.seat)
        except InputError as error:
            self.app.notify(f"The replay was not saved. {error}")
