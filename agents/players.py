"""`make_agent`: anyone who can play, as a function from an observation to an action."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core.engine import Engine
from ..core.errors import InputError, import_part
from ..core.files import PathLike
from ..core.setup import role_of
from ..envs.adapters.policies import Policy, ask
from .policies import built_in_names, load_policy

Agent = Callable[[Any], Any]

HUMAN = "human"


def make_agent(name: PathLike, env: Any, seat: str | int | None = None) -> Agent:
    """An agent for a Playfield env: `action = agent(observation)`.

    `name` is `random`, `scripted` or another style of the game's bot, `human`, `pretrained` or a
    run folder. A PettingZoo env needs `seat`. For a vector env the agent acts in every game.
    """
    place = _Place(env, seat)
    setup = place.engine.setup
    if name == HUMAN:
        if not place.single:
            raise InputError("A person plays one game at a time, and this is a vector env.")
        return import_part("render.human").HumanAgent(env, seat)
    if name in built_in_names(setup.game):
        return _BuiltInAgent(str(name), place)
    return _TrainedAgent(load_policy(name, setup, role_of(setup.plan.seats[place.seat])), place)


class _Place:
    """One seat of an env, in its one game or in each of its many."""

    def __init__(self, env: Any, seat: str | int | None) -> None:
        self._env: Any = getattr(env, "unwrapped", env)
        self.single = hasattr(self._env, "match")
        if not self.single and not isinstance(getattr(self._env, "engine", None), Engine):
            raise InputError(f"make_agent needs a Playfield env, not {env!r:.60}.")
        setup, own = self.engine.setup, getattr(self._env, "seat", None)
        seats = setup.plan.seats
        if seat is None and own is None and len(seats) > 1:
            raise InputError(f"This env has several seats, so say which: seat={seats[0]!r}.")
        self.seat: int = (own or 0) if seat is None else setup.seat_index(seat)
        if own is not None and self.seat != own:
            raise InputError(f"This env plays the seat {seats[own]!r}, not {seat!r}.")

    @property
    def engine(self) -> Engine:
        """Looked up each time, because switching level replaces it."""
        return self._env.match.engine if self.single else self._env.engine

    def masks(self) -> np.ndarray:
        masks = self.engine.observe()[1]
        return masks if masks.ndim == 2 else masks[:, self.seat]

    def as_action(self, chosen: np.ndarray) -> Any:
        """A row for each game, in the form that the env's `step` takes."""
        heads = len(self.engine.setup.plan.choices)
        chosen = chosen.reshape((-1, heads) if heads > 1 else -1)
        if not self.single:
            return chosen
        return chosen[0] if heads > 1 else int(chosen[0])


class _BuiltInAgent:
    """Reads the game itself, as far as its seat may, so it has no use for the observation."""

    def __init__(self, name: str, place: _Place) -> None:
        self._name, self._place = name, place

    def __call__(self, observation: Any = None) -> Any:
        place = self._place
        return place.as_action(place.engine.suggest(self._name, place.seat)[:, place.seat])


class _TrainedAgent:
    def __init__(self, policy: Policy, place: _Place) -> None:
        self._policy, self._place = policy, place

    def __call__(self, observation: Any) -> Any:
        place = self._place
        if isinstance(observation, Mapping):
            observation = observation["observation"]
        rows, size = np.asarray(observation, np.float32), place.engine.setup.plan.layout.size
        wanted = (size,) if place.single else (place.engine.count, size)
        if rows.shape != wanted:
            raise InputError(
                f"This agent takes an observation of shape {wanted}, not {rows.shape}."
            )
        observed, envs = (rows.reshape(-1, size), place.masks()), np.arange(place.engine.count)
        return place.as_action(ask(self._policy, observed, place.engine, envs, place.seat))
