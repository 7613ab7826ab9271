"""The lobby's pages, with bare connections as the other people."""

import contextlib
import random

import pygame
import pytest
from hands import post
from lobbies import Guest, eventually, open_lobby, setup_of

from playfield.app.lobby import guest as browser_guest
from playfield.app.lobby.match import MatchPage
from playfield.app.lobby.room import RoomPage
from playfield.app.shell.shell import App
from playfield.net.server import server
from playfield.net.server.match_settings import MatchSettings
from playfield.web.messages import Hello, Key, Pointer, Viewport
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


def test_a_dropped_file_does_not_take_the_host_from_the_lobby(me, idle):
    post(pygame.DROPFILE, file="replay.json")
    me.wait()
    assert "leave the lobby first" in me.read()
    me.check_layout()


def test_the_hosts_escape_asks_first(me, idle):
    me.press(pygame.K_ESCAPE)
    assert "Close the lobby?" in me.read()
    me.press(pygame.K_ESCAPE)
    assert isinstance(me.page, RoomPage) and not me.app.question
    me.press(pygame.K_ESCAPE)
    me.click("Close it")
    assert idle.until("refusal")["reason"] == "closed"


def test_the_host_changes_options_removes_a_guest_and_starts_without_another(me, idle, stack):
    me.check_layout()
    assert "Agent: Cunning" in me.read()
    host = me.page.visit.host
    other = connect(stack, host.code).enter("Al", ready=False)
    until(me, lambda: me.find("Remove Al."))
    me.double_click("Remove Bo.")
    me.click("Remove")
    assert idle.until("refusal")["reason"] == "removed"
    until(me, lambda: not me.find("Remove Bo."))
    assert me.find("Remove Al.")
    other.vanish()
    until(me, lambda: "Al is no longer in the lobby" in me.read())
    me.click("Options", "Match >", "Apply")
    until(me, lambda: "1 against 1" in me.read() and me.find("Ready"))
    connect(stack, host.code).enter("Cy", ready=False)
    me.click("Ready")
    until(me, lambda: "Start without them" in me.read())
    me.click("Start")
    until(me, lambda: isinstance(me.page, MatchPage))
    me.press(pygame.K_ESCAPE, pygame.K_ESCAPE)
    me.click("Close the lobby")
    assert isinstance(me.page, MatchPage) and "The match ends" in me.read()
    me.click("Close it")
    assert len(me.app.pages) == 1
    assert host.match_settings.setup.plan.seats == ("survivor_0", "doctor_0")


@pytest.mark.parametrize("part", ["draw", "advance"])
def test_a_fault_in_the_hosts_picture_does_not_end_the_match(me, idle, part):
    idle.say("ready", ready=True)
    me.click("Ready")
    until(me, lambda: "Everyone is ready" in me.read())
    me.click("Start")
    until(me, lambda: isinstance(me.page, MatchPage))
    host, faults = me.page.visit.host, []
    me.app.on_fault = faults.append
    setattr(me.page.stage, part, None)
    me.wait()
    later = host.server.current.match.steps + 3
    assert faults and idle.until("frame", lambda it: it["step"] > later)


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


def seated(me, stack, game="survival", config=None, **terms):
    """The host of a lobby that `me` has joined."""
    host = open_lobby(game, config, turn_seconds=60, **terms)
    stack.callback(host.close)
    join(me, host.code)
    until(me, lambda: me.find("Ready"))
    return host


def test_a_removed_guest_is_told_until_they_have_read_it(me, stack):
    host = open_lobby("survival")
    stack.callback(host.close)
    creator = connect(stack, host.code).enter("Bo", ready=False)
    join(me, host.code)
    until(me, lambda: me.find("Ready"))
    creator.say("remove", member=1)
    until(me, lambda: me.find("OK"))
    with me.hurrying():
        me.wait(600)
    assert "removed you" in me.read()
    me.check_layout()


def test_the_rules_are_shown_and_a_change_until_the_guest_is_ready_again(me, stack):
    host = seated(me, stack, label="Rules: Closing zone", players=2)
    me.click("Ready")
    until(me, lambda: "Not ready" in me.read())
    assert "Rules: Closing zone. Empty seats: Hard bot" in me.read()
    host.change(MatchSettings.prepare(setup_of("survival"), "scripted", "Rules: No zone"))
    until(me, lambda: "Rules: No zone" in me.read())
    with me.hurrying():
        me.wait(600)
    assert "The host changed the options" in me.read()
    me.click("Ready")
    until(me, lambda: "changed" not in me.read())


def test_each_option_is_in_the_words_that_guests_get_and_no_change_unreadies_nobody(me, stack):
    me.click("Create lobby", "Game <")
    while "Closing zone" not in me.read():
        me.click("Game <")
    me.click("Create")
    until(me, lambda: me.find("Ready"))
    settings = me.page.visit.host.match_settings
    me.click("Options", "Apply")
    assert me.page.visit.host.match_settings is settings
    me.click("Options", "Rules >", "Apply")
    until(me, lambda: "Rules: No zone. Heroes: 8" in me.read())


def test_a_guest_who_is_out_watches_the_whole_field_and_no_bot_has_their_name(me, stack):
    heroes = [{"x": 0, "y": 0, "health": 1}, {"name": "Player", "x": 15, "y": 0}, {"x": 0, "y": 15}]
    poison = [{"kind": "mushroom", "x": 1, "y": 0}, {"kind": "rice", "x": 8, "y": 8}]
    seated(me, stack, config={"heroes": heroes, "consumables": poison}, players=1, agent="random")
    me.click("Ready")
    until(me, lambda: isinstance(me.page, MatchPage))
    me.page.stage.helping = False
    assert [it["name"] for it in me.scene.view["heroes"][:2]] == ["Player", "Player (bot)"]
    assert me.scene.view["heroes"][1]["x"] is None
    until(me, lambda: me.press(pygame.K_RIGHT) or me.find("Watch to the end"))
    me.click("Watch to the end")
    assert None not in [it["x"] for it in me.scene.view["heroes"]]
    assert not me.page.finished, "the others play on at a pace that can be followed"


def test_a_guest_in_a_browser_finds_only_the_lobby_whatever_they_press(stack, monkeypatch, folder):
    host = open_lobby("survival", players=1, turn_seconds=60)
    stack.callback(host.close)
    window, dice = BrowserWindow("Guest", lambda data: None, pauses=False), random.Random(0)
    stack.callback(window.close)
    window.receive(Hello(tab="a"))  # or after a minute the guest counts as gone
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
    browser_guest.run(window, str(host.own_code), str(folder))
    assert set(seen) == {"NicknamePage", "RoomPage", "MatchPage"}
