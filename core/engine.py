"""The engine: many games of one setup, stepped by one kernel call."""

import math
import operator
import secrets
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from .buffers import LARGE_BYTES, Recycler
from .errors import InputError, check_choice
from .kernels import (
    MAX_CHOICES,
    Batch,
    Driver,
    Task,
    advance_kernel,
    decide_kernel,
    following_seed,
    overview_kernel,
)
from .records import allocate, as_numpy, bytes_of, view
from .setup import Setup
from .streams import signed
from .threads import spread

SEED_LIMIT = 1 << 64
MAX_TICKS = 1024  # in one step

ObservationsAndMasks = tuple[np.ndarray, np.ndarray]  # observations and masks

_NOTHING = np.empty(0, np.float32)


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """`value` as an int, or an error that says what `name` must be."""
    if (
        isinstance(value, int | np.integer)
        and not isinstance(value, bool)
        and least <= value <= most
    ):
        return operator.index(value)
    raise InputError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")


def check_seed(seed: Any) -> int:
    return whole_number("seed", seed, 0, SEED_LIMIT - 1)


class Engine:
    """Holds the states and moves them on. Every adapter is a thin layer over one of these.

    The arrays `actions`, `drivers`, `rewards`, `illegal`, `playing`, `terminated`, `truncated`
    and `reports` are shaped (env, seat, ...), and are views that the next call overwrites.
    Observations and masks are new arrays each time.

    With `seat`, only that seat is observed, its axis is left out of observations and masks, and
    an episode ends when that seat does.
    """

    def __init__(
        self, setup: Setup, count: int = 1, threads: int = 1, seat: int | None = None
    ) -> None:
        self.setup = setup
        self.count = count = whole_number("num_envs", count, 1, 1 << 24)
        self.threads = min(count, whole_number("threads", threads, 1, 1024))
        self.seat = seat
        self.started = False
        plan = setup.plan
        if sum(plan.choices) > MAX_CHOICES:
            raise InputError(f"An action may have at most {MAX_CHOICES} choices in all.")
        rules, blank = bytes_of(plan.rules), bytes_of(plan.blank)
        seats, report_size = len(plan.seats), 1 + len(setup.game.milestones)
        slots = count * seats
        by_slot = ("drivers", "rewards", "illegal", "playing", "terminated", "truncated")
        self.batch = batch = allocate(
            Batch,
            choices=len(plan.choices),
            rules=len(rules),
            blank=len(blank),
            episodes=count,
            starting=count,
            states=count * len(blank),
            actions=slots * len(plan.choices),
            reports=slots * report_size,
            **dict.fromkeys(by_slot, slots),
        )
        batch.seats, batch.report_size, batch.ticks = seats, report_size, plan.ticks
        batch.first_watched, batch.watched = (0, seats) if seat is None else (seat, 1)
        batch.observation_size, batch.mask_size = plan.layout.size, sum(plan.choices)
        as_numpy(batch.choices)[:] = plan.choices
        as_numpy(batch.rules)[:] = rules.view(np.int8)
        as_numpy(batch.blank)[:] = blank.view(np.int8)

        self.episodes = as_numpy(batch.episodes)
        self.ended = self.episodes["ended"]
        self.states = as_numpy(batch.states).view(np.uint8).reshape(count, -1)
        self.states[:] = blank
        self.actions = as_numpy(batch.actions).reshape(count, seats, -1)
        self.reports = as_numpy(batch.reports).reshape(count, seats, -1)
        self.drivers, self.rewards, self.illegal, self.playing, self.terminated, self.truncated = (
            as_numpy(getattr(batch, name)).reshape(count, seats) for name in by_slot
        )
        rows = (count, seats) if seat is None else (count,)
        self._shapes = (*rows, plan.layout.size), (*rows, sum(plan.choices))
        self._new_observations = partial(np.empty, self._shapes[0], np.float32)
        if 4 * math.prod(self._shapes[0]) >= LARGE_BYTES:
            self._new_observations = Recycler(self._shapes[0])
        self._choices = np.array(plan.choices, np.uint64)
        self._fewest_choices = min(plan.choices)
        self.driven = False
        self.memory = bytes_of(batch)
        self.advance = advance_kernel(setup.game)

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
        """Starts the games marked in `which` (default: all), and observes every game.

        A game with no seed takes the one that follows from its last. With `into`, only the
        started games' rows are written, and into those arrays.
        """
        seeds = [None if seed is None else check_seed(seed) for seed in seeds or ()]
        if which is not None and not self.started and not which.all():
            raise RuntimeError("Reset every env before resetting only some.")
        stored = self.episodes["seed"]
        for env in range(self.count) if which is None else np.flatnonzero(which).tolist():
            if seeds and (seed := seeds[env]) is not None:
                stored[env] = signed(seed)
            elif self.started:
                stored[env] = following_seed(int(stored[env]))
            else:
                stored[env] = signed(secrets.randbits(64))
        as_numpy(self.batch.starting)[:] = True if which is None else which
        self.started = True
        observed = into or (self.new_arrays() if which is None else self.observe())
        self._run(Task.START, *observed)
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
        unsigned = given.astype(np.uint64)  # a negative one becomes huge
        # `argmax` is several times quicker than `max` or `any` on so few.
        if not given.size or unsigned.item(unsigned.argmax()) < self._fewest_choices:
            return given
        if (outside := unsigned >= self._choices).any():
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
        self.choose()
        observations, masks = self.new_arrays()
        return observations, masks, self._run(task, observations, masks)

    def step_unseen(self) -> int:
        """As `step`, without the cost of observing."""
        self.choose()
        return self._run(Task.STEP, _NOTHING, _NOTHING)

    def observe(self) -> ObservationsAndMasks:
        self.require_started()
        observed = self.new_arrays()
        self._run(Task.OBSERVE, *observed)
        return observed

    def observe_seats(self, first: int, count: int) -> ObservationsAndMasks:
        """What `count` seats from `first` see, watched or not, by env and seat."""
        self.require_started()
        batch, rows = self.batch, (self.count, count)
        observations = np.empty((*rows, batch.observation_size), np.float32)
        masks = np.empty((*rows, batch.mask_size), np.int8)
        watched = batch.first_watched, batch.watched
        try:
            batch.first_watched, batch.watched = first, count
            self._run(Task.OBSERVE, observations, masks)
        finally:
            batch.first_watched, batch.watched = watched
        return observations, masks

    def overview(self) -> np.ndarray:
        """A row for each game, with all of it: what some seats cannot see too."""
        self.require_started()
        layout = self.setup.plan.overview
        if layout is None:
            raise NotImplementedError(f"{self.setup.game.title} has no state().")
        rows = np.empty((self.count, layout.size), np.float32)
        overview_kernel(self.setup.game)(self.memory, rows)
        return rows

    def suggest(self, name: str, seat: int | None = None) -> np.ndarray:
        """What `random` or a style of the bot would do now, by env, seat and head.

        It depends on the state, the episode's seed and `batch.bot_seed`, and changes nothing.
        With `seat`, the other seats' actions are left at 0.
        """
        self.require_started()
        drivers, actions = np.zeros_like(self.drivers), np.zeros_like(self.actions)
        drivers[:, slice(None) if seat is None else seat] = self.driver_of(name)
        self._decide(drivers, actions)
        return actions

    def report(self, env: int, seat: int) -> dict[str, float]:
        """The score and milestones of a seat that has ended."""
        names = ("score", *self.setup.game.milestones)
        return dict(zip(names, self.reports[env, seat].tolist(), strict=True))

    def switched(self, setup: Setup) -> "Engine":
        """A new engine for another level, with this one's drivers and its run of seeds."""
        other = Engine(setup, self.count, self.threads, self.seat)
        other.episodes[:], other.started = self.episodes, self.started
        other.batch.bot_seed = self.batch.bot_seed
        other.drive(self.drivers)
        return other

    def new_arrays(self) -> ObservationsAndMasks:
        return self._new_observations(), np.empty(self._shapes[1], np.int8)

    def require_started(self) -> None:
        if not self.started:
            raise RuntimeError("There is no game yet: call reset() first.")

    def _run(self, task: Task, observations: np.ndarray, masks: np.ndarray) -> int:
        advance, memory = self.advance, self.memory
        if self.threads == 1:
            return advance(memory, task, 0, self.count, observations, masks)
        return sum(
            spread(
                lambda first, last: advance(memory, task, first, last, observations, masks),
                self.count,
                self.threads,
            )
        )

    def _decide(self, drivers: np.ndarray, actions: np.ndarray) -> None:
        decide, memory = decide_kernel(self.setup.game), self.memory
        if self.threads == 1:
            decide(memory, drivers, actions, 0, self.count)
        else:
            spread(lambda *envs: decide(memory, drivers, actions, *envs), self.count, self.threads)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.setup, self.count, self.threads, self.seat
        return Engine, arguments, (self.memory.tobytes(), self.started)

    def __setstate__(self, saved: tuple[bytes, bool]) -> None:
        self.memory[:], self.started = np.frombuffer(saved[0], np.uint8), saved[1]
        self.drive(self.drivers)
