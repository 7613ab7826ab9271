"""The app in Chromium. It runs on a thread here, so that a test can see what a click did."""

import contextlib
import threading
from urllib.parse import urlsplit

import pytest
from lobbies import SlowLine

from playfield.app.launch import open_app
from playfield.app.play.playing import PlayPage
from playfield.net.codes import Code
from playfield.render.stage.window import BaseWindow
from playfield.web import pages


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
        page = self.app.page
        layers = [
            page.ui,
            *([page.stage.ui, page.stage.scene.ui] if hasattr(page, "stage") else []),
        ]
        return next(filter(None, (ui.find(name) for ui in layers)), None)

    def click(self, *targets):
        for target in targets:
            spot = target
            if isinstance(target, str):
                spot = self.until(lambda name=target: self.find(name)).box.center
            (self.tab.page.touchscreen.tap if self.touch else self.tab.page.mouse.click)(*spot)

    def play(self, *clicks):
        self.click("Start", *clicks)
        self.until(lambda: isinstance(self.app.page, PlayPage))
        if self.stage.helping:
            self.click((640, 700))
            self.until(lambda: not self.stage.helping)


@pytest.fixture
def sit_down(open_tab, monkeypatch):
    """Serves the app, and opens it through a forwarded port."""
    monkeypatch.setattr(BaseWindow, "in_browser", True)
    monkeypatch.setattr("playfield.app.play.local_match.secrets.randbelow", lambda limit: 1)
    with contextlib.ExitStack() as stack:

        def start(touch=False):
            url, app = pages.free_page().url, open_app()
            thread = threading.Thread(target=app.run, daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, app.window, "close_asked", True)
            port = urlsplit(url).port
            forwarded = stack.enter_context(SlowLine(Code("127.0.0.1", port)))
            tab = open_tab(url.replace(str(port), str(forwarded.code.port), 1), has_touch=touch)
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


def test_first_person_looking_and_a_return_to_the_same_paused_game(sit_down):
    me = sit_down()
    me.play("Plague Doctor", "Play")
    match, page = me.match, me.tab.page
    player = match.state.players[me.stage.seats[0]]
    me.until(lambda: me.tab.meter("state")["capture"])
    me.until(lambda: page.evaluate("!!document.pointerLockElement") or me.click((640, 360)))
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
    page.wait_for_timeout(200)  # for the frame that was being made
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
