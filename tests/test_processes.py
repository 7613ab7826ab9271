"""Installs, caches and child processes: what has bitten the users of other suites."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import games
import pytest

ROOT, SUPPORT = Path(__file__).parents[1], Path(games.__file__).parent
PLAY = """
import sys, games
for name in sys.argv[1:]:
    name, _, preset = name.partition(":")
    env = games.make(games.GAMES[name], preset=preset or None)
    env.reset(seed=1)
    for step in range(40):
        env.step(step % 4)
    print(env.state_hash())
"""


def expected(name, preset=None):
    env = games.make(games.GAMES[name], preset=preset)
    env.reset(seed=1)
    for step in range(40):
        env.step(step % 4)
    return env.state_hash()


def test_a_read_only_install_with_no_home_plays_with_one_warning(tmp_path, run_python):
    package, wall = tmp_path / "site" / "playfield", tmp_path / "wall"
    no_caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "api", package, ignore=no_caches)
    for folder in ("agents", "configs", "core", "envs"):
        shutil.copytree(ROOT / folder, package / folder, ignore=no_caches)
    # Files where the folders would go, since permissions do not stop root.
    for blocked in (wall, *(file.parent / "__pycache__" for file in package.rglob("*.py"))):
        blocked.touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(wall / "in"))
    path = os.pathsep.join(map(str, (package.parent, SUPPORT)))
    code = f"{PLAY}\ngames.finish(env, 'scripted')\nprint(games.playfield.__file__)"
    nowhere["NUMBA_CACHE_LOCATOR_CLASSES"] = ""
    done = run_python(code, "coin-run", PYTHONPATH=path, **nowhere)
    assert done.stdout.split() == [expected("coin-run"), str(package / "__init__.py")]
    assert done.stderr.count("Warning") == done.stderr.count("nowhere to cache") == 1


def test_eight_processes_start_together_on_an_empty_cache(tmp_path, run_python):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    environment = os.environ | cache | {"PYTHONPATH": str(SUPPORT)}
    command = [sys.executable, "-c", PLAY, "coin-run"]
    processes = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        for _ in range(8)
    ]
    assert [it.communicate()[0].strip() for it in processes] == [expected("coin-run")] * 8
    assert "Compiling" not in run_python(PLAY, "coin-run", **cache).stderr


def test_games_and_sizes_cached_by_separate_processes_work_together(tmp_path, run_python):
    # Unoptimised, it compiles sooner, and no rule is inlined: each is a symbol that could collide.
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_OPT": "0"}
    # The two defences call the same rules with records of their own. A torch adds rooms.
    names = ["gem-defense", "squad-defense", "treasure-dungeon", "treasure-dungeon:torch"]
    apart = [run_python(PLAY, name, **cache).stdout.strip() for name in names]
    together = run_python(PLAY, *names, **cache)
    assert together.stdout.split() == apart == [expected(*name.split(":")) for name in names]
    assert "Compiling" not in together.stderr


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods()[:2])
def test_vector_envs_of_processes_work_after_a_threaded_batch(method, run_python):
    code = """
import functools, sys, gymnasium, numpy, playfield
from stable_baselines3.common.vec_env import SubprocVecEnv
name, method = "playfield:playfield/TreasureDungeon-v0", sys.argv[1]
threaded = gymnasium.make_vec(name, 2, threads=2, seeding="consecutive")
threaded.reset(seed=5)
wanted = threaded.step([0, 0])[0]
makers = [functools.partial(gymnasium.make, name)] * 2

theirs = gymnasium.vector.AsyncVectorEnv(makers, context=method)
theirs.reset(seed=5)
print(numpy.array_equal(theirs.step([0, 0])[0], wanted))
theirs.close()

theirs = SubprocVecEnv(makers, method)
theirs.seed(5)
theirs.reset()
print(numpy.array_equal(theirs.step(numpy.zeros(2, int))[0], wanted))
theirs.close()
"""
    assert run_python(code, method).stdout.split() == ["True", "True"]
