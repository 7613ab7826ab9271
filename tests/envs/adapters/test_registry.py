import dataclasses
import pickle
import shutil

import games
import gymnasium
import pytest

import playfield
from playfield import authoring
from playfield.core.registry import GAMES, load_game


@pytest.mark.parametrize("driver", ["alsa", None])
def test_importing_leaves_the_audio_driver_as_it_was(run_python, driver):
    code = f"""
import os
del os.environ["SDL_AUDIODRIVER"]
os.environ.update({ {"SDL_AUDIODRIVER": driver} if driver else {} })
import playfield, pettingzoo
print(os.environ.get("SDL_AUDIODRIVER"), "playfield/Survival-v0" in pettingzoo.aec_registry)
"""
    assert run_python(code).stdout.split() == [str(driver), "True"]


@pytest.fixture
def tables():
    """What a test registers is gone after it."""
    before = dict(GAMES), dict(gymnasium.registry)
    yield
    for table, kept in zip((GAMES, gymnasium.registry), before, strict=True):
        table.clear()
        table.update(kept)


def test_a_new_version_stands_beside_the_old(tables, tmp_path):
    old = load_game("coin-run")
    shutil.copytree(old.folder, tmp_path / "v1", ignore=shutil.ignore_patterns("*.py*"))
    (tmp_path / "v1" / "game.toml").write_text("coins = 9\nstep_limit = 60\ncoin_reward = 1.0")
    new = dataclasses.replace(old, version=1, folder=tmp_path / "v1")
    assert playfield.register_game(new, id="example/CoinRun-v1") == "example/CoinRun-v1"

    names = ("coin-run", "coin-run-v0", "coin-run-v1", "example/CoinRun-v1")
    results = [playfield.evaluate(name, "scripted", episodes=1) for name in names]
    assert [(it["game_version"], it["milestones"]["coins"]) for it in results] == [
        *((1, 9), (0, 5), (1, 9), (1, 9))
    ]
    assert playfield.make_batch("coin-run").engine.setup.game is new
    assert gymnasium.make_vec("example/CoinRun-v0").engine.setup.game is old
    env = gymnasium.make("example/CoinRun-v1", render_mode="ansi").unwrapped
    env.reset(seed=0)
    env.get_state().save(tmp_path / "new.json")
    assert pickle.loads(pickle.dumps(env)).match.setup.game is new
    assert playfield.Snapshot.load(tmp_path / "new.json").setup.game is new
    assert env.render().count("$") == 9
    with pytest.raises(playfield.InputError):
        games.make(games.COIN_RUN).set_state(env.get_state())
    del GAMES["coin-run-v1"]
    with pytest.raises(playfield.InputError, match="Version 1 of coin-run is not installed"):
        playfield.Snapshot.load(tmp_path / "new.json")


@pytest.mark.parametrize(
    ("game", "keys", "words"),
    [
        ("no_such_package", {}, "no package"),
        ("json", {}, "entry.toml"),
        (3, {}, "a package, its name, or a Game"),
        ("coin_run", {"name": "survival"}, "has the name or the id of survival"),
        ("coin_run", {"name": "mine", "id": "phys2d/CartPole-v1"}, "Another package has"),
        ("coin_run", {"name": "mine", "id": "classic/chess-v6"}, "Another package has"),
        ("coin_run", {"name": "mine", "id": "playfield/SurvivalExpert-v0"}, "the id of survival"),
        ("coin_run", {"name": "Coin Run"}, "small letters"),
        ("coin_run", {"id": "CoinRun"}, "must look like"),
        ("coin_run", {"sumary": ""}, "Did you mean 'summary'"),
        ("coin_run", {"multi_agent": "yes"}, "true or false"),
        ("coin_run", {"version": 2}, "format version 2"),
    ],
)
def test_a_bad_entry_is_refused(tables, game, keys, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.register_game(game, **keys)


def test_plug_ins_are_found_without_being_imported_and_a_broken_one_is_left_out(
    run_python, tmp_path
):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "__init__.py").write_text("raise SystemExit('imported')")
    (tmp_path / "mine" / "entry.toml").write_text('name = "mine"\nid = "me/Mine-v0"')
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1")
    points = "[playfield.games]\nmine = mine\nlost = lost"
    (tmp_path / "mine-1.dist-info" / "entry_points.txt").write_text(points)
    done = run_python("import playfield, gymnasium; print(gymnasium.spec('me/Mine-v0').kwargs)")
    assert "'game': 'mine'" in done.stdout and "'lost' is left out" in done.stderr


def test_every_name_for_authors_imports():
    assert all(getattr(authoring, name) is not None for name in authoring.__all__)
