"""The lobby's pages, with bare connections as the other people."""

import contextlib
import random

import pygame
import pytest
from lobbies import Guest, eventually, open_lobby

from playfield.app.lobby import guest as browser_guest
from playfield.app.lobby.match import MatchPage
from playfield.app.lobby.room import RoomPage
from playfield.app.shell.shell import App
from playfield.net.server import server
from playfield.web.messages import Key, Pointer, Viewport
from playfield.web.window import BrowserWindow


@pytest.fixture
def stack(monkeypatch):
    monkeypatch.setattr(server, "COUNTDOWN", 0.0)
    with contextlib.ExitStack() as stack:
        yield stack


def connect(stack, code):
    guest = Guest(code, max_queue=None)
    stack.callback(guest.vanish)
    return guest


def until(me, condition):
    return eventually(lambda: me.wait() or condition())


def join(me, code):
    me.click("Join lobby")
    me.type(str(code))
    me.press(pygame.K_RETURN)


@pytest.fixture
def idle(me, stack):
    """A guest in the lobby that `me` has made."""
    me.click("Create lobby")
    me.check_layout()
    me.click("Create")
    until(me, lambda: me.find("Ready"))
    guest = connect(stack, me.page.visit.host.code).enter("Bo", ready=False)
    until(me, lambda: me.find("Remove Bo."))
    return guest


def test_the_hosts_escape_asks_first(me, idle):
    me.press(pygame.K_ESCAPE)
    assert "Close the lobby?" in me.read()
    me.press(pygame.K_ESCAPE)
    assert isinstance(me.page, RoomPage) and not me.find("Stay")
    me.press(pygame.K_ESCAPE)
    me.click("Close the lobby")
    assert idle.until("refusal")["reason"] == "closed"


def test_the_host_changes_options_removes_a_guest_and_starts_without_another(me, idle, stack):
    me.check_layout()
    assert "Agent: Cunning" in me.read()
    host = me.page.visit.host
    me.click("Remove Bo.")
    assert idle.until("refusal")["reason"] == "removed"
    me.click("Options", "Match >", "Apply")
    until(me, lambda: "1 against 1" in me.read() and me.find("Ready"))
    connect(stack, host.code).enter("Cy", ready=False)
    me.click("Ready")
    until(me, lambda: "Start without them" in me.read())
    me.click("Start")
    until(me, lambda: isinstance(me.page, MatchPage))
    me.app.home()
    assert host.match_settings.setup.plan.seats == ("survivor_0", "doctor_0")


def test_a_guest_who_returns_hears_of_nobody_and_gets_the_replay(me, stack, tmp_path):
    config = {"heroes": [{"x": 0, "y": 0}, {"x": 15, "y": 15}], "step_limit": 1}
    host = open_lobby("survival", config, players=2, turn_seconds=60, record=tmp_path / "r.json")
    stack.callback(host.close)
    other = connect(stack, host.code).enter("Bo")
    join(me, "ABCD")
    assert "wrong" in me.read()
    me.press(pygame.K_ESCAPE)
    join(me, host.code)
    assert "wrong" not in me.read()
    until(me, lambda: me.find("Ready"))
    me.click("Ready")
    until(me, lambda: isinstance(me.page, MatchPage))
    me.app.home()
    eventually(lambda: len(host.server.links) == 1)
    join(me, host.code)
    until(me, lambda: isinstance(me.page, MatchPage) and me.page.visit.lobby)
    assert not me.app.notices
    me.press(pygame.K_LEFT)
    other.play_out()
    card = until(me, me.app.library.games)[0].card
    assert (card.label, card.names, card.seat) == ("Lobby: Bo, Player", ["Bo", "Player"], 1)


def test_a_guest_in_a_browser_finds_only_the_lobby_whatever_they_press(stack, monkeypatch):
    host = open_lobby("survival", players=1, turn_seconds=60)
    stack.callback(host.close)
    window, dice = BrowserWindow("Guest", lambda data: None, pauses=False), random.Random(0)
    stack.callback(window.close)
    window.receive(Viewport(width=768, visible=True))
    seen, frame = [], App.frame

    def press_something(app):
        seen.append(type(app.page).__name__)
        assert len(seen) < 5000
        code = dice.choice(["Enter", "Enter", "Escape", "Tab", "F1", "ArrowDown", "KeyO"])
        place = {"x": dice.random(), "y": dice.random()}
        if spots := app.page.ui.hotspots:
            x, y = dice.choice(spots).box.center
            place = {"x": x / 1280, "y": y / 720}
        press = Key(down=True, code=code, key=code)
        window.receive(dice.choice([press, press, Pointer(action="down", **place)]))
        frame(app)
        window.close_asked = len(seen) > 150 and "MatchPage" in seen

    monkeypatch.setattr(App, "frame", press_something)
    monkeypatch.setattr(window, "frame_rate", 1000)
    browser_guest.run(window, str(host.own_code))
    assert set(seen) == {"NicknamePage", "RoomPage", "MatchPage"}
