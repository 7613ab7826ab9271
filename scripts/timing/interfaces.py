"""`playfield bench --interfaces`: the other ways to play, and the calls around a training run.

Each figure is a count for one second. The vector env, `make_sb3` and `TextEnv` play at random, and
the bot plays PettingZoo's seats. A tournament is between the bot and `random`.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import gymnasium
import numpy as np
import pettingzoo

from ...agents.evaluate.evaluate import evaluate
from ...agents.tournaments.tournament import tournament
from ...core.errors import InputError, MissingExtraError, import_part
from ...envs.text.env import TextEnv
from ..common.output import print_json, print_table, remark
from .games import Recording, Subject, record, recorded_size, replaying
from .trials import Trial, run_rounds

_TEXT_STEPS, _SEEDS = 100, 1_000_000
_FEW, _MANY = 10, 200  # episodes

Row = tuple[str, Trial]  # its name ends with what the trial counts


def bench_interfaces(
    subjects: list[Subject], envs: int, rounds: int, seconds: float, machine: str, json: bool
) -> None:
    results: dict[str, dict[str, float]] = {}  # rates, by row and game
    for subject in subjects:
        remark(f"Measuring {subject.entry.key}.")
        trials = dict([*_steps(subject, envs), *_calls(subject)])
        list(run_rounds(list(trials.values()), rounds, seconds, time.perf_counter))
        for name, trial in trials.items():
            results.setdefault(name, {})[subject.entry.key] = trial.rate
    if json:
        return print_json({"machine": machine, "interfaces": results})
    print(f"{machine}\n")
    games = [it.entry.key for it in subjects]
    rows = [
        (name, *(f"{rates[game]:,.1f}" if game in rates else "-" for game in games))
        for name, rates in results.items()
    ]
    return print_table(("a second", *games), rows)


def _steps(subject: Subject, envs: int) -> Iterator[Row]:
    entry, options = subject
    small = subject.make(recorded_size(envs), "vector")
    recording = record(small, "random")
    yield "Vector env, steps", replaying(subject.make(envs, "vector"), recording)
    with suppress(MissingExtraError):
        make_sb3 = import_part("agents.integrations.sb3").make_sb3
        recording = _played_again(make_sb3(entry.env_id, small.num_envs, **options), recording)
        yield "make_sb3, steps", replaying(make_sb3(entry.env_id, envs, **options), recording)
    with suppress(MissingExtraError):
        yield "make_jax, steps", import_part("scripts.timing.in_jax").jax_trial(subject, envs)
    with suppress(InputError):  # a game of one's own may have no words
        yield "TextEnv, commands", text_trial(TextEnv(gymnasium.make(entry.env_id, **options)))
    if entry.multi_agent:
        make = partial(pettingzoo.make, **options)
        yield "PettingZoo Parallel, actions", parallel_trial(make("parallel", entry.env_id))
        yield "PettingZoo AEC, actions", aec_trial(make("aec", entry.env_id))


def _played_again(env: Any, recording: Recording) -> Recording:
    """From the same start. SB3 restarts a game one step sooner, so its actions differ."""
    replaying(env, recording).rewind()
    steps = []
    for old in recording.actions:
        steps.append(env.engine.suggest("random", env.seat)[:, env.seat].reshape(old.shape).copy())
        env.step(steps[-1])
    return recording._replace(actions=steps)


def text_trial(env: Any) -> Trial:
    """Commands at random from those listed, so that each takes a step."""

    def play() -> int:
        _, info = env.reset(seed=0)
        for pick in picks:
            *_, terminated, truncated, info = env.step(
                info["commands"][pick % len(info["commands"])]
            )
            if terminated or truncated:
                _, info = env.reset()
        return len(picks)

    picks = np.random.default_rng(0).integers(1 << 30, size=_TEXT_STEPS).tolist()
    return Trial(play)


def _bots_action(env: Any, agent: str) -> Any:
    match = env.unwrapped.match
    heads = match.suggest(match.setup.game.best_bot, match.setup.seat_index(agent))
    return heads if len(heads) > 1 else int(heads[0])


def parallel_trial(env: Any) -> Trial:
    """One episode of the bot in every seat."""
    rewind, steps = partial(env.reset, seed=0), []
    rewind()
    while env.agents:
        steps.append({agent: _bots_action(env, agent) for agent in env.agents})
        env.step(steps[-1])
    return Trial(lambda: sum(len(env.step(actions)[0]) for actions in steps), rewind)


def aec_trial(env: Any) -> Trial:
    """Likewise, in PettingZoo's usual loop."""

    def play(choose: Callable[[str], Any]) -> list[Any]:
        actions = []
        for agent in env.agent_iter():
            _, _, terminated, truncated, _ = env.last()
            action = None if terminated or truncated else choose(agent)
            env.step(action)
            actions += [] if action is None else [action]
        return actions

    def replay() -> int:
        recorded = iter(actions)
        return len(play(lambda _: next(recorded)))

    env.reset(seed=0)
    actions = play(partial(_bots_action, env))
    return Trial(replay, partial(env.reset, seed=0))


def _calls(subject: Subject) -> Iterator[Row]:
    entry, options = subject
    fresh, weights = [], np.linspace(1, 2, _SEEDS)
    yield (
        "First set_levels with a million weights, calls",
        Trial(
            lambda: fresh.pop().set_levels(weights=weights) or 1,
            lambda: fresh.append(subject.make(1, num_levels=_SEEDS)),
        ),
    )
    for count in (_FEW, _MANY):
        call = partial(evaluate, entry.env_id, "scripted", episodes=count, **options)
        yield f"evaluate of the bot on {count}, episodes", _counting(call, count)
        if entry.multi_agent:
            call = partial(tournament, entry.env_id, ["scripted", "random"], games=count, **options)
            yield f"tournament of {count}, games", _counting(call, count)
    if entry.home is None:  # another process would not know a game that this one registered
        for name, words in (
            ("playfield --help", ["--help"]),
            (
                "playfield eval of 2 episodes",
                ["eval", entry.key, "--agent", "random", "--episodes", "2"],
            ),
        ):
            command = [sys.executable, "-m", "playfield", *words]
            call = partial(subprocess.run, command, capture_output=True, check=True)
            yield f"{name}, commands", _counting(call, 1)


def _counting(call: Callable[[], object], count: int) -> Trial:
    def play() -> int:
        call()
        return count

    return Trial(play)
