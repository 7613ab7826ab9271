"""Whatever goes wrong, a game is not lost."""

from unittest import mock

import pygame
import pytest
from hands import post

from playfield.app.play.playing import SAVE_EVERY
from playfield.app.shell.page import Page
from playfield.core.files.replays import Replay


@pytest.fixture
def me(me):
    """In the first level of Gem Defense, with one gem bought."""
    me.click("Start", "Gem Defense", "Level 1", (640, 700), "Red gem")
    return me


def saved_steps(me):
    return [len(Replay.load(it.path).steps) for it in me.app.library.left_midway("gem-defense")]


@pytest.mark.parametrize("kind", [pygame.WINDOWHIDDEN, pygame.WINDOWMINIMIZED])
def test_every_page_of_the_stack_saves_when_the_tab_closes(me, kind):
    me.app.push(Page(me.app))
    assert saved_steps(me) == []
    post(kind)
    me.wait()
    assert saved_steps(me) == [1]


def test_a_fault_in_drawing_saves_and_stops_the_game_which_can_then_go_on(me):
    faults, match = [], me.match
    me.app.on_fault = faults.append
    me.click("Start")
    me.wait(5)
    with mock.patch.object(type(me.scene), "draw", side_effect=TypeError("a bad box")):
        me.wait()
        steps = len(match.history)
        me.wait(5)
        assert "a bad box" in me.read() and len(faults) == 1
    assert saved_steps(me) == [steps] == [len(match.history)]
    me.click("Cancel", "Resume")
    me.wait(5)
    assert len(match.history) > steps


def test_a_fault_in_one_page_does_not_stop_another_from_saving(me):
    me.app.push(broken := Page(me.app))
    broken.keep = mock.Mock(side_effect=TypeError)
    with pytest.raises(TypeError):
        me.close()
    assert saved_steps(me) == [1]


def test_after_a_failed_autosave_leaving_says_so_and_saves_once_it_can(me, folder):
    (blocker := folder / "replays").write_text("a file in the folder's place")
    me.page.ui.time += SAVE_EVERY
    me.until(lambda: me.app.notices)
    me.click("Menu", "Save and leave")
    assert "The game was not saved" in me.read()
    blocker.unlink()
    me.click("Try again")
    assert saved_steps(me) == [1] and me.find("Continue level 1")


def test_starting_a_level_asks_about_its_saved_game_and_continue_opens_no_older_one(me):
    me.click("Menu", "Save and leave")
    assert "Saved game" in me.read()
    me.click("Level 1", "Cancel", "Level 1", "Continue")
    assert len(me.match.history) == 1
    me.click("Menu", "Save and leave", "Level 1", "Start again")
    assert me.match.history == [] == saved_steps(me)
    me.click("Red gem", "Blue gem", "Menu", "Restart", "Start again", "Menu", "Leave")
    assert me.find("Play level 1") and len(me.app.library.games()) == 2
