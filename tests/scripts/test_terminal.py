"""`playfield play` in the terminal, and `--export`."""

import io
import json

import pytest
from dungeons import SAMPLE, begin

from playfield import Replay
from playfield.scripts.main import main


@pytest.fixture
def play(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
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
    assert "Score" not in shown
    assert len(Replay.load("game.json").steps) == 1


def test_export_writes_the_dungeon_of_a_seed(play, tmp_path):
    play("treasure-dungeon", "--seed", 7, "--export", "my.json")
    written = (tmp_path / "my.json").read_text()
    assert json.loads(written) == begin(seed=7).describe()["dungeon"]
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
