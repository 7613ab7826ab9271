"""The native vector env does what Gymnasium's own loop over single envs does."""

import gymnasium
import numpy as np
import pytest
from games import make_vec
from gymnasium.vector import AutoresetMode, SyncVectorEnv

COUNT = 5


def assert_same(native, reference):
    if isinstance(reference, dict):
        assert native.keys() == reference.keys()
        for key in reference:
            assert_same(native[key], reference[key])
    elif isinstance(reference, tuple) or getattr(reference, "dtype", None) == np.object_:
        assert len(native) == len(reference)
        for mine, theirs in zip(native, reference, strict=True):
            assert_same(mine, theirs)
    else:
        assert np.array_equal(native, reference)
        assert np.asarray(native).dtype == np.asarray(reference).dtype


@pytest.mark.parametrize(("mode", "threads"), list(zip(AutoresetMode, (1, 2, 8), strict=True)))
def test_native_equals_sync(entry, mode, threads):
    native = make_vec(entry, COUNT, autoreset_mode=mode, threads=threads)
    makers = [lambda: gymnasium.make(entry.env_id, preset=entry.benchmark)] * COUNT
    reference = SyncVectorEnv(makers, autoreset_mode=mode)
    assert native.observation_space == reference.observation_space
    assert native.action_space == reference.action_space
    assert_same(native.reset(seed=7), reference.reset(seed=7))
    native.action_space.seed(0)
    endings = step = 0
    while endings < 2 * COUNT:
        step += 1
        actions = native.engine.suggest("random")[:, native.seat].reshape(native.action_space.shape)
        if step % 10 == 0:
            actions = native.action_space.sample()  # masked moves too
        result = native.step(actions)
        assert_same(result, reference.step(actions))
        ended = result[2] | result[3]
        endings += ended.sum()
        if mode is AutoresetMode.DISABLED and ended.any():
            mine, theirs = (
                envs.reset(options={"reset_mask": ended})[0] for envs in (native, reference)
            )
            assert_same(mine, theirs)


def test_thread_count_changes_nothing(entry):
    def states(threads):
        envs = make_vec(entry, 7, threads=threads)
        envs.reset(seed=[9, 8, 7, 6, 5, 4, 2**64 - 1])
        for _ in range(300):
            envs.step(envs.engine.suggest("scripted")[:, envs.seat])
        return envs.engine.states.tobytes()

    assert states(1) == states(2) == states(3)


def test_one_bad_action_stops_the_whole_step(entry):
    envs = make_vec(entry, 3)
    envs.reset(seed=0)
    before = envs.engine.states.copy()
    actions = np.zeros(envs.action_space.shape, np.int64)
    actions[2] = 9999
    with pytest.raises(ValueError, match=r"9999 at \[2"):
        envs.step(actions)
    assert np.array_equal(envs.engine.states, before)
