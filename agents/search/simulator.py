"""`Planner`, and the simulator that it gets, which knows only what its seat knows."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary, finalize

import numpy as np

from ...core.arguments import SEED_LIMIT, whole_number
from ...core.engine.copies import copy_games, reseed_games
from ...core.engine.engine import Engine
from ...core.engine.kernels import Driver
from ...core.engine.rollouts import roll_out
from ...core.errors import InputError
from ...core.observe.kinds import ObservationKind
from ...core.setup import Setup
from ...core.streams import mix
from ...envs.seating.draws import as_arranged
from ...envs.seating.policy import Policy, Request
from ...envs.seating.policy_forms import as_policy
from ...envs.seating.seating import Player, Seating, has_move
from . import PEEKS

MAX_WORLDS = 1 << 16  # at once

_BOT_MOVES = "bot_moves"  # how many moves of its own seat a planner had a bot choose
_PLANNING = -17  # sets a planner's draws apart from all else that is made from an episode's seed

Spares = Callable[
    [Setup, int, int, ObservationKind], list[Engine]
]  # by setup, count, seat and kind
# Making an engine costs more than a short simulation, so those of dropped worlds are used again.
_spares: WeakKeyDictionary[Engine, Spares] = WeakKeyDictionary()


class Planner(Policy):
    """An agent that looks ahead. Write `plan`, and score it as any other policy.

    `plan` gets a `Simulator`.
    """

    @abstractmethod
    def plan(self, simulator: "Simulator") -> Any:
        """The action for one seat now: a number, or a row of heads."""

    def act(self, observations: Any, masks: np.ndarray, ids: np.ndarray, starts: np.ndarray) -> Any:
        raise InputError(
            "A planner needs the game, to simulate it. Play it through playfield.make_agent or "
            "playfield.evaluate."
        )

    def act_on(self, request: Request) -> Any:
        for name in (
            "simulations",
            "simulated_steps",
            _BOT_MOVES,
        ):  # so that a result has them, even at 0
            request.count(0, name, 0)
        heads = len(request.engine.setup.plan.choices)
        nothing = np.zeros(heads, np.int64) if heads > 1 else 0  # for a dead team-mate
        suggest = cache(request.engine.suggest)  # one call serves every game
        return [
            self.plan(Simulator(request, row, suggest))
            if has_move(request.engine, env, seat)
            else nothing
            for row, (env, seat) in enumerate(zip(request.envs, request.seats, strict=True))
        ]


class Simulator:
    """One seat's moment in a game, from which possible worlds can be drawn.

    Attributes:
        id: As in `Policy.act`, for a planner that keeps a memory.
        start: Whether this is the first decision of that id.
        rng: A NumPy generator. It follows from the episode and the step, so results repeat.
    """

    def __init__(self, request: Request, row: int, suggest: Callable[..., np.ndarray]) -> None:
        self._request, self._row, self._suggest = request, row, suggest
        self._env, self._seat = int(request.envs[row]), int(request.seats[row])
        self.id, self.start = int(request.ids[row]), bool(request.starts[row])

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(
            mix(int(self._request.seeds[self._row]), _PLANNING) % SEED_LIMIT
        )

    @property
    def observation(self) -> Any:
        """What the seat observes now."""
        engine, kind = self._request.engine, self._request.kind
        observed = engine.observe_rows(self._env, self._seat, kind)
        return kind.present(kind.layout(engine.setup), *observed) if kind.is_dict else observed[0]

    @property
    def mask(self) -> np.ndarray:
        """int8 (width,): 1 where an action is legal now."""
        return self._request.engine.observe_rows(self._env, self._seat)[1]

    @property
    def choices(self) -> tuple[int, ...]:
        """How many values each head of an action has."""
        return tuple(self._request.engine.setup.plan.choices)

    def suggest(self, agent: Any = "scripted") -> np.ndarray:
        """int (heads,): what `random`, a style of the bot or a `Policy` would do now."""
        if not isinstance(agent, str):
            return self.sample(1).play_holding(agent, 1, np.array(-1), 1)[1][0]
        self._count(_BOT_MOVES, agent in self._request.engine.setup.game.styles)
        return self._suggest(agent, self._seat)[self._env, self._seat].copy()

    def sample(self, count: int, rewards: Mapping[str, float] | None = None) -> "Worlds":
        """`count` copies of the game. In each, the hidden things and the future rolls are new.

        `rewards` go over those of the game's config.
        """
        worlds = self._copies(whole_number("count", count, 1, MAX_WORLDS), rewards)
        seeds = self.rng.integers(1 << 63, size=len(worlds))
        reseed_games(worlds._engine, np.arange(len(worlds)), seeds, self._seat)
        return worlds

    def peek(self, count: int = 1, rewards: Mapping[str, float] | None = None) -> "Worlds":
        """Copies of the true game, with every secret and roll, to check that it can be won.

        A result that used it says so, in `peeked`, and is not a fair score.
        """
        self._count(PEEKS, 1)
        worlds = self._copies(whole_number("count", count, 1, MAX_WORLDS), rewards)
        worlds._engine.episodes["seed"] += np.arange(count)  # so that a noisy bot varies in them
        return worlds

    def _copies(self, count: int, rewards: Mapping[str, float] | None) -> "Worlds":
        engine, kind = self._request.engine, self._request.kind
        if engine not in _spares:
            _spares[engine] = lru_cache(maxsize=32)(lambda *_: [])
        setup = engine.setup_of(self._env)
        setup = _with_rewards(setup, tuple(rewards.items())) if rewards else setup
        worlds = Worlds(setup, count, self._seat, kind, _spares[engine], self._count)
        copy_games(engine, self._env, worlds._engine, np.arange(count))
        worlds._engine.assign(np.arange(count), setup)
        return worlds

    def _count(self, name: str, amount: float) -> None:
        self._request.count(self._row, name, amount)


class Worlds:
    """Copies of a game that a planner may play. The game's bot takes the other seats.

    Every array has a row for each world. A world whose episode has ended stays as it is.
    """

    def __init__(
        self,
        setup: Setup,
        worlds: int,
        seat: int,
        kind: ObservationKind,
        spares: Spares,
        count: Callable[[str, float], None],
    ) -> None:
        spare = spares(setup, worlds, seat, kind)
        self._engine = engine = spare.pop() if spare else Engine(setup, worlds, 1, seat, kind)
        finalize(self, spare.append, engine)
        self._seat, self._spares, self._count = seat, spares, count
        self._played = np.zeros(engine.count, np.bool_)
        drivers = np.full(len(engine.setup.plan.seats), Driver.BOT)
        drivers[self._seat] = Driver.CALLER
        engine.drive(drivers)

    def __len__(self) -> int:
        return self._engine.count

    @property
    def ended(self) -> np.ndarray:
        """bool (worlds,)."""
        return self._engine.ended.copy()

    @property
    def scores(self) -> np.ndarray:
        """float (worlds,): the seat's score, or NaN where its episode goes on."""
        return np.where(self._engine.ended, self._engine.reports[:, self._seat, 0], np.nan)

    def observe(self) -> tuple[Any, np.ndarray]:
        """The seat's observations and masks."""
        engine = self._engine
        observations, masks = engine.observe()
        if engine.kind.is_dict:
            return engine.kind.present(engine.kind.layout(engine.setup), observations, masks), masks
        return observations, masks

    def suggest(self, agent: str = "scripted") -> np.ndarray:
        """The actions that `random`, or a style of the bot, would take."""
        actions = self._engine.suggest(agent, self._seat)[:, self._seat]
        self._count(_BOT_MOVES, self._is_bot(agent) * int((~self._engine.ended).sum()))
        return actions if actions.shape[1] > 1 else actions[:, 0]

    def step(self, actions: Any) -> np.ndarray:
        """Plays one action in each world, and returns the rewards: float (worlds,)."""
        engine = self._engine
        engine.actions[:, self._seat] = engine.checked(actions, (len(self),))
        before = self._steps()
        engine.step_unseen()
        self._tally(before)
        return engine.rewards[:, self._seat].astype(np.float64)

    def rollout(
        self,
        agent: Any = "scripted",
        steps: int | None = None,
        openings: Sequence[Sequence[Any]] = (),
    ) -> np.ndarray:
        """Lets an agent play on in each world, and returns `scores`.

        Args:
            agent: `random`, a style of the bot, a `Policy`, a function or a class.
            steps: The most steps that it plays. By default it plays to the end.
            openings: For each world, a list of actions that are played before the agent's.
        """
        engine, before = self._engine, self._steps()
        if openings and len(openings) != len(self):
            raise InputError(f"There are {len(self)} worlds, but {len(openings)} openings.")
        with self._seated([agent] * len(self)) as seating:
            drivers = engine.drivers.copy()
            for step in range(max(map(len, openings), default=0)):
                worlds = [world for world, actions in enumerate(openings) if step < len(actions)]
                actions = engine.checked([openings[it][step] for it in worlds], (len(worlds),))
                seating.act(engine)
                engine.drivers[worlds, self._seat] = Driver.CALLER
                engine.actions[worlds, self._seat] = actions
                engine.step_unseen()
                engine.drive(drivers)
            opened = self._steps()
            roll_out(engine, drivers, steps, [seating.act] if seating.has_policies else [])
        self._count(_BOT_MOVES, self._is_bot(agent) * int((self._steps() - opened).sum()))
        self._tally(before)
        return self.scores

    def next_orders(self, agents: Sequence[Player], wait_action: int | None) -> list[list[int]]:
        """Lets one agent in each world give one order, and returns its actions.

        An order lasts until `wait_action` is legal again. Without one, it is a single action.
        """
        engine, orders = self._engine, [[] for _ in agents]
        with self._seated(agents) as seating:
            ended = engine.ended.copy()
            while not engine.ended.all():
                seating.act(engine)
                engine.drivers[np.flatnonzero(engine.ended)] = Driver.CALLER
                acting = np.flatnonzero(~engine.ended)
                engine.step_unseen()
                for world in acting.tolist():
                    orders[world].append(int(engine.actions[world, self._seat, 0]))
                ended[acting] = engine.ended[acting]
                # Marking a world as ended keeps it still until the others have finished.
                engine.ended[:] |= wait_action is None or engine.observe()[1][:, wait_action] > 0
            engine.ended[:] = ended
        self._count("simulated_steps", sum(map(len, orders)))
        by_bots = (order for order, it in zip(orders, agents, strict=True) if self._is_bot(it))
        self._count(_BOT_MOVES, sum(map(len, by_bots)))
        return orders

    def play_holding(
        self,
        agent: Player,
        steps: int,
        held: np.ndarray,
        hold: int,
        discount: float = 1.0,
        life: float = 0.0,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Lets an agent play `steps`, with some heads held at a value for the first `hold`.

        Args:
            held: int (worlds, heads): the value of each head, or -1 to leave it to the agent.
            life: Is taken from the sum of each seat that is dead by then.

        Returns:
            The discounted sums of the rewards, and the last actions. In teams, a sum is that of
            the seat's whole team, less the mean of the other teams'.
        """
        engine, before, returns = self._engine, self._steps(), np.zeros(self._engine.rewards.shape)
        with self._seated([agent] * len(self)) as seating:
            drivers = engine.drivers.copy()
            for step in range(steps):
                seating.act(engine)
                if step < hold:
                    engine.choose()
                    np.copyto(engine.actions[:, self._seat], held, where=held >= 0)
                    engine.drivers[:] = Driver.CALLER
                playing = ~engine.ended
                engine.step_unseen()
                engine.drivers[:] = drivers
                returns += discount**step * playing[:, None] * engine.rewards
        self._count(_BOT_MOVES, self._is_bot(agent) * int((self._steps() - before).sum()))
        self._tally(before)
        if life and (is_idle := engine.setup.game.is_idle):
            states, seats = map(engine.state, range(len(self))), range(returns.shape[1])
            returns -= life * np.array([[is_idle(it, seat) for seat in seats] for it in states])
        return self._of_side(returns), engine.actions[:, self._seat].copy()

    def _of_side(self, returns: np.ndarray) -> np.ndarray:
        size = self._engine.setup.plan.team_size
        if size == 1:
            return returns[:, self._seat]
        teams, own = returns.reshape(len(self), -1, size).sum(2), self._seat // size
        return teams[:, own] - np.delete(teams, own, 1).mean(1)

    def branch(self, worlds: Any) -> "Worlds":
        """New worlds that copy these, by index, with the same hidden things and the same rolls."""
        engine, sources = self._engine, np.arange(len(self))[worlds].ravel()
        count = whole_number("the number of worlds", len(sources), 1, MAX_WORLDS)
        copies = Worlds(engine.setup, count, self._seat, engine.kind, self._spares, self._count)
        copy_games(engine, sources, copies._engine, np.arange(count))
        return copies

    @contextmanager
    def _seated(self, agents: Sequence[Player]) -> Iterator[Seating]:
        """Gives the seat to one of `agents` in each world, for a while."""
        engine, own = self._engine, self._engine.drivers.copy()
        distinct = {id(agent): agent for agent in agents}
        place_of = {key: place for place, key in enumerate(distinct)}
        places = np.zeros(own.shape, np.int64)
        places[:, self._seat] = [place_of[id(agent)] for agent in agents]
        pools: list[Sequence[Player]] = [[engine.setup.game.best_bot]] * own.shape[1]
        pools[self._seat] = [_as_player(agent) for agent in distinct.values()]
        seating = Seating(engine, pools, draw=as_arranged(places))
        seating.draw(engine)
        try:
            yield seating
        finally:
            seating.finish()
            for name, counts in seating.counts.items():  # of a planner inside this one
                if name != PEEKS:  # it saw only a sampled world
                    self._count(name, counts.sum())
            engine.drive(own)

    def _is_bot(self, agent: Any) -> bool:
        return isinstance(agent, str) and agent in self._engine.setup.game.styles

    def _steps(self) -> np.ndarray:
        return self._engine.episodes["steps"].copy()

    def _tally(self, before: np.ndarray) -> None:
        """A simulation is a world in which at least one step was played."""
        steps = self._steps() - before
        self._count("simulations", int(((steps > 0) & ~self._played).sum()))
        self._count("simulated_steps", int(steps.sum()))
        self._played |= steps > 0


def _as_player(agent: Any) -> Player:
    return agent if isinstance(agent, str) else as_policy(agent)


@lru_cache(maxsize=64)
def _with_rewards(setup: Setup, rewards: tuple[tuple[str, float], ...]) -> Setup:
    return setup.changed(more_config={"rewards": dict(rewards)})
