import itertools
import re
import shutil
from datetime import datetime

import pygame
import pytest
from hands import post
from visitor import SHIPPED

from playfield.agents.lookup import load_policy
from playfield.app.menus.catalogue import menu_of
from playfield.app.play import starts
from playfield.app.play.library import Card, Saved
from playfield.app.play.local_match import LocalMatch
from playfield.app.viewer.timeline import Timeline
from playfield.core.files.replays import Replay
from playfield.core.registry import find_entry, load_game
from playfield.core.setup import Setup
from playfield.render.canvas import Canvas
from playfield.render.scene import Chances
from playfield.render.stage.stage import Stage

SIZES = (640, 360), (768, 432), (1280, 720), (1917, 1003)


def recorded(name, steps=40):
    setup = Setup.create(load_game(name))
    local_match = LocalMatch.deal(setup, 3, ["scripted"] * len(setup.plan.seats))
    for _ in range(steps):
        local_match.step({})
    return Replay.of(local_match.match)


@pytest.mark.parametrize("name", SHIPPED)
def test_seeking_and_branching_agree_with_playing_through(name, monkeypatch):
    monkeypatch.setattr("playfield.app.viewer.timeline.MOST_CHECKPOINTS", 6)
    replay, real_time = recorded(name), Stage(find_entry(name).render_package).kind.real_time
    timeline, hashes = Timeline(replay, real_time), {}
    view = timeline.view(0)
    while not timeline.at_end:
        hashes[timeline.position] = timeline.match.state_hash()
        before, view = view, timeline.forward(0, view)
        assert not real_time or view["tick"] - before["tick"] in (0, 1)
    assert timeline.match.state_hash() == replay.final_hash
    for position in list(hashes)[::-7]:
        timeline.seek(position)
        assert timeline.match.state_hash() == hashes[position]
        assert Replay.of(timeline.branch()).verify().state_hash() == hashes[position]


def test_the_viewer_pauses_seeks_and_changes_speed(me):
    me.click("Start", "Plague Doctor", "Watch an agent", "Thoughts")
    timeline = me.page.timeline

    def ticks_in_a_second():
        start = me.scene.view["tick"]
        me.wait(20)
        return me.scene.view["tick"] - start

    assert ticks_in_a_second() == pytest.approx(30, abs=2)
    me.click("Speed", "Speed")
    assert ticks_in_a_second() == pytest.approx(120, abs=6)
    me.click("Pause")
    assert ticks_in_a_second() == 0
    me.click("Position")
    middle = me.scene.view["tick"]
    assert middle == pytest.approx(timeline.length / 2, rel=0.02)
    me.press(pygame.K_LEFT, pygame.K_PERIOD)
    assert me.scene.view["tick"] == middle - 5 * 30 + 1
    me.click("Seat <")
    assert me.scene.view["seat"] is None
    me.press(pygame.K_END)
    assert me.scene.result() and not me.find("Take over").enabled
    me.press(pygame.K_ESCAPE)
    assert me.find("Play")


@pytest.mark.parametrize("name", SHIPPED)
def test_a_person_takes_over_from_an_agent_at_the_moment_shown(me, folder, name):
    menu = menu_of(name)
    me.click("Start", menu.title, "Watch 1" if menu.campaign else "Watch an agent")
    me.press(pygame.K_HOME, *[pygame.K_PERIOD] * 3)
    shown = me.page.timeline.match.state_hash()
    me.click("Take over")
    assert me.scene.seats == (0,)
    steps = [match.state_hash() for match in Replay.of(me.match).play()]
    assert shown in steps[1:] and me.page.saved.card.assisted


def test_a_level_that_an_agent_won_for_the_person_earns_no_stars(me):
    me.click("Start", "Gem Defense", "Watch 1")
    me.press(pygame.K_END, pygame.K_LEFT, pygame.K_t, pygame.K_RETURN, pygame.K_SPACE)
    with me.hurrying():
        me.until(me.scene.result)
    me.until(lambda: me.find("Leave"))
    assert me.scene.result().won and "none, as an agent helped" in me.read()
    assert me.page.saved.card.stars == 0
    assert me.app.progress.value.stars == {"gem-defense": {"01-first-light": 0}}
    me.app.home()
    me.click("Replays", "Watch 1")
    me.press(pygame.K_END)
    assert me.page.stage.result.won and me.page.stage.result.stars == 0


def test_a_game_taken_over_is_listed_under_its_new_role_and_saved_with_no_move(me):
    me.click("Start", "Plague Doctor", "Watch an agent")
    me.press(pygame.K_RIGHT, *[pygame.K_v] * 4, pygame.K_t)
    me.app.home()
    (saved,) = me.app.library.games()
    assert (saved.card.label, saved.card.unfinished) == ("Doctor, 4 against 1", True)


def test_leaving_a_game_taken_over_from_a_result_card_goes_to_the_menu(me):
    me.click("Start", "Gem Defense", "Level 1")
    me.press(pygame.K_RETURN, pygame.K_SPACE)
    with me.hurrying():
        me.until(me.scene.result)
    me.until(lambda: me.find("Leave"))
    me.wait(8)
    me.click("Watch replay")
    me.press(pygame.K_RIGHT, pygame.K_t, pygame.K_ESCAPE)
    me.click("Save and leave")
    assert me.find("Random map") and me.find("Continue level 1")


def test_thoughts_are_the_policys_own_figures_for_the_step_shown(me):
    me.click("Start", "Treasure Dungeon", "Agent to watch <", "Watch an agent")
    me.press(pygame.K_HOME, pygame.K_PERIOD, pygame.K_PERIOD)
    replay, thoughts = me.page.timeline.replay, me.page.panel.thoughts
    match, reward = replay.begin(), 0
    for step in range(me.page.timeline.step):
        replay.apply(match, step)
        reward += match.rewards[0]
    observations, masks = match.observe()
    chances, values = load_policy("pretrained", replay.setup).assess(observations, masks)
    assert me.page.stage.chances.values == pytest.approx(chances[0])
    assert (thoughts.observation == observations[0]).all() and len(thoughts.values) > 2
    shown = me.read()
    assert f"to do {values[0]:.2f}" in shown and f"so far {reward:.2f}" in shown
    assert "Played by Pretrained" in shown and f"{chances.max():.0%}" in shown
    me.click("Agent >")
    assert me.page.stage.chances.values.argmax() == match.suggest("scripted", 0)[0]


@pytest.mark.parametrize("name", SHIPPED)
def test_every_part_of_the_observation_can_be_shown(me, tmp_path, name):
    recorded(name, 3).save(file := tmp_path / "game.json")
    starts.view(me.app, Saved(file, Card(game=name, players=["scripted"])))
    me.wait()
    thoughts, seen = me.page.panel.thoughts, set()
    me.click("Enlarge")
    for _ in thoughts.layout:
        seen.add(thoughts.part)
        me.click("Part >")
    assert seen == set(thoughts.timeline.replay.setup.plan.layout)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_panel_is_painted_for_every_decision_of_a_whole_game(me, name):
    setup = Setup.create(load_game(name), config={"time_limit": 10} if "plague" in name else None)
    players = ["pretrained"] + ["scripted"] * (len(setup.plan.seats) - 1)
    replay = LocalMatch.deal(setup, 5, players).play_out()
    starts.view_replay(me.app, replay, Card(game=name, players=players))
    me.wait()
    page, thoughts = me.page, me.page.panel.thoughts
    canvases = [Canvas(pygame.Surface(size, 0, 32)) for size in SIZES]
    parts, step = itertools.cycle(thoughts.layout), 0
    for step in range(len(replay.steps) + 1):
        page.timeline.seek_step(step)
        page.follow(page.seat)
        thoughts.update()
        thoughts.part, page.panel.enlarged = next(parts), step % 7 == 0
        for canvas in canvases:
            thoughts.draw_chances(canvas, page.stage.scene, pygame.FRect(980, 138, 280, 144))
        page.stage.chances = None if thoughts.chances is None else Chances(0, thoughts.chances)
        page.paint(canvases[0 if step % 8 else step // 8 % len(SIZES)])
    assert page.timeline.at_end and step > 10


def test_no_result_card_hides_a_replay_that_goes_on_after_the_followed_hero_died(me):
    setup = Setup.create(load_game("survival"))
    players = ["random"] + ["scripted"] * 7
    replay = LocalMatch.deal(setup, 1, players).play_out()
    starts.view_replay(me.app, replay, Card(game="survival", players=players))
    me.wait()
    me.press(pygame.K_END, pygame.K_LEFT)
    assert not me.scene.view["heroes"][0]["alive"] and not me.page.stage.result
    me.press(pygame.K_END)
    assert me.page.stage.result


def test_a_copied_replay_shows_when_it_was_played(me, folder, monkeypatch):
    monkeypatch.setattr("time.time", datetime(2021, 3, 4, 5, 6).timestamp)
    saved = me.app.library.new(Card(game="treasure-dungeon"))
    me.app.library.save(saved, recorded("treasure-dungeon", 3)).result()
    for stem in ("20200102-030405-treasure-dungeon-abcd", "from a friend"):  # with no cards
        shutil.copy(saved.path, saved.path.with_stem(stem))
    me.click("Replays")
    assert re.findall(r"\d+-\d+-\d+ \d+:\d+", me.read()) == ["2021-03-04 05:06", "2020-01-02 03:04"]


def test_a_lobbys_replay_shows_its_outcome_and_nicknames(me):
    names = ["Ада", "Bo", "Cy", "Di", "Doc"]
    card = Card(game="plague-doctor", players=["human"] * 5, names=names, outcome="Doctor wins")
    card.label = f"Lobby: {', '.join(names)}"
    me.app.library.save(me.app.library.new(card), recorded("plague-doctor", 3)).result()
    me.click("Replays")
    assert "Doctor wins" in me.read() and me.read().count("Ада, Bo, Cy") == 1
    me.click("Watch 1")
    assert "Ада" in me.read() and "Doc" in str(me.scene.view)


def test_a_dropped_file_opens_and_any_seat_can_be_taken(me, tmp_path):
    recorded("survival", 5).save(file := tmp_path / "моя игра.json")
    post(pygame.DROPFILE, file=str(file))
    me.wait()
    me.press(pygame.K_v, pygame.K_v, pygame.K_t)
    assert me.page.saved.card.players == ["scripted", "human"] + ["scripted"] * 6


def test_a_dropped_file_that_is_no_replay_gets_a_notice(me, tmp_path):
    (file := tmp_path / "notes.json").write_text("{}")
    post(pygame.DROPFILE, file=str(file))
    me.wait()
    assert "is not a Playfield replay" in me.read()


def test_the_list_pages_through_replays_with_no_card_and_asks_before_deleting(me, folder):
    recorded("treasure-dungeon", 3).save(first := folder / "replays" / "0.json")
    for number in range(1, 8):
        shutil.copy(first, first.with_stem(str(number)))
    me.click("Replays", "Page >", "Remove 1", "Cancel")
    assert "Page 2 of 2" in me.read()
    me.click("Remove 1", "Delete")
    assert len(list(first.parent.iterdir())) == 7 and not me.find("Page")
    me.click("Watch 7")
    assert me.scene.title == "Treasure Dungeon"


def test_a_trained_run_is_offered_for_its_role_and_a_bot_stands_in_once_it_is_gone(me, tmp_path):
    from trained import trainer_for

    trainer, home = trainer_for("plague-doctor", tmp_path, role="doctor"), tmp_path / "runs/night"
    trainer.run.save(home)
    trainer.save_weights(home / "weights.safetensors")
    me.click("Start", "Plague Doctor", *["Opponents <"] * 3, *["Teammates <"] * 2)
    assert me.read().count("Run: night") == 1
    me.click("Play")
    me.press(pygame.K_RETURN)
    me.wait(3)
    assert me.page.saved.card.players[-1] == str(home.resolve()) and me.match.steps
    me.app.home()
    me.wait()
    shutil.rmtree(home)
    me.click("Continue")
    assert "bot stands in" in me.read() and me.page.saved.card.players[-1] == "scripted"
