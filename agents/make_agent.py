"""`make_agent`: anyone who can play, as a function from an observation to an action."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core.engine.engine import Engine
from ..core.errors import InputError, import_part
from ..core.setup import role_of
from ..envs.seating.policy import Policy, Request, ask
from ..envs.seating.rewards import OwedRewards
from ..envs.seating.seat_ids import SeatIds
from ..envs.seating.seating import callers_seat
from .lookup import Agent, find_player, imported_if_dotted

HUMAN = "human"


def make_agent(name: Agent, env: Any, seat: str | int | None = None) -> Callable[[Any], Any]:
    """An agent for a Playfield env: `action = agent(observation)`.

    Args:
        name: `random`, `scripted` or another style of the game's bot, `human`, `pretrained`, a run
            folder, `module:name`, a `Policy`, or any other form that `evaluate` takes. `random`
            and the bots read the game itself, and ignore the observation that they are given. So
            does a trained agent in an env that gives another kind of observation than its own.
        env: A single env, a vector env, a batch or a `make_sb3` env.
        seat: The seat to play. A PettingZoo env and a batch need it.

    Returns:
        A function from an observation to an action. For many games, each has a row for each game.
    """
    place = _EnvSeat(env, seat)
    setup = place.engine.setup
    if isinstance(name, str) and name == HUMAN:
        if not place.single:
            raise InputError("A person plays one game at a time, and this is a vector env.")
        return import_part("render.stage.human").HumanAgent(env, place.seat)
    player = find_player(imported_if_dotted(name), setup, role_of(setup.plan.seats[place.seat]))
    if isinstance(player, Policy):
        return _PolicyAgent(player, place)
    return _BuiltInAgent(str(player), place)


class _EnvSeat:
    """One seat of an env, in its one game or in each of its many."""

    def __init__(self, env: Any, seat: str | int | None) -> None:
        self._env: Any = getattr(env, "unwrapped", env)
        self.single = hasattr(self._env, "match")
        if not self.single and not isinstance(getattr(self._env, "engine", None), Engine):
            raise InputError(f"make_agent needs a Playfield env, not {env!r:.60}.")
        self.seat = callers_seat(self.engine, seat)

    @property
    def engine(self) -> Engine:
        return self._env.match.engine if self.single else self._env.engine

    def rewards_since_turn(self) -> np.ndarray | None:
        """In an AEC env, where other seats take steps between two of this one's. Otherwise None."""
        totals = getattr(self._env, "_cumulative_rewards", None)
        seats = self.engine.setup.plan.seats
        return np.array([[totals.get(it, 0) for it in seats]], np.float32) if totals else None

    def as_action(self, chosen: np.ndarray) -> Any:
        """A row for each game, in the form that the env's `step` takes."""
        heads = len(self.engine.setup.plan.choices)
        chosen = chosen.reshape((-1, heads) if heads > 1 else -1)
        if not self.single:
            return chosen
        return chosen[0] if heads > 1 else int(chosen[0])


class _BuiltInAgent:
    """Reads the game itself, as far as its seat may, so it has no use for the observation."""

    def __init__(self, name: str, place: _EnvSeat) -> None:
        self._name, self._place = name, place

    def __call__(self, observation: Any = None) -> Any:
        place = self._place
        return place.as_action(place.engine.suggest(self._name, place.seat)[:, place.seat])


class _PolicyAgent:
    """Asks the policy only for the games in which its seat is playing."""

    def __init__(self, policy: Policy, place: _EnvSeat) -> None:
        self._policy, self._place = policy, place
        self._ids = SeatIds(place.engine.count, len(place.engine.setup.plan.seats))
        self._owed = OwedRewards()

    def __call__(self, observation: Any) -> Any:
        engine, seat = self._place.engine, self._place.seat
        engine.require_started()
        self._owed.pay(self._place.rewards_since_turn())
        self._owed.clear()
        for _, finished in self._ids.update(engine):
            self._policy.end(finished)
        actions = np.zeros_like(engine.actions[:, seat])
        envs = np.flatnonzero(engine.playing[:, seat])
        if len(envs):
            seats = np.full(len(envs), seat)
            rows = self._rows(observation, envs)
            observed = None if rows is None else (rows, engine.observe_rows(envs, seats)[1])
            ids, starts = self._ids.take(0, envs, seats)
            request = Request(engine, envs, seats, ids, starts, engine.kind, observed)
            actions[envs] = ask(self._policy, request)
            self._owed.add(self._policy, request)
        return self._place.as_action(actions)

    def _rows(self, observation: Any, envs: np.ndarray) -> Any:
        """The rows of these games. None where a trained agent should observe the game itself."""
        engine, single = self._place.engine, self._place.single
        trained = self._policy.observation_kind is not None
        if isinstance(observation, Mapping):
            if not trained:
                return {name: self._rows(part, envs) for name, part in observation.items()}
            if "observation" not in observation:
                return None
            observation = observation["observation"]
        given = np.asarray(observation)
        # A wrapper may change what a user's own policy sees, but a network takes one shape.
        shape = (*(() if single else (engine.count,)), *engine.kind.shape(engine.setup))
        if trained and given.shape != shape:
            raise InputError(
                f"This agent takes an observation of shape {shape}, not {given.shape}."
            )
        if not single and given.shape[:1] != shape[:1]:
            raise InputError(f"This agent takes a row for each of {engine.count} games.")
        return given[None] if single else given[envs]
