"""Snapshots, copies and replays all lead to the same future."""

import copy
import pickle

import pytest
from games import finish, future, make, midgame, play, side_score

from playfield import Replay, Snapshot


def test_snapshot_deepcopy_and_pickle_share_one_future(entry, tmp_path):
    env = midgame(entry)
    snapshot, twins = env.get_state(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    snapshot.save(tmp_path / "moment.json")
    observation, mask = env.observe(), env.action_masks()
    expected = future(env)
    for saved in (snapshot, Snapshot.load(tmp_path / "moment.json")):
        twins.append(make(entry))
        twins[-1].reset(seed=99)
        twins[-1].set_state(saved)
    env.set_state(snapshot)
    for twin in [*twins, env]:
        assert (twin.observe() == observation).all()
        assert (twin.action_masks() == mask).all()
        assert future(twin) == expected


def test_another_process_has_the_same_future(entry, tmp_path, run_python):
    env = midgame(entry)
    env.get_state().save(tmp_path / "moment.json")
    (tmp_path / "env.pickle").write_bytes(pickle.dumps(env))
    code = f"""
import pickle, games, playfield
restored = games.make(games.BY_ID[{entry.env_id!r}])
restored.reset(seed=99)
restored.set_state(playfield.Snapshot.load("moment.json"))
for env in (restored, pickle.load(open("env.pickle", "rb"))):
    print(games.future(env)[-1][-1])
"""
    assert run_python(code).stdout.split() == [future(env)[-1][-1]] * 2


def test_reseeding_keeps_the_present_and_replaces_the_rolls(entry):
    env = midgame(entry)
    snapshot, observation = env.get_state(), env.observe()

    def reseeded(seed):
        env.set_state(snapshot, reseed=seed)
        assert (env.observe() == observation).all()
        return env.state_hash(), future(env)

    assert reseeded(1) == reseeded(1)
    assert reseeded(1)[0] != reseeded(2)[0]


@pytest.mark.parametrize("from_snapshot", [False, True])
def test_a_saved_replay_reaches_the_same_end(entry, tmp_path, from_snapshot):
    env = midgame(entry)
    if from_snapshot:
        env.set_state(env.get_state(), reseed=4)
    env.match.ticks = 1
    list(play(env, "mixed", 3))
    env.match.ticks = env.match.setup.plan.ticks
    score = side_score(finish(env, "mixed"))
    env.save_replay(tmp_path / "game.json")
    match = Replay.load(tmp_path / "game.json").verify()
    assert match.state_hash() == env.state_hash()
    assert match.report(env.seat)["score"] == score
