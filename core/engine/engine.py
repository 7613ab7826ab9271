"""The engine: many games, stepped by one kernel call."""

import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..arguments import SEED_LIMIT, check_seed, whole_number
from ..compile.records import as_numpy, bytes_of, view
from ..errors import InputError, check_choice
from ..observe.kinds import DEFAULT_KIND, ObservationKind
from ..observe.writers import Writer, writer_for
from ..setup import Setup
from ..streams import signed
from .buffers import array_source
from .kernels import (
    MAX_CHOICES,
    Batch,
    Driver,
    Start,
    Task,
    decide_kernel,
    idle_kernel,
    overview_kernel,
)
from .level_pools import LevelPool
from .passes import NOTHING, Pass, advance_for, block_size, joined
from .storage import BY_SLOT, check_same_spaces, states_of, store_setups
from .threads import Spreader, spread

__all__ = ["MAX_TICKS", "SEED_LIMIT", "Engine", "check_seed", "whole_number"]

MAX_TICKS = 1024  # in one step

ObservationsAndMasks = tuple[np.ndarray, np.ndarray]

# An enum member is slow to look up.
_STEP, _OBSERVE, _OBSERVE_CHOSEN = int(Task.STEP), int(Task.OBSERVE), int(Task.OBSERVE_CHOSEN)
_GIVEN_SEED = int(Start.GIVEN_SEED)
_SIGNED, _UNSIGNED = np.dtype(np.int64), np.dtype(np.uint64)


class Engine:
    """Holds the states and moves them on. Every adapter is a thin layer over one of these.

    The arrays `actions`, `drivers`, `rewards`, `illegal`, `playing`, `terminated`, `truncated`
    and `reports` are shaped (env, seat, ...). They are views that the next call overwrites, and
    that `set_pool` may replace.

    Args:
        setup: What every env plays, or a pool from which each draws as an episode starts.
        count: How many games run side by side.
        threads: How many threads share them.
        seat: If given, only that seat is observed, its axis is left out of observations and masks,
            and an episode ends when that seat does.
        kind: What `reset`, `step` and `observe` give: always an array, never a dict.
        reuse: With 0, `reset` and `step` return new arrays. Otherwise they take turns with so many.
    """

    def __init__(
        self,
        setup: Setup | LevelPool,
        count: int = 1,
        threads: int = 1,
        seat: int | None = None,
        kind: ObservationKind = DEFAULT_KIND,
        reuse: int = 0,
    ) -> None:
        self.pool = setup if isinstance(setup, LevelPool) else LevelPool((setup,))
        self.setup = self.pool.setup  # the env's own. `setup_of` gives what a game is playing.
        self.count = whole_number("num_envs", count, 1, 1 << 24)
        self.threads = min(self.count, whole_number("threads", threads, 1, 1024))
        self.seat, self.kind, self._reuse = seat, kind, reuse
        self.started = self.driven = False
        self._spread_steps = Spreader()
        plan = self.setup.plan
        if sum(plan.choices) > MAX_CHOICES:
            raise InputError(f"An action may have at most {MAX_CHOICES} choices in all.")
        self.reported = ("score", *self.setup.game.milestones)
        self._choices = np.array(plan.choices, np.uint64)
        self._fewest_choices = min(plan.choices)
        self._limits: dict[tuple[int, ...], np.ndarray] = {}  # `_choices`, by the actions' shape
        self._shape_of = {kind: kind.shape(self.setup)}  # has each kind that has been asked for
        self._check_pool(self.pool)
        rows = (self.count, len(plan.seats)) if seat is None else (self.count,)
        self.shapes = (*rows, *self._shape_of[kind]), (*rows, sum(plan.choices))
        self._new_observations = array_source(self.shapes[0], kind.array_dtype, reuse)
        self._new_masks = array_source(self.shapes[1], np.int8, reuse)
        self._store(self.pool.setups, None)

    def _store(self, setups: tuple[Setup, ...], old: Batch | None) -> None:
        """Writes `setups` and the pool into the kernels' memory, and makes the views of it."""
        pool, count = self.pool, self.count
        self.setups = setups  # the pool's, then those of games from earlier pools
        self.batch = batch = store_setups(setups, count, self.seat, len(pool.entries), old)
        batch.first_seed, batch.seed_count = signed(pool.first_seed), pool.seed_count
        self._store_entries()
        self.memory = bytes_of(batch)
        self.episodes, self.draws = as_numpy(batch.episodes), as_numpy(batch.draws)
        self.ended = self.episodes["ended"]
        self.states = states_of(batch)
        self.actions = as_numpy(batch.actions).reshape(count, batch.seats, -1)
        self.reports = as_numpy(batch.reports).reshape(count, batch.seats, -1)
        self.drivers, self.rewards, self.illegal, self.playing, self.terminated, self.truncated = (
            as_numpy(getattr(batch, name)).reshape(count, -1) for name in BY_SLOT
        )
        self._starting, self._chosen = as_numpy(batch.starting), as_numpy(batch.chosen)
        self._draw_seeds = self.draws["seed"].view(np.uint64)
        self._slots = np.arange(len(self._chosen)).reshape(count, -1)
        self._passes: dict[tuple[ObservationKind, bool], Pass] = {}
        self._writers: dict[ObservationKind, Writer | None] = {}
        self.advance = self._pass_for(self.kind)
        self._driven_advance: Pass | None = None

    def _store_entries(self) -> None:
        """As bytes, because NumPy would copy records field by field."""
        as_numpy(self.batch.entries).view(np.uint8)[:] = self.pool.entries.view(np.uint8)

    def _pass_for(self, kind: ObservationKind, driven: bool = False) -> Pass:
        """What steps or observes in `kind`. If `driven`, the built-in agents choose first."""
        if (kind, driven) not in self._passes:
            self.shape_of(kind)
            if kind not in self._writers:
                self._writers[kind] = writer_for(kind, self.setups)
            decide = self._decider(self.drivers, self.actions) if driven else None
            block = block_size(self.batch.state_size)
            advance = advance_for(self.setup, kind)
            self._passes[kind, driven] = joined(advance, decide, self._writers[kind], block)
        return self._passes[kind, driven]

    def shape_of(self, kind: ObservationKind) -> tuple[int, ...]:
        """Of one observation. Every level must give the same."""
        if (shape := self._shape_of.get(kind)) is None:
            for setup in self.setups[1:]:
                check_same_spaces(self.setup, setup, f"With {kind}, a level", [kind])
            shape = self._shape_of[kind] = kind.shape(self.setup)
        return shape

    def _step_pass(self) -> Pass:
        self.require_started()
        if not self.driven:
            return self.advance
        self._driven_advance = self._driven_advance or self._pass_for(self.kind, True)
        return self._driven_advance

    def _check_pool(self, pool: LevelPool) -> None:
        kinds = list(dict.fromkeys([*self._shape_of, DEFAULT_KIND]))
        if pool.setup is not self.setup:
            check_same_spaces(self.setup, pool.setup, pool.name_of(0), kinds)
        for index, setup in enumerate(pool.setups[1:], 1):
            check_same_spaces(pool.setup, setup, pool.name_of(index), kinds, self.seat is None)

    def set_pool(self, pool: LevelPool) -> None:
        """Each env draws from `pool` from its next episode on. Games in progress go on."""
        mine = self.pool
        if pool.setups is mine.setups and len(pool.entries) == len(mine.entries):
            self.pool = pool  # only the weights are new
            self._store_entries()
            return
        self._check_pool(pool)
        self.pool, self.setup = pool, pool.setup
        self._keep(self._playing_setups() if self.started else [pool.setup] * self.count)

    def assign(self, envs: Any, setup: Setup) -> None:
        """Says that the states about to be copied into `envs` (one or several) are of `setup`."""
        if setup in self.setups:
            self.draws["setup"][envs] = self.setups.index(setup)
            return
        check_same_spaces(self.setup, setup, "This snapshot", [*self._shape_of, DEFAULT_KIND])
        playing = self._playing_setups()
        for env in np.atleast_1d(envs).tolist():
            playing[env] = setup
        self._keep(playing)

    def _playing_setups(self) -> list[Setup]:
        return [self.setups[index] for index in self.draws["setup"].tolist()]

    def _keep(self, playing: list[Setup]) -> None:
        """Stores the pool's setups, and beside them the one that each env is playing."""
        setups = tuple(dict.fromkeys([*self.pool.setups, *playing]))
        self._store(setups, self.batch)
        places = {setup: index for index, setup in enumerate(setups)}
        self.draws["setup"] = [places[setup] for setup in playing]

    def setup_of(self, env: int) -> Setup:
        """What this env's game is playing."""
        return self.setups[self.batch.draws[env].setup]

    @property
    def bytes_held(self) -> int:
        """All its memory, with one step's returned arrays."""
        return self.memory.nbytes + sum(array.nbytes for array in self.new_arrays())

    def state(self, env: int = 0) -> Any:
        """One game's state record: a live view, not a copy."""
        return view(self.setup.game.state, self.states[env])

    def driver_of(self, name: str) -> int:
        """The code in `drivers` for `random` or for one of the bot's styles."""
        names = ("random", *self.setup.game.styles)
        return Driver.RANDOM + names.index(check_choice("agent", name, names))

    def drive(self, drivers: Any) -> None:
        """Says, by env and seat, whose actions `step` chooses inside the kernel."""
        self.drivers[:] = drivers
        self.driven = bool(self.drivers.any())

    def reset(
        self,
        seeds: Sequence[int | None] | None = None,
        which: np.ndarray | None = None,
        into: ObservationsAndMasks | None = None,
    ) -> ObservationsAndMasks:
        """Starts new games, and observes every game.

        Args:
            seeds: One for each env. An env with no seed takes the one that follows from its last.
            which: Bools, shaped (env,), that mark the games to start. The default is all.
            into: Arrays to write into. Only the rows of the started games are then written.
        """
        given = [None if seed is None else check_seed(seed) for seed in seeds or ()]
        if not self.started:
            if which is not None and not which.all():
                raise RuntimeError("Reset every env before resetting only some.")
            given = [secrets.randbits(64) if s is None else s for s in given or [None] * self.count]
        self._starting[:] = True if which is None else which  # True is `Start.NEXT_SEED`
        starting, drawn_with = self._starting.data, self._draw_seeds
        for env, seed in enumerate(given):
            if seed is not None and starting[env]:
                starting[env], drawn_with[env] = _GIVEN_SEED, seed
        self.started = True
        observed = into or (self.new_arrays() if which is None else self.observe())
        self._run(self.advance, Task.START, self.count, *observed)
        return observed

    def checked(self, actions: Any, shape: tuple[int, ...]) -> np.ndarray:
        """`actions` as an array of `shape` plus an axis of heads, if all are in the space."""
        given, heads = np.asarray(actions), len(self._choices)
        if given.dtype.kind not in "iu":
            raise InputError(f"An action must be made of whole numbers, not {actions!r:.60}.")
        if given.shape != (*shape, heads) and (heads > 1 or given.shape != shape):
            wanted = (*shape, heads) if heads > 1 else shape
            raise InputError(f"Actions must have the shape {wanted}, not {given.shape}.")
        given = given.reshape(*shape, heads)
        # A negative one becomes huge.
        unsigned = given.view(_UNSIGNED) if given.dtype == _SIGNED else given.astype(_UNSIGNED)
        # `argmax` is several times quicker than `max` or `any` on so few.
        if not given.size or unsigned.item(unsigned.argmax()) < self._fewest_choices:
            return given
        if given.shape not in self._limits:  # NumPy is slow to broadcast along a short last axis
            self._limits[given.shape] = np.broadcast_to(self._choices, given.shape).copy()
        if (outside := unsigned >= self._limits[given.shape]).any():
            place = tuple(np.argwhere(outside)[0].tolist())
            index = list(place if heads > 1 else place[:-1])
            raise InputError(
                f"Action {given[place]}{f' at {index}' if index else ''} is outside the action "
                f"space, which runs from 0 to {self._choices[place[-1]] - 1}."
            )
        return given

    def choose(self) -> None:
        """Fills in `actions` for the seats that are not the caller's."""
        self.require_started()
        if self.driven:
            self._decide(self.drivers, self.actions)

    def step(self, task: Task = Task.STEP) -> tuple[np.ndarray, np.ndarray, int]:
        """Carries out `actions`. Returns observations, masks, and how many watched seats ended."""
        observations, masks = self._new_observations(), self._new_masks()
        endings = self._run(self._step_pass(), task, self.count, observations, masks)
        return observations, masks, endings

    def step_unseen(self) -> int:
        """As `step`, without the cost of observing."""
        return self._run(self._step_pass(), _STEP, self.count, NOTHING, NOTHING)

    def stepper(self, first: int, last: int) -> Callable[[], int]:
        """A `step_unseen` for only the envs from `first` up to `last`, on the calling thread."""
        return partial(self._step_pass(), self.memory, _STEP, first, last, NOTHING, NOTHING)

    def observe(self) -> ObservationsAndMasks:
        """What the watched seats see now, in new arrays."""
        self.require_started()
        observations = np.empty(self.shapes[0], self.kind.array_dtype)
        masks = np.empty(self.shapes[1], np.int8)
        self._run(self.advance, Task.OBSERVE, self.count, observations, masks)
        return observations, masks

    def observe_rows(
        self, envs: Any, seats: Any, kind: ObservationKind | None = None
    ) -> ObservationsAndMasks:
        """What chosen seats of chosen envs see now, watched or not.

        Args:
            envs: Indexes of envs, as NumPy takes them: an array of ints, an int or a slice.
            seats: Indexes of seats, likewise. No seat of an env may be chosen twice.
            kind: The default is the engine's own.

        Returns:
            Observations and masks, whose leading axes are those of `playing[envs, seats]`.
        """
        self.require_started()
        kind, slots = kind or self.kind, self._slots[envs, seats]
        self._chosen[: slots.size] = slots.ravel()
        observations = np.empty((*slots.shape, *self.shape_of(kind)), kind.array_dtype)
        masks = np.empty((*slots.shape, self.shapes[1][-1]), np.int8)
        self.observe_chosen(slots.size, kind, observations, masks)
        return observations, masks

    def observe_chosen(
        self, count: int, kind: ObservationKind, observations: np.ndarray, masks: np.ndarray
    ) -> None:
        """Fills the first rows of the arrays, for the first `count` slots in `batch.chosen`."""
        self._run(self._pass_for(kind), _OBSERVE_CHOSEN, count, observations, masks)

    def masks(self) -> np.ndarray:
        """The second array of `observe`, without the cost of the first."""
        self.require_started()
        masks = np.empty(self.shapes[1], np.int8)
        self._run(self.advance, _OBSERVE, self.count, NOTHING, masks)
        return masks

    def observe_seats(
        self, first: int, count: int, kind: ObservationKind | None = None
    ) -> ObservationsAndMasks:
        """What `count` seats from `first` see, watched or not, shaped (env, seat, ...)."""
        return self.observe_rows(slice(None), slice(first, first + count), kind)

    def overview(self) -> np.ndarray:
        """A row for each game, with all of it: what some seats cannot see too."""
        self.require_started()
        layouts = [self.setups[it].plan.overview for it in set(self.draws["setup"].tolist())]
        sizes = {layout.size for layout in layouts if layout is not None}
        if not sizes:
            raise NotImplementedError(f"{self.setup.game.title} has no state().")
        if len(sizes) > 1:
            raise InputError("These games differ in the size of state(). Reset them all first.")
        rows = np.empty((self.count, *sizes), np.float32)
        overview_kernel(self.setup.game)(self.memory, rows)
        return rows

    def moving(self) -> np.ndarray:
        """By env and seat: those that are playing, and whose actions still count."""
        moving = self.playing.copy()
        if self.setup.game.is_idle:
            idle_kernel(self.setup.game)(self.memory, moving)
        return moving

    def suggest(self, name: str, seat: int | None = None) -> np.ndarray:
        """What `random` or a style of the bot would do now, by env, seat and head.

        It depends on the state, the episode's seed and `batch.bot_seed`, and changes nothing.
        With `seat`, the other seats' actions are left at 0.
        """
        return self.suggest_rows(name, slice(None), slice(None) if seat is None else seat)

    def suggest_rows(self, name: str, envs: Any, seats: Any) -> np.ndarray:
        """As `suggest`, for the seats that are chosen as in `observe_rows`."""
        self.require_started()
        drivers, actions = np.zeros_like(self.drivers), np.zeros_like(self.actions)
        drivers[envs, seats] = self.driver_of(name)
        self._decide(drivers, actions)
        return actions

    def report(self, env: int, seat: int) -> dict[str, float]:
        """The score and milestones of a seat that has ended."""
        return dict(zip(self.reported, self.reports[env, seat].tolist(), strict=True))

    def new_arrays(self) -> ObservationsAndMasks:
        return self._new_observations(), self._new_masks()

    def require_started(self) -> None:
        if not self.started:
            raise RuntimeError("There is no game yet: call reset() first.")

    def _run(
        self, advance: Pass, task: int, count: int, observations: np.ndarray, masks: np.ndarray
    ) -> int:
        memory = self.memory
        if self.threads == 1 or count <= 1:
            return advance(memory, task, 0, count, observations, masks)

        def run_share(first: int, last: int) -> int:
            return advance(memory, task, first, last, observations, masks)

        return sum(self._spread_steps(run_share, count, min(self.threads, count)))

    def _decider(self, drivers: np.ndarray, actions: np.ndarray) -> Callable[[Any, int, int], None]:
        decide = decide_kernel(self.setup.game)
        return lambda memory, first, last: decide(memory, drivers, actions, first, last)

    def _decide(self, drivers: np.ndarray, actions: np.ndarray) -> None:
        decide, memory = decide_kernel(self.setup.game), self.memory
        if self.threads == 1:
            decide(memory, drivers, actions, 0, self.count)
        else:
            spread(lambda *envs: decide(memory, drivers, actions, *envs), self.count, self.threads)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.pool, self.count, self.threads, self.seat, self.kind, self._reuse
        return Engine, arguments, (self.memory.tobytes(), self.started, self.setups)

    def __setstate__(self, saved: tuple[bytes, bool, tuple[Setup, ...]]) -> None:
        if len(saved[2]) > len(self.setups):
            self._store(saved[2], None)
        self.memory[:], self.started = np.frombuffer(saved[0], np.uint8), saved[1]
        self.drive(self.drivers)
