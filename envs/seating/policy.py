"""`Policy`: the one protocol by which every agent is asked for its actions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np

from ...core.compile.compiler import rule
from ...core.engine.engine import Engine
from ...core.engine.match import Match
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind

_LARGE_ODD = 0x5851F42D4C957F2D


class Assessment(NamedTuple):
    """What an agent thinks of some observations, with a row for each."""

    chances: np.ndarray  # float (rows, mask width): the chance of each action, heads end to end
    values: np.ndarray | None  # float (rows,): the return that it expects


class _Generator:
    """`Policy.rng`. A subclass that sets an `rng` of its own keeps that one."""

    def __get__(self, policy: Any, kind: type) -> Any:
        if policy is not None and "_seeded_rng" not in vars(policy):
            policy.seed_rng(None)
        return self if policy is None else policy._seeded_rng


class Policy(ABC):
    """An agent that plays many seats, of many games, at once. It may have a memory for each."""

    # What it must be shown, if that differs from what the env or the evaluation gives.
    observation_kind: ObservationKind | None = None
    # False for one that cannot keep games apart. `evaluate` then plays one episode at a time.
    side_by_side = True

    rng: np.random.Generator = cast(Any, _Generator())  # draw from it, and a score can be repeated

    @abstractmethod
    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        """Chooses an action for each row. A row is one seat that is to act.

        Args:
            observations: An array (rows, ...), or a dict of them for dict observations.
            masks: int8 (rows, width), 1 where an action is legal. Heads are end to end.
            ids: int64 (rows,). An id belongs to one seat in one episode, so keep memory by id.
                Rows may come and go between calls.
            starts: bool (rows,), true on an id's first row.

        Returns:
            Whole numbers: (rows,), or (rows, heads) where the action space is a `MultiDiscrete`.
        """

    def reward(self, ids: np.ndarray, rewards: np.ndarray) -> None:  # noqa: B027
        """Called after each step, before the next `act` or `end`, with float32 (rows,)."""

    def seed_rng(self, seed: int | None) -> None:
        """Makes `rng` anew. An evaluation calls it before each group of episodes."""
        self._seeded_rng = np.random.default_rng(seed)

    def end(self, ids: np.ndarray) -> None:  # noqa: B027  (most policies have nothing to forget)
        """Called with the ids, int64 (count,), that have finished and will not come again."""

    def assess(self, observations: Any, masks: np.ndarray) -> Assessment | None:
        """Its chances and values, for the app to show. It must not change the policy's memory."""
        return None

    def act_on(self, request: "Request") -> Any:
        """What Playfield calls. Only its own policies that need more than `act` replace it."""
        observations, masks = request.observe(self.observation_kind)
        return self.act(observations, masks, request.ids, request.starts)

    def act_in_kernel(self, engine: Engine, seated: np.ndarray) -> bool:
        """Writes the actions of the seats that are `seated`, if it can do so in compiled code.

        Playfield tries this before `act_on`. Only its own networks replace it.
        """
        return False


@dataclass(frozen=True)
class Request:
    """The seats for which a policy must act now. Each array has a row for each seat."""

    engine: Engine
    envs: np.ndarray
    seats: np.ndarray
    ids: np.ndarray
    starts: np.ndarray
    kind: ObservationKind  # what the env or the evaluation gives
    observed: tuple[Any, np.ndarray] | None = None  # the rows in the engine's kind, if at hand
    counts: dict[str, np.ndarray] = field(default_factory=dict)  # by name, then env and seat

    def count(self, row: int, name: str, amount: float) -> None:
        """Adds to a figure of one row's episode. `evaluate` reports its mean over episodes."""
        if name not in self.counts:
            self.counts[name] = np.zeros(self.engine.playing.shape)
        self.counts[name][self.envs[row], self.seats[row]] += amount

    def observe(self, kind: ObservationKind | None = None) -> tuple[Any, np.ndarray]:
        """The rows' observations and masks: of `kind`, or else of the request's own."""
        kind, engine = kind or self.kind, self.engine
        if self.observed is not None and same_arrays(kind, engine.kind):
            observations, masks = self.observed
        else:
            observations, masks = engine.observe_rows(self.envs, self.seats, kind)
        if kind.is_dict and isinstance(observations, np.ndarray):
            return kind.present(kind.layout(engine.setup), observations, masks), masks
        return observations, masks

    @property
    def seeds(self) -> np.ndarray:
        """A number for each row, made from its episode's seed, its step and its seat.

        A policy that draws from these plays a seed or a snapshot the same way every time.
        """
        episodes = self.engine.episodes[self.envs]
        seats = len(self.engine.setup.plan.seats)
        return seed_of_move(episodes["seed"], episodes["steps"], seats, self.seats)

    def match(self, row: int) -> Match:
        """A copy of one row's game, as it is now. It holds hidden things too."""
        engine, env = self.engine, int(self.envs[row])
        match = Match(engine.setup_of(env), int(self.seats[row]), self.kind)
        for name in ("episodes", "playing", "reports"):
            getattr(match.engine, name)[0] = getattr(engine, name)[env]
        match.engine.states[0] = engine.states[env, : match.engine.states.shape[1]]
        match.engine.started = True
        return match


@rule
def seed_of_move(seed: Any, steps: Any, seats: int, seat: Any) -> Any:
    """Of whole numbers, or of arrays of them. It may wrap round."""
    return seed * _LARGE_ODD + steps * seats + seat


def same_arrays(one: ObservationKind, other: ObservationKind) -> bool:
    """Whether two kinds have the same numbers, even if one presents them as a dict."""
    return (one.pixels, one.hints, one.dtype) == (other.pixels, other.hints, other.dtype)


def ask(policy: Policy, request: Request) -> np.ndarray:
    """The actions of `policy`, checked, as int (rows, heads)."""
    actions = policy.act_on(request)
    try:
        return request.engine.checked(actions, request.envs.shape)
    except ValueError as error:  # NumPy's too, for rows of unequal lengths
        raise InputError(
            f"A policy was given {len(request.envs)} observations, and must return an action for "
            f"each. {error}"
        ) from None
