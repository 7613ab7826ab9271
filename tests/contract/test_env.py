"""What every game's Gymnasium env promises."""

import importlib
import json
import warnings

import gymnasium
import numpy as np
import pytest
from games import finish, future, make, midgame, play
from gymnasium.utils.env_checker import check_env

from playfield.core.setup import level_names


def assert_in_space(env, observation):
    for name in env.layout:
        values = env.layout.take(observation, name)
        wrong = np.argwhere(~(np.abs(values) <= 1)).tolist()
        assert not wrong, f"`observe` gives {values[*wrong[0]]} at {name}{wrong[0]}, not in [-1, 1]"
    assert observation in env.observation_space


def test_gymnasium_checker_has_no_warnings(entry):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(make(entry))


def test_sb3_checker_has_no_warnings(entry):
    from stable_baselines3.common.env_checker import check_env as check_sb3

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_sb3(gymnasium.make(entry.env_id, preset=entry.benchmark))


@pytest.mark.parametrize("agent", ["random", "scripted", "mixed"])
def test_whole_games_keep_to_the_spaces(entry, agent):
    env = make(entry)
    for seed in range(4):
        observation, _ = env.reset(seed=seed)
        assert_in_space(env, observation)
        for _, observation, reward, terminated, truncated, info in play(env, agent):
            assert_in_space(env, observation)
            assert (type(reward), type(terminated), type(truncated)) == (float, bool, bool)
            assert info["illegal_action"] is False, (
                f"`step` calls {agent}'s action illegal: see `mask` and `bot`"
            )
            assert ("score" in info) == (terminated or truncated), "the score comes with the ending"
        assert not (terminated and truncated)
        assert 0 <= info["score"] <= 1, "`report` gives a score outside [0, 1]"
        assert set(env.match.setup.game.milestones) <= set(info)


def test_observation_and_mask_are_written_whole(entry):
    engine = midgame(entry).match.engine
    observations, masks = engine.new_arrays()
    observations[:], masks[:] = np.nan, 7
    engine.advance(engine.memory, 3, 0, 1, observations, masks)
    assert not np.isnan(observations).any(), (
        f"`observe` leaves {np.flatnonzero(np.isnan(observations))} unwritten"
    )
    assert set(masks.flat) <= {0, 1}, f"`mask` must write 0 or 1 to every item: {masks}"


def test_masks_match_the_referee(entry):
    referee = importlib.import_module(f"referees.{entry.key.replace('-', '_')}")
    env = make(entry)
    for seed, agent in enumerate(["random", "mixed", "mixed"]):
        env.reset(seed=seed)
        for *_, terminated, truncated, info in play(env, agent, 400):
            if not (terminated or truncated):
                expected = referee.legal(env.describe(env.seat), env.match.setup.config)
                assert env.action_masks().tolist() == list(map(int, expected)), (
                    "`mask` and the referee disagree"
                )
                assert np.hstack(info["action_mask"]).tolist() == env.action_masks().tolist()


def test_each_mask_entry_holds_on_a_copy(entry):
    env, spare = make(entry), make(entry)
    choices = env.match.setup.plan.choices
    env.reset(seed=5)
    for step, (*_, terminated, truncated, _) in enumerate(play(env, "mixed", 300)):
        if step % 7 or terminated or truncated:
            continue
        masks = np.split(env.action_masks(), np.cumsum(choices)[:-1])
        for head, mask in enumerate(masks):
            for value, legal in enumerate(mask):
                action = np.array([other.argmax() for other in masks])
                action[head] = value
                spare.set_state(env.get_state())
                info = spare.step(action if len(choices) > 1 else value)[-1]
                assert info["illegal_action"] == (not legal), (
                    f"`mask` has {legal:d} for {value} in head {head}, and `step` disagrees"
                )


def test_action_outside_the_space_changes_nothing(entry):
    env = midgame(entry)
    before, choices = env.get_state(), np.array(env.match.setup.plan.choices)
    for action in (
        choices.squeeze(),
        -np.ones_like(choices).squeeze(),
        0.5,
        None,
        "0",
        [[0, 0]],
        2**70,
    ):
        with pytest.raises(ValueError, match=r"[Aa]ction"):
            env.step(action)
    assert env.get_state() == before


def test_bad_reset_leaves_the_game_as_it_was(entry):
    env = midgame(entry)
    before = env.get_state()
    for arguments in ({"seed": -1}, {"seed": 2**64}, {"options": {"level": "no-such-level"}}):
        with pytest.raises(ValueError, match=r"seed|level"):
            env.reset(**arguments)
    assert env.get_state() == before


def test_seeds_decide_the_game(entry):
    env = make(entry)

    def run(seed):
        env.reset(seed=seed)
        return future(env)

    runs = [run(seed) for seed in (0, 1, None, 2**64 - 1)]
    assert len({str(one) for one in runs}) == 4, "different seeds give the same game"
    assert [run(0), run(np.int64(1)), run(None)] == runs[:3], "one seed gives different games"


def test_returned_arrays_are_never_written_again(entry):
    env = make(entry)
    observation, info = env.reset(seed=1)
    kept = observation.copy(), np.hstack(info["action_mask"]).copy()
    finish(env, "random")
    env.reset()
    assert np.array_equal(observation, kept[0])
    assert np.array_equal(np.hstack(info["action_mask"]), kept[1])


def test_stepping_an_ended_game_changes_nothing(entry):
    env = make(entry)
    env.reset(seed=2)
    *_, (action, _, _, terminated, truncated, info) = play(env, "random")
    before = env.state_hash()
    _, reward, *flags, again = env.step(action)
    assert (reward, flags, again["score"]) == (0, [terminated, truncated], info["score"])
    assert env.state_hash() == before


def test_shipped_levels_keep_the_spaces(entry):
    env = make(entry)
    for name in [*level_names(env.match.setup.game), "generated"]:
        observation, _ = env.reset(seed=0, options={"level": name})
        assert_in_space(env, observation)
        assert env.action_masks().shape == (sum(make(entry, level=name).match.setup.plan.choices),)


def test_views_are_plain_json(entry):
    env = midgame(entry)
    for view in (env.describe(), env.describe(env.seat)):
        assert json.loads(json.dumps(view)) == view, "`describe` gives more than JSON holds"


@pytest.mark.parametrize("mode", ["ansi", "rgb_array", "human"])
def test_drawing_changes_nothing(entry, mode):
    drawn, unseen = make(entry, render_mode=mode), make(entry)
    moment = midgame(entry).get_state()
    drawn.set_state(moment)
    unseen.set_state(moment)
    for action, *_ in play(unseen, "mixed", 5):
        drawn.step(action)
        picture = drawn.render()
        assert drawn.state_hash() == unseen.state_hash()
    drawn.close()
    if mode == "rgb_array":
        assert (picture.dtype, picture.ndim, picture.shape[2]) == (np.uint8, 3, 3)
        assert picture.std() > 0
    else:
        assert picture.strip() if mode == "ansi" else picture is None


def test_making_an_env_imports_neither_pygame_nor_torch(entry, run_python):
    code = f"""
import sys, games
env = games.make(games.BY_ID[{entry.env_id!r}], render_mode="ansi")
env.reset(seed=0)
games.finish(env, "scripted")
env.render()
print(sorted({{"pygame", "torch"}} & set(sys.modules)))
"""
    assert run_python(code).stdout.strip() == "[]"


def test_whole_games_pass_the_bounds_checks(entry, run_python):
    code = f"""
import games
from playfield.core.setup import level_names
envs = games.make_vec(games.BY_ID[{entry.env_id!r}], 16)
ended = 0
for level in ["generated"] * 4 + level_names(envs.engine.setup.game):
    envs.reset(seed=ended, options={{"level": level}})
    for step in range(1200):
        agent = "random" if (step // 9 + ended) % 3 == 0 else "scripted"
        _, _, terminated, truncated, _ = envs.step(envs.engine.suggest(agent)[:, envs.seat])
        ended += int((terminated | truncated).sum())
print(ended)
"""
    assert int(run_python(code, NUMBA_BOUNDSCHECK="1").stdout) > 0
