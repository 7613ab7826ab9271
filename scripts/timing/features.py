"""What each kind of observation, a level pool, the bot and a rollout cost, under scripted play."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...agents.lookup import PRETRAINED, agent_names
from ...core.engine.kernels import Task, decide_kernel
from ...core.engine.level_pools import Scenario
from ...core.engine.passes import NOTHING
from ...core.registry import EXPERT
from ...core.setup import Setup
from .games import Case, Recording, Subject, record, recorded_size, replaying
from .peers import PGX, PROCGEN
from .trials import Trial

COMPACT = {"dtype": "int8", "copy": False}
EXPERT_TASK = {"preset": EXPERT, "hints": False}

_POOL_SIZE = 200
_ROLLOUT_STEPS = 16
# Raising a game's limit gives each scenario a rule table of its own, and leaves the play the same.
_LIMITS = ("time_limit", "step_limit", "steps_per_room")


class Feature(NamedTuple):
    game: str
    api: str
    name: str
    trial: Trial
    beside: str  # what `reference` is
    reference: Trial | None


def features_of(
    subject: Subject, cases: Sequence[Case], threads: int, peers: dict[str, Trial]
) -> Iterator[Feature]:
    """The rows for one game. They play the recordings of its `cases` again."""
    for case in cases:
        if case.recording is not None and case.agent != "random":
            for row in _rows(subject, case, case.recording, threads, peers):
                yield Feature(case.game, case.api, *row)


def _rows(
    subject: Subject, case: Case, recording: Recording, threads: int, peers: dict[str, Trial]
) -> Iterator[tuple[str, Trial, str, Trial | None]]:
    def trial(**arguments: Any) -> Trial:
        return replaying(subject.make(case.envs, case.api, threads=threads, **arguments), recording)

    small = subject.make(len(recording.actions[0]), case.api, threads=1)
    setup, is_main = small.engine.setup, case.api == subject.main_api
    if is_main:
        yield "default", case.trial, PGX, peers.get(PGX)
        yield "int8, no copy", trial(**COMPACT), "default", case.trial
        if setup.game.unassisted:
            yield "no hints", trial(hints=False), "default", case.trial
        if subject.entry.expert_id and subject.is_standard:
            yield from _expert_rows(subject, case, threads)
        yield "dict", trial(observation="dict"), "default", case.trial
    if setup.game.pixels:
        yield "pixels", trial(observation="pixels"), PROCGEN, peers.get(PROCGEN)
    if is_main:
        yield f"{_POOL_SIZE} scenarios", trial(levels=_pool(setup)), "default", case.trial
        yield "bot's moves", bot_trial(small, recording, case.agent), "default", case.trial
        rollout, bare = _rollout_trials(small, recording)
        yield "rollout", rollout, "rules and bot alone", bare
        if subject.is_standard and PRETRAINED in agent_names(setup.game):
            by_network, _ = _rollout_trials(small, recording, PRETRAINED)
            yield f"rollout, {PRETRAINED}", by_network, "rollout", rollout


def _expert_rows(
    subject: Subject, case: Case, threads: int
) -> Iterator[tuple[str, Trial, str, Trial]]:
    """Its rules differ, so it needs a recording of its own."""
    expert = Subject(subject.entry, EXPERT_TASK | {"threads": threads})
    recording = record(expert.make(recorded_size(case.envs)), case.agent)
    for name, more in (("expert task", {}), ("expert task, int8, no copy", COMPACT)):
        yield name, replaying(expert.make(case.envs, **more), recording), "default", case.trial


def _pool(setup: Setup) -> list[Scenario]:
    for key in _LIMITS:
        if limit := getattr(setup.config, key, None):
            return [Scenario(config={key: limit + index}) for index in range(_POOL_SIZE)]
    return [Scenario(seed=seed) for seed in range(_POOL_SIZE)]


def bot_trial(env: Any, recording: Recording, bot: str) -> Trial:
    """The bot's choice for every living seat, in games at every stage."""
    engine = env.engine

    def play() -> int:
        engine.suggest(bot)
        return int(np.count_nonzero(engine.playing))

    return Trial(play, replaying(env, recording).rewind)


def _rollout_trials(
    env: Any, recording: Recording, agent: str | None = None
) -> tuple[Trial, Trial]:
    """`rollout`, and a bare loop over the two kernels that plays the same steps."""
    engine, rewind = env.engine, replaying(env, recording).rewind
    game, before = engine.setup.game, int(recording.start["episodes"]["steps"].sum())
    decide, advance = decide_kernel(game), engine.advance
    drivers = np.full_like(engine.drivers, engine.driver_of(game.best_bot))

    def roll_out() -> int:
        env.rollout(agent, steps=_ROLLOUT_STEPS)
        return int(engine.episodes["steps"].sum()) - before

    def call_kernels() -> int:
        for _ in range(_ROLLOUT_STEPS):
            decide(engine.memory, drivers, engine.actions, 0, engine.count)
            advance(engine.memory, Task.STEP, 0, engine.count, NOTHING, NOTHING)
        return int(engine.episodes["steps"].sum()) - before

    return Trial(roll_out, rewind), Trial(call_kernels, rewind)
