"""Playfield's own trials. Actions are recorded first, so choosing them is never timed."""

import math
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any, NamedTuple

import gymnasium
import numpy as np

from ...agents.evaluate.playing import record_game
from ...agents.lookup import lineup_for
from ...agents.make_agent import make_agent
from ...core.engine.engine import Engine
from ...core.errors import import_part
from ...core.registry import Entry
from ...core.setup import Setup
from ...envs.adapters.batch import make_batch
from .peers import CARTPOLE, ENVPOOL, MAGENT, single_trial
from .trials import Trial

FRAME_SIZE = (1280, 720)
# The largest games that the rules allow, timed beside the usual ones.
LARGEST = {"survival": {"heroes": 1024, "width": 512, "height": 512}}

RECORDED = 256  # envs
ENVS_PER_BATCHED_GAME = 4  # a batch holds fewer games than a vector env, since each has many seats

_SINGLE_STEPS, _SINGLE_EPISODES = 5000, 5  # a recording has at least this many of each
_BATCH_STEPS = 64
_FRAMES = 40
_GAME_ARRAYS = ("episodes", "playing", "reports", "states")


class Subject(NamedTuple):
    """A game, with the preset, config and level to time it under."""

    entry: Entry
    options: dict[str, Any]

    @property
    def main_api(self) -> str:
        """The one that trains all of its seats."""
        return "batch" if self.entry.multi_agent else "vector"

    @property
    def is_standard(self) -> bool:
        return self.options == {"preset": self.entry.benchmark, "config": None, "level": None}

    def make(self, envs: int, api: str | None = None, **more: Any) -> Any:
        options = self.options | more
        if (api or self.main_api) == "batch":
            return make_batch(self.entry.env_id, envs, **options)
        return gymnasium.make_vec(self.entry.env_id, envs, **options)


class Recording(NamedTuple):
    """A stretch of play in a vector env or a batch, whose games are at every stage at once."""

    start: dict[str, np.ndarray]  # the engine's arrays that are the games themselves
    actions: list[np.ndarray]
    steps: int
    ticks_per_step: float | None


class Case(NamedTuple):
    game: str
    api: str
    agent: str
    envs: int
    seats: int  # that the caller plays in each
    peer: str
    trial: Trial
    recording: Recording | None = None  # of the game at its usual size


def cases(subject: Subject, envs: int, threads: int) -> Iterator[Case]:
    """Every way to step a game, under random play and under its best bot."""
    entry, options = subject
    single = gymnasium.make(entry.env_id, **options)
    setup: Setup = single.get_wrapper_attr("match").setup
    seats, games = len(setup.plan.seats), math.ceil(envs / ENVS_PER_BATCHED_GAME)
    runs = [(subject, "vector", envs, ENVPOOL)]
    if entry.multi_agent:
        runs.append((subject, "batch", games, MAGENT))
        if entry.name in LARGEST and not options["config"] and not options["level"]:
            config = LARGEST[entry.name]
            count = math.ceil(games * seats / config["heroes"])  # as many seats in all
            runs.append((Subject(entry, options | {"config": config}), "batch", count, MAGENT))
    for agent in ("random", setup.game.best_bot):
        yield Case(entry.key, "single", agent, 1, 1, CARTPOLE, single_game_trial(single, agent))
        for timed, api, count, peer in runs:
            recording = record(timed.make(recorded_size(count), api, threads=threads), agent)
            env = timed.make(count, api, threads=threads)
            size = count, getattr(env, "num_seats", 1)
            usual = recording if timed is subject else None
            yield Case(entry.key, api, agent, *size, peer, replaying(env, recording), usual)


def recorded_size(envs: int) -> int:
    """Bots are slower than the rules, so a large batch plays copies of a smaller recording."""
    return RECORDED if envs % RECORDED == 0 else envs


def single_game_trial(env: Any, name: str) -> Trial:
    """Whole episodes through `gymnasium.make`, with its wrappers."""
    agent, actions, ticks = make_agent(name, env), [], []
    env.reset(seed=0)
    while len(actions) < _SINGLE_STEPS or len(ticks) < _SINGLE_EPISODES:
        actions.append(agent(None))
        if any(env.step(actions[-1])[2:4]):
            ticks.append(env.unwrapped.describe().get("tick", 0))
            env.reset()
    trial = single_trial(env, actions)
    if _steps_are_clicks(env.unwrapped.match.setup):
        trial.ticks_per_step = sum(ticks) / len(actions)
    return trial


def _steps_are_clicks(setup: Setup) -> bool:
    """Whether a game's steps are clicks, of which some do not move its clock."""
    return len(setup.plan.seats) == 1 and setup.plan.ticks > 1


def replaying(env: Any, recording: Recording) -> Trial:
    """`env` may be a multiple of the size that was recorded, and then plays so many copies."""
    copies = env.num_envs // len(recording.actions[0])
    rows = [np.concatenate([actions] * copies) for actions in recording.actions]
    env.engine.reset(range(env.num_envs))

    def play() -> int:
        for actions in rows:
            env.step(actions)
        return recording.steps * copies

    def rewind() -> None:
        for name, saved in recording.start.items():
            getattr(env.engine, name).reshape(copies, *saved.shape)[:] = saved

    return Trial(play, rewind, recording.ticks_per_step)


def record(env: Any, agent: str) -> Recording:
    engine: Engine = env.engine

    def choose() -> np.ndarray:
        actions = engine.suggest(agent, engine.seat)
        mine = actions if engine.seat is None else actions[:, engine.seat]
        return mine.reshape(env.action_space.shape).copy()

    length = _stagger(env, choose)
    start = {name: getattr(engine, name).copy() for name in _GAME_ARRAYS}
    recording, steps = [], 0
    counting = _steps_are_clicks(engine.setup)
    ticks = -_ticks(env, np.ones(engine.count, np.bool_)) if counting else 0
    for _ in range(max(_BATCH_STEPS, math.ceil(length / engine.count))):
        if counting:
            ticks += _ticks(env, engine.ended)  # these restart now
        steps += int(engine.playing.sum()) if engine.seat is None else engine.count
        recording.append(choose())
        env.step(recording[-1])
    ticks += _ticks(env, np.ones(engine.count, np.bool_)) if counting else 0
    return Recording(start, recording, steps, ticks / steps if counting else None)


def _stagger(env: Any, choose: Callable[[], np.ndarray]) -> int:
    """Spreads the games' ages evenly over the length of a typical episode, which it returns."""
    engine: Engine = env.engine
    env.reset(seed=0)
    over, length = np.zeros(engine.count, np.bool_), 0
    while over.mean() < 0.5:
        env.step(choose())
        over |= engine.ended
        length += 1
    births = np.arange(engine.count) * length // engine.count
    for moment in range(length):
        if (born := births == moment).any():
            engine.reset(which=born)
        env.step(choose())
    return length


def _ticks(env: Any, which: np.ndarray) -> int:
    return sum(env.describe(index).get("tick", 0) for index in np.flatnonzero(which).tolist())


def sizes(setup: Setup, envs: int) -> dict[str, int]:
    engine = Engine(setup, envs)
    return {
        "state_bytes": engine.states.shape[1],
        "observation_bytes": setup.plan.layout.size * 4,
        "bytes_per_env": engine.bytes_held // envs,
    }


def frame_times(entry: Entry, setup: Setup, clock: Callable[[], float]) -> dict[str, float]:
    """Milliseconds to describe and draw the first seat's view, at moments all through a game."""
    stage = import_part("render.stage.stage").Stage(entry.render_package, audible=False)
    surface = import_part("render.stage.stage").pygame.Surface(FRAME_SIZE, 0, 32)
    replay = record_game(lineup_for(setup.game.best_bot, setup), seed=0)
    every, times = max(1, len(replay.steps) // _FRAMES), []
    for index, match in enumerate(replay.play()):
        began = clock()
        stage.show(match.describe(0))
        stage.advance(stage.remaining / 2)
        if index % every in (0, every - 1):  # as in play, a frame follows on from the last
            stage.draw(surface)
        if index % every == 0:
            times.append(1000 * (clock() - began))
        stage.advance(stage.remaining)
    times = times[1:] or times  # the first frame makes the sprites
    return {"frame_ms": fmean(times), "worst_frame_ms": max(times)}
