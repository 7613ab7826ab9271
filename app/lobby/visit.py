"""One stay in a lobby, which its pages share."""

from collections.abc import Iterator

from ...net.client import Client, Ended, Event, Interrupted
from ...net.host import Host, Played
from ...net.messages import Lobby, Presence, Refusal, Welcome, nickname_from
from ..shell import App
from ..store import LONGEST_NAME, plain_name
from ..textfield import TextField


def nickname_field(app: App) -> TextField:
    return TextField(app.settings.nickname, LONGEST_NAME, "Player")


def settle_nickname(app: App, field: TextField) -> str:
    name = nickname_from(plain_name(field.text))
    if name != app.settings.nickname:
        app.change_settings(nickname=name)
    return name


class Visit:
    def __init__(self, app: App, client: Client, host: Host | None = None) -> None:
        self.app, self.client, self.host = app, client, host
        self.code = host.code if host else client.code
        self.welcome: Welcome | None = None
        self.lobby: Lobby | None = None
        self.interrupted = False

    @property
    def me(self) -> Presence | None:
        members = self.lobby.members if self.lobby and self.welcome else ()
        return next(
            (it for it in members if self.welcome and it.member == self.welcome.member), None
        )

    def events(self) -> Iterator[Event]:
        """What is new, once it has been noted here. Whatever is left unread comes next time."""
        for notice in self.host.notices(wait=False) if self.host else ():
            if isinstance(notice, Played) and notice.problem:
                self.app.notify(notice.problem)
        for event in self.client.events():
            match event:
                case Welcome():
                    self.welcome, self.interrupted = event, False
                case Lobby():
                    self.lobby = event
                case Interrupted():
                    self.interrupted = True
                case Refusal() | Ended():
                    self.app.notify(event.text)
            yield event

    def close(self) -> None:
        self.client.close()
        if self.host:
            self.host.close()
            if self.host.failure:
                self.app.notify(f"The lobby failed: {self.host.failure!r:.200}")
