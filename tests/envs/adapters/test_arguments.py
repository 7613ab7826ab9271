"""The arguments of the envs, in cases that need a particular game."""

import dataclasses
import warnings

import gymnasium
import numpy as np
import pettingzoo
import pytest

import playfield
from playfield import InputError
from playfield.core.engine.copies import copy_games
from playfield.core.engine.engine import Engine
from playfield.core.engine.level_pools import LevelPool, Scenario
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import load_game
from playfield.core.setup import Setup

DUNGEON, SURVIVAL = "playfield/TreasureDungeon-v0", "playfield/Survival-v0"


def torches(envs):
    return [envs.engine.setup_of(env).config.torch for env in range(envs.num_envs)]


def test_levels_are_drawn_in_proportion_to_their_weights():
    envs = gymnasium.make_vec(DUNGEON, 4000, seeding="consecutive")
    envs.set_levels([Scenario(seed=7), Scenario(seed=8), Scenario(seed=2**64 - 1)], [3, 0, 1])
    envs.reset(seed=0)
    assert np.bincount(envs.level_indexes) / 4000 == pytest.approx([0.75, 0, 0.25], abs=0.03)
    assert set(envs.episode_seeds.tolist()) == {7, 2**64 - 1}
    envs.set_levels(weights=[0, 1e308, 1e308])
    envs.reset()
    assert np.bincount(envs.level_indexes) / 4000 == pytest.approx([0, 0.5, 0.5], abs=0.03)
    envs.set_levels()
    envs.reset(seed=0)
    assert envs.episode_seeds.tolist() == list(range(4000))


def test_seeds_cost_only_their_numbers_and_new_weights_move_nothing():
    envs = gymnasium.make_vec(DUNGEON, 2)
    before, levels = envs.engine.bytes_held, [Scenario(seed=seed) for seed in range(100_000)]
    envs.set_levels(levels)
    assert envs.engine.bytes_held - before == 24 * 100_000
    memory = envs.engine.memory
    envs.set_levels(levels, np.arange(100_000) == 70_000)
    envs.reset()
    assert envs.engine.memory is memory
    assert envs.episode_seeds.tolist() == envs.level_indexes.tolist() == [70_000] * 2


def test_the_seeds_of_num_levels_take_weights_and_zero_means_no_limit():
    envs = gymnasium.make_vec(DUNGEON, 50, num_levels=4, start_level=20)
    envs.set_levels(weights=[0, 0, 1, 0])
    envs.reset()
    assert set(envs.episode_seeds.tolist()) == {22}
    unseen = gymnasium.make_vec(DUNGEON, 50, num_levels=0, start_level=2**63)
    unseen.reset(seed=0)
    assert len(set(unseen.episode_seeds.tolist())) == 50
    assert unseen.episode_seeds.min() >= 2**63


def test_a_scenario_is_laid_over_the_env_s_own_arguments():
    levels = [Scenario(config={"torch": 33}), Scenario(preset="torch")]
    envs = gymnasium.make_vec(DUNGEON, 1, config={"steps_per_room": 9}, split="test", levels=levels)
    _, first, second = envs.engine.setups
    assert (first.config.torch, first.config.steps_per_room, first.split) == (33, 9, "test")
    game = load_game(DUNGEON)
    assert second.config == Setup.create(game, "torch", {"steps_per_room": 9}).config
    envs.reset(options={"config": {"steps_per_room": 11}})
    assert [it.config.steps_per_room for it in envs.engine.setups[:3]] == [11] * 3


def test_a_changed_dict_or_file_is_read_again(tmp_path):
    envs, config, file = gymnasium.make_vec(DUNGEON, 1), {}, tmp_path / "mine.toml"
    for torch in (9, 40):
        config["torch"] = torch
        file.write_text(f"torch = {torch}")
        for source in (config, file, str(file)):
            envs.set_levels([Scenario(config=source)])
            envs.reset()
            assert torches(envs) == [torch]
    file.write_text("torch = 500")
    envs.set_levels([Scenario(config=str(file))])
    envs.reset()
    assert torches(envs) == [500]


def test_states_of_different_sizes_share_an_engine():
    small, large = ({"rooms": [rooms, rooms]} for rooms in (8, 30))
    envs = gymnasium.make_vec(DUNGEON, 3, config=small, seeding="consecutive")
    before = envs.reset(seed=0)[0]
    envs.set_levels([Scenario(config=large)])
    assert np.array_equal(envs.engine.observe()[0], before)
    envs.reset(seed=0, options={"reset_mask": np.array([False, True, False])})
    for env, config in enumerate((small, large, small)):
        twin = gymnasium.make(DUNGEON, config=config).unwrapped
        twin.reset(seed=env)
        assert envs.describe(env) == twin.describe()


def test_each_level_keeps_its_own_ticks():
    levels = [Scenario(config={"ticks_per_step": ticks}) for ticks in (2, 9)]
    batch = playfield.make_batch("plague-doctor", 8, levels=levels)
    batch.reset(seed=0)
    batch.step(np.zeros(batch.action_space.shape, int))
    assert {(batch.level_indexes[env], batch.describe(env)["tick"]) for env in range(8)} == {
        (0, 2),
        (1, 9),
    }


def test_a_snapshot_brings_back_its_level_index():
    env = gymnasium.make(DUNGEON, levels=[Scenario(seed=3), Scenario(preset="torch")]).unwrapped
    states = {}
    for seed in range(8):
        env.reset(seed=seed)
        states[env.level_indexes[0]] = env.get_state()
    outsider = gymnasium.make(DUNGEON, config={"torch": 77}).unwrapped
    outsider.reset(seed=0)
    for index, state in (*states.items(), (-1, outsider.get_state())):
        env.set_state(state)
        assert (env.level_indexes[0], env.get_state()) == (index, state)
    assert len(states) == 2


@pytest.mark.parametrize(
    ("levels", "weights", "words"),
    [
        ([None, Scenario(config={"heroes": 3})], None, r"levels\[1\].*seats is 3 there, and 8"),
        ([Scenario(config={"sight": 2})], None, r"shape of '\w+' in the observation is \(\d+, 5"),
        ([Scenario(config={"width": 20})], None, r"in the state\(\) is"),
        (["banquet", "larder"], None, r"levels\[1\]: .*Did you mean '02-larders'"),
        ([Scenario(preset="arenas")], None, "Did you mean 'arena'"),
        ("banquet", None, "must be a list"),
        ([], None, "is empty"),
        ([1, 2], [1], r"shape \(2,\)"),
        ([1, 2], [1, -1], r"weights\[1\]"),
        ([1, 2], [float("nan"), 1], r"weights\[0\]"),
        ([1, 2], [0, 0], "all 0"),
        ([1, 2], "ab", "list of numbers"),
    ],
)
def test_a_bad_pool_is_refused_and_changes_nothing(levels, weights, words):
    batch = playfield.make_batch("survival", 2, levels=[Scenario(seed=5)])
    with pytest.raises(InputError, match=words):
        batch.set_levels(levels, weights)
    batch.reset()
    assert batch.episode_seeds.tolist() == [5, 5]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"observation": "pixel"}, "Did you mean 'pixels'"),
        ({"hints": "false"}, "True or False"),
        ({"dtype": "float64"}, "Unknown dtype"),
        ({"observation": "pixels", "dtype": "int8"}, "always uint8"),
        ({"seeding": "random"}, "Unknown seeding"),
        ({"num_levels": -1}, "num_levels must be"),
        ({"num_levels": 2, "start_level": 2**64 - 1}, "num_levels must be"),
        ({"max_episode_steps": 0}, "max_episode_steps must be"),
        ({"seat": "hero_9"}, "Unknown seat"),
        ({"levle": 1}, "Did you mean 'level"),
    ],
)
def test_a_bad_argument_is_named(arguments, words):
    with pytest.raises((InputError, TypeError), match=words):
        gymnasium.make_vec(SURVIVAL, 2, **arguments)


def test_arguments_of_batches_are_refused_by_a_single_env():
    with pytest.raises(TypeError, match="own vector envs"):
        gymnasium.make(DUNGEON, seeding="independent")
    with pytest.raises(InputError, match="does not play the role"):
        gymnasium.make("playfield/PlagueDoctor-v0", role="doctor", seat="survivor_1")


@pytest.mark.parametrize("kind", [{"hints": False}, {"observation": "pixels"}])
def test_a_game_without_the_hook_says_so(kind):
    game = dataclasses.replace(load_game(DUNGEON), unassisted=None, pixels=None)
    with pytest.raises(InputError, match="Treasure Dungeon has no"):
        Engine(Setup.create(game), kind=ObservationKind(**kind))


def test_a_kind_survives_plain_data():
    kind = ObservationKind("dict", False, "int8")
    assert ObservationKind.from_plain(kind.to_plain(), "run") == kind
    assert ObservationKind.from_plain(None, "run") == ObservationKind()
    with pytest.raises(InputError, match=r"run: Unknown key 'hint'"):
        ObservationKind.from_plain({"hint": False}, "run")


def test_reset_takes_a_preset_and_warns_of_an_unknown_option():
    env, expected = gymnasium.make(DUNGEON), gymnasium.make(DUNGEON, preset="torch")
    with pytest.warns(UserWarning, match="ignores the option 'my_wrapper'"):
        env.reset(seed=1, options={"preset": "torch", "my_wrapper": 3})
    expected.reset(seed=1)
    assert env.unwrapped.get_state() == expected.unwrapped.get_state()
    with pytest.raises(InputError, match="Unknown split"):
        env.reset(options={"preset": None, "split": "tests"})
    assert (env.unwrapped.preset, env.unwrapped.state_hash()) == (
        "torch",
        expected.unwrapped.state_hash(),
    )


def test_a_level_takes_the_place_of_a_pool_and_may_be_a_numpy_number():
    envs = gymnasium.make_vec(SURVIVAL, 2, levels=np.array([1]))
    envs.reset(seed=0, options={"level": np.int64(2)})
    expected = gymnasium.make_vec(SURVIVAL, 2, level="larders")
    expected.reset(seed=0)
    assert envs.describe(1) == expected.describe(1)


def test_max_cycles_holds_in_every_level_and_after_new_options():
    env = pettingzoo.make("parallel", SURVIVAL, max_cycles=2, levels=[Scenario(preset="arena")])
    for options in (None, {"config": {"plenty": 100}}):
        env.reset(seed=0, options=options)
        for _ in range(2):
            env.step(dict.fromkeys(env.agents, 0))
        assert env.agents == []


def test_the_vector_env_answers_as_if_it_held_single_envs():
    envs = gymnasium.make_vec(DUNGEON, 3, preset="none", seeding="consecutive")
    envs.reset(seed=0)
    assert np.array_equal(envs.call("action_masks"), envs.action_masks())
    assert envs.call("describe")[2] == envs.describe(2)
    assert envs.get_attr("observation_space") == (envs.single_observation_space,) * 3
    assert np.concatenate(envs.get_attr("episode_seeds")).tolist() == [0, 1, 2]
    envs.set_attr("config", {"torch": 9})
    assert torches(envs) == [0] * 3
    envs.reset()
    assert (torches(envs), envs.get_attr("config")) == ([9] * 3, ({"torch": 9},) * 3)
    with pytest.raises(InputError, match="set_levels"):
        envs.set_attr("preset", ["torch", None, None])
    with pytest.raises(AttributeError, match="not 'reset'"):
        envs.call("reset")


def test_max_episode_steps_truncates_with_no_score():
    envs = gymnasium.make_vec(DUNGEON, 3, max_episode_steps=5)
    envs.reset(seed=0)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        results = [envs.step(np.full(3, 9)) for _ in range(12)]
    assert [step for step, it in enumerate(results, 1) if it[3].all()] == [5, 11]
    assert not any("score" in it[4] for it in results)


def test_a_batch_takes_a_snapshot_of_other_rules_where_the_spaces_fit():
    envs = gymnasium.make_vec(SURVIVAL, 2)
    envs.reset(seed=0)
    env = gymnasium.make(SURVIVAL, level="larders").unwrapped
    env.reset(seed=1)
    envs.set_state(env.get_state(), 1)
    assert (envs.describe(1), envs.level) == (env.describe(), None)
    env.reset(options={"config": {"plenty": 5}})
    envs.set_state(env.get_state())
    assert envs.get_state(0) == env.get_state()
    wider = gymnasium.make(SURVIVAL, config={"sight": 5}).unwrapped
    wider.reset(seed=1)
    with pytest.raises(InputError, match="does not fit this env's spaces"):
        envs.set_state(wider.get_state())


def test_copies_carry_their_level_and_may_swap_places():
    envs = gymnasium.make_vec(DUNGEON, 8, levels=[None, Scenario(preset="torch")])
    envs.reset(seed=0)
    states, indexes = [envs.get_state(env) for env in range(8)], envs.level_indexes
    copy_games(envs.engine, np.arange(8)[::-1], envs.engine, np.arange(8))
    assert [envs.get_state(env) for env in range(8)] == states[::-1]
    assert envs.level_indexes.tolist() == indexes[::-1].tolist()
    envs.set_state(states[indexes.argmax()])
    assert envs.level_indexes.tolist() == [1] * 8
    assert set(indexes) == {0, 1}


def test_hydra_s_lists_and_dicts_work_as_python_s_own():
    omegaconf = pytest.importorskip("omegaconf")
    plain = {"config": {"health": [3, 9]}, "levels": ["banquet", {"shuffle_turns": False}]}
    given = omegaconf.OmegaConf.create(plain)
    pools = [
        LevelPool.create(Setup.create(load_game(SURVIVAL), config=it["config"]), it["levels"])
        for it in (plain, given)
    ]
    assert [it.to_plain() for it in pools[0].setups] == [it.to_plain() for it in pools[1].setups]
