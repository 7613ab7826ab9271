import json
import shutil
from pathlib import Path

import pygame
import pytest
from hands import post
from visitor import SHIPPED

from playfield.app.menus.catalogue import menu_of
from playfield.core.files.replays import Replay

ARROWS = (pygame.K_UP, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_DOWN)


def start(me, title, *clicks):
    """From the main menu into a game, past its help."""
    me.click("Start", title, *clicks)
    if me.page.stage.helping:
        me.press(pygame.K_RETURN)


def begin_any(me, name):
    menu = menu_of(name)
    start(me, menu.title, "Level 1" if menu.campaign else "Play")
    if menu.campaign:
        me.click("Start")


def play_on(me, frames):
    """Gives the orders that the bot would, through the scene."""
    page, scene = me.page, me.scene
    with me.hurrying():
        for _ in range(frames):
            if not page.local_match.waited_for:
                break
            if not scene.real_time:
                scene.order(int(me.match.suggest("scripted", 0)[0]))
            while scene.instant_orders and (click := int(me.match.suggest("scripted", 0)[0])):
                page.local_match.step({0: click}, 0)
            me.wait()


def finish(me):
    play_on(me, 20_000)
    me.until(lambda: me.find("Leave"))
    me.wait(8)


def replays(folder):
    return sorted((folder / "replays").glob("*.json"))


@pytest.mark.parametrize("name", SHIPPED)
def test_each_game_goes_from_the_menu_to_a_result_and_a_replay(me, folder, name):
    begin_any(me, name)
    finish(me)
    result, final = me.scene.result(), me.match.state_hash()
    assert result.title in me.read()
    me.click("Leave")
    me.app.home()
    me.wait()
    assert not me.find("Continue")
    (file,) = replays(folder)
    assert Replay.load(file).verify().state_hash() == final
    me.click("Replays")
    assert result.title in me.read()
    me.check_layout()
    me.click("Watch 1")
    me.press(pygame.K_END)
    assert me.scene.result().detail == result.detail  # a viewer is not told "You win"


@pytest.mark.parametrize("name", SHIPPED)
def test_a_game_that_is_closed_midway_continues_with_its_whole_replay(visit, folder, name):
    me = visit()
    begin_any(me, name)
    play_on(me, 3)
    match = me.match
    assert me.close() == []
    steps, left_at = list(match.history), match.state_hash()

    me = visit()
    me.click("Continue")
    me.wait(5)
    assert me.match.state_hash() == left_at, "the clock must wait for the person"
    me.press(pygame.K_SPACE if me.scene.real_time else pygame.K_F2)
    play_on(me, 2)
    me.close()
    (file,) = replays(folder)
    replay = Replay.load(file)
    assert isinstance(replay.origin, int)
    assert list(replay.steps[: len(steps)]) == steps and len(replay.steps) > len(steps) > 0
    replay.verify()


@pytest.mark.parametrize("name", SHIPPED)
def test_the_menu_stops_the_game_and_restarts_it(me, name):
    begin_any(me, name)
    play_on(me, 3)
    me.press(pygame.K_ESCAPE)
    seed, steps = me.match.seed, me.match.steps
    me.press(*ARROWS[1:3])
    me.wait(5)
    assert me.match.steps == steps > 0
    me.click("Restart", "Cancel")
    assert me.match.steps == steps
    me.click("Restart", "Start again")
    assert (me.match.seed, me.match.steps) == (seed, 0)
    assert not me.app.library.unfinished() and len(me.app.library.games()) == 1


def test_help_is_shown_the_first_time_only(me):
    me.click("Start", "Treasure Dungeon", "Play")
    assert "Take a door" in me.read()
    me.press(pygame.K_ESCAPE, pygame.K_ESCAPE)
    me.click("Leave")
    assert "No move was made, so there was nothing to save" in me.read()
    me.click("Play")
    assert not me.page.stage.helping


def test_a_running_game_is_saved_as_it_goes_and_stops_when_the_window_is_left(me, folder):
    begin_any(me, "plague-doctor")
    play_on(me, 12)
    me.until(lambda: me.app.library.unfinished())
    post(pygame.WINDOWFOCUSLOST)
    me.wait()
    assert me.find("Resume")


@pytest.mark.parametrize("title", ["Gem Defense", "Squad Defense"])
def test_a_win_unlocks_the_next_level_and_a_worse_game_takes_nothing_away(me, title):
    me.click("Start", title, "Level 2")
    assert not me.find("Level 2").enabled
    me.app.home()
    me.wait()
    start(me, title, "Level 1")
    me.click("Start")
    finish(me)
    stars = me.scene.result().stars
    me.click("Next level")
    assert me.page.saved.card.label.startswith("2. ")
    me.click("Menu", "Leave", "Level 1", "Start")
    with me.hurrying():
        me.until(me.scene.result)
    me.until(lambda: me.find("Leave"))
    assert not me.scene.result().won and not me.find("Next level")
    me.press(pygame.K_ESCAPE)
    assert f"{stars} of " in me.read() and stars > 0
    assert me.find("Level 2").enabled and not me.find("Level 3").enabled


def test_survival_is_set_up_and_played_by_two_at_one_keyboard(me):
    me.app.change_settings(nickname="Ada")
    me.click("Start", "Survival", "Field width <", "Field height >", "Heroes <", "People >")
    me.click("Opponents <", "Name 2")
    me.type("Борис")
    me.click("Seed")
    me.type("4x2")
    me.press(pygame.K_RETURN, pygame.K_RETURN)
    view = me.scene.view
    assert (view["width"], view["height"], me.match.seed) == (14, 20, 42)
    assert [hero["name"] for hero in view["heroes"][:2]] == ["Ada", "Борис"]
    assert me.page.saved.card.players == ["human"] * 2 + ["wanderer"] * 5
    me.press(pygame.K_DOWN)
    assert me.match.steps == 0
    me.press(pygame.K_a)
    assert list(me.match.actions[:2]) == [3, 1] and me.match.steps == 1


def test_a_set_up_is_remembered_and_nonsense_in_it_is_ignored(visit):
    me = visit()
    me.app.remember_choices("plague-doctor", {"Match": ["duel"], "Names": 7, "Opponents": "gone"})
    me.click("Start", "Plague Doctor", "Your role >", "Teammates >")
    me.close()
    me = visit()
    start(me, "Plague Doctor", "Play")
    assert me.page.saved.card.players == ["scripted"] * 4 + ["human"]


def test_an_order_before_start_is_undone_and_the_replay_stays_whole(me):
    start(me, "Gem Defense", "Level 1")
    untouched, gold = me.match.state_hash(), me.scene.view["gold"]
    me.press(pygame.K_5)
    assert me.scene.view["gold"] < gold
    me.click("Undo")
    assert (me.match.state_hash(), me.scene.view["gold"], me.match.history) == (untouched, gold, [])


def test_advice_is_a_whole_order_and_costs_the_stars_but_not_the_next_level(me):
    start(me, "Gem Defense", "Level 1")
    untouched = me.match.state_hash()
    me.click("Advice")
    assert "earns no stars" in me.read()
    me.click("Cancel")
    assert not me.page.saved.card.assisted and me.page.stage.chances is None
    me.press(pygame.K_n)
    me.click("Show advice")
    me.wait()
    assert "Pretrained: " in me.read()
    assert me.page.stage.chances.values.max() > 0 and me.match.state_hash() == untouched
    me.press(pygame.K_n)
    assert me.page.stage.chances is None
    me.click("Start")
    finish(me)
    assert me.scene.result().stars > 0 == me.page.stage.result.stars
    assert me.find("Next level")
    me.click("Watch replay")
    me.press(pygame.K_END)
    assert me.page.stage.result.stars == 0
    me.click("Back", "Leave")
    assert "0 of 30 stars" in me.read() and me.find("Level 2").enabled and me.find("Play level 2")


def test_the_result_card_compares_with_the_bot_and_the_pretrained_agent(me):
    me.click("Start", "Treasure Dungeon", "Seed")
    me.type("7")
    me.press(pygame.K_RETURN, pygame.K_RETURN)
    finish(me)  # with the bot's own moves
    score = f"{me.match.report(0)['score']:.2f}"
    me.click("Watch pretrained")
    assert me.page.timeline.replay.origin == 7 and "Played by Pretrained" in me.read()
    theirs = f"{me.page.timeline.replay.reports[0]['score']:.2f}"
    me.click("Back")
    rows = {"Seed": "7", "Your score": score, "The bot": score, "Pretrained agent": theirs}
    assert dict(me.page.stage.result_rows) == rows


def test_after_dying_the_rest_of_the_game_can_be_watched(me, folder):
    me.click("Start", "Survival", "Seed")
    me.type("1")
    me.press(pygame.K_RETURN, pygame.K_RETURN)
    with me.hurrying():
        me.until(lambda: me.scene.order(0) or me.scene.result())  # walks up until the zone kills
    me.until(lambda: me.find("Watch to the end"))
    me.wait(8)
    outcome = me.page.saved.card.outcome
    me.click("Watch to the end")
    assert not me.match.ended and not me.find("Leave")
    with me.hurrying():
        me.until(lambda: me.match.ended)
    me.until(lambda: me.find("Leave"))
    me.app.home()
    (saved,) = me.app.library.games()
    assert Replay.load(saved.path).verify().ended and saved.card.outcome == outcome


def test_classic_survival_is_all_random_and_a_game_with_no_zone_is_cut_short(me):
    me.click("Start", "Survival", "Rules <", "Rules <")
    assert "Classic" in me.read() and not me.find("Opponents")
    me.click("Play")
    assert (
        set(me.page.saved.card.players[1:]) == {"random"} and not me.match.setup.config.zone.drain
    )
    me.app.pop()
    me.wait()
    me.click("Rules <")
    assert "ends after 300 rounds" in me.read()
    me.click("Play")
    assert me.match.setup.config.step_limit == 300


def test_practice_is_guided_and_leaves_no_saved_game(me):
    start(me, "Plague Doctor", "Practice")
    me.wait(5)
    assert me.scene.guided and me.page.saved.card.players == ["human", "idle"] and me.match.steps
    me.app.home()
    assert me.app.library.games() == []


def test_the_data_folder_of_the_first_release_opens_in_the_app(visit, folder):
    shutil.copytree(Path(__file__).parents[1] / "released" / "0.1" / "data", folder)
    me = visit()
    assert not me.app.notices
    me.click("Replays")
    assert "The torch went out" in me.read()
    me.click("Watch 1", "Back", "Back", "Start", "Survival", "Play")
    assert [len(me.scene.view["heroes"]), me.scene.view["heroes"][0]["name"]] == [4, "Мира"]


def test_a_seed_that_is_too_large_is_refused(me):
    me.click("Start", "Treasure Dungeon", "Seed")
    me.type("9" * 30)
    me.click("Play")
    assert "The largest seed is 18446744073709551615" in me.read()


def test_two_windows_that_continue_one_game_both_keep_theirs(visit, folder):
    me = visit()
    begin_any(me, "treasure-dungeon")
    play_on(me, 2)
    me.close()
    windows = [visit(), visit()]
    for me in windows:
        me.click("Continue")
    lengths = []
    for turns, me in enumerate(windows, 1):
        play_on(me, turns)
        lengths.append(me.match.steps)
        me.app.home()
    assert sorted(len(Replay.load(file).steps) for file in replays(folder)) == lengths


def test_a_damaged_saved_game_is_reported_and_kept(me, folder):
    begin_any(me, "treasure-dungeon")
    play_on(me, 2)
    me.app.home()
    me.wait()
    (file,) = replays(folder)
    file.write_text(text := json.dumps(json.loads(file.read_text()) | {"seed": 1}))
    me.click("Continue")
    assert "damaged" in me.read() and not me.find("Continue")
    assert file.read_text() == text
