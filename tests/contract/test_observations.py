"""Every kind of observation, through every API."""

import pickle

import gymnasium
import numpy as np
import pettingzoo
import pytest
from games import MULTI_AGENT, choose, label, make, make_vec, play, side_score
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import SyncVectorEnv

import playfield
from playfield.core.observe.kinds import DEFAULT_KIND, ObservationKind
from playfield.core.registry import load_game

KINDS = {
    "masked": {"observation": "masked"},
    "dict": {"observation": "dict"},
    "int8": {"dtype": "int8"},
    "unassisted": {"hints": False},
    "unassisted-int8-dict": {"hints": False, "dtype": "int8", "observation": "dict"},
    "pixels": {"observation": "pixels"},
    "unassisted-pixels": {"observation": "pixels", "hints": False},
}

of_several_seats = pytest.mark.parametrize("entry", MULTI_AGENT, ids=label)


def needing_hooks(entry, options):
    game = load_game(entry.key)
    if options.get("observation") == "pixels":
        if game.pixels is None:
            pytest.skip("This game has no pixels.")
    elif options.get("hints") is False and game.unassisted is None:
        pytest.skip("This game has no unassisted observation.")
    return options


@pytest.fixture(params=KINDS)
def kind(request, entry):
    return needing_hooks(entry, KINDS[request.param])


def same(one, other):
    return data_equivalence(one, other, exact=True)


def random_actions(envs):
    return envs.engine.suggest("random", envs.engine.seat)[:, envs.engine.seat].reshape(
        envs.num_envs, *envs.single_action_space.shape
    )


def test_a_kind_keeps_to_its_space_and_changes_no_game(entry, kind):
    env, usual = make(entry, **kind), make(entry)
    assert env.reset(seed=5)[0] in env.observation_space
    usual.reset(seed=5)
    # The table `no_hints` may turn a reward off, and may change nothing else.
    has_same_rewards = env.match.setup.config == usual.match.setup.config
    for action, observation, reward, *outcome in play(env, "mixed", 40):
        assert observation in env.observation_space
        assert same(observation, env.observe())
        _, usual_reward, *usual_outcome = usual.step(action)
        assert same(outcome, usual_outcome)
        assert reward == usual_reward or not has_same_rewards
    assert env.state_hash() == usual.state_hash()
    assert same(pickle.loads(pickle.dumps(env)).observe(), env.observe())


def test_an_observation_is_written_whole(entry, kind):
    env = make(entry, **kind)
    env.reset(seed=2)
    list(play(env, "mixed", 20))
    engine, written = env.match.engine, []
    for old in (1, 99):
        arrays = engine.new_arrays()
        arrays[0][:] = old
        engine.reset([2], into=arrays)
        written.append(arrays[0])
    assert np.array_equal(*written)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_env_equals_single_envs(entry, kind, mode):
    options = {"preset": entry.benchmark, "max_episode_steps": 4, **kind}
    native = gymnasium.make_vec(
        entry.env_id, 3, autoreset_mode=mode, threads=2, seeding="consecutive", **options
    )
    makers = [lambda: gymnasium.make(entry.env_id, disable_env_checker=True, **options)] * 3
    reference = SyncVectorEnv(makers, autoreset_mode=mode)
    assert native.observation_space == reference.observation_space
    assert same(dict_of(native.reset(seed=1)[0]), dict_of(reference.reset(seed=1)[0]))
    for _ in range(11):
        actions = random_actions(native)
        mine, theirs = native.step(actions), reference.step(actions)
        assert same([dict_of(mine[0]), *mine[1:4]], [dict_of(theirs[0]), *theirs[1:4]])
        assert mine[4].keys() == theirs[4].keys()
        assert same(list(mine[4].get("final_obs", ())), list(theirs[4].get("final_obs", ())))


def dict_of(observation):
    return dict(observation) if isinstance(observation, dict) else observation


def test_dicts_hold_the_vector_and_the_mask(entry):
    envs = {name: make(entry, observation=name) for name in ("vector", "masked", "dict")}
    vector, masked, parts = (env.reset(seed=1)[0] for env in envs.values())
    layout, mask = envs["vector"].layout, envs["vector"].action_masks()
    assert same(masked, {"observation": vector, "action_mask": mask})
    assert list(parts) == list(envs["dict"].observation_space) == [*layout, "action_mask"]
    assert all(np.array_equal(parts[name], layout.take(vector, name)) for name in layout)
    assert same(envs["dict"].kind.array_of(layout, parts), vector)
    check_env(envs["masked"], skip_render_check=True, skip_close_check=True)


@pytest.mark.parametrize("hints", [True, False])
def test_int8_is_the_vector_times_127(entry, hints):
    options = needing_hooks(entry, {"hints": hints})
    floats, packed = make(entry, **options), make(entry, dtype=np.int8, **options)
    floats.reset(seed=1), packed.reset(seed=1)
    for action, observation, *_ in play(floats, "mixed", 30):
        rounded = packed.step(action)[0]
        assert rounded.dtype == np.int8
        assert np.abs(rounded - observation.astype(float) * 127).max() <= 0.5001


def test_int8_rows_of_a_batch_are_right_after_a_reset_of_some(entry):
    floats, packed = (
        make_vec(entry, 40, dtype=dtype, autoreset_mode="same_step", max_episode_steps=3)
        for dtype in ("float32", "int8")
    )
    floats.reset(seed=0), packed.reset(seed=0)
    for step in range(6):
        actions, some = random_actions(floats), {"reset_mask": np.arange(40) % 7 == step}
        assert np.array_equal(np.rint(floats.step(actions)[0] * 127), packed.step(actions)[0])
        floats.reset(options=some), packed.reset(options=some)


def test_every_channel_without_hints_has_a_name(entry):
    layout = make(entry, **needing_hooks(entry, {"hints": False})).layout
    assert [name for name, part in layout.items() if not any(part.axes)] == []


def test_a_picture_has_the_promised_size(entry):
    space = make(entry, **needing_hooks(entry, KINDS["pixels"])).observation_space
    height, width, colours = space.shape
    assert (space.dtype, colours, space.low.max(), space.high.min()) == (np.uint8, 3, 0, 255)
    assert 64 <= min(height, width) <= max(height, width) <= 160


def test_any_seat_can_be_observed_in_another_kind(entry, kind):
    usual, other = make_vec(entry, 4), make_vec(entry, 4, **kind)
    usual.reset(seed=3), other.reset(seed=3)
    for envs, asked in ((usual, ObservationKind(**kind)), (other, DEFAULT_KIND)):
        expected = (other if envs is usual else usual).engine.observe()
        assert same(
            envs.engine.observe_rows([3, 1], 0, asked), tuple(it[[3, 1]] for it in expected)
        )


def test_a_replay_keeps_its_kind(entry, kind, tmp_path):
    env = make(entry, **kind)
    env.reset(seed=1)
    list(play(env, "random", 3))
    env.save_replay(tmp_path / "game.json")
    assert playfield.Replay.load(tmp_path / "game.json").kind == ObservationKind(**kind)


@of_several_seats
def test_pettingzoo_and_the_batch_agree(entry, kind):
    options = {"preset": entry.benchmark, **kind}
    batch = playfield.make_batch(entry.env_id, 2, **options)
    parallel, aec = (pettingzoo.make(form, entry.env_id, **options) for form in ("parallel", "aec"))
    many, observations = batch.reset(seed=[9, 4])[0], parallel.reset(seed=4)[0]
    aec.reset(seed=4)
    assert many in batch.observation_space
    for seat, agent in enumerate(parallel.agents):
        row = {k: v[1, seat] for k, v in many.items()} if isinstance(many, dict) else many[1, seat]
        assert observations[agent] in parallel.observation_space(agent)
        assert same(row, observations[agent])
        assert same(row, aec.observe(agent))


def shapes_of(info):
    if isinstance(info, dict):
        return {key: shapes_of(value) for key, value in info.items()}
    array = np.asarray(info)
    assert array.dtype.kind in "biuf"
    return array.shape, array.dtype


def test_fixed_infos_never_change_their_keys_or_shapes(entry):
    env = make(entry, fixed_info=True)
    first = env.reset(seed=0)[1]
    assert np.array_equal(first["action_mask"], env.action_masks())
    assert env.action_space.sample(first["action_mask"]) in env.action_space
    for *_, info in play(env, "random"):
        assert shapes_of(info) == shapes_of(first)
    assert side_score(info) == pytest.approx(env.match.report(env.seat)["score"])


@pytest.mark.parametrize("mode", ["next_step", "same_step"])
def test_fixed_infos_of_many_games_never_change_either(entry, mode):
    options = {"preset": entry.benchmark, "fixed_info": True, "autoreset_mode": mode}
    for envs in (
        gymnasium.make_vec(entry.env_id, 2, **options),
        playfield.make_batch(entry.env_id, 2, **options),
    ):
        first, seeds = shapes_of(envs.reset(seed=0)[1]), envs.episode_seeds
        while np.array_equal(envs.episode_seeds, seeds):
            actions = envs.engine.suggest("random")[:, envs.engine.seat]
            assert shapes_of(envs.step(actions.reshape(envs.action_space.shape))[4]) == first


def test_without_copy_the_same_arrays_are_written_again(entry):
    reusing, usual = make_vec(entry, 3, copy=False), make_vec(entry, 3)
    first = reusing.reset(seed=1)[0]
    usual.reset(seed=1)
    for _ in range(5):
        actions = random_actions(usual)
        mine, theirs = reusing.step(actions), usual.step(actions)
        assert same(mine[:4], theirs[:4])
        assert np.shares_memory(mine[0], first)
    assert np.array_equal(reusing.action_masks(), usual.action_masks())


def test_independent_seeds_share_no_game(entry):
    envs, seeds = make_vec(entry, 16, seeding="independent"), []
    for seed in (0, 1, 0):
        observations = envs.reset(seed=seed)[0]
        seeds.append(envs.episode_seeds.tolist())
    assert seeds[0] == seeds[2]
    assert len({*seeds[0], *seeds[1]}) == 32
    env = make(entry)
    assert np.array_equal(env.reset(seed=seeds[0][5])[0], observations[5])
    assert env.step(choose(env, "random"))[4]["illegal_action"] is False
