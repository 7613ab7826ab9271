"""Saving, copying and rolling out the games of a batch, and drawing their hidden things anew."""

import numpy as np
import pettingzoo
import pytest
from games import MULTI_AGENT, finish, label, make, make_vec, midgame, play

import playfield
from playfield.core.observe.kinds import ObservationKind
from playfield.core.registry import load_game

of_several_seats = pytest.mark.parametrize("entry", MULTI_AGENT, ids=label)


@pytest.fixture
def game(entry):
    game = load_game(entry.key)
    if game.redraw_hidden is None:
        pytest.skip("This game cannot draw its hidden things anew.")
    return game


def test_a_batch_s_snapshots_are_those_of_a_single_env(entry):
    env, envs = midgame(entry), make_vec(entry, 4)
    envs.reset(seed=0)
    untouched = envs.get_state(0)
    envs.set_state(env.get_state(), [1])
    envs.copy_state(1, np.array([False, True, False, True]))
    assert envs.get_state(0) == untouched
    assert envs.get_state(1) == envs.get_state(3) == env.get_state()
    assert np.array_equal(envs.observe()[3], env.observe())
    assert np.array_equal(envs.action_masks()[3], env.action_masks())
    for action, observation, reward, *_ in play(env, "mixed", 20):
        observations, rewards, *_ = envs.step(np.array([action] * 4))
        assert np.array_equal(observations[3], observation)
        assert rewards[3] == reward


@pytest.mark.parametrize("redraw", [False, True])
def test_each_target_gets_rolls_of_its_own(entry, redraw):
    if redraw and load_game(entry.key).redraw_hidden is None:
        pytest.skip("This game cannot draw its hidden things anew.")
    env, envs, copies = midgame(entry), make_vec(entry, 3), make_vec(entry, 3)
    moment = env.get_state()
    envs.set_state(moment, [2, 0, 1], reseed=2**64 - 2, redraw_hidden=redraw)
    copies.set_state(moment)
    copies.copy_state(0, [2, 0, 1], reseed=2**64 - 2, redraw_hidden=redraw)
    for index, seed in ((2, 2**64 - 2), (0, 2**64 - 1), (1, 0)):
        env.set_state(moment, seed, redraw)
        assert envs.get_state(index) == copies.get_state(index) == env.get_state()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_rollout_scores_as_the_same_agent_stepping_would(entry, threads):
    envs, env = make_vec(entry, 3, threads=threads, autoreset_mode="same_step"), make(entry)
    envs.reset(seed=0)
    early = envs.rollout("random", steps=1)
    assert np.array_equal(np.isnan(early), ~envs.engine.ended)
    assert envs.engine.episodes["steps"].tolist() == [1] * 3
    scores = envs.rollout("random")
    env.reset(seed=2)
    assert scores[2] == finish(env, "random")["score"]
    assert envs.get_state(2) == env.get_state()
    with pytest.raises(RuntimeError, match="have ended"):
        envs.step(envs.action_space.sample())


@of_several_seats
def test_opponents_keep_their_seats_in_a_rollout(entry):
    def first_legal(observations, masks):
        ends = np.cumsum(env.match.setup.plan.choices)
        heads = [head.argmax(1) for head in np.split(masks, ends[:-1], axis=1)]
        return np.stack(heads, 1) if len(heads) > 1 else heads[0]

    options = {"opponents": ["random", first_legal]}
    envs, env = make_vec(entry, 3, **options), make(entry, **options)
    envs.reset(seed=0)
    envs.rollout(steps=15)
    for seed in range(3):
        env.reset(seed=seed)
        list(play(env, "scripted", 15))
        assert envs.get_state(seed) == env.get_state()


def test_a_policy_rolls_out_as_it_would_step(entry):
    def last_legal(observations, masks):
        heads = np.split(masks, np.cumsum(envs.engine.setup.plan.choices)[:-1], axis=1)
        actions = np.stack([it.shape[1] - 1 - it[:, ::-1].argmax(1) for it in heads], 1)
        return actions.reshape(len(masks), *envs.single_action_space.shape)

    envs, env = make_vec(entry, 3), make(entry)
    envs.reset(seed=0)
    drivers = envs.engine.drivers.copy()
    envs.rollout(last_legal, steps=15)
    assert np.array_equal(envs.engine.drivers, drivers)
    for seed in range(3):
        env.reset(seed=seed)
        for _ in range(15):
            if any(env.step(last_legal(None, env.action_masks()[None])[0])[2:4]):
                break
        assert envs.get_state(seed) == env.get_state()


@of_several_seats
def test_a_batch_rolls_out_every_seat(entry):
    batch = playfield.make_batch(entry.env_id, 2, preset=entry.benchmark)
    batch.reset(seed=0)
    scores = batch.rollout()
    assert scores.shape == (2, batch.num_seats)
    assert ((scores >= 0) & (scores <= 1)).all()


def seen_in_every_kind(game, engine, seat):
    kinds = [ObservationKind()]
    kinds += [ObservationKind(hints=False)] if game.unassisted else []
    kinds += [ObservationKind("pixels", hints) for hints in (True, False) if game.pixels]
    return [array.tobytes() for kind in kinds for array in engine.observe_rows(0, seat, kind)]


def test_a_redraw_is_valid_unseen_and_depends_on_nothing_hidden(entry, game):
    env = midgame(entry)
    moment, seen = env.get_state(), seen_in_every_kind(game, env.match.engine, env.seat)
    env.set_state(moment, reseed=9, redraw_hidden=True)
    redrawn = env.get_state()
    for seed in range(4):
        env.set_state(moment, reseed=seed, redraw_hidden=True)
        assert seen_in_every_kind(game, env.match.engine, env.seat) == seen
        other = env.get_state()
        assert playfield.Snapshot.from_plain(other.to_plain(), "a redraw") == other  # checks it
        env.set_state(other, reseed=9, redraw_hidden=True)
        assert env.get_state() == redrawn
    assert 0 <= finish(env, "random")["score"] <= 1


@of_several_seats
def test_with_several_seats_a_redraw_names_its_seat(entry, game):
    env = pettingzoo.make("parallel", entry.env_id, preset=entry.benchmark).unwrapped
    batch = playfield.make_batch(entry.env_id, 1, seeding="consecutive")
    observations, last = env.reset(seed=1)[0], env.possible_agents[-1]
    moment = env.get_state()
    for either in (env, batch):
        with pytest.raises(playfield.InputError, match="say whose"):
            either.set_state(moment, reseed=1, redraw_hidden=True)
        either.set_state(moment, reseed=1, redraw_hidden=last)
    assert np.array_equal(env.observe(last), observations[last])
    assert batch.get_state(0) == env.get_state()


def test_bad_arguments_change_no_game(entry):
    envs = make_vec(entry, 3)
    envs.reset(seed=0)
    moment, before = envs.get_state(0), envs.engine.memory.copy()
    for arguments, words in (
        ((moment, [3]), "no env 3"),
        ((moment, [-1]), "no env -1"),
        ((moment, [1, 1]), "more than once"),
        ((moment, [0.5]), "must be indexes"),
        ((moment, [1], -1), "seed must be"),
        ((moment, [1], None, True), "pass reseed too"),
        ((b"bytes", [1]), "takes what get_state"),
    ):
        with pytest.raises(playfield.InputError, match=words):
            envs.set_state(*arguments)
    assert np.array_equal(envs.engine.memory, before)
