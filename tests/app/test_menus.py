import json
import re
import threading
from pathlib import Path

import pygame
import pytest
from hands import post
from hypothesis import given
from hypothesis import strategies as st
from visitor import SHIPPED

from playfield.app.menus import catalogue
from playfield.app.menus.catalogue import menu_of
from playfield.app.shell.waiting import Waiting
from playfield.app.widgets import textfield
from playfield.app.widgets.textfield import TextField
from playfield.core.errors import InputError
from playfield.render import palette
from playfield.render.canvas import Canvas
from playfield.render.preferences import Preferences, preferences
from playfield.render.sound import speaker
from playfield.scripts.main import main


def test_exit_closes_the_app_and_escape_does_not(me):
    me.press(pygame.K_ESCAPE)
    assert me.app.pages
    me.double_click("Exit")
    me.press(pygame.K_RETURN, pygame.K_ESCAPE)
    assert me.app.pages and not me.app.question
    me.click("Exit", "Exit")
    assert not me.app.pages


def test_the_volume_has_eleven_positions_and_acts_while_it_is_dragged(me):
    me.click("Settings")
    box, heard = me.find("Volume").box, []
    me.look()
    post(pygame.MOUSEBUTTONDOWN, pos=me.pixel((box.left + 2, box.centery)), button=1)
    for x in range(int(box.left) - 30, int(box.right) + 40, 20):
        post(pygame.MOUSEMOTION, pos=me.pixel((x, 0)))
        me.wait()
        heard.append(speaker.volume)
    assert list(dict.fromkeys(heard)) == list(range(11))


def test_settings_last_until_the_next_start(visit):
    me = visit()
    me.click("Settings")
    me.press(pygame.K_TAB, pygame.K_LEFT, pygame.K_LEFT, pygame.K_DOWN)
    me.type("Борис")
    me.press(pygame.K_DOWN, pygame.K_SPACE)
    me.close()
    speaker.volume = 9
    app = visit().app
    assert (speaker.volume, app.settings.nickname, app.window.fullscreen) == (4, "Борис", True)


def test_a_changed_key_works_in_a_game_and_lasts_with_the_other_preferences(visit):
    me = visit()
    me.click("Settings")
    me.click(me.find("Mouse speed").box.midleft, me.find("Brightness").box.move(-1, 0).midright)
    me.click("Change keys", "Help key")
    me.press(pygame.K_RETURN)
    assert "Enter cannot be given" in me.read()
    me.click("Help key")
    me.press(pygame.K_F3)
    me.close()
    vars(preferences).update(vars(Preferences()))
    me = visit()
    assert (preferences.mouse_speed, preferences.brightness) == (0, 10)
    me.click("Start", "Treasure Dungeon", "Play")
    me.press(pygame.K_RETURN, pygame.K_F1)
    assert not me.page.stage.helping
    me.press(pygame.K_F3)
    assert me.page.stage.helping


def test_text_input_is_on_only_while_a_field_has_the_keyboard(me):
    me.click("Settings")
    assert not me.app.window.takes_text
    me.click("Nickname")
    me.press(pygame.K_a, mod=pygame.KMOD_LCTRL)
    assert me.app.window.takes_text
    post(pygame.TEXTEDITING, text="やまだ")
    me.press(pygame.K_ESCAPE)  # belongs to the input method
    me.type("山田\N{IDEOGRAPHIC SPACE}太郎")
    me.click("Done", "Start", "Survival", "Name 2", "Play")
    assert me.app.settings.nickname == "山田 太郎" and not me.app.window.takes_text


def test_two_windows_keep_each_others_settings(visit, folder):
    first, second = visit(), visit()
    first.app.change_settings(nickname="Ada")
    second.app.change_settings(volume=1)
    saved = json.loads((folder / "settings.json").read_text())
    assert (saved["nickname"], saved["volume"]) == ("Ada", 1)


def test_the_app_starts_with_a_notice_when_progress_is_damaged(visit, folder):
    folder.mkdir()
    (folder / "progress.json").write_text('{"stars": ')
    assert "progress.json was damaged" in visit().read()
    assert (folder / "progress.json.damaged-1").read_text() == '{"stars": '


def test_the_keyboard_alone_reaches_a_game(me):
    me.press(pygame.K_RETURN, pygame.K_TAB, pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_RETURN)
    me.press(pygame.K_TAB, pygame.K_LEFT, pygame.K_RETURN)
    assert me.match.setup.config.rooms == (10, 10)


def test_no_menu_has_text_that_is_cut_or_overlaps(me):
    me.check_layout()
    for page in ("Replays", "Start"):
        me.click(page)
        me.check_layout()
        me.click("Back")
    me.click("Settings", "Change keys")
    for _ in range(7):
        me.click("Keys of >")
        me.check_layout()
    me.click("Back", "Back", "Start")
    for menu in map(menu_of, SHIPPED):
        me.click(menu.title)
        if menu.campaign:
            me.check_layout()
            me.click("Random map")
        for option in menu.options:
            for _ in option.values[:3] if me.find(option.label) else ():
                me.click(f"{option.label} <")
                me.check_layout()
        me.app.unwind(2)
        me.wait()


def test_a_game_with_no_menu_entry_gets_a_card_its_presets_and_a_picture_of_its_scene(me):
    me.click("Start")
    while not me.find("Coin Run"):
        me.click("Page >")
    card = me.find("Coin Run").box
    poster = Canvas(me.app.window.surface).pixels((card.x + 10, card.y + 10, 208, 208))
    pixels = pygame.surfarray.array3d(me.app.window.surface.subsurface(poster))
    assert (pixels == palette.BLUE).all(axis=2).any(), "the runner is blue"
    me.click("Coin Run", "Rules >", "Play")
    assert (me.match.setup.config.coins, me.page.saved.card.label) == (12, "Rich")


def test_the_app_and_its_commands_name_no_game():
    root = Path(catalogue.__file__).parents[1]
    files = [it for it in root.rglob("*.py") if it.parent.name != "lobby"]
    verbs = ("edit", "play", "common/showing", "watch")
    files += [root.parent / "scripts" / f"{it}.py" for it in verbs]
    names = "|".join(name.replace("-", ".") for name in SHIPPED)
    assert [it.name for it in files if re.search(names, it.read_text("utf-8"), re.I)] == []


def test_slow_work_leaves_the_window_alive_and_can_be_cancelled(me):
    go, results = threading.Event(), []
    me.app.work("Thinking", go.wait, results.append, why="It is hard.")
    me.frame_seconds = 3
    assert isinstance(me.page, Waiting)
    assert "Thinking It is hard." in me.read()
    post(pygame.KEYDOWN, key=pygame.K_ESCAPE)
    me.wait()
    go.set()
    me.app.work("Adding", lambda: 1 + 1, results.append)
    me.wait()
    assert results == [2]


def test_an_error_in_slow_work_becomes_a_notice(me):
    go = threading.Event()

    def fail():
        go.wait()
        raise InputError("No such thing.")

    me.app.work("Trying", fail, pytest.fail)
    go.set()
    me.wait()
    assert "No such thing." in me.read() and me.find("Start")


def test_an_option_with_no_game_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["play", "--seed", "0"])
    assert "--seed needs a game" in capsys.readouterr().err


def key(code, mod=0, scancode=0):
    return pygame.event.Event(pygame.KEYDOWN, key=code, mod=mod, scancode=scancode)


def test_a_field_pastes_one_clean_line_in_any_layout(monkeypatch):
    monkeypatch.setattr(textfield, "pasted_text", lambda: " Жан\tна\x00\u202e дАрк и другие\r\n")
    field = TextField("old", limit=11)
    field.on_key(key(pygame.K_a, pygame.KMOD_LCTRL))
    field.on_key(key(ord("м"), pygame.KMOD_LCTRL, pygame.KSCAN_V))
    assert field.text == "Жан на дАрк"


def test_a_field_edits_at_the_caret():
    field = TextField("abcd")
    for event in (key(pygame.K_LEFT), key(pygame.K_BACKSPACE), key(pygame.K_HOME)):
        field.on_key(event)
    field.on_key(key(pygame.K_RIGHT, pygame.KMOD_LSHIFT))
    field.insert("e\u0301")
    field.on_key(key(pygame.K_DELETE))
    assert field.text == "éd"


_EDITS = [pygame.K_LEFT, pygame.K_RIGHT, pygame.K_HOME, pygame.K_BACKSPACE, pygame.K_DELETE]


@given(
    st.lists(
        st.text("aЖe\u0301 \n\0😀", max_size=9)
        | st.tuples(st.sampled_from(_EDITS), st.integers(0, 1))
    )
)
def test_a_field_stays_short_and_printable(edits):
    field = TextField(limit=6)
    for edit in edits:
        field.insert(edit) if isinstance(edit, str) else field.on_key(key(*edit))
        assert field.text.isprintable() and 0 <= field.caret <= len(field.text) <= 6
