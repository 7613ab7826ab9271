"""The batch loops, written once and compiled for each game."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Annotated, Any

from ..compile.compiler import compile_kernel, inlined_rule, rule
from ..compile.memory import as_floats, clear, copy, local, part
from ..compile.records import Array, Record, f32, i8, i32, i64, view
from ..game import Game, Status
from ..observe.kinds import observer_of
from ..observe.rows import as_rounding
from ..streams import Stream, mix, seed_stream, weighted
from .prefetching import PrefetchQueue, enqueue, prefetch_some, prefetch_start, restart

MAX_CHOICES = 512  # of all heads together
OWN_TICKS = -1  # for `Batch.ticks`: each game takes the ticks of its own setup
TOTAL_WEIGHT = 1 << 53  # of a pool's entries. A float64 holds every whole number up to this.

# These keep a pool's draws apart from all else that is made from an episode's seed.
_ENTRY_DRAW, _SEED_DRAW = -11, -12
_NO_SIGN = (1 << 63) - 1
_HEADER = 256  # bytes that a game's `wanted` hook may read


class Task(IntEnum):
    STEP = 0  # an ended game stays as it is
    STEP_OR_RESTART = 1  # an ended game starts its next episode instead
    START = 2  # starts the games marked in `starting`, and observes only those
    OBSERVE = 3
    OBSERVE_CHOSEN = 4  # writes a row for each slot in `chosen`


class Start(IntEnum):
    """What `Task.START` does with one env."""

    NO = 0
    NEXT_SEED = 1
    GIVEN_SEED = 2  # the one in `Draw.seed`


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


class StoredSetup(Record):
    """Where a setup's rule table and blank state lie in `Batch.tables`."""

    rules: i64
    rules_size: i64
    blank: i64
    blank_size: i64
    ticks: i64


class PoolEntry(Record):
    """One level of a pool."""

    weight_so_far: i64  # of this entry and all before it
    seed: i64
    setup: i32
    has_seed: bool


class Draw(Record):
    """What an env drew from the pool as its episode started."""

    seed: i64  # what it drew with. The env's next seed follows from this one.
    index: i64  # of the entry, or of the seed among those of `num_levels`
    setup: i32
    has_seed: bool  # whether the game has another seed than this, from the pool or from a copy


class Batch(Record):
    """All that the kernels work on, in one block, so that a call has few arguments.

    A slot is one seat of one env: `env * seats + seat`.
    """

    seats: i64
    first_watched: i64  # observations and masks are written for these seats only
    watched: i64  # ... and the episode ends when none of them is playing
    mask_size: i64
    report_size: i64
    state_size: i64  # room for the largest state of any setup
    ticks: i64
    bot_seed: i64
    first_seed: i64  # with a `seed_count`, every game has one of the seeds from here
    seed_count: i64
    choices: Array[i32]
    setups: Array[StoredSetup]  # without `entries`, every new game has the first
    tables: Array[i8]
    entries: Array[PoolEntry]
    # By env:
    starting: Array[i8]
    draws: Array[Draw]
    # These four are the games themselves. They stand together so that one copy saves them.
    episodes: Array[Episode]
    playing: Array[bool]  # by slot
    reports: Array[f32]  # by slot; written as a seat ends
    states: Array[i8]
    # By slot:
    drivers: Array[i8]
    actions: Array[i64]
    rewards: Array[f32]
    illegal: Array[bool]
    terminated: Array[bool]  # in this very step, as is `truncated`
    truncated: Array[bool]
    chosen: Array[i64]  # a list of slots


class _Mask(Record):
    legal: Annotated[Array[i8], MAX_CHOICES]


@rule
def following_seed(seed: int) -> int:
    return mix(mix(seed, 1), 1)


@rule
def state_bytes(batch: Batch, env: int) -> Array[int]:
    return part(batch.states, env * batch.state_size, batch.state_size)


@rule
def rules_bytes(batch: Batch, env: int) -> Array[int]:
    setup = batch.setups[batch.draws[env].setup]
    return part(batch.tables, setup.rules, setup.rules_size)


@rule
def seats_at(batch: Batch, task: int, index: int) -> tuple[int, int, int]:
    """For item `index` of a task: its env, the first seat to observe, and how many to observe."""
    if task == Task.OBSERVE_CHOSEN:
        return batch.chosen[index] // batch.seats, batch.chosen[index] % batch.seats, 1
    return index, batch.first_watched, batch.watched


@rule
def _is_next(batch: Batch, env: int, last: int) -> bool:
    return env < last and not batch.episodes[env].ended


def _stepper(game: Game, hints: bool) -> Callable[..., None]:
    """The game's step, which also loads the next game. `rows` are those that it will observe in."""
    state_kind, step = game.state, game.step

    @inlined_rule
    def plain(batch: Batch, env: int, last: int, queue: Any, rows: Any, arguments: Any) -> None:
        if _is_next(batch, env + 1, last):
            prefetch_start(state_bytes(batch, env + 1))
        step(*arguments)

    if game.prefetcher is None:
        return plain
    wanted, prefetching_step = game.prefetcher.wanted, game.prefetcher.step

    @inlined_rule
    def queued(batch: Batch, env: int, last: int, queue: Any, rows: Any, arguments: Any) -> None:
        restart(queue, rows)
        if _is_next(batch, env + 2, last):
            enqueue(queue, part(state_bytes(batch, env + 2), 0, min(_HEADER, batch.state_size)))
        if _is_next(batch, env + 1, last):
            wanted(view(state_kind, state_bytes(batch, env + 1)), queue, hints and len(rows) > 0)
            if batch.draws[env + 1].setup != batch.draws[env].setup:
                enqueue(queue, rules_bytes(batch, env + 1))
        prefetch_some(queue)
        prefetching_step(*arguments, queue)  # pyright: ignore[reportCallIssue]
        prefetch_some(queue)

    return queued


@rule
def _entry_at(entries: Array[PoolEntry], point: int) -> int:
    """The first entry whose `weight_so_far` is above `point`."""
    low, high = 0, len(entries) - 1
    while low < high:
        middle = (low + high) >> 1
        if entries[middle].weight_so_far > point:
            high = middle
        else:
            low = middle + 1
    return low


@rule
def _draw_level(batch: Batch, draw: Draw) -> int:
    """Chooses a setup with `draw.seed`. Returns the seed of the game."""
    seed = draw.seed
    draw.index, draw.setup, draw.has_seed = 0, 0, False
    if batch.seed_count:
        draw.index = (mix(mix(draw.seed, _SEED_DRAW), 0) & _NO_SIGN) % batch.seed_count
        seed, draw.has_seed = batch.first_seed + draw.index, True
    if len(batch.entries):
        point = mix(mix(draw.seed, _ENTRY_DRAW), 0) & (TOTAL_WEIGHT - 1)
        draw.index = _entry_at(batch.entries, point)
        entry = batch.entries[draw.index]
        draw.setup = entry.setup
        if entry.has_seed:
            seed, draw.has_seed = entry.seed, True
    return seed


@rule
def _begin_episode(batch: Batch, env: int, seed_is_given: bool) -> None:
    """Chooses an env's seed and level, and leaves its state ready for the game's `start`."""
    episode, draw = batch.episodes[env], batch.draws[env]
    if not seed_is_given:
        draw.seed = following_seed(draw.seed if draw.has_seed else episode.seed)
    episode.seed, episode.steps, episode.ended = _draw_level(batch, draw), 0, False
    setup, state = batch.setups[draw.setup], state_bytes(batch, env)
    copy(state, part(batch.tables, setup.blank, setup.blank_size))
    clear(part(state, setup.blank_size, len(state) - setup.blank_size))
    size = batch.seats * batch.report_size
    clear(part(batch.reports, env * size, size))
    for seat in range(batch.seats):
        batch.playing[env * batch.seats + seat] = True


@rule
def _clear_outcomes(batch: Batch, first: int, last: int) -> None:
    start, slots = first * batch.seats, (last - first) * batch.seats
    clear(part(batch.rewards, start, slots))
    clear(part(batch.illegal, start, slots))
    clear(part(batch.terminated, start, slots))
    clear(part(batch.truncated, start, slots))


@cache
def advance_kernel(game: Game, int8: bool, hints: bool) -> Callable[..., int]:
    """Steps, starts or observes the items from `first` up to `last`. Returns the seats that ended.

    It counts only watched seats. It writes each observation while the state is still in the
    processor's cache. With empty `observations` it writes only masks, and with empty `masks` it
    writes neither. It is compiled for one kind of vector, so that a first use compiles no other.
    """
    state_kind, rules_kind = game.state, game.rules
    start, step, status, report = game.start, _stepper(game, hints), game.status, game.report
    observe, mask = (game if hints else observer_of(game)).observe, game.mask
    as_values = as_rounding if int8 else as_floats

    def advance(
        batch: Batch,
        task: int,
        first: int,
        last: int,
        observations: Array[i8],
        masks: Array[i8],
    ) -> int:
        seats, heads = batch.seats, len(batch.choices)
        endings, queue, mask_size = 0, local(PrefetchQueue), batch.mask_size
        row_size = len(observations) * mask_size // max(1, len(masks))  # both have as many rows
        if task <= Task.STEP_OR_RESTART:
            _clear_outcomes(batch, first, last)
        for index in range(first, last):
            env, first_seen, seen = seats_at(batch, task, index)
            if task == Task.START and batch.starting[env] == Start.NO:
                continue
            episode, base = batch.episodes[env], env * seats
            starts = task == Task.START or (task == Task.STEP_OR_RESTART and episode.ended)
            if starts:
                given = task == Task.START and batch.starting[env] == Start.GIVEN_SEED
                _begin_episode(batch, env, given)
            state = view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
            rows = part(observations, index * seen * row_size, seen * row_size)

            if starts:
                start(state, rules, episode.seed)
            elif task <= Task.STEP_OR_RESTART and not episode.ended:
                actions = part(batch.actions, base * heads, seats * heads)
                rewards = part(batch.rewards, base, seats)
                ticks = batch.ticks
                if ticks == OWN_TICKS:
                    ticks = batch.setups[batch.draws[env].setup].ticks
                illegal = part(batch.illegal, base, seats)
                arguments = state, rules, actions, ticks, rewards, illegal
                step(batch, env, last, queue, rows, arguments)
                episode.steps += 1
                episode.ended = True
                for seat in range(seats):
                    slot = base + seat
                    if not batch.playing[slot]:
                        continue
                    now = status(state, rules, seat)
                    watched = 0 <= seat - first_seen < seen
                    if now != Status.PLAYING:
                        batch.playing[slot] = False
                        batch.terminated[slot] = now == Status.TERMINATED
                        batch.truncated[slot] = now == Status.TRUNCATED
                        size = batch.report_size
                        report(state, rules, seat, part(batch.reports, slot * size, size))
                        endings += watched
                    elif watched:
                        episode.ended = False

            for offset in range(seen if len(masks) else 0):
                seat, row = first_seen + offset, index * seen + offset
                if row_size:
                    observe(state, rules, seat, as_values(part(rows, offset * row_size, row_size)))
                mask(state, rules, seat, part(masks, row * mask_size, mask_size))
                prefetch_some(queue)
            prefetch_some(queue)
        return endings

    return compile_kernel(advance, game.title)


@cache
def decide_kernel(game: Game) -> Callable[[Any, Any, Any, int, int], None]:
    """(batch, drivers, actions, first env, last env + 1): chooses for the driven seats."""
    state_kind, rules_kind, mask, bot = game.state, game.rules, game.mask, game.bot

    def decide(
        batch: Batch, drivers: Array[i8], actions: Array[i64], first: int, last: int
    ) -> None:
        heads = len(batch.choices)
        stream, legal = local(Stream), local(_Mask).legal
        for env in range(first, last):
            episode, state = batch.episodes[env], view(state_kind, state_bytes(batch, env))
            rules = view(rules_kind, rules_bytes(batch, env))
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
def idle_kernel(game: Game) -> Callable[[Any, Any], None]:
    """(batch, out): clears the flag of each slot whose actions do nothing any more."""
    state_kind, is_idle = game.state, game.is_idle
    assert is_idle is not None

    def clear_idle(batch: Batch, out: Array[bool]) -> None:
        for env in range(len(batch.episodes)):
            state = view(state_kind, state_bytes(batch, env))
            for seat in range(batch.seats):
                out[env * batch.seats + seat] &= not is_idle(state, seat)

    return compile_kernel(clear_idle, f"the idle seats of {game.title}")


@cache
def overview_kernel(game: Game) -> Callable[[Any, Any], None]:
    """(batch, out): writes a row for each game."""
    state_kind, rules_kind, overview = game.state, game.rules, game.overview
    assert overview is not None

    def write_overviews(batch: Batch, out: Array[f32]) -> None:
        size = len(out) // len(batch.episodes)
        for env in range(len(batch.episodes)):
            state = view(state_kind, state_bytes(batch, env))
            overview(state, view(rules_kind, rules_bytes(batch, env)), part(out, env * size, size))

    return compile_kernel(write_overviews, f"the state() of {game.title}")
