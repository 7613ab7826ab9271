"""The bench counts what it says it counts. Nothing here is timed."""

from itertools import count

import games
import numpy as np
import pettingzoo
import pytest

import playfield
from playfield.core.registry import GAMES
from playfield.scripts.timing import features, interfaces
from playfield.scripts.timing.games import record, replaying
from playfield.scripts.timing.trials import Trial, run_rounds


class Counting:
    """Passes an env on, and shows each step's result to `note`."""

    def __init__(self, env):
        self.env, self.note = env, lambda result: None

    def __getattr__(self, name):
        return getattr(self.env, name)

    def step(self, actions):
        self.note(result := self.env.step(actions))
        return result


def test_rounds_interleave_and_leave_rewinding_out():
    clock, order = count().__next__, []
    trials = [
        Trial(lambda steps=steps: order.append(steps) or steps, rewind=clock) for steps in (10, 30)
    ]
    assert list(run_rounds(trials, 2, seconds=1, clock=clock))[-1] == 1
    assert order == [10, 30, 30, 10]
    assert (trials[0].rate, trials[1].ratio_to(trials[0])) == (10, [3, 3])


def test_a_batch_counts_living_agents_and_plays_the_same_each_time():
    batch = Counting(playfield.make_batch("survival", 4, preset="arena"))
    recording = record(batch, "scripted")
    recorded_end = batch.engine.states.copy()
    trial = replaying(batch, recording)
    trial.rewind()
    alive = [batch.engine.playing.sum()]
    batch.note = lambda result: alive.append(result[4]["alive"].sum())
    assert trial.play() == sum(alive[:-1]) < 4 * 8 * len(alive[:-1])
    assert np.array_equal(batch.engine.states, recorded_end)


def test_a_larger_batch_plays_copies_of_a_recording():
    small, large = (games.make_vec(games.COIN_RUN, size) for size in (2, 6))
    recording = record(small, "random")
    trial = replaying(large, recording)
    trial.rewind()
    assert trial.play() == 3 * recording.steps
    assert np.array_equal(large.engine.states, np.tile(small.engine.states, (3, 1)))


def test_ticks_are_those_of_the_games_clocks():
    envs = Counting(games.make_vec(GAMES["gem-defense"], 4))
    trial = replaying(envs, record(envs, "scripted"))
    trial.rewind()
    assert len(set(envs.engine.episodes["steps"])) == 4  # the games are at different stages
    clocks, illegal = [[envs.describe(env)["tick"] for env in range(4)]], []

    def note(result):
        clocks.append([envs.describe(env)["tick"] for env in range(4)])
        illegal.append(result[4]["illegal_action"].any())

    envs.note = note
    steps = trial.play()
    assert round(trial.ticks_per_step * steps) == np.diff(clocks, axis=0).clip(0).sum()
    assert not any(illegal)


def test_the_pool_that_is_timed_has_a_rule_table_for_each_scenario():
    envs = games.make_vec(GAMES["treasure-dungeon"], 1)
    envs.set_levels(features._pool(envs.engine.setup))
    assert len({stored.rules for stored in envs.engine.batch.setups}) == 200


def test_a_rollout_is_timed_beside_the_same_steps():
    envs, ends = games.make_vec(games.COIN_RUN, 8), []
    for trial in features._rollout_trials(envs, record(envs, "scripted")):
        trial.rewind()
        ends.append((trial.play(), envs.engine.states.tobytes()))
    assert ends[0] == ends[1]
    assert ends[0][0] > 0


@pytest.mark.parametrize("form", ["parallel", "aec"])
def test_pettingzoo_is_timed_on_the_same_whole_episode_each_time(form):
    env = pettingzoo.make(form, "playfield/PlagueDoctor-v0", max_cycles=6)
    trial = getattr(interfaces, f"{form}_trial")(env)
    recorded_end = env.match.state_hash()
    trial.rewind()
    assert trial.play() == 6 * 5
    assert env.match.state_hash() == recorded_end


def test_the_other_interfaces_are_timed(command):
    line = "bench coin-run --interfaces --envs 4 --rounds 1 --seconds 0.001"
    rates = command(f"{line} --json").json["interfaces"]
    assert {"Vector env, steps", "make_jax, steps", "evaluate of the bot on 200, episodes"} < set(
        rates
    )
    assert all(by["coin-run"] > 0 for by in rates.values())
