"""No single click, double click or held finger destroys anything."""

import pygame
import pytest
from hands import post

from playfield.render.preferences import preferences


def test_a_double_click_on_change_keys_stops_there_and_reset_asks(me):
    preferences.keys["stage.pause"] = [pygame.K_o]
    me.click("Settings")
    place = me.find("Change keys").box.center
    me.double_click("Change keys")
    assert me.find("Reset these keys").box.collidepoint(place) and not me.app.question
    me.click("Reset these keys", "Cancel")
    assert preferences.keys
    me.click("Reset these keys", "Reset")
    assert not preferences.keys


def test_a_click_counts_soon_after_a_new_page_but_not_at_once(me):
    me.click("Settings")
    me.click_blindly("Back")
    assert me.page.title == "Settings"
    me.wait(6)
    me.click_blindly("Done")
    assert me.find("Start")


def test_quick_clicks_on_one_button_all_count(me):
    me.click("Start", "Survival", "Heroes >")
    for _ in range(3):
        me.click_blindly("Heroes >")
    me.click("Play")
    assert len(me.scene.view["heroes"]) == 12


@pytest.mark.parametrize("frames", [2, 16])
def test_steady_clicking_anywhere_does_not_skip_survivals_result(me, frames):
    me.click("Start", "Survival", "Seed")
    me.type("1")
    me.press(pygame.K_RETURN, pygame.K_RETURN)
    page = me.page
    with me.hurrying():
        me.until(lambda: me.scene.order(0) or me.scene.result())
    page.stage.since_end = 0
    me.wait()
    for number in range(60 // frames + 4):
        buttons = [it for it in map(me.find, ("New game", "Leave")) if it]
        me.click_blindly(buttons[number % 2].box.center if buttons else (300, 300))
        me.wait(frames - 1)
        assert me.page is page
    me.wait(20)
    me.click_blindly("Leave")
    assert me.page is not page


def test_a_held_finger_reads_a_tip_and_a_tap_buys(me):
    me.click("Start", "Gem Defense")
    me.touch("Level 1")
    assert "Tap to play" in me.read() and "Space" not in me.read()
    me.touch((640, 700))
    gold, tip = me.scene.view["gold"], me.find("Red gem").tip.partition("\n")[0]
    assert tip in me.touch("Red gem", seconds=1)
    assert me.scene.view["gold"] == gold and tip not in me.read()
    me.touch("Red gem")
    assert me.scene.view["gold"] < gold
    me.touch("Start")
    me.touch("Pause")
    assert "Tap the gold button" in me.read() and "Space" not in me.read()


def test_a_finger_that_slides_off_presses_nothing_and_a_gem_is_still_dragged(me):
    me.click("Start", "Gem Defense", "Level 1", (640, 700), "Red gem", "Blue gem")
    gold = me.scene.view["gold"]
    for start, end in (("Red gem", (400, 300)), ("Bag 1", "Bag 2")):
        me.look()
        post(pygame.MOUSEBUTTONDOWN, pos=me.pixel(start), button=1, touch=True)
        me.wait(2)
        post(pygame.MOUSEBUTTONUP, pos=me.pixel(end), button=1, touch=True)
        me.wait(2)
        assert start == "Bag 1" or me.scene.view["gold"] == gold
    assert [gem["parts"] for gem in me.scene.view["bag"] if gem] == [2]


@pytest.mark.parametrize(
    "path",
    [
        [],
        ["Settings"],
        ["Settings", "Change keys"],
        ["Replays"],
        ["Join lobby"],
        ["Start"],
        *(["Start", game] for game in ("Gem Defense", "Survival")),
        *(["Start", game, "Level 1"] for game in ("Gem Defense", "Squad Defense")),
        *(["Start", game, "Play"] for game in ("Treasure Dungeon", "Survival", "Plague Doctor")),
    ],
    ids=" ".join,
)
def test_notices_cover_no_button_and_wait_their_turn(me, path):
    me.click(*path)
    area = me.page.notice_area
    assert [it.name for it in me.page.ui.hotspots if it.on_click and it.box.colliderect(area)] == []
    for spot in me.scene.ui.hotspots if hasattr(me.page, "stage") else ():
        assert not (spot.on_click and spot.box.colliderect(area)), spot.name
    words = [f"Notice {letter}." for letter in "ABCDEF"]
    for text in words:
        me.app.notify(text)
    seen, me.frame_seconds = set(), 1
    while me.app.notices:
        shown = {text: box for text, box in me.lines() if text in words}
        assert all(map(area.contains, shown.values()))
        seen |= set(shown)
    assert seen == set(words)
