"""One stay in a lobby, which its pages share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...core.errors import InputError
from ...core.registry import find_entry
from ...net.client.client import Client, Event, Interrupted
from ...net.messages import Away, Begin, Lobby, Presence, Recording, Refusal, Welcome, nickname_from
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
        self.rules_changed = False  # since this person was last ready
        self._away = False  # as the server was last told
        self._begin: Begin | None = None  # of the match whose replay is yet to come
        app.notices.clear()  # such as that an earlier code was wrong
        # A lobby goes on while a tab is hidden, and drops a client that stops reading.
        self._pauses, app.window.pauses = app.window.pauses, False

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
        if self.welcome and self._away == self.app.window.attended:
            self._away = not self._away
            self.client.send(Away(away=self._away))

    def close(self) -> None:
        self.app.window.pauses = self._pauses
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
                self.welcome, self.interrupted, self._away = event, False, False
            case Lobby():
                before, self.lobby = self.lobby or event, event
                self._compare(before, event)
            case Begin():
                self._begin = event
            case Recording() if not self.by_link:
                self._keep_replay(event.text)
            case Interrupted():
                self.interrupted = True
            case Refusal():
                self.app.notify(event.text)

    def _compare(self, before: Lobby, now: Lobby) -> None:
        if (before.label, before.agent) != (now.label, now.agent):
            self.rules_changed = not self.host
        elif (me := self.me) and me.ready:
            self.rules_changed = False
        here = {it.member for it in now.members}
        for member in before.members:
            if member.connected and member.member not in here:
                self.app.notify(f"{member.name} is no longer in the lobby.")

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
