"""Level pools and reset options, through every API."""

import pickle
from dataclasses import asdict

import gymnasium
import numpy as np
import pettingzoo
import pytest
from games import MULTI_AGENT, future, label, make, make_vec, play
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import SyncVectorEnv

import playfield
from playfield.core.config import preset_names
from playfield.core.engine.level_pools import Scenario
from playfield.core.registry import load_game
from playfield.core.setup import level_names


@pytest.fixture
def pool(entry):
    """Some of the game's own levels and presets, where they fit its spaces, and a fixed seed."""
    game, envs = load_game(entry.key), playfield.make_batch(entry.env_id, preset=entry.benchmark)
    fitting = [Scenario(), Scenario(seed=7)]
    for scenario in (
        *(Scenario(level=name) for name in level_names(game)[:2]),
        *(Scenario(preset=name) for name in preset_names(game.folder)),
    ):
        try:
            envs.set_levels([scenario])
            fitting.append(scenario)
        except playfield.InputError as error:
            assert "does not fit this env's spaces" in str(error)
    return fitting


def alone(entry, scenario, seed, **options):
    """An ordinary env that has just started the game of `scenario` and `seed`."""
    given = {key: it for key, it in asdict(scenario).items() if it is not None and key != "seed"}
    env = make(entry, **given, **options)
    env.reset(seed=int(seed))
    return env


def step_at_random(envs):
    actions = envs.engine.suggest("random", envs.seat)[:, envs.seat]
    actions = actions.reshape(envs.action_space.shape)
    return actions, *envs.step(actions)


@pytest.mark.parametrize("observation", ["vector", "pixels"])
def test_each_env_plays_the_scenario_that_it_reports(entry, pool, observation):
    if observation == "pixels" and load_game(entry.key).pixels is None:
        pytest.skip("This game has no pixels.")
    envs = make_vec(entry, 64, levels=pool, threads=2, observation=observation)
    envs.reset(seed=0)
    indexes, seeds = envs.level_indexes.tolist(), envs.episode_seeds
    assert set(indexes) == set(range(len(pool)))
    assert all(seed == (7 if indexes[env] == 1 else env) for env, seed in enumerate(seeds))
    twins = {
        (env := indexes.index(index)): alone(entry, scenario, seeds[env], observation=observation)
        for index, scenario in enumerate(pool)
    }
    for _ in range(12):
        actions, observations, rewards, *_ = step_at_random(envs)
        for env, twin in list(twins.items()):
            observed, reward, terminated, truncated, _ = twin.step(actions[env])
            assert np.array_equal(observations[env], observed)
            assert (rewards[env], envs.describe(env)) == (reward, twin.describe())
            if terminated or truncated:
                del twins[env]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_env_draws_as_single_envs_do(entry, pool, mode):
    options = {"preset": entry.benchmark, "levels": pool, "num_levels": 50, "start_level": 100}
    options |= {"max_episode_steps": 2, "fixed_info": True}
    native = gymnasium.make_vec(
        entry.env_id, 2, autoreset_mode=mode, seeding="consecutive", **options
    )
    makers = [lambda: gymnasium.make(entry.env_id, **options)] * 2
    reference, drawn = SyncVectorEnv(makers, autoreset_mode=mode), set()
    native.reset(seed=3), reference.reset(seed=3)
    for _ in range(40):
        actions, *mine, info = step_at_random(native)
        *theirs, expected = reference.step(actions)
        assert data_equivalence(mine, theirs, exact=True)
        for key in ("level_index", "episode_seed"):
            assert data_equivalence(info[key], expected[key], exact=True)
        drawn |= set(info["episode_seed"].tolist())
    assert len(drawn) > 5
    assert drawn <= {7, *range(100, 150)}


def test_num_levels_plays_only_the_games_of_those_seeds(entry):
    env, usual = make(entry, num_levels=3, start_level=10), make(entry)
    env.reset(seed=0)
    seen = set()
    for _ in range(30):
        env.reset()
        (seed,), (index,) = env.episode_seeds.tolist(), env.level_indexes
        usual.reset(seed=seed)
        assert (env.state_hash(), index) == (usual.state_hash(), seed - 10)
        seen.add(seed)
    assert seen == {10, 11, 12}
    assert future(env, 20) == future(usual, 20)
    *_, (*_, info) = play(env, "random")
    assert (info["level_index"], info["episode_seed"]) == (index, seed)


def test_set_levels_leaves_games_in_progress_alone(entry, pool):
    envs, twin = make_vec(entry, 8, levels=pool), make_vec(entry, 8, levels=pool)
    envs.reset(seed=0), twin.reset(seed=0)
    envs.set_levels([Scenario(seed=21)])
    envs = pickle.loads(pickle.dumps(envs))
    running = np.ones(8, bool)
    for _ in range(5):
        actions, observations, _, terminated, truncated, _ = step_at_random(twin)
        assert np.array_equal(envs.step(actions)[0][running], observations[running])
        running &= ~(terminated | truncated)
    assert running.any()
    assert (envs.reset()[0] == alone(entry, Scenario(), 21).observe()).all()


def test_snapshots_replays_and_pickles_follow_the_level_that_was_drawn(entry, pool, tmp_path):
    env, saved = make(entry, levels=pool, render_mode="ansi"), []
    for index, scenario in enumerate(pool):
        env.set_levels(weights=np.arange(len(pool)) == index)
        env.reset(seed=4)
        twin = alone(entry, scenario, env.episode_seeds[0], render_mode="ansi")
        assert (env.get_state(), env.render()) == (twin.get_state(), twin.render())
        env.get_state().save(tmp_path / f"{index}.json")
        copy = pickle.loads(pickle.dumps(env))
        saved.append(future(env, 6))
        assert saved[-1] == future(twin, 6) == future(copy, 6)
        env.save_replay(tmp_path / "game.json")
        assert playfield.Replay.load(tmp_path / "game.json").verify().describe() == env.describe()
    for index, expected in enumerate(saved):
        env.set_state(playfield.Snapshot.load(tmp_path / f"{index}.json"))
        assert future(env, 6) == expected


def test_reset_options_give_what_the_constructor_gives(entry, pool):
    env, envs = make(entry), make_vec(entry, 2)
    for scenario in pool:
        options = {"level": scenario.level, "preset": scenario.preset or entry.benchmark}
        expected = alone(entry, scenario, 5, split="test")
        env.reset(seed=5, options=options | {"split": "test"})
        envs.reset(seed=4, options=options | {"split": "test"})
        assert env.get_state() == expected.get_state()
        assert envs.describe(1) == expected.describe()


@pytest.mark.parametrize("entry", MULTI_AGENT, ids=label)
def test_pettingzoo_and_the_batch_draw_alike(entry, pool):
    options = {"preset": entry.benchmark, "levels": pool}
    batch = playfield.make_batch(entry.env_id, 6, seeding="consecutive", **options)
    batch.reset(seed=0)
    for form in ("parallel", "aec"):
        env = pettingzoo.make(form, entry.env_id, **options).unwrapped
        for seed in range(6):
            env.reset(seed=seed)
            assert env.level_indexes[0] == batch.level_indexes[seed]
            assert np.array_equal(env.state(), batch.state()[seed])
    assert batch.state_layout.size == batch.state().shape[1]
    indexes, seeds, info = batch.level_indexes, batch.episode_seeds, {}
    while "level_index" not in info:
        info = batch.step(batch.engine.suggest("random").reshape(batch.action_space.shape))[4]
    ending = info["_level_index"]
    assert np.array_equal(ending, info["_score"].any(1))
    assert np.array_equal(info["level_index"][ending], indexes[ending])
    assert np.array_equal(info["episode_seed"][ending], seeds[ending])
