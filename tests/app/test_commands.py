"""`play`, `watch`, `replay` and `edit`, which open the app at one page."""

import signal

import pygame
import pytest
from hands import each_frame, post
from PIL import Image

from playfield.app import launch
from playfield.app.play.library import Library
from playfield.app.play.playing import PlayPage
from playfield.core.files.replays import Replay
from playfield.scripts.main import main

POLICY = """
import numpy as np, playfield
class First(playfield.Policy):
    def act(self, observations, masks, ids, starts):
        return masks.argmax(1)
"""


@pytest.fixture
def run(monkeypatch):
    """Runs a command. `script(app)` is a generator that takes a step in each frame."""

    def run_command(line, script, status=0):
        apps, open_app = [], launch.open_app
        monkeypatch.setattr(launch, "open_app", lambda *a: apps.append(open_app(*a)) or apps[-1])

        def steps():
            yield from script(apps[-1])
            yield from range(3)
            pytest.fail("the app is still open")

        with each_frame(steps()), pytest.raises(SystemExit) as ended:
            main(line.split())
        assert ended.value.code == status

    return run_command


def press(*keys):
    for key in keys:
        post(pygame.KEYDOWN, key=key)
        post(pygame.KEYUP, key=key)
        yield from range(2)


def until(condition):
    for _ in range(5000):
        if condition():
            return
        yield
    pytest.fail("it did not happen")


def test_a_campaign_level_from_the_command_has_a_menu_and_saves_stars_and_a_replay(run, folder):
    def script(app):
        page = app.page
        yield from press(pygame.K_RETURN, pygame.K_ESCAPE)
        assert page.menu_open
        yield from press(pygame.K_ESCAPE)
        while page.local_match.waited_for:
            page.local_match.step({0: page.local_match.match.suggest("scripted", 0)[0]})
        page.stage.show(page.local_match.view())
        yield from until(lambda: page.stage.choices)
        assert app.progress.value.stars["squad-defense"]["01-the-gatehouse"] > 0
        yield from press(pygame.K_ESCAPE)

    run("play squad-defense --level 1 --seed 0", script)
    (saved,) = Library(folder).games()
    assert (saved.card.label, saved.card.outcome) == ("1. The Gatehouse", "Victory")


def test_a_campaign_level_under_other_rules_earns_no_stars(run):
    def script(app):
        assert app.page.saved.card.level is None
        post(pygame.QUIT)
        yield

    run("play squad-defense --level 1 --preset easy", script)


def test_play_offers_another_try_prints_each_score_and_records(run, tmp_path, capsys):
    (tmp_path / "level.toml").write_text("cells = [1]")

    def script(app):
        for answer in (pygame.K_RETURN, pygame.K_ESCAPE):
            yield from until(lambda: isinstance(app.page, PlayPage) and not app.page.stage.result)
            yield from press(pygame.K_RIGHT)
            yield from until(lambda: app.page.stage.ui.find("Play again"))
            yield from press(answer)

    run("play coin-run --level level.toml --seed 7 --record game.json", script)
    assert capsys.readouterr().out == "Score 1.000, seed 7\n" * 2
    assert Replay.load("game.json").verify().report(0)["score"] == 1


def test_ctrl_c_saves_the_game_and_exits_with_130(run, folder):
    def script(app):
        yield from press(pygame.K_RIGHT)
        signal.raise_signal(signal.SIGINT)

    run("play coin-run --seed 1", script, status=130)
    assert Library(folder).unfinished()["coin-run"]


def test_people_play_against_a_users_policy_and_are_warned_of_a_stall(run, tmp_path):
    (tmp_path / "first_legal.py").write_text(POLICY)

    def script(app):
        players = app.page.saved.card.players
        assert players[:2] == ["human"] * 2 and set(players[2:]) == {"first_legal:First", "hunter"}
        assert any("5,000 rounds" in notice for notice in app.notices)
        yield from press(pygame.K_RETURN, pygame.K_DOWN, pygame.K_a)
        assert app.page.local_match.match.steps == 1
        post(pygame.QUIT)

    rivals = "--opponents first_legal:First --opponents hunter"
    run(f"play survival --preset none --players 2 --seed 1 {rivals}", script)


def test_a_pool_of_opponents_is_drawn_as_in_an_env(run):
    import gymnasium

    pool = ["hunter", "random", "wanderer"]
    env = gymnasium.make("playfield/Survival-v0", preset="arena", opponents=pool).unwrapped
    env.reset(seed=5)
    env.step(0)

    def script(app):
        app.page.local_match.step({0: 0})
        assert app.page.local_match.match.state_hash() == env.state_hash()
        assert set(app.page.saved.card.players[1:]) == set(pool)
        post(pygame.QUIT)
        yield

    run(f"play survival --seed 5 --opponents {' --opponents '.join(pool)}", script)


def test_watch_shows_the_observation_that_was_asked_for(run):
    def script(app):
        yield from until(lambda: app.page is app.pages[0])
        panel = app.page.panel
        assert panel.enlarged and panel.thoughts.observation.shape[2:] == (3,)
        assert not panel.thoughts.kind.hints
        yield from press(pygame.K_ESCAPE)

    line = "watch treasure-dungeon --seed 1 --observation pixels --no-hints"
    run(f"{line} --record a.json", script)
    replay = Replay.load("a.json")
    run("replay a.json --observation pixels --no-hints", script)
    run(f"{line} --gif a.gif", script)
    height, width, _ = replay.kind.shape(replay.setup)
    with Image.open("a.gif") as film:
        assert film.size == (4 * width, 4 * height)


def test_edit_makes_the_file_that_it_was_given_when_it_is_saved(run, tmp_path):
    def script(app):
        assert not (tmp_path / "new.toml").exists()
        post(pygame.KEYDOWN, key=pygame.K_s, mod=pygame.KMOD_LCTRL)
        post(pygame.QUIT)
        yield

    run("edit gem-defense new.toml", script)
    assert "[[waves]]" in (tmp_path / "new.toml").read_text()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play survival --opponents huntr", "Did you mean 'hunter'?"),
        ("play survival --players 9", "only 8 seats"),
        ("play plague-doctor --players 2", "takes no --players"),
        ("play coin-run --seed -1", "seed must be a whole number"),
        ("play coin-run --json", "--json goes with --web"),
        ("play coin-run --web --terminal", "--web does not go with"),
        ("watch coin-run --web --gif a.gif", "--web does not go with"),
        ("watch coin-run --observation pixel", "Did you mean 'pixels'?"),
        ("edit gem-defense frok", "frok is not a level"),
    ],
)
def test_bad_input_is_refused_with_its_cause(run, capsys, line, words):
    run(line, None, status=2)
    assert words in capsys.readouterr().err
