"""People whose tabs hide, close and open again."""

import contextlib
import json
import socket
import sys
from urllib.parse import urlsplit

import pytest
from lobbies import PATIENCE, Guest, eventually, open_lobby
from websockets.sync.client import connect

from playfield.app.lobby import guest, guest_link
from playfield.app.lobby.guest_link import GuestLink
from playfield.app.lobby.leaving import ReasonPage
from playfield.app.lobby.match import MatchPage
from playfield.app.lobby.room import RoomPage
from playfield.app.lobby.visit import Visit
from playfield.app.shell.shell import App
from playfield.net.client.client import Client
from playfield.net.messages import Ready
from playfield.web.access import Place
from playfield.web.messages import Gone, Key, Text, Viewport
from playfield.web.pages import Page, PageWindow
from playfield.web.server import WebServer
from playfield.web.window import BrowserWindow

FAR_APART = {"heroes": [{"x": 0, "y": 0}, {"x": 15, "y": 15}], "consumables": 0}


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def host(stack):
    host = open_lobby("survival", FAR_APART | {"step_limit": 3}, players=2, turn_seconds=600)
    stack.callback(host.close)
    return host


class Tab:
    """A guest's app, which moves only when the test says."""

    def __init__(self, stack, host, tickets, name):
        self.window = BrowserWindow("Guest", lambda data: None, pauses=False)
        stack.callback(self.window.close)
        self.show()
        self.app = App(self.window)
        stack.callback(self.app.quit)
        self.first = guest.NicknamePage(self.app, host.own_code, tickets)
        self.app.push(self.first)
        self.app.frame()
        self.window.receive(Text(text=name))
        self.press("Enter")

    def press(self, key):
        for down in (True, False):
            self.window.receive(Key(down=down, code=key, key=key))
        self.app.frame()

    def show(self, visible=True):
        self.window.receive(Viewport(width=768, visible=visible))

    def until(self, condition):
        return eventually(lambda: self.app.frame() or condition())

    def get_ready(self):
        self.until(lambda: self.app.page.ui.find("Ready"))
        self.press("Enter")

    def seat(self):
        """None if it is refused."""
        self.until(lambda: isinstance(self.app.page, MatchPage | ReasonPage))
        return self.app.page.stage.scene.seats[0] if isinstance(self.app.page, MatchPage) else None

    def close(self):
        self.window.receive(Gone())
        self.app.frame()
        self.first.step_out()


@pytest.fixture
def open_tab(stack, host, tmp_path):
    return lambda name, machine="one": Tab(stack, host, tmp_path / machine, name)


@pytest.fixture
def pair(open_tab, host):
    """Two tabs of one machine in a match. Both typed the same nickname."""
    tabs = []
    for _ in range(2):
        tabs.append(open_tab("Bo"))
        tabs[-1].get_ready()
    assert [tab.seat() for tab in tabs] == [0, 1]
    return tabs


def test_when_a_tab_closes_the_others_are_told_and_nobody_waits_for_it(pair, host):
    stays, goes = pair
    goes.window.receive(Gone())
    goes.app.frame()
    stays.until(lambda: "Bo 2 is away. A bot stands in." in stays.app.notices)
    stays.app.page.stage.helping = False
    stays.press("ArrowRight")
    stays.until(lambda: stays.app.page.stage.scene.view["round"] == 1)
    goes.first.step_out()
    eventually(lambda: len(host.server.links) == 1)
    goes.show()
    assert goes.seat() == 1
    stays.until(lambda: "Bo 2 is back." in stays.app.notices)
    assert len(stays.app.notices) == 1


def test_a_nickname_brings_back_its_own_seat_and_only_on_its_machine(pair, host, open_tab):
    for tab in pair:
        tab.close()
    eventually(lambda: not host.server.links)
    assert open_tab("Bo", "another").seat() is open_tab("Cy").seat() is None
    assert [open_tab(name).seat() for name in ("Bo 2", "Bo")] == [1, 0]


def test_a_second_tab_takes_the_seat_of_a_hidden_one_but_not_of_one_in_use(pair, host, open_tab):
    assert open_tab("Bo").seat() is None
    pair[0].show(False)
    pair[0].until(lambda: host.room.members[0].away)
    assert open_tab("Bo").seat() == 0


def test_an_app_in_a_hidden_tab_keeps_up_with_its_lobby(stack, host):
    window = BrowserWindow("Host", lambda data: None)
    stack.callback(window.close)
    app = App(window)
    app.push(RoomPage(app, visit := Visit(app, Client(host.own_code, "Ada"))))
    assert not (window.pauses or window.attended)
    eventually(lambda: app.frame() or visit.me)
    visit.client.send(Ready(ready=True))
    other = Guest(host.code).enter("Bo")
    stack.callback(other.vanish)
    other.play_out()
    eventually(lambda: app.frame() or getattr(app.page, "finished", False))
    app.quit()
    assert window.pauses


@pytest.mark.parametrize("bind", ["127.0.0.1", *["127.0.0.2"] * (sys.platform == "linux")])
def test_a_link_works_beside_an_app_that_has_the_port(stack, host, monkeypatch, bind):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setenv("PLAYFIELD_WEB_PORT", str(port := free.getsockname()[1]))
    server = stack.enter_context(contextlib.closing(WebServer(Place.chosen(None, bind))))
    window = stack.enter_context(contextlib.closing(PageWindow("App", Page(server))))
    with GuestLink(host, window=window) as link:
        assert (link.server.port == port) == (bind == host.bind)
        tab = page_at(stack, link.url, "a")
    assert refusal(tab) == "closed"
    page_at(stack, window.page.url, "a")


def test_a_new_tab_never_gets_a_closed_ones_process_but_may_get_its_place(stack, host, monkeypatch):
    monkeypatch.setattr(guest_link, "MOST_GUESTS", 1)
    link = stack.enter_context(GuestLink(host, 0))
    processes = []
    for name in ("a", "a", "b"):
        tab = page_at(stack, link.url, name)
        (session,) = link._workers.sessions
        processes.append(session.process.pid)
        tab.close()
        eventually(lambda session=session: session.tab is None)
    assert processes[0] == processes[1] != processes[2]


def page_at(stack, url, name):
    """A page's socket, once its window has answered."""
    origin = f"http://{urlsplit(url).netloc}"
    tab = stack.enter_context(connect(f"ws{url[4:]}socket", origin=origin, proxy=None))
    tab.send(json.dumps({"type": "hello", "tab": name}))
    assert b'"state"' in tab.recv(PATIENCE)
    return tab


def refusal(tab):
    return json.loads(next(it for it in tab if b'"refusal"' in it)[1:])["reason"]
