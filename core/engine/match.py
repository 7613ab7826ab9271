"""A match: one game in progress, with the history that makes its replay."""

import ctypes
import hashlib
from typing import Any, cast

import numpy as np

from ..arguments import SEED_LIMIT, whole_number
from ..compile.records import as_numpy, bytes_of
from ..files.snapshots import Snapshot
from ..game import Status
from ..observe.kinds import DEFAULT_KIND, ObservationKind
from ..setup import Setup
from ..streams import signed
from .copies import check_snapshot, hidden_seat, reseed_games
from .engine import MAX_TICKS, Engine, ObservationsAndMasks
from .kernels import OWN_TICKS, Task
from .level_pools import LevelPool
from .passes import NOTHING


class Match:
    """An engine of one game. Single envs, the window and replays all go through it.

    Write each seat's heads into `actions`, then call `step`. The outcomes are in `rewards`,
    `illegal`, `playing`, `terminated` and `truncated`, by seat. All are memoryviews, whose items
    cost far less to reach than NumPy's.

    `setup` is that of the game in progress, so under a level pool `reset` may change it. `seat`
    and `kind` are as for an `Engine`.
    """

    def __init__(
        self,
        setup: Setup | LevelPool,
        seat: int | None = None,
        kind: ObservationKind = DEFAULT_KIND,
    ) -> None:
        self.origin: Snapshot | int = 0  # where `history` starts: a snapshot or a seed
        self.history: list[tuple[int, bytes]] = []  # each step's ticks and actions
        self._attach(Engine(setup, seat=seat, kind=kind))

    def _attach(self, engine: Engine) -> None:
        """Makes the views of the engine's memory."""
        self.engine = engine
        self.state = engine.state()
        self._memory, self._chosen = engine.memory.data, as_numpy(engine.batch.chosen).data
        self._episode, self._draw = engine.batch.episodes[0], engine.batch.draws[0]
        self.actions: Any = engine.actions.reshape(-1).data
        self.rewards: Any = engine.rewards[0].data
        self.illegal: Any = engine.illegal[0].data
        self.playing: Any = engine.playing[0].data
        self.terminated: Any = engine.terminated[0].data
        self.truncated: Any = engine.truncated[0].data
        seat = engine.seat
        self._watched = self.playing if seat is None else self.playing[seat : seat + 1]
        self._shapes = engine.shapes[0][1:], engine.shapes[1][1:]
        self._seat_shape = self._shapes[0][1:] if seat is None else self._shapes[0]
        self._pooled = engine.pool.draws
        self._dtype = engine.kind.array_dtype
        self._follow_setup()

    def _follow_setup(self) -> None:
        """Updates all that depends on the setup of the game in progress."""
        engine = self.engine
        self.setup = engine.setup_of(0)
        self._spare: Match | None = None
        ticks = engine.batch.ticks
        self._ticks = self.setup.plan.ticks if ticks == OWN_TICKS else ticks
        self._state_bytes = engine.states[0, : len(bytes_of(self.setup.plan.blank))]
        start = ctypes.addressof(self._episode) - engine.memory.ctypes.data
        end = engine.states.ctypes.data + self._state_bytes.size - engine.memory.ctypes.data
        self._game_bytes: Any = engine.memory[start:end].data

    @property
    def ticks(self) -> int:
        """How far a step moves the clock. People play at 1, and at 0 while paused."""
        return self._ticks

    @ticks.setter
    def ticks(self, ticks: int) -> None:
        self._ticks = self.engine.batch.ticks = whole_number("ticks", ticks, 0, MAX_TICKS)

    @property
    def seed(self) -> int:
        return self._episode.seed % SEED_LIMIT

    @property
    def steps(self) -> int:
        return self._episode.steps

    @property
    def ended(self) -> bool:
        return self._episode.ended

    def reset(self, seed: int | None = None) -> ObservationsAndMasks:
        """Starts a game. Without `seed`, it takes the one that follows from the last."""
        engine = self.engine
        observations, masks = engine.reset([seed])
        if engine.setups[self._draw.setup] is not self.setup:
            self._follow_setup()
        self.origin, self.history = self.seed, []
        return observations[0], masks[0]

    def set_pool(self, pool: LevelPool) -> None:
        """Later episodes are drawn from `pool`. The game in progress goes on."""
        setups = self.engine.setups
        self.engine.set_pool(pool)
        if self.engine.setups is not setups:  # more changed than the weights
            self._attach(self.engine)

    def step(self) -> tuple[np.ndarray, np.ndarray, int]:
        """Returns observations, masks, and how many watched seats ended. An ended game stays."""
        observations = np.empty(self._shapes[0], self._dtype)
        masks = np.empty(self._shapes[1], np.int8)
        return observations, masks, self.step_unseen(observations, masks)

    def step_unseen(self, observations: Any = NOTHING, masks: Any = NOTHING) -> int:
        """As `step`, without the cost of observing. It fills `masks`, or both arrays, if given."""
        engine = self.engine
        if not engine.started or engine.driven:
            engine.choose()
        if not self._episode.ended:
            self.history.append((self._ticks, self.actions.tobytes()))
        return engine.advance(self._memory, _STEP, 0, 1, observations, masks)

    def observe_seat(self, seat: int) -> ObservationsAndMasks:
        """What one seat sees now, watched or not."""
        engine = self.engine
        if not engine.started:
            engine.require_started()
        self._chosen[0] = seat
        observation = np.empty(self._seat_shape, self._dtype)
        mask = np.empty(self._shapes[1][-1], np.int8)
        engine.advance(self._memory, _OBSERVE_CHOSEN, 0, 1, observation, mask)
        return observation, mask

    def observe(self) -> ObservationsAndMasks:
        observations, masks = self.engine.observe()
        return observations[0], masks[0]

    def suggest(self, name: str, seat: int) -> np.ndarray:
        """The heads of the action that `random`, or a style of the bot, would take for `seat`."""
        return self.engine.suggest(name, seat)[0, seat]

    def report(self, seat: int) -> dict[str, float]:
        """The score and milestones of a seat that has ended."""
        return self.engine.report(0, seat)

    def was_truncated(self, seat: int) -> bool:
        """Whether a seat that has ended, in this step or an earlier one, ran out of steps."""
        return self.setup.game.status(self.state, self.setup.plan.rules, seat) == Status.TRUNCATED

    def describe(self, seat: str | int | None = None) -> dict[str, Any]:
        """The game as plain JSON data: whole, or as one seat sees it."""
        self.engine.require_started()
        index = None if seat is None else self.setup.seat_index(seat)
        return cast(dict[str, Any], self.setup.game.describe(self.state, self.setup, index))

    def preview(self, query: dict[str, Any], seat: int) -> dict[str, Any] | None:
        """The seat's view after `query["clicks"]`, played on a copy with the clock stopped.

        The view also has `legal`, the mask for the next click. None if a click is not legal.
        With `query["brief"]` it has nothing else, and costs far less.
        """
        spare = self._spare = self._spare or Match(self.setup, seat)
        spare.set_state(self.get_state())
        spare.ticks, mask = 0, spare.observe()[1]
        for action in query["clicks"]:
            spare.engine.actions[0, seat] = spare.engine.checked(action, ())
            mask = spare.step()[1]
            if spare.illegal[seat]:
                return None
        return ({} if query.get("brief") else spare.describe(seat)) | {"legal": mask.tolist()}

    def state_hash(self) -> str:
        self.engine.require_started()
        return hashlib.sha256(self._state_bytes.data).hexdigest()[:32]

    def get_state(self) -> Snapshot:
        self.engine.require_started()
        return Snapshot(self.setup, self._game_bytes.tobytes())

    def set_state(
        self, snapshot: Snapshot, reseed: int | None = None, redraw_hidden: bool | str | None = None
    ) -> None:
        """Returns to `snapshot`. It brings its level and its rules, for this game only.

        Args:
            reseed: With a seed, the rolls still to come are new ones.
            redraw_hidden: True, or a seat's name: all that it cannot know is drawn anew too. With
                `reseed`, that is the default where there is one seat.
        """
        engine, seat = self.engine, None
        if reseed is not None or redraw_hidden:
            seat = hidden_seat(engine, reseed, redraw_hidden)
        before = self._pooled and (self.setup, self._episode.seed)
        if not isinstance(snapshot, Snapshot) or snapshot.setup is not self.setup:
            check_snapshot(engine, snapshot)
            self._adopt(snapshot.setup)
        self._game_bytes[:] = snapshot.data
        if before and before != (self.setup, self._episode.seed):
            self._draw.index = engine.pool.index_of(self.setup, self.seed)
        self._episode.ended = True not in self._watched
        engine.started = True
        if reseed is not None:
            reseed_games(engine, [0], [signed(int(reseed))], seat)
            snapshot = self.get_state()
        self.origin, self.history = snapshot, []

    def _adopt(self, other: Setup) -> None:
        """Makes the engine ready for a state of `other`."""
        engine, own = self.engine, self.engine.setup
        if self._pooled or (other.level, other.config) != (own.level, own.config):
            own = other
        if own is not self.setup:
            engine.assign(0, own)
            self._attach(engine)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.engine, self.origin, self.history

    def __setstate__(self, saved: tuple[Any, ...]) -> None:
        engine, self.origin, self.history = saved
        self._attach(engine)


_STEP, _OBSERVE_CHOSEN = (
    int(Task.STEP),
    int(Task.OBSERVE_CHOSEN),
)  # an enum member is slow to look up
