"""Keys that a player has changed, and names in other scripts."""

import pygame
import pytest
from games import SHIPPED
from plague_player import read

from playfield import InputError
from playfield.core.engine.match import Match
from playfield.core.registry import find_entry, load_game
from playfield.core.setup import Setup
from playfield.render import fonts, system_fonts
from playfield.render.keys import STAGE_KEYS, KeyAction, KeyMap, key_name
from playfield.render.preferences import preferences
from playfield.render.stage.stage import Stage, scene_class


@pytest.fixture
def keys():
    jump, duck = KeyAction("jump", "Jump", (pygame.K_j,)), KeyAction("duck", "Duck", (100, 101))
    return KeyMap("toy", "Toy", jump, duck)


def test_a_key_that_is_taken_changes_hands_and_no_action_is_left_without(keys):
    keys.bind("jump", 101)
    assert (keys.keys("jump"), keys.keys("duck")) == ((101,), (100,))
    keys.bind("jump", 100)
    assert (keys.keys("jump"), keys.keys("duck")) == ((100,), (101,))
    assert keys.fill("{jump} and {duck}, {not_ours}") == "D and E, {not_ours}"
    keys.reset()
    assert preferences.keys == {}


def test_escape_keeps_its_job(keys):
    with pytest.raises(InputError, match="Esc cannot"):
        keys.bind("jump", pygame.K_ESCAPE)
    assert keys.key("jump") == pygame.K_j


def test_any_stored_number_has_a_name():
    names = [key_name(key) for key in (pygame.K_KP8, pygame.K_TAB, ord("é"), -5, 1 << 40)]
    assert names == ["Num 8", "Tab", "É", "That key", "That key"]


@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_no_two_actions_of_a_game_start_on_one_key(entry):
    defaults = [key for it in scene_class(entry.render_package).keys.actions for key in it.defaults]
    assert 0 < len(defaults) == len(set(defaults))


def test_a_changed_key_acts_and_is_shown_and_the_old_one_is_dead():
    match, surface = Match(Setup.create(load_game("gem-defense"))), pygame.Surface((640, 360))
    match.reset(0)
    stage = Stage(find_entry("gem-defense").render_package, [0], lambda it: match.preview(it, 0))
    stage.kind.keys.bind("build_gem", pygame.K_F5)
    STAGE_KEYS.bind("pause", pygame.K_F6)
    stage.show(match.describe(0))
    assert "F5" in read(stage, surface)
    for key, acts in ((pygame.K_1, False), (pygame.K_p, False), (pygame.K_F5, True)):
        assert stage.handle(pygame.event.Event(pygame.KEYDOWN, key=key)) == acts
    stage.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_F6))
    assert stage.paused
    assert stage.scene.selection.tool.kind == "gem"
    stage.helping = True
    assert "F5 2 3 4 Choose a tower" in read(stage, surface)
    assert "F6 Pause" in read(stage, surface)


def drawn(text):
    return pygame.image.tobytes(fonts.picture(text, 20, 1, (255, 255, 255), False), "RGBA")


def test_two_chinese_names_look_different():
    if not system_fonts.file_with("李"):
        pytest.skip("this system has no Chinese font")
    assert drawn("李明") != drawn("王芳")
    assert fonts.width("Li 李明", 20) == pytest.approx(fonts.width("Li ", 20) + 40, abs=2)


def test_a_letter_that_no_font_has_is_drawn_as_a_box(monkeypatch, tmp_path):
    (tmp_path / "damaged.ttf").write_text("not a font")
    monkeypatch.setattr(system_fonts, "_installed", lambda: iter([str(tmp_path / "damaged.ttf")]))
    monkeypatch.setattr(system_fonts, "_found", [])
    monkeypatch.setattr(system_fonts, "_missing_blocks", set())
    assert any(drawn("𓀀")[3::4])
