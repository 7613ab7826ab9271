"""`playfield play` in the terminal, and `--export`."""

import io
import json

import gymnasium
import pytest
from dungeons import SAMPLE, begin
from games import choose

from playfield import Replay, TextSeat
from playfield.app.play.library import Library
from playfield.scripts.main import main


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PLAYFIELD_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")

    def run(*arguments, typed="", status=0, keyboard=False):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        monkeypatch.setattr("sys.stdin.isatty", lambda: keyboard)
        with pytest.raises(SystemExit) as stop:
            main(["play", *map(str, arguments)])
        assert stop.value.code == status
        return "".join(capsys.readouterr())

    return run


def test_a_file_is_played_to_its_end_and_recorded(play):
    typed = "1\ndance\nleave\nnever read\n"
    shown = play("treasure-dungeon", "--level", SAMPLE, "--record", "game.json", typed=typed)
    score = Replay.load("game.json").verify().report(0)["score"]
    assert "There is no command 'dance'." in shown
    assert f"Score {score:.3f}" in shown
    assert "the best is 1.000" in shown
    assert "never read" not in shown
    assert max(map(len, shown.splitlines())) < 100


@pytest.mark.parametrize("ending", ["quit\n1\n", ""])
def test_a_game_left_midway_is_still_recorded(play, ending):
    shown = play("treasure-dungeon", "--seed", 3, "--record", "game.json", typed=f"1\n{ending}")
    assert "You stopped before the end. Score so far 0.000, seed 3." in shown
    assert len(Replay.load("game.json").steps) == 1


def test_help_names_the_moves_and_the_terminals_own_commands(play):
    answer = play("treasure-dungeon", "--seed", 1, typed="help\n").partition("> help")[2]
    for command in ("1. go north", "map - ", "save - ", "quit - "):
        assert command in answer


def test_a_saved_game_goes_on_later_and_ends_as_one_replay(play, tmp_path):
    assert "no unfinished game" in play("treasure-dungeon", typed="continue\n")
    shown = play("treasure-dungeon", "--level", SAMPLE, typed="1\nsave\nsave 'My game.json'\n")
    assert "type `continue`" in shown
    assert len(Replay.load("My game.json").steps) == 1
    shown = play("treasure-dungeon", typed="continue\nleave\n", keyboard=True)
    assert "You have a game that is not finished." in shown
    assert "You step out into the daylight" in shown
    (saved,) = Library(tmp_path / "data").games()
    assert (saved.card.unfinished, saved.card.players) == (False, ["human"])
    assert len(Replay.load(saved.path).verify().history) == 2


def test_a_file_that_cannot_be_saved_does_not_end_the_game(play):
    shown = play("treasure-dungeon", "--seed", 1, typed="save .\n1\n")
    assert "Not saved." in shown
    assert "Turns 1" in shown


def test_each_screen_of_a_tall_dungeon_fits_80_by_24_and_has_the_goal(play, tmp_path):
    config = {"rooms": 60}
    (tmp_path / "big.json").write_text(json.dumps(config))
    env = gymnasium.make("playfield/TreasureDungeon-v0", config=config).unwrapped
    env.reset(seed=1)
    seat, commands = TextSeat(env), []
    while len(commands) < 150 and not env.match.ended:
        action = choose(env, "scripted")
        commands.append(seat.say([action])[0])
        env.step(action)
    typed = "\n".join(["", *commands[:-1], "map", ""])
    shown = play(
        "treasure-dungeon", "--seed", 1, "--config", "big.json", typed=typed, keyboard=True
    )
    rules, _, game = shown.partition("Press Enter to start. ")
    *screens, whole_map, _ = game.split("\n> ")
    assert max(len(screen.splitlines()) for screen in (rules, *screens)) <= 24
    assert all("[@]" in screen and "Goal: Cross a maze" in screen for screen in screens)
    assert whole_map.index("@ you") > screens[-1].index("@ you")


def test_export_writes_the_dungeon_of_a_seed(play, tmp_path):
    play("treasure-dungeon", "--seed", 7, "--export", "my.json")
    written = (tmp_path / "my.json").read_text()
    assert json.loads(written) == begin(seed=7, preset="torch").describe()["dungeon"]
    assert play("treasure-dungeon", "--level", "my.json", "--export", "-") == written


def test_another_game_plays_in_the_terminal_but_exports_nothing(play):
    assert "1. up" in play("survival", "--terminal", "--seed", 1, typed="up\n")
    assert "--export is for treasure-dungeon" in play("survival", "--export", "x.json", status=2)


def test_the_terminal_needs_no_extra(run_python):
    code = """
import io, sys
sys.modules["pygame"] = sys.modules["torch"] = None
sys.stdin = io.StringIO("1\\n")
from playfield.scripts.main import main
main(["play", "treasure-dungeon"])
"""
    assert "Turns 1" in run_python(code).stdout
