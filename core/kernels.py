"""The batch loops, written once and compiled for each game."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Annotated, Any

from .compiler import compile_kernel, rule
from .game import Game, Status
from .memory import clear, copy, local, part
from .records import Array, Record, f32, i8, i32, i64, view
from .streams import Stream, mix, seed_stream, weighted

MAX_CHOICES = 512  # of all heads together


class Task(IntEnum):
    STEP = 0  # an ended game stays as it is
    STEP_OR_RESTART = 1  # an ended game starts its next episode instead
    START = 2  # deals the games marked in `starting`, and observes only those
    OBSERVE = 3


class Driver(IntEnum):
    """Who chooses a seat's actions. The bot's styles count up from `BOT`."""

    CALLER = 0
    RANDOM = 1
    BOT = 2


class Episode(Record):
    """What the engine keeps beside each game's own state."""

    seed: i64
    steps: i64
    ended: bool


class Batch(Record):
    """All that the kernels work on, in one block, so that a call has few arguments."""

    seats: i64
    first_watched: i64  # observations and masks are written for these seats only
    watched: i64  # ... and the episode ends when none of them is playing
    observation_size: i64
    mask_size: i64
    report_size: i64
    ticks: i64
    bot_seed: i64
    choices: Array[i32]
    rules: Array[i8]
    blank: Array[i8]
    starting: Array[bool]  # by env
    # These four are the games themselves. They stand together so that one copy saves them.
    episodes: Array[Episode]
    playing: Array[bool]  # by env, then seat
    reports: Array[f32]  # by env, then seat; written as a seat ends
    states: Array[i8]
    # By env, then seat:
    drivers: Array[i8]
    actions: Array[i64]
    rewards: Array[f32]
    illegal: Array[bool]
    terminated: Array[bool]  # in this very step, as is `truncated`
    truncated: Array[bool]


class _Mask(Record):
    legal: Annotated[Array[i8], MAX_CHOICES]


@rule
def following_seed(seed: int) -> int:
    return mix(mix(seed, 1), 1)


@rule
def _state_bytes(batch: Batch, env: int) -> Array[int]:
    return part(batch.states, env * len(batch.blank), len(batch.blank))


@rule
def _clear_outcomes(batch: Batch, env: int) -> None:
    for slot in range(env * batch.seats, (env + 1) * batch.seats):
        batch.rewards[slot] = 0.0
        batch.illegal[slot] = False
        batch.terminated[slot] = False
        batch.truncated[slot] = False


@cache
def advance_kernel(game: Game) -> Callable[[Any, int, int, int, Any, Any], int]:
    """(batch, task, first env, last env + 1, observations, masks) -> watched seats that ended."""
    state_kind, rules_kind = game.state, game.rules
    start, step, status, report = game.start, game.step, game.status, game.report
    observe, mask = game.observe, game.mask

    def advance(
        batch: Batch, task: int, first: int, last: int, observations: Array[f32], masks: Array[i8]
    ) -> int:
        rules = view(rules_kind, batch.rules)
        seats, heads = batch.seats, len(batch.choices)
        endings = 0
        for env in range(first, last):
            if task == Task.START and not batch.starting[env]:
                continue
            episode, base = batch.episodes[env], env * seats
            state = view(state_kind, _state_bytes(batch, env))
            if task <= Task.STEP_OR_RESTART:
                _clear_outcomes(batch, env)

            if task == Task.START or (task == Task.STEP_OR_RESTART and episode.ended):
                if task != Task.START:
                    episode.seed = following_seed(episode.seed)
                episode.steps, episode.ended = 0, False
                copy(_state_bytes(batch, env), batch.blank)
                start(state, rules, episode.seed)
                clear(part(batch.reports, base * batch.report_size, seats * batch.report_size))
                for seat in range(seats):
                    batch.playing[base + seat] = True
            elif task != Task.OBSERVE and not episode.ended:
                actions = part(batch.actions, base * heads, seats * heads)
                rewards, illegal = (
                    part(batch.rewards, base, seats),
                    part(batch.illegal, base, seats),
                )
                step(state, rules, actions, batch.ticks, rewards, illegal)
                episode.steps += 1
                episode.ended = True
                for seat in range(seats):
                    slot = base + seat
                    if not batch.playing[slot]:
                        continue
                    now = status(state, rules, seat)
                    watched = 0 <= seat - batch.first_watched < batch.watched
                    if now != Status.PLAYING:
                        batch.playing[slot] = False
                        batch.terminated[slot] = now == Status.TERMINATED
                        batch.truncated[slot] = now == Status.TRUNCATED
                        size = batch.report_size
                        report(state, rules, seat, part(batch.reports, slot * size, size))
                        endings += watched
                    elif watched:
                        episode.ended = False

            if len(observations):
                for index in range(batch.watched):
                    seat, row = batch.first_watched + index, env * batch.watched + index
                    size, width = batch.observation_size, batch.mask_size
                    observe(state, rules, seat, part(observations, row * size, size))
                    mask(state, rules, seat, part(masks, row * width, width))
        return endings

    return compile_kernel(advance, game.title)


@cache
def decide_kernel(game: Game) -> Callable[[Any, Any, Any, int, int], None]:
    """(batch, drivers, actions, first env, last env + 1): chooses for the driven seats."""
    state_kind, rules_kind, mask, bot = game.state, game.rules, game.mask, game.bot

    def decide(
        batch: Batch, drivers: Array[i8], actions: Array[i64], first: int, last: int
    ) -> None:
        rules = view(rules_kind, batch.rules)
        heads = len(batch.choices)
        stream, legal = local(Stream), local(_Mask).legal
        for env in range(first, last):
            episode, state = batch.episodes[env], view(state_kind, _state_bytes(batch, env))
            moment = mix(mix(episode.seed, batch.bot_seed), episode.steps)
            for seat in range(batch.seats):
                slot = env * batch.seats + seat
                if drivers[slot] == Driver.CALLER:
                    continue
                action = part(actions, slot * heads, heads)
                clear(action)
                if not batch.playing[slot]:
                    continue
                seed_stream(stream, moment, seat)
                if drivers[slot] >= Driver.BOT:
                    bot(state, rules, seat, drivers[slot] - Driver.BOT, stream, action)
                    continue
                mask(state, rules, seat, part(legal, 0, batch.mask_size))
                done = 0
                for head in range(heads):
                    action[head] = weighted(stream, part(legal, done, batch.choices[head]))
                    done += batch.choices[head]

    return compile_kernel(decide, f"the bots of {game.title}")


@cache
def overview_kernel(game: Game) -> Callable[[Any, Any], None]:
    """(batch, out): writes a row for each game."""
    state_kind, rules_kind, overview = game.state, game.rules, game.overview
    assert overview is not None

    def survey(batch: Batch, out: Array[f32]) -> None:
        rules, size = view(rules_kind, batch.rules), len(out) // len(batch.episodes)
        for env in range(len(batch.episodes)):
            overview(view(state_kind, _state_bytes(batch, env)), rules, part(out, env * size, size))

    return compile_kernel(survey, f"the state() of {game.title}")
