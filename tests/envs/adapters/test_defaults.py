"""What an env does with no arguments, and what lasts when one is changed."""

import pickle

import games
import gymnasium
import numpy as np
import pettingzoo
import pytest
import supersuit
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import SyncVectorEnv

import playfield
from playfield import InputError, Scenario

GEM, DUNGEON = "playfield/GemDefense-v0", "playfield/TreasureDungeon-v0"
SURVIVAL, PLAGUE = "playfield/Survival-v0", "playfield/PlagueDoctor-v0"


def seeds_of(envs):
    return set(envs.episode_seeds.tolist())


def test_the_benchmark_preset_is_the_default_and_a_config_goes_over_it():
    def rules(**options):
        config = gymnasium.make(DUNGEON, **options).unwrapped.match.setup.config
        return config.torch, config.steps_per_room

    assert rules()[0] == 45 and rules(preset="none")[0] == 0
    assert rules(config={"steps_per_room": 77}) == (45, 77)


@pytest.mark.parametrize("make", [gymnasium.make_vec, playfield.make_batch, playfield.make_sb3])
def test_envs_of_two_seeds_share_no_game(make):
    seen = []
    for seed in (0, 1):
        envs = make(DUNGEON, 64)
        (envs.seed(seed), envs.reset()) if make is playfield.make_sb3 else envs.reset(seed=seed)
        seen.append(seeds_of(envs))
        envs.copy_state(0, range(64), reseed=seed)
        seen.append(seeds_of(envs))
    assert len((seen[0] | seen[1]) & (seen[2] | seen[3])) == 0
    assert list(map(len, seen)) == [64] * 4


@pytest.mark.parametrize("started", [True, False])
def test_copies_go_on_to_episodes_of_their_own(started):
    env, envs = gymnasium.make(DUNGEON).unwrapped, gymnasium.make_vec(DUNGEON, 8)
    env.reset(seed=5)
    if started:
        envs.reset(seed=0)
    envs.set_state(env.get_state())
    assert seeds_of(envs) == {5}
    envs.reset()
    assert len(seeds_of(envs)) == 8
    envs.copy_state(3, range(8))
    envs.rollout("random")
    envs.step(np.zeros(8, int))
    assert len(seeds_of(envs)) == 8


@pytest.mark.parametrize("entry", games.SHIPPED, ids=lambda entry: entry.name)
def test_reseeding_draws_hidden_things_anew_unless_it_is_told_not_to(entry):
    env, envs = games.make(entry, preset="expert"), games.make_vec(entry, 1, preset="expert")
    env.reset(seed=1)
    moment, states = env.get_state(), []
    for options in ({}, {"redraw_hidden": True}, {"redraw_hidden": False}):
        env.set_state(moment, reseed=2, **options)
        envs.set_state(moment, reseed=2, **options)
        assert envs.get_state(0) == env.get_state()
        states.append(env.get_state())
    assert states[0] == states[1] != states[2]


def test_a_survivor_that_does_nothing_scores_nothing():
    env, envs = gymnasium.make(PLAGUE), gymnasium.make_vec(PLAGUE, 4, fixed_info=True)
    envs.reset(seed=0)
    team, ended = np.zeros(4), np.zeros(4, bool)
    while not ended.all():
        *_, terminated, truncated, info = envs.step(np.zeros((4, 4), int))
        assert not info["score"].any()
        team, ended = np.maximum(team, info["team_score"]), ended | terminated | truncated
    assert team.mean() > 0.4
    env.reset(seed=0)
    while "score" not in (info := env.step([0, 0, 0, 0])[4]):
        pass
    assert info["score"] == 0 < info["team_score"]


def test_a_seats_score_is_its_share_of_the_tasks_and_a_lone_seat_has_its_sides():
    shares = []
    for seat in range(4):
        env = games.make(games.GAMES["plague-doctor"], seat=seat, opponents="random")
        env.reset(seed=0)
        shares.append(info["score"] if (info := games.finish(env, "scripted"))["won"] else None)
    assert sum(shares) == pytest.approx(1) and info["team_score"] == 1
    env = games.make(games.GAMES["plague-doctor"], role="doctor")
    env.reset(seed=0)
    info = games.finish(env, "scripted")
    assert info["score"] == info["team_score"] > 0


def setters(env_id):
    """Each kind of env that has `set_attr`, with a function that resets it and gives its bases."""
    native, sb3 = gymnasium.make_vec(env_id, 3), playfield.make_sb3(env_id, 3)
    sync = SyncVectorEnv([lambda: gymnasium.make(env_id)] * 3)
    return (native, [native]), (sb3, [sb3]), (sync, [it.unwrapped for it in sync.envs])


def test_set_attr_changes_the_pool():
    for envs, bases in setters(DUNGEON):
        envs.set_attr("num_levels", 2)
        envs.set_attr("start_level", 10)
        for _ in range(3):
            envs.reset()
            assert set().union(*map(seeds_of, bases)) <= {10, 11}
        pool = [Scenario(seed=77)]
        envs.set_attr("levels", [pool] * 3 if isinstance(envs, SyncVectorEnv) else pool)
        envs.reset()
        assert set().union(*map(seeds_of, bases)) == {77}
        with pytest.raises(InputError, match="`hints` is fixed"):
            envs.set_attr("hints", False)


@pytest.mark.parametrize("make", [gymnasium.make_vec, playfield.make_sb3])
def test_a_name_that_nothing_reads_is_refused(make):
    envs = make(DUNGEON, 2)
    with pytest.raises(InputError, match="Did you mean 'preset'"):
        envs.set_attr("presett", "none")
    with pytest.raises(InputError, match="takes no opponents"):
        envs.set_attr("opponents", "random")


@pytest.mark.parametrize("key", ["hints", "num_levels", "opponents", "levle"])
def test_reset_refuses_an_option_that_it_cannot_carry_out(key):
    with pytest.raises(InputError, match=key):
        gymnasium.make(DUNGEON).reset(options={key: 1})


def test_new_opponents_start_with_the_next_episode():
    envs, before, after = (
        gymnasium.make_vec(SURVIVAL, 2, opponents=it) for it in ("hunter", "hunter", "random")
    )
    for each in (envs, before):
        each.reset(seed=0)
        each.step([1, 1])
    for rivals in (lambda observation: 0, lambda observation: 1, "random"):
        envs.set_attr("opponents", rivals)
    envs = pickle.loads(pickle.dumps(envs))  # so the two functions have been let go
    assert np.array_equal(envs.step([1, 1])[0], before.step([1, 1])[0])
    for each in (envs, after):
        each.reset(seed=0)
        each.step([1, 1])
    assert envs.get_state(1) == after.get_state(1) != before.get_state(1)


@pytest.mark.parametrize("many", [False, True])
def test_a_spec_keeps_lasting_changes_and_survives_json(many, tmp_path):
    (file := tmp_path / "rules.toml").write_text("lives = 7")
    make = (lambda it, **more: gymnasium.make_vec(it, **more)) if many else gymnasium.make
    levels = (it for it in ["the-fork", np.int64(3), Scenario(preset="hard", seed=2**64 - 1)])
    env = make(GEM, config=file, levels=levels, dtype=np.int8)
    env.reset(seed=0, options={"preset": "easy", "split": "test"})
    env.unwrapped.set_levels(weights=np.array([1, 0, 5]))
    twin = make(EnvSpec.from_json(env.spec.to_json()))
    assert (twin.unwrapped.preset, twin.unwrapped.split) == ("easy", "test")
    for seed in range(12):
        assert np.array_equal(env.reset(seed=seed)[0], twin.reset(seed=seed)[0])
    env.reset(options={"level": "the-fork"})
    twin = make(EnvSpec.from_json(env.unwrapped.spec.to_json()))
    assert np.array_equal(env.reset(seed=1)[0], twin.reset(seed=1)[0])


def test_a_video_of_plague_doctor_has_its_five_steps_a_second():
    for env in (gymnasium.make(PLAGUE), pettingzoo.make("parallel", PLAGUE)):
        assert env.metadata["render_fps"] == 5
    assert gymnasium.make_vec(PLAGUE, config={"ticks_per_step": 3}).metadata["render_fps"] == 10


def test_supersuit_can_skip_a_random_number_of_frames():
    def steps_taken():
        env = supersuit.frame_skip_v0(pettingzoo.make("parallel", PLAGUE), (1, 9))
        env.reset(seed=3)
        for _ in range(4):
            env.step(dict.fromkeys(env.agents, np.zeros(4, int)))
        return env.unwrapped.match.steps

    assert steps_taken() == steps_taken() > 4


def test_without_hints_no_reward_follows_the_lead_unless_a_config_asks():
    def approach(env):
        env.reset(seed=0, options={"preset": "none"})
        return env.unwrapped.match.setup.config.rewards.approach

    asked = {"rewards": {"approach": 0.5}}
    assert approach(gymnasium.make(PLAGUE)) > 0
    assert approach(gymnasium.make(PLAGUE, hints=False)) == 0
    assert approach(gymnasium.make(PLAGUE, hints=False, config=asked)) == 0.5
