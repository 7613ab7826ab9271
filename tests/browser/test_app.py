"""The app in Chromium. It runs on a thread here, so that a test can see what a click did."""

import contextlib
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pygame
import pytest
from browsers import PATIENCE
from lobbies import SlowLine, eventually

from playfield.app.launch import open_app
from playfield.app.play.playing import PlayPage
from playfield.app.viewer.viewer import Viewer
from playfield.core.files.replays import Replay
from playfield.net.codes import Code
from playfield.render import clicks
from playfield.render.stage.window import BaseWindow
from playfield.web import pages, server


class Person:
    """A target is the name of a widget, or a spot on the canvas."""

    def __init__(self, app, tab, touch):
        self.app, self.tab, self.touch = app, tab, touch
        self.keyboard, self.until = tab.page.keyboard, tab.until

    @property
    def stage(self):
        return self.app.page.stage

    @property
    def match(self):
        return self.app.page.local_match.match

    def find(self, name):
        """In the last whole frame, since the app's thread may be midway through the next."""
        return next((it for it in self.app.guard.layout.hotspots if it.name == name), None)

    def look(self):
        """Waits by the app's own clock, for as long as it distrusts a click."""
        since = self.app.guard.time
        self.until(lambda: self.app.guard.time > since + clicks.REPEAT)

    def click(self, *targets):
        """Each click waits until the app has taken it and drawn the outcome."""
        for target in targets:
            spot = target
            if isinstance(target, str):
                spot = self.until(lambda name=target: self.find(name)).box.center
            self.look()
            self.app.window.clicks.clear()
            page = self.tab.page
            (page.touchscreen.tap if self.touch else page.mouse.click)(*self.tab.place(spot))
            self.until(lambda: "shown" in self.app.window.clicks)

    def play(self, *path):
        self.click("Start", *path)
        self.until(lambda: isinstance(self.app.page, PlayPage))
        if self.stage.helping:
            self.click((640, 700))
            self.until(lambda: not self.stage.helping)


def watch_clicks(window):
    """`window.clicks` gets "up" when a release is taken, and "shown" when that frame is done."""
    window.clicks, events, flip = [], window.events, window.flip

    def noted_events():
        taken = events()
        window.clicks += ["up" for event in taken if event.type == pygame.MOUSEBUTTONUP]
        return taken

    def noted_flip():
        flip()
        window.clicks += ["shown"] * (window.clicks[-1:] == ["up"])

    window.events, window.flip = noted_events, noted_flip


@pytest.fixture
def sit_down(open_tab, monkeypatch):
    """Serves the app, and opens it through a forwarded port."""
    monkeypatch.setattr(BaseWindow, "in_browser", True)
    monkeypatch.setattr("playfield.app.play.local_match.secrets.randbelow", lambda limit: 1)
    # A busy machine can hold up a page or a finger for any time.
    monkeypatch.setattr(server, "STALL_SECONDS", PATIENCE)
    monkeypatch.setattr(clicks, "HOLD", PATIENCE)
    with contextlib.ExitStack() as stack:

        def start(touch=False, **options):
            url, app = pages.free_page().url, open_app()
            watch_clicks(app.window)
            thread = threading.Thread(target=app.run, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, app.window, "close_asked", True)
            port = urlsplit(url).port
            forwarded = stack.enter_context(SlowLine(Code("127.0.0.1", port)))
            url = url.replace(str(port), str(forwarded.code.port), 1)
            tab = open_tab(url, has_touch=touch, **options)
            person = Person(app, tab, touch)
            person.forwarded = forwarded
            return person

        yield start


def test_text_sound_and_full_screen(sit_down):
    me = sit_down()
    me.tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    me.click("Settings", "Nickname")
    me.keyboard.press("Control+a")
    me.keyboard.type("<b>Adaa")
    me.keyboard.press("Backspace")
    me.until(lambda: me.tab.meter("state").get("typing"))
    method = me.tab.context.new_cdp_session(me.tab.page)
    method.send("Input.imeSetComposition", {"text": "やま", "selectionStart": 2, "selectionEnd": 2})
    me.keyboard.insert_text("山")
    me.tab.page.evaluate("navigator.clipboard.writeText('Я')")
    me.keyboard.press("Control+v")
    me.keyboard.press("Control+c")
    me.until(lambda: me.tab.page.evaluate("navigator.clipboard.readText()") == "<b>Ada山Я")
    me.keyboard.press("F11")
    me.until(lambda: me.tab.page.evaluate("!!document.fullscreenElement"))
    me.until(lambda: me.app.settings.fullscreen)
    me.click("Full screen")
    me.until(lambda: me.tab.page.evaluate("!document.fullscreenElement"))
    me.click("Done")
    me.until(lambda: me.app.settings.nickname == "<b>Ada山Я" and me.tab.meter("sounds"))


def test_a_key_that_is_let_go_while_cmd_is_down_does_not_stay_held(sit_down):
    me = sit_down()
    me.play("Survival", "Play")
    me.keyboard.down("w")
    me.until(lambda: me.stage.scene.held)
    me.keyboard.press("Meta")  # a Mac sends nothing for the W that comes up in between
    me.until(lambda: not me.stage.scene.held)


def test_first_person_looking_and_a_return_to_the_same_paused_game(sit_down):
    me = sit_down()
    me.play("Plague Doctor", "Play")
    match, page = me.match, me.tab.page
    player = match.state.players[me.stage.seats[0]]
    me.until(lambda: me.tab.meter("state")["capture"])
    page.mouse.click(640, 360)  # unless the click that closed the help has captured it already
    me.until(lambda: page.evaluate("!!document.pointerLockElement"))
    facing, place = player.facing, (player.x, player.y)
    page.mouse.move(900, 360, steps=5)
    me.until(lambda: player.facing != facing)
    me.keyboard.down("w")
    me.until(lambda: (player.x, player.y) != place)
    me.forwarded.cut()
    me.until(lambda: me.tab.meter("sockets.length") == 2 and not me.tab.status)
    me.until(lambda: me.app.page.menu_open and not me.stage.scene.held)
    me.until(lambda: page.evaluate("!document.pointerLockElement"))  # or a click has no place
    me.click("Resume")
    me.until(lambda: not me.app.page.menu_open)
    url = page.url
    page.goto("about:blank")
    me.until(lambda: not me.app.window.attended)
    me.until(lambda: me.app.page.menu_open)
    steps = match.steps
    page.wait_for_timeout(300)
    assert match.steps == steps
    page.goto(url)
    me.tab.until_shown()
    me.click("Resume")
    me.until(lambda: match.steps > steps + 30)
    assert me.match is match


@pytest.mark.parametrize(
    ("game", "taps", "done"),
    [
        ("Gem Defense", ["Gem tower", (436, 190)], lambda view: view["towers"]),
        ("Squad Defense", ["brann", (390, 340), (300, 340)], lambda view: view["currency"] < 32),
        ("Treasure Dungeon", ["Door 1"], None),
        ("Survival", [(360, 360)], None),
    ],
)
def test_four_games_are_played_by_touch(sit_down, game, taps, done):
    me = sit_down(touch=True)
    me.play(game, "Level 1" if done else "Play")
    assert not (done(me.stage.scene.view) if done else me.match.steps)
    me.click(*taps)
    me.until(lambda: done(me.stage.scene.view) if done else me.match.steps)


def test_closing_the_tab_saves_the_game(sit_down, monkeypatch):
    monkeypatch.setattr("playfield.app.play.playing.SAVE_EVERY", 1e9)
    me = sit_down()
    me.play("Treasure Dungeon", "Play")
    me.click("Door 1")
    me.until(lambda: me.match.history)
    me.tab.page.close()
    (saved,) = eventually(me.app.library.unfinished).values()
    assert Replay.load(saved.path).final_hash == me.match.state_hash()


@pytest.mark.parametrize("way", ["both ways", "to the page"])
def test_a_stalled_line_pauses_a_battle_and_the_page_says_so(sit_down, monkeypatch, way):
    me = sit_down()
    me.play("Gem Defense", "Level 1")
    me.click("Start")
    me.until(lambda: me.stage.scene.view["tick"])
    with monkeypatch.context() as patch:
        patch.setattr(server, "STALL_SECONDS", 1.0)
        beats = me.tab.meter("beats")
        me.until(lambda: me.tab.meter("beats") > beats + 2)  # the server now has that patience
        me.tab.page.evaluate(f"meter.deaf = true; meter.mute = {int(way == 'both ways')}")
        me.until(lambda: me.app.page.menu_open and me.tab.page.is_visible("#stalled"))
    assert me.stage.scene.view["lives"] == me.stage.scene.view["full_lives"]
    assert me.tab.meter("sockets.length") == 1
    me.tab.page.evaluate("meter.deaf = meter.mute = false; meter.catchUp()")
    me.until(lambda: not me.tab.page.is_visible("#stalled"))
    tick = me.stage.scene.view["tick"]
    me.click("Resume")
    me.until(lambda: me.stage.scene.view["tick"] > tick)


def test_a_replay_that_is_dropped_on_the_page_opens(sit_down):
    released = Path(__file__).parents[1] / "released" / "0.1" / "data" / "replays"
    file = min(released.glob("*.json"))
    me = sit_down()
    me.tab.drop("notes.json", "{}")
    me.until(lambda: "notes.json is not a Playfield replay" in "".join(me.app.notices))
    me.tab.drop("моя игра.json", file.read_text(encoding="utf-8") + " " * 1_000_000)
    me.until(lambda: isinstance(me.app.page, Viewer))
    assert me.app.page.timeline.replay.final_hash == Replay.load(file).final_hash
    assert me.tab.meter("sockets.length") == 1


def test_an_upright_phone_gets_the_picture_turned_and_is_told_to_turn(sit_down):
    me = sit_down(touch=True, is_mobile=True, viewport={"width": 390, "height": 844})
    box = me.tab.page.locator("canvas").bounding_box()
    assert box["width"] == pytest.approx(390, abs=1) and box["height"] > 690
    assert me.tab.page.is_visible("#turn")
    me.click("Settings")
    assert me.app.page.title == "Settings"
    me.tab.page.set_viewport_size({"width": 844, "height": 390})
    me.until(lambda: not me.tab.page.is_visible("#turn"))
    me.click("Done")
    assert me.find("Start")
