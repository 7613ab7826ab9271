"""`make_jax`. The tests that need gymnax itself are in tests/with_gymnax/."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import games
import jax
import jax.numpy as jnp
import numpy as np
import pytest

import playfield
from playfield.envs.adapters.state_arrays import Observed, StateArrays

DUNGEON = games.GAMES["treasure-dungeon"]
SURVIVAL = games.GAMES["survival"]
KEY = jax.random.key(0)
REFUSED = "not a state of this env"


def keys_of(seeds):
    """The key of a seed holds its two halves."""
    seeds = np.asarray(seeds, np.uint64)
    return np.stack([seeds >> 32, seeds & 0xFFFFFFFF], -1).astype(np.uint32)


def assert_same(ours, theirs):
    ours, theirs = jax.tree.leaves(ours), jax.tree.leaves(theirs)
    for one, other in zip(map(np.asarray, ours), map(np.asarray, theirs), strict=True):
        assert (one.dtype, one.shape, one.tobytes()) == (other.dtype, other.shape, other.tobytes())


def suggested(envs, agent):
    actions = envs.engine.suggest(agent)
    own = actions if envs.engine.seat is None else actions[:, envs.engine.seat]
    return own.reshape(envs.action_space.shape).astype(np.int32)


def follow_the_vector_env(entry, count=5, endings=6, **options):
    """Both play at random. Each new game in JAX is given the seed that the vector env drew."""
    envs = games.make_vec(entry, count, autoreset_mode="same_step", fixed_info=True, **options)
    env, params = playfield.make_jax(entry.env_id, **options)
    step, seeds = jax.jit(jax.vmap(env.step, (0, 0, 0, None))), range(2**63, 2**63 + count)
    observations, states = jax.vmap(env.reset)(keys_of(seeds))
    assert_same(observations, envs.reset(seed=list(seeds))[0])
    while endings > 0:
        actions = suggested(envs, "random")
        expected, rewards, *flags, wanted = envs.step(actions)
        keys = keys_of(envs.engine.draws["seed"].view(np.uint64))
        observations, states, *outcome, info = jax.device_get(step(keys, states, actions, params))
        assert_same([observations, *outcome], [expected, rewards.astype(np.float32), *flags])
        assert_same(info["action_mask"], wanted["action_mask"])
        assert_same(states[:, : envs.engine.states.shape[1]], envs.engine.states)
        ended = flags[0] | flags[1]
        for name in info.keys() & wanted["final_info"].keys() - {"action_mask"}:
            assert info[name][ended] == pytest.approx(wanted["final_info"][name][ended]), name
        assert not info["score"][~ended].any()
        for final, theirs, now in zip(
            *map(jax.tree.leaves, (info["final_observation"], wanted["final_obs"], expected)),
            strict=True,
        ):
            assert_same([final[ended], final[~ended]], [theirs[ended], now[~ended]])
        endings -= ended.sum()
    return info


@pytest.mark.parametrize("entry", games.VARIANTS, ids=games.label)
def test_a_vmapped_step_gives_the_bytes_of_the_vector_env(entry):
    info = follow_the_vector_env(entry)
    assert set(games.make(entry).match.setup.game.milestones) < set(info)
    assert ("team_score" in info) == (games.label(entry) in ("survival-teams", "plague-doctor"))


@pytest.mark.parametrize(
    ("entry", "options"),
    [
        (DUNGEON, {"observation": "dict", "max_episode_steps": 7}),
        (DUNGEON, {"observation": "pixels"}),
        (DUNGEON, {"observation": "masked", "hints": False, "dtype": "int8"}),
        (DUNGEON, {"count": 1100, "threads": 2, "endings": 50}),  # several blocks
        (SURVIVAL, {"seat": "hero_3", "opponents": ["hunter", "random"]}),
    ],
)
def test_it_takes_the_arguments_of_the_other_envs(entry, options):
    follow_the_vector_env(entry, **options)


def test_a_pool_may_have_states_of_several_sizes():
    levels = [playfield.Scenario(config={"rooms": rooms}) for rooms in (8, 40)]
    assert "level_index" in follow_the_vector_env(DUNGEON, endings=20, levels=levels)


@pytest.mark.parametrize("entry", games.MULTI_AGENT, ids=games.label)
def test_a_seat_axis_gives_the_bytes_of_the_batch(entry):
    config = games.cut_short(entry, 60)
    batch = playfield.make_batch(entry.env_id, 3, autoreset_mode="same_step", config=config)
    env, _ = playfield.make_jax(entry.env_id, seat="all", config=config)
    step = jax.jit(jax.vmap(env.step))
    observations, states = jax.vmap(env.reset)(keys_of([4, 5, 6]))
    assert_same(observations, batch.reset(seed=[4, 5, 6])[0])
    for _ in range(70):
        actions = suggested(batch, "random")
        *expected, wanted = batch.step(actions)
        observations, states, *outcome, info = step(keys_of(batch.episode_seeds), states, actions)
        assert_same([observations, *outcome], expected)
        for name in ("action_mask", "alive", "ended", "illegal_action"):
            assert_same(info[name], wanted[name])
        assert np.array_equal(info["score"], wanted.get("score", 0) * (expected[2] | expected[3]))


def test_a_key_made_from_a_number_gives_the_game_of_that_seed():
    env, params = playfield.make_jax("playfield/TreasureDungeonExpert-v0")
    single = games.make(DUNGEON, preset="expert", hints=False)
    expected, info = single.reset(seed=7)
    for key in (jax.random.key(7), jax.random.PRNGKey(7), jax.random.key(7, impl="rbg")):
        observation, state = env.reset(key, params)
        assert_same([observation, env.get_obs(state)], [expected, expected])
        assert_same(env.action_mask(state), info["action_mask"])


def scanned(env, key, steps=60):
    def one_step(state, key):
        action = jax.random.categorical(key, jnp.log(env.action_mask(state)))
        observation, state, reward, terminated, *_ = env.step(key, state, action)
        return state, (observation, reward, terminated)

    return jax.lax.scan(one_step, env.reset(key)[1], jax.random.split(key, steps))


def test_nested_vmaps_make_one_call_a_step_and_play_as_single_games_do(monkeypatch):
    calls, step = [], StateArrays.step

    def counted(self, out, *given, restarts):
        calls.append(out.states.shape[:-1])
        step(self, out, *given, restarts)

    monkeypatch.setattr(StateArrays, "step", counted)
    env, _ = playfield.make_jax("treasure-dungeon")
    play, keys = jax.jit(lambda key: scanned(env, key)), jax.random.split(KEY, (2, 3))
    together = jax.device_get(jax.vmap(jax.vmap(play))(keys))
    assert calls == [(2, 3)] * 60
    assert together[1][2].any(-1).all()
    for at in np.ndindex(2, 3):
        assert_same(play(keys[at]), jax.tree.map(lambda it, at=at: it[at], together))


def test_a_step_leaves_its_state_as_it_was_and_a_copy_plays_the_same():
    env, _ = playfield.make_jax("treasure-dungeon")
    _, state = env.reset(KEY)
    saved, first = np.array(state), env.step(KEY, state, 0)
    assert_same(state, saved)
    assert (first[1] != state).any()
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert_same(twin.step(KEY, saved, 0), first)
    branches = jax.vmap(env.step, (None, None, 0))(KEY, state, jnp.arange(10))
    assert_same(branches[1][0], first[1])
    assert np.array_equal(branches[-1]["illegal_action"], env.action_mask(state) == 0)
    assert jax.vmap(env.reset)(jax.random.split(KEY, 0))[1].shape == (0, *state.shape)


def test_calls_from_several_threads_do_not_meet():
    env, _ = playfield.make_jax("treasure-dungeon")
    play = jax.jit(jax.vmap(lambda key: scanned(env, key)))
    keys = list(jax.random.split(KEY, (4, 200)))
    alone = [jax.device_get(play(it)) for it in keys]
    with ThreadPoolExecutor(4) as pool:
        assert_same(list(pool.map(lambda it: jax.device_get(play(it)), keys)), alone)


def test_beside_an_accelerator_the_arrays_are_copied_and_the_games_are_the_same(monkeypatch):
    def play():
        env, _ = playfield.make_jax("treasure-dungeon")
        run = jax.jit(jax.vmap(lambda key: scanned(env, key)))
        return run(keys), "buffer_callback" in str(run.trace(keys).jaxpr)

    keys = jax.random.split(KEY, 3)
    expected, in_place = play()
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    found, also_in_place = play()
    assert_same(found, expected)
    assert in_place and not also_in_place


def test_step_env_keeps_an_ended_game_and_step_replaces_it():
    env, params = playfield.make_jax("treasure-dungeon", config={"torch": 2}, max_episode_steps=1)
    _, state = env.reset(KEY)
    ends = []
    for _ in range(4):
        before, (_, state, reward, done, info) = state, env.step_env(KEY, state, 9, params)
        ends.append((bool(done), bool(info["terminated"])))
    assert ends == [(False, False), (True, True), (True, False), (True, False)]
    assert reward == 0 and (state == before).all()
    assert_same(env.step(jax.random.key(3), state, 9)[:2], env.reset(jax.random.key(3)))


def test_the_limit_of_steps_may_differ_from_game_to_game():
    env, params = playfield.make_jax("survival", seat="all")
    step = jax.vmap(env.step, (None, None, None, 0))
    limits = params.replace(max_steps_in_episode=jnp.array([1, 2]))
    *_, truncated, info = step(KEY, env.reset(KEY)[1], jnp.zeros(8, int), limits)
    assert truncated.tolist() == [[True] * 8, [False] * 8]
    assert info["ended"].tolist() == [True, False]


@pytest.mark.parametrize("entry", games.SHIPPED, ids=games.label)
def test_redraw_is_the_reseed_of_the_other_envs(entry):
    env, _ = playfield.make_jax(entry.env_id)
    envs = games.make_vec(entry, 1)
    envs.reset(seed=3)
    envs.copy_state(0, 0, reseed=9)
    observation, state = env.reset(jax.random.key(3))
    world = env.redraw(jax.random.key(9), state)
    assert_same(world[: envs.engine.states.size], envs.engine.states[0])
    assert_same(env.get_obs(world), observation)
    assert (world != state).any()


def test_with_a_seat_axis_redraw_needs_a_seat():
    env, _ = playfield.make_jax("survival", seat="all")
    observations, state = env.reset(KEY)
    assert_same(env.get_obs(env.redraw(KEY, state, "hero_2"))[2], observations[2])
    with pytest.raises(playfield.InputError, match="seat='hero_0'"):
        env.redraw(KEY, state)


def test_an_array_that_the_env_did_not_write_is_refused():
    env, _ = playfield.make_jax("treasure-dungeon")
    other, _ = playfield.make_jax("treasure-dungeon", config={"torch": 44})
    state, second = (np.array(env.reset(jax.random.key(seed))[1]) for seed in (0, 1))
    noise = np.random.default_rng(0).integers(256, size=state.shape, dtype=np.uint8)
    mixed = np.concatenate([state[:500], second[500:]])
    for wrong in (state * 0, state | 255, noise, mixed, np.roll(state, 8), other.reset(KEY)[1]):
        batch = np.stack([state, wrong])
        for call in (lambda it: env.step(KEY, it, 0), env.get_obs, lambda it: env.redraw(KEY, it)):
            with pytest.raises(Exception, match=REFUSED):  # JAX has several types for it
                jax.block_until_ready(jax.vmap(call)(batch))
    assert_same(env.get_obs(state), env.reset(KEY)[0])


def is_accepted(env, state):
    out = Observed(state, *(np.empty(it.shape, it.dtype) for it in env._observed[1:]))
    try:
        env._games.observe(out)
    except playfield.InputError:
        return False
    return True


def test_each_bit_of_a_state_is_checked():
    env, _ = playfield.make_jax("treasure-dungeon")
    state = np.array(env.reset(KEY)[1])
    flips = np.packbits(np.eye(8 * len(state), dtype=bool), axis=1)
    assert is_accepted(env, state)
    assert not any(is_accepted(env, state ^ flip) for flip in flips)


@pytest.mark.parametrize("agent", ["scripted", "mixed"])
@pytest.mark.parametrize("entry", games.SHIPPED, ids=games.label)
def test_the_bytes_that_are_not_checked_never_matter(entry, agent):
    """They are room for towers, monsters and the like, which the rules write before they read."""
    env, _ = playfield.make_jax(entry.env_id)
    single, draws, spoiled = games.make(entry), np.random.default_rng(0), 0
    single.reset(seed=0)
    state = np.array(env.reset(KEY)[1])
    for step, (action, expected, reward, *_) in enumerate(games.play(single, agent, 400)):
        for line in state.reshape(-1, 64) if step % 25 == 0 else ():
            kept, line[:] = line.copy(), draws.integers(256, size=64)
            if is_accepted(env, state):
                spoiled += 1
            else:
                line[:] = kept
        if step == 50:
            world = env.redraw(KEY, state)
            assert_same(env.get_obs(world), env.get_obs(state))
        observation, state, found, *_ = env.step_env(KEY, state, np.asarray(action))
        state = np.array(state)
        assert_same([observation, found], [expected, np.float32(reward)])
    assert bool(spoiled) == entry.name.endswith("defense")


def test_bad_calls_name_their_cause():
    env, _ = playfield.make_jax("treasure-dungeon")
    _, state = env.reset(KEY)
    for call, words in (
        (lambda: env.step(KEY, state[1:], 0), "A state of this env is uint8"),
        (lambda: env.step(KEY, state * 1.0, 0), "not float32"),
        (lambda: env.step(KEY, {"state": state}, 0), "A state of this env is uint8"),
        (lambda: env.step(KEY, state, 1.0), "must be whole numbers"),
        (lambda: env.step(KEY, state, jnp.arange(2)), "jax.vmap"),
        (lambda: env.reset(jax.random.split(KEY)), "Give one key"),
    ):
        with pytest.raises(playfield.InputError, match=words):
            call()
    for action in (-1, 10):
        with pytest.raises(Exception, match=f"Action {action} is outside the action space"):
            jax.block_until_ready(env.step(KEY, state, action))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"opponents": lambda observation: 0}, "styles of the bot"),
        ({"seat": "all", "opponents": "random"}, "has no opponents"),
        ({"seat": "all", "role": "hero"}, "leave out `role`"),
        ({"render_mode": "ansi"}, "does not render"),
        ({"fixed_info": False}, "the same keys"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
    ],
)
def test_an_argument_that_cannot_be_carried_out_is_refused(options, words):
    with pytest.raises(playfield.InputError, match=words):
        playfield.make_jax("survival", **options)
