"""The wheel, the source archive and a git URL, installed outside the checkout.

The environment starts empty. The libraries that the first of them brings stay for the other two,
since torch is slow to install, and a test holds that all three ask for the same.
"""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TORCH = f"torch=={version('torch').partition('+')[0]}"
CONTENTS = """
from importlib.metadata import files
for it in sorted(files("playfield")):
    if it.parts[0] == "playfield" or it.name in ("METADATA", "entry_points.txt"):
        print(it, it.hash.value)
"""


def run(*words, cwd):
    environment = os.environ | {"PYTHONPATH": ""}
    done = subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Has `source`, a repository of the checkout's files, and `dist`, which is built from it."""
    home = tmp_path_factory.mktemp("package")
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in filter(lambda it: (ROOT / it).is_file(), listed.split("\0")):
        (home / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, home / "source" / name)
    for line in ("init", "add .", "-c user.name=Test -c user.email= commit --no-gpg-sign -m Test"):
        run("git", *line.split(), cwd=home / "source")
    run(sys.executable, "-m", "build", "--outdir", "dist", "source", cwd=home)
    venv.create(home / "env", symlinks=os.name != "nt")
    return home


@pytest.fixture(scope="module")
def seen():
    return set()


def built(home, ending):
    (file,) = home.glob(f"dist/*{ending}")
    return file


def test_both_archives_are_fit_for_pypi(home):
    wheel, archive = built(home, ".whl"), built(home, ".tar.gz")
    checked = run(sys.executable, "-m", "twine", "check", "--strict", wheel, archive, cwd=home)
    assert checked.count("PASSED") == 2
    assert wheel.stat().st_size < 15_000_000
    with zipfile.ZipFile(wheel) as one, tarfile.open(archive) as other:
        for names in (one.namelist(), other.getnames()):
            assert any(it.endswith("/LICENSE") for it in names)


@pytest.mark.parametrize("source", [".whl", ".tar.gz", "git"])
def test_the_readmes_first_example_runs(home, seen, source):
    python = shutil.which("python", path=home / "env" / ("Scripts" if os.name == "nt" else "bin"))
    pip = [sys.executable, "-m", "pip", "--python", python]
    git = (home / "source").as_uri().replace("file://", "git+file://localhost")  # pip wants a host
    url = git if source == "git" else built(home, source).as_uri()
    run(*pip, "uninstall", "--yes", "playfield", cwd=home)
    run(*pip, "install", "--no-compile", f"playfield[all] @ {url}", TORCH, cwd=home)
    seen.add(run(python, "-c", CONTENTS, cwd=home))
    assert len(seen) == 1, "the three ways install different files"

    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"))[1]
    example = re.sub(r"learn\([\d_]+\)", "learn(1)", example)  # one update, and not minutes
    printed = run(python, "-c", f"{example}\nprint(playfield.__file__)", cwd=home).splitlines()
    assert Path(printed.pop()).is_relative_to(home / "env")
    assert float(re.search(r"the bot: ([\d.]+)", printed.pop())[1]) > 0.7
