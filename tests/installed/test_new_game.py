"""The wheel in an environment of its own, with a game from `playfield new-game` beside it.

The libraries are borrowed from the environment that runs the tests, so nothing large is fetched.
"""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a line in the new environment, and returns what it prints."""
    home = tmp_path_factory.mktemp("installed")
    left_out = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "runs", "images")
    shutil.copytree(ROOT, home / "source", ignore=left_out)
    venv.create(home / "env", symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": home / "env"})
    borrowed = [path for path in sys.path if path.endswith("site-packages")]
    Path(packages, "libraries.pth").write_text("\n".join(borrowed))
    programs = home / "env" / "bin"

    def install(folder):
        into = ["--python", programs / "python", "install", "--no-deps", "--ignore-installed"]
        subprocess.run([*PIP, *into, folder], check=True)

    def run(line, folder=".", typed=""):
        program, *words = line.split()
        done = subprocess.run(
            [programs / program, *words],
            cwd=home / folder,
            env={**os.environ, "XDG_DATA_HOME": str(home / "data"), "PYTHONPATH": ""},
            input=typed,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    install(home / "source")
    run("playfield new-game gold-rush")
    install(home / "gold-rush")
    return run


def test_the_wheel_has_every_games_data(run):
    listed = json.loads(run("playfield list --json"))
    assert len(listed) == 6 and listed[-1]["id"] == "example/GoldRush-v0"
    assert all("pretrained" in game["agents"] for game in listed[:-1])
    assert "installed" in run("python -c print(__import__('playfield').__file__)")


def test_it_passes_the_contract_suite_in_its_own_folder(run):
    passed = run("python -m pytest -q -p no:cacheprovider", "gold-rush").split(" passed")[0]
    assert int(passed.split()[-1]) > 30


def test_it_trains_and_is_scored_and_verified(run):
    run("playfield train gold-rush --steps 20000 --threads 1 --seed 0 --out run")
    line = "playfield eval gold-rush --episodes 20 --json"
    trained = json.loads(run(f"{line} --agent run --submit result.json"))
    checked = json.loads(run("playfield verify result.json --seed 1000 --json"))
    assert (checked["evidence"], checked["claimed"]) == ("rerun", trained["score"])
    assert json.loads(run(f"{line} --agent search"))["score"] == 1


def test_it_is_watched_replayed_played_and_timed(run):
    watched = run("playfield watch gold-rush --seed 1 --record a.json --gif a.gif --json")
    assert json.loads(run("playfield replay a.json --json")) == json.loads(watched) | {
        "verified": True
    }
    assert "Coins ($) left" in run("playfield play gold-rush --terminal", typed="down\nquit\n")
    assert "gold-rush" in run(
        "playfield bench gold-rush --seconds 0.02 --rounds 1 --no-peers --json"
    )


def test_it_is_in_the_apps_menu(run):
    code = "from playfield.app.menus.catalogue import menu_of; print(menu_of('gold-rush').title)"
    Path(run("python -c print(__import__('os').getcwd())").strip(), "menu.py").write_text(code)
    assert "Gold Rush" in run("python menu.py")
