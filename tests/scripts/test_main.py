"""`new-game`, `verify` and `tournament`, and how any verb ends when it is cut short."""

import subprocess
import sys
from pathlib import Path

import pytest


def test_new_game_writes_the_template_under_the_new_name(command):
    command("new-game games/GoldRush")
    files = [file for file in Path("games/GoldRush").rglob("*") if file.is_file()]
    assert Path("games/GoldRush/src/gold_rush/rules.py") in files
    text = "".join(file.read_text() for file in files).lower()
    assert "example/goldrush-v0" in text
    assert not any(old in text for old in ("coin-run", "coin_run", "coin run", "coinrun"))
    for name, words in (
        ("games/GoldRush", "already exists"),
        ("survival", "already a game"),
        ("json", "already uses the name"),
        ("9lives", "a letter first"),
    ):
        assert words in command(f"new-game {name}", status=2).err
    assert [folder.name for folder in Path().iterdir()] == ["games"]


def test_verify_exits_with_2_for_a_file_that_does_not_hold(command):
    score = command("eval coin-run --agent random --episodes 3 --submit a.json --json").json[
        "score"
    ]
    assert f"It claims {score:.3f}." in command("verify a.json --seed 1000").out
    Path("a.json").write_text(Path("a.json").read_text().replace('"seed":0', '"seed":7'))
    assert "checksum" in command("verify a.json", status=2).err


def test_a_tournament_prints_its_ratings_and_names_an_agent_that_fails(command):
    line = "tournament survival --agent random --agent os:strerror --games 6"
    done = command(line, status=2)
    assert "os:strerror failed with TypeError" in done.err
    assert "scripted" in done.out and "How often the row beats the column" in done.out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_an_error_and_no_traceback():
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "playfield", "list"]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space" in done.stderr


@pytest.mark.parametrize(("program", "status"), [("playfield", 130), ("mine.py", 7)])
def test_ctrl_c_during_the_imports_ends_only_the_command_quietly(program, status):
    code = f"""
import signal, sys
class Interrupt:
    def find_spec(self, name, *_):
        if name == "gymnasium":
            signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.meta_path.insert(0, Interrupt())
sys.argv = [{program!r}]
try:
    import playfield
except KeyboardInterrupt:
    sys.exit(7)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, "")
