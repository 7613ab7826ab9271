"""`opponents=` and `role=` on the one-seat env of every game of several seats."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest
from games import (
    MULTI_AGENT,
    HashPolicy,
    cut_short,
    finish,
    future,
    label,
    make,
    make_vec,
)
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from playfield import InputError, Replay
from playfield.core.setup import role_of

pytestmark = pytest.mark.parametrize("entry", MULTI_AGENT, ids=label)


def policy_for(entry):
    return HashPolicy(make(entry).match.setup.plan.choices)


def pooled(entry):
    return {"opponents": ["random", "scripted", policy_for(entry)], "config": cut_short(entry, 40)}


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_native_equals_sync_with_a_pool(entry, mode):
    native = make_vec(entry, 3, autoreset_mode=mode, threads=2, **pooled(entry))
    reference = SyncVectorEnv([lambda: make(entry, **pooled(entry))] * 3, autoreset_mode=mode)
    assert np.array_equal(native.reset(seed=1)[0], reference.reset(seed=1)[0])
    native.action_space.seed(0)
    for _ in range(130):
        actions = native.action_space.sample()
        for mine, theirs in zip(native.step(actions)[:4], reference.step(actions)[:4], strict=True):
            assert np.array_equal(mine, theirs)
    assert np.array_equal(native.engine.states, [e.match.engine.states[0] for e in reference.envs])


def test_snapshots_copies_and_replays_hold_with_a_pool(entry):
    env, restored = make(entry, **pooled(entry)), make(entry, **pooled(entry))
    env.reset(seed=1)
    future(env, 4)
    restored.reset(seed=99)
    future(restored, 2)
    restored.set_state(env.get_state())
    twins = restored, copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    expected = future(env)
    assert len(expected) > 5
    assert all(future(twin) == expected for twin in twins)
    assert Replay.of(env.match).verify().state_hash() == env.state_hash()


def test_a_pool_is_drawn_from_afresh_for_each_episode(entry):
    env = make(entry, opponents=["random", "scripted"])
    seatings = []
    for seed in range(20):
        env.reset(seed=seed)
        future(env, 1)
        seatings.append(env.match.engine.drivers[0].tolist())
        future(env, 1)
        assert env.match.engine.drivers[0].tolist() == seatings[-1]
    assert len({seating[-1] for seating in seatings}) == 2


def test_a_function_plays_the_rivals_from_what_they_see(entry):
    policy, given = policy_for(entry), []

    def batched(observations, masks):
        given.append(observations)
        return policy(observations, masks)

    env = make(entry, opponents=batched)
    single = make(entry, opponents=lambda observation: policy(observation[None], None)[0])
    env.reset(seed=0)
    single.reset(seed=0)
    roles = [role_of(seat) for seat in env.match.setup.plan.seats]
    others = range(env.match.setup.plan.team_size, len(roles))
    rivals = [at for at, role in enumerate(roles) if role != roles[0]] or others
    seen = env.match.engine.observe_seats(0, len(roles))[0][0, rivals]
    assert future(env, 1) == future(single, 1)
    assert np.array_equal(given[0], seen)
    assert np.array_equal(env.match.engine.actions[0, rivals].ravel(), policy(seen, None).ravel())


def test_each_role_can_be_played_and_be_given_opponents(entry):
    plan = make(entry).match.setup.plan
    seats, size = plan.seats, plan.team_size
    for role in dict.fromkeys(map(role_of, seats)):
        opponents = dict.fromkeys(map(role_of, seats), "scripted") | {role: "random"}
        env = make(entry, role=role, opponents=opponents, config=cut_short(entry, 40))
        assert seats[env.seat] == f"{role}_0"
        engine = env.match.engine
        expected = [engine.driver_of("random" if role_of(s) == role else "scripted") for s in seats]
        expected[env.seat : env.seat + size] = [0, *[engine.driver_of("scripted")] * (size - 1)]
        assert engine.drivers[0].tolist() == expected
        env.reset(seed=0)
        assert 0 <= finish(env, "scripted")["score"] <= 1


def test_bad_opponents_are_refused(entry):
    for options, reason in (
        ({"opponents": "scriptd"}, "Did you mean 'scripted'"),
        ({"opponents": []}, "empty pool"),
        ({"opponents": 3}, "opponents takes"),
        ({"opponents": {"nobody": "random"}}, "Unknown role"),
        ({"role": "nobody"}, "Unknown role"),
    ):
        with pytest.raises(InputError, match=reason):
            gymnasium.make(entry.env_id, **options)
    policy = policy_for(entry)
    env = make(entry, opponents=lambda observations, masks: policy(observations, masks) + 99)
    env.reset(seed=0)
    before = env.get_state()
    with pytest.raises(InputError, match="A policy was given"):
        future(env, 1)
    assert env.get_state() == before
