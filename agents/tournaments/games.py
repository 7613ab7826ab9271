"""Plays a tournament's games: every seed in every arrangement of the seats."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...core.engine.engine import Engine
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup, role_of
from ...envs.seating.draws import as_arranged
from ...envs.seating.policy import Policy, Request, ask
from ...envs.seating.rewards import takes_rewards
from ...envs.seating.roles import roles_of, sides_of
from ...envs.seating.seating import Player, Seating
from ..search import PEEKS


class Entrant(NamedTuple):
    """One agent in one role."""

    agent: str
    role: str
    player: Player


class PlayedSeed(NamedTuple):
    """All the games of one seed. Entrants are given by their index."""

    seed: int
    seated: np.ndarray  # int (games, seats): the entrant in each seat
    scores: np.ndarray  # (games, seats)
    actions: list[np.ndarray] | None  # for each game, by step, seat and head
    peekers: set[int]  # the entrants that looked at hidden things


class AgentError(Exception):
    """An agent raised, or returned something that is not an action."""

    def __init__(self, agent: str, cause: Exception) -> None:
        super().__init__(f"{type(cause).__name__}: {cause}")
        self.agent = agent


def rated_sides(setup: Setup) -> list[list[int]]:
    if len(setup.plan.seats) == 1 or len(roles_of(setup)) > 2:
        raise InputError(
            f"A tournament needs a game of several seats, in one role or two, and "
            f"{setup.game.title} is not one. Compare agents on it with `playfield eval`."
        )
    return sides_of(setup)


def arrangements(
    setup: Setup, entrants: Sequence[Entrant], playing: Sequence[int], seed: int
) -> np.ndarray:
    """The entrant in each seat of each of a seed's games: int (games, seats).

    With one role, the entrants move round the sides until each has had each side once. With two,
    each entrant of one side meets each of the other. Either way, the seed's luck is equal for all.
    """
    roles, seats = roles_of(setup), setup.plan.seats
    if len(roles) == 1:
        order = np.random.default_rng(seed).permutation(playing)  # so that neighbours vary
        sides = np.arange(len(seats)) // setup.plan.team_size
        return order[np.add.outer(np.arange(len(order)), sides) % len(order)]
    by_role = [[it for it in playing if entrants[it].role == role] for role in roles]
    side_of_seat = [roles.index(role_of(seat)) for seat in seats]
    return np.array(list(product(*by_role)), np.int64).reshape(-1, 2)[:, side_of_seat]


def play_seeds(
    setup: Setup,
    entrants: Sequence[Entrant],
    seated_by_seed: dict[int, np.ndarray],
    kind: ObservationKind,
    record: bool,
) -> Iterator[PlayedSeed]:
    """Plays these games side by side. Yields each seed as soon as all its games have ended."""
    seeds = [seed for seed, games in seated_by_seed.items() for _ in games]
    seated = np.concatenate(list(seated_by_seed.values()))
    engine = Engine(setup, len(seeds))
    players = [_Named(it) if isinstance(it.player, Policy) else it.player for it in entrants]
    seating = Seating(engine, [players] * seated.shape[1], kind, as_arranged(seated))
    seating.seed_policies(seeds[0])
    engine.reset(seeds)
    history: list[np.ndarray] = []
    finished = np.zeros(len(seated_by_seed), np.bool_)
    games_by_seed = np.arange(len(seeds)).reshape(len(seated_by_seed), -1)
    try:
        while not finished.all():
            seating.act(engine)
            endings = engine.step_unseen()
            if record:
                history.append(engine.actions.copy())
            ended = np.all(engine.ended[games_by_seed], 1) if endings else finished
            for games in games_by_seed[ended & ~finished]:
                actions = [_actions(history, engine, it) for it in games] if record else None
                scores = engine.reports[games, :, 0].astype(np.float64)
                peeks = seating.counts.get(PEEKS, np.zeros(seated.shape))[games]
                peekers = set(seated[games][peeks > 0].tolist())
                yield PlayedSeed(seeds[games[0]], seated[games], scores, actions, peekers)
            finished = ended
    finally:
        seating.finish()


def _actions(history: list[np.ndarray], engine: Engine, game: int) -> np.ndarray:
    return np.array([step[game] for step in history[: engine.episodes["steps"][game]]])


class _Named(Policy):
    """Says which agent a failure came from."""

    def __init__(self, entrant: Entrant) -> None:
        assert isinstance(entrant.player, Policy)
        self._agent, self._policy = entrant.agent, entrant.player

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        with self._blamed():
            return self._policy.act(observations, masks, ids, starts)

    def act_on(self, request: Request) -> Any:
        with self._blamed():
            return ask(self._policy, request)

    def reward(self, ids: np.ndarray, rewards: np.ndarray) -> None:
        if takes_rewards(self._policy):
            with self._blamed():
                self._policy.reward(ids, rewards)

    def seed_rng(self, seed: int | None) -> None:
        self._policy.seed_rng(seed)

    def end(self, ids: np.ndarray) -> None:
        with self._blamed():
            self._policy.end(ids)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the agent's own code can fail in any way
            raise AgentError(self._agent, error) from error
